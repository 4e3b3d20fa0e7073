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


@exercise(
    2,
    _function_and_point,
    {
        "one-sided": (
            "You compare f(x + step) with f(x). The error then shrinks only as fast as the step "
            "does. Look both ways."
        ),
        "entry not restored": (
            "The first entry's slope is right, and the later ones are measured at another point. "
            "What is x after you have nudged it?"
        ),
        "brackets missing": "In Python, a / 2 * step is (a / 2) * step.",
        "both points the same": (
            "Every slope is zero. `y = x` makes no copy: changing one changes the other."
        ),
        "divided by one step": "Every slope is twice too large. How far apart are your two points?",
    },
    twins=(gradcheck.central_difference,),
)
def central_difference(f: Function, x: ndarray, step: float, slip: str = "") -> ndarray:
    x, slope = x.copy(), np.zeros_like(x)
    down = 0 if slip == "one-sided" else step
    for where in np.ndindex(x.shape):
        nudge = np.zeros_like(x)
        nudge[where] = 1
        slope[where] = (f(x + step * nudge) - f(x - down * nudge)) / (step + down)
        if slip == "entry not restored":
            x -= step * nudge
    factors = {"divided by one step": 2, "brackets missing": step**2, "both points the same": 0}
    return slope * factors.get(slip, 1)


def _logits_and_labels(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    classes = 3 + size // 4
    logits, labels = numbers(rng, size, classes), rng.integers(0, classes, size)
    if size >= 5:
        logits[0] += 1000
    if size == 6:  # sure, and wrong
        logits[0, labels[0]] -= 1000
    return logits, labels


def _finite_or_nan(function: Function, *inputs: Any) -> Any:
    return np.where(np.isfinite(loss := function(*inputs)), loss, np.nan)


@exercise(
    2,
    _logits_and_labels,
    {
        "overflow": (
            "Right for small logits, but not when one row is near 1000. Each row can have a number "
            "of its own taken from it, without changing its softmax."
        ),
        "log of zero": (
            "When the model is sure and wrong, p rounds to 0 and its log is lost. The last form of "
            "L never needs p itself."
        ),
        "summed, not averaged": "Your loss grows with the number of words.",
        "sign lost": "A log of a probability is never positive, and a loss is never negative.",
    },
    library=layers.cross_entropy,
    observe=_finite_or_nan,
)
def cross_entropy(logits: ndarray, labels: ndarray, slip: str = "") -> float:
    if slip == "log of zero":
        logits = logits - logits.max(axis=1, keepdims=True)
    if slip in ("overflow", "log of zero"):
        p = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        return -np.log(p[np.arange(len(labels)), labels]).mean()
    scale = {"summed, not averaged": len(labels), "sign lost": -1}.get(slip, 1)
    return scale * float(layers.cross_entropy(logits, labels))


@exercise(
    2,
    lambda rng, n: (numbers(rng, n, 2), numbers(rng, 2, 3), numbers(rng, n, 3)),
    {
        "bias averaged": (
            "dx and dW are right. The bias was used once for every row, and each use sends back "
            "its own gradient."
        ),
        "bias not summed": "db must have the shape of b.",
        "all averaged": "If the loss is a mean, its 1/N is already inside dy.",
    },
    parts=("dx", "dW", "db"),
)
def linear_backward(x: ndarray, W: ndarray, dy: ndarray, slip: str = "") -> tuple[ndarray, ...]:
    dW = x.T @ dy / (len(x) if slip == "all averaged" else 1)
    db = dy.mean(axis=0) if slip.endswith("averaged") else dy.sum(axis=0)
    return dy @ W.T, dW, dy if slip == "bias not summed" else db


@exercise(
    2,
    lambda rng, n: (numbers(rng, 3 + n // 4, 2), rng.integers(0, 3, n), numbers(rng, n, 2)),
    {
        "repeated word lost": (
            "Right until a word comes twice. Try ids = [1, 1] by hand, and see what your "
            "assignment does."
        ),
        "added to the table": "A gradient starts from zero, and not from the weights.",
    },
    twins=(layers.embed,),
)
def embedding_backward(table: ndarray, ids: ndarray, dx: ndarray, slip: str = "") -> ndarray:
    dtable = table.copy() if slip == "added to the table" else np.zeros_like(table)
    if slip == "repeated word lost":
        dtable[ids] += dx
    else:
        np.add.at(dtable, ids, dx)
    return dtable
