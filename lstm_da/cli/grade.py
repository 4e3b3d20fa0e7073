"""`lstm-da grade`"""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from tqdm import tqdm

from lstm_da.course.grading.export import File, list_files
from lstm_da.course.grading.feedback import is_page, page, page_names
from lstm_da.course.grading.marks import Marks, mark_class
from lstm_da.course.grading.matching import match, note_strangers, to_enter
from lstm_da.course.grading.reading import read_work
from lstm_da.course.grading.releases import fit_to_release
from lstm_da.course.grading.roster import (
    Person,
    choose_column,
    filled_in,
    is_gradebook,
    read_roster,
)
from lstm_da.course.grading.saving import save
from lstm_da.course.grading.scheme import Scheme, make_scheme
from lstm_da.course.grading.submissions import Class, find_students
from lstm_da.course.grading.table import common_mistakes, is_marks_table, marks_table
from lstm_da.errors import UserError
from lstm_da.files import read_text, require_replaceable
from lstm_da.views.table import markdown


def run(arguments: Namespace) -> None:
    # Whatever can be refused is refused before the marking, which takes minutes.
    out, gradebook = arguments.out, arguments.gradebook
    scheme = make_scheme(
        arguments.lessons, arguments.exercises, arguments.weights, arguments.out_of
    )
    roster = read_roster(arguments.roster) if arguments.roster else None
    if (gradebook and not roster) or (arguments.column and not gradebook):
        raise UserError("--gradebook needs --roster, and --column needs both")
    if out:
        _require_text(out, "a table of marks", partial(is_marks_table, scheme))
    if roster and gradebook:
        if out and out.resolve() == gradebook.resolve():
            raise UserError(f"{out}: --out and --gradebook need a file each")
        _require_text(gradebook, "a gradebook", is_gradebook)

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = _find(arguments.folder, Path(scratch))
        names = page_names([student.name for student in found.students])
        pages = [arguments.feedback / name for name in names if arguments.feedback]
        for path in pages:
            _require_text(path, "a page of feedback", is_page)
        students = tqdm(found.students, "reading", disable=None)
        readings = [read_work(student.claims, scheme) for student in students]
        scheme = fit_to_release(scheme, readings, arguments.release)
        if roster and gradebook:
            column = choose_column(roster, arguments.column, scheme.most)
        known = sum(student.known for student in found.students)
        print(
            f"Found {known} student{'s' * (known != 1)}. Layout: {found.layout}.", file=sys.stderr
        )
        marks = mark_class(found.students, readings, scheme)

    texts = {path: page(its, scheme) for path, its in zip(pages, marks, strict=False)}
    absent: list[Person] = []
    if roster:
        people, absent = match(found, roster)
        note_strangers(marks, people)
        if gradebook:
            texts[gradebook] = filled_in(roster, column, to_enter(marks, people, roster, column))
    if out:
        texts = {out: marks_table(marks, scheme)} | texts
    failures = [failure for path, text in texts.items() if (failure := save(path, text))]
    if not out:
        print(marks_table(marks, scheme), end="")
    _summarise(marks, absent, scheme, sys.stdout if out else sys.stderr)
    if failures:
        raise UserError("\n".join(failures))


def _require_text(path: Path, kind: str, is_of_kind: Callable[[str], bool]) -> None:
    require_replaceable(path, kind, lambda path: is_of_kind(read_text(path, megabytes=50)))


def _find(export: Path, scratch: Path) -> Class:
    files = [file for file in list_files(export, scratch) if not _is_feedback(file)]
    found = find_students(files)
    if not found.students:
        raise UserError(f"{export}: holds no notebook (.ipynb), nor anything else from a student")
    return found


def _is_feedback(file: File) -> bool:
    """Pages that an earlier run wrote among the submissions are nobody's work."""
    if not (file.path and file.parts[-1].endswith(".html")):
        return False
    with suppress(OSError), file.path.open(encoding="utf-8", errors="replace") as text:
        return is_page(text.read(200))
    return False


def _summarise(
    marks: Sequence[Marks], absent: Sequence[Person], scheme: Scheme, to: TextIO
) -> None:
    for its in marks:
        for note in its.notes:
            print(f"{its.student.name!r}: {note}", file=sys.stderr)
    print(f"Students marked: {sum(its.student.known for its in marks)}", file=to)
    for person in absent:
        print(f"Sent nothing: {person.name!r} {person.id}".rstrip(), file=to)
    if mistakes := common_mistakes(marks):
        rows = [[str(n), str(scheme.exercises[e].lesson), e, what] for (e, what), n in mistakes]
        table = markdown([["students", "lesson", "exercise", "mistake"], *rows])
        print(f"\nThe most common mistakes:\n\n{table}", file=to)
