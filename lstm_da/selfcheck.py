"""Check a cell or a whole model on a tiny problem, before any time is spent on training it."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np
from autograd import grad
from numpy import ndarray

from lstm_da.corpus.dialog import Row, Segment, conversation_from_rows
from lstm_da.corpus.tokens import tokenise
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.errors import UserError, reporting_errors
from lstm_da.experiments.own_code import built_in_models, step_inputs
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.cells import LSTM, Cell
from lstm_da.nn.gradcheck import GradientReport, central_difference, check_gradients
from lstm_da.nn.layers import dropout
from lstm_da.training.batches import batch_for, encode
from lstm_da.training.recipes import QUICK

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

# Code is refused only if its slope is this far out at each of these nudges. The large nudge
# serves code that rounds to float32, and the small one code with a corner, such as a ReLU.
TOLERANCE, NUDGES = 1e-3, (1e-6, 3e-3)


def tiny_problem(design: Design, seed: int = 0) -> tuple[Weights, Batch]:
    """Random float64 weights and a batch. No weight is zero, because a zero can hide a fault."""
    batch = batch_for(design, encode([CALL], VOCABULARY), np.arange(1, 4))
    rng = np.random.default_rng(seed)
    shaped = design.model.new_weights(rng, design, VOCABULARY.rows, len(VOCABULARY.acts))
    return {name: rng.normal(0, 0.7, array.shape) for name, array in shaped.items()}, batch


def check_design(design: Design) -> GradientReport:
    """Measure every entry of a model's gradient."""
    weights, batch = tiny_problem(design)
    return check_gradients(lambda weights: _total_loss(weights, design, batch), weights)


def try_out(design: Design) -> None:
    """Refuse a design that would fail in training, or that would train on a wrong gradient."""
    check_cell(design.cell)
    check_shapes(design)
    if design.model.exact_gradient and design.model not in built_in_models().values():
        _check_model_gradient(design)


def check_cell(cell: Cell) -> None:
    """Refuse a cell whose shapes or backward step are wrong, and say just where."""
    what = f"cell {cell.name}"
    inputs = step_inputs(cell)
    shapes = [array.shape for array in inputs.values()]
    with reporting_errors(what):
        if cell.biases and len(cell.biases) != cell.blocks:
            raise UserError(f"{what}: it has {cell.blocks} blocks, but {len(cell.biases)} biases")

        *states, backward = cell.step(*inputs.values())
        found, wanted = [np.shape(state) for state in states], shapes[2 : 2 + cell.states]
        if found != wanted:
            raise UserError(f"{what}: step must return states of shapes {wanted}, not {found}")

        dstates = np.random.default_rng(1).normal(size=np.shape(states))
        gradients = backward(*dstates.copy())
        gradients = gradients if isinstance(gradients, tuple | list) else [gradients]
        found = [np.shape(gradient) for gradient in gradients]
        h_unused = [*shapes[:2], (), *shapes[3:]]  # a plain 0 will do for the old h
        if found not in (shapes, h_unused):
            raise UserError(f"{what}: backward must return shapes {shapes}, not {found}")

        if wrong := _wrong_gradients(cell, dstates, gradients):
            raise UserError(f"{what}: backward gives a wrong gradient for {'; '.join(wrong)}")


def check_shapes(design: Design) -> None:
    """Call each of a model's functions, and name the first that fails or gives a wrong shape."""
    model, what = design.model, _title(design)
    A = len(VOCABULARY.acts)

    def require(holds: object, complaint: str) -> None:
        if not holds:
            raise UserError(f"{what}: {complaint}")

    with reporting_errors(f"{what}, in new_weights"):
        weights, batch = tiny_problem(design)

    with reporting_errors(f"{what}, in losses"):
        losses = model.losses(weights, design, batch, dropout(0.2, np.random.default_rng(0)))
        numbers = isinstance(losses, dict) and losses and not any(map(np.ndim, losses.values()))
        require(numbers, "losses must return a dict with one number for each task")
        grad(_total_loss)(weights, design, batch)

    memory = None
    for _ in range(2):
        with reporting_errors(f"{what}, in predict"):
            lengths, probabilities, memory = model.predict(weights, design, batch.turns, memory)
            whole = isinstance(lengths, np.ndarray) and lengths.dtype.kind in "iu"
            require(whole and lengths.min() > 0, "predict must give an array of lengths above 0")
            ends, turn_ends = np.cumsum(lengths), np.cumsum(batch.turns.lengths)
            covered = ends[-1] == turn_ends[-1] and set(turn_ends) <= set(ends)
            require(covered, f"predict cut turns of {batch.turns.lengths} words into {lengths}")
            found, wanted = probabilities.shape, (len(lengths), A)
            require(found == wanted, f"predict's probabilities have shape {found}, not {wanted}")

    if model.act_logits:
        with reporting_errors(f"{what}, in act_logits"):
            found, wanted = model.act_logits(weights, design, batch).shape, (len(batch.acts), A)
            require(found == wanted, f"act_logits gives shape {found}, not {wanted}")


def _wrong_gradients(cell: Cell, dstates: ndarray, claimed: Sequence[ndarray]) -> list[str]:
    """The arguments of `step`, with their blocks, for which `claimed` is not the true slope."""
    inputs = step_inputs(cell)

    def loss() -> float:
        *states, _ = cell.step(*(array.copy() for array in inputs.values()))
        return np.sum(dstates * states)

    if loss() != loss():
        raise UserError(f"cell {cell.name}: step must give the same numbers for the same inputs")
    names = list(signature(cell.step).parameters)
    if len(names) != len(inputs):  # it takes *inputs
        names = list(inputs)

    wrong = []
    for place, array in enumerate(inputs.values()):
        errors = [abs(claimed[place] - central_difference(loss, array, nudge)) for nudge in NUDGES]
        right = np.fmin(*errors) <= TOLERANCE
        blocks = np.split(right, cell.blocks if place < 2 else 1, axis=-1)
        failed = [str(number) for number, block in enumerate(blocks, start=1) if not block.all()]
        if failed and len(blocks) > 1:
            wrong.append(f"{names[place]}, in block {' and '.join(failed)} of {len(blocks)}")
        elif failed:
            wrong.append(names[place])
    return wrong


def _check_model_gradient(design: Design) -> None:
    """Nudge each array in one random direction. That is far quicker than entry by entry."""
    weights, batch = tiny_problem(design)
    gradients = grad(_total_loss)(weights, design, batch)
    rng = np.random.default_rng(1)

    def is_right(name: str) -> bool:
        direction = rng.normal(size=weights[name].shape)
        claimed = np.sum(gradients[name] * direction)
        distance = np.zeros(1)

        def loss() -> float:
            moved = weights[name] + distance[0] * direction
            return _total_loss(weights | {name: moved}, design, batch)

        measured = [central_difference(loss, distance, nudge)[0] for nudge in NUDGES]
        return bool(np.isclose(claimed, measured, rtol=0.01, atol=1e-4).any())

    if wrong := [name for name in weights if not is_right(name)]:
        raise UserError(
            f"{_title(design)}: autograd's gradient of the losses is wrong for {', '.join(wrong)}. "
            "Look at any backward pass that you wrote. If the model stops or alters a gradient "
            "on purpose, give it `exact_gradient = False`"
        )


def _total_loss(weights: Weights, design: Design, batch: Batch) -> Any:
    drop = dropout(0.2, np.random.default_rng(0))  # the same mask at every call
    return sum(design.model.losses(weights, design, batch, drop).values())


def _title(design: Design) -> str:
    with_cell = "" if design.cell == LSTM else f" with cell {design.cell.name}"
    return f"model {design.model.name}{with_cell}"
