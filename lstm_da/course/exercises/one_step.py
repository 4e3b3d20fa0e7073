"""Lesson 3: one LSTM step."""

from itertools import groupby, product
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.course.tape import Step, record
from lstm_da.nn import cells, equations
from lstm_da.nn.equations import sigmoid

MEMORY_FAULTS = {
    "nothing stored": "Follow the value through the candidate and the input gate to the cell.",
    "never forgets": "A new bit should replace the old. What should the forget gate do in a write?",
    "output gate not open": "The bit gets into the cell, but too little of it shows in h.",
    "forget gate shut": "The bit is stored, and lost at once. A forget gate of 1 means keep.",
    "leaky forget gate": "The bit fades, as the forget gate multiplies the cell at every step.",
    "input gate left open": "The bit is stored, but values that come with write = 0 get in too.",
    "output gate shut at rest": "The cell holds the bit, but h shows it only during a write.",
}

Gates = tuple[ndarray, ...]


@exercise(
    3,
    lambda rng, H: tuple(numbers(rng, *shape) for shape in [(2,), (H,), (2, H), (H, H), (H,)]),
    twins=(cells.rnn_step,),
)
def rnn_step(x: ndarray, h: ndarray, W: ndarray, U: ndarray, b: ndarray) -> ndarray:
    return np.tanh(x @ W + h @ U + b)


def _step_inputs(rng: Rng, H: int) -> tuple[ndarray, ...]:
    shapes = [(2,), (H,), (H,), (2, 4 * H), (H, 4 * H), (4 * H,)]
    return tuple(numbers(rng, *shape) for shape in shapes)


@exercise(3, _step_inputs, library=equations.lstm_step, parts=("h", "c"))
def lstm_step(x: ndarray, h: ndarray, c: ndarray, W: ndarray, U: ndarray, b: ndarray) -> Gates:
    z_i, z_f, z_o, z_g = np.split(x @ W + h @ U + b, 4)
    i, f, o, g = sigmoid(z_i), sigmoid(z_f), sigmoid(z_o), np.tanh(z_g)
    new_c = f * c + i * g
    new_h = o * np.tanh(new_c)
    return new_h, new_c


def _if_it_remembers(function: Function) -> bool:
    """Put the cell through its trials. Any weights that get through them all are right."""
    W, U, b = (np.asarray(array, dtype=float) for array in function())
    if (W.shape, U.shape, b.shape) != ((2, 4), (1, 4), (4,)):
        raise Rejected("wrong shape", f"W, U and b have shapes {W.shape}, {U.shape} and {b.shape}.")
    for old, noise, bit in product((0, 3), (0, -1, 1), (1, -1)):
        xs = [(1, -bit)] * old + [(1, bit)] + [(0, noise * bit)] * 100
        steps = record(np.array(xs, float), W, U, b)
        for t in range(old, len(xs)):
            if bit * steps[t].h[0] > 0.5:
                continue
            if t > old:
                fault = _why_lost(steps[old], steps[old + 1 : t + 1])
            elif bit * np.tanh(steps[t].c[0]) > 0.5:
                fault = "output gate not open"
            else:
                fault = "never forgets" if old else "nothing stored"
            raise Rejected(fault, f"{MEMORY_FAULTS[fault]}\n{_trial(xs[: t + 1], steps[t], bit)}")
    return True


def _trial(xs: list[tuple[int, int]], last: Step, bit: int) -> str:
    inputs = ", then ".join(f"{len(list(run))} × {list(x)}" for x, run in groupby(xs))
    i, f, o, g = np.ravel(last.gates)
    return (
        f"An input that fails, as [write, value]: {inputs}.\n"
        f"At its last step, your i = {i:.3g}, f = {f:.3g}, o = {o:.3g} and g = {g:.3g}.\n"
        f"So c = {last.c[0]:.3g} and h = {last.h[0]:.3g}, where h should be beyond {bit / 2}."
    )


def _why_lost(written: Step, rest: list[Step]) -> str:
    """Blame the gate that took most from h between the write and the last of these steps."""
    _, forget, output, _ = np.array([step.gates for step in rest])[..., 0].T
    kept = written.c * forget.prod()
    left = {  # the share of the bit that each would have left by itself
        "forget gate shut" if forget.min() < 0.6 else "leaky forget gate": forget.prod(),
        "input gate left open": 1 + (rest[-1].c - kept)[0] / written.c[0],
        "output gate shut at rest": output[-1] / written.gates[2][0],
    }
    return min(left, key=lambda fault: left[fault])


@exercise(3, lambda rng, size: (), observe=_if_it_remembers, sizes=(1,))
def one_bit_memory() -> tuple[ndarray, ...]:
    W = np.array([[20.0, -20, 0, 0], [0, 0, 0, 10]])
    b = np.array([-10.0, 10, 10, 0])
    return W, np.zeros((1, 4)), b


def _gates(rng: Rng, H: int) -> Gates:
    return *rng.integers(1, 10, (3, H)) / 10, numbers(rng, H) / 2


@exercise(3, lambda rng, H: tuple(numbers(rng, 2, H)))
def output_gate_gradient(dh: ndarray, c: ndarray) -> ndarray:
    return dh * np.tanh(c)


@exercise(3, lambda rng, H: (*numbers(rng, 2, H), _gates(rng, H)[2], numbers(rng, H)))
def cell_gradient(dh: ndarray, dc: ndarray, o: ndarray, c: ndarray) -> ndarray:
    return dc + dh * o * (1 - np.tanh(c) ** 2)


@exercise(
    3,
    lambda rng, H: (numbers(rng, H), _gates(rng, H), numbers(rng, H)),
    parts=("di", "df", "dg", "dc_before"),
)
def product_gradients(dc_total: ndarray, gates: Gates, c_before: ndarray) -> Gates:
    i, f, _, g = gates
    return dc_total * g, dc_total * c_before, dc_total * i, dc_total * f


@exercise(
    3,
    lambda rng, H: (tuple(numbers(rng, 4, H)), _gates(rng, H)),
    parts=("dz_i", "dz_f", "dz_o", "dz_g"),
)
def squash_gradients(dgates: Gates, gates: Gates) -> Gates:
    di, df, do, dg = dgates
    i, f, o, g = gates
    return di * i * (1 - i), df * f * (1 - f), do * o * (1 - o), dg * (1 - g**2)


def _gate_by_gate(function: Function, *inputs: Any) -> dict[str, Any]:
    dz, dc_before = function(*inputs)
    if np.shape(dz) != (4 * len(inputs[0]),):
        raise Rejected("wrong shape", f"dz has shape {np.shape(dz)}, and should have (4H,).")
    names = [f"the {block} block of dz" for block in ("input", "forget", "output", "candidate")]
    return dict(zip(names, np.split(np.asarray(dz), 4), strict=True)) | {"dc_before": dc_before}


def _backward_inputs(rng: Rng, H: int) -> tuple[Any, ...]:
    i, f, _, g = gates = _gates(rng, H)
    dh, dc, c_before = numbers(rng, 3, H)
    return dh, dc, gates, c_before, f * c_before + i * g


@exercise(
    3,
    _backward_inputs,
    observe=_gate_by_gate,
    reminder="Return two arrays: dz, with its four blocks end to end, and dc_before.",
)
def lstm_step_backward(
    dh: ndarray, dc: ndarray, gates: Gates, c_before: ndarray, c: ndarray
) -> Gates:
    i, f, o, g = gates
    dc_total = dc + dh * o * (1 - np.tanh(c) ** 2)
    di, df, do, dg = dc_total * g, dc_total * c_before, dh * np.tanh(c), dc_total * i
    dz_i, dz_f, dz_o = di * i * (1 - i), df * f * (1 - f), do * o * (1 - o)
    dz_g = dg * (1 - g**2)
    return np.concatenate([dz_i, dz_f, dz_o, dz_g]), dc_total * f
