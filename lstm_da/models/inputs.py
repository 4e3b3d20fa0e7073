"""What a model is given, and what it gives back."""

from typing import NamedTuple

from numpy import ndarray

Weights = dict[str, ndarray]  # every array once, by name
MARKUP_BITS = 11


class Design(NamedTuple):
    """Everything about a network that is not a weight."""

    model: str  # a row of the sharing table: "1", "2", "3" or "single-step"
    embedding: int
    hidden: int
    layers: int
    history: int  # how many earlier segments the classifier sees
    additions: tuple[str, ...] = ()  # none in the paper's models


class Sequences(NamedTuple):
    """Sequences of different lengths, laid end to end."""

    ids: ndarray
    lengths: ndarray


class Batch(NamedTuple):
    """Some turns, with the right answers."""

    turns: Sequences  # of words
    segment_lengths: ndarray  # (S,) where the turns are cut
    acts: ndarray  # (S,)
    sentences: Sequences  # of words: those segments, and the ones that their histories need
    windows: Sequences  # of sentences: for each of the S segments, its history and then itself
    new_speaker: ndarray  # for each sentence, whether someone else spoke the one before it
    markup: ndarray  # (N,) a bit for each mark that the transcriber may have put after the word


class Prediction(NamedTuple):
    segment_lengths: ndarray  # (S,)
    probabilities: ndarray  # (S, A)
    memory: ndarray  # all that the next turns need to know of these
