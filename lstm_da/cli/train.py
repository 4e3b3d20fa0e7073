"""`lstm-da train`"""

import sys
from argparse import Namespace

from threadpoolctl import threadpool_limits

import lstm_da
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.errors import UserError
from lstm_da.files import require_writable
from lstm_da.model import Model
from lstm_da.scoring import scores
from lstm_da.training.dataset import prepare, provenance
from lstm_da.training.evaluation import evaluate, evaluate_baseline
from lstm_da.training.loop import Epoch, train
from lstm_da.training.recipes import RECIPES
from lstm_da.training.transfer import extend_vocabulary, recipe_for, transfer
from lstm_da.views.table import markdown, strict_table


def run(arguments: Namespace) -> None:
    require_writable(arguments.out)  # now, and not after an hour's training
    if arguments.out.exists() and arguments.out.stat().st_size and arguments.out.suffix != ".npz":
        raise UserError(f"{arguments.out}: exists, and is not an .npz file; choose another --out")
    old = lstm_da.load(arguments.init) if arguments.init else None
    recipe = RECIPES[arguments.recipe].resized(arguments.conversations, arguments.epochs)
    recipe = recipe._replace(balance=arguments.balance)
    model = arguments.model or (old.design.model if old else "3" if recipe.additions else None)
    if model is None:
        raise UserError("say which model to train: --model 1, 2, 3 or single-step")
    if old:
        recipe = recipe_for(old, recipe, model)
        if model != old.design.model:
            print(
                f"{arguments.init} is Model {old.design.model}: taking the parts that fit",
                file=sys.stderr,
            )
    if recipe.additions and model != "3":
        raise UserError(
            f"the recipe {recipe.name} builds on Model 3: give --model 3, or no --model"
        )
    history = old.design.history if old and arguments.history is None else arguments.history
    design = recipe.design(model, history)
    text = arguments.text or (old.text if old else "plain")

    corpus, vocabulary = load_corpus(arguments.corpus), None
    if old:
        new = build_vocabulary(corpus.train[: recipe.conversations], recipe.vocabulary)
        vocabulary = extend_vocabulary(old.vocabulary, new)
    data = prepare(corpus, recipe, text, vocabulary)
    del corpus  # the arrays are a small fraction of its size

    start = transfer(old, design, data.vocabulary, arguments.seed) if old else None
    weights, epoch, curve = train(
        data, design, recipe, arguments.seed, start=start, progress=True, after_epoch=_log
    )
    training = provenance(data, recipe, arguments.seed) | {"epoch": epoch, "curve": curve}
    if old:
        training["started_from"] = old.training
    Model(weights, design, data.vocabulary, training).save(arguments.out)

    with threadpool_limits(1):
        counts = {"this model": evaluate(weights, design, data.dev)}
    counts[f"never split, always {data.vocabulary.acts[0]}"] = evaluate_baseline(data.dev)
    print(
        f"Trained on {len(data.train.names)} of the {data.available} training conversations of "
        f"{data.corpus}; epoch {epoch} is saved in {arguments.out}.\n"
        f"On {len(data.dev.names)} of its dev conversations, {text} text, strict rule:\n"
    )
    print(markdown(strict_table({name: scores(c.values()) for name, c in counts.items()})))


def _log(curve: list[Epoch]) -> None:
    losses = ", ".join(f"{task} {loss:.3f}" for task, loss in curve[-1]["dev"].items())
    print(f"epoch {len(curve)}: dev loss: {losses}", file=sys.stderr)
