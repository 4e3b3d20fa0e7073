"""Read one student's notebooks, and choose the answers that count."""

from collections.abc import Sequence
from typing import NamedTuple

from lstm_da.course.checker import Verdict
from lstm_da.course.grading.answers import Answer, find_answers
from lstm_da.course.grading.names import lesson_in
from lstm_da.course.grading.notebook import read_notebook
from lstm_da.course.grading.scheme import Scheme
from lstm_da.course.grading.sites import Claim
from lstm_da.course.grading.verdicts import UNREADABLE, WORKED
from lstm_da.course.grading.worked import copied, is_demonstration, release_of
from lstm_da.errors import UserError


class Reading(NamedTuple):
    answers: list[tuple[Answer, Claim]]  # to be run
    verdicts: list[Verdict]  # that need no running
    notes: list[str]
    releases: set[str]  # that the notebooks are from, where their text shows it


class Sheet(NamedTuple):
    """One notebook."""

    claim: Claim
    covers: set[str]  # the exercises for which it replaces what was sent before
    answers: list[Answer]  # the student's own
    verdicts: list[Verdict]
    note: str = ""
    release: str | None = None


def read_work(claims: Sequence[Claim], scheme: Scheme, spot_copies: bool = True) -> Reading:
    """For each exercise, the latest sending counts, with all of its notebooks."""
    sheets = [_read(claim, scheme, spot_copies) for claim in claims if claim.file.is_notebook]
    notes = [f"{claim.file_name}: {claim.file.problem}" for claim in claims if claim.file.problem]
    reading = Reading([], [], notes + ["no notebook"] * (not sheets), set())
    for sheet in sheets:
        later = (s.covers for s in sheets if s.claim.is_after(sheet.claim))
        replaced = set[str]().union(*later)
        counted = scheme.points.keys() - replaced
        reading.answers.extend((a, sheet.claim) for a in sheet.answers if a.exercise in counted)
        reading.verdicts.extend(v for v in sheet.verdicts if v.exercise in counted)
        if sheet.release and (sheet.covers & counted or not sheet.covers):
            reading.releases.add(sheet.release)
        if sheet.covers & replaced:
            reading.notes.append(f"{sheet.claim.file_name} was sent again, and the latest counts")
        elif sheet.note:
            reading.notes.append(f"{sheet.claim.file_name} {sheet.note}")
    if any(verdict.outcome == WORKED for verdict in reading.verdicts):
        reading.notes.append("handed in our worked solutions, which earn nothing")
    return reading


def _read(claim: Claim, scheme: Scheme, spot_copies: bool) -> Sheet:
    exercises, path, lesson = scheme.exercises, claim.file.path, lesson_in(claim.file_name)
    of_lesson = {name for name, exercise in exercises.items() if exercise.lesson == lesson}
    try:
        if path is None:
            raise UserError("it is a link to a file that is not there")
        cells, prose = read_notebook(path)
        answers = [a for a in find_answers(cells, exercises) if not is_demonstration(a)]
    except (UserError, OSError, SyntaxError, RecursionError) as error:
        cause = getattr(error, "strerror", None) or str(error).removeprefix(f"{path}: ")
        lost = of_lesson or exercises
        verdicts = [Verdict(name, UNREADABLE, f"{claim.file_name}: {cause}.") for name in lost]
        note = f"could not be read as a notebook: {cause}"
        return Sheet(claim, of_lesson, [], verdicts, note)

    ours = copied(answers, prose) if spot_copies else set()
    own = [answer for answer in answers if answer.fingerprint not in ours]
    advice = f"In {claim.file_name}, this is our published solution, which earns nothing."
    verdicts = [Verdict(a.exercise, WORKED, advice) for a in answers if a.fingerprint in ours]
    # A helper that happens to be called `update`, or a step pasted in from the week before,
    # replaces nothing.
    held = {a.exercise for a in own if a.checked} or {a.exercise for a in own}
    covers = of_lesson if held & of_lesson else held
    note = "" if answers else "holds none of the exercises"
    return Sheet(claim, covers, own, verdicts, note, release_of(prose))
