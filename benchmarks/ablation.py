"""What each of the recipe `best`'s additions is worth on dev: train a small run without it.

python benchmarks/ablation.py SWDA [--conversations N] [--seeds N] [--jobs N]
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.sources import load_corpus
from lstm_da.files import DATA, write_json
from lstm_da.scoring import scores
from lstm_da.training.batches import encode
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import evaluate
from lstm_da.training.loop import train
from lstm_da.training.recipes import BEST, Recipe

# A third of the data for a third of the weights, so that it overfits about as the full model does.
SMALL = BEST._replace(embedding=48, hidden=64, dropout=0.25, batch=48, rate=0.0035, epochs=8)
HISTORY = 3
DECODING = "surest-cuts"  # it changes no weight, so it needs no training of its own


def without(name: str, recipe: Recipe) -> Recipe:
    return recipe._replace(additions=tuple(a for a in recipe.additions if a != name))


def dev_scores(left_out: str, seed: int, corpus: Corpus, recipe: Recipe) -> list[dict[str, Any]]:
    """Train once, and score the whole of dev as plain and as punctuated text."""
    recipe = without(left_out, recipe)
    data = prepare(corpus._replace(dev=corpus.dev[:20]), recipe)  # enough to choose an epoch
    weights = train(data, recipe.design("3", HISTORY), recipe, seed).weights
    runs = []
    for name in [left_out] if left_out else ["", DECODING]:
        design, run = without(name, recipe).design("3", HISTORY), {"without": name, "seed": seed}
        for text in ("plain", "punctuated"):
            dev = encode(corpus.dev, data.vocabulary, text)
            run[text] = scores(evaluate(weights, design, dev).values())
        runs.append(run)
    print(runs, file=sys.stderr)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    parser.add_argument("--conversations", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path, default=DATA / "results" / "bundled" / "ablation.json")
    arguments = parser.parse_args()

    corpus, recipe = load_corpus(arguments.corpus), SMALL.resized(arguments.conversations, None)
    jobs = (
        delayed(dev_scores)(name, seed, corpus, recipe)
        for seed in range(arguments.seeds)
        for name in ("", *recipe.additions)
        if name != DECODING
    )
    runs = [run for some in Parallel(arguments.jobs)(jobs) for run in some]
    write_json(arguments.out, {"recipe": recipe._asdict(), "runs": runs})


if __name__ == "__main__":
    main()
