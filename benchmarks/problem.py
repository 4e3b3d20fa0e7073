"""What the speed and memory benchmarks both train: Model 3, at the paper's sizes."""

from collections.abc import Callable

import numpy as np

from lstm_da.corpus.sources import load_corpus
from lstm_da.models import cascade
from lstm_da.models.inputs import Batch, Weights
from lstm_da.nn.layers import dropout
from lstm_da.training.batches import make_batch, shuffled_turns
from lstm_da.training.dataset import prepare
from lstm_da.training.loop import train_step
from lstm_da.training.optimisers import Momentum
from lstm_da.training.recipes import PAPER

DESIGN = PAPER.design("3")


def weights_and_batches(source: str, count: int | None = None) -> tuple[Weights, list[Batch]]:
    """New weights, and the first batches of an epoch, or all of them."""
    data, rng = prepare(load_corpus(source), PAPER), np.random.default_rng(0)
    weights = cascade.new_weights(rng, DESIGN, data.vocabulary.rows, len(data.vocabulary.acts))
    dealt = shuffled_turns(data.train.turns, PAPER.batch, PAPER.run, rng)[:count]
    return weights, [make_batch(data.train, turns, DESIGN.history) for turns in dealt]


def our_step(weights: Weights) -> Callable[[Batch], object]:
    """A function that trains these weights, in place, on one batch."""
    optimiser = Momentum(weights, PAPER.rate)
    drop = dropout(PAPER.dropout, np.random.default_rng(0))
    return lambda batch: train_step(optimiser, DESIGN, PAPER, batch, drop)
