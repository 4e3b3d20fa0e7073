"""One sequence through an LSTM in plain NumPy, with everything kept for a closer look."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray


class Step(NamedTuple):
    h_before: ndarray
    c_before: ndarray
    gates: tuple[ndarray, ...]  # input gate, forget gate, output gate, candidate
    c: ndarray
    h: ndarray


def record(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> list[Step]:
    """Run the LSTM over xs (N, E), and return what each step saw and made."""
    H = len(U)
    h = c = np.zeros(H, U.dtype)
    tape = []
    for x in xs:
        z = x @ W + h @ U + b
        input_gate, forget_gate, output_gate = 0.5 * np.tanh(0.5 * z[: 3 * H]).reshape(3, H) + 0.5
        candidate = np.tanh(z[3 * H :])
        new_c = forget_gate * c + input_gate * candidate
        gates = (input_gate, forget_gate, output_gate, candidate)
        tape.append(Step(h, c, gates, new_c, output_gate * np.tanh(new_c)))
        h, c = tape[-1].h, new_c
    return tape
