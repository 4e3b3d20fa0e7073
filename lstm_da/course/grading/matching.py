"""Find each student in the gradebook. Where there is any doubt, nobody is chosen."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from lstm_da.course.grading.marks import Marks
from lstm_da.course.grading.roster import Person, Roster
from lstm_da.course.grading.submissions import Class, Student


def match(found: Class, roster: Roster) -> tuple[dict[str, Person], list[Person]]:
    """Who each student is in the gradebook, by their name in the table, and who sent nothing."""
    people = roster.people
    same_ids = found.layout == roster.kind.site and bool(roster.kind.id)
    could_be = {
        student.name: [p for p in people if p.id in student.ids]
        if same_ids
        else _could_be(student, found.layout, people)
        for student in found.students
        if student.known
    }
    wanted = Counter(person.row for its in could_be.values() for person in its)
    sure = {name: its[0] for name, its in could_be.items() if len(its) == 1 == wanted[its[0].row]}
    return sure, [person for person in people if not wanted[person.row]]


def note_strangers(marks: Sequence[Marks], people: Mapping[str, Person]) -> None:
    for its in marks:
        if its.student.known and its.student.name not in people:
            its.notes.append("matches no one person in the roster, so is to be entered by hand")


def to_enter(
    marks: Sequence[Marks], people: Mapping[str, Person], roster: Roster, column: int
) -> dict[int, float]:
    """An excusal stays, and so does a mark that the teacher gave for work that we cannot read."""
    entries = {}
    for its in marks:
        if person := people.get(its.student.name):
            before = roster.rows[person.row][column].strip()
            unread = not any(claim.file.is_notebook for claim in its.student.claims)
            if not (before.upper() == "EX" or (unread and before not in ("", "-"))):
                entries[person.row] = its.total
    return entries


def _could_be(student: Student, layout: str, people: Sequence[Person]) -> list[Person]:
    claim = student.claims[-1]
    # These sites' numbers are their own, and equal a university's only by chance.
    ids = [] if layout in ("Canvas", "Moodle", "Brightspace") else student.ids
    keys = {key.casefold() for key in (*ids, claim.email, claim.name)} - {""}
    by_id = [p for p in people if keys & p.other_ids or p.id == claim.name]
    by_login = [p for p in people if keys & {other.split("@")[0] for other in p.other_ids}]
    # An address that is not hers shows a namesake to be someone else.
    unsure = [p for p in people if not (claim.email and any("@" in o for o in p.other_ids))]
    return by_id or by_login or [p for p in unsure if _spellings(p.name) & _spellings(claim.name)]


def _spellings(name: str) -> set[str]:
    """The same for "Roe, Zoë", "Zoe Roe" and "roezoe"."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", "".join(letters).casefold())
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}
