"""The single-step model: one tagger, whose label for a segment's last word also names the act."""

import numpy as np
from numpy import ndarray

from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Prediction, Turns, Weights
from lstm_da.models.sharing import named, new_readers, tagger_of
from lstm_da.models.tagger import END, end_labels, likeliest_cuts, tag_words
from lstm_da.nn.layers import Dropout, cross_entropy, new_linear, no_dropout, softmax


def new_weights(rng: np.random.Generator, design: Design, words: int, acts: int) -> Weights:
    readers = new_readers(rng, design, words)
    return readers | named("tagger.output", new_linear(rng, 2 * design.hidden, 1 + acts))


def combined_labels(segment_lengths: ndarray, acts: ndarray) -> ndarray:
    """0 for a word inside a segment, and 1 + act for its last. An unknown act, -1, stays -1."""
    labels = end_labels(segment_lengths)
    labels[labels == END] = np.where(acts < 0, -1, 1 + acts)
    return labels


def losses(
    weights: Weights, design: Design, batch: Batch, drop: Dropout = no_dropout
) -> dict[str, ndarray]:
    logits = tag_words(tagger_of(weights, design), batch.turns, drop)
    return {"tagging": cross_entropy(logits, combined_labels(batch.segment_lengths, batch.acts))}


def predict(weights: Weights, design: Design, turns: Turns, memory: ndarray | None) -> Prediction:
    """Cut and label each turn by itself: this model remembers nothing."""
    logits = tag_words(tagger_of(weights, design), turns)  # (N, 1 + A)
    lengths = likeliest_cuts(logits, turns)
    return Prediction(lengths, softmax(logits[np.cumsum(lengths) - 1, 1:]), memory=np.empty(0))
