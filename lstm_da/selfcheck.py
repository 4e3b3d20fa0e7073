"""Check a whole model, made tiny: its shapes in a moment, and every entry of its gradient."""

from typing import Any

import numpy as np

from lstm_da.corpus.dialog import Row, Segment, conversation_from_rows
from lstm_da.corpus.tokens import tokenise
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.errors import UserError
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.models.sharing import is_embedding
from lstm_da.nn.cells import LSTM
from lstm_da.nn.gradcheck import GradientReport, check_gradients
from lstm_da.nn.layers import dropout
from lstm_da.own_code import blaming
from lstm_da.training.batches import batch_for, encode
from lstm_da.training.loop import train_step
from lstm_da.training.optimisers import Adam
from lstm_da.training.recipes import QUICK
from lstm_da.training.sparse import UsedRows

TINY = QUICK._replace(embedding=3, hidden=2, layers=2)
# Ragged turns, repeated words, and a history that reaches back before the batch.
DIALOG = [
    ("A", "did you?", "qy"),
    ("B", "no,", "nn"),
    ("B", "I, I did not.", "sd"),
    ("A", "no?", "qy"),
    ("B", "you did.", "sd"),
]


CALL = conversation_from_rows("tiny", [Row(s, Segment(*tokenise(t), act)) for s, t, act in DIALOG])
VOCABULARY = build_vocabulary([CALL], text="punctuated")


def tiny_problem(design: Design, seed: int = 0) -> tuple[Weights, Batch]:
    """Random float64 weights and a batch. No weight is zero, because a zero can hide a fault."""
    batch = batch_for(design, encode([CALL], VOCABULARY), np.arange(1, 4))
    rng = np.random.default_rng(seed)
    shaped = design.model.new_weights(rng, design, VOCABULARY.rows, len(VOCABULARY.acts))
    return {name: rng.normal(0, 0.7, array.shape) for name, array in shaped.items()}, batch


def check_design(design: Design) -> GradientReport:
    weights, batch = tiny_problem(design)

    def total_loss(weights: Weights) -> Any:
        drop = dropout(0.2, np.random.default_rng(0))  # the same mask at every call
        return sum(design.model.losses(weights, design, batch, drop).values())

    return check_gradients(total_loss, weights)


def try_out(design: Design) -> None:
    """Call each of a model's functions, and name the first that fails or gives a wrong shape."""
    model, drop, A = design.model, dropout(0.2, np.random.default_rng(0)), len(VOCABULARY.acts)
    what = f"model {model.name}" + (f" with cell {design.cell.name}" if design.cell != LSTM else "")

    def require(holds: object, complaint: str) -> None:
        if not holds:
            raise UserError(f"{what}: {complaint}")

    with blaming(f"{what}, in new_weights"):
        weights, batch = tiny_problem(design)
    for name in filter(is_embedding, weights):
        rows = len(weights[name]) == VOCABULARY.rows
        require(rows, f"{name} must have `words` rows, or a name that does not end in .embedding")

    with blaming(f"{what}, in losses"):
        losses = model.losses(weights, design, batch, drop)
        numbers = isinstance(losses, dict) and losses and not any(map(np.ndim, losses.values()))
        require(numbers, "losses must return a dict with one number for each task")
        train_step(UsedRows(Adam(weights, rate=0)), design, TINY, batch, drop)

    memory = None
    for _ in range(2):
        with blaming(f"{what}, in predict"):
            lengths, probabilities, memory = model.predict(weights, design, batch.turns, memory)
            whole = isinstance(lengths, np.ndarray) and lengths.dtype.kind in "iu"
            require(whole and lengths.min() > 0, "predict must give an array of lengths above 0")
            ends, turn_ends = np.cumsum(lengths), np.cumsum(batch.turns.lengths)
            covered = ends[-1] == turn_ends[-1] and set(turn_ends) <= set(ends)
            require(covered, f"predict cut turns of {batch.turns.lengths} words into {lengths}")
            found, wanted = probabilities.shape, (len(lengths), A)
            require(found == wanted, f"predict's probabilities have shape {found}, not {wanted}")

    if model.act_logits:
        with blaming(f"{what}, in act_logits"):
            found, wanted = model.act_logits(weights, design, batch).shape, (len(batch.acts), A)
            require(found == wanted, f"act_logits gives shape {found}, not {wanted}")
