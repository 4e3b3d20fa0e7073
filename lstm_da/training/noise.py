"""Hide punctuation in training, so that one model serves both bare and punctuated text."""

import numpy as np

from lstm_da.corpus.vocabulary import NO_MARK
from lstm_da.models.inputs import Batch

# The share of marks that a batch keeps: a recogniser's, a hasty typist's, and a transcriber's.
MARKS_KEPT, HOW_OFTEN = (0.0, 0.5, 1.0), (0.75, 0.1, 0.15)


def hide_marks(batch: Batch, rng: np.random.Generator) -> Batch:
    ids = batch.turns.ids.copy()
    ids[rng.random(len(ids)) >= rng.choice(MARKS_KEPT, p=HOW_OFTEN), 1:] = NO_MARK
    return batch._replace(turns=batch.turns._replace(ids=ids))
