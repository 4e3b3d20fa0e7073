import re
from collections import Counter
from pathlib import Path

import other_solutions

from lstm_da.course import hints
from lstm_da.course.exercise import exercise
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.hints import HINTS, hint


def test_every_exercise_has_two_or_three_hints():
    assert HINTS.keys() == EXERCISES.keys()
    assert {len(set(texts)) for texts in HINTS.values()} == {2, 3}


def test_every_hint_that_a_lesson_asks_for_exists():
    lessons = (Path(__file__).parents[1] / "tutorials" / "source").glob("*.md")
    text = "".join(lesson.read_text("utf-8") for lesson in lessons)
    assert set(re.findall(r'\bhint\("(\w+)"\)', text)) <= HINTS.keys()


def test_each_call_gives_one_more_by_name_or_by_function(capsys, monkeypatch):
    monkeypatch.setattr(hints, "_asked", Counter())
    hint("clip")
    capsys.readouterr()
    for given, asked in [
        (1, "dropout"),
        (2, other_solutions.dropout),
        (3, "dropout"),
        (3, "dropout"),
    ]:
        hint(asked)
        said = " ".join(capsys.readouterr().out.split())
        assert [text for text in HINTS["dropout"] if text in said] == HINTS["dropout"][:given]
        assert ("Ask again" in said) == (given < 3)


def test_a_teachers_exercise_has_none_and_an_unknown_name_gets_an_example(capsys, monkeypatch):
    monkeypatch.setitem(EXERCISES, "abs", exercise(1, lambda rng, size: (size,))(abs))
    hint("abs")
    assert "no hints for abs" in capsys.readouterr().out
    for typed, example in [("clipp", "clip"), ("3.3", "rnn_step"), (4.1, "lstm")]:
        hint(typed)
        assert f'hint("{example}")' in capsys.readouterr().out
