"""Run a model's forward pass, and keep every operation in it.

Autograd builds a graph of the operations in order to train. By reading that graph we can look
inside any model, yours too, without knowing how it was put together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from autograd.core import backward_pass
from autograd.extend import VJPNode
from autograd.tracer import new_box, notrace_primitives, trace_stack
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.models.inputs import Batch
from lstm_da.models.sharing import is_embedding
from lstm_da.nn.layers import SomeRows, no_dropout
from lstm_da.saving.weights import Stored
from lstm_da.training.batches import Encoded, batch_for


class Unexplainable(UserError):
    """The model is not of a kind that the page can show."""


class Operation(VJPNode):
    """A node of autograd's graph that also remembers what went in and what came out."""

    def __init__(
        self, output: Any, function: Any, inputs: Any, named: Any, traced: Any, parents: Any
    ) -> None:
        super().__init__(output, function, inputs, named, traced, parents)
        self.output, self.inputs = output, inputs
        self.function = named.get("forward", function)  # see nn/by_hand.py
        self.log: list[Operation] = parents[0].log
        self.log.append(self)

    def initialize_root(self) -> None:
        super().initialize_root()
        self.log = []

    def is_call_of(self, function: Callable[..., Any]) -> bool:
        return self.function is getattr(function, "__wrapped__", None) or self.function is function


notrace_primitives[Operation] = notrace_primitives[VJPNode]  # argmax and its like have no slope


@dataclass
class RowPerWord(SomeRows):
    """Stands in for an embedding, so that a word said twice gets two separate gradients."""

    def find(self, ids: ndarray) -> ndarray:
        places = np.arange(self.numbers.size).reshape(self.numbers.shape)
        for columns in (slice(None), *range(len(places.T))):
            if np.array_equal(ids, self.numbers[:, columns]):
                return places[:, columns]
        raise Unexplainable("it does not look up the words of its batch in their order")


class Trace(NamedTuple):
    model: Stored
    batch: Batch
    operations: list[Operation]  # in the order in which they ran

    def name_of(self, array: Any) -> str:
        """The name of this array among the weights, if it is one of them."""
        return next((name for name, own in self.model.weights.items() if own is array), "")


def trace_losses(model: Stored, data: Encoded) -> Trace:
    """Give the model all of these turns as one batch, as training would, but with no dropout."""
    batch = batch_for(model.design, data, np.arange(data.turns))
    ids, weights, root = batch.turns.ids, dict(model.weights), Operation.new_root()
    with trace_stack.new_trace() as level:
        # Each word's embedding is multiplied by 1. The gradient of that 1 is the embedding's
        # gradient times the embedding, summed: gradient times input.
        ones = new_box(np.ones(len(ids), np.float32), level, root)
        for name in filter(is_embedding, weights):
            rows = ones[:, None, None] * weights[name][ids]  # (N, a word and its mark, E)
            weights[name] = RowPerWord(ids, rows.reshape(ids.size, -1))  # type: ignore[assignment]
        model.design.model.losses(weights, model.design, batch, no_dropout)
    return Trace(model, batch, root.log)


def gradient_times_input(operation: Operation, doutput: ndarray) -> ndarray:
    """Send a gradient back from an operation's output to the words, (N,).

    Autograd only finds the way. Through each LSTM, it is `backward` in nn/lstm.py that runs.
    """
    return backward_pass(doutput, operation)
