"""Bring what a student wrote in one lesson into a later one."""

from pathlib import Path
from typing import Any

from lstm_da.course.checker import filled_in
from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.grading.answers import find_answers
from lstm_da.course.grading.notebook import read_notebook
from lstm_da.course.grading.verdicts import try_answer
from lstm_da.errors import UserError


def yours(*names: str, notebook: str | Path | None = None) -> Any:
    """Your answers to these exercises of one lesson, from its saved notebook beside this one.

    Ours stands in for any that does not pass. Given one name, it returns one function.
    """
    path = Path(notebook or f"{LESSONS[EXERCISES[names[0]].lesson - 1]}.ipynb")
    try:
        answers = find_answers(read_notebook(path).cells, names)
    except (OSError, UserError):
        print(f"Could not read {path}.")
        answers = []
    tried = (try_answer(EXERCISES[answer.exercise], answer, path.parent) for answer in answers)
    passed = {verdict.exercise: function for verdict, function in tried if verdict and function}
    return filled_in(names, passed, f"yours passes in {path}, and that is saved")


def your_lstm(notebook: str | Path) -> Function:
    """The LSTM of lesson 4, ready for autograd."""
    join, forward, backward = yours("hand_to_autograd", "lstm", "lstm_backward", notebook=notebook)
    return join(forward, backward)
