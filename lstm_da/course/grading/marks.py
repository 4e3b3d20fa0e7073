"""Turn a class's notebooks into verdicts."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from joblib import Parallel, delayed
from tqdm import tqdm

from lstm_da.course.checker import BORROWED, CANNOT_IMPORT, Verdict
from lstm_da.course.grading.names import lesson_in
from lstm_da.course.grading.reading import Reading
from lstm_da.course.grading.scheme import Scheme
from lstm_da.course.grading.sites import Claim
from lstm_da.course.grading.submissions import Student
from lstm_da.course.grading.verdicts import best_of_each
from lstm_da.course.grading.worker import PATIENCE, run_answers

MEGABYTES = 20  # a larger file beside a notebook is not copied for its answers to use


class Marks(NamedTuple):
    student: Student
    verdicts: dict[str, Verdict]  # for every exercise of the scheme
    total: float
    notes: list[str]


def mark_class(
    students: Sequence[Student], readings: Sequence[Reading], scheme: Scheme
) -> list[Marks]:
    """The threads parse nothing, and only wait for processes."""
    parallel = Parallel(n_jobs=-1, backend="threading", return_as="generator")
    marks = parallel(
        delayed(mark_student)(student, reading, scheme)
        for student, reading in zip(students, readings, strict=True)
    )
    return list(tqdm(marks, "marking", len(students), disable=None))


def mark_student(student: Student, reading: Reading, scheme: Scheme) -> Marks:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        folders = _lay_out(student.claims, Path(home))
        jobs = [(answer, folders[claim]) for answer, claim in reading.answers]
        # With no notebook there, `yours` gives ours at once: a fault in an earlier lesson costs
        # neither time nor marks. But an answer may rest on a quirk of the student's earlier one.
        found = run_answers(jobs, Path(home), scheme.files, PATIENCE)
        passed = {verdict.exercise for verdict in found if verdict}
        again = [(a, folder) for a, folder in jobs if a.asks_for_yours and a.exercise not in passed]
        if _lay_out_lessons(student.claims, {Path(home, folder) for _, folder in again}):
            found += filter(None, run_answers(again, Path(home), scheme.files, PATIENCE))
    verdicts = best_of_each(scheme.points, found + reading.verdicts)
    told = (v for v in verdicts.values() if v.outcome.startswith((BORROWED, CANNOT_IMPORT)))
    notes = [*student.notes, *reading.notes, *(f"{v.exercise} {v.outcome}" for v in told)]
    total = sum(points for name, points in scheme.points.items() if verdicts[name])
    return Marks(student, verdicts, total, notes)


def _lay_out(claims: Sequence[Claim], home: Path) -> dict[Claim, Path]:
    """Copy a student's files under the names that they gave them, and say where each one lies.

    Their code then finds its modules, and nobody else's, and cannot spoil what was handed in.
    """
    folders = dict.fromkeys(claims, Path())
    for claim in claims:
        path = Path(*(re.sub(r"[:\\]|^\.+$", "_", part) for part in claim.parts))  # stay inside
        with suppress(OSError, ValueError):  # a name that this system refuses
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            folders[claim] = path.parent
            source = None if claim.file.is_notebook else claim.file.path
            if source and source.stat().st_size <= MEGABYTES * 10**6:
                shutil.copyfile(source, home / path)
    return folders


def _lay_out_lessons(claims: Sequence[Claim], folders: set[Path]) -> bool:
    """Put the student's notebooks where `yours` looks, and say whether there are several."""
    notebooks = [claim for claim in claims if claim.file.is_notebook]
    for number, claim in enumerate(notebooks):
        if claim.file.path and (lesson := lesson_in(claim.file_name)):
            for folder in folders:
                with suppress(OSError):
                    shutil.copyfile(claim.file.path, folder / f"lesson {lesson} ({number}).ipynb")
    return len(notebooks) > 1
