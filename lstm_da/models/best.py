"""The bundled model: the cascade with additions that the paper does not have.

One pass of the BiLSTM over a turn serves every head. The classifier takes each segment's states
from that pass, so it also knows what stands around the segment in its turn. docs/model-card.md
gives the worth of each addition.
"""

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.models import cascade
from lstm_da.models.classifier import classify
from lstm_da.models.inputs import MARKUP_BITS, Batch, Design, Prediction, Sequences, Weights
from lstm_da.models.sharing import classifier_of, linear_of, named, tagger_of
from lstm_da.models.tagger import cut_turns, end_labels
from lstm_da.nn.bilstm import run_layers
from lstm_da.nn.layers import (
    Dropout,
    cross_entropy,
    embed,
    linear,
    new_embedding,
    new_linear,
    no_dropout,
    softmax,
)
from lstm_da.nn.packing import first_and_last


def new_weights(rng: np.random.Generator, design: Design, words: int, acts: int) -> Weights:
    H = design.hidden
    weights = cascade.new_weights(rng, design, words, acts)
    weights |= named("classifier.span", new_linear(rng, 6 * H, H))
    if "speaker" in design.additions:
        weights["classifier.speaker"] = new_embedding(rng, 2, H)
    if "markup" in design.additions:
        weights |= named("markup.output", new_linear(rng, 2 * H, MARKUP_BITS))
    if "word-acts" in design.additions:
        weights |= named("word_acts.output", new_linear(rng, 2 * H, acts))
    return weights


def losses(
    weights: Weights, design: Design, batch: Batch, drop: Dropout = no_dropout
) -> dict[str, ndarray]:
    states = drop(read_turns(weights, design, batch.turns, drop))
    word_logits = linear(tagger_of(weights, design).output, states)
    weight = 3 if "tagger-weight" in design.additions else 1
    tasks = {
        "segmentation": weight * cross_entropy(word_logits, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(_act_logits(weights, design, batch, states, drop), batch.acts),
    }
    if "markup" in design.additions:  # a yes-or-no question for each mark that cleaning removed
        z = linear(linear_of(weights, "markup.output"), states)
        present = (batch.markup[:, None] >> np.arange(MARKUP_BITS)) % 2 == 1
        tasks["markup"] = anp.sum(anp.logaddexp(0, z) - z * present) / len(present)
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
    states = read_turns(weights, design, turns)
    labels = linear(tagger_of(weights, design).output, states).argmax(axis=1)
    lengths = cut_turns(labels, turns.lengths)

    handovers = first_and_last(turns.lengths)[0][new_speaker]
    new_speaker = (first_and_last(lengths)[0][:, None] == handovers).any(axis=1)
    encodings = encode_spans(weights, design, states, lengths, new_speaker)
    encodings, windows, memory = cascade.remember(memory, encodings, design.history)
    logits = classify(classifier_of(weights, design), encodings, windows)
    return Prediction(lengths, softmax(logits), memory)


def read_turns(
    weights: Weights, design: Design, turns: Sequences, drop: Dropout = no_dropout
) -> ndarray:
    """The shared BiLSTM's states, (N, 2H)."""
    embedding, bilstm, _ = tagger_of(weights, design)
    return run_layers(bilstm, embed(embedding, turns.ids), turns.lengths, drop)


def encode_spans(
    weights: Weights, design: Design, states: ndarray, lengths: ndarray, new_speaker: ndarray
) -> ndarray:
    """In place of equation 4: a segment is its first state, its last, and their mean."""
    first, last = first_and_last(lengths)
    shares = np.repeat(np.diag(1 / lengths).astype(states.dtype), lengths, axis=1)  # (S, N)
    span = anp.concatenate([states[first], states[last], anp.dot(shares, states)], axis=1)
    encodings = linear(linear_of(weights, "classifier.span"), span)  # (S, H)
    if "speaker" in design.additions:
        encodings = encodings + embed(weights["classifier.speaker"], new_speaker.astype(int))
    return anp.tanh(encodings)


def _act_logits(
    weights: Weights, design: Design, batch: Batch, states: ndarray, drop: Dropout
) -> ndarray:
    # Only the batch's own turns have been read, so a window loses the sentences before them.
    first, last = first_and_last(batch.windows.lengths)
    own = batch.windows.ids[last]
    kept = np.isin(batch.windows.ids, own)
    windows = Sequences(np.searchsorted(own, batch.windows.ids[kept]), np.add.reduceat(kept, first))
    encodings = encode_spans(weights, design, states, batch.segment_lengths, batch.new_speaker[own])
    return classify(classifier_of(weights, design), encodings, windows, drop)
