"""A model of your own: the single-step model, with its output written as P(end) × P(act | end).

    lstm-da gradcheck --model tutorials/projects/two_factors.py
    lstm-da compare --corpus swda --models single-step tutorials/projects/two_factors.py 1

The paper's single-step model has one softmax, over "inside" and an "end" for each of the 42 acts.
So it has to learn what the end of a segment looks like 42 times over. Here one logit says whether
a segment ends, and learns from the end of every segment. The others say only which act it was.

All else is the same: the tagger, the number of weights, the loss -log P(label), and no history.
"""

import autograd.numpy as anp
import numpy as np

from lstm_da.models import (
    SHARING,
    end_labels,
    likeliest_cuts,
    single_step,
    tag_words,
    tagger_of,
)
from lstm_da.nn import cross_entropy, no_dropout, softmax

sharing = SHARING["single-step"]
has_history = False
new_weights = single_step.new_weights  # a tagger with 1 + A outputs


def two_factors(weights, design, turns, drop=no_dropout):
    """Each word's logits for inside or end, (N, 2), and for the act if it is an end, (N, A)."""
    logits = tag_words(tagger_of(weights, design), turns, drop)
    inside = logits[:, :1]
    end = anp.zeros_like(inside)  # a softmax over two labels needs only one of them to move
    return anp.concatenate([inside, end], axis=1), logits[:, 1:]


def losses(weights, design, batch, drop):
    """-log P(label) is -log P(inside or end) at each word, plus -log P(act | end) at each end."""
    ends, acts = two_factors(weights, design, batch.turns, drop)
    last_words = np.cumsum(batch.segment_lengths) - 1
    return {
        "segmentation": cross_entropy(ends, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(acts[last_words], batch.acts),
    }


def predict(weights, design, turns, memory):
    ends, acts = two_factors(weights, design, turns)
    lengths = likeliest_cuts(ends, turns)
    last_words = np.cumsum(lengths) - 1
    return lengths, softmax(acts[last_words]), None


def end_probabilities(weights, design, turns):
    """That a segment ends at each word, (N,). Only `explain` uses this."""
    ends, _ = two_factors(weights, design, turns)
    return softmax(ends)[:, 1]
