"""Every exercise, by name and in the course's order. Each lesson's file gives its answers away."""

from importlib import import_module
from pkgutil import iter_modules

from lstm_da.course.exercise import Exercise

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
    "12_next_word",
    "13_after_the_lstm",
    "14_attention",
    "15_your_own_autograd",
    "16_from_an_empty_file",
)

_files = [import_module(f"{__name__}.{file.name}") for file in iter_modules(__path__)]
_found = [value for file in _files for value in vars(file).values() if isinstance(value, Exercise)]
EXERCISES = {found.name: found for found in sorted(_found, key=lambda found: found.lesson)}
# Copies of lesson 13 from before 0.3.0 have these, which are now in lesson 14.
ALSO_IN_LESSON = {"attention": 13, "softmax_backward": 13, "attention_backward": 13}
