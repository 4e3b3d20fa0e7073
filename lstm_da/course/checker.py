"""Check an exercise, and say what is wrong with it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstm_da.course.attempt import (
    Attempt,
    OutOfTime,
    ReturnedNothing,
    attempt,
    raised_by_student,
    show,
    students_line,
    time_limit,
)
from lstm_da.course.borrowing import names_of_ours, watching_for_ours
from lstm_da.course.exercise import Exercise, Function, Rejected, same
from lstm_da.course.exercises import EXERCISES

PASSED, NOT_ATTEMPTED, UNFINISHED = "passed", "not attempted", "does not finish"
BORROWED, CANNOT_IMPORT = "calls our answer", "cannot import"
SECONDS = 2.0  # of processor time; a right answer needs a small part of that


@dataclass(frozen=True)
class Verdict:
    """True if the exercise passed. `outcome` is also what `lstm-da grade` writes."""

    exercise: str
    outcome: str
    advice: str = ""
    example: str = ""  # an input that fails, where the advice is a hint that shows none

    def __bool__(self) -> bool:
        return self.outcome == PASSED

    def __repr__(self) -> str:
        sign = {PASSED: "✓", NOT_ATTEMPTED: "○"}.get(self.outcome, "✗")
        return f"{sign} {self.exercise}: {self.outcome}\n{self.advice}".rstrip()


def check(function: Function, name: str | None = None, *, seed: int | None = 0) -> Verdict:
    """Check the exercise that has the function's name, or else `name`.

    A seed of None gives fresh inputs at every call.
    """
    name = name or str(getattr(function, "__name__", function))
    if name not in EXERCISES:
        raise ValueError(
            f"no exercise is called {name!r}. Keep the name that the lesson gave the function, "
            'and pass the function itself: check(end_labels), or check(mine, "end_labels")'
        )
    return check_exercise(EXERCISES[name], function, seed)


def check_exercise(exercise: Exercise, function: Function, seed: int | None = 0) -> Verdict:
    name, cases = exercise.name, exercise.cases(seed)
    attempts: list[Attempt] = []
    try:
        with time_limit(SECONDS):
            for inputs in cases:
                attempts.append(attempt(exercise, function, inputs))
                if attempts[-1].error:
                    break
    except OutOfTime:  # it struck between two calls
        return Verdict(name, UNFINISHED, "It is far too slow, even on these small inputs.")
    verdict = Verdict(name, *_judge(exercise, cases, attempts))
    if verdict and (called := _ours_called(exercise, function, cases)):
        return Verdict(name, *_explain_borrowing(called[0]))
    return verdict


def mine_or_ours(*functions: Function) -> Any:
    """Your function if it passes its check, and otherwise ours, so that the lesson can go on.

    Given several, it returns as many.
    """
    verdicts = [check(function) for function in functions]
    passed = {v.exercise: function for v, function in zip(verdicts, functions, strict=True) if v}
    return filled_in([verdict.exercise for verdict in verdicts], passed, "yours passes")


def filled_in(names: Sequence[str], passed: Mapping[str, Function], until: str) -> Any:
    """The student's function or else ours for each name, with a word on which are whose."""
    if passed:
        print(f"Using your {', '.join(name for name in names if name in passed)}.")
    if ours := [name for name in names if name not in passed]:
        print(f"Using our {', '.join(ours)} until {until}.")
    functions = [passed.get(name) or EXERCISES[name].solution for name in names]
    return functions[0] if len(names) == 1 else functions


def _judge(exercise: Exercise, cases: list[Any], attempts: list[Attempt]) -> tuple[str, ...]:
    if error := attempts[-1].error:
        if isinstance(error, NameError) and error.name in names_of_ours(exercise):
            return _explain_borrowing(str(error.name))  # importing it would not help
        given = _given(exercise, cases[len(attempts) - 1], attempts[-1])
        if isinstance(error, Rejected):
            return *error.args, given
        return explain_error(error, f"{exercise.reminder}\n{given}".lstrip())

    expected = [attempt(exercise, exercise.solution, inputs).result for inputs in cases]
    wrong = [i for i, mine in enumerate(attempts) if not exercise.same(mine.result, expected[i])]
    if not wrong:
        return _look_for_changed_inputs(exercise, cases, attempts)

    first = wrong[0]
    given = _given(exercise, cases[first], attempts[first])
    for mistake, hint in exercise.hints.items():
        theirs = (attempt(exercise, exercise.with_mistake(mistake), inputs) for inputs in cases)
        if all(exercise.same(a.result, b.result) for a, b in zip(attempts, theirs, strict=True)):
            return mistake, hint, given

    outcome, difference = _compare(exercise, attempts[first].result, expected[first])
    return outcome, f"{given}\n{difference}".lstrip()


def _ours_called(exercise: Exercise, function: Function, cases: list[Any]) -> list[str]:
    """Watching slows an answer down and shuts a debugger out, so it has a run of its own."""
    with watching_for_ours(exercise) as called, suppress(OutOfTime), time_limit(SECONDS):
        for inputs in cases:
            if attempt(exercise, function, inputs).error or called:
                break
    return called


def _explain_borrowing(name: str) -> tuple[str, str]:
    return BORROWED, (
        f"The work is left to `{name}`, which is our own answer to this exercise, so it earns "
        "nothing. Write the steps out yourself."
    )


def _compare(exercise: Exercise, got: Any, wanted: Any) -> tuple[str, str]:
    """Show what came and what was expected: of several results, the first that is wrong."""
    several = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim == 1)
    if exercise.parts and several and len(got) == len(exercise.parts):
        got, wanted = (dict(zip(exercise.parts, x, strict=True)) for x in (got, wanted))
    heading = ""
    if isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
        wrong = [name for name in wanted if not same(got[name], wanted[name])]
        heading = f"Wrong: {', '.join(wrong)}. Here is {wrong[0]}:\n"
        got, wanted = got[wrong[0]], wanted[wrong[0]]
    values = f"Came:     {show(got)}\nExpected: {show(wanted)}"
    if _shape(got) != _shape(wanted):
        return "wrong shape", f"{heading}Came {_shape(got)}; expected {_shape(wanted)}.\n{values}"
    return "wrong result", heading + values


def explain_error(error: BaseException, given: str) -> tuple[str, str]:
    if isinstance(error, NotImplementedError) and raised_by_student(error):
        return (
            NOT_ATTEMPTED,
            "Put your code in place of `raise NotImplementedError`, and run both cells.",
        )
    if isinstance(error, ReturnedNothing):
        return "returns nothing", "The function gave back None. Is a `return` missing?"
    if isinstance(error, OutOfTime):
        return UNFINISHED, f"Stopped after {SECONDS:g} seconds. {students_line(error)}\n{given}"
    if isinstance(error, ImportError) and error.name:
        return f"{CANNOT_IMPORT} {error.name}", f"{error}\n{students_line(error)}"
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return f"raises {kind}", f"{error}\n{students_line(error)}\n{given}"


def _look_for_changed_inputs(
    exercise: Exercise, cases: list[Any], attempts: list[Attempt]
) -> tuple[str, ...]:
    for inputs, mine in zip([] if exercise.may_change_inputs else cases, attempts, strict=False):
        for name, before, after in zip(exercise.parameters, inputs, mine.inputs_after, strict=True):
            if isinstance(before, np.ndarray | list | tuple | dict) and not same(after, before):
                advice = (
                    f"The result is right, but the caller's `{name}` is no longer what it was. "
                    "`+=`, `.update` and assigning to an index all change what was passed."
                )
                return "changes its input", advice, _given(exercise, inputs, mine)
    return PASSED, ""


def _given(exercise: Exercise, inputs: tuple[Any, ...], mine: Attempt) -> str:
    lines = [f"    {name} = {show(x)}" for name, x in zip(exercise.parameters, inputs, strict=True)]
    if lines:
        lines.insert(0, "The smallest input that fails:")
    if mine.printed:
        lines.append(f"Your function printed:\n{mine.printed[:1000].rstrip()}")
    return "\n".join(lines)


def _shape(value: Any) -> str:
    """An array's shape, or for a tuple of results, each one's."""
    if isinstance(value, tuple):
        return f"{len(value)} results: " + ", ".join(map(_shape, value))
    if isinstance(value, dict):
        return "a dict of " + ", ".join(sorted(map(str, value)))
    try:
        return f"shape {np.shape(value)}" if np.ndim(value) else "one value"
    except ValueError:
        return f"a list of {len(value)}"
