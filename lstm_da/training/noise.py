"""Spoil a training batch on purpose, for the recipe `best`."""

import numpy as np

from lstm_da.corpus.vocabulary import NO_MARK, UNKNOWN
from lstm_da.models.inputs import Batch, Design

WORD_DROPOUT = 0.06
# The share of punctuation that a batch keeps: a recogniser's, a hasty typist's, a transcriber's.
MARKS_KEPT, HOW_OFTEN = (0.0, 0.5, 1.0), (0.7, 0.1, 0.2)


def add_noise(batch: Batch, design: Design, rng: np.random.Generator) -> Batch:
    """Hide some of the turns' words and punctuation, if the design asks for it."""
    ids = batch.turns.ids.copy()
    if "word-dropout" in design.additions:
        ids[rng.random(len(ids)) < WORD_DROPOUT, 0] = UNKNOWN
    if "both-texts" in design.additions:
        ids[rng.random(len(ids)) >= rng.choice(MARKS_KEPT, p=HOW_OFTEN), 1:] = NO_MARK
    return batch._replace(turns=batch.turns._replace(ids=ids))
