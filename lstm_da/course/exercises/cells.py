"""Lesson 10: both cells, for a whole batch, in the form that the packed loop runs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.course.exercises.one_step import LAYOUT_HINTS, laid_out
from lstm_da.nn import cells, lstm
from lstm_da.nn.equations import sigmoid


def _inputs(blocks: int, states: int) -> Callable[[Rng, int], tuple[ndarray, ...]]:
    def inputs(rng: Rng, size: int) -> tuple[ndarray, ...]:
        D, B, H = 1 + size % 2, 1 + size // 3, 1 + size // 2
        return *numbers(rng, 2, D, B, blocks * H), *numbers(rng, states, D, B, H)

    return inputs


def _there_and_back(function: Function, *inputs: ndarray) -> dict[str, Any]:
    names, result = ["h", "c"][: len(inputs) - 2], function(*inputs)
    several = isinstance(result, tuple | list) and len(result) == len(names) + 1
    if not several or not callable(result[-1]):
        raise Rejected("wrong form", f"Return {', '.join(names)} and then the function `backward`.")
    *states, backward = result
    function(*(2 * array for array in inputs))  # the loop takes more steps before it goes back
    gradients = tuple(backward(*(np.cos(3 * before) for before in inputs[2:])))
    wanted = ["dxW", "dhU", *(f"d{name}_before" for name in names)]
    if len(gradients) != len(inputs):
        raise Rejected("wrong form", f"`backward` returns {', '.join(wanted)}.")
    found = dict(zip(names + wanted, [*states, *gradients], strict=True))
    return found | {"dh_before": found["dh_before"] + 0 * inputs[2]}  # 0 will do for zeros


TWICE = "The loop itself takes dhU back through U. Did the old h act in any other way?"


@exercise(
    10,
    _inputs(blocks=1, states=1),
    {
        "tanh derivative missing": "h is right. On the way back there is a tanh to go through.",
        "old state counted twice": TWICE,
        "tanh applied twice": "h is the output of tanh, and its slope is written with that.",
    },
    observe=_there_and_back,
    twins=(cells.rnn_step,),
)
def rnn_cell(xW: ndarray, hU: ndarray, h_before: ndarray, slip: str = "") -> tuple[Any, ...]:
    h = np.tanh(xW + hU)

    def backward(dh: ndarray) -> tuple[Any, ...]:
        output = np.tanh(h) if slip == "tanh applied twice" else h
        dz = dh if slip == "tanh derivative missing" else dh * (1 - output**2)
        return dz, dz, dz if slip == "old state counted twice" else 0

    return h, backward


@exercise(
    10,
    _inputs(blocks=4, states=2),
    LAYOUT_HINTS
    | {
        "old state counted twice": TWICE,
        "cell path forgotten": "The way forward is right. You never use the dc that comes in.",
        "slope taken at c": "The slope of tanh is 1 minus the square of its output. Is c that?",
        "forget gate skipped": "What was the old cell multiplied by on its way to the new one?",
        "hU left out": "z is the sum of both products.",
    },
    observe=_there_and_back,
    twins=(lstm.cell,),
    reminder="The blocks lie along the last axis, so split and join with `axis=-1`.",
)
def lstm_cell(
    xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray, slip: str = ""
) -> tuple[Any, ...]:
    z = laid_out(xW if slip == "hU left out" else xW + hU, slip)
    h, c, right = lstm.cell(z, 0 * z, h_before, c_before)
    _, f, o, _ = np.split(sigmoid(z), 4, axis=-1)

    def backward(dh: ndarray, dc: ndarray) -> tuple[Any, ...]:
        dc = 0 * dc if slip == "cell path forgotten" else dc
        if slip == "slope taken at c":
            dc = dc + dh * o * (np.tanh(c) ** 2 - c**2)
        dz, _, _, dc_before = right(dh, dc)
        dz = laid_out(dz, slip)
        if slip == "forget gate skipped":
            dc_before = dc_before / f
        return dz, dz, dh if slip == "old state counted twice" else 0, dc_before

    return h, c, backward
