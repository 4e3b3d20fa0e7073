"""The LSTM that trains: forward pass and backpropagation through time, in plain NumPy.

It computes what `equations.py` does, for a whole batch and both directions at once.
Each function returns its own backward pass, which remembers what it needs from the forward one.
"""

import numpy as np
from numpy import ndarray

from lstm_da.nn.by_hand import Backward, by_hand


def cell(z: ndarray, c_before: ndarray) -> tuple[ndarray, ndarray, Backward]:
    """One step, from z = xW + hU + b (D, B, 4H) and the old cell (D, B, H) to the new h and c."""
    D, B, H = c_before.shape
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

    def backward(dh: ndarray, dc: ndarray) -> tuple[ndarray, ndarray]:
        # The cell reaches the loss by two paths: through the next cell, and through h.
        dc = dc + dh * output_gate * (1 - tanh_c * tanh_c)
        input_slope, forget_slope, output_slope = sigmoids * (1 - sigmoids)
        dz = [
            dc * candidate * input_slope,
            dc * c_before * forget_slope,
            dh * tanh_c * output_slope,
            dc * input_gate * (1 - candidate * candidate),
        ]
        return np.concatenate(dz, axis=2), dc * forget_gate

    return h, c, backward


@by_hand
def packed_lstm(
    x: ndarray, W: ndarray, U: ndarray, b: ndarray, steps: list[slice]
) -> tuple[ndarray, Backward]:
    """Run D LSTMs over packed words: x (D, N, E) -> every h, (D, N, H).

    W is (D, E, 4H), U is (D, H, 4H) and b is (D, 4H). `steps[t]` holds word t of each sequence
    that is still going. Those are always the first B sequences: see `packing.py`.
    """
    (D, N, _), H = x.shape, U.shape[1]
    state_shape = (D, steps[0].stop, H)

    # The inputs do not depend on the past, so one large product does them all before the loop.
    z = x @ W  # (D, N, 4H)
    z += b[:, None]

    hs, hs_before = np.empty((2, D, N, H), x.dtype)
    h = c = np.zeros(state_shape, x.dtype)
    tape = []
    for now in steps:
        B = now.stop - now.start
        hs_before[:, now] = h = h[:, :B]
        h, c, cell_backward = cell(z[:, now] + h @ U, c[:, :B])
        hs[:, now] = h
        tape.append((now, B, cell_backward))

    def backward(dhs: ndarray) -> tuple[ndarray, ...]:
        dz = np.empty((D, N, 4 * H), x.dtype)
        # What the future sends back. A sequence's rows stay zero until its last word is reached.
        dh, dc = np.zeros((2, *state_shape), x.dtype)
        U_transposed = U.mT.copy()  # used at every step, and faster in one piece
        for now, B, cell_backward in reversed(tape):
            dz[:, now], dc[:, :B] = cell_backward(dh[:, :B] + dhs[:, now], dc[:, :B])
            dh[:, :B] = dz[:, now] @ U_transposed

        # Every step used the same weights. These products add up all the steps' gradients.
        dx, dW, dU, db = dz @ W.mT, x.mT @ dz, hs_before.mT @ dz, dz.sum(axis=1)
        return dx, dW, dU, db

    return hs, backward
