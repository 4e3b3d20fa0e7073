"""Bring the LSTM that a student wrote in lesson 4 into a later lesson."""

from pathlib import Path

from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.answers import find_answers
from lstm_da.course.grading.notebook import read_notebook
from lstm_da.course.grading.verdicts import try_answer
from lstm_da.errors import UserError

PARTS = ("hand_to_autograd", "lstm", "lstm_backward")


def your_lstm(notebook: str | Path) -> Function:
    """The LSTM in a saved notebook, ready for autograd. Ours stands in for any part that fails."""
    try:
        answers = find_answers(read_notebook(Path(notebook)).cells, PARTS)
    except (OSError, UserError):
        print(f"Could not read {notebook}.")
        answers = []
    tried = (try_answer(EXERCISES[a.exercise], a, Path(notebook).parent) for a in answers)
    yours = {verdict.exercise: function for verdict, function in tried if verdict}
    join, forward, backward = (yours.get(name) or EXERCISES[name].solution for name in PARTS)
    if ours := [name for name in PARTS if name not in yours]:
        print(f"Using our {', '.join(ours)} until yours pass in {notebook} and it is saved.")
    else:
        print(f"Using your LSTM from {notebook}.")
    return join(forward, backward)
