"""Tell whether an answer has our answer do its work.

Watching the calls finds ours under any name and behind any wrapper, as reading the code could not.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import isfunction, unwrap
from os.path import basename
from types import CodeType, FrameType

from lstm_da.course.exercise import Exercise, Function


@contextmanager
def watching_for_ours(exercise: Exercise) -> Iterator[list[str]]:
    """Yield a list that fills with the names of those of our answers that get called."""
    codes = [getattr(unwrap(function), "__code__", None) for function in exercise.ours]
    ours = {_place(code): code for code in codes if code}
    names = {name for _, name in ours}
    called: list[str] = []

    def on_call(frame: FrameType, *_: object) -> None:
        # Equal, and not identical, since a student may hold a copy of a teacher's file.
        if (code := frame.f_code).co_name in names and ours.get(_place(code)) == code:
            called.append(code.co_name)

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield called
    finally:
        sys.settrace(before)


def names_of_ours(exercise: Exercise) -> set[str]:
    """Without the exercise's own name, which may as well mean the student's function."""
    return {getattr(function, "__name__", "") for function in exercise.ours} - {exercise.name}


def names_used_by(function: Function) -> list[str]:
    """The global names and attributes in a function, and in the functions defined inside it."""
    codes = [function.__code__] if isfunction(function) else []
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [name for code in codes for name in code.co_names]


def _place(code: CodeType) -> tuple[str, str]:
    return basename(code.co_filename), code.co_name
