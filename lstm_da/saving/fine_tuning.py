"""Fine-tuning: what to train when starting from a trained model, and on which words and acts."""

from collections.abc import Sequence
from typing import Any

from lstm_da.corpus.dialog import Conversation, Corpus, count_acts
from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.errors import note
from lstm_da.models import best
from lstm_da.models.design import Design
from lstm_da.saving.weights import as_model
from lstm_da.training import Recipe


def design_like(
    old: Design, recipe: Recipe, model: Any = None, history: int | None = None, cell: Any = None
) -> tuple[Recipe, Design]:
    """The old model's sizes, and its model, history and cell unless others are given."""
    cell = cell or old.cell
    if old.model == best.MODEL and model in (None, "3"):
        # The bundled model is a Model 3 with additions, and they work with an LSTM alone.
        model = best.MODEL if cell in (old.cell, "lstm") else "3"

    recipe = recipe._replace(embedding=old.embedding, hidden=old.hidden, layers=old.layers)
    if old.model.has_history:
        recipe = recipe._replace(history=old.history)
    design = recipe.design(as_model(model or old.model), history, cell)
    if same_kind(design, old):
        recipe = recipe._replace(rate=recipe.rate / 4)  # smaller steps, to forget less
    return recipe, design


def same_kind(a: Design, b: Design) -> bool:
    return a.model.name == b.model.name and a.cell.name == b.cell.name


def kept_acts(old: tuple[str, ...], calls: Sequence[Conversation]) -> tuple[str, ...]:
    """The model's acts, or none if these conversations plainly follow another scheme.

    They do if the model knows fewer than half of their acts, on fewer than half of the segments.
    """
    uses = count_acts(calls)
    known = [count for act, count in uses.items() if act in old]
    another_scheme = len(known) < len(uses) / 2 and sum(known) < uses.total() / 2
    return () if another_scheme else old


def extend_vocabulary(old: Vocabulary, new: Vocabulary, kept: tuple[str, ...]) -> Vocabulary:
    """The old words and then the new ones; the new acts and then those that are kept."""
    words = tuple(dict.fromkeys(old.words + new.words))
    acts = tuple(dict.fromkeys(new.acts + kept))
    return Vocabulary(words, acts, new.text)


def with_every_act(corpus: Corpus, known: Sequence[str]) -> Corpus:
    """Train first on the conversations that bring a new act, even those that were held out."""
    acts = set(known)
    needed = []
    for call in corpus.train + corpus.test + corpus.dev:
        acts_here = {segment.act for segment in call.segments}
        if not acts_here <= acts:
            acts |= acts_here
            needed.append(call)
            if call not in corpus.train:
                note(f"Training on {call.name!r} too: it has an act of its own.")

    spare = [call for call in corpus.train if call not in needed]
    dev = [call for call in corpus.dev if call not in needed]
    test = [call for call in corpus.test if call not in needed]
    if spare and not dev:  # something held out has to choose the epoch
        dev = [spare.pop()]
    return corpus._replace(train=needed + spare, dev=dev, test=test)


def unseen(calls: Sequence[Conversation], training: dict[str, Any]) -> list[Conversation]:
    """The conversations that a model with this record of training has never been trained on."""
    trained_on = set(training.get("trained_on", ()))
    return [call for call in calls if call.fingerprint() not in trained_on]


def continued(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The record of a training that began where `old` ended."""
    old = dict(old)
    trained_on = dict.fromkeys([*old.pop("trained_on", ()), *new["trained_on"]])
    return new | {
        "started_from": old,
        "trained_on": list(trained_on),
        "trained_on_others": old.get("trained_on_others", False),
    }
