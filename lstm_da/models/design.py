"""What the trainer is handed: a model, a cell and their sizes."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from numpy import ndarray

from lstm_da.models.inputs import Weights
from lstm_da.nn.cells import LSTM, Cell


class Family(NamedTuple):
    """A model at any size, as the functions that make it. docs/your-own.md describes each."""

    name: str
    new_weights: Callable[..., Weights]  # (rng, design, words, acts)
    losses: Callable[..., dict[str, ndarray]]  # (weights, design, batch, drop)
    predict: Callable[..., Any]  # (weights, design, turns, memory)
    act_logits: Callable[..., ndarray] | None = None  # (weights, design, batch)
    sharing: Sequence[tuple[str, str]] = ()  # a row like those of the sharing table
    per_act: Collection[str] = ("recognition",)  # the losses that are not means over words
    has_history: bool = True
    extend_batch: Callable[..., Any] = lambda batch, data, turns, rng: batch
    after_step: Callable[..., None] = lambda weights, share_of_rate: None
    exact_gradient: bool = True  # False if it stops or alters a gradient on purpose
    end_probabilities: Callable[..., ndarray] | None = None  # (weights, design, turns)


class Design(NamedTuple):
    """Everything about a network that is not a weight."""

    model: Family
    embedding: int
    hidden: int
    layers: int
    history: int  # how many earlier segments the classifier sees
    cell: Cell = LSTM

    def described(self) -> dict[str, Any]:
        """Its sizes, and the names of its model and cell."""
        return self._asdict() | {"model": self.model.name, "cell": self.cell.name}

    def __repr__(self) -> str:
        return f"Design({', '.join(f'{k}={value!r}' for k, value in self.described().items())})"
