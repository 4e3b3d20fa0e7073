"""Check an exercise, and say what is wrong with it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from inspect import isfunction
from itertools import takewhile
from textwrap import shorten
from typing import Any
from warnings import catch_warnings

import numpy as np

from lstm_da.course.checking.attempt import (
    Attempt,
    attempt,
    raised_by_student,
    show,
    students_line,
    why_unattempted,
)
from lstm_da.course.checking.borrowing import names_of_ours, names_used_by, watching_for_ours
from lstm_da.course.checking.diagnosis import Trials, findings
from lstm_da.course.checking.timing import NOT_THE_STUDENTS, OutOfTime, time_limit
from lstm_da.course.checking.verdict import (
    BORROWED,
    CANNOT_IMPORT,
    NOT_ATTEMPTED,
    PASSED,
    UNFINISHED,
    Verdict,
)
from lstm_da.course.exercise import Exercise, Function, Rejected, same
from lstm_da.course.exercises import EXERCISES
from lstm_da.errors import UserError

SECONDS = 2.0  # of processor time; a right answer needs a small part of that
CONTAINERS = np.ndarray | list | tuple | dict | set

LATEST: dict[str, Verdict] = {}  # what each exercise's `check` last said, for `progress`
LISTENERS: list[Callable[[Exercise, Verdict], None]] = []  # the grader hears of each at once


def check(function: Function, name: str | None = None, *, seed: int | None = 0) -> Verdict:
    """Check the exercise that has the function's name, or else `name`.

    Every answer is judged on the same inputs, so a seed cannot excuse or rename a mistake. An
    answer that passes is then tried on the seed's inputs too, which are fresh if it is None.
    """
    if isinstance(function, str | int | float):
        given = str(function)
        advice = f"Give your function, with no quotes, as in `check({likeliest_name(given)})`."
        return Verdict(given, "not checked", advice)
    name = name or str(getattr(function, "__name__", function))
    if name not in EXERCISES:
        raise UserError(
            f"no exercise is called {name!r}. Keep the name that the lesson gave the function, "
            f'or give that name too, as in check(mine, "{likeliest_name(name)}")'
        )
    verdict = LATEST[name] = check_exercise(EXERCISES[name], function, seed)
    for listener in LISTENERS:
        listener(EXERCISES[name], verdict)
    return verdict


def likeliest_name(text: str) -> str:
    """The name of an exercise, as an example for somebody who typed "clipp" or "3.3"."""
    lesson = text.partition(".")[0]
    of_lesson = [name for name, exercise in EXERCISES.items() if str(exercise.lesson) == lesson]
    return (of_lesson or get_close_matches(text, EXERCISES, n=1, cutoff=0))[0]


def check_exercise(exercise: Exercise, function: Function, seed: int | None = 0) -> Verdict:
    verdict = Verdict(exercise.name, *_judge(exercise, function, exercise.cases(0)))
    if verdict and seed != 0:
        verdict = Verdict(exercise.name, *_judge(exercise, function, exercise.cases(seed)))
    if verdict.outcome in (PASSED, NOT_ATTEMPTED, BORROWED, UNFINISHED):
        return verdict

    for earlier in _earlier_answers(exercise, function):
        helper = check_exercise(EXERCISES[earlier.__name__], earlier)
        if helper.outcome not in (PASSED, NOT_ATTEMPTED):
            advice = (
                f"It calls your `{helper.exercise}`, which fails its own check. Mend that first, "
                f"run its cell again, and then come back.\n{helper!r}"
            )
            return Verdict(exercise.name, f"fault in {helper.exercise}", advice, helper.example)
    return verdict


def _earlier_answers(exercise: Exercise, function: Function) -> list[Function]:
    """The student's answers to this lesson's earlier exercises that this function calls."""
    called: dict[str, Function] = {}
    for name in names_used_by(function):
        value = function.__globals__.get(name)
        if isfunction(value) and not value.__code__.co_filename.startswith(NOT_THE_STUDENTS):
            called[value.__name__] = value
    lesson = [name for name, other in EXERCISES.items() if other.lesson == exercise.lesson]
    earlier = takewhile(lambda name: name != exercise.name, lesson)
    return [called[name] for name in earlier if name in called]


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


def _judge(exercise: Exercise, function: Function, cases: list[Any]) -> tuple[str, ...]:
    mine, right = (Trials(exercise, cases, answer) for answer in (function, exercise.solution))
    every = range(len(cases))
    with suppress(OutOfTime), time_limit(SECONDS * exercise.calls):
        for case in every:
            if mine[case].error:
                break
    if broken := [case for case, tried in mine.attempts.items() if tried.error]:
        return _explain_failure(mine, right, broken[0])
    if len(mine.attempts) < len(cases):  # time ran out between two calls
        return UNFINISHED, "It is far too slow, even on these small inputs."

    if (first := next((case for case in every if not mine.agrees(right, case)), None)) is not None:
        given = _given(exercise, cases[first], mine[first])
        outcome, difference = _compare(exercise, mine[first].result, right[first].result)
        example = f"{given}\n{difference}".lstrip()
        return _named(mine, right, first, example) or (outcome, example)
    if changed := _changed_input(exercise, cases, [mine[case] for case in every]):
        return changed
    if called := _ours_called(exercise, function, cases):
        return _explain_borrowing(called[0])
    return PASSED, ""


def _explain_failure(mine: Trials, right: Trials, case: int) -> tuple[str, ...]:
    exercise, error = mine.exercise, mine[case].error
    assert error is not None
    if isinstance(error, NameError) and error.name in names_of_ours(exercise):
        return _explain_borrowing(str(error.name))  # importing it would not help
    given = _given(exercise, mine.cases[case], mine[case])
    if isinstance(error, Rejected):
        return *error.args, given
    given += f"\nExpected: {shorten(show(right[case].result), 400)}"
    outcome, advice = explain_error(error, f"{exercise.reminder}\n{given}".lstrip())
    # These are what a wrong operator, axis or index raises.
    if isinstance(error, ValueError | IndexError | TypeError):
        return _named(mine, right, case, f"It {outcome}: {advice}") or (outcome, advice)
    return outcome, advice


def _named(mine: Trials, right: Trials, case: int, example: str) -> tuple[str, ...]:
    """The outcome, advice and example, if we can say more than that it is wrong."""
    # The warnings would be about code that the student did not write.
    with catch_warnings(action="ignore"), suppress(OutOfTime), time_limit(SECONDS):
        for name, advice in findings(mine, right, case):
            return name, advice, example
    return ()


def _ours_called(exercise: Exercise, function: Function, cases: list[Any]) -> list[str]:
    """Watching slows an answer down and shuts a debugger out, so it has a run of its own."""
    with suppress(OutOfTime), time_limit(SECONDS), watching_for_ours(exercise) as called:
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
    if isinstance(named := exercise.by_name(got), dict) and named is not got:
        got, wanted = named, exercise.by_name(wanted)
    heading = ""
    if isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
        wrong = [name for name in wanted if not same(got[name], wanted[name])]
        heading = f"Wrong: {', '.join(map(str, wrong))}. Here is {wrong[0]}:\n"
        got, wanted = got[wrong[0]], wanted[wrong[0]]
    values = f"Yours:    {show(got)}\nExpected: {show(wanted)}"
    if isinstance(got, list) and isinstance(wanted, list) and len(got) != len(wanted):
        return "wrong shape", f"{heading}Got {len(got)} items; expected {len(wanted)}.\n{values}"
    if _shape(got) != _shape(wanted):
        return "wrong shape", f"{heading}Got {_shape(got)}; expected {_shape(wanted)}.\n{values}"
    return "wrong result", heading + values


def explain_error(error: BaseException, given: str) -> tuple[str, str]:
    if isinstance(error, NotImplementedError) and raised_by_student(error):
        return NOT_ATTEMPTED, why_unattempted(error)
    if isinstance(error, OutOfTime):
        advice = "It was stopped when its time ran out. Is there a loop that never ends?"
        return UNFINISHED, f"{advice} {students_line(error)}\n{given}"
    if isinstance(error, ImportError) and error.name:
        return f"{CANNOT_IMPORT} {error.name}", f"{error}\n{students_line(error)}"
    if isinstance(error, NameError) and error.name in np.__all__:
        given = f"NumPy has one of that name: `np.{error.name}`.\n{given}"
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return f"raises {kind}", f"{error}\n{students_line(error)}\n{given}"


def _changed_input(
    exercise: Exercise, cases: list[Any], attempts: list[Attempt]
) -> tuple[str, ...]:
    if exercise.may_change_inputs:
        return ()
    for inputs, mine in zip(cases, attempts, strict=True):
        arguments = zip(exercise.parameters, inputs, mine.inputs_after, strict=False)
        for name, before, after in arguments:
            if isinstance(before, CONTAINERS) and not same(after, before):
                advice = (
                    f"The result is right, but the caller's `{name}` is no longer what it was. "
                    "Assigning to an index, `+=`, and methods such as `.pop` all change it."
                )
                return "changes its input", advice, _given(exercise, inputs, mine)
    return ()


def _given(exercise: Exercise, inputs: tuple[Any, ...], mine: Attempt) -> str:
    named = zip(exercise.parameters, inputs, strict=False)  # any others keep their defaults
    lines = [f"    {name} = {show(x)}" for name, x in named]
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
