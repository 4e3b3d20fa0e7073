"""Read the gradebook that Canvas or Moodle exports, and fill in one of its columns."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from itertools import compress, product
from pathlib import Path
from typing import NamedTuple

from lstm_da.corpus.spreadsheet import first_rows
from lstm_da.errors import UserError
from lstm_da.files import first_bytes, read_text
from lstm_da.grading.scheme import read_number, rounded


class Kind(NamedTuple):
    site: str
    names: tuple[str, ...]  # the columns of a person's name
    id: tuple[str, ...]  # the column of the number that the site puts in a file's name
    marks: str  # a pattern for the columns that take marks


MOODLE_ITEM = r"(?!.* total \().*\(real\)"
KINDS = [
    Kind("Canvas", ("student",), ("id",), r".*\(\d+\)"),
    Kind("Canvas", ("firstname", "lastname"), ("id",), r".*\(\d+\)"),
    Kind("Moodle", ("full name",), ("identifier",), "grade"),  # an assignment's grading worksheet
    Kind("Moodle", ("first name", "last name"), (), MOODLE_ITEM),
    Kind("Moodle", ("first name", "surname"), (), MOODLE_ITEM),
]
OTHER_IDS = ("sis user id", "sis login id", "id number", "username", "email address")
LISTS = ("group", "groups", "section")  # in these columns, "1,2" is no decimal
MARKS = {"student", "total", "notes"}  # columns of our own table, which has `id` too
BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


class Person(NamedTuple):
    row: int
    name: str
    id: str
    other_ids: set[str]
    group: str


class Roster(NamedTuple):
    path: Path
    kind: Kind
    delimiter: str
    above: list[str]  # the lines above the header
    rows: list[list[str]]  # as they came, the header first

    @property
    def where(self) -> str:
        return f"{self.path}, line {len(self.above) + 1}"

    def cell(self, row: int, column: int | str) -> str:
        """A column is given by its number, or by its title in lower case."""
        cells: dict[int | str, str] = dict(enumerate(self.rows[row]))
        cells.update(zip(map(_plain, self.rows[0]), self.rows[row], strict=False))
        return cells.get(column, "").strip()

    @property
    def people(self) -> list[Person]:
        """Canvas has rows that are nobody's, such as Points Possible, and they have no id."""
        people = []
        for row in range(1, len(self.rows)):
            name = " ".join(self.cell(row, column) for column in self.kind.names).strip()
            site_id = "".join(re.sub(r"^\D+|\.0$", "", self.cell(row, c)) for c in self.kind.id)
            others = {self.cell(row, column).casefold().removesuffix(".0") for column in OTHER_IDS}
            is_person = site_id if self.kind.id else name
            if is_person and self.rows[row] != self.rows[0]:
                people.append(Person(row, name, site_id, others - {""}, self.cell(row, "group")))
        return people


def read_roster(path: Path) -> Roster:
    text = read_text(path, megabytes=20)
    if not (found := _find_kind(text)):
        raise UserError(
            f"{path}, line 1: no header row of a gradebook from Canvas (Student, ID) or Moodle "
            "(First name, Last name; or Identifier, Full name). If its titles are in another "
            "language, that is the cause: export it with the site set to English"
        )
    kind, above, delimiter = found
    lines = list(io.StringIO(text))
    reader = csv.reader(lines[above:], delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        for cells in reader:
            rows.append(cells)
            if any(map(str.strip, cells[len(rows[0]) :])):
                raise csv.Error(f"{len(cells)} cells under a header of {len(rows[0])}")
    except csv.Error as error:
        line = above + reader.line_num
        raise UserError(f"{path}, line {line}: {error}; look at its double quotes") from None
    roster = Roster(path, kind, delimiter, lines[:above], rows)
    if not roster.people:
        raise UserError(f"{roster.where}: there is no student under the header")
    return roster


def is_gradebook(text: str) -> bool:
    return _find_kind(text) is not None


def choose_column(roster: Roster, name: str | None) -> int:
    """The column for the marks: the only one there is, or the one with that name."""
    header = roster.rows[0]
    pattern = re.compile(roster.kind.marks)
    columns = [column for column, title in enumerate(header) if pattern.fullmatch(_plain(title))]
    chosen = [c for c in columns if not name or _plain(name) in _spellings(header[c])]
    if len(chosen) != 1:
        titles = ", ".join(repr(header[column].strip()) for column in columns)
        cause = f"choose one of {titles} with --column" if columns else "no column takes marks"
        raise UserError(f"{roster.where}: {cause}")
    return chosen[0]


def require_same_points(roster: Roster, column: int, most: float, out_of: float | None) -> None:
    """Refuse to put marks out of `most` into a column that is, or may be, out of other points."""
    title = roster.rows[0][column].strip()
    stated = roster.cell(roster.people[0].row, "maximum grade")
    for row in range(len(roster.rows)):
        if _plain(roster.cell(row, 0)) == "points possible":
            stated = roster.cell(row, column)
    points = read_number(stated)
    if points is None and out_of is None and roster.kind.site == "Moodle":
        raise UserError(f"{roster.where}: does not say what {title!r} is out of; give --out-of")
    if points and rounded(points) != rounded(most):
        raise UserError(
            f"{roster.where}: {title!r} is out of {points:g}, and the marks are out of {most:g}; "
            f"choose the --lessons, or scale them with --out-of {points:g}"
        )


def filled_in(roster: Roster, column: int, marks: Mapping[int, float]) -> bytes:
    """The gradebook as it came, in UTF-8, but for the marks of these rows."""
    rows = [list(row) for row in roster.rows]
    may_be_number = [_plain(title) not in LISTS for title in rows[0]]
    cells = (cell for row in rows for cell in compress(row, may_be_number))
    comma = any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for cell in cells)
    for row, mark in marks.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = str(rounded(mark)).replace(".", "," if comma else ".")

    newline = "\r\n" if b"\r" in roster.path.read_bytes() else "\n"
    text = io.StringIO()
    text.write("".join(roster.above).replace("\n", newline))
    csv.writer(text, delimiter=roster.delimiter, lineterminator=newline).writerows(rows)
    marked = first_bytes(roster.path).startswith(BYTE_ORDER_MARKS)
    return text.getvalue().encode("utf-8-sig" if marked else "utf-8")


def _find_kind(text: str) -> tuple[Kind, int, str] | None:
    for kind, (above, delimiter, titles) in product(KINDS, first_rows(text)):
        if {*kind.names, *kind.id} <= set(titles) and not MARKS.issubset(titles):
            return kind, above, delimiter
    return None


def _plain(title: str) -> str:
    return " ".join(title.lower().split())


def _spellings(title: str) -> set[str]:
    """A column's title, with and without what the site adds to the assignment's name."""
    return {_plain(title), re.sub(r"^assignment: | \(\w+\)$", "", _plain(title))}
