"""The known wrong answers: our answer, with the edits that mistakes.toml lists for each."""

import inspect
import tomllib
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lstm_da.course.exercise import Exercise, Function
from lstm_da.nn import sigmoid, softmax


class Mistake(NamedTuple):
    name: str
    advice: str


def wrong_answers(exercise: Exercise) -> dict[Mistake, Function]:
    """An answer that makes each known mistake."""
    answers: dict[Mistake, Function] = {}
    for name, advice in exercise.hints.items():
        answers[Mistake(name, advice)] = partial(exercise.answer, slip=name)
    for mistake, edits in _edits_of(exercise).items():
        answers[mistake] = _edited(exercise.answer, edits)
    return answers


def doubly_wrong_answers(exercise: Exercise) -> Iterator[tuple[Function, Mistake, Mistake]]:
    """An answer for each two mistakes that can be made together."""
    edits = _edits_of(exercise)
    for first, second in combinations(edits, 2):
        try:
            yield _edited(exercise.answer, edits[first] + edits[second]), first, second
        except LookupError:  # the first has removed the text that the second would change
            continue


def _edits_of(exercise: Exercise) -> dict[Mistake, tuple[str, ...]]:
    entries = _table().get(exercise.name, {})
    return {Mistake(name, e["advice"]): tuple(e["edits"]) for name, e in entries.items()}


@cache
def _table() -> dict[str, dict[str, dict]]:
    return tomllib.loads((Path(__file__).parents[1] / "mistakes.toml").read_text(encoding="utf-8"))


@cache
def _edited(answer: Function, edits: tuple[str, ...]) -> Function:
    source = inspect.getsource(answer)
    definition = source[source.index(f"def {answer.__name__}(") :]  # without the decorator
    signature, colon, body = definition.partition(":\n")
    for edit in edits:
        old, _, new = edit.partition(" =>")
        if old not in body:
            raise LookupError(f"our {answer.__name__} does not contain {old!r}")
        body = body.replace(old, new.removeprefix(" "))
    names: dict[str, Any] = {"np": np, "sigmoid": sigmoid, "softmax": softmax} | answer.__globals__
    exec(signature + colon + body, names)
    return names[answer.__name__]
