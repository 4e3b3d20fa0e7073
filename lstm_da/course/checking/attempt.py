"""Call a student's function once, safely, and describe what happened."""

import copy
import inspect
import io
import re
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import wraps
from typing import Any, NamedTuple

import numpy as np

from lstm_da.course.checking.timing import NOT_THE_STUDENTS, OutOfTime
from lstm_da.course.exercise import Exercise, Function, Rejected


class Attempt(NamedTuple):
    result: Any
    error: BaseException | None
    inputs_after: tuple[Any, ...]
    printed: str


def attempt(exercise: Exercise, function: Function, inputs: tuple[Any, ...]) -> Attempt:
    """Run `function` on a copy of the inputs."""

    @wraps(function)
    def answering(*arguments: Any) -> Any:
        answer = function(*arguments)
        if answer is None and not exercise.may_change_inputs:
            raise Rejected("returns nothing", "It gave back None. Is a `return` missing?")
        return list(answer) if isinstance(answer, Iterator) else answer

    inputs, printed = copy.deepcopy(inputs), io.StringIO()
    try:
        with redirect_stdout(printed), np.errstate(all="ignore"):
            return Attempt(exercise.observe(answering, *inputs), None, inputs, printed.getvalue())
    except (Exception, SystemExit, OutOfTime) as error:
        traceback.clear_frames(error.__traceback__)  # a runaway list may be filling the memory
        return Attempt(None, error, inputs, printed.getvalue())


def raised_by_student(error: BaseException) -> bool:
    return not traceback.extract_tb(error.__traceback__)[-1].filename.startswith(NOT_THE_STUDENTS)


def why_unattempted(error: NotImplementedError) -> str:
    """What a student must do about the `raise NotImplementedError` that their answer ran into."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [f.f_code for f in frames if not f.f_code.co_filename.startswith(NOT_THE_STUDENTS)]
    answer, raiser = own[0], own[-1]
    with suppress(OSError):  # Python may not have the source
        if re.search(r"(?m)^\s*return\b", inspect.getsource(raiser)):
            return f"`{raiser.co_name}` still has the line `raise NotImplementedError`. Delete it."
    if raiser is not answer:
        return f"It calls `{raiser.co_name}`, which is still blank. Write that one first."
    return "Put your code in place of `raise NotImplementedError`, and run both cells."


def students_line(error: BaseException) -> str:
    """Where the error came from, leaving out the checker's own calls and NumPy's."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not f.filename.startswith(NOT_THE_STUDENTS)]
    if not frames:
        return ""
    if not own:
        return "It came up when the checker used what you returned. Is that what was asked for?"
    return f"In {own[-1].name}, line {own[-1].lineno}:\n    {own[-1].line}"


def show(value: Any) -> str:
    """A value, briefly."""
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if callable(value):
        return value.__doc__ or "a function"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {show(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        parts = ", ".join([*map(show, value[:30]), *["..."] * (len(value) > 30)])
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, np.ndarray | np.generic):
        text = np.array2string(np.asarray(value), precision=4, separator=", ", threshold=60)
        return " ".join(text.split())
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:200]
