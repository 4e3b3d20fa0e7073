"""Lesson 6: Adam."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Rng, exercise, numbers
from lstm_da.training.optimisers import Adam


def _inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    weight, mean, square, gradient = numbers(rng, 4, size)
    if size == 5:  # a gradient that outweighs the old average
        gradient = 100 * gradient
    if size < 6:
        return weight, mean, abs(square), gradient, 0.5 if size % 2 else 0.2, size
    # Only small and zero gradients show where the 1e-8 is. It is a late step, so that adding it
    # before the bias correction, as the library does, comes to the same.
    scale = np.resize([1e-8, 0], size)
    return 0 * weight, mean * scale, abs(square) * scale**2, gradient * scale, 0.5, 100_000


@exercise(
    6,
    _inputs,
    {
        "no bias correction": "The averages are right. They began at zero: make up for that.",
        "corrected averages returned": "The weight is right. Return the averages uncorrected.",
        "no square root": "The step should not change when every gradient is doubled.",
        "old averages used": "The averages are right, but the step has not seen this gradient.",
        "epsilon left out": "What is your step for a weight whose gradient has always been zero?",
        "epsilon under the root": "Some books put it there. Here it is added after the root.",
    },
    parts=("weight", "mean", "square"),
    twins=(Adam.step,),
)
def adam_step(
    weight: ndarray,
    mean: ndarray,
    square: ndarray,
    gradient: ndarray,
    rate: float,
    t: int,
    slip: str = "",
) -> tuple[ndarray, ...]:
    new = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
    m, s = (mean, square) if slip == "old averages used" else new
    if slip != "no bias correction":
        m, s = m / (1 - 0.9**t), s / (1 - 0.999**t)
    epsilons = {"epsilon left out": (0, 0), "epsilon under the root": (1e-8, 0)}
    inside, outside = epsilons.get(slip, (0, 1e-8))
    weight = weight - rate * m / (
        (s if slip == "no square root" else np.sqrt(s + inside)) + outside
    )
    return weight, *((m, s) if slip == "corrected averages returned" else new)
