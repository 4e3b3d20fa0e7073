"""Repetition features: tell a tagger where a speaker repeats words. The bundled model has them.

In "it was a it was a big one" the speaker starts again, and no segment ends. An LSTM is poor at
noticing that two words are the same, whichever they are, so we look for it and say so.
"""

import numpy as np
from numpy import ndarray

from lstm_da.corpus.vocabulary import UNKNOWN
from lstm_da.models.inputs import Sequences, Turns

REACH = 8  # words
KINDS = 4  # a word comes again, or came before; the pair that it begins comes again, or came before
ECHOES = KINDS * REACH


def echo_distances(turns: Sequences | Turns) -> ndarray:
    """For each word and kind, how far away the nearest echo in its turn is, or 0: (N, KINDS)."""
    turn = np.repeat(np.arange(len(turns.lengths)), turns.lengths)
    words = turns.ids[:, 0] * len(turns.lengths) + turn  # in another turn it is another word
    known = turns.ids[:, 0] != UNKNOWN
    distances = np.zeros((len(words), KINDS), np.intp)
    for distance in range(REACH, 0, -1):  # the nearest is written last
        again = np.flatnonzero((words[:-distance] == words[distance:]) & known[distance:])
        if len(again):
            pair_again = again[:-1][np.diff(again) == 1]
            distances[again, 0] = distances[again + distance, 1] = distance
            distances[pair_again, 2] = distances[pair_again + distance, 3] = distance
    return distances


def echoes(turns: Sequences | Turns) -> ndarray:
    """A 1 for each kind and distance that a word has: (N, ECHOES). Most words have none."""
    one_hot = echo_distances(turns)[:, :, None] == np.arange(1, REACH + 1)
    return one_hot.reshape(-1, ECHOES).astype(np.float32)
