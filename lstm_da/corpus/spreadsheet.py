"""Read and write tables so that they survive a trip through a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any, TextIO

from lstm_da.errors import UserError

DELIMITERS = ",;\t"
LINES_ABOVE_HEADER = 50
# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
QUOTED_CELL = re.compile(r'(?m)(?<![^\t\n])"(?:[^"]|"")*+" *(?=\t|$)')

csv.field_size_limit(2**31 - 1)  # a monologue can be one cell; files are limited by size instead


def write_table(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Write CSV in which no text can run as a formula. `read_table` gives it back unchanged."""
    # Quoting all text also protects it from a spreadsheet that splits at semicolons.
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )


def first_rows(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each way to read a line as the header: the lines above it, a delimiter, the cells."""
    for above, line in enumerate(islice(io.StringIO(text), LINES_ABOVE_HEADER)):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            yield above, delimiter, [_column_name(cell) for cell in cells]


def has_columns(text: str, names: Collection[str]) -> bool:
    return any(set(names) <= set(titles) for _, _, titles in first_rows(text))


def read_table(
    text: str, source: str, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the wanted cells of each row that is not empty."""
    headers = (row[:2] for row in first_rows(text) if set(required) <= set(row[2]))
    if not (header := next(headers, None)):
        raise UserError(f"{source}, line 1: no header row with the columns {', '.join(required)}")
    wanted = (*required, *optional)
    for line, cells in read_rows(text, source, *header, wanted):
        yield line, {name: cells[name] for name in wanted if name in cells}


def read_rows(
    text: str, source: str, above: int, delimiter: str, wanted: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and all cells of each row. The `wanted` columns are in lower case."""
    rows = _numbered_rows(text, source, above, delimiter)
    line, titles = next(rows)
    header = [_column_name(title) for title in titles]
    uses = Counter(header)
    if twice := [name for name in wanted if uses[name] > 1]:
        raise UserError(f"{source}, line {line}: two columns are called {twice[0]}")
    names = [
        name if name in wanted else title if name and uses[name] == 1 else f"{title} {n}".strip()
        for n, (name, title) in enumerate(zip(header, titles, strict=True), start=1)
    ]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise UserError(
                f"{source}, line {line}: {len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes"
            )
        # Files that were joined end to end repeat their header.
        if any(cells) and [_column_name(cell) for cell in cells] != header:
            yield line, dict(zip(names, map(_unguarded, chain(cells, repeat(""))), strict=False))


def _numbered_rows(
    text: str, source: str, above: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    lines = (re.sub(r'" +$', '"', line) for line in islice(io.StringIO(text), above, None))
    # Spreadsheets quote the cells of a TSV, but recognisers write their words as they are.
    quoted = delimiter != "\t" or not re.search(r'(?m)(^|\t)"', QUOTED_CELL.sub("", text))
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = above + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = above + reader.line_num + 1
    except csv.Error:
        raise UserError(
            f"{source}, line {line}: a double quote opens a cell, and none closes it at its end"
        ) from None


def _column_name(cell: str) -> str:
    return cell.strip().removeprefix("\ufeff").lower()


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
