"""Try a model on one real batch, so that it never trains on a wrong shape or a wrong gradient."""

from functools import partial
from typing import Any

import numpy as np
from autograd import grad

from lstm_da.errors import UserError, reporting_errors
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.cell_check import check_backward_runs, check_each_step, steps_taken
from lstm_da.nn.gradcheck import has_noise, slope_agrees
from lstm_da.nn.layers import dropout
from lstm_da.training.batches import batch_for
from lstm_da.training.dataset import Dataset

TURNS = 32  # in the batch, from all over the training set


class WrongWhenTrained(UserError):
    """The check refused a model and cell after training, although it had passed them before."""

    names: tuple[str, str]


@np.errstate(all="ignore")
def check_on_real_batch(weights: Weights, design: Design, data: Dataset) -> None:
    """Refuse a design that fails with these weights, and say why."""
    rng = np.random.default_rng(0)
    turns = np.sort(rng.permutation(data.train.turns)[:TURNS])
    with reporting_errors(design.title):
        batch = batch_for(design, data.train, turns, rng)
        # The noise moves a weight off any corner, such as that of max at a tie, which has no slope.
        # It also makes it float64: float32 is too coarse to tell a slope from rounding.
        weights = {name: w + rng.normal(0, 1e-4, np.shape(w)) for name, w in weights.items()}
        check_functions(weights, design, batch, len(data.vocabulary.acts))
        _check_gradient(weights, design, batch)


def check_trained(weights: Weights, design: Design, data: Dataset) -> None:
    try:
        check_on_real_batch(weights, design, data)
    except UserError as error:
        refusal = WrongWhenTrained(
            f"{error}. This shows only on the trained weights, so look for a clip, a flat part "
            "or another case that only large values reach"
        )
        refusal.names = design.model.name, design.cell.name
        raise refusal from error


def total_loss(weights: Weights, design: Design, batch: Batch) -> Any:
    return sum(_losses(weights, design, batch).values())


def check_functions(weights: Weights, design: Design, batch: Batch, acts: int) -> None:
    """Call each of a model's functions, and name the first that fails or gives a wrong shape."""
    model, title = design.model, design.title

    def require(holds: object, complaint: str) -> None:
        if not holds:
            raise UserError(f"{title}: {complaint}")

    with reporting_errors(f"{title}, in losses"):
        if steps := _steps(weights, design, batch):
            check_backward_runs(design.cell, steps[-1])
        losses = _losses(weights, design, batch)
        numbers = isinstance(losses, dict) and losses and not any(map(np.ndim, losses.values()))
        require(numbers, "losses must return a dict with one number for each task")

    memory = None
    for _ in range(2):  # the second call is given the first one's memory
        with reporting_errors(f"{title}, in predict"):
            lengths, probabilities, memory = model.predict(weights, design, batch.turns, memory)
            whole = isinstance(lengths, np.ndarray) and lengths.dtype.kind in "iu"
            require(whole and lengths.min() > 0, "predict must give an array of lengths above 0")
            ends, turn_ends = np.cumsum(lengths), np.cumsum(batch.turns.lengths)
            covered = ends[-1] == turn_ends[-1] and set(turn_ends) <= set(ends)
            example = f"{batch.turns.lengths[:8]} words into {lengths[:8]}"
            require(covered, f"predict's segments must fill each turn; it cut turns of {example}")
            found, wanted = probabilities.shape, (len(lengths), acts)
            require(found == wanted, f"predict's probabilities have shape {found}, not {wanted}")

    if model.act_logits:
        with reporting_errors(f"{title}, in act_logits"):
            found = model.act_logits(weights, design, batch).shape
            wanted = (len(batch.acts), acts)
            require(found == wanted, f"act_logits gives shape {found}, not {wanted}")


def check_cell(weights: Weights, design: Design, batch: Batch) -> None:
    """A fault in the cell shows in nearly every array of a model, so look for it there first."""
    if design.cell.exact_gradient:
        check_each_step(design.cell, _steps(weights, design, batch))


def _check_gradient(weights: Weights, design: Design, batch: Batch) -> None:
    """Compare the loss's slope along one random direction with what the gradient claims."""
    loss = partial(total_loss, design=design, batch=batch)
    gradients = grad(loss)(weights)
    rng = np.random.default_rng(1)
    direction = {name: rng.normal(size=array.shape) for name, array in weights.items()}
    not_finite = [name for name in weights if not np.isfinite(gradients[name]).all()]
    exact = design.model.exact_gradient and design.cell.exact_gradient
    if exact and not not_finite and slope_agrees(loss, weights, gradients, direction):
        return

    # Something is wrong, or the whole cannot be checked. Only now is it worth the time to look in.
    check_cell(weights, design, batch)
    if not_finite:
        fault = f"the gradient is NaN or infinite for {_some_of(not_finite)}"
        raise UserError(f"{design.title}: {fault}")
    if not exact:
        return
    if has_noise(loss, weights):
        fault = "its losses give other numbers each time, so their gradient cannot be checked"
    else:
        wrong = [
            name
            for name in weights
            if not slope_agrees(loss, weights, gradients, {name: direction[name]})
        ]
        fault = f"the gradient is wrong for {_some_of(wrong or list(weights))}"
        fault += ". Look at any backward pass that you wrote"
    raise UserError(
        f"{design.title}: {fault}. If the model adds noise or alters a gradient on purpose, give "
        "it `exact_gradient = False`"
    )


def _losses(weights: Weights, design: Design, batch: Batch) -> dict[str, Any]:
    drop = dropout(0.2, np.random.default_rng(0))  # the same mask at every call
    return design.model.losses(weights, design, batch, drop)


def _steps(weights: Weights, design: Design, batch: Batch) -> list[list[np.ndarray]]:
    return steps_taken(
        design.cell, lambda cell: _losses(weights, design._replace(cell=cell), batch)
    )


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
