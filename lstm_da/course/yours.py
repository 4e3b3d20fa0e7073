"""Bring the LSTM that a student wrote in lesson 4 into a later lesson."""

from pathlib import Path
from typing import Any

from lstm_da.course.checker import check
from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.answers import read_answers
from lstm_da.course.grading.worker import define
from lstm_da.errors import UserError

PARTS = ("hand_to_autograd", "lstm", "lstm_backward")


def your_lstm(notebook: str | Path) -> Function:
    """The LSTM in a saved notebook, ready for autograd. Ours stands in for any part that fails."""
    try:
        code = read_answers(Path(notebook)).code
    except (OSError, ValueError, UserError):
        print(f"Could not read {notebook}.")
        code = {}
    parts: dict[str, Any] = {name: define(name, code.get(name, [])) for name in PARTS}
    ours = [name for name, part in parts.items() if part is None or not check(part, name)]
    join, forward, backward = (EXERCISES[n].solution if n in ours else parts[n] for n in PARTS)
    if ours:
        print(f"Using our {', '.join(ours)} until yours pass in {notebook} and it is saved.")
    else:
        print(f"Using your LSTM from {notebook}.")
    return join(forward, backward)
