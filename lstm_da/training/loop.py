"""The training loop: batches, gradients and updates, with a look at dev after each epoch."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from autograd import grad
from autograd.tracer import getval
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from lstm_da.errors import UserError
from lstm_da.models.family import family
from lstm_da.models.inputs import Batch, Design, Weights
from lstm_da.models.sharing import is_embedding
from lstm_da.nn.layers import Dropout, dropout
from lstm_da.training.batches import Encoded, make_batch, narrow, shuffled_turns
from lstm_da.training.checkpoint import restore_checkpoint, save_checkpoint
from lstm_da.training.dataset import Dataset
from lstm_da.training.evaluation import mean_losses
from lstm_da.training.optimisers import OPTIMISERS, Optimiser, clip
from lstm_da.training.recipes import Recipe
from lstm_da.training.regularisers import decay, hide_marks, hide_words

Epoch = dict[str, Any]  # its "rate", its "train" and "dev" losses by task, and the dev "loss"


class Trained(NamedTuple):
    weights: Weights  # as they were after the chosen epoch
    epoch: int  # the one with the lowest total dev loss, counted from 1
    curve: list[Epoch]


def train(
    data: Dataset,
    design: Design,
    recipe: Recipe,
    seed: int = 0,
    *,
    start: Weights | None = None,
    checkpoint: Path | None = None,
    progress: bool = False,
    after_epoch: Callable[[list[Epoch]], object] = lambda curve: None,
) -> Trained:
    """Train from random weights, or from a copy of `start`.

    With a `checkpoint` file, save after every epoch, and go on from the file if it is there.
    """
    sizes = data.vocabulary.rows, len(data.vocabulary.acts)
    weights = _copy(
        start or family(design).new_weights(np.random.default_rng(seed), design, *sizes)
    )
    optimiser = OPTIMISERS[recipe.optimiser](weights, recipe.rate)
    best = _copy(weights)
    changing = {"weights": weights, "optimiser": optimiser.state, "best": best}
    curve = restore_checkpoint(checkpoint, changing) if checkpoint and checkpoint.exists() else []

    # A second BLAS thread adds little at these sizes, and it would change the rounding.
    with threadpool_limits(1):
        for epoch in range(len(curve) + 1, recipe.epochs + 1):
            # Each epoch has its own random numbers, so a resumed run repeats an unbroken one.
            rng = np.random.default_rng([seed, epoch])
            optimiser.rate = recipe.learning_rate(dev_totals(curve))
            label = f"epoch {epoch}/{recipe.epochs}" if progress else None
            train_losses = train_epoch(optimiser, design, recipe, data.train, rng, label)
            dev_losses = _finite(mean_losses(weights, design, data.dev))
            share = len(data.dev.acts) / len(data.dev.ids)
            loss = joint_loss(dev_losses, design, recipe.balance * share)
            curve.append(
                {"rate": optimiser.rate, "train": train_losses, "dev": dev_losses, "loss": loss}
            )

            if chosen_epoch(curve) == epoch:
                best.update(_copy(weights))
            if checkpoint:
                save_checkpoint(checkpoint, changing, curve)
            after_epoch(curve)
    return Trained(best, chosen_epoch(curve), curve)


def train_epoch(
    optimiser: Optimiser,
    design: Design,
    recipe: Recipe,
    data: Encoded,
    rng: np.random.Generator,
    label: str | None = None,
) -> dict[str, float]:
    """Learn from every turn once. Return each task's mean loss."""
    batches = shuffled_turns(data.turns, recipe.batch, recipe.run, rng)
    drop = dropout(recipe.dropout, rng)
    totals: Counter[str] = Counter()
    # disable=None draws the bar on a terminal, and keeps it out of a log file.
    for turns in tqdm(batches, label, leave=False, unit="batch", disable=None if label else True):
        batch = make_batch(data, turns, design.history)
        if "both-texts" in design.additions:
            batch = hide_marks(batch, rng)
        if "word-dropout" in design.additions:
            batch = hide_words(batch, rng)
        totals.update(train_step(optimiser, design, batch, drop, recipe.clip, recipe.balance))
        if "weight-decay" in design.additions:
            decay(optimiser.weights, optimiser.rate / recipe.rate)
    optimiser.catch_up()
    return {task: total / len(batches) for task, total in totals.items()}


def train_step(
    optimiser: Optimiser,
    design: Design,
    batch: Batch,
    drop: Dropout,
    limit: float,
    balance: float = 1.0,
) -> dict[str, float]:
    """Move the optimiser's weights once, down the gradient of all the tasks' losses together."""
    rows, batch = narrow(batch)
    optimiser.catch_up(rows)
    used = {name: w[rows] if is_embedding(name) else w for name, w in optimiser.weights.items()}
    seen: dict[str, float] = {}

    def total_loss(weights: Weights) -> Any:
        losses = family(design).losses(weights, design, batch, drop)
        seen.update(_finite({task: float(getval(loss)) for task, loss in losses.items()}))
        return joint_loss(losses, design, balance * (len(batch.acts) / len(batch.turns.ids)))

    gradients = grad(total_loss)(used)
    optimiser.step({name: clip(gradient, limit) for name, gradient in gradients.items()}, rows)
    return seen


def joint_loss(losses: dict[str, Any], design: Design, weight: float) -> Any:
    """The tasks' mean losses as one. The bundled model weighs its own."""
    if design.additions or "recognition" not in losses:
        return sum(losses.values())
    return losses["segmentation"] + weight * losses["recognition"]


def dev_totals(curve: list[Epoch]) -> list[float]:
    return [epoch["loss"] for epoch in curve]


def chosen_epoch(curve: list[Epoch]) -> int:
    return 1 + int(np.argmin(dev_totals(curve)))


def _finite(losses: dict[str, float]) -> dict[str, float]:
    for task, loss in losses.items():
        if not np.isfinite(loss):
            raise UserError(
                f"training stopped: the {task} loss is {loss}; try a lower learning rate"
            )
    return losses


def _copy(weights: Weights) -> Weights:
    return {name: array.copy() for name, array in weights.items()}
