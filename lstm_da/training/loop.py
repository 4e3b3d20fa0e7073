"""The training loop: batches, gradients and updates, with a look at dev after each epoch."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from autograd import grad_and_aux
from autograd.builtins import dict as traced_dict
from numpy import ndarray

from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.errors import UserError, reporting_errors
from lstm_da.models.design import Design
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.layers import Dropout, dropout
from lstm_da.threads import one_thread
from lstm_da.training.batches import batch_for, shuffled_turns
from lstm_da.training.checks import check_on_real_batch, check_trained
from lstm_da.training.dataset import Dataset
from lstm_da.training.evaluation import mean_losses
from lstm_da.training.optimisers import OPTIMISERS, Optimiser
from lstm_da.training.recipes import Recipe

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
@np.errstate(all="ignore")  # what is not finite gets a message of its own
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
    state = state or begin(data, design, recipe, seed)
    optimiser, best, curve = state
    if not curve:
        check_on_real_batch(optimiser.weights, design, data)

    batch_size = recipe.batch_size(data.train.turns)
    for epoch in range(len(curve) + 1, recipe.epochs + 1):
        # Each epoch has its own random numbers, so a resumed run repeats an unbroken one.
        rng = np.random.default_rng([seed, epoch])
        batches = shuffled_turns(data.train.turns, batch_size, recipe.run, rng)
        optimiser.rate = recipe.learning_rate([earlier["loss"] for earlier in curve])

        # Learn from every turn once.
        drop = dropout(recipe.dropout, rng)
        totals: Counter[str] = Counter()
        for turns in progress(batches):
            batch = batch_for(design, data.train, turns, rng)
            totals.update(train_step(optimiser, design, recipe, batch, drop))
            design.model.after_step(optimiser.weights, optimiser.rate / recipe.rate)

        # Look at dev, and keep the weights if they are the best so far.
        dev = _finite(mean_losses(optimiser.weights, design, data.dev), optimiser, design)
        acts_per_word = len(data.dev.acts) / len(data.dev.ids)
        loss = recipe.joint_loss(dev, design.model.per_act, acts_per_word)
        if all(loss < earlier["loss"] for earlier in curve):
            best.update({name: array.copy() for name, array in optimiser.weights.items()})
        means = {task: total / len(batches) for task, total in totals.items()}
        curve.append({"rate": optimiser.rate, "train": means, "dev": dev, "loss": loss})
        after_epoch(state)

    check_trained(optimiser.weights, design, data)
    best_epoch = 1 + int(np.argmin([epoch["loss"] for epoch in curve]))
    return Trained(best, best_epoch, curve)


def train_step(
    optimiser: Optimiser, design: Design, recipe: Recipe, batch: Batch, drop: Dropout
) -> dict[str, float]:
    """Take the gradient of the joint loss, clip it, and step. Return each task's loss."""

    def joint_loss(weights: Weights) -> Any:
        losses = design.model.losses(weights, design, batch, drop)
        acts_per_word = len(batch.acts) / len(batch.turns.ids)
        return recipe.joint_loss(losses, design.model.per_act, acts_per_word), traced_dict(losses)

    gradients, losses = grad_and_aux(joint_loss)(optimiser.weights)
    losses = _finite(losses, optimiser, design)
    for gradient in gradients.values():
        np.clip(gradient, -recipe.clip, recipe.clip, out=gradient)  # by value, as the paper does
    optimiser.step(gradients)
    return losses


def begin(
    data: Dataset, design: Design, recipe: Recipe, seed: int = 0, weights: Weights | None = None
) -> State:
    """The state before the first epoch: random weights, or a copy of these."""
    recipe.refuse_bad_values()
    weights = weights or first_weights(design, data.vocabulary, seed)
    moving = {name: np.array(array, np.float32) for name, array in weights.items()}
    optimiser = OPTIMISERS.get(recipe.optimiser, recipe.optimiser)(moving, recipe.rate)
    return State(optimiser, dict(weights), curve=[])


def first_weights(design: Design, vocabulary: Vocabulary, seed: int) -> Weights:
    """Random weights, which the model may then change, say to pretrained word vectors."""
    rng = np.random.default_rng(seed)
    with reporting_errors(design.title):
        weights = design.model.new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
        design.model.before_training(weights, vocabulary)
    return weights


def _finite(losses: dict[str, float], optimiser: Optimiser, design: Design) -> dict[str, float]:
    """The losses as plain numbers. One that is not finite stops the training."""
    for task, loss in losses.items():
        if np.isfinite(loss):
            continue
        if all(np.isfinite(array).all() for array in optimiser.weights.values()):
            cause = f"the {task} loss became {loss}, although every weight is finite"
        else:
            cause = "a gradient or an update was NaN, although the loss was still finite"
        raise UserError(
            f"{design.title}: in training, {cause}. Look for a logarithm, a "
            "root or a division that can meet zero. If values overflow instead, a lower rate may "
            f"help: --set rate={optimiser.rate / 10:.1g}"
        )
    return {task: float(loss) for task, loss in losses.items()}
