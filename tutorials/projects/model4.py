"""A model of your own: a shared BiLSTM over separate embeddings, which the paper left untried.

    lstm-da gradcheck --model tutorials/projects/model4.py
    lstm-da compare --models 2 3 tutorials/projects/model4.py

Only `sharing` is new. The functions do what those of `lstm_da.models.cascade` do, and could be
imported from there. They are written out so that you can change them.
"""

from lstm_da.models import (
    Sequences,
    classifier_of,
    classify,
    encode_sentences,
    end_labels,
    likeliest_cuts,
    named,
    new_readers,
    tag_words,
    tagger_of,
)
from lstm_da.models.cascade import remember
from lstm_da.nn import cross_entropy, new_layer, new_linear, no_dropout, softmax

# What the tagger reads, and then what the classifier reads. The same name is the same array.
sharing = [("tagger.embedding", "shared.bilstm"), ("classifier.embedding", "shared.bilstm")]


def new_weights(rng, design, words, acts):
    """Every array once, by name."""
    H = design.hidden
    weights = new_readers(rng, design, words)  # the embeddings and the BiLSTM
    weights |= named("tagger.output", new_linear(rng, 2 * H, 2))
    weights |= named("classifier.history", new_layer(rng, H, H, directions=1, cell=design.cell))
    return weights | named("classifier.output", new_linear(rng, H, acts))


def losses(weights, design, batch, drop):
    """Each task's mean loss. Autograd goes through this, so write it with `anp`."""
    word_logits = tag_words(tagger_of(weights, design), batch.turns, drop)  # (N, 2)
    return {
        "segmentation": cross_entropy(word_logits, end_labels(batch.segment_lengths)),
        "recognition": cross_entropy(act_logits(weights, design, batch, drop), batch.acts),
    }


def act_logits(weights, design, batch, drop=no_dropout):
    """Classify the reference segments: (S, A). Without this function there is no accuracy."""
    classifier = classifier_of(weights, design)
    return classify(classifier, encode_sentences(classifier, batch.sentences, drop), batch.windows)


def predict(weights, design, turns, memory):
    """Cut and label the next turns. `memory` is what the last call returned, or None at first."""
    lengths = likeliest_cuts(tag_words(tagger_of(weights, design), turns), turns)  # (S,)
    classifier = classifier_of(weights, design)
    encodings = encode_sentences(classifier, Sequences(turns.ids, lengths))  # (S, H)
    encodings, windows, memory = remember(memory, encodings, design.history)
    return lengths, softmax(classify(classifier, encodings, windows)), memory


def end_probabilities(weights, design, turns):
    """That a segment ends at each word, (N,). Only `explain` uses this."""
    return softmax(tag_words(tagger_of(weights, design), turns))[:, 1]
