"""Lesson 2: gradients you can trust."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rng, exercise, numbers
from lstm_da.nn import gradcheck, layers


def _curved(x: ndarray) -> float:
    """f(x) = sum(x ** 3) + sum(x) ** 2"""
    return float(np.sum(x**3) + np.sum(x) ** 2)


def _function_and_point(rng: Rng, size: int) -> tuple[Any, ...]:
    shape = (size,) if size < 4 else (2, size - 2) if size < 6 else (2, 1, 2)
    return _curved, numbers(rng, *shape), 0.1 if size < 3 else 0.2


@exercise(2, _function_and_point, twins=(gradcheck.central_difference,))
def central_difference(f: Function, x: ndarray, step: float) -> ndarray:
    slope = np.zeros_like(x)
    for where in np.ndindex(x.shape):
        nudge = np.zeros_like(x)
        nudge[where] = step
        slope[where] = (f(x + nudge) - f(x - nudge)) / (2 * step)
    return slope


def _logits_and_labels(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    classes = 3 + size // 4
    logits, labels = numbers(rng, size, classes), rng.integers(0, classes, size)
    if size == 4:  # all are large
        logits += 1000
    if size >= 5:  # one row is far above the others
        logits[0] += 1000
    if size == 6:  # sure, and wrong
        logits[0, labels[0]] -= 4000
    return logits, labels


def _finite_or_nan(function: Function, *inputs: Any) -> Any:
    return np.where(np.isfinite(loss := function(*inputs)), loss, np.nan)


@exercise(2, _logits_and_labels, library=layers.cross_entropy, observe=_finite_or_nan)
def cross_entropy(logits: ndarray, labels: ndarray) -> float:
    shifted = logits - logits.max(axis=1, keepdims=True)
    totals = np.exp(shifted).sum(axis=1, keepdims=True)
    log_p = shifted - np.log(totals)
    return -log_p[np.arange(len(labels)), labels].mean()


@exercise(
    2,
    lambda rng, n: (numbers(rng, n, 2), numbers(rng, 2, 3), numbers(rng, n, 3)),
    parts=("dx", "dW", "db"),
)
def linear_backward(x: ndarray, W: ndarray, dy: ndarray) -> tuple[ndarray, ...]:
    return dy @ W.T, x.T @ dy, dy.sum(axis=0)


@exercise(
    2,
    lambda rng, n: (numbers(rng, 3 + n // 4, 2), rng.integers(0, 3, n), numbers(rng, n, 2)),
    twins=(layers.embed,),
)
def embedding_backward(table: ndarray, ids: ndarray, dx: ndarray) -> ndarray:
    dtable = np.zeros_like(table)
    np.add.at(dtable, ids, dx)
    return dtable
