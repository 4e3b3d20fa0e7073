"""The LSTM as its equations: one sequence, one step at a time, differentiated by autograd.

This is the specification. It is too slow to train with, and the tests hold `lstm.py` to it.
"""

import autograd.numpy as anp
from numpy import ndarray


def tanh(x: ndarray) -> ndarray:
    """Beyond ±20 it is ±1 anyway, and autograd's slope, 1 / cosh(x)², could overflow."""
    return anp.tanh(anp.clip(x, -20, 20))


def sigmoid(x: ndarray) -> ndarray:
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    return 0.5 * tanh(0.5 * x) + 0.5


def lstm_step(
    x: ndarray, h: ndarray, c: ndarray, W: ndarray, U: ndarray, b: ndarray
) -> tuple[ndarray, ndarray]:
    """Read one word: x (E,), h and c (H,), W (E, 4H), U (H, 4H), b (4H,) -> the next h and c."""
    z_input, z_forget, z_output, z_candidate = anp.split(x @ W + h @ U + b, 4)

    input_gate = sigmoid(z_input)  # how much to write
    forget_gate = sigmoid(z_forget)  # how much to keep
    output_gate = sigmoid(z_output)  # how much to show
    candidate = tanh(z_candidate)  # what to write

    c = forget_gate * c + input_gate * candidate
    h = output_gate * tanh(c)
    return h, c


def lstm(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> ndarray:
    """Read a sequence, starting from an empty memory: xs (N, E) -> every h, (N, H)."""
    h = c = anp.zeros(len(U), dtype=U.dtype)
    hs = []
    for x in xs:
        h, c = lstm_step(x, h, c, W, U, b)
        hs.append(h)
    return anp.stack(hs)


def bilstm(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> ndarray:
    """Two LSTMs, with weights [0] and [1], read from opposite ends: xs (N, E) -> (N, 2H)."""
    forward = lstm(xs, W[0], U[0], b[0])
    backward = lstm(xs[::-1], W[1], U[1], b[1])[::-1]
    return anp.concatenate([forward, backward], axis=1)
