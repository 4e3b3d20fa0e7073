"""The training loop: batches, gradients and updates, with a look at dev after each epoch."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from autograd import grad
from autograd.tracer import getval
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.layers import Dropout, dropout
from lstm_da.threads import one_thread
from lstm_da.training.batches import batch_for, shuffled_turns
from lstm_da.training.dataset import Dataset
from lstm_da.training.evaluation import mean_losses
from lstm_da.training.optimisers import OPTIMISERS, Optimiser, clip
from lstm_da.training.recipes import Recipe
from lstm_da.training.sparse import UsedRows

Epoch = dict[str, Any]  # its "rate", its "train" and "dev" losses by task, and the joint dev "loss"


class State(NamedTuple):
    """All that changes during training."""

    optimiser: Optimiser  # it holds the weights
    best: Weights
    curve: list[Epoch]


class Trained(NamedTuple):
    weights: Weights  # as they were after the chosen epoch
    epoch: int  # the one with the lowest dev loss, counted from 1
    curve: list[Epoch]


@one_thread()
def train(
    data: Dataset,
    design: Design,
    recipe: Recipe,
    seed: int = 0,
    *,
    state: State | None = None,
    progress: Callable[[list[ndarray]], Iterable[ndarray]] = iter,
    after_epoch: Callable[[State], object] = lambda state: None,
) -> Trained:
    """Train from random weights, or go on from `state`."""
    optimiser, best, curve = state = state or begin(data, design, recipe, seed)
    for epoch in range(len(curve) + 1, recipe.epochs + 1):
        # Each epoch has its own random numbers, so a resumed run repeats an unbroken one.
        rng = np.random.default_rng([seed, epoch])
        batches = shuffled_turns(data.train.turns, recipe.batch, recipe.run, rng)
        optimiser.rate = recipe.learning_rate([earlier["loss"] for earlier in curve])

        # Learn from every turn once.
        rows, drop, totals = UsedRows(optimiser), dropout(recipe.dropout, rng), Counter[str]()
        for turns in progress(batches):
            batch = batch_for(design, data.train, turns, rng)
            totals.update(train_step(rows, design, recipe, batch, drop))
            design.model.after_step(optimiser.weights, optimiser.rate / recipe.rate)
        rows.catch_up()

        # Look at dev, and keep the weights if they are the best so far.
        dev = _finite(mean_losses(optimiser.weights, design, data.dev))
        loss = recipe.joint_loss(dev, design.model.per_act, len(data.dev.acts) / len(data.dev.ids))
        if all(loss < earlier["loss"] for earlier in curve):
            best.update({name: array.copy() for name, array in optimiser.weights.items()})
        means = {task: total / len(batches) for task, total in totals.items()}
        curve.append({"rate": optimiser.rate, "train": means, "dev": dev, "loss": loss})
        after_epoch(state)
    return Trained(best, 1 + int(np.argmin([epoch["loss"] for epoch in curve])), curve)


def train_step(
    rows: UsedRows, design: Design, recipe: Recipe, batch: Batch, drop: Dropout
) -> dict[str, float]:
    """Move the weights once, down the gradient of the joint loss. Return each task's loss."""
    model, optimiser = design.model, rows.optimiser
    seen: dict[str, float] = {}

    def joint_loss(weights: Weights) -> Any:
        losses = model.losses(as_if_whole(weights), design, batch, drop)
        seen.update(_finite({task: float(getval(loss)) for task, loss in losses.items()}))
        return recipe.joint_loss(losses, model.per_act, len(batch.acts) / len(batch.turns.ids))

    with rows.only(batch) as as_if_whole:
        gradients = grad(joint_loss)(optimiser.weights)
        optimiser.step({name: clip(gradient, recipe.clip) for name, gradient in gradients.items()})
    return seen


def begin(
    data: Dataset, design: Design, recipe: Recipe, seed: int = 0, weights: Weights | None = None
) -> State:
    """The state before the first epoch: random weights, or a copy of these."""
    recipe.refuse_misspellings()
    sizes = data.vocabulary.rows, len(data.vocabulary.acts)
    weights = weights or design.model.new_weights(np.random.default_rng(seed), design, *sizes)
    moving = {name: np.array(array, np.float32) for name, array in weights.items()}
    optimiser = OPTIMISERS.get(recipe.optimiser, recipe.optimiser)(moving, recipe.rate)
    return State(optimiser, dict(weights), curve=[])


def _finite(losses: dict[str, float]) -> dict[str, float]:
    for task, loss in losses.items():
        if not np.isfinite(loss):
            raise UserError(
                f"training stopped: the {task} loss is {loss}; try a lower learning rate"
            )
    return losses
