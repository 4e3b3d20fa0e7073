"""The table of marks, and what it says of the class."""

from collections import Counter
from collections.abc import Sequence

from lstm_da.corpus.spreadsheet import as_csv, first_rows
from lstm_da.course.checking.verdict import NOT_ATTEMPTED, PASSED, UNREADABLE, WORKED
from lstm_da.grading.marks import Marks
from lstm_da.grading.roster import MARKS
from lstm_da.grading.scheme import Scheme, rounded


def marks_table(marks: Sequence[Marks], scheme: Scheme) -> str:
    rows: list[list[object]] = [["student", "total", *scheme.points, "notes", "id"]]
    for student, verdicts, total, notes in marks:
        outcomes = [verdict.outcome for verdict in verdicts.values()]
        rows.append([student.name, rounded(total), *outcomes, "; ".join(notes), student.id])
    return as_csv(rows)


def is_marks_table(scheme: Scheme, text: str) -> bool:
    """A teacher's own list may have these three columns too, but it has none for an exercise."""
    names, rows = set(map(str.lower, scheme.exercises)), first_rows(text)
    return any(MARKS.issubset(titles) and names.intersection(titles) for *_, titles in rows)


def common_mistakes(marks: Sequence[Marks], most: int = 10) -> list[tuple[tuple[str, str], int]]:
    """((exercise, what went wrong), how many students), the commonest first."""
    verdicts = (verdict for marked in marks for verdict in marked.verdicts.values())
    no_mistake = (PASSED, NOT_ATTEMPTED, UNREADABLE, WORKED)
    made = Counter((v.exercise, v.outcome) for v in verdicts if v.outcome not in no_mistake)
    return made.most_common(most)
