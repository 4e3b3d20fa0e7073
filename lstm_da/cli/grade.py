"""`lstm-da grade`"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import TextIO

from lstm_da.cli.options import add_force
from lstm_da.errors import UserError, note
from lstm_da.files import read_text, require_replaceable, write_editable
from lstm_da.grading import feedback
from lstm_da.grading.export import File, list_files
from lstm_da.grading.layouts import LAYOUTS
from lstm_da.grading.marks import Marks, mark_class
from lstm_da.grading.matching import Matches, match, to_enter
from lstm_da.grading.roster import (
    Roster,
    choose_column,
    filled_in,
    is_gradebook,
    read_roster,
    require_same_points,
)
from lstm_da.grading.scheme import Scheme, make_scheme, without_absent_exercises
from lstm_da.grading.students import Class, find_students
from lstm_da.grading.table import common_mistakes, is_marks_table, marks_table
from lstm_da.grading.work import Work, read_work
from lstm_da.views.table import markdown


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a course site's export, or its zip")
    add("--site", type=str.lower, choices=LAYOUTS, help="the export's layout, if it is in doubt")
    add("--out", type=Path, metavar="FILE.csv", help="default: standard output")
    add("--feedback", type=Path, metavar="DIR", help="write a page for each student")
    add_force(parser)

    add = parser.add_argument_group("what is marked").add_argument
    add("--lessons", type=int, nargs="+", action="extend", metavar="N", help="default: all")
    add("--weights", type=Path, metavar="FILE.csv", help="columns exercise and weight; default: 1")
    add("--out-of", type=points, metavar="POINTS", help="scale the totals so that this is the most")
    add("--exercises", type=Path, action="append", metavar="FILE.py", help="exercises of your own")

    add = parser.add_argument_group("the gradebook", "--force also replaces its marks").add_argument
    add("--roster", type=Path, metavar="FILE.csv", help="a gradebook from Canvas or Moodle")
    add("--gradebook", type=Path, metavar="FILE.csv", help="write the roster here, with the marks")
    add("--column", metavar="NAME", help="the assignment to fill in, if the roster has several")


def points(text: str) -> float:
    if not 0 < float(text) < 10**9:
        raise ArgumentTypeError(f"{text} is not a number of points above 0")
    return float(text)


def run(arguments: Namespace) -> None:
    # Whatever can be refused is refused before the marking, which takes minutes.
    out, gradebook, force = arguments.out, arguments.gradebook, arguments.force
    lessons, files = arguments.lessons or [], arguments.exercises or []
    scheme = make_scheme(lessons, files, arguments.weights, arguments.out_of)
    roster = read_roster(arguments.roster) if arguments.roster else None
    _require_outputs(arguments, scheme)

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found, works = _find_class(arguments, scheme, Path(scratch))
        scheme = _fit_scheme(scheme, found, works, lessons)
        pages = _page_paths(arguments.feedback, found)
        matches = match(found, roster) if roster else Matches({}, {}, [])
        if roster and gradebook:
            column = _column_for_marks(arguments, roster, matches, scheme)
        marks = mark_class(found.students, works, scheme)

    failures = []
    for path, marked in zip(pages, marks, strict=False):
        names = [person.name for person in matches.people.get(marked.student.name, [])]
        page = feedback.page(marked, scheme, heading="; ".join(names) or marked.student.name)
        failures += _save(path, page.encode(errors="backslashreplace"), force=True)
    for marked in marks:  # these notes are for the teacher, so they come after the pages
        if marked.student.known and marked.student.name in matches.notes:
            marked.notes.append(matches.notes[marked.student.name])

    table = marks_table(marks, scheme)
    if out:  # the byte-order mark makes Excel read accented names rightly
        failures += _save(out, table.encode("utf-8-sig", "backslashreplace"), force)
    else:
        print(table, end="")
    summary = sys.stdout if out else sys.stderr
    _summarise(marks, matches, scheme, summary)
    if roster and gradebook:
        entries, kept = to_enter(marks, matches, roster, column, force)
        failures += _save(gradebook, filled_in(roster, column, entries), force)
        if kept:
            advice = "" if force else " (--force replaces a mark for a notebook)"
            print(f"\nThe roster's own marks are kept{advice}:", *kept, sep="\n", file=summary)
    if failures:
        raise UserError("\n".join(failures))


def _require_outputs(arguments: Namespace, scheme: Scheme) -> None:
    out, gradebook = arguments.out, arguments.gradebook
    if (gradebook and not arguments.roster) or (arguments.column and not gradebook):
        raise UserError("--gradebook needs --roster, and --column needs both")
    if out and gradebook and out.resolve() == gradebook.resolve():
        raise UserError(f"{out}: --out and --gradebook need a file each")
    if out:
        _require_text(out, "a table of marks", partial(is_marks_table, scheme))
    if gradebook:
        _require_text(gradebook, "a gradebook", is_gradebook)


def _require_text(path: Path, kind: str, is_of_kind: Callable[[str], bool]) -> None:
    require_replaceable(path, kind, lambda path: is_of_kind(read_text(path, megabytes=50)))


def _find_class(
    arguments: Namespace, scheme: Scheme, scratch: Path
) -> tuple[Class, dict[File, Work]]:
    export: Path = arguments.folder
    files = [file for file in list_files(export, scratch) if not feedback.is_page_file(file)]
    works = {file: read_work(file, scheme.exercises) for file in files if file.is_notebook}
    if not works:
        raise UserError(f"{export}: holds no notebook (.ipynb)")

    def contents(file: File) -> set[str]:
        return works[file].contains if file in works else set()

    found = find_students(files, export.resolve().name, contents, arguments.site)
    known = sum(student.known for student in found.students)
    students = "1 student" if known == 1 else f"{known} students"
    note(f"Found {students}. Layout: {LAYOUTS[found.layout].title}.")
    for file in found.left_out:
        note(f"{file.name!r}: nothing shows whose this is, so no notebook can import it")
    return found, works


def _fit_scheme(
    scheme: Scheme, found: Class, works: Mapping[File, Work], lessons: Sequence[int]
) -> Scheme:
    def is_set(work: Work) -> bool:
        return not lessons or any(scheme.exercises[n].lesson in lessons for n in work.contains)

    had = []
    for student in found.students:
        handed_in = [works[upload.file] for upload in student.uploads if upload.file in works]
        had.append({name for work in filter(is_set, handed_in) for name in work.contains})
    scheme, remarks = without_absent_exercises(scheme, had)
    for remark in remarks:
        note(remark)
    return scheme


def _page_paths(folder: Path | None, found: Class) -> list[Path]:
    if folder is None:
        return []
    paths = [folder / name for name in feedback.page_names([s.name for s in found.students])]
    for path in paths:
        _require_text(path, "a page of feedback", feedback.is_page)
    return paths


def _column_for_marks(
    arguments: Namespace, roster: Roster, matches: Matches, scheme: Scheme
) -> int:
    column = choose_column(roster, arguments.column)
    require_same_points(roster, column, scheme.most, arguments.out_of)
    if not matches.people:
        raise UserError(
            f"{roster.path}: has nobody who matches a name in the export, such as "
            f"{next(iter(matches.notes))!r}. For group work or anonymous marking, leave out "
            "--gradebook and enter the marks by hand"
        )
    return column


def _save(path: Path, data: bytes, force: bool) -> list[str]:
    """Write the file. If that fails, keep the marking elsewhere and return a message to say so."""
    try:
        with suppress(FileNotFoundError):
            path.open("rb+").close()  # replacing alone would get round a file's being read-only
        write_editable(path, data, force)
        return []
    except UserError as error:
        failure = f"{error}."
    except OSError as error:
        failure = f"{path}: could not be written ({error.strerror}); is it open in another program?"
    for folder in (path.parent, None):
        with suppress(OSError):
            prefix = f"{path.stem}-"
            with NamedTemporaryFile(
                suffix=path.suffix, prefix=prefix, dir=folder, delete=False
            ) as file:
                file.write(data)
            return [f"{failure} The new one is kept as {file.name}"]
    return [failure]


def _summarise(marks: Sequence[Marks], matches: Matches, scheme: Scheme, to: TextIO) -> None:
    for marked in marks:
        for remark in marked.notes:
            note(f"{marked.student.name!r}: {remark}")
    print(f"Students marked: {sum(marked.student.known for marked in marks)}", file=to)
    # While any work has no sure owner, it may be that of someone on this list.
    heading = "Has no work under this name" if matches.notes else "Sent nothing"
    for person in matches.absent:
        print(f"{heading}: {person.name!r} {person.id}".rstrip(), file=to)
    if mistakes := common_mistakes(marks):
        rows = [[str(n), str(scheme.exercises[e].lesson), e, what] for (e, what), n in mistakes]
        table = markdown([["students", "lesson", "exercise", "mistake"], *rows])
        print(f"\nThe most common mistakes:\n\n{table}", file=to)
