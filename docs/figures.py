"""The picture of docs/results.md that spans several results folders."""

from pathlib import Path

from matplotlib.figure import Figure
from tables import SETTINGS, gaps

from lstm_da.experiments.plots import COLOURS


def claims_figure() -> Figure:
    """Every difference, turned so that the first model's advantage is to the right."""
    drawing = Figure(figsize=(9, 4), layout="constrained")
    axes, rows = drawing.add_subplot(), list(gaps())
    for number, setting in enumerate(SETTINGS.values()):
        label, colour = setting.strip("`"), COLOURS[number]
        for row, (_, measure, _, _, found) in enumerate(rows):
            if gap := found[number]:
                sign, y = 1 if measure == "accuracy" else -1, row + 0.24 * number - 0.12
                axes.plot(sign * gap.points, y, "o", color=colour, label=label)
                if gap.interval:
                    axes.plot([sign * end for end in gap.interval], [y, y], color=colour)
                label = None
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(rows)), [f"{claim}: {a} against {b}" for claim, _, a, b, _ in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="points in the first model's favour")
    axes.set_title("Lines are 95% intervals; one seed has none", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return drawing


def draw(folder: Path) -> None:
    claims_figure().savefig(folder / "claims.png", dpi=110)
