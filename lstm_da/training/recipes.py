"""The settings that a model is trained with. docs/training.md gives the reasons."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from lstm_da.errors import UserError
from lstm_da.models.design import Design
from lstm_da.models.family import family
from lstm_da.nn.cells import as_cell
from lstm_da.training.optimisers import OPTIMISERS


class Recipe(NamedTuple):
    name: str
    conversations: int | None  # how many to train on; None is all
    epochs: int
    embedding: int
    hidden: int
    layers: int
    dropout: float
    optimiser: Any  # "momentum", "adam", or a class of your own that works as those do
    rate: float
    schedule: str  # "halve" or "anneal": see `learning_rate`
    vocabulary: int = 10_000
    batch: int = 32  # turns
    run: int = 8  # consecutive turns
    clip: float = 0.5
    balance: float | None = 1.0  # see `joint_loss`
    history: int = 2

    def design(self, model: Any, history: int | None = None, cell: Any = "lstm") -> Design:
        """A model with this recipe's sizes. The model and the cell are names, files or objects."""
        model, history = family(model), self.history if history is None else history
        sizes = self.embedding, self.hidden, self.layers
        return Design(model, *sizes, history if model.has_history else 0, as_cell(cell))

    def joint_loss(
        self, losses: Mapping[str, Any], per_act: Collection[str], acts_a_word: float
    ) -> Any:
        """Loss weighting: from the tasks' mean losses to the one that training lowers.

        At a balance of 1 this is the sum of all the cross-entropies over the number of words, so
        that every prediction counts alike. None adds the means: an act then outweighs a word.
        """
        weight = 1 if self.balance is None else self.balance * acts_a_word
        return sum(weight * loss if task in per_act else loss for task, loss in losses.items())

    def learning_rate(self, dev_losses: Sequence[float]) -> float:
        """The rate for the next epoch, given the joint dev loss after each epoch so far."""
        if self.schedule == "halve":  # each time that the loss fails to beat its best
            stalls = sum(loss >= min(dev_losses[:i]) for i, loss in enumerate(dev_losses) if i)
            return self.rate / 2**stalls
        # Steady at first, then falling towards zero over the second half.
        return self.rate * min(1, (self.epochs - len(dev_losses)) / (self.epochs // 2 + 1))

    def resized(self, conversations: int | str | None, epochs: int | None) -> "Recipe":
        """The recipe with so many conversations, or "all", and epochs. None changes nothing."""
        count = None if conversations == "all" else int(conversations or 0) or self.conversations
        return self._replace(conversations=count, epochs=epochs or self.epochs)

    def described(self) -> dict[str, Any]:
        return self._asdict() | {"optimiser": getattr(self.optimiser, "__name__", self.optimiser)}

    def refuse_misspellings(self) -> None:
        for setting, known in {"optimiser": OPTIMISERS, "schedule": ("halve", "anneal")}.items():
            value = getattr(self, setting)
            if value not in known and not (setting == "optimiser" and isinstance(value, type)):
                raise UserError(f"a recipe's {setting} is {' or '.join(known)}, not {value!r}")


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
