"""What a model is given, and what it gives back."""

from typing import NamedTuple

from numpy import ndarray

Weights = dict[str, ndarray]  # every array once, by name


class Sequences(NamedTuple):
    """Sequences of different lengths, laid end to end."""

    ids: ndarray
    lengths: ndarray


class Turns(NamedTuple):
    """All that a model is told of some turns. It serves wherever `Sequences` does."""

    ids: ndarray  # (N, 1) each word's embedding row, or (N, 2) with its punctuation's
    lengths: ndarray  # (T,)
    new_speaker: ndarray  # (T,) whether someone else spoke the turn before
    cuts: ndarray  # (N,) 1 where punctuation settles that a segment ends, -1 that none does, else 0


class Batch(NamedTuple):
    """Some turns, with the right answers."""

    turns: Turns
    segment_lengths: ndarray  # (S,) where the turns are cut
    acts: ndarray  # (S,)
    sentences: Sequences  # of words: those segments, and the ones that their histories need
    windows: Sequences  # of sentences: for each of the S segments, its history and then itself


class Prediction(NamedTuple):
    segment_lengths: ndarray  # (S,)
    probabilities: ndarray  # (S, A)
    memory: ndarray  # all that the next turns need to know of these
