"""Lesson 3: one LSTM step."""

from itertools import product
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course import tape
from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.course.tape import Step, record, step_backward
from lstm_da.nn import cells, equations
from lstm_da.nn.equations import sigmoid

# Which of our four blocks is found in each place of another layout.
LAYOUTS = {
    "gate order": [0, 1, 3, 2],
    "gates in the picture's order": [1, 0, 3, 2],
    "input and forget swapped": [1, 0, 2, 3],
}
LAYOUT_HINTS = {
    "gate order": (
        "You have PyTorch's order of the four blocks of z. It is a fine LSTM, but these weights "
        "are laid out otherwise."
    ),
    "gates in the picture's order": (
        "The picture has the gates wherever the arrows fit. The text gives their order in z."
    ),
    "input and forget swapped": (
        "Which block of z comes first, and which gate multiplies the old cell?"
    ),
}
WORKS = "a cell that stores, holds, ignores and overwrites"

Gates = tuple[ndarray, ...]


@exercise(
    3,
    lambda rng, H: tuple(numbers(rng, *shape) for shape in [(2,), (H,), (2, H), (H, H), (H,)]),
    {
        "not squashed": "Without something round it, this state can grow for ever.",
        "sigmoid for tanh": "Your state can never be negative.",
        "U transposed": "Right for one unit. We keep vectors as rows, on the left of the matrix.",
    },
    twins=(cells.rnn_step,),
)
def rnn_step(x: ndarray, h: ndarray, W: ndarray, U: ndarray, b: ndarray, slip: str = "") -> ndarray:
    z = x @ W + (U @ h if slip == "U transposed" else h @ U) + b
    return {"not squashed": z, "sigmoid for tanh": sigmoid(z)}.get(slip, np.tanh(z))


def laid_out(z: ndarray, slip: str) -> ndarray:
    """z with its blocks as `slip` has them. Each layout only swaps pairs, so it undoes itself."""
    blocks = np.split(z, 4, axis=-1)
    order = next((order for name, order in LAYOUTS.items() if slip == name), range(4))
    return np.concatenate([blocks[n] for n in order], axis=-1)


def _step_inputs(rng: Rng, H: int) -> tuple[ndarray, ...]:
    shapes = [(2,), (H,), (H,), (2, 4 * H), (H, 4 * H), (4 * H,)]
    return tuple(numbers(rng, *shape) for shape in shapes)


@exercise(
    3,
    _step_inputs,
    LAYOUT_HINTS
    | {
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
    z = laid_out(x @ W + h @ U + b, slip).reshape(4, -1)
    i, f, o = sigmoid(z[:3])
    new_c = f * c + i * (sigmoid if slip == "sigmoid on the candidate" else np.tanh)(z[3])
    shown = {"cell not squashed": new_c, "old cell shown": np.tanh(c)}.get(slip, np.tanh(new_c))
    return (new_c, o * shown) if slip == "c and h swapped" else (o * shown, new_c)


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
    LAYOUT_HINTS
    | {
        "cell path forgotten": (
            "You never use the dc that comes in. By how many paths does c reach the loss?"
        ),
        "path through h forgotten": (
            "dh reaches the output gate and nothing else. But h was made from c too."
        ),
        "tanh derivative missing": "On the way from h back to c, there is a tanh to go through.",
        "slope taken at c": "The slope of tanh is 1 minus the square of its output. Is c that?",
        "output gate forgotten": "On its way to h, tanh(c) was multiplied by something.",
        "sigmoid's slope on the candidate": "Three blocks are right. Which function made g?",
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
    squashed = c if slip == "slope taken at c" else np.tanh(c)
    through_h = dh * (1 if slip == "tanh derivative missing" else 1 - squashed**2)
    through_h = through_h if slip == "output gate forgotten" else through_h * o
    arriving, dc = (
        dc,
        dc * (slip != "cell path forgotten") + through_h * (slip != "path through h forgotten"),
    )
    kept = c if slip == "new cell used for the old" else c_before
    dgates = np.concatenate([dc * g, dc * kept, dh * np.tanh(c), dc * i])
    s, t = np.concatenate([i, f, o]), g
    if slip == "sigmoid applied twice":
        s, t = sigmoid(s), np.tanh(t)
    t_slope = t * (1 - t) if slip == "sigmoid's slope on the candidate" else 1 - t**2
    slopes = 1 if slip == "gate slopes missing" else np.concatenate([s * (1 - s), t_slope])
    shortcuts = {"forget gate skipped": dc, "total not passed back": arriving * f}
    return laid_out(dgates * slopes, slip), shortcuts.get(slip, dc * f)
