"""A Markdown table whose columns also line up as plain text."""

from collections.abc import Mapping
from typing import Any

Table = list[list[str]]  # the first row is the header


def markdown(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    header, *rows = table
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def strict_table(systems: Mapping[str, dict[str, Any]]) -> Table:
    """A row for each named system's scores, under the strict rule."""
    rows = [["", "accuracy", "segmentation error", "joint error", "DSER", "DER"]]
    for name, scores in systems.items():
        figures = [scores["accuracy"], *scores["strict"].values()]
        rows.append([name, *("–" if x is None else f"{x:.1f}" for x in figures)])
    return rows
