"""Lesson 10: both cells, for a whole batch, in the form that the packed loop runs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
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


@exercise(10, _inputs(blocks=1, states=1), observe=_there_and_back, twins=(cells.rnn_step,))
def rnn_cell(xW: ndarray, hU: ndarray, h_before: ndarray) -> tuple[Any, ...]:
    h = np.tanh(xW + hU)

    def backward(dh: ndarray) -> tuple[Any, ...]:
        dz = dh * (1 - h**2)
        return dz, dz, 0

    return h, backward


@exercise(
    10,
    _inputs(blocks=4, states=2),
    library=lstm.cell,
    observe=_there_and_back,
    reminder="The blocks lie along the last axis, so split and join with `axis=-1`.",
)
def lstm_cell(xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray) -> tuple[Any, ...]:
    z_i, z_f, z_o, z_g = np.split(xW + hU, 4, axis=-1)
    i, f, o, g = sigmoid(z_i), sigmoid(z_f), sigmoid(z_o), np.tanh(z_g)
    c = f * c_before + i * g
    h = o * np.tanh(c)

    def backward(dh: ndarray, dc: ndarray) -> tuple[Any, ...]:
        dc_total = dc + dh * o * (1 - np.tanh(c) ** 2)
        di, df, do, dg = dc_total * g, dc_total * c_before, dh * np.tanh(c), dc_total * i
        dz_i, dz_f, dz_o = di * i * (1 - i), df * f * (1 - f), do * o * (1 - o)
        dz_g = dg * (1 - g**2)
        dz = np.concatenate([dz_i, dz_f, dz_o, dz_g], axis=-1)
        return dz, dz, 0, dc_total * f

    return h, c, backward
