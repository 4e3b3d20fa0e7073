"""Minimum-Bayes-risk decoding: choose a turn's boundaries together.

Taking each word's likelier label makes the fewest wrong labels. But the score counts the words of
segments that are wholly right, so here we choose the cuts that make the most of those, on average.
"""

import numpy as np
from numpy import ndarray

from lstm_da.models.tagger import END, INSIDE

LONGEST_SEGMENT = 150  # words; it keeps the time in proportion to the turn


def surest_cuts(log_p: ndarray) -> list[int]:
    """From one turn's log-probabilities of I and E, (N, 2), to the lengths of its segments."""
    N = len(log_p)
    # Gap j lies before word j. The turn's two ends are sure to be boundaries.
    p_boundary = np.concatenate([[1], np.exp(log_p[:-1, END]), [1]])
    log_inside = np.concatenate([[0], np.cumsum(log_p[:, INSIDE], dtype=float)])

    # worth[j]: the right words to expect from the best cutting of the first j words.
    worth, last_length = np.zeros(N + 1), [0]
    for stop in range(1, N + 1):
        start = np.arange(max(0, stop - LONGEST_SEGMENT), stop)
        p_unbroken = np.exp(log_inside[stop - 1] - log_inside[start])
        options = worth[start] + (stop - start) * p_boundary[start] * p_unbroken * p_boundary[stop]
        best = options.argmax()
        worth[stop] = options[best]
        last_length.append(stop - int(start[best]))

    lengths = []
    while N:
        lengths.append(last_length[N])
        N -= last_length[N]
    return lengths[::-1]
