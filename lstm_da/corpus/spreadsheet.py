"""Read and write tables so that they survive a trip through a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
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


def find_header(text: str, required: Sequence[str]) -> tuple[int, str] | None:
    """How many lines stand above the header that names these columns, and its delimiter."""
    for above, line in enumerate(islice(io.StringIO(text), LINES_ABOVE_HEADER)):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if set(required) <= set(map(_column_name, cells)):
                return above, delimiter
    return None


def read_table(
    text: str, source: str, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the wanted cells of each row that is not empty."""
    found = find_header(text, required)
    if found is None:
        raise UserError(f"{source}, line 1: no header row with the columns {', '.join(required)}")
    above, delimiter = found
    rows = _numbered_rows(text, source, above, delimiter)
    line, cells = next(rows)
    header = [_column_name(cell) for cell in cells]
    wanted = [name for name in (*required, *optional) if name in header]
    for name in wanted:
        if header.count(name) > 1:
            raise UserError(f"{source}, line {line}: two columns are called {name}")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise UserError(
                f"{source}, line {line}: {len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes"
            )
        # Files that were joined end to end repeat their header.
        if any(cells) and [_column_name(cell) for cell in cells] != header:
            row = dict(zip(header, cells, strict=False))
            yield line, {name: _unguarded(row.get(name, "")) for name in wanted}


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
