"""Mistakes that show in the results alone, such as a constant factor or two results swapped."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.checking.mistakes import Mistake
from lstm_da.course.exercise import Exercise, same

ONE_ARRAY = Mistake(
    "one array appended at every step",
    "Every row holds the numbers of the last step that you did. `append` makes no copy, so if you "
    "change one array in place at each step, the list holds that one array many times.",
)
BACK_TO_FRONT = Mistake(
    "back to front",
    "The last row comes first. A loop that goes backwards fills a list backwards, so reverse it.",
)


def wrong_parts(exercise: Exercise, got: Sequence[Any], wanted: Sequence[Any]) -> list[str]:
    """Of several results, those that are wrong in some case. Empty if that is all of them."""
    mine, ours = _by_part(exercise, got), _by_part(exercise, wanted)
    wrong = [part for part in ours if not same(mine.get(part), ours[part])]
    return wrong if len(wrong) < len(ours) else []


def distortions(exercise: Exercise, got: Sequence[Any], wanted: Sequence[Any]) -> list[Mistake]:
    """What turns the wanted results into those that came, in every case. Empty if not known."""
    mine, ours = _by_part(exercise, got), _by_part(exercise, wanted)
    if mine.keys() != ours.keys():
        return []
    wrong = [part for part in ours if not same(mine[part], ours[part])]
    moved = [part for part in wrong if any(same(mine[other], ours[part]) for other in wrong)]
    found: dict[Mistake, list[str]] = {}
    for part in wrong:
        if len(moved) > 1 and any(same(mine[part], ours[other]) for other in moved):
            mistake = Mistake("results swapped", "Look at the order in which to return them.")
        else:
            try:
                mistake = next(_distortions_of(*map(_arrays, (mine[part], ours[part]))))
            except (StopIteration, OverflowError, TypeError, ValueError):
                return []  # none fits, or these are not arrays of numbers
        found.setdefault(mistake, []).append(part)
    return [
        Mistake(name, f"Wrong: {', '.join(parts)}. {advice}" if any(parts) else advice)
        for (name, advice), parts in found.items()
    ]


def _by_part(exercise: Exercise, results: Sequence[Any]) -> dict[str, list[Any]]:
    """Each named result's value in every case."""
    named = [exercise.by_name(result) for result in results]
    if not all(isinstance(result, dict) for result in named):
        return {"": named}
    parts = [part for part in named[0] if all(part in result for result in named)]
    return {str(part): [result[part] for result in named] for part in parts}


def _arrays(values: list[Any]) -> list[ndarray]:
    return [np.asarray(value, dtype=float) for value in values]


def _distortions_of(got: list[ndarray], wanted: list[ndarray]) -> Iterator[Mistake]:
    pairs = list(zip(got, wanted, strict=True))
    if all(same(a, b.T) for a, b in pairs):
        yield Mistake("transposed", "Its rows should be its columns.")
    if all(same(a.squeeze(), b.squeeze()) for a, b in pairs):
        yield Mistake("an axis of length 1", "You have one too many, or too few. Print the shape.")
    if any(a.shape != b.shape for a, b in pairs):
        return
    with suppress(IndexError):  # a single number has no order
        if all(same(a, b[::-1]) for a, b in pairs):
            yield BACK_TO_FRONT
        for row in (0, -1):
            if all(same(a, np.broadcast_to(b[row], b.shape)) for a, b in pairs):
                yield ONE_ARRAY
    if all(same(a, -b) for a, b in pairs):
        yield Mistake("wrong sign", "It is minus what it should be.")
    if all(same(a, 1 - b) for a, b in pairs):
        yield Mistake("the opposite", "It is 1 minus what it should be.")
    if any(all(same(a, b + step) for a, b in pairs) for step in (1, -1)):
        yield Mistake("off by one", "Every value is out by 1. Where does the counting start?")
    factors = [np.vdot(a, b) / np.vdot(b, b) if b.any() else 0 for a, b in pairs]
    factor = max(factors, key=abs)
    if factor and all(same(a / factor, b) for a, b in pairs):
        yield Mistake("a constant factor", f"It is always {factor:.4g} times what it should be.")
    # A factor that is a count, and grows with the input, is what parts a sum from a mean.
    steps = np.sign(np.diff(factors).round(3))
    if abs(steps.sum()) == steps.astype(bool).sum() > 1 and all(
        k > 0 and same(a / k, b) for k, (a, b) in zip(factors, pairs, strict=True)
    ):
        if same(factors, np.round(factors)):
            yield Mistake("sum for mean", "It is too large by a count that grows with the input.")
        if same(counts := np.reciprocal(factors), counts.round()):
            yield Mistake("mean for sum", "It is divided by a count that grows with the input.")
