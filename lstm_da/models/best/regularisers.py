"""What the recipe `best` does in training so that it leans on no one mark, word or weight."""

import numpy as np
from numpy import ndarray

from lstm_da.corpus.vocabulary import NO_MARK, UNKNOWN
from lstm_da.models.inputs import Weights

# The share of marks that a batch keeps: a recogniser's, a hasty typist's, and a transcriber's.
MARKS_KEPT, HOW_OFTEN = (0.0, 0.5, 1.0), (0.6, 0.05, 0.35)
# How often a word is hidden, rising from the embedding's first row to its 10,000th, the rarest.
ROWS, HIDDEN = (0, 10_000), (0.04, 0.5)
DECAY = 1.25e-4  # of each weight, in a step at the full learning rate


def hide_marks(ids: ndarray, rng: np.random.Generator) -> ndarray:
    """Take punctuation away, so that one model serves both bare and punctuated text."""
    ids = ids.copy()
    ids[rng.random(len(ids)) >= rng.choice(MARKS_KEPT, p=HOW_OFTEN), 1:] = NO_MARK
    return ids


def hide_words(ids: ndarray, rng: np.random.Generator) -> ndarray:
    """Word dropout, of the rare words most: it is by those that a sentence is learnt by heart."""
    ids = ids.copy()
    ids[rng.random(len(ids)) < np.interp(ids[:, 0], ROWS, HIDDEN), 0] = UNKNOWN
    return ids


def decay(weights: Weights, share_of_rate: float) -> None:
    """Weight decay, in place. What the gradients do not keep up fades away."""
    for name, array in weights.items():
        if not name.endswith((".b", ".on")):
            array *= 1 - DECAY * share_of_rate
