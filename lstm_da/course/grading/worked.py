"""Know our worked solutions, wherever they lie and whatever they are called.

One answer that is the same as ours shows nothing: there are few ways to write `clip`. It is a copy
if all the lesson's answers are, or if most are and the notebook has text that only ours has.

Today's solutions are read as they stand. Those of each release are kept as fingerprints, which
`python -m lstm_da.course.grading.worked VERSION` writes. They also tell which release a student's
notebook is from, and which exercises that had.
"""

import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.answers import Answer, find_answers, fingerprint_of
from lstm_da.course.grading.notebook import read_notebook
from lstm_da.errors import UserError
from lstm_da.files import DATA, write_json

RELEASED = Path(__file__).with_name("released")
SOLUTIONS = DATA.parent / "tutorials" / "solutions"
CURRENT = "current"  # stands for a version, where today's lessons are meant
DISCUSSION = "> **Answer.**"  # begins what only a worked notebook says
BEYOND_CHANCE = 2  # so many answers, all with our very statements and names


class Worked(NamedTuple):
    """The fingerprints of one worked notebook."""

    answers: list[str]
    demonstrations: list[str]  # wrong on purpose, and checked in the student's notebook too
    discussions: list[str]
    prose: list[str]
    exercises: list[str]  # their names


def copied(answers: Sequence[Answer], prose: Sequence[str]) -> set[str]:
    """The fingerprints of those of a notebook's answers that came from a worked one."""
    written, said = {answer.fingerprint for answer in answers}, set(_discussions(prose))
    found = set[str]()
    for worked in _all_worked():
        same = written.intersection(worked.answers)
        whole = len(same) == len(worked.answers) >= BEYOND_CHANCE
        if whole or (2 * len(same) > len(worked.answers) and said.intersection(worked.discussions)):
            found |= same
    return found


def is_demonstration(answer: Answer) -> bool:
    ours = (worked.demonstrations for worked in _all_worked())
    return answer.function != answer.exercise and any(answer.fingerprint in its for its in ours)


def release_of(prose: Sequence[str]) -> str | None:
    """The release with most of a notebook's text, or None if today's does no better than another.

    The text is asked, and not the exercises, since a student could delete the hard ones.
    """
    texts = set(_texts(prose))
    shared = {
        version: len(texts.intersection(text for worked in its for text in worked.prose))
        for version, its in _releases().items()
    }
    closest = [version for version in shared if shared[version] == max(shared.values())]
    return None if CURRENT in closest and len(closest) > 1 else closest[-1]


def added_since(release: str) -> set[str]:
    """The course's exercises that a release did not have."""
    if release not in _releases():
        raise UserError(f"there is no release {release}; there are {', '.join(_releases())}")
    had = (name for worked in _releases()[release] for name in worked.exercises)
    return set() if release == CURRENT else set(EXERCISES).difference(had)


def record_release(version: str) -> None:
    write_json(RELEASED / f"{version}.json", [worked._asdict() for worked in _todays_worked()])


def _todays_worked() -> list[Worked]:
    found = []
    for path in sorted(SOLUTIONS.glob("*.ipynb")):
        cells, prose = read_notebook(path)
        answers = [a for a in find_answers(cells, EXERCISES) if a.checked and a.fingerprint]
        right = [a.fingerprint for a in answers if a.function == a.exercise]
        wrong = [a.fingerprint for a in answers if a.function != a.exercise]
        names = [a.exercise for a in answers if a.function == a.exercise]
        found.append(Worked(right, wrong, _discussions(prose), _texts(prose), names))
    return found


@cache
def _releases() -> dict[str, list[Worked]]:
    files = {path.stem: json.loads(path.read_bytes()) for path in sorted(RELEASED.glob("*.json"))}
    released = {version: [Worked(**worked) for worked in its] for version, its in files.items()}
    return released | {CURRENT: _todays_worked()}


def _all_worked() -> list[Worked]:
    return [worked for its in _releases().values() for worked in its]


def _texts(prose: Iterable[str]) -> list[str]:
    return [fingerprint_of("".join(cell.split())) for cell in prose]


def _discussions(prose: Iterable[str]) -> list[str]:
    texts = (text for cell in prose for text in cell.split(DISCUSSION)[1:])
    return [fingerprint_of("".join(text.split("\n\n")[0].split())) for text in texts]


if __name__ == "__main__":
    record_release(sys.argv[1])
