"""The word tagger, equations 1 to 3: does a segment end at this word?"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Sequences, Turns
from lstm_da.nn.bilstm import Layer, run_layers
from lstm_da.nn.cells import LSTM, Cell
from lstm_da.nn.layers import Dropout, Linear, embed, linear, no_dropout

INSIDE, END = 0, 1


class Tagger(NamedTuple):
    embedding: ndarray
    bilstm: list[Layer]
    output: Linear
    cell: Cell = LSTM


def tag_words(tagger: Tagger, turns: Sequences | Turns, drop: Dropout = no_dropout) -> ndarray:
    """A row of logits for each word."""
    x = embed(tagger.embedding, turns.ids)  # (N, E)       equation 1
    h = run_layers(tagger.bilstm, x, turns.lengths, drop, tagger.cell)  # (N, 2H)      equation 2
    return linear(tagger.output, h)  # (N, labels)  equation 3, before the softmax


def end_labels(segment_lengths: ndarray) -> ndarray:
    """From segments to labels: lengths [1, 3] give E I I E."""
    labels = np.full(segment_lengths.sum(), INSIDE)
    labels[np.cumsum(segment_lengths) - 1] = END
    return labels


def cut_turns(labels: ndarray, turn_lengths: ndarray) -> ndarray:
    """From labels to segment lengths. A turn's last word ends a segment, whatever its label."""
    ends = (labels != INSIDE) | (end_labels(turn_lengths) == END)
    return np.diff(np.flatnonzero(ends), prepend=-1)


def likeliest_cuts(logits: ndarray, turns: Turns) -> ndarray:
    """Give each word its likeliest label, unless the text has settled it, and cut there."""
    labels = np.where(turns.cuts == 0, logits.argmax(axis=1), turns.cuts > 0)
    return cut_turns(labels, turns.lengths)
