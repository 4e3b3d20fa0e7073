"""Every exercise, by name and in the course's order. These files give the answers away."""

from lstm_da.course.exercise import Exercise
from lstm_da.course.exercises import (
    acts,
    comparison,
    context,
    directions,
    gradients,
    one_step,
    sharing,
    tagger,
    through_time,
)

LESSONS = {
    "01_dialog_acts": acts,
    "02_gradients": gradients,
    "03_one_step": one_step,
    "04_through_time": through_time,
    "05_both_directions": directions,
    "06_tagger": tagger,
    "07_context": context,
    "08_sharing": sharing,
    "09_comparison": comparison,
}
EXERCISES = {
    name: value
    for module in LESSONS.values()
    for name, value in vars(module).items()
    if isinstance(value, Exercise)
}
