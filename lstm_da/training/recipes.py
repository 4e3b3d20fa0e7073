"""The settings that a model is trained with. docs/training.md gives the reasons."""

from collections.abc import Sequence
from typing import NamedTuple

from lstm_da.models.inputs import Design


class Recipe(NamedTuple):
    name: str
    conversations: int | None  # how many to train on; None is all
    epochs: int
    embedding: int
    hidden: int
    layers: int
    dropout: float
    optimiser: str  # "momentum" or "adam"
    rate: float
    schedule: str  # "halve" or "anneal": see `learning_rate`
    vocabulary: int = 10_000
    batch: int = 32  # turns
    run: int = 8  # consecutive turns
    clip: float = 0.5
    balance: float = 1.0  # how many words' predictions one act's counts for in the loss
    additions: tuple[str, ...] = ()  # see docs/model-card.md

    def resized(self, conversations: int | str | None, epochs: int | None) -> "Recipe":
        """The recipe with so many conversations, or "all", and epochs. None changes nothing."""
        count = None if isinstance(conversations, str) else conversations or self.conversations
        return self._replace(conversations=count, epochs=epochs or self.epochs)

    def design(self, model: str, history: int | None = None) -> Design:
        if model == "single-step":
            history = 0
        elif history is None:
            history = 5 if self.name == "best" else 2
        return Design(model, self.embedding, self.hidden, self.layers, history, self.additions)

    def learning_rate(self, dev_losses: Sequence[float]) -> float:
        """The rate for the next epoch, given the total dev loss after each epoch so far."""
        if self.schedule == "halve":  # each time that the loss fails to beat its best
            stalls = sum(loss >= min(dev_losses[:i]) for i, loss in enumerate(dev_losses) if i)
            return self.rate / 2**stalls
        # Steady at first, then falling towards zero over the second half.
        return self.rate * min(1, (self.epochs - len(dev_losses)) / (self.epochs // 2 + 1))


PAPER = Recipe(
    "paper",
    conversations=None,
    epochs=20,
    embedding=200,
    hidden=100,
    layers=2,
    dropout=0.5,
    optimiser="momentum",
    rate=1.0,
    schedule="halve",
)
QUICK = Recipe(
    "quick",
    conversations=100,
    epochs=7,
    embedding=64,
    hidden=96,
    layers=1,
    dropout=0.35,
    optimiser="adam",
    rate=0.004,
    schedule="anneal",
    batch=48,
)
BEST = Recipe(
    "best",
    conversations=None,
    epochs=10,
    embedding=80,
    hidden=128,
    layers=2,
    dropout=0.25,
    optimiser="adam",
    rate=0.0025,
    schedule="anneal",
    batch=64,
    run=16,
    additions=(
        "echoes",
        "markup",
        "word-acts",
        "tagger-weight",
        "surest-cuts",
        "turn-states",
        "second-reading",
        "pooling",
        "speaker",
        "shortcut",
        "both-texts",
        "word-dropout",
        "weight-decay",
    ),
)
RECIPES = {recipe.name: recipe for recipe in (QUICK, PAPER, BEST)}
