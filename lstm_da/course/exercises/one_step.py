"""Lesson 3: one LSTM step."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course import tape
from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.nn import equations
from lstm_da.nn.equations import sigmoid


def _step_inputs(rng: Rng, H: int) -> tuple[ndarray, ...]:
    shapes = [(2,), (H,), (H,), (2, 4 * H), (H, 4 * H), (4 * H,)]
    return tuple(numbers(rng, *shape) for shape in shapes)


@exercise(
    3,
    _step_inputs,
    {
        "gate order": (
            "You have PyTorch's order of the four blocks of z. It is a fine LSTM, but these "
            "weights are laid out otherwise."
        ),
        "input and forget swapped": (
            "Which block of z comes first, and which gate multiplies the old cell?"
        ),
        "sigmoid on the candidate": (
            "Your cell can only ever be pushed up. The candidate is a value, and not a gate."
        ),
        "cell not squashed": "c is right. But it can grow without limit, and h should not.",
        "old cell shown": "c is right, but h is one word behind.",
        "c and h swapped": (
            "The values are right. Look at the order in which they are to be returned."
        ),
    },
    library=equations.lstm_step,
    parts=("h", "c"),
)
def lstm_step(
    x: ndarray, h: ndarray, c: ndarray, W: ndarray, U: ndarray, b: ndarray, slip: str = ""
) -> tuple[ndarray, ndarray]:
    order = {"gate order": [0, 1, 3, 2], "input and forget swapped": [1, 0, 2, 3]}
    z = (x @ W + h @ U + b).reshape(4, -1)[order.get(slip, [0, 1, 2, 3])]
    i, f, o = sigmoid(z[:3])
    new_c = f * c + i * (sigmoid if slip == "sigmoid on the candidate" else np.tanh)(z[3])
    shown = {"cell not squashed": new_c, "old cell shown": np.tanh(c)}.get(slip, np.tanh(new_c))
    return (new_c, o * shown) if slip == "c and h swapped" else (o * shown, new_c)


def _first_failing(function: Function) -> Any:
    """Put the cell through its trials. Any weights that get through them all are right."""
    W, U, b = (np.asarray(array, dtype=float) for array in function())
    if (W.shape, U.shape, b.shape) != ((2, 4), (1, 4), (4,)):
        raise Rejected("wrong shape", f"W, U and b have shapes {W.shape}, {U.shape} and {b.shape}.")

    def shows(bit: int, xs: list[tuple[int, int]]) -> bool:
        return bit * tape.record(np.array(xs, float), W, U, b)[-1].h[0] > 0.5

    at_rest = tape.record(np.array([(1.0, 1), (0, 0)]), W, U, b)[-1]
    if shows(1, [(1, 1)]) and at_rest.c[0] > 0.6 and at_rest.gates[2][0] < 0.6:
        return "holds the bit but hides it"
    trials = {
        "does not store": lambda bit: [(1, bit)],
        "fades": lambda bit: [(1, bit)] + [(0, 0)] * 100,
        "is distracted": lambda bit: [(1, bit)] + [(0, -bit)] * 100,
        "cannot be overwritten": lambda bit: [(1, -bit)] * 3 + [(1, bit)],
    }
    failed = (name for name, xs in trials.items() if not all(shows(v, xs(v)) for v in (1, -1)))
    return next(failed, "a cell that stores, holds, ignores and overwrites")


@exercise(
    3,
    lambda rng, size: (),
    {
        "nothing stored": (
            "Straight after a write, h is not beyond 0.5 with the value's sign. Follow the value: "
            "candidate, input gate, cell, output gate."
        ),
        "leaky forget gate": (
            "The bit is stored, but it fades while nothing happens. What is 0.95 to the power of "
            "100?"
        ),
        "output gate shut at rest": "The cell holds the bit, but h shows it only during a write.",
        "input gate left open": (
            "The bit holds through silence, but values that come with write = 0 get in."
        ),
        "never forgets": (
            "A new bit is added to the old ones, and does not replace them. What should the forget "
            "gate do during a write?"
        ),
    },
    observe=_first_failing,
    sizes=(1,),
)
def one_bit_memory(slip: str = "") -> tuple[ndarray, ...]:
    W, b = np.array([[20.0, -20, 0, 0], [0, 0, 0, 10]]), np.array([-10.0, 10, 10, 0])
    faulty_bias = {
        "nothing stored": (2, -10),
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


def _gate_by_gate(function: Function, *inputs: Any) -> dict[str, Any]:
    dz, dc_before = function(*inputs)
    if np.shape(dz) != (4 * len(inputs[0]),):
        raise Rejected(
            "wrong shape", f"dz has shape {np.shape(dz)}. It is one vector of 4H numbers."
        )
    names = [f"the {block} block of dz" for block in ("input", "forget", "output", "candidate")]
    return dict(zip(names, np.split(np.asarray(dz), 4), strict=True)) | {"dc_before": dc_before}


def _backward_inputs(rng: Rng, H: int) -> tuple[Any, ...]:
    (i, f, o), g = rng.integers(1, 10, (3, H)) / 10, numbers(rng, H) / 2
    dh, dc, c_before = numbers(rng, 3, H)
    return dh, dc, (i, f, o, g), c_before, f * c_before + i * g


@exercise(
    3,
    _backward_inputs,
    {
        "cell path forgotten": (
            "You never use the dc that comes in. By how many paths does c reach the loss?"
        ),
        "path through h forgotten": (
            "dh reaches the output gate and nothing else. But h was made from c too."
        ),
        "tanh derivative missing": "On the way from h back to c, there is a tanh to go through.",
        "new cell used for the old": (
            "Only the forget gate's gradient is wrong. What did that gate multiply?"
        ),
        "gate slopes missing": (
            "These are the gradients of the gates. z lies one step further back, before the "
            "sigmoids and the tanh."
        ),
        "sigmoid applied twice": (
            "The gates that you are given have been through their sigmoid or tanh already."
        ),
        "total not passed back": (
            "dz is right. The old cell gets its share of all that reaches the new one, and not "
            "only of the dc that came in."
        ),
        "forget gate skipped": (
            "dz is right. What was the old cell multiplied by on its way to the new one?"
        ),
    },
    library=tape.step_backward,
    observe=_gate_by_gate,
    reminder="Return two arrays: dz, with its four blocks end to end, and dc_before.",
)
def lstm_step_backward(
    dh: ndarray,
    dc: ndarray,
    gates: tuple[ndarray, ...],
    c_before: ndarray,
    c: ndarray,
    slip: str = "",
) -> tuple[ndarray, ndarray]:
    i, f, o, g = gates
    through_h = dh * o * (1 if slip == "tanh derivative missing" else 1 - np.tanh(c) ** 2)
    arriving, dc = (
        dc,
        dc * (slip != "cell path forgotten") + through_h * (slip != "path through h forgotten"),
    )
    kept = c if slip == "new cell used for the old" else c_before
    dgates = np.concatenate([dc * g, dc * kept, dh * np.tanh(c), dc * i])
    s, t = np.concatenate([i, f, o]), g
    if slip == "sigmoid applied twice":
        s, t = sigmoid(s), np.tanh(t)
    slopes = 1 if slip == "gate slopes missing" else np.concatenate([s * (1 - s), 1 - t**2])
    shortcuts = {"forget gate skipped": dc, "total not passed back": arriving * f}
    return dgates * slopes, shortcuts.get(slip, dc * f)
