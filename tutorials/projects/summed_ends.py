"""A control for two_factors.py: the single-step model as it is trained, but decoded more fairly.

    lstm-da compare --corpus swda --models single-step tutorials/projects/summed_ends.py

Suppose that a word gets 0.4 for "inside", 0.3 for "end of a statement" and 0.3 for "end of an
opinion". The likeliest label is "inside", although a segment probably ends there. This model adds
up the ends before it decides. What it gains is due to decoding, and not to what was learnt.
"""

import numpy as np

from lstm_da.models import SHARING, likeliest_cuts, single_step, tag_words, tagger_of
from lstm_da.nn import softmax

sharing = SHARING["single-step"]
has_history = False
new_weights = single_step.new_weights
losses = single_step.losses


def predict(weights, design, turns, memory):
    logits = tag_words(tagger_of(weights, design), turns)  # (N, 1 + A)
    inside = softmax(logits)[:, 0]
    lengths = likeliest_cuts(np.column_stack([inside, 1 - inside]), turns)
    last_words = np.cumsum(lengths) - 1
    return lengths, softmax(logits[last_words, 1:]), None
