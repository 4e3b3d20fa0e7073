"""Stack LSTM layers over a batch of sequences that lie end to end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.nn.cells import LSTM, Cell, run_cell
from lstm_da.nn.layers import Dropout, no_dropout
from lstm_da.nn.packing import first_and_last, pack, plan_packing, unpack


class Layer(NamedTuple):
    """The weights of an LSTM (D = 1) or a BiLSTM (D = 2)."""

    W: ndarray  # (D, E, 4H)
    U: ndarray  # (D, H, 4H)
    b: ndarray  # (D, 4H)


def new_layer(
    rng: np.random.Generator, inputs: int, hidden: int, directions: int, cell: Cell = LSTM
) -> Layer:
    bound = hidden**-0.5
    W = rng.uniform(-bound, bound, (directions, inputs, cell.blocks * hidden))
    U = rng.uniform(-bound, bound, (directions, hidden, cell.blocks * hidden))
    biases = cell.biases or [0] * cell.blocks
    b = np.tile(np.repeat([*biases, *cell.vectors], hidden), (directions, 1))
    return Layer(*(array.astype(np.float32) for array in (W, U, b)))


def run_layers(
    layers: Sequence[Layer],
    x: ndarray,
    lengths: ndarray,
    drop: Dropout = no_dropout,
    cell: Cell = LSTM,
) -> ndarray:
    """Run each layer on the output of the one below: x (N, E) -> the top states, (N, DH)."""
    packing = plan_packing(lengths, directions=len(layers[0].W))
    for W, U, b in layers:
        hs = run_cell(cell, pack(drop(x), packing), W, U, b, packing.steps)
        x = unpack(hs, packing)
    return x


def sum_last_states(states: ndarray, lengths: ndarray) -> ndarray:
    """One vector for each sequence, from a BiLSTM's states: (N, 2H) -> (B, H)."""
    first, last = first_and_last(lengths)
    H = states.shape[1] // 2
    # The backward direction finishes its reading at the first word.
    return states[last, :H] + states[first, H:]
