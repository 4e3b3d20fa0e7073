"""Sparse updates: touch only the embedding rows that a batch uses. This serves speed alone.

A batch holds a few hundred of the 10,000 words. Under momentum the result is that of updating
every row. Under Adam a row rests until its word comes again, which is known as lazy Adam.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Batch, Weights
from lstm_da.models.sharing import is_embedding
from lstm_da.nn.layers import SomeRows
from lstm_da.training.optimisers import MOMENTUM, Momentum, Optimiser


class UsedRows:
    """Shows an optimiser one batch's rows at a time. Call `catch_up` at the end of the epoch."""

    def __init__(self, optimiser: Optimiser) -> None:
        self.optimiser = optimiser
        # For each row of each embedding, the step up to which it has been brought.
        self.reached = {
            name: np.full(len(array), optimiser.steps)
            for name, array in optimiser.weights.items()
            if is_embedding(name)
        }

    @contextmanager
    def only(self, batch: Batch) -> Iterator[Callable[[Weights], dict[str, Any]]]:
        """Cut the embeddings down for one step. Yields what makes them look whole to a model."""
        rows = np.union1d(batch.turns.ids, batch.sentences.ids)
        groups = [self.optimiser.weights, *self.optimiser.state.values()]
        wholes = [(group, name, group[name]) for group in groups for name in self.reached]
        self.catch_up(rows)
        for group, name, whole in wholes:
            group[name] = whole[rows]
        try:
            yield lambda weights: {
                name: SomeRows(rows, weights[name]) if name in self.reached else weights[name]
                for name in weights
            }
        finally:
            for group, name, whole in wholes:
                whole[rows], group[name] = group[name], whole
        for reached in self.reached.values():
            reached[rows] = self.optimiser.steps

    def catch_up(self, rows: ndarray | slice = slice(None)) -> None:
        """With no gradient a row still coasts: in k steps it goes m + m² + ... + m^k velocities."""
        optimiser, m = self.optimiser, MOMENTUM
        for name, reached in self.reached.items() if isinstance(optimiser, Momentum) else ():
            table, velocity = optimiser.weights[name], optimiser.state["velocity"][name]
            left = (m ** (optimiser.steps - reached[rows, None])).astype(table.dtype)
            table[rows] -= optimiser.rate * m * (1 - left) / (1 - m) * velocity[rows]
            velocity[rows] *= left
            reached[rows] = optimiser.steps
