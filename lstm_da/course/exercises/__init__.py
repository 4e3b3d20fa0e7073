"""Every exercise, by name and in the course's order. These files give the answers away."""

from lstm_da.course.exercise import Exercise
from lstm_da.course.exercises import (
    acts,
    adam,
    cells,
    comparison,
    context,
    directions,
    gradients,
    one_bit,
    one_step,
    own_model,
    plain_rnn,
    sharing,
    steps_back,
    tagger,
    through_time,
)

LESSONS = (
    "01_dialog_acts",
    "02_gradients",
    "03_one_step",
    "04_through_time",
    "05_both_directions",
    "06_tagger",
    "07_context",
    "08_sharing",
    "09_comparison",
    "10_why_gates",
    "11_your_own_model",
)
_FILES = (
    *(acts, gradients, plain_rnn, one_step, one_bit, steps_back, through_time, directions),
    *(tagger, adam, context, sharing, comparison, cells, own_model),
)
_FOUND = [value for file in _FILES for value in vars(file).values() if isinstance(value, Exercise)]
_SHIFT = {"lstm": -1, "lstm_step_backward": 1, "combined_labels": 1}  # from its file's place
_FOUND.sort(key=lambda found: (found.lesson, _SHIFT.get(found.name, 0)))
EXERCISES = {found.name: found for found in _FOUND}
