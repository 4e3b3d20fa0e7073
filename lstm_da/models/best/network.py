"""One pass of the shared BiLSTM over a turn serves every head.

The classifier takes each segment's states from that pass, so it knows what stands around the
segment in its turn, and also reads the segment alone with a small BiLSTM of its own.
"""

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.models import cascade
from lstm_da.models.best.decoding import surest_cuts
from lstm_da.models.best.echoes import ECHOES, echoes
from lstm_da.models.best.spans import Reading, encode_spans, new_span_weights, zero_or_one
from lstm_da.models.best.training import MARKUP_BITS, MarkedBatch
from lstm_da.models.classifier import classify
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Prediction, Sequences, Turns, Weights
from lstm_da.models.sharing import classifier_of, linear_of, named, tagger_of
from lstm_da.models.tagger import END, end_labels, likeliest_cuts
from lstm_da.nn.bilstm import run_layers
from lstm_da.nn.layers import (
    Dropout,
    cross_entropy,
    embed,
    linear,
    log_softmax,
    new_linear,
    no_dropout,
    softmax,
)
from lstm_da.nn.packing import first_and_last

# Stored beside the weights as 1, or as 0 in a file that was trained without that part.
CONSTANTS = ("pooling.on", "shortcut.on", "surest-cuts.on")


def new_weights(rng: np.random.Generator, design: Design, words: int, acts: int) -> Weights:
    if design.cell.name != "lstm":
        raise UserError("the model best is always an LSTM; give another model for this cell")
    weights = cascade.new_weights(rng, design, words, acts) | new_span_weights(rng, design)
    weights["shared.embedding"] /= 2  # a rare word keeps much of its random start
    return (
        weights
        | {"tagger.echoes": np.zeros((ECHOES, design.embedding), np.float32)}
        | named("markup.output", new_linear(rng, 2 * design.hidden, MARKUP_BITS))
        | named("word_acts.output", new_linear(rng, 2 * design.hidden, acts))
        | {name: np.ones(1, np.float32) for name in CONSTANTS}
    )


def losses(
    weights: Weights, design: Design, batch: MarkedBatch, drop: Dropout = no_dropout
) -> dict[str, ndarray]:
    """The paper's two losses and two auxiliary ones, each with its weight."""
    _, states = reading = read_turns(weights, design, batch.turns, drop)
    ends, marks, word_acts = (
        linear(linear_of(weights, f"{head}.output"), states)
        for head in ("tagger", "markup", "word_acts")
    )
    acts = _act_logits(weights, design, batch, reading, drop)
    return {
        "segmentation": 15 * cross_entropy(ends, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(acts, batch.acts),
        # A yes-or-no question for each mark that cleaning removed.
        "markup": 2 * anp.sum(anp.logaddexp(0, marks) - marks * batch.markup) / len(marks),
        # Every word is asked for the act of its segment.
        "word acts": 0.5 * cross_entropy(word_acts, np.repeat(batch.acts, batch.segment_lengths)),
    }


def act_logits(weights: Weights, design: Design, batch: Batch) -> ndarray:
    """Classify the reference segments."""
    return _act_logits(weights, design, batch, read_turns(weights, design, batch.turns), no_dropout)


def predict(weights: Weights, design: Design, turns: Turns, memory: ndarray | None) -> Prediction:
    """Cut and label the next turns of one conversation."""
    _, states = reading = read_turns(weights, design, turns)
    log_p = log_softmax(linear(linear_of(weights, "tagger.output"), states))
    decode = surest_cuts if zero_or_one(weights["surest-cuts.on"]) else likeliest_cuts
    lengths = decode(log_p, turns)

    encodings = encode_spans(weights, design, reading, turns, lengths)
    encodings, windows, memory = cascade.remember(memory, encodings, design.history)
    logits = classify_spans(weights, design, encodings, windows)
    return Prediction(lengths, softmax(logits), memory)


def end_probabilities(weights: Weights, design: Design, turns: Turns) -> ndarray:
    _, states = read_turns(weights, design, turns)
    return softmax(linear(linear_of(weights, "tagger.output"), states))[:, END]


def read_turns(
    weights: Weights, design: Design, turns: Sequences | Turns, drop: Dropout = no_dropout
) -> Reading:
    """The one pass of the shared BiLSTM."""
    tagger = tagger_of(weights, design)
    words = embed(tagger.embedding, turns.ids)
    x = words + anp.dot(echoes(turns), weights["tagger.echoes"])
    return words, drop(run_layers(tagger.bilstm, x, turns.lengths, drop, tagger.cell))


def classify_spans(
    weights: Weights,
    design: Design,
    encodings: ndarray,
    windows: Sequences,
    drop: Dropout = no_dropout,
) -> ndarray:
    """Equations 6 and 7: a row of logits for the last segment of each window."""
    classifier = classifier_of(weights, design)
    logits = classify(classifier, encodings, windows)
    # With this shortcut, the history LSTM need only add what the context changes.
    own = embed(encodings, windows.ids[first_and_last(windows.lengths)[1]])
    return logits + zero_or_one(weights["shortcut.on"]) * anp.dot(drop(own), classifier.output.W)


def _act_logits(
    weights: Weights, design: Design, batch: Batch | MarkedBatch, reading: Reading, drop: Dropout
) -> ndarray:
    # Only the batch's own turns have been read, so a window loses the sentences before them.
    first, last = first_and_last(batch.windows.lengths)
    own = batch.windows.ids[last]
    kept = np.isin(batch.windows.ids, own)
    windows = Sequences(np.searchsorted(own, batch.windows.ids[kept]), np.add.reduceat(kept, first))
    encodings = encode_spans(weights, design, reading, batch.turns, batch.segment_lengths, drop)
    return classify_spans(weights, design, encodings, windows, drop)
