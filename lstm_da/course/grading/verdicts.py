"""Run an answer that was found in a notebook, and check it as the notebook would have."""

import __future__

import ast
import io
import linecache
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

from lstm_da.course.checker import (
    NOT_ATTEMPTED,
    PASSED,
    SECONDS,
    Verdict,
    check_exercise,
    explain_error,
)
from lstm_da.course.exercise import Exercise, Function
from lstm_da.course.grading.answers import Answer, fingerprint_of
from lstm_da.course.grading.statements import ANYTHING, statements_in
from lstm_da.course.timing import OutOfTime, time_limit

SYNTAX_ERROR, UNDEFINED = "syntax error", "definition fails"
UNREADABLE, WORKED = "unreadable file", "our worked solution"
# What the lessons' first cells import, should a student have run one and then deleted it.
PRELUDE = """
import autograd.numpy as anp
import numpy as np
from collections import Counter
from lstm_da.course.tape import record, step_backward
from lstm_da.nn.by_hand import by_hand
from lstm_da.nn.equations import lstm_step, sigmoid
display = print
"""

# The exercises whose answers are being run: several, if one asks `yours` for another.
BEING_TRIED: list[str] = []

Errors = dict[tuple[str, int], BaseException]  # by cell and statement


def try_answer(exercise: Exercise, answer: Answer, folder: Path) -> tuple[Verdict, Function | None]:
    """The verdict on an answer whose notebook lies in `folder`, and the function itself."""
    if answer.error:
        return Verdict(exercise.name, SYNTAX_ERROR, answer.error), None
    with _trying(exercise, folder):
        function, errors = _define(exercise, answer)
        verdict = Verdict(exercise.name, NOT_ATTEMPTED, f"No cell defines {answer.function}.")
        if function is not None:
            verdict = check_exercise(exercise, function)
    # Where a name is missing because its statement failed, that is the thing to tell.
    missing = {ANYTHING, *re.findall(r"^name '(\w+)' is not defined", verdict.advice)}
    lost = any(statements_in(cell)[number].binds & missing for cell, number in errors)
    if errors and (function is None or (lost and verdict.outcome == "raises NameError")):
        cause = max(errors.values(), key=lambda error: isinstance(error, ImportError))
        outcome, advice = explain_error(cause, given="")
        outcome = outcome if isinstance(cause, ImportError) else UNDEFINED
        verdict = Verdict(exercise.name, outcome, f"{advice}\n{verdict.advice}")
    return verdict, function


def best(verdicts: Iterable[Verdict]) -> Verdict:
    """A pass if there is one, and otherwise the first real attempt."""
    rank = {NOT_ATTEMPTED: 0, WORKED: 1, UNREADABLE: 2, PASSED: 4}
    return max(verdicts, key=lambda verdict: rank.get(verdict.outcome, 3))


def best_of_each(names: Iterable[str], found: Sequence[Verdict]) -> dict[str, Verdict]:
    return {
        name: best([*(v for v in found if v.exercise == name), Verdict(name, NOT_ATTEMPTED)])
        for name in names
    }


def _define(exercise: Exercise, answer: Answer) -> tuple[Function | None, Errors]:
    prelude: dict[str, Any] = {"__name__": "__main__"}
    exec(PRELUDE, prelude)
    namespace = {name: value for name, value in prelude.items() if value not in exercise.ours}
    errors = {step: _run(*step, namespace) for step in answer.steps}
    # A statement that lacked a name may only have stood too early, so it gets a second turn.
    errors |= {step: _run(*step, namespace) for step in errors if type(errors[step]) is NameError}
    _run(f"__answer__ = {answer.function}", 0, namespace)
    return namespace.get("__answer__"), {step: error for step, error in errors.items() if error}


def _run(cell: str, number: int, namespace: dict[str, Any]) -> BaseException | None:
    """Run one statement of a cell, and return what it raised."""
    name = f"<cell {fingerprint_of(cell)}>"
    linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
    statement = statements_in(cell)[number]
    # `yours` gives each answer that it tries a limit of its own.
    fetches = isinstance(statement.node, ast.Assign) and statement.asks_for_yours
    code = ast.Module([statement.node], [])
    try:
        with nullcontext() if fetches else time_limit(SECONDS), redirect_stdout(io.StringIO()):
            exec(compile(code, name, "exec", __future__.annotations.compiler_flag), namespace)
    except (Exception, SystemExit, OutOfTime) as error:
        return error
    return None


@contextmanager
def _trying(exercise: Exercise, folder: Path) -> Iterator[None]:
    """An answer finds the modules and the earlier lessons that lie beside its own notebook."""
    before = list(sys.path)
    sys.path.insert(0, str(folder.absolute()))
    BEING_TRIED.append(exercise.name)
    try:
        with chdir(folder):
            yield
    finally:
        BEING_TRIED.pop()
        sys.path[:] = before
