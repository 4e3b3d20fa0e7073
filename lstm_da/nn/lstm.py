"""The LSTM that trains: forward pass and backpropagation through time, in plain NumPy.

It computes what `equations.py` does, for a whole batch and both directions at once.
Each function returns its own backward pass, which remembers what it needs from the forward one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.nn.by_hand import Backward, by_hand


def cell(
    xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray
) -> tuple[ndarray, ndarray, Callable[..., Any]]:
    """One step, from xW + b and hU (D, B, 4H) and the old h and c (D, B, H) to the new h and c."""
    D, B, H = c_before.shape
    z = xW + hU
    # NumPy is much faster on an array that lies in one piece, so give each gate its own.
    gates = z.reshape(D, B, 4, H).transpose(2, 0, 1, 3).copy()  # (4, D, B, H)
    sigmoids = gates[:3]

    # sigmoid(z) = tanh(z / 2) / 2 + 1 / 2, so one tanh serves all four, and nothing overflows.
    sigmoids *= 0.5
    np.tanh(gates, out=gates)
    sigmoids *= 0.5
    sigmoids += 0.5
    input_gate, forget_gate, output_gate, candidate = gates

    c = forget_gate * c_before + input_gate * candidate
    tanh_c = np.tanh(c)
    h = output_gate * tanh_c

    def backward(dh: ndarray, dc: ndarray) -> tuple[ndarray | int, ...]:
        # The cell reaches the loss by two paths: through the next cell, and through h.
        dc = dc + dh * output_gate * (1 - tanh_c * tanh_c)
        input_slope, forget_slope, output_slope = sigmoids * (1 - sigmoids)
        each_gate = [
            dc * candidate * input_slope,
            dc * c_before * forget_slope,
            dh * tanh_c * output_slope,
            dc * input_gate * (1 - candidate * candidate),
        ]
        dz = np.concatenate(each_gate, axis=2)
        return dz, dz, 0, dc * forget_gate  # one for each input; the old h acted only through hU

    return h, c, backward


@by_hand
def packed_lstm(
    x: ndarray,
    W: ndarray,
    U: ndarray,
    b: ndarray,
    start: ndarray,
    steps: list[slice],
    step: Callable[..., Any] = cell,
) -> tuple[ndarray, Backward]:
    """Run D LSTMs over packed words: x (D, N, E) -> every h, (D, N, H).

    W is (D, E, 4H), U is (D, H, 4H) and b is (D, 4H). `start` holds the first h and c,
    (2, D, B, H). `steps[t]` holds word t of each sequence that is still going. Those are always
    the first B sequences: see `packing.py`.
    Given another `step`, it runs another kind of cell: see `cells.py`.
    """
    D, N, _ = x.shape
    H = U.shape[1]

    # The inputs do not depend on the past, so one large product does them all before the loop.
    xW = x @ W  # (D, N, 4H)
    xW += b[:, None]

    hs, hs_before = np.empty((2, D, N, H), x.dtype)
    state = list(start.copy())  # h and c
    tape = []
    for now in steps:
        B = now.stop - now.start
        state = [array[:, :B] for array in state]
        hs_before[:, now] = h = state[0]
        *state, step_backward = step(xW[:, now], h @ U, *state)
        hs[:, now] = state[0]
        tape.append((now, B, step_backward))

    def backward(dhs: ndarray) -> tuple[ndarray, ...]:
        dxW, dhU = np.empty((2, *xW.shape), x.dtype)
        # What the future sends back. A sequence's rows stay zero until its last word is reached.
        dstate = np.zeros_like(start)
        U_transposed = U.mT.copy()  # used at every step, and faster in one piece
        for now, B, step_backward in reversed(tape):
            dh, *dc = dstate[:, :, :B]
            # h went up to the next layer, as well as on to the next step.
            dxW[:, now], dhU[:, now], dh_direct, *dc = step_backward(dh + dhs[:, now], *dc)
            dstate[:, :, :B] = dh_direct + dhU[:, now] @ U_transposed, *dc

        # Every step used the same weights. These products add up all the steps' gradients.
        dW = x.mT @ dxW
        dU = hs_before.mT @ dhU
        db = dxW.sum(axis=1)
        dx = dxW @ W.mT
        return dx, dW, dU, db, dstate

    return hs, backward
