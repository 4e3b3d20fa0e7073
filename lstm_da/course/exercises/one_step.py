"""Lesson 3: one LSTM step."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course import tape
from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.nn import equations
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
