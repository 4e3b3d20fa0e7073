"""Mistakes with an input: leaving it out, or taking it for another."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lstm_da.course.checking.mistakes import Mistake
from lstm_da.course.exercise import Exercise, Function

Place = tuple[Any, ...]  # an argument's number, and then an index or key if it holds several arrays
Misreading = tuple[Function, Mistake]


def misreadings(exercise: Exercise, inputs: Sequence[Any]) -> Iterator[Misreading]:
    """Our answer with each such mistake that inputs like these allow."""
    names: dict[Place, str] = {}
    for n, (name, value) in enumerate(zip(exercise.parameters, inputs, strict=True)):
        if isinstance(value, tuple | dict):
            keys = value if isinstance(value, dict) else range(len(value))
            names |= {(n, key): f"`{name}[{key!r}]`" for key in keys}
        else:
            names[(n,)] = f"`{name}`"

    def reading(changes: dict[Place, Place | int], name: str, advice: str) -> Misreading:
        return lambda *given: exercise.solution(*_changed(given, changes)), Mistake(name, advice)

    for place, name in names.items():
        if _is_float(_at(inputs, place)):
            yield reading({place: 0}, "a term left out", f"It is as if {name} were 0.")
            yield reading({place: 1}, "a factor left out", f"It is as if {name} were 1.")
    for a, b in combinations(names, 2):
        if _kind(_at(inputs, a)) == _kind(_at(inputs, b)):
            advice = f"{names[a]} and {names[b]} have changed places."
            yield reading({a: b, b: a}, "inputs swapped", advice)
            for meant, used in ((a, b), (b, a)):
                advice = f"You use {names[used]} where another input is needed."
                yield reading({meant: used}, "wrong input used", advice)


def _at(inputs: Sequence[Any], place: Place) -> Any:
    return inputs[place[0]][place[1]] if place[1:] else inputs[place[0]]


def _changed(inputs: Sequence[Any], changes: dict[Place, Place | int]) -> list[Any]:
    """The inputs, with each place in `changes` filled with a number or from another place."""
    new = list(inputs)
    for place, by in changes.items():
        n, *keys = place
        value = 0 * _at(inputs, place) + by if isinstance(by, int) else _at(inputs, by)
        if keys:
            new[n] = dict(new[n]) if hasattr(new[n], "keys") else list(new[n])
            new[n][keys[0]] = value
        else:
            new[n] = value
    return new


def _is_float(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _kind(value: Any) -> tuple[Any, ...]:
    return type(value), getattr(value, "shape", None)
