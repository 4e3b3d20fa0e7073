"""A problem so small that every entry of a model's gradient can be measured."""

import numpy as np

from lstm_da.corpus.dialog import Segment, SpokenSegment, conversation_from_rows
from lstm_da.corpus.tokens import tokenise
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.errors import reporting_errors
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.gradcheck import GradientReport, check_gradients
from lstm_da.training.batches import batch_for, encode
from lstm_da.training.checks import check_cell, check_functions, total_loss
from lstm_da.training.recipes import QUICK

TINY = QUICK._replace(embedding=3, hidden=2, layers=2)
# Ragged turns, repeated words, and a history that reaches back before the batch.
DIALOG = [
    SpokenSegment("A", Segment(*tokenise("did you?"), "qy")),
    SpokenSegment("B", Segment(*tokenise("no,"), "nn")),
    SpokenSegment("B", Segment(*tokenise("I, I did not."), "sd")),
    SpokenSegment("A", Segment(*tokenise("no?"), "qy")),
    SpokenSegment("B", Segment(*tokenise("you did."), "sd")),
]
CALL = conversation_from_rows("tiny", DIALOG)
VOCABULARY = build_vocabulary([CALL], text="punctuated")


def tiny_problem(design: Design, seed: int = 0) -> tuple[Weights, Batch]:
    """Random float64 weights and a batch. No weight is zero, because a zero can hide a fault."""
    batch = batch_for(design, encode([CALL], VOCABULARY), np.arange(1, 4))
    rng = np.random.default_rng(seed)
    shaped = design.model.new_weights(rng, design, VOCABULARY.rows, len(VOCABULARY.acts))
    return {name: rng.normal(0, 0.7, array.shape) for name, array in shaped.items()}, batch


@np.errstate(all="ignore")
def check_design(design: Design) -> GradientReport:
    """Measure every entry of a model's gradient."""
    with reporting_errors(design.title):
        weights, batch = tiny_problem(design)
        check_functions(weights, design, batch, len(VOCABULARY.acts))
        report = check_gradients(lambda weights: total_loss(weights, design, batch), weights)
        if not report:
            check_cell(weights, design, batch)
    return report
