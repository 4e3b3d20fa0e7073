"""Lesson 6: Adam."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Rng, exercise, numbers


def _inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    weight, mean, square, gradient = numbers(rng, 4, size)
    return weight, mean, abs(square), gradient, 0.5, size


@exercise(
    6,
    _inputs,
    {
        "no bias correction": "The averages are right. They began at zero: make up for that.",
        "corrected averages returned": "The weight is right. Return the averages uncorrected.",
        "no square root": "The step should not change when every gradient is doubled.",
        "old averages used": "The averages are right, but the step has not seen this gradient.",
    },
    parts=("weight", "mean", "square"),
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
    weight = weight - rate * m / ((s if slip == "no square root" else np.sqrt(s)) + 1e-8)
    return weight, *((m, s) if slip == "corrected averages returned" else new)
