"""`lstm-da train`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

from lstm_da.cli import options
from lstm_da.cli.options import CELL, HISTORY_HELP, MODEL, at_least
from lstm_da.corpus.dialog import Conversation, count_acts
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.vocabulary import Vocabulary, build_vocabulary
from lstm_da.errors import UserError, note, reporting_errors
from lstm_da.experiments.tables import title
from lstm_da.files import require_replaceable
from lstm_da.models import best
from lstm_da.models.design import Design
from lstm_da.saving import fine_tuning
from lstm_da.saving.archive import read_archive
from lstm_da.saving.transfer import transfer
from lstm_da.saving.weights import BUNDLED, as_model, load_weights
from lstm_da.scoring import scores
from lstm_da.trained_model import Model
from lstm_da.training import PAPER, QUICK, Recipe, evaluate, evaluate_baseline, prepare, train
from lstm_da.training.dataset import Dataset, provenance
from lstm_da.training.loop import State, begin
from lstm_da.views.table import markdown, strict_table

RECIPES = {"quick": QUICK, "paper": PAPER, "best": best.RECIPE}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_training(parser)
    add("--recipe", choices=RECIPES, default="quick")
    add("--model", metavar=MODEL, help="needed unless --init or --recipe best says")
    add("--cell", metavar=CELL, help="default: lstm, or that of --init")
    add("--history", type=at_least(0), metavar="K", help=HISTORY_HELP)
    add("--seed", type=at_least(0), default=0, metavar="N")
    add("--init", metavar="FILE.npz|bundled", help="start from this trained model")
    add("--all", action="store_true", help="hold no conversation out for dev or test")
    add("--out", type=Path, required=True, metavar="FILE.npz")


def run(arguments: Namespace) -> None:
    # Refuse now, and not after an hour's training.
    require_replaceable(arguments.out, "our weights", partial(read_archive, kind="weights"))
    old = None
    if arguments.init:  # --model and --cell name the new model, and also open an old one of yours
        path = BUNDLED if arguments.init == "bundled" else Path(arguments.init)
        old = Model(*load_weights(path, arguments.model, arguments.cell, only_if_needed=True))
    recipe, design = _recipe_and_design(arguments, old)
    data, has_dev = _dataset(arguments, recipe, design, old)

    seed = arguments.seed
    start = transfer(old, design, data.vocabulary, seed) if old else None
    state = begin(data, design, recipe, seed, start)
    # disable=None draws the bar on a terminal, and keeps it out of a log file.
    bar = partial(tqdm, leave=False, unit="batch", disable=None)
    with reporting_errors(design.title):
        trained = train(data, design, recipe, seed, state=state, progress=bar, after_epoch=_log)

    training = provenance(data, recipe, seed) | {"epoch": trained.epoch, "curve": trained.curve}
    if old:
        training = fine_tuning.continued(old.training, training)
    model = Model(trained.weights, design, data.vocabulary, training)
    model.save(arguments.out)
    print(
        f"Trained on {len(data.train.names)} of the {data.available} training conversations of "
        f"{data.corpus}; epoch {trained.epoch} is saved in {arguments.out}."
    )
    if has_dev:
        _print_scores(model, data)
    else:
        print("No dev conversation is held out, so there are no scores.")


def _recipe_and_design(arguments: Namespace, old: Model | None) -> tuple[Recipe, Design]:
    recipe = RECIPES[arguments.recipe]
    if arguments.all:
        recipe = recipe._replace(conversations=None)
    changes = options.recipe_changes(arguments)
    recipe = recipe._replace(**changes)

    model, cell = arguments.model, arguments.cell
    history = changes.get("history") if arguments.history is None else arguments.history
    if arguments.recipe == "best":
        if model not in (None, "3", "best") or cell not in (None, "lstm"):
            raise UserError(
                "the recipe best is a Model 3 of LSTMs: give no other --model or --cell"
            )
        model = "best"
    if old is None:
        if model is None:
            raise UserError("say which model to train: --model 1, 2, 3, single-step or FILE.py")
        return recipe, recipe.design(as_model(model), history, cell or "lstm")

    recipe, design = fine_tuning.design_like(old.design, recipe, model, history, cell)
    for size in changes.keys() & {"embedding", "hidden", "layers"}:
        if changes[size] != getattr(design, size):
            raise UserError(f"--init keeps the model's {size}, {getattr(design, size)}")
    recipe = recipe._replace(**changes)  # a rate that was asked for is not lowered
    if not fine_tuning.same_kind(design, old.design):
        kind = f"{title(old.design.model.name)}, {old.design.cell.name}"
        note(f"{arguments.init} is another kind ({kind}): taking the parts that fit")
    return recipe, design


def _dataset(
    arguments: Namespace, recipe: Recipe, design: Design, old: Model | None
) -> tuple[Dataset, bool]:
    """The data, and whether its dev conversations are really held out."""
    corpus = load_corpus(arguments.corpus, hold_out=not arguments.all)
    kept = fine_tuning.kept_acts(old.vocabulary.acts, corpus.train) if old else ()
    if arguments.all:
        corpus = corpus._replace(train=corpus.train + corpus.dev + corpus.test, dev=[], test=[])
    elif old and not corpus.came_split:
        corpus = fine_tuning.with_every_act(corpus, kept)
    calls = corpus.train[: recipe.conversations]

    text = arguments.text or (old.text if old else "plain")
    seen_in_training = best.training_text(text) if design.model == best.MODEL else text
    vocabulary = build_vocabulary(calls, recipe.vocabulary, seen_in_training)
    dev = fine_tuning.unseen(corpus.dev, {"trained_on": [call.fingerprint() for call in calls]})
    if old:
        vocabulary = fine_tuning.extend_vocabulary(old.vocabulary, vocabulary, kept)
        _say_which_acts(old.vocabulary, vocabulary, calls)
        dev = fine_tuning.unseen(dev, old.training)

    # With no dev set, the loss on some training conversations has to choose the epoch.
    corpus = corpus._replace(dev=dev or calls[:30], test=calls[:1])
    return prepare(corpus, recipe, text, vocabulary), bool(dev)


def _say_which_acts(old: Vocabulary, new: Vocabulary, calls: Sequence[Conversation]) -> None:
    uses = count_acts(calls)
    kept = f"Kept {sum(act in new.acts for act in old.acts)} of the model's {len(old.acts)} acts"
    if not set(old.acts) <= set(new.acts):
        kept += ", as yours are another scheme"
    added = ", ".join(f"{act!r} ({uses[act]})" for act in new.acts if act not in old.acts)
    note(f"{kept}. Added, with their segments: {added or 'none'}.")


def _print_scores(model: Model, data: Dataset) -> None:
    counts = evaluate(model.weights, model.design, data.dev)
    baseline = evaluate_baseline(data.dev)
    systems = {
        "this model": scores(counts.values()),
        f"never split, always {data.vocabulary.acts[0]}": scores(baseline.values()),
    }
    print(f"On {len(data.dev.names)} of its dev conversations, {data.text} text, strict rule:\n")
    print(markdown(strict_table(systems)))


def _log(state: State) -> None:
    losses = ", ".join(f"{task} {loss:.3f}" for task, loss in state.curve[-1]["dev"].items())
    note(f"epoch {len(state.curve)}: dev loss: {losses}")
