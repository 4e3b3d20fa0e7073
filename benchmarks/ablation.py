"""What each of the recipe `best`'s additions is worth on dev: train a small run without it.

python benchmarks/ablation.py SWDA [--conversations N] [--epochs N] [--seeds N]
"""

import argparse
import sys
from pathlib import Path

from joblib import Parallel, delayed

from lstm_da.corpus.sources import load_corpus
from lstm_da.files import DATA, write_json
from lstm_da.scoring import scores
from lstm_da.training.dataset import Dataset, prepare
from lstm_da.training.evaluation import evaluate
from lstm_da.training.loop import train
from lstm_da.training.recipes import BEST, Recipe

DECODING = "surest-cuts"  # it changes no weight, so it needs no training of its own


def dev_scores(left_out: str, data: Dataset, recipe: Recipe, seed: int) -> list[dict]:
    def without(name: str) -> Recipe:
        return recipe._replace(additions=tuple(a for a in recipe.additions if a != name))

    weights = train(data, without(left_out).design("3"), without(left_out), seed).weights
    runs = [
        {"without": name, "seed": seed}
        | scores(evaluate(weights, without(name).design("3"), data.dev).values())
        for name in ([left_out] if left_out else ["", DECODING])
    ]
    print(runs, file=sys.stderr)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    parser.add_argument("--conversations", type=int, default=40)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path, default=DATA / "results" / "bundled" / "ablation.json")
    arguments = parser.parse_args()

    corpus, recipe = (
        load_corpus(arguments.corpus),
        BEST.resized(arguments.conversations, arguments.epochs),
    )
    data = prepare(corpus, recipe)
    jobs = (
        delayed(dev_scores)(name, data, recipe, seed)
        for seed in range(arguments.seeds)
        for name in ("", *recipe.additions)
        if name != DECODING
    )
    runs = [run for some in Parallel(arguments.jobs, max_nbytes=None)(jobs) for run in some]
    write_json(arguments.out, {"recipe": recipe._asdict(), "runs": runs})


if __name__ == "__main__":
    main()
