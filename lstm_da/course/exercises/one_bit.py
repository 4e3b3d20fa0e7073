"""Lesson 3: a one-bit memory, with weights set by hand."""

from itertools import product

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, exercise
from lstm_da.course.tape import Step, record

WORKS = "a cell that stores, holds, ignores and overwrites"


def _first_fault(function: Function) -> str:
    """Put the cell through its trials. Any weights that get through them all are right."""
    W, U, b = (np.asarray(array, dtype=float) for array in function())
    if (W.shape, U.shape, b.shape) != ((2, 4), (1, 4), (4,)):
        raise Rejected("wrong shape", f"W, U and b have shapes {W.shape}, {U.shape} and {b.shape}.")
    for old, noise, bit in product((0, 3), (0, -1, 1), (1, -1)):
        xs = [(1, -bit)] * old + [(1, bit)] + [(0, noise * bit)] * 100
        written, *rest = record(np.array(xs, float), W, U, b)[old:]
        if not bit * written.h[0] > 0.5:
            if _holds(bit, written.c):
                return "output gate not open"
            return "never forgets" if old else "nothing stored"
        if lost := [t for t, step in enumerate(rest) if not bit * step.h[0] > 0.5]:
            return _why_lost(bit, written, rest[: lost[0] + 1])
    return WORKS


def _holds(bit: int, c: ndarray) -> bool:
    """Whether this cell would show the bit through an output gate that is wide open."""
    return bool(bit * np.tanh(c[0]) > 0.5)


def _why_lost(bit: int, written: Step, rest: list[Step]) -> str:
    """Blame the gate that took most from h between the write and the last of these steps."""
    _, forget, output, _ = np.array([step.gates for step in rest])[..., 0].T
    kept = written.c * forget.prod()
    left = {  # the share of the bit that each would have left by itself
        "forget gate shut" if forget.min() < 0.6 else "leaky forget gate": forget.prod(),
        "input gate left open": 1 + (rest[-1].c - kept)[0] / written.c[0],
        "output gate shut at rest": output[-1] / written.gates[2][0],
    }
    return min(left, key=lambda fault: left[fault])


@exercise(
    3,
    lambda rng, size: (),
    {
        "nothing stored": (
            "Straight after a write, the cell holds too little of the value, or the wrong sign. "
            "Follow the value: candidate, input gate, cell."
        ),
        "output gate not open": (
            "The bit gets into the cell, but too little of it shows in h. What is sigmoid(0)?"
        ),
        "forget gate shut": (
            "The bit is stored, and lost at once. With write = 0, your forget gate is shut or "
            "half shut. Does 1 mean forget, or keep?"
        ),
        "leaky forget gate": (
            "The bit is stored, but it fades while nothing happens. What is 0.95 to the power of "
            "100?"
        ),
        "output gate shut at rest": "The cell holds the bit, but h shows it only during a write.",
        "input gate left open": "The bit is stored, but what comes with write = 0 gets in too.",
        "never forgets": (
            "A new bit is added to the old ones, and does not replace them. What should the forget "
            "gate do during a write?"
        ),
    },
    observe=_first_fault,
    sizes=(1,),
)
def one_bit_memory(slip: str = "") -> tuple[ndarray, ...]:
    W, b = np.array([[20.0, -20, 0, 0], [0, 0, 0, 10]]), np.array([-10.0, 10, 10, 0])
    faulty_bias = {
        "nothing stored": (0, -40),
        "output gate not open": (2, 0),
        "forget gate shut": (1, -10),
        "leaky forget gate": (1, 3),
        "output gate shut at rest": (2, -10),
        "input gate left open": (0, 10),
        "never forgets": (1, 40),
    }
    if slip:
        gate, value = faulty_bias[slip]
        b[gate] = value
        W[0, 2] = 20 * (slip == "output gate shut at rest")
    return W, np.zeros((1, 4)), b
