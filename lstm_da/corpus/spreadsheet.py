"""Read and write tables so that they survive a trip through a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from lstm_da.errors import UserError

DELIMITERS = ",;\t"
LINES_ABOVE_HEADER = 50
NUMBER = "segment_number"  # the column by which a sorted table is put back in order
# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
QUOTED_CELL = re.compile(r'(?m)(?<![^\t\n])"(?:[^"]|"")*+" *(?=\t|$)')

csv.field_size_limit(2**31 - 1)  # a monologue can be one cell; files are limited by size instead


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. `read_table` gives it back unchanged."""
    text = io.StringIO()
    # Quoting all text also protects it from a spreadsheet that splits at semicolons.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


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
    line, fewest_lacking = 1, list(required)
    for above, delimiter, titles in first_rows(text):
        lacking = [name for name in required if name not in titles]
        if not lacking:
            return read_rows(text, source, above, delimiter, (*required, *optional), others=False)
        if len(lacking) < len(fewest_lacking):
            line, fewest_lacking = above + 1, lacking
    raise UserError(
        f"{source}, line {line}: there is no column called {' or '.join(fewest_lacking)}; "
        f"the header row needs the columns {', '.join(required)}"
    )


def read_rows(
    text: str, source: str, above: int, delimiter: str, wanted: Collection[str], others: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the cells of each row. The `wanted` columns are in lower case."""
    rows = _numbered_rows(text, source, above, delimiter)
    line, titles = next(rows)
    titles = [title.strip() for title in titles]
    header = [_column_name(title) for title in titles]
    uses = Counter(header)
    if twice := [name for name in wanted if uses[name] > 1]:
        raise UserError(f"{source}, line {line}: two columns are called {twice[0]}")
    names = [
        name if name in wanted else title if name and uses[name] == 1 else f"{title} {n}".strip()
        for n, (name, title) in enumerate(zip(header, titles, strict=True), start=1)
    ]
    kept = [(name, place) for place, name in enumerate(names) if others or name in wanted]
    for line, cells in rows:
        if "".join(cells[len(header) :]).strip():
            raise UserError(
                f"{source}, line {line}: {len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes"
            )
        if not any(map(str.strip, cells)):
            continue
        # Files that were joined end to end repeat their header.
        if _column_name(cells[0]) == header[0] and list(map(_column_name, cells)) == header:
            continue
        cells += [""] * (len(header) - len(cells))
        yield line, {name: _unguarded(cells[place].strip()) for name, place in kept}


def in_numbered_order(
    rows: Iterable[tuple[int, dict[str, str]]], source: str
) -> list[tuple[int, dict[str, str]]]:
    """Undo any sorting of a tagged table. A table without the column stays as it is."""
    conversations: dict[str, list[tuple[float, int, dict[str, str]]]] = {}
    rows, unnumbered, number = list(rows), [], 0.0
    if not any(cells.get(NUMBER) for _, cells in rows):
        return rows
    for line, cells in rows:
        if not (written := cells[NUMBER]):  # it was put in by hand, under the row that it follows
            unnumbered.append(line)
        elif re.fullmatch(r"\d+([.,]\d+)?", written):
            number = float(written.replace(",", "."))
        else:
            raise UserError(f"{source}, line {line}: the {NUMBER} {written!r} is not a number")
        conversations.setdefault(cells.get("conversation", ""), []).append((number, line, cells))

    for numbered in conversations.values():
        numbers = [number for number, _, _ in numbered]
        runs = Counter(number for number, _ in groupby(numbers))
        if apart := [line for number, line, _ in numbered if runs[number] > 1]:
            raise UserError(
                f"{source}, line {apart[-1]}: an earlier row of this conversation has the same "
                f"{NUMBER}; give each conversation a name of its own, and each row its own number"
            )
        if unnumbered and numbers != sorted(numbers):
            raise UserError(
                f"{source}, line {unnumbered[0]}: the table has been sorted, and this row has no "
                f"{NUMBER}; give it one, such as 12.5 to put it between 12 and 13"
            )
        numbered.sort(key=lambda row: row[0])
    ordered = sorted(conversations.values(), key=lambda numbered: numbered[0][0])
    return [(line, cells) for numbered in ordered for _, line, cells in numbered]


def _numbered_rows(
    text: str, source: str, above: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(re.sub(r'(?m)" +$', '"', text)), above, None)
    # Spreadsheets quote the cells of a TSV, but recognisers write their words as they are.
    quoted = delimiter != "\t" or not re.search(r'(?m)(^|\t)"', QUOTED_CELL.sub("", text))
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = above + 1
    try:
        for cells in reader:
            yield line, cells
            line = above + reader.line_num + 1
    except csv.Error:
        raise UserError(
            f"{source}, line {line}: a double quote opens a cell, and none closes it at its end"
        ) from None


def _column_name(cell: str) -> str:
    return cell.strip().removeprefix("\ufeff").lower()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
