"""The pictures of docs/results.md that span several results folders."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tables import SETTINGS, by_balance, gaps

from lstm_da.experiments.plots import COLOURS, colours_of
from lstm_da.experiments.statistics import mean_and_spread
from lstm_da.experiments.tables import title


def claims_figure() -> Figure:
    """Every difference, turned so that the first model's advantage is to the right."""
    drawing = Figure(figsize=(9, 4), layout="constrained")
    axes, rows = drawing.add_subplot(), list(gaps())
    for number, setting in enumerate(SETTINGS.values()):
        label, colour = setting.strip("`"), COLOURS[number]
        for row, (_, measure, _, _, found) in enumerate(rows):
            gap, y = found[number], row + 0.24 * number - 0.12
            sign = 1 if measure == "accuracy" else -1
            axes.plot(sign * gap.points, y, "o", color=colour, label=None if row else label)
            axes.plot([sign * end for end in gap.interval], [y, y], color=colour)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(rows)), [f"{claim}: {a} against {b}" for claim, _, a, b, _ in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="points in the first model's favour")
    axes.set_title("Lines are 95% intervals", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return drawing


def balance_figure() -> Figure:
    """One task's error against the other's, with a point for each model at each balance."""
    drawing = Figure(figsize=(7, 4.4), layout="constrained")
    axes = drawing.add_subplot()
    found, _ = by_balance()
    for model, colour in colours_of(["2", "3"]).items():
        (x, dx), (accuracy, dy) = (
            np.array([mean_and_spread(runs[model], name) for runs in found.values()]).T
            for name in ("strict.segmentation", "accuracy")
        )
        axes.errorbar(x, 100 - accuracy, dy, dx, "o-", c=colour, elinewidth=0.4, label=title(model))
        shift = {"2": (2, -13), "3": (6, 4)}[model]  # so that the two models' labels keep apart
        for balance, *point in zip(found, x, 100 - accuracy, strict=True):
            axes.annotate(balance, tuple(point), shift, textcoords="offset points", color=colour)
    axes.set(xlabel="strict segmentation error", ylabel="recognition error (100 − accuracy)")
    axes.set_title("Each point is a balance; bars are standard deviations over seeds", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return drawing


def draw(folder: Path) -> None:
    claims_figure().savefig(folder / "claims.png", dpi=110)
    balance_figure().savefig(folder / "balance.png", dpi=110)
