"""Lessons 3 and 4: the LSTM's backward pass, derived a step at a time."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Rng, exercise, numbers
from lstm_da.course.tape import step_backward
from lstm_da.nn.equations import sigmoid

Gates = tuple[ndarray, ...]


def _gates(rng: Rng, H: int) -> Gates:
    return *rng.integers(1, 10, (3, H)) / 10, numbers(rng, H) / 2


@exercise(
    3,
    lambda rng, H: tuple(numbers(rng, 2, H)),
    {
        "cell not squashed": "What did the output gate multiply? It was not c itself.",
        "slope for value": "Moving o does not move c, so no slope of tanh comes into it.",
    },
    twins=(step_backward,),
)
def output_gate_gradient(dh: ndarray, c: ndarray, slip: str = "") -> ndarray:
    other_factor = {"cell not squashed": c, "slope for value": 1 - np.tanh(c) ** 2}
    return dh * other_factor.get(slip, np.tanh(c))


@exercise(
    3,
    lambda rng, H: (*numbers(rng, 2, H), _gates(rng, H)[2], numbers(rng, H)),
    {
        "cell path forgotten": "You never use the dc that comes in. How many things used c?",
        "output gate forgotten": "On its way to h, tanh(c) was multiplied by something.",
        "tanh derivative missing": "On the way from h back to c, there is a tanh to go through.",
        "slope taken at c": "The slope of tanh is 1 minus the square of its output. Is c that?",
        "paths multiplied": "Along one path the slopes multiply. What do two paths do?",
    },
    twins=(step_backward,),
)
def cell_gradient(dh: ndarray, dc: ndarray, o: ndarray, c: ndarray, slip: str = "") -> ndarray:
    slopes = {"tanh derivative missing": 1, "slope taken at c": 1 - c**2}
    through_h = dh * slopes.get(slip, 1 - np.tanh(c) ** 2)
    through_h = through_h if slip == "output gate forgotten" else through_h * o
    if slip == "paths multiplied":
        return dc * through_h
    return through_h if slip == "cell path forgotten" else dc + through_h


@exercise(
    3,
    lambda rng, H: (numbers(rng, H), _gates(rng, H), numbers(rng, H)),
    {
        "own factor used": "In a product, a factor's gradient holds the *other* factor.",
        "forget gate skipped": "What was the old cell multiplied by on its way to the new one?",
    },
    parts=("di", "df", "dg", "dc_before"),
    twins=(step_backward,),
)
def product_gradients(dc_total: ndarray, gates: Gates, c_before: ndarray, slip: str = "") -> Gates:
    i, f, _, g = gates
    factors = {
        "own factor used": (i, f, g, c_before),
        "forget gate skipped": (g, c_before, i, 1),
    }
    return tuple(dc_total * factor for factor in factors.get(slip, (g, c_before, i, f)))


@exercise(
    3,
    lambda rng, H: (tuple(numbers(rng, 4, H)), _gates(rng, H)),
    {
        "sigmoid applied twice": "The gates have been through their sigmoid or tanh already.",
        "sigmoid's slope on the candidate": "Three blocks are right. Which function made g?",
        "only the slopes": "These are the slopes. The chain rule multiplies them by what arrives.",
    },
    parts=("dz_i", "dz_f", "dz_o", "dz_g"),
    twins=(step_backward,),
)
def squash_gradients(dgates: Gates, gates: Gates, slip: str = "") -> Gates:
    *three, g = gates
    if slip == "sigmoid applied twice":
        three, g = [sigmoid(gate) for gate in three], np.tanh(g)
    slopes = [gate * (1 - gate) for gate in three]
    slopes.append(g * (1 - g) if slip == "sigmoid's slope on the candidate" else 1 - g**2)
    if slip == "only the slopes":
        return tuple(slopes)
    return tuple(d * slope for d, slope in zip(dgates, slopes, strict=True))


def _one_step(rng: Rng, H: int) -> tuple[Any, ...]:
    return numbers(rng, 4 * H), numbers(rng, H + 1, 4 * H), numbers(rng, H, 4 * H)


@exercise(
    4,
    _one_step,
    {"only one block": "x and h went into all four blocks of z, so all four send something back."},
    parts=("dx", "dh_before"),
)
def input_gradients(dz: ndarray, W: ndarray, U: ndarray, slip: str = "") -> Gates:
    used = slice(len(U) if slip == "only one block" else None)
    return W[:, used] @ dz[used], U[:, used] @ dz[used]


@exercise(
    4,
    lambda rng, N: (numbers(rng, N, 8), numbers(rng, N, 3), numbers(rng, N, 2)),
    {
        "one step's share": "Right for one word. The same weights were used at every step.",
        "mean over the steps": "Right for one word. Gradients from several uses add up.",
    },
    parts=("dW", "dU", "db"),
)
def weight_gradients(dzs: ndarray, xs: ndarray, hs_before: ndarray, slip: str = "") -> Gates:
    if slip == "one step's share":
        dzs, xs, hs_before = dzs[-1:], xs[-1:], hs_before[-1:]
    dzs = dzs / len(dzs) if slip == "mean over the steps" else dzs
    return xs.T @ dzs, hs_before.T @ dzs, dzs.sum(axis=0)
