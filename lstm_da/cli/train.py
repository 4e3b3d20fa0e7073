"""`lstm-da train`"""

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from lstm_da.corpus.dialog import Conversation, Corpus, count_acts
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.errors import UserError
from lstm_da.experiments.tables import title
from lstm_da.files import require_replaceable
from lstm_da.models import best
from lstm_da.models.design import Design
from lstm_da.nn.cells import LSTM
from lstm_da.saving.archive import read_archive
from lstm_da.saving.transfer import extend_vocabulary, kept_acts, transfer, with_every_act
from lstm_da.saving.weights import load_weights
from lstm_da.scoring import scores
from lstm_da.selfcheck import try_out
from lstm_da.tagging.model import BUNDLED, Model
from lstm_da.training.dataset import prepare, provenance
from lstm_da.training.evaluation import evaluate, evaluate_baseline
from lstm_da.training.loop import State, begin, train
from lstm_da.training.recipes import PAPER, QUICK, Recipe
from lstm_da.views.table import markdown, strict_table

RECIPES = {recipe.name: recipe for recipe in (QUICK, PAPER, best.RECIPE)}


def run(arguments: Namespace) -> None:
    # Refuse now, and not after an hour's training.
    require_replaceable(arguments.out, "our weights", partial(read_archive, kind="weights"))
    old = None
    if arguments.init:  # --model and --cell name the new model, and also open an old one of yours
        path = BUNDLED if arguments.init == "bundled" else Path(arguments.init)
        old = Model(*load_weights(path, arguments.model, arguments.cell, only_if_needed=True))
    recipe, design = _recipe_and_design(arguments, old)
    try_out(design)
    text = arguments.text or (old.text if old else "plain")

    corpus = load_corpus(arguments.corpus, hold_out=not arguments.all)
    kept = kept_acts(old.vocabulary.acts, corpus.train) if old else ()
    corpus, also = _conversations(corpus, arguments, kept)
    calls = corpus.train[: recipe.conversations]
    seen = best.training_text(text) if design.model == best.MODEL else text
    vocabulary = build_vocabulary(calls, recipe.vocabulary, seen)
    if old:
        vocabulary = extend_vocabulary(old.vocabulary, vocabulary, kept)
        _say_which_acts(old.vocabulary.acts, vocabulary.acts, calls)
    held_out = bool(corpus.dev)
    # With no dev set, the loss on some training conversations has to choose the epoch.
    dev = corpus.dev or calls[:30]
    data = prepare(corpus._replace(dev=dev, test=dev[:1]), recipe, text, vocabulary)
    del corpus, calls, dev  # the arrays are a small fraction of their size

    start = transfer(old, design, vocabulary, arguments.seed) if old else None
    state = begin(data, design, recipe, arguments.seed, start)
    # disable=None draws the bar on a terminal, and keeps it out of a log file.
    bar = partial(tqdm, leave=False, unit="batch", disable=None)
    weights, epoch, curve = train(
        data, design, recipe, arguments.seed, state=state, progress=bar, after_epoch=_log
    )
    training = provenance(data, recipe, arguments.seed) | {"epoch": epoch, "curve": curve}
    if old:
        training["started_from"] = old.training
        also += old.training.get("also_trained_on", [])
    Model(weights, design, vocabulary, training | {"also_trained_on": also}).save(arguments.out)

    print(
        f"Trained on {len(data.train.names)} of the {data.available} training conversations of "
        f"{data.corpus}; epoch {epoch} is saved in {arguments.out}."
    )
    if not held_out:
        print("No dev conversation is held out, so there are no scores.")
        return
    counts = {"this model": evaluate(weights, design, data.dev)}
    counts[f"never split, always {vocabulary.acts[0]}"] = evaluate_baseline(data.dev)
    print(f"On {len(data.dev.names)} of its dev conversations, {text} text, strict rule:\n")
    print(markdown(strict_table({name: scores(c.values()) for name, c in counts.items()})))


def _conversations(
    corpus: Corpus, arguments: Namespace, known: Sequence[str]
) -> tuple[Corpus, list[str]]:
    """The corpus, and the fingerprints of what `evaluate` would wrongly take to be held out."""
    moved = []
    if arguments.all:
        moved = corpus.train + corpus.dev + corpus.test
        corpus = corpus._replace(train=moved, dev=[], test=[])
    elif arguments.init and not corpus.came_split:
        corpus, moved = with_every_act(corpus, known)
        for call in moved:
            print(f"Training on {call.name!r} too: it has an act of its own.", file=sys.stderr)
    return corpus, [call.fingerprint() for call in moved]


def _say_which_acts(old: Sequence[str], new: Sequence[str], calls: Sequence[Conversation]) -> None:
    uses = count_acts(calls)
    kept = f"Kept {sum(act in new for act in old)} of the model's {len(old)} acts"
    if not set(old) <= set(new):
        kept += ", as yours are another scheme"
    added = ", ".join(f"{act!r} ({uses[act]})" for act in new if act not in old)
    print(f"{kept}. Added, with their segments: {added or 'none'}.", file=sys.stderr)


def _model_and_cell(arguments: Namespace, old: Model | None) -> tuple[Any, Any]:
    """What was asked for, or else what the old model was. The bundled model counts as a Model 3."""
    model, cell = arguments.model, arguments.cell or (old.design.cell if old else LSTM)
    could_be_best = model in (None, "3") and cell in (LSTM, "lstm")
    was_best = old is not None and old.design.model == best.MODEL
    if could_be_best and (arguments.recipe == "best" or was_best):
        return best.MODEL, cell
    if arguments.recipe == "best":
        raise UserError("the recipe best is a Model 3 of LSTMs: give no other --model or --cell")
    if model:
        return model, cell
    if old:
        return "3" if was_best else old.design.model, cell
    raise UserError("say which model to train: --model 1, 2, 3, single-step or FILE.py")


def _recipe_and_design(arguments: Namespace, old: Model | None) -> tuple[Recipe, Design]:
    model, cell = _model_and_cell(arguments, old)
    conversations = arguments.conversations or ("all" if arguments.all else None)
    recipe = RECIPES[arguments.recipe].resized(conversations, arguments.epochs)
    usual_balance = (best.RECIPE if model is best.MODEL else recipe).balance
    recipe = recipe._replace(balance=getattr(arguments, "balance", usual_balance))
    if old is None:
        return recipe, recipe.design(model, arguments.history, cell)

    was = old.design
    recipe = recipe._replace(embedding=was.embedding, hidden=was.hidden, layers=was.layers)
    if was.model.has_history:
        recipe = recipe._replace(history=was.history)
    design = recipe.design(model, arguments.history, cell)
    if (design.model.name, design.cell.name) == (was.model.name, was.cell.name):
        return recipe._replace(rate=recipe.rate / 4), design  # smaller steps, to forget less
    kind = f"{title(was.model.name)}, {was.cell.name}"
    print(f"{arguments.init} is another kind ({kind}): taking the parts that fit", file=sys.stderr)
    return recipe, design


def _log(state: State) -> None:
    losses = ", ".join(f"{task} {loss:.3f}" for task, loss in state.curve[-1]["dev"].items())
    print(f"epoch {len(state.curve)}: dev loss: {losses}", file=sys.stderr)
