"""Read the gradebook that Canvas or Moodle exports, and fill in one of its columns."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from lstm_da.corpus.spreadsheet import FORMULA, first_rows
from lstm_da.course.grading.scheme import read_number, rounded
from lstm_da.errors import UserError
from lstm_da.files import read_text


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
MARKS = {"student", "total", "notes"}


class Person(NamedTuple):
    row: int
    name: str
    id: str
    other_ids: set[str]


class Roster(NamedTuple):
    path: Path
    kind: Kind
    delimiter: str
    line: int  # of the header
    rows: list[list[str]]  # as they came, the header first

    def cell(self, row: int, column: str) -> str:
        return (
            dict(zip(map(_plain, self.rows[0]), self.rows[row], strict=True))
            .get(column, "")
            .strip()
        )

    @property
    def people(self) -> list[Person]:
        """Canvas has rows that are nobody's, such as Points Possible, and they have no id."""
        people = []
        for row in range(1, len(self.rows)):
            name = " ".join(self.cell(row, column) for column in self.kind.names).strip()
            its_id = "".join(re.sub(r"^\D+|\.0$", "", self.cell(row, c)) for c in self.kind.id)
            others = {
                self.cell(row, column).casefold().removesuffix(".0") for column in OTHER_IDS
            } - {""}
            if its_id or (name and not self.kind.id):
                people.append(Person(row, name, its_id, others))
        return people


def read_roster(path: Path) -> Roster:
    text = read_text(path, megabytes=20)
    if not (found := _find_kind(text)):
        raise UserError(
            f"{path}, line 1: no header row of a gradebook from Canvas (Student, ID) or Moodle "
            "(First name, Last name; or Identifier, Full name)"
        )
    kind, above, delimiter = found
    reader = csv.reader(islice(io.StringIO(text), above, None), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        for cells in reader:
            width = len(rows[0] if rows else cells)
            if any(map(str.strip, cells[width:])):
                raise csv.Error(f"{len(cells)} cells under a header of {width}")
            if any(map(str.strip, cells)) and [cells] != rows[:1]:
                rows.append((cells + [""] * width)[:width])
    except csv.Error as error:
        line = above + reader.line_num
        raise UserError(f"{path}, line {line}: {error}; look at its double quotes") from None
    roster = Roster(path, kind, delimiter, above + 1, rows)
    if not roster.people:
        raise UserError(f"{path}, line {roster.line}: there is no student under the header")
    return roster


def is_gradebook(text: str) -> bool:
    return _find_kind(text) is not None


def choose_column(roster: Roster, name: str | None, most: float) -> int:
    """The column for marks out of `most`: the only one there is, or the one with that name."""
    header, where = roster.rows[0], f"{roster.path}, line {roster.line}"
    columns = [
        c for c, title in enumerate(header) if re.fullmatch(roster.kind.marks, _plain(title))
    ]
    chosen = [c for c in columns if not name or _plain(name) in _spellings(header[c])]
    if len(chosen) != 1:
        titles = ", ".join(repr(header[column].strip()) for column in columns)
        cause = f"choose one of {titles} with --column" if columns else "no column takes marks"
        raise UserError(f"{where}: {cause}")
    possible = [row[chosen[0]] for row in roster.rows if _plain(row[0]) == "points possible"]
    possible += [roster.cell(person.row, "maximum grade") for person in roster.people[:1]]
    for points in filter(None, (read_number(text.strip()) for text in possible)):
        if rounded(points) != rounded(most):
            raise UserError(
                f"{where}: {header[chosen[0]].strip()!r} is out of {points:g}, and the marks are "
                f"out of {most:g}; choose the --lessons, or scale them with --out-of {points:g}"
            )
    return chosen[0]


def filled_in(roster: Roster, column: int, marks: Mapping[int, float]) -> str:
    """The gradebook as it came, but for the marks of these rows."""
    rows = [[_guarded(cell) for cell in row] for row in roster.rows]
    comma = any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for row in rows for cell in row)
    for row, mark in marks.items():
        rows[row][column] = str(rounded(mark)).replace(".", "," if comma else ".")
    text = io.StringIO()
    csv.writer(text, delimiter=roster.delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _find_kind(text: str) -> tuple[Kind, int, str] | None:
    for kind, (above, delimiter, titles) in product(KINDS, first_rows(text)):
        # A table of marks has `student` and `id` too.
        if {*kind.names, *kind.id} <= set(titles) and not MARKS.issubset(titles):
            return kind, above, delimiter
    return None


def _plain(title: str) -> str:
    return " ".join(title.lower().split())


def _spellings(title: str) -> set[str]:
    """A column's title, with and without what the site adds to the assignment's name."""
    return {_plain(title), re.sub(r"^assignment: | \(\w+\)$", "", _plain(title))}


def _guarded(cell: str) -> str:
    """Keep a name from running as a formula. Moodle's "-" for no mark must stay as it is."""
    harmless = cell.startswith("'") or re.fullmatch(r"\s*[-+]?[\d.,]*\s*", cell)
    return f"'{cell}" if FORMULA.match(cell) and not harmless else cell
