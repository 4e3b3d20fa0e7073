"""Which arrays each head is passed. This table is all that differs between Models 1, 2 and 3.

Each array is kept once, under one name. Where both heads read the same name they get the very
same array, and autograd adds the two gradients. Were it kept under two names, it would get two
gradients, and the first update would untie them.
"""

import numpy as np
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.models.classifier import Classifier
from lstm_da.models.design import Design
from lstm_da.models.inputs import Turns, Weights
from lstm_da.models.tagger import INSIDE, Tagger, tag_words
from lstm_da.nn.bilstm import Layer, new_layer
from lstm_da.nn.layers import Linear, new_embedding, softmax

# For each model, the embedding and BiLSTM that the tagger reads, then those of the classifier.
SHARING = {
    "1": [("tagger.embedding", "tagger.bilstm"), ("classifier.embedding", "classifier.bilstm")],
    "2": [("shared.embedding", "tagger.bilstm"), ("shared.embedding", "classifier.bilstm")],
    "3": [("shared.embedding", "shared.bilstm"), ("shared.embedding", "shared.bilstm")],
    "single-step": [("tagger.embedding", "tagger.bilstm")],
}


def tagger_of(weights: Weights, design: Design) -> Tagger:
    embedding, bilstm = design.model.sharing[0]
    layers = [layer_of(weights, f"{bilstm}{depth}") for depth in range(design.layers)]
    return Tagger(weights[embedding], layers, linear_of(weights, "tagger.output"), design.cell)


def classifier_of(weights: Weights, design: Design) -> Classifier:
    embedding, bilstm = design.model.sharing[1]
    layers = [layer_of(weights, f"{bilstm}{depth}") for depth in range(design.layers)]
    history = layer_of(weights, "classifier.history")
    output = linear_of(weights, "classifier.output")
    return Classifier(weights[embedding], layers, history, output, design.cell)


def end_probabilities(weights: Weights, design: Design, turns: Turns) -> ndarray:
    """How sure the tagger is that a segment ends at each word, (N,). `explain` shows this."""
    return 1 - softmax(tag_words(tagger_of(weights, design), turns))[:, INSIDE]


def new_readers(rng: np.random.Generator, design: Design, words: int) -> Weights:
    """The embeddings and BiLSTMs that the model's row names, each made once."""
    if not design.model.sharing:
        raise UserError(f"model {design.model.name} must define sharing to use these functions")
    embeddings, bilstms = map(dict.fromkeys, zip(*design.model.sharing, strict=True))
    weights = {name: new_embedding(rng, words, design.embedding) for name in embeddings}
    for name in bilstms:
        for depth in range(design.layers):
            inputs = 2 * design.hidden if depth else design.embedding
            layer = new_layer(rng, inputs, design.hidden, directions=2, cell=design.cell)
            weights |= named(f"{name}{depth}", layer)
    return weights


def is_embedding(name: str) -> bool:
    return name.endswith(".embedding")


def named(prefix: str, part: Layer | Linear) -> Weights:
    """A part's arrays as `prefix.W`, `prefix.b` and so on."""
    return {f"{prefix}.{field}": array for field, array in part._asdict().items()}


def linear_of(weights: Weights, prefix: str) -> Linear:
    return Linear(weights[f"{prefix}.W"], weights[f"{prefix}.b"])


def layer_of(weights: Weights, prefix: str) -> Layer:
    return Layer(weights[f"{prefix}.W"], weights[f"{prefix}.U"], weights[f"{prefix}.b"])
