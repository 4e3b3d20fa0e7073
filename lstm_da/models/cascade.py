"""Models 1, 2 and 3: the tagger cuts a turn into segments, and the classifier labels them."""

import numpy as np
from numpy import ndarray

from lstm_da.models.classifier import classify, encode_sentences, history_windows
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Prediction, Sequences, Turns, Weights
from lstm_da.models.sharing import classifier_of, named, new_readers, tagger_of
from lstm_da.models.tagger import end_labels, likeliest_cuts, tag_words
from lstm_da.nn.bilstm import new_layer
from lstm_da.nn.layers import Dropout, cross_entropy, new_linear, no_dropout, softmax


def new_weights(rng: np.random.Generator, design: Design, words: int, acts: int) -> Weights:
    H = design.hidden
    return (
        new_readers(rng, design, words)
        | named("tagger.output", new_linear(rng, 2 * H, 2))
        | named("classifier.history", new_layer(rng, H, H, directions=1, cell=design.cell))
        | named("classifier.output", new_linear(rng, H, acts))
    )


def losses(
    weights: Weights, design: Design, batch: Batch, drop: Dropout = no_dropout
) -> dict[str, ndarray]:
    """The mean loss of a word and of an act. `Recipe.joint_loss` makes one loss of them."""
    word_logits = tag_words(tagger_of(weights, design), batch.turns, drop)
    return {
        "segmentation": cross_entropy(word_logits, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(act_logits(weights, design, batch, drop), batch.acts),
    }


def act_logits(
    weights: Weights, design: Design, batch: Batch, drop: Dropout = no_dropout
) -> ndarray:
    """Classify the reference segments, as in training and for the accuracy figure."""
    classifier = classifier_of(weights, design)
    encodings = encode_sentences(classifier, batch.sentences, drop)
    return classify(classifier, encodings, batch.windows)  # the paper has no dropout up here


def predict(weights: Weights, design: Design, turns: Turns, memory: ndarray | None) -> Prediction:
    """Cut and label the next turns of one conversation, with no help from the reference.

    `memory` comes from the prediction for the turns before these.
    """
    lengths = likeliest_cuts(tag_words(tagger_of(weights, design), turns), turns)

    classifier = classifier_of(weights, design)
    encodings = encode_sentences(classifier, Sequences(turns.ids, lengths))
    encodings, windows, memory = remember(memory, encodings, design.history)
    return Prediction(lengths, softmax(classify(classifier, encodings, windows)), memory)


def remember(
    memory: ndarray | None, new: ndarray, history: int
) -> tuple[ndarray, Sequences, ndarray]:
    """The remembered and new encodings together, the new ones' windows, and the next memory."""
    known = new if memory is None else np.concatenate([memory, new])
    windows = history_windows(np.arange(len(known) - len(new), len(known)), 0, history)
    return known, windows, known[max(0, len(known) - history) :].copy()
