"""The layouts that people make: a folder for each student, or loose files with names in theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.export import File
from lstm_da.course.grading.names import (
    GROUP,
    LESSON,
    folded,
    lesson_in,
    person_in_file,
    person_in_folder,
    section_of,
    when_sent,
)
from lstm_da.course.grading.notebook import MEGABYTES
from lstm_da.course.grading.sites import Claim
from lstm_da.errors import UserError
from lstm_da.files import read_text

DOCUMENT = r"(?i)\.(pdf|docx?|odt|rtf|html?|zip|rar|7z|tar|t?gz)$"


class Entry(NamedTuple):
    """A file or a folder, with all the files in it."""

    depth: int
    files: list[File]

    @property
    def name(self) -> str:
        return self.files[0].parts[self.depth]

    @property
    def is_folder(self) -> bool:
        return len(self.files[0].parts) > self.depth + 1

    @property
    def person(self) -> str:
        return person_in_folder(self.name) if self.is_folder else person_in_file(self.name)

    @property
    def words(self) -> frozenset[str]:
        return frozenset(folded(self.person))

    @property
    def notebooks(self) -> list[File]:
        return [file for file in self.files if file.is_notebook]

    @property
    def lessons(self) -> frozenset[int | None]:
        return frozenset(map(_lesson_of, self.notebooks))

    @property
    def inside(self) -> list["Entry"]:
        return _entries(self.files, self.depth + 1) if self.is_folder else []


def by_folders(files: Sequence[File]) -> list[Claim]:
    return list(_claims(_entries(files, 0)))


def is_handed_in(file: File) -> bool:
    """Whether a file that lies loose is someone's work, and not a list or a module."""
    name = file.parts[-1]
    kind = re.search(DOCUMENT, name) or (LESSON.search(name) and not name.endswith(".csv"))
    return file.is_notebook or bool(file.problem) or bool(kind and person_in_file(name))


def two_people_in(folder: Entry) -> tuple[str, str] | None:
    """Two unrelated names that have done the same lesson."""
    people = _people_in(folder)
    for a, b in combinations(people, 2):
        if a.lessons & b.lessons and not (a.words <= b.words or b.words <= a.words):
            return a.name, b.name
    return next(filter(None, map(two_people_in, people)), None)


def _claims(entries: list[Entry]) -> Iterator[Claim]:
    """Go down through wrappers and sections, as far as the entries that are students."""
    work = [e for e in entries if e.notebooks or (e.is_folder and e.person)]
    sections = _are_sections([e for e in work if e.is_folder and e.person and e.notebooks])
    spellings = Counter(folded(name) for name in {e.person for e in entries if e.is_folder})
    modules = [e.files[0] for e in entries if not e.is_folder and e.name.endswith(".py")]
    for entry in entries:
        if _holds_several(entry, alone=work == [entry], sections=sections):
            yield from _claims(entry.inside)
        elif _is_a_students(entry):
            name = entry.person or entry.name
            who = name if spellings[folded(name)] > 1 else folded(name)
            person = section_of(entry.files[0].parts[: entry.depth]), who
            for file in entry.files:
                clock, sent = when_sent(file.name, entry.name)
                late = "late" in map(str.lower, file.parts[: entry.depth])
                yield Claim(
                    file, entry.depth, person, name, "", sent, entry.name, late, clock=clock
                )
            for file in [] if entry.is_folder else modules:
                if not is_handed_in(file):
                    yield Claim(file, entry.depth, person, name, own_name=file.parts[-1])


def _holds_several(entry: Entry, alone: bool, sections: bool) -> bool:
    if not entry.person or GROUP.search(entry.name):
        return bool(_people_in(entry)) or repeats_a_lesson(entry)
    # Alone in its place, a folder needs less to show that it is a wrapper.
    return _leads_to_several(entry) if alone else sections and bool(entry.notebooks)


def repeats_a_lesson(entry: Entry) -> bool:
    """In "Section A" or "Week 2", two notebooks for one lesson may well be two people's."""
    inside = [inner for inner in entry.inside if inner.notebooks and inner.name != "solutions"]
    done = [lesson for inner in inside for lesson in inner.lessons]
    return len(done) > len(set(done)) or any(map(repeats_a_lesson, inside))


def _is_a_students(entry: Entry) -> bool:
    if not entry.is_folder:
        return bool(entry.person) and is_handed_in(entry.files[0])
    # Someone may well be called New or Test, but nobody is called Week 2.
    return bool(entry.person) or (bool(entry.notebooks) and not LESSON.fullmatch(entry.name))


def _are_sections(folders: list[Entry]) -> bool:
    """Decided for them all, so that one student's untidy folder does not make it a class."""
    people = [_people_in(folder) for folder in folders]
    named = [sum(len(person.notebooks) for person in its) for its in people]
    mostly_named = all(3 * n >= 2 * len(f.notebooks) for n, f in zip(named, folders, strict=True))
    # The same two names in every folder are those that the students were told to use.
    layouts = {frozenset((person.words, person.lessons) for person in its) for its in people}
    alike = len(layouts) == 1 and len(people[0]) <= 2
    crowded = sum(bool(two_people_in(folder)) for folder in folders)
    return mostly_named and not alike and 2 * crowded > len(folders)


def _leads_to_several(entry: Entry) -> bool:
    people = _people_in(entry)
    several = len({person.words for person in people}) > 1
    return several or any(map(_leads_to_several, people))


def _people_in(entry: Entry) -> list[Entry]:
    """What inside a folder has notebooks, and a name that could be another person's."""
    found = []
    for inner in entry.inside:
        if not inner.person or inner.words <= entry.words:
            found += _people_in(inner)
        elif GROUP.search(inner.name):
            found += _people_in(inner) or [inner] * bool(inner.notebooks)
        elif inner.notebooks:
            found.append(inner)
    return found


@lru_cache(maxsize=10_000)
def _lesson_of(notebook: File) -> int | None:
    """From its name, or else from the first exercise that it defines."""
    if (lesson := lesson_in(notebook.parts[-1])) or not notebook.path:
        return lesson
    with suppress(UserError, OSError):
        defined = re.findall(r"def (\w+)", read_text(notebook.path, MEGABYTES))
        lesson = next((EXERCISES[name].lesson for name in defined if name in EXERCISES), None)
    return lesson


def _entries(files: Sequence[File], depth: int) -> list[Entry]:
    grouped = defaultdict(list)
    for file in files:
        grouped[file.parts[depth], len(file.parts) > depth + 1].append(file)
    return [Entry(depth, its) for its in grouped.values()]
