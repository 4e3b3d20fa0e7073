"""Say what is wrong with an answer, and no more than has been found.

A finding must account for the results in every case. Only a known mistake gets a confident name.
Otherwise we say how the results differ from ours, or where a small change would mend the code.
"""

import ast
import linecache
from collections.abc import Iterator, Sequence
from typing import Any

from lstm_da.course.checking.attempt import Attempt, attempt
from lstm_da.course.checking.changes import small_changes
from lstm_da.course.checking.distortions import distortion, wrong_parts
from lstm_da.course.checking.edits import Edit, definition_of, edits_of, variables_of
from lstm_da.course.checking.mistakes import Mistake, wrong_answers
from lstm_da.course.checking.timing import OutOfTime
from lstm_da.course.exercise import Exercise, Function, same


class Trials:
    """An answer, with what it gives in each case. It is run on a case only when that is needed."""

    def __init__(self, exercise: Exercise, cases: Sequence[Any], function: Function) -> None:
        self.exercise, self.cases, self.function = exercise, cases, function
        self.attempts: dict[int, Attempt] = {}

    def __getitem__(self, case: int) -> Attempt:
        if case not in self.attempts:
            self.attempts[case] = attempt(self.exercise, self.function, self.cases[case])
            if isinstance(error := self.attempts[case].error, OutOfTime):
                raise error
        return self.attempts[case]

    def results(self) -> list[Any]:
        return [self[case].result for case in range(len(self.cases))]

    def agrees(self, ours: "Trials", case: int) -> bool:
        failed = self[case].error or ours[case].error
        return not failed and self.exercise.same(self[case].result, ours[case].result)


def findings(mine: Trials, right: Trials, failing: int) -> Iterator[Mistake]:
    """What would explain `mine`, the surest first."""
    exercise, cases = mine.exercise, mine.cases
    order = [failing, *reversed(range(len(cases)))]  # most guesses fall at the first of these

    def always_agree(students: Trials, ours: Trials) -> bool:
        return all(students.agrees(ours, case) for case in order)

    for (name, advice), answer in wrong_answers(exercise).items():
        if always_agree(mine, Trials(exercise, cases, answer)):
            wrong = wrong_parts(exercise, mine.results(), right.results())
            yield Mistake(name, f"Wrong: {', '.join(wrong)}. {advice}" if wrong else advice)
    if exercise.same is not same:  # too many guesses would fit results that may differ by chance
        return

    if not mine[failing].error and (found := distortion(exercise, mine.results(), right.results())):
        yield found

    tree = definition_of(mine.function)
    if tree is None:
        return
    has_while = any(isinstance(node, ast.While) for node in ast.walk(tree))  # an edit may hang it
    for changes in [] if has_while else small_changes(variables_of(tree)):
        for edit in edits_of(mine.function, tree, changes):
            if always_agree(Trials(exercise, cases, edit.function), right):
                yield _where_to_look(edit, mine.function.__code__.co_filename)

    mentioned = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for place, name in enumerate(argument.arg for argument in tree.args.args[: len(cases[0])]):
        without = [(*inputs[:place], None, *inputs[place + 1 :]) for inputs in cases]
        ours_needs_it = not always_agree(Trials(exercise, without, right.function), right)
        if name not in mentioned and ours_needs_it and not mine[failing].error:
            yield Mistake("an input never used", f"The result must depend on `{name}`.")


def _where_to_look(edit: Edit, file: str) -> Mistake:
    old, new = edit.old, edit.new
    part = ast.unparse(old).splitlines()[0]
    arithmetic = isinstance(old, ast.BinOp) and isinstance(new, ast.BinOp)
    if arithmetic and (old.left, old.right) == (new.left, new.right):  # only the operator differs
        part = ast.unparse(ast.BinOp(ast.Name(""), old.op, ast.Name(""))).strip()
    line = linecache.getline(file, old.lineno).strip()
    advice = f"One small change to line {old.lineno} would mend it. Look at `{part}`"
    advice += "." if part == line else f" in `{line}`."
    return Mistake("one line to look at", advice)
