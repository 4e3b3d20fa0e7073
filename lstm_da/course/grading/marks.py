"""Turn a class's notebooks into a table of marks."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed
from tqdm import tqdm

from lstm_da.course.checker import NOT_ATTEMPTED, PASSED
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.answers import read_answers
from lstm_da.course.grading.submissions import find_submissions, lesson_of
from lstm_da.course.grading.worker import PATIENCE, run_answers
from lstm_da.errors import UserError

SYNTAX_ERROR, UNREADABLE = "syntax error", "unreadable file"


class Marks(NamedTuple):
    student: str
    outcomes: dict[str, str]  # for every exercise
    notes: list[str]

    @property
    def total(self) -> int:
        return sum(outcome == PASSED for outcome in self.outcomes.values())


def mark_class(folder: Path, patience: float = PATIENCE) -> list[Marks]:
    students = find_submissions(folder)
    # Threads are enough: they only wait for the processes that run the notebooks.
    parallel = Parallel(n_jobs=-1, backend="threading", return_as="generator")
    marks = parallel(delayed(mark_student)(*student, patience) for student in students.items())
    return list(tqdm(marks, "marking", len(students), unit="student", disable=None))


def mark_student(student: str, files: Sequence[Path], patience: float = PATIENCE) -> Marks:
    """Where two of a student's notebooks answer one exercise, the better answer counts."""
    outcomes, notes = dict.fromkeys(EXERCISES, NOT_ATTEMPTED), [] if files else ["no notebook"]
    rank = {NOT_ATTEMPTED: 0, UNREADABLE: 1, PASSED: 3}
    for file in files:
        try:
            code, unparsed = read_answers(file)
        except (ValueError, UserError, OSError):
            notes.append(f"{file.name} could not be read as a notebook")
            lesson = lesson_of(file)
            found = {
                name: UNREADABLE for name, e in EXERCISES.items() if lesson in (e.lesson, None)
            }
        else:
            found = run_answers(code, patience) | dict.fromkeys(unparsed, SYNTAX_ERROR)
            if not found:
                notes.append(f"{file.name} holds none of the exercises")
        for name, outcome in found.items():
            outcomes[name] = max(outcomes[name], outcome, key=lambda o: rank.get(o, 2))
    return Marks(student, outcomes, notes)


def marks_table(marks: Sequence[Marks]) -> list[list[object]]:
    rows = [[m.student, m.total, *m.outcomes.values(), "; ".join(m.notes)] for m in marks]
    return [["student", "total", *EXERCISES, "notes"], *rows]


def common_mistakes(marks: Sequence[Marks], most: int = 10) -> list[tuple[tuple[str, str], int]]:
    """((exercise, what went wrong), how many students), the commonest first."""
    no_mistake = (PASSED, NOT_ATTEMPTED, UNREADABLE)
    made = Counter(pair for m in marks for pair in m.outcomes.items() if pair[1] not in no_mistake)
    return made.most_common(most)
