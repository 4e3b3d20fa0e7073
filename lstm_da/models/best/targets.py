"""What the bundled model adds to the paper's batch."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.corpus.tokens import MARKUP, PUNCTUATION
from lstm_da.models.best.regularisers import hide_marks, hide_words
from lstm_da.models.inputs import Batch, Sequences, Turns
from lstm_da.nn.packing import ranges
from lstm_da.training.batches import Encoded

MARKUP_BITS = len(PUNCTUATION + MARKUP)


class MarkedBatch(NamedTuple):
    turns: Turns
    segment_lengths: ndarray
    acts: ndarray
    sentences: Sequences
    windows: Sequences
    markup: ndarray  # (N, MARKUP_BITS) which marks the transcriber put after each word


def extend_batch(
    batch: Batch, data: Encoded, turns: ndarray, rng: np.random.Generator | None
) -> MarkedBatch:
    """Add the sentence ends, and the markup as a target. In training, hide some of the input."""
    words = ranges(data.segment_edges[data.turn_edges[turns]], batch.turns.lengths)
    markup = (data.markup[words, None] >> np.arange(MARKUP_BITS)) % 2 == 1
    ids = hide_words(hide_marks(batch.turns.ids, rng), rng) if rng else batch.turns.ids
    return MarkedBatch(batch.turns._replace(ids=ids, cuts=data.cuts[words]), *batch[1:], markup)
