"""A Markdown table whose columns also line up as plain text."""

import re
from collections.abc import Mapping
from typing import Any

from lstm_da.errors import printable

Table = list[list[str]]  # the first row is the header

MARKUP = re.compile(
    r"""(?P<code>(?<!`)`[^`|]+`(?!`))         # a code span shows its text as it is
    | [\\|`*~$] | <(?![\d\s=]) | &(?=\#?\w+;)
    | (?<=\])\(                               # a link or a picture
    | (?<![^\W_])_(?=.*_(?![^\W_]))           # emphasis, which cannot open inside a word
    """,
    re.VERBOSE,
)


def markdown(table: Table) -> str:
    """Cells may hold a user's words, so nothing in them acts as markup but a `code span`."""
    table = [[_escaped(cell) for cell in row] for row in table]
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


def _escaped(cell: str) -> str:
    one_line = printable(re.sub(r"[\t\r\n]+", " ", cell))
    return MARKUP.sub(lambda mark: mark["code"] or "\\" + mark[0], one_line)
