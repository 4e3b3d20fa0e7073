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

from lstm_da.course.checker import BORROWED, CANNOT_IMPORT, NOT_ATTEMPTED, Verdict
from lstm_da.course.grading.reading import Reading, read_work
from lstm_da.course.grading.scheme import Scheme
from lstm_da.course.grading.sites import Claim
from lstm_da.course.grading.submissions import Student
from lstm_da.course.grading.verdicts import best
from lstm_da.course.grading.worker import PATIENCE, run_answers

MEGABYTES = 20  # a larger file beside a notebook is not copied for its answers to use


class Marks(NamedTuple):
    student: Student
    verdicts: dict[str, Verdict]  # for every exercise of the scheme
    total: float
    notes: list[str]


def mark_class(
    students: Sequence[Student], scheme: Scheme, patience: float = PATIENCE
) -> list[Marks]:
    # All the parsing is done here, before there are threads. Those only wait for processes.
    readings = [read_work(s.claims, scheme) for s in tqdm(students, "reading", disable=None)]
    parallel = Parallel(n_jobs=-1, backend="threading", return_as="generator")
    marks = parallel(
        delayed(_mark)(student, reading, scheme, patience)
        for student, reading in zip(students, readings, strict=True)
    )
    return list(tqdm(marks, "marking", len(students), disable=None))


def _mark(student: Student, reading: Reading, scheme: Scheme, patience: float) -> Marks:
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        folders = _lay_out(student.claims, Path(home))
        jobs = [(answer, folders[claim]) for answer, claim in reading.answers]
        found = run_answers(jobs, Path(home), scheme.files, patience) + reading.verdicts
    verdicts = {
        name: best([*(v for v in found if v.exercise == name), Verdict(name, NOT_ATTEMPTED)])
        for name in scheme.points
    }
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
