"""The sentence classifier, equations 4 to 7: which act is this segment, given those before it?"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Sequences
from lstm_da.nn.bilstm import Layer, run_layers, sum_last_states
from lstm_da.nn.cells import LSTM, Cell
from lstm_da.nn.layers import Dropout, Linear, embed, linear, no_dropout
from lstm_da.nn.packing import first_and_last, ranges


class Classifier(NamedTuple):
    embedding: ndarray
    bilstm: list[Layer]
    history: Layer
    output: Linear
    cell: Cell = LSTM


def encode_sentences(
    classifier: Classifier, sentences: Sequences, drop: Dropout = no_dropout
) -> ndarray:
    """One vector for each sentence, from its own words alone."""
    x = embed(classifier.embedding, sentences.ids)  # (N, E)
    h = run_layers(classifier.bilstm, x, sentences.lengths, drop, classifier.cell)  # (N, 2H)
    return sum_last_states(h, sentences.lengths)  # (S, H)  equations 4 and 5


def classify(classifier: Classifier, encodings: ndarray, windows: Sequences) -> ndarray:
    """A row of logits for the last sentence of each window."""
    s = embed(encodings, windows.ids)  # a sentence is looked up just as a word is
    h = run_layers([classifier.history], s, windows.lengths, cell=classifier.cell)  # equation 6
    _, last = first_and_last(windows.lengths)
    return linear(classifier.output, h[last])  # (S, A)  equation 7, before the softmax


def history_windows(segments: ndarray, earliest: ndarray | int, history: int) -> Sequences:
    """For each segment t, the numbers t - history, ..., t.

    No window reaches back past `earliest`, where the segment's conversation begins.
    """
    oldest = np.maximum(segments - history, earliest)
    lengths = segments - oldest + 1
    return Sequences(ranges(oldest, lengths), lengths)
