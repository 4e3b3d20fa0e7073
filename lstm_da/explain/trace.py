"""Run a model's forward pass, and keep every operation in it.

Autograd builds a graph of the operations in order to train. By reading that graph we can look
inside any model, yours too, without knowing how it was put together.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from autograd.core import backward_pass
from autograd.extend import VJPNode
from autograd.numpy.numpy_boxes import ArrayBox
from autograd.tracer import new_box, notrace_primitives, trace_stack
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.models.inputs import Batch
from lstm_da.models.sharing import is_embedding
from lstm_da.nn.layers import embed, no_dropout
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
        if not parents[0].parents:  # it reads an embedding
            self.vjp = self._times_input

    def initialize_root(self) -> None:
        super().initialize_root()
        self.log = []

    def _times_input(self, dx: ndarray) -> tuple[ndarray]:
        """Gradient times input for each word, in place of the gradient of the whole table."""
        return ((dx * self.output).reshape(len(dx), -1).sum(axis=1),)

    def is_call_of(self, function: Callable[..., Any]) -> bool:
        return self.function is getattr(function, "__wrapped__", None) or self.function is function


notrace_primitives[Operation] = notrace_primitives[VJPNode]  # argmax and its like have no slope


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
    weights, root = dict(model.weights), Operation.new_root()
    with trace_stack.new_trace() as level:
        for name in filter(is_embedding, weights):
            weights[name] = new_box(weights[name], level, root)
        model.design.model.losses(weights, model.design, batch, no_dropout)
    for operation in root.log:
        if root in operation.parents and not _looks_up(operation, batch.turns.ids):
            raise Unexplainable("it does not look up the words of its batch in their order")
    return Trace(model, batch, root.log)


def _looks_up(operation: Operation, ids: ndarray) -> bool:
    if not (operation.is_call_of(embed) or operation.is_call_of(ArrayBox.__getitem__)):
        return False
    return any(np.array_equal(operation.inputs[1], columns) for columns in (ids, *ids.T))


def gradient_times_input(operation: Operation, doutput: ndarray) -> ndarray:
    """Send a gradient back from an operation's output to the words, (N,).

    Autograd only finds the way. Through each LSTM, it is `backward` in nn/lstm.py that runs.
    """
    return backward_pass(doutput, operation)
