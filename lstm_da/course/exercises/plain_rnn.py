"""Lessons 3 and 4: the plain RNN, as a warm-up for the LSTM."""

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Rng, exercise, numbers
from lstm_da.nn import cells
from lstm_da.nn.equations import sigmoid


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


def _backward_inputs(rng: Rng, N: int) -> tuple[ndarray, ...]:
    H = 2 + N // 5
    return numbers(rng, N, H), numbers(rng, N, H) / 2, numbers(rng, H, H)


@exercise(
    4,
    _backward_inputs,
    {
        "nothing travels back": "Right for the last word. Each h was also used by the next step.",
        "U not transposed": "Going back through h @ U needs U the other way round.",
        "tanh applied twice": "hs holds the outputs of tanh, and its slope is written with those.",
        "time runs forwards": "Step t needs what step t + 1 sends back. Which must come first?",
    },
    twins=(cells.rnn_step,),
)
def rnn_backward(dhs: ndarray, hs: ndarray, U: ndarray, slip: str = "") -> ndarray:
    slopes = 1 - (np.tanh(hs) if slip == "tanh applied twice" else hs) ** 2
    back = {"nothing travels back": 0 * U, "U not transposed": U}.get(slip, U.T)
    dzs, dh = np.zeros(hs.shape), np.zeros(len(U))
    for t in range(len(hs))[:: 1 if slip == "time runs forwards" else -1]:
        dzs[t] = (dhs[t] + dh) * slopes[t]
        dh = dzs[t] @ back
    return dzs
