"""Bring what a student wrote in one lesson into a later one."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from lstm_da.course.checking.checker import check_exercise, filled_in
from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.notebook import read_notebook
from lstm_da.course.session import on_colab, run_aside, saved_copies
from lstm_da.errors import UserError

ON_COLAB = "Open Files at the left, upload it or press Mount Drive, and run this cell again."

# A notebook that `yours` runs may call `yours` in its turn. These are the lessons that are being
# run, the outermost first, each with what has been said inside it.
_running: dict[int, list[str]] = {}


def yours(*names: str, notebook: str | Path | None = None) -> Any:
    """Your answers to these exercises of one lesson, from its saved notebook beside this one.

    Ours stands in for any that does not pass. Given one name, it returns one function.
    """
    lesson = EXERCISES[names[0]].lesson
    path = Path(notebook or f"{LESSONS[lesson - 1]}.ipynb")
    copies = saved_copies(lesson, path.parent) if path.stem == LESSONS[lesson - 1] else [path]
    if lesson in _running:  # a lesson that asks for its own answers gets ours
        copies = []

    with redirect_stdout(io.StringIO()) as words:
        if not copies:
            print(f"Could not find {path}. {ON_COLAB}" if on_colab() else f"Could not find {path}.")
        used, passed, inner = path, dict[str, Function](), list[str]()
        for copy in copies:  # take the one in which most pass
            its_passed, its_inner = _passing(names, copy)
            if len(its_passed) > len(passed):
                used, passed, inner = copy, its_passed, its_inner
        if used != path:
            print(f"Reading {used}.")
        functions = filled_in(names, passed, f"yours passes in {used}, and that is saved")

    said = words.getvalue().splitlines() + inner
    if _running:
        list(_running.values())[-1].extend(said)
    else:
        print(*dict.fromkeys(said), sep="\n")
    return functions


def your_lstm(notebook: str | Path) -> Function:
    """The LSTM of lesson 4, ready for autograd."""
    join, forward, backward = yours("hand_to_autograd", "lstm", "lstm_backward", notebook=notebook)
    return join(forward, backward)


def _passing(names: Sequence[str], path: Path) -> tuple[dict[str, Function], list[str]]:
    """The answers that pass, and what the notebook's own calls of `yours` said."""
    try:
        notebook = read_notebook(path)
    except (OSError, UserError):
        print(f"Could not read {path}.")
        return {}, []
    lesson = EXERCISES[names[0]].lesson
    _running[lesson] = []
    try:
        answers = run_aside(notebook, names, path.parent)
    finally:
        said = _running.pop(lesson)

    passed = {}
    for name, (_, function) in answers.items():
        # A cell below its check may have changed a name that it uses, so it is checked again.
        if function and check_exercise(EXERCISES[name], function):
            passed[name] = function
    return passed, said
