"""Lesson 13: PyTorch's layout, minGRU and the scan."""

from functools import partial
from math import ceil, log2
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import (
    Function,
    Rejected,
    Rng,
    exercise,
    if_differentiable,
    noting_calls,
    numbers,
)
from lstm_da.nn.equations import sigmoid

Pair = tuple[ndarray, ndarray]
PYTORCH_NAMES = "weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0"


def _weights(rng: Rng, H: int) -> tuple[ndarray, ...]:
    return numbers(rng, 2, 4 * H), numbers(rng, H, 4 * H), numbers(rng, 4 * H)


def _as_pytorch_uses_them(function: Function, *weights: ndarray) -> dict[str, Any]:
    """PyTorch adds its two biases, so any two with the right sum will do."""
    arrays = function(*weights)
    if not isinstance(arrays, dict) or arrays.keys() != set(PYTORCH_NAMES):
        raise Rejected("wrong form", f"Return a dict with the keys {', '.join(PYTORCH_NAMES)}.")
    weight_ih, weight_hh, bias_ih, bias_hh = (np.asarray(arrays[name]) for name in PYTORCH_NAMES)
    if bias_ih.shape != bias_hh.shape:
        raise Rejected("wrong shape", "Both biases must have the shape (4H,), even one of zeros.")
    return {"weight_ih_l0": weight_ih, "weight_hh_l0": weight_hh, "the biases": bias_ih + bias_hh}


@exercise(13, _weights, observe=_as_pytorch_uses_them)
def to_pytorch(W: ndarray, U: ndarray, b: ndarray) -> dict[str, ndarray]:
    def reordered(array: ndarray) -> ndarray:
        i, f, o, g = np.split(array, 4, axis=-1)
        return np.concatenate([i, f, g, o], axis=-1)

    return {
        "weight_ih_l0": reordered(W).T,
        "weight_hh_l0": reordered(U).T,
        "bias_ih_l0": reordered(b),
        "bias_hh_l0": np.zeros_like(b),
    }


def scan(a: ndarray, b: ndarray) -> Any:
    """a stand-in for the scan: it works out h[t] = a[t] * h[t - 1] + b[t] in a loop"""
    if np.shape(a) != np.shape(b):
        raise ValueError(f"scan was given a of shape {np.shape(a)} and b of shape {np.shape(b)}")
    h, hs = 0, 0 * b
    for t, row in enumerate(np.eye(len(a))):
        h = a[t] * h + b[t]
        hs = hs + row[:, None] * h  # autograd cannot follow `hs[t] = h`
    return hs


def _by_a_scan(function: Function, *inputs: Any) -> Any:
    calls: list[Any] = []
    result = function(*(noting_calls(x, calls) if callable(x) else x for x in inputs))
    if not calls:
        raise Rejected("scan not used", "Call the `scan` that you are given, in place of a loop.")
    return result


def _by_a_scan_for_autograd(function: Function, *inputs: Any) -> Any:
    return if_differentiable(partial(_by_a_scan, function), *inputs)


def _min_gru_inputs(rng: Rng, N: int) -> tuple[Any, ...]:
    H = 1 + N // 2
    return numbers(rng, N, 3), numbers(rng, 3, 2 * H), numbers(rng, 2 * H), scan


@exercise(13, _min_gru_inputs, observe=_by_a_scan_for_autograd, sizes=(1, 2, 3, 4))
def min_gru(xs: ndarray, W: ndarray, bias: ndarray, scan: Function) -> ndarray:
    z = xs @ W + bias
    H = len(bias) // 2
    i, g = sigmoid(z[:, :H]), z[:, H:]
    return scan(1 - i, i * g)


@exercise(
    13,
    lambda rng, H: (tuple(numbers(rng, 2, H)), tuple(numbers(rng, 2, H))),
    parts=("a", "b"),
)
def combine_steps(earlier: Pair, later: Pair) -> Pair:
    a1, b1 = earlier
    a2, b2 = later
    return a2 * a1, a2 * b1 + b2


def _combine(earlier: Pair, later: Pair) -> Pair:
    """a function that combines two steps"""
    return combine_steps.solution(earlier, later)


def _scan_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    """Each a is near 1, so that the first word still shows in the last state."""
    N = [1, 2, 3, 5, 41, 1100][size - 1]
    return _combine, 1 - rng.integers(1, 10, (N, 2)) / (10 * N), numbers(rng, N, 2)


def _in_few_rounds(function: Function, combine: Function, a: ndarray, b: ndarray) -> ndarray:
    rounds: list[Any] = []
    hs = function(noting_calls(combine, rounds), a, b)
    needed = ceil(log2(len(a)))
    if len(a) > 1 and not rounds:
        raise Rejected("combine not used", "Call the argument `combine`, under that name.")
    if len(a) > 40 and len(rounds) > 2 * needed:  # a recursive scan takes twice as many
        raise Rejected(
            "not a parallel scan",
            f"For {len(a)} words you call `combine` {len(rounds)} times, where {needed} rounds are "
            "enough. Call it once in each round, on whole slices of a and b.",
        )
    return hs


@exercise(13, _scan_inputs, observe=_in_few_rounds, sizes=(1, 2, 3, 4, 5, 6))
def parallel_scan(combine: Function, a: ndarray, b: ndarray) -> ndarray:
    a, b = a.copy(), b.copy()
    for k in range(ceil(log2(len(a)))):
        shift = 2**k
        a[shift:], b[shift:] = combine((a[:-shift], b[:-shift]), (a[shift:], b[shift:]))
    return b


def _scan_backward_inputs(rng: Rng, N: int) -> tuple[Any, ...]:
    dhs, a, hs = numbers(rng, 3, N, 1 + N // 3)
    return scan, dhs, a, hs


@exercise(13, _scan_backward_inputs, observe=_by_a_scan, parts=("da", "db"))
def scan_backward(scan: Function, dhs: ndarray, a: ndarray, hs: ndarray) -> Pair:
    zeros = np.zeros_like(a[:1])
    a_after = np.concatenate([a[1:], zeros])
    hs_before = np.concatenate([zeros, hs[:-1]])
    db = scan(a_after[::-1], dhs[::-1])[::-1]
    return db * hs_before, db
