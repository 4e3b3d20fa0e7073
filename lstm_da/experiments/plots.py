"""Results as figures: the table, the learning curves, and the paper's Figures 3 to 5."""

from collections.abc import Collection
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lstm_da.experiments.folder import Results
from lstm_da.experiments.statistics import (
    best_history_runs,
    by_model_and_history,
    figure,
    mean_and_spread,
)
from lstm_da.experiments.tables import (
    caption,
    has_several_histories,
    history_of,
    score_table,
    scored_on,
    title,
)
from lstm_da.models.sharing import SHARING

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#999999"]
PANELS = {
    "strict.segmentation": "strict segmentation error",
    "accuracy": "accuracy",
    "strict.joint": "strict joint error",
}


def save_figures(results: Results, folder: Path) -> None:
    table_figure(results).savefig(folder / "table.png", dpi=110)
    learning_curves(results).savefig(folder / "curves.png", dpi=110)
    if has_several_histories(results):
        history_figure(results).savefig(folder / "history.png", dpi=110)


def colours_of(systems: Collection[str]) -> dict[str, str]:
    """The paper's models keep their colours from figure to figure, and others take the rest."""
    colours = {model: c for model, c in zip(SHARING, COLOURS, strict=False) if model in systems}
    free = cycle([colour for colour in COLOURS if colour not in colours.values()] or COLOURS)
    return {system: colours.get(system) or next(free) for system in systems}


def table_figure(results: Results) -> Figure:
    """The table, and under it every seed's figures as dots."""
    chosen = best_history_runs(results["runs"])
    colours = colours_of(chosen)
    drawing = Figure(figsize=(10, 3.2 + 0.5 * max(4, len(chosen))), layout="constrained")
    drawing.suptitle(caption(results), fontsize=9, parse_math=False)
    grid = drawing.add_gridspec(2, 3, height_ratios=[1, 1.1])

    top = drawing.add_subplot(grid[0, :])
    top.axis("off")
    widths = [0.25, 0.1, *[0.13] * 5]
    table = top.table(score_table(results), cellLoc="right", colWidths=widths, bbox=top.viewLim)
    table.auto_set_font_size(False)
    for (row, _), cell in table.get_celld().items():
        cell.visible_edges = "B" if row == 0 else ""
        cell.set_text_props(fontsize=10, weight="bold" if row == 0 else "normal", parse_math=False)

    for column, (name, label) in enumerate(PANELS.items()):
        axes = drawing.add_subplot(grid[1, column])
        for row, (model, runs) in enumerate(chosen.items()):
            values = [value for run in runs if (value := figure(run, name)) is not None]
            axes.plot(values, [row] * len(values), "o", color=colours[model], alpha=0.7)
        axes.set_yticks(range(len(chosen)), [title(m) if column == 0 else "" for m in chosen])
        axes.set(xlabel=f"{label}, a dot for each seed", ylim=(len(chosen) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=5)
        axes.spines[["top", "right"]].set_visible(False)
    return drawing


def learning_curves(results: Results) -> Figure:
    """Each task's loss against the epoch, averaged over seeds."""
    chosen = best_history_runs(results["runs"])
    colours = colours_of(chosen)
    tasks = list(dict.fromkeys(t for runs in chosen.values() for t in runs[0]["curve"][0]["dev"]))
    drawing = Figure(figsize=(max(6, 3.5 * len(tasks)), 3.6), layout="constrained")
    drawing.suptitle("Mean loss on dev (solid) and in training, with dropout (dashed)", fontsize=10)
    for task, axes in zip(tasks, drawing.subplots(1, len(tasks), squeeze=False)[0], strict=True):
        for model, runs in chosen.items():
            if task not in runs[0]["curve"][0]["dev"]:
                continue
            for part, style, label in (("dev", ".-", title(model)), ("train", "--", None)):
                mean = np.mean([[epoch[part][task] for epoch in run["curve"]] for run in runs], 0)
                axes.plot(range(1, len(mean) + 1), mean, style, color=colours[model], label=label)
        axes.set(xlabel="epoch", ylabel=f"{task} loss")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    return drawing


def history_figure(results: Results) -> Figure:
    """The three measures against the length of the history."""
    drawing = Figure(figsize=(10.5, 3.6), layout="constrained")
    drawing.suptitle(
        f"On {scored_on(results)}: mean and standard deviation over seeds", fontsize=10
    )
    grouped = by_model_and_history(results["runs"])
    colours = colours_of(grouped)
    for (name, label), axes in zip(PANELS.items(), drawing.subplots(1, 3), strict=True):
        for place, (model, histories) in enumerate(grouped.items()):
            points = {k: p for k, runs in histories.items() if (p := mean_and_spread(runs, name))}
            means, spreads = [p[0] for p in points.values()], [p[1] or 0 for p in points.values()]
            if any(history_of(runs[0]) for runs in histories.values()):
                x = np.array(list(points)) + 0.06 * (place - 1)  # or the bars hide each other
                axes.errorbar(x, means, spreads, fmt="o-", color=colours[model], label=title(model))
            elif points:
                axes.axhline(means[0], linestyle="--", color=colours[model], label=title(model))
        axes.set(xlabel="earlier segments seen", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
    drawing.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return drawing
