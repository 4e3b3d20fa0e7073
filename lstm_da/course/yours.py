"""Bring what a student wrote in one lesson into a later one."""

import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from lstm_da.course.checker import filled_in
from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.grading.answers import find_answers
from lstm_da.course.grading.names import lesson_in
from lstm_da.course.grading.notebook import read_notebook
from lstm_da.course.grading.verdicts import BEING_TRIED, try_answer
from lstm_da.errors import UserError

# Where Colab puts an upload, and where it saves notebooks, once Drive is mounted.
COLAB_FOLDERS = (Path("/content"), Path("/content/drive/MyDrive/Colab Notebooks"))
ON_COLAB = "Open Files at the left, upload it or press Mount Drive, and run this cell again."

# An answer may rest on `yours` in its turn. What that call says is kept for the outermost to print.
_said: list[str] = []


def yours(*names: str, notebook: str | Path | None = None) -> Any:
    """Your answers to these exercises of one lesson, from its saved notebook beside this one.

    Ours stands in for any that does not pass. Given one name, it returns one function.
    """
    lesson = EXERCISES[names[0]].lesson
    path = Path(notebook or f"{LESSONS[lesson - 1]}.ipynb")
    copies = saved_copies(lesson, path.parent) if path.stem == LESSONS[lesson - 1] else [path]
    if not BEING_TRIED:
        _said.clear()
    with redirect_stdout(io.StringIO()) as words:
        if not copies:
            print(f"Could not find {path}.", *[ON_COLAB] * _on_colab())
        # The copy in which most pass. An answer that asks for itself gets ours.
        asked = [name for name in names if name not in BEING_TRIED]
        tried = [(copy, *_passing(asked, copy)) for copy in copies]
        used, passed, inner = max(tried, key=lambda t: len(t[1]), default=(path, {}, []))
        if used != path:
            print(f"Reading {used}.")
        functions = filled_in(names, passed, f"yours passes in {used}, and that is saved")
    _said.extend(words.getvalue().splitlines() + inner)
    if not BEING_TRIED:
        print(*dict.fromkeys(_said), sep="\n")
    return functions


def your_lstm(notebook: str | Path) -> Function:
    """The LSTM of lesson 4, ready for autograd."""
    join, forward, backward = yours("hand_to_autograd", "lstm", "lstm_backward", notebook=notebook)
    return join(forward, backward)


def saved_copies(lesson: int, folder: Path) -> list[Path]:
    """A lesson's notebook, and then any such as "Copy of 03_one_step.ipynb", the newest first."""
    folders = {its.resolve(): its for its in [*COLAB_FOLDERS * _on_colab(), folder]}.values()
    found = (path for its in folders for path in its.glob("*.ipynb") if path.is_file())
    return sorted(
        (path for path in found if lesson_in(path.name) == lesson),
        key=lambda path: (path.stem != LESSONS[lesson - 1], -path.stat().st_mtime),
    )


def _passing(names: Sequence[str], path: Path) -> tuple[dict[str, Function], list[str]]:
    """The answers that pass, and what their own calls of `yours` said."""
    try:
        answers = find_answers(read_notebook(path).cells, names)
    except (OSError, UserError):
        print(f"Could not read {path}.")
        answers = []
    passed, inner, start = {}, [], len(_said)
    for answer in answers:
        verdict, function = try_answer(EXERCISES[answer.exercise], answer, path.parent)
        if verdict and function:
            passed[answer.exercise] = function
            inner += _said[start:]
        del _said[start:]
    return passed, inner


def _on_colab() -> bool:
    return "google.colab" in sys.modules
