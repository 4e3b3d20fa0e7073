"""Batch sequences of different lengths without padding.

Outside the LSTM, a batch is its sequences laid end to end, with their lengths. The LSTM wants all
first words, then all second words, and so on. With the longest sequence first, those that have
ended drop off the end of each step, and no work is spent on them:

    end to end    a1 a2   b1 b2 b3   c1
    forward       b1 a1 c1 | b2 a2 | b3
    backward      b3 a2 c1 | b2 a1 | b1
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.nn.by_hand import Backward, by_hand


class Packing(NamedTuple):
    steps: list[slice]  # the packed rows of each time step
    word_at: ndarray  # (D, N): which word each packed row holds
    row_of: ndarray  # (D, N): which packed row holds each word


def plan_packing(lengths: ndarray, directions: int) -> Packing:
    """Work out the packed order of sequences of these lengths, in one direction or in two."""
    longest_first = np.argsort(-lengths, kind="stable")
    first, last = (ends[longest_first] for ends in first_and_last(lengths))
    going = np.arange(lengths.max())[:, None] < lengths[longest_first]  # (time, B)
    time, sequence = np.nonzero(going)  # (N,) each, in packed order

    word_at = np.stack([first[sequence] + time, last[sequence] - time][:directions])
    edges = [0, *np.cumsum(going.sum(axis=1)).tolist()]
    return Packing([slice(*pair) for pair in pairwise(edges)], word_at, word_at.argsort(axis=1))


def first_and_last(lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Where each of the sequences that lie end to end begins and ends."""
    after = np.cumsum(lengths)
    return after - lengths, after - 1


def ranges(starts: ndarray, lengths: ndarray) -> ndarray:
    """Several ranges end to end: starts [7, 2] and lengths [2, 3] give [7, 8, 2, 3, 4]."""
    first, _ = first_and_last(lengths)
    return np.repeat(starts - first, lengths) + np.arange(lengths.sum())


@by_hand
def pack(x: ndarray, packing: Packing) -> tuple[ndarray, Backward]:
    """Give each direction the words in its own order: (N, E) -> (D, N, E)."""

    def backward(dpacked: ndarray) -> tuple[ndarray]:
        # Each direction read every word once, and a word's gradient is the sum over its readers.
        first, *others = (d[rows] for d, rows in zip(dpacked, packing.row_of, strict=True))
        return (sum(others, start=first),)

    return x[packing.word_at], backward


@by_hand
def unpack(h: ndarray, packing: Packing) -> tuple[ndarray, Backward]:
    """Put the words back in order, with their directions side by side: (D, N, H) -> (N, DH)."""
    D, N, H = h.shape
    direction = np.arange(D)

    def backward(dwords: ndarray) -> tuple[ndarray]:
        return (dwords.reshape(N, D, H)[packing.word_at, direction[:, None]],)

    return h[direction, packing.row_of.T].reshape(N, D * H), backward
