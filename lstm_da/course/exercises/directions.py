"""Lesson 5: both directions, many lengths."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, if_indices, numbers
from lstm_da.nn import bilstm
from lstm_da.nn.packing import first_and_last, plan_packing


def _running_total(xs: ndarray) -> ndarray:
    """a stand-in for an LSTM: each state is the running total of x + [1, 2]"""
    return np.cumsum(np.add(xs, [1, 2]), axis=0)


def _padded_batch(rng: Rng, size: int) -> tuple[Any, ...]:
    lengths = rng.permutation(size + 1)[: max(2, size - 1)] + 1
    real = np.arange(lengths.max()) < lengths[:, None]
    padded = rng.integers(1, 10, (*real.shape, 2)) * 1.0 * real[..., None]
    if size >= 4:  # a real word that looks like padding
        padded[lengths.argmax(), -1] = 0
    return _running_total, padded, lengths


def _real_words(function: Function, read: Function, padded: ndarray, lengths: ndarray) -> Any:
    """Whatever stands at the padding does not matter."""
    states = function(read, padded, lengths)
    return [np.asarray(row)[:length] for row, length in zip(states, lengths, strict=True)]


@exercise(5, _padded_batch, observe=_real_words)
def read_backwards(read: Function, padded: ndarray, lengths: ndarray) -> list[ndarray]:
    sequences = [row[:length] for row, length in zip(padded, lengths, strict=True)]
    return [read(xs[::-1])[::-1] for xs in sequences]


def _lengths(rng: Rng, size: int) -> tuple[ndarray]:
    """From size 3, two sequences are equally long. Some are longer than the batch is wide."""
    lengths = np.arange(1, size + 2) if size < 3 else np.append(np.arange(1, size + 1), size - 1)
    return (rng.permutation(lengths) * (1 + (size == 4)),)


def _with_ties_settled(function: Function, lengths: ndarray) -> Any:
    """Equal sequences may go in any order, so renumber them in the order that they first come."""
    sequence_of = np.repeat(np.arange(len(lengths)), lengths)
    starts, _ = first_and_last(lengths)
    equals = [np.flatnonzero(lengths == n) for n in set(lengths)]
    order = np.asarray(if_indices(function, lengths))
    if order.shape != sequence_of.shape or not np.isin(order, range(len(order))).all():
        return order
    if len(set(order)) < len(order):
        raise Rejected("a word comes twice", f"Each word has one place, but you return {order}.")
    sequences, new_starts = sequence_of[order], starts.copy()
    for group in equals:
        new_starts[sorted(group, key=sequences.tolist().index)] = starts[group]
    settled = order + (new_starts - starts)[sequences]
    right = _in_steps(starts, lengths, np.argsort(-lengths, kind="stable"))
    place = np.stack([lengths[sequence_of], np.arange(len(order)) - starts[sequence_of]], axis=1)
    if np.array_equal(place[settled], place[right]) and not np.array_equal(settled, right):
        raise Rejected(
            "equal sequences change rows",
            "Sequences of equal length may go in either order, but in the same one at every "
            "step. Otherwise each goes on from the other's state.",
        )
    return settled


def _in_steps(starts: ndarray, lengths: ndarray, rows: ndarray) -> list[int]:
    return [starts[s] + t for t in range(lengths.max()) for s in rows if t < lengths[s]]


@exercise(5, _lengths, twins=(plan_packing,), observe=_with_ties_settled)
def packed_order(lengths: ndarray) -> list[int]:
    starts = np.cumsum(lengths) - lengths
    return _in_steps(starts, lengths, np.argsort(-lengths))


@exercise(5, lambda rng, size: (numbers(rng, size + 2, 2), rng.permutation(size + 2)))
def unpack_rows(packed: ndarray, order: ndarray) -> ndarray:
    words = np.empty_like(packed)
    words[order] = packed
    return words


def _states_and_lengths(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    lengths = rng.integers(1, 4, size)
    return numbers(rng, int(lengths.sum()), 2 if size < 3 else 4), lengths


@exercise(5, _states_and_lengths, library=bilstm.sum_last_states)
def sum_last_states(states: ndarray, lengths: ndarray) -> ndarray:
    first, last = first_and_last(lengths)
    forward, backward = np.split(states, 2, axis=1)
    return forward[last] + backward[first]
