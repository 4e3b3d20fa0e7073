"""Decide an export's layout, and gather each student's files."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lstm_da.course.grading.export import File
from lstm_da.course.grading.folders import (
    Entry,
    by_folders,
    is_handed_in,
    repeats_a_lesson,
    two_people_in,
)
from lstm_da.course.grading.sites import SITES, Claim

FOLDERS, LOOSE = "a folder for each student", "loose files"
NOBODYS = "nothing shows whose this is: rename it, or put it in its owner's folder"
NBGRADERS_OTHERS = ("source", "release", "autograded", "feedback")


class Student(NamedTuple):
    name: str  # no two are alike
    claims: list[Claim]  # the earliest first
    notes: list[str]
    known: bool = True  # False for a file that nobody is shown to own

    @property
    def ids(self) -> list[str]:
        return sorted({claim.id for claim in self.claims if claim.id})


class Class(NamedTuple):
    layout: str
    students: list[Student]


def find_students(files: Sequence[File]) -> Class:
    files = _without_unpacked_zips(_without_nbgraders_copies(files))
    layout, claims = _layout(files)
    people = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: claim.sent):
        people[claim.person].append(claim)
    students = [
        Student(its[-1].name, its, _notes(layout, its, len(people) == 1)) for its in people.values()
    ]

    claimed = {claim.file for claim in claims}
    nobodys = [
        Student(file.name, [Claim(file, len(file.parts) - 1, file, file.name)], [NOBODYS], False)
        for file in files
        if file not in claimed and is_handed_in(file)
    ]
    students = sorted(_told_apart(students), key=lambda student: student.name.casefold())
    return Class(layout, students + nobodys)


def _layout(files: Sequence[File]) -> tuple[str, list[Claim]]:
    """The site whose names account for most of the export, if there is one."""
    sites = {site: claim(files) for site, claim in SITES.items()}
    site = max(sites, key=lambda site: len({claim.person for claim in sites[site]}))
    if _accounts_for_most(sites[site], files):
        return site, sites[site]
    claims = by_folders(files)
    if claims and all("submitted" in claim.file.parts[: claim.depth][-1:] for claim in claims):
        return "nbgrader", [claim._replace(id=claim.name) for claim in claims]
    in_folders = {claim.person for claim in claims if claim.depth < len(claim.file.parts) - 1}
    return FOLDERS if 2 * len(in_folders) > len({c.person for c in claims}) else LOOSE, claims


def _accounts_for_most(claims: list[Claim], files: Sequence[File]) -> bool:
    """Whether a site's names show more people than folders and loose names show beside them."""
    left_over = {file for file in files if file.is_notebook} - {claim.file for claim in claims}
    if not (claims and left_over):
        return bool(claims)
    others = {claim.person for claim in by_folders(files) if claim.file in left_over}
    people, places = {claim.person for claim in claims}, {claim.entry[:-1] for claim in claims}
    # With a folder to each, these are students who kept the names that a site once gave them.
    return not others or len(people) > max(len(others), len(places))


def _without_unpacked_zips(files: Sequence[File]) -> list[File]:
    """A zip that was unpacked where it lay would count everyone twice."""
    paths, zips = {file.parts: file.path for file in files}, defaultdict(list)
    for file in files:
        depths = (d for d, part in enumerate(file.parts[:-1]) if part.lower().endswith(".zip"))
        if (depth := next(depths, None)) is not None:
            zips[file.parts[: depth + 1]].append(file)
    doubles = set()
    for place, inside in zips.items():
        members = [File(file.parts[len(place) :], file.path) for file in inside]
        pairs = ((file.path, paths.get(place[:-1] + file.parts)) for file in members)
        # Where only the zip's own name shows an owner, it has to stay.
        if all(a and b and filecmp.cmp(a, b, shallow=False) for a, b in pairs) and by_folders(
            members
        ):
            doubles.update(inside)
    return [file for file in files if file not in doubles]


def _without_nbgraders_copies(files: Sequence[File]) -> list[File]:
    """Beside `submitted`, nbgrader keeps the teacher's notebooks and the marked ones."""
    courses = {f.parts[: f.parts.index("submitted")] for f in files if "submitted" in f.parts[:-3]}
    others = [(*course, name) for course in courses for name in NBGRADERS_OTHERS]
    return [f for f in files if not any(f.parts[: len(other)] == other for other in others)]


def _notes(layout: str, claims: list[Claim], alone: bool) -> list[str]:
    notes = ["late"] * any(claim.late for claim in claims)
    folder = Entry(claims[-1].depth, [c.file for c in claims if c.entry == claims[-1].entry])
    two = two_people_in(folder) if layout == FOLDERS else None
    if two or (alone and layout == FOLDERS and repeats_a_lesson(folder)):
        notes.append(
            f"{' and '.join(two or ['the notebooks of one lesson'])} are taken as one student's; "
            "if they are not, give each owner a folder at the top"
        )
    return notes


def _told_apart(students: list[Student]) -> list[Student]:
    """Namesakes get the site's ids after their name, or failing that the path to their work."""
    for more in (lambda s: " ".join(s.ids), lambda s: f"({s.claims[-1].file.name})"):
        uses = Counter(student.name for student in students)
        students = [
            s._replace(name=f"{s.name} {more(s)}".strip()) if uses[s.name] > 1 else s
            for s in students
        ]
    return students
