"""What each of the recipe `best`'s additions is worth on dev: train with it, and without.

python benchmarks/ablation.py SWDA [--size small|full] [--without NAME[+NAME] ...]
                                   [--conversations N] [--epochs N] [--seeds N] [--repeats N]
                                   [--jobs N] [--out FILE]

--repeats trains the whole recipe with that many further seeds, which shows the noise.
The file is written again as each run ends.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.sources import load_corpus
from lstm_da.files import DATA, write_json
from lstm_da.scoring import scores
from lstm_da.training.batches import Encoded, encode
from lstm_da.training.dataset import Dataset, prepare
from lstm_da.training.evaluation import evaluate, mean_losses
from lstm_da.training.loop import train
from lstm_da.training.recipes import BEST, Recipe

SMALL = BEST._replace(conversations=300, embedding=48, hidden=64, batch=48, rate=0.0035, epochs=8)
SIZES = {"small": SMALL, "full": BEST}
DECODING = "surest-cuts"  # it changes no weight, so it needs no training of its own


def without(names: str, recipe: Recipe) -> Recipe:
    return recipe._replace(
        additions=tuple(name for name in recipe.additions if name not in names.split("+"))
    )


def made_ready(corpus: Corpus, recipe: Recipe) -> tuple[Dataset, dict[str, Encoded]]:
    """What to train on, and all of dev as each kind of text."""
    watched = corpus.dev[:20] if recipe.conversations else corpus.dev  # to choose an epoch by
    data = prepare(corpus._replace(dev=watched), recipe)
    texts = ("plain", "punctuated")
    return data, {text: encode(corpus.dev, data.vocabulary, text) for text in texts}


def dev_scores(
    left_out: str, seed: int, recipe: Recipe, data: Dataset, dev: dict[str, Encoded]
) -> list[dict[str, Any]]:
    """Train once, and score the whole of dev as each kind of text."""
    recipe = without(left_out, recipe)
    weights = train(data, recipe.design("3"), recipe, seed).weights
    runs = []
    with threadpool_limits(1):  # on a busy machine, two BLAS threads mostly wait for each other
        # Without its weight, the tagger's loss is on the same scale in every run.
        losses = mean_losses(weights, without("tagger-weight", recipe).design("3"), dev["plain"])
        for name in [left_out] if left_out else ["", DECODING]:
            design = without(name, recipe).design("3")
            found = {text: scores(evaluate(weights, design, dev[text]).values()) for text in dev}
            runs.append({"without": name, "seed": seed, "losses": losses, **found})
    print(runs, file=sys.stderr)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    parser.add_argument("--size", choices=SIZES, default="small")
    parser.add_argument("--without", nargs="+", default=BEST.additions)
    parser.add_argument("--conversations", type=int)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    if unknown := set("+".join(arguments.without).split("+")) - set(BEST.additions):
        parser.error(f"not among the additions: {', '.join(sorted(unknown))}")

    corpus = load_corpus(arguments.corpus)
    recipe = SIZES[arguments.size].resized(arguments.conversations, arguments.epochs)
    plan = [("", seed) for seed in range(arguments.seeds + arguments.repeats)]
    plan += product([n for n in arguments.without if n != DECODING], range(arguments.seeds))
    jobs = (
        delayed(dev_scores)(name, seed, recipe, *made_ready(corpus, without(name, recipe)))
        for name, seed in plan
    )
    out = arguments.out or DATA / "results" / "bundled" / f"ablation-{arguments.size}.json"
    runs = []
    for finished in Parallel(arguments.jobs, return_as="generator")(jobs):
        runs += finished
        write_json(out, {"recipe": recipe._asdict(), "runs": runs})


if __name__ == "__main__":
    main()
