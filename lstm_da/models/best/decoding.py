"""Minimum-Bayes-risk decoding: choose a turn's boundaries together.

Taking each word's likelier label makes the fewest wrong labels. But the score counts the words of
segments that are wholly right, so here we choose the cuts that make the most of those, on average.
"""

import numpy as np
from numpy import ndarray

from lstm_da.corpus.sentences import CUT, NO_CUT
from lstm_da.models.inputs import Turns
from lstm_da.models.tagger import END, INSIDE, cut_turns

LONGEST_SEGMENT = 150  # words; it keeps the time in proportion to the turn


def surest_cuts(log_p: ndarray, turns: Turns) -> ndarray:
    """From log-probabilities of I and E, (N, 2), to segment lengths. Each sentence is cut alone."""
    stops = np.cumsum(cut_turns(turns.cuts == CUT, turns.lengths))[:-1]
    sentences = map(_cut_sentence, np.split(log_p, stops), np.split(turns.cuts != NO_CUT, stops))
    return np.concatenate(list(sentences))


def _cut_sentence(log_p: ndarray, may_end: ndarray) -> list[int]:
    # Gap j lies before word j. The two ends are sure to be boundaries.
    gaps = np.array([0, *(1 + np.flatnonzero(may_end[:-1])), len(log_p)])  # those that can be
    p_boundary = np.concatenate([[1], np.exp(log_p[gaps[1:-1] - 1, END]), [1]])
    # log_inside[k]: the log-probability that gaps[1] to gaps[k] hold no cut.
    log_inside = np.concatenate([[0], np.cumsum(log_p[gaps[1:-1] - 1, INSIDE], dtype=float)])

    # worth[k]: the right words to expect from the best cutting of the words before gaps[k].
    worth, came_from = np.zeros(len(gaps)), [0]
    for stop in range(1, len(gaps)):
        start = slice(max(0, stop - LONGEST_SEGMENT), stop)
        p_unbroken = np.exp(log_inside[stop - 1] - log_inside[start])
        words = gaps[stop] - gaps[start]
        options = worth[start] + words * p_boundary[start] * p_unbroken * p_boundary[stop]
        best = options.argmax()
        worth[stop] = options[best]
        came_from.append(start.start + best)

    lengths, stop = [], len(gaps) - 1
    while stop:
        lengths.append(gaps[stop] - gaps[came_from[stop]])
        stop = came_from[stop]
    return lengths[::-1]
