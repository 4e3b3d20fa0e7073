"""Put a name to what is wrong with an answer.

A name must account for the results in every case. Either our answer gives the student's results
when it makes that mistake, or the student's gives ours when the mistake is mended.
"""

import ast
import linecache
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lstm_da.course.checking.attempt import Attempt, attempt
from lstm_da.course.checking.changes import ADVICE, small_changes, with_variables
from lstm_da.course.checking.distortions import distortions, wrong_parts
from lstm_da.course.checking.edits import definition_of, edits_of
from lstm_da.course.checking.misreadings import misreadings
from lstm_da.course.checking.mistakes import Mistake, doubly_wrong_answers, wrong_answers
from lstm_da.course.checking.timing import OutOfTime
from lstm_da.course.exercise import Exercise, Function, same

# Edits that only put right how NumPy is used. Another kind might itself make a known mistake.
OF_NUMPY = "uses @ for *", "uses * for @", "wrong axis", "product the wrong way round"
MOST_VARIABLES = 100  # a long function has too many pairs of them to try all


class Version:
    """An answer with the mistakes that set it apart. It is run on a case only when needed."""

    def __init__(
        self, exercise: Exercise, cases: Sequence[Any], function: Function, *mistakes: Mistake
    ) -> None:
        self.exercise, self.cases, self.function = exercise, cases, function
        self.mistakes = list(mistakes)
        self.attempts: dict[int, Attempt] = {}

    def __getitem__(self, case: int) -> Attempt:
        if case not in self.attempts:
            self.attempts[case] = attempt(self.exercise, self.function, self.cases[case])
            if isinstance(error := self.attempts[case].error, OutOfTime):
                raise error
        return self.attempts[case]

    def but(self, function: Function, *mistakes: Mistake) -> "Version":
        return Version(self.exercise, self.cases, function, *mistakes)

    def results(self) -> list[Any]:
        return [self[case].result for case in range(len(self.cases))]

    def agrees(self, ours: "Version", case: int) -> bool:
        failed = self[case].error or ours[case].error
        return not failed and self.exercise.same(self[case].result, ours[case].result)


def explanations(mine: Version, right: Version, failing: int) -> Iterator[list[Mistake]]:
    """The mistakes that would explain `mine`, one before two, and the exercise's own first."""
    exercise = mine.exercise
    order = [failing, *reversed(range(len(mine.cases)))]  # most guesses fall at the first of these

    def matches(students: Iterable[Version], ours: Iterable[Version]) -> Iterator[list[Mistake]]:
        for student, theirs in ((s, o) for s in students for o in ours):
            if all(student.agrees(theirs, case) for case in order):
                yield theirs.mistakes + student.mistakes

    def distorted(ours: Sequence[Version]) -> Iterator[list[Mistake]]:
        for theirs in [] if mine[failing].error else ours:
            found = distortions(exercise, mine.results(), theirs.results())
            if found and len(found + theirs.mistakes) <= 2:
                yield theirs.mistakes + found

    known = [right.but(answer, mistake) for mistake, answer in wrong_answers(exercise).items()]
    for ((name, advice),) in matches([mine], known):
        wrong = wrong_parts(exercise, mine.results(), right.results())
        yield [Mistake(name, f"Wrong: {', '.join(wrong)}. {advice}" if wrong else advice)]
    if exercise.same is not same:  # too many guesses would fit results that may differ by chance
        return
    yield from distorted([right])
    tree = definition_of(mine.function)
    mended = list(_mended(mine, tree, small_changes)) if tree else []
    yield from matches(mended, [right])
    if not mine[failing].error and all(map(_zero, mine.results())):
        return  # leaving out almost anything would give that
    misread = misreadings(exercise, mine.cases[failing])
    yield from matches([mine], (right.but(*misreading) for misreading in misread))
    yield from matches([mine], (right.but(*pair) for pair in doubly_wrong_answers(exercise)))
    yield from distorted(known)
    yield from matches([one for one in mended if one.mistakes[0].name in OF_NUMPY], known)
    if tree:
        yield from matches(_mended(mine, tree, with_variables(tree, MOST_VARIABLES)), [right])
    if tree and not mine[failing].error:
        yield from _unused(tree, right)


def _zero(result: Any) -> bool:
    return isinstance(result, np.ndarray | float | int) and not np.any(result)


def _mended(mine: Version, tree: ast.FunctionDef, changes: Function) -> Iterator[Version]:
    """The student's answer with each small edit. An edited `while` might never end."""
    if not any(isinstance(node, ast.While) for node in ast.walk(tree)):
        for kind, old, _, function in edits_of(mine.function, tree, changes):
            line = linecache.getline(mine.function.__code__.co_filename, old.lineno).strip()
            advice = f"{ADVICE[kind]} Look at line {old.lineno}: `{line}`"
            yield mine.but(function, Mistake(kind, advice))


def _unused(tree: ast.FunctionDef, right: Version) -> Iterator[list[Mistake]]:
    """An argument that the student's code never mentions, and that ours cannot do without."""
    mentioned = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for n, name in enumerate(argument.arg for argument in tree.args.args[: len(right.cases[0])]):
        if name not in mentioned:
            without = right.but(lambda *a, n=n: right.function(*a[:n], None, *a[n + 1 :]))
            if not without.agrees(right, len(right.cases) - 1):
                yield [Mistake("an input never used", f"The result must depend on `{name}`.")]
