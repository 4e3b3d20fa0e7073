"""Check the gradient of a whole model, made tiny so that every entry can be measured."""

from typing import Any

import numpy as np

from lstm_da.corpus.dialog import Row, Segment, conversation_from_rows
from lstm_da.corpus.tokens import tokenise
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.models.family import family
from lstm_da.models.inputs import Batch, Design, Weights
from lstm_da.nn.gradcheck import GradientReport, check_gradients
from lstm_da.nn.layers import dropout
from lstm_da.training.batches import encode, make_batch
from lstm_da.training.recipes import BEST

TINY = Design("1", embedding=3, hidden=2, layers=2, history=2)
DESIGNS = {
    "Model 1": TINY,
    "Model 2": TINY._replace(model="2"),
    "Model 3": TINY._replace(model="3"),
    "single-step": TINY._replace(model="single-step", history=0),
    "best": TINY._replace(model="3", additions=BEST.additions),
}
# Ragged turns, repeated words, and a history that reaches back before the batch.
DIALOG = [
    ("A", "did you?", "qy"),
    ("B", "no,", "nn"),
    ("B", "I, I did not.", "sd"),
    ("A", "no?", "qy"),
    ("B", "you did.", "sd"),
]


def tiny_problem(design: Design, seed: int = 0) -> tuple[Weights, Batch]:
    """Random float64 weights and a batch. No weight is zero, because a zero can hide a fault."""
    rows = (Row(speaker, Segment(*tokenise(text), act)) for speaker, text, act in DIALOG)
    conversations = [conversation_from_rows("tiny", rows)]
    vocabulary = build_vocabulary(conversations, text="punctuated")
    batch = make_batch(encode(conversations, vocabulary), np.arange(1, 4), design.history)
    rng = np.random.default_rng(seed)
    shaped = family(design).new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
    return {name: rng.normal(0, 0.7, array.shape) for name, array in shaped.items()}, batch


def check_design(design: Design) -> GradientReport:
    weights, batch = tiny_problem(design)

    def total_loss(weights: Weights) -> Any:
        drop = dropout(0.2, np.random.default_rng(0))  # the same mask at every call
        return sum(family(design).losses(weights, design, batch, drop).values())

    return check_gradients(total_loss, weights)
