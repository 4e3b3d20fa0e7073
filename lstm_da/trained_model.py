"""A trained model at work on new conversations, whole or one turn at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lstm_da.saving.weights import BUNDLED, Stored, load_weights, save_weights
from lstm_da.tagging.listener import Listener, Tagged

if TYPE_CHECKING:
    from lstm_da.explain.page import Page


class Model(Stored):
    """Weights, with the design and vocabulary that they belong to."""

    @property
    def text(self) -> str:
        """The `--text` setting that it was trained for."""
        return self.training.get("text", self.vocabulary.text)

    def tag(self, turns: Iterable[Any]) -> Tagged:
        """Cut and label one conversation, given as (speaker, text) for each turn.

        A turn may also be a dict with those two keys.
        """
        return self.listen().hear_all(turns)

    def label(self, turns: Iterable[tuple[str, Iterable[str]]]) -> Tagged:
        """Label a conversation that is already cut, given as (speaker, segments) for each turn."""
        return self.listen().label_all(turns)

    def explain(self, turns: Iterable[Any], name: str = "") -> "Page":
        """Look inside as it tags a few turns. A notebook shows the page, and `save` writes it."""
        # Imported here so that a model that only tags does not wait for them.
        from lstm_da.explain.explanation import explain
        from lstm_da.explain.page import Page

        return Page(explain(self, turns), name)

    def listen(self) -> Listener:
        """Begin a conversation that will arrive one turn at a time."""
        return Listener(self)

    def save(self, path: str | Path) -> None:
        save_weights(Path(path), self)

    def __repr__(self) -> str:
        return f"<Model: {self.design}, {len(self.vocabulary.acts)} acts>"


def load(path: str | Path | None = None, *, model: Any = None, cell: Any = None) -> Model:
    """The model in a weights file, or else the bundled one.

    A file holds no code. If it was trained with a model or a cell of your own, pass that again.
    """
    file = BUNDLED if path is None or path == "bundled" else Path(path)
    return Model(*load_weights(file, model, cell))
