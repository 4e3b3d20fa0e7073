"""The bundled model: Model 3 with additions that the paper does not have.

One pass of the shared BiLSTM over a turn serves every head. The classifier takes each segment's
states from that pass, so it knows what stands around the segment in its turn, and reads the
segment alone with a small BiLSTM of its own. docs/model-card.md gives the worth of each addition.
"""

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.models import cascade
from lstm_da.models.classifier import classify
from lstm_da.models.decoding import surest_cuts
from lstm_da.models.echoes import ECHOES, echoes
from lstm_da.models.inputs import MARKUP_BITS, Batch, Design, Prediction, Sequences, Weights
from lstm_da.models.sharing import classifier_of, linear_of, named, tagger_of
from lstm_da.models.spans import Reading, encode_spans, new_span_weights
from lstm_da.models.tagger import cut_turns, end_labels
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


def new_weights(rng: np.random.Generator, design: Design, words: int, acts: int) -> Weights:
    weights = cascade.new_weights(rng, design, words, acts) | new_span_weights(rng, design)
    tagger_of(weights, design).embedding[:] /= 2  # a rare word keeps much of its random start
    if "echoes" in design.additions:
        weights["tagger.echoes"] = np.zeros((ECHOES, design.embedding), np.float32)
    if "markup" in design.additions:
        weights |= named("markup.output", new_linear(rng, 2 * design.hidden, MARKUP_BITS))
    if "word-acts" in design.additions:
        weights |= named("word_acts.output", new_linear(rng, 2 * design.hidden, acts))
    return weights


def losses(
    weights: Weights, design: Design, batch: Batch, drop: Dropout = no_dropout
) -> dict[str, ndarray]:
    _, states = reading = read_turns(weights, design, batch.turns, drop)
    word_logits = linear(tagger_of(weights, design).output, states)
    # The tagger's loss is a tenth of the classifier's. The weight evens up their say in the BiLSTM.
    weight = 15 if "tagger-weight" in design.additions else 1
    tasks = {
        "segmentation": weight * cross_entropy(word_logits, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(
            _act_logits(weights, design, batch, reading, drop), batch.acts
        ),
    }
    if "markup" in design.additions:  # a yes-or-no question for each mark that cleaning removed
        z = linear(linear_of(weights, "markup.output"), states)
        present = (batch.markup[:, None] >> np.arange(MARKUP_BITS)) % 2 == 1
        tasks["markup"] = 2 * anp.sum(anp.logaddexp(0, z) - z * present) / len(present)
    if "word-acts" in design.additions:  # every word is asked for the act of its segment
        z = linear(linear_of(weights, "word_acts.output"), states)
        tasks["word acts"] = 0.5 * cross_entropy(z, np.repeat(batch.acts, batch.segment_lengths))
    return tasks


def act_logits(weights: Weights, design: Design, batch: Batch) -> ndarray:
    """Classify the reference segments."""
    return _act_logits(weights, design, batch, read_turns(weights, design, batch.turns), no_dropout)


def predict(
    weights: Weights, design: Design, turns: Sequences, new_speaker: ndarray, memory: ndarray | None
) -> Prediction:
    """Cut and label the next turns of one conversation. `new_speaker` has one entry a turn."""
    _, states = reading = read_turns(weights, design, turns)
    log_p = log_softmax(linear(tagger_of(weights, design).output, states))
    if "surest-cuts" in design.additions:
        each_turn = np.split(log_p, np.cumsum(turns.lengths)[:-1])
        lengths = np.array([length for turn in each_turn for length in surest_cuts(turn)])
    else:
        lengths = cut_turns(log_p.argmax(axis=1), turns.lengths)

    handovers = first_and_last(turns.lengths)[0][new_speaker]
    new_speaker = (first_and_last(lengths)[0][:, None] == handovers).any(axis=1)
    encodings = encode_spans(weights, design, reading, lengths, new_speaker)
    encodings, windows, memory = cascade.remember(memory, encodings, design.history)
    logits = classify_spans(weights, design, encodings, windows)
    return Prediction(lengths, softmax(logits), memory)


def read_turns(
    weights: Weights, design: Design, turns: Sequences, drop: Dropout = no_dropout
) -> Reading:
    """The one pass of the shared BiLSTM."""
    embedding, bilstm, _ = tagger_of(weights, design)
    x = words = embed(embedding, turns.ids)
    if "echoes" in design.additions:
        x = words + anp.dot(echoes(turns), weights["tagger.echoes"])
    return words, drop(run_layers(bilstm, x, turns.lengths, drop))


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
    if "shortcut" in design.additions:  # the history LSTM need only add what the context changes
        own = embed(encodings, windows.ids[first_and_last(windows.lengths)[1]])
        logits = logits + anp.dot(drop(own), classifier.output.W)
    return logits


def _act_logits(
    weights: Weights, design: Design, batch: Batch, reading: Reading, drop: Dropout
) -> ndarray:
    # Only the batch's own turns have been read, so a window loses the sentences before them.
    first, last = first_and_last(batch.windows.lengths)
    own = batch.windows.ids[last]
    kept = np.isin(batch.windows.ids, own)
    windows = Sequences(np.searchsorted(own, batch.windows.ids[kept]), np.add.reduceat(kept, first))
    lengths, new_speaker = batch.segment_lengths, batch.new_speaker[own]
    encodings = encode_spans(weights, design, reading, lengths, new_speaker, drop)
    return classify_spans(weights, design, encodings, windows, drop)
