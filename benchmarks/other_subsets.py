"""Repeat the controls for sharing on other training conversations than the first 100.

python benchmarks/other_subsets.py SWDA [--json]
"""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from timing import report

from lstm_da import load_corpus, scores
from lstm_da.corpus.dialog import Corpus
from lstm_da.training import QUICK, evaluate, prepare, train
from lstm_da.training.dataset import Dataset, with_unused
from lstm_da.views.table import Table

PROJECTS = Path(__file__).parents[1] / "tutorials" / "projects"
MODELS = {
    "Model 1": "1",
    "Model 2": "2",
    "shuffled ends": PROJECTS / "shuffled_ends.py",
    "slow Model 1": PROJECTS / "slow_1.py",
    "slow Model 2": PROJECTS / "slow_2.py",
}
PAIRS = [
    ("Model 2", "Model 1"),
    ("shuffled ends", "Model 1"),
    ("Model 2", "shuffled ends"),
    ("slow Model 1", "Model 1"),
    ("slow Model 2", "slow Model 1"),
]
SUBSETS = range(1, 8)  # each number is also its seed; the last 200 of SwDA's 1,003 stay unused
T = 2.447  # Student's t for a 95% interval from seven values


def accuracies(data: Dataset, seed: int) -> dict[str, float]:
    """Each model's accuracy on the unused conversations."""
    found = {}
    for name, model in MODELS.items():
        design = QUICK.design(model)
        weights = train(data, design, QUICK, seed).weights
        found[name] = scores(evaluate(weights, design, data.unused).values())["accuracy"]
    return found


def subset(swda: Corpus, number: int) -> Dataset:
    corpus = swda._replace(train=swda.train[100 * number :])
    return with_unused(prepare(corpus, QUICK), corpus)


def differences(subsets: list[dict[str, float]]) -> Table:
    rows = [["difference", "accuracy", "on each subset"]]
    for first, second in PAIRS:
        gaps = np.array([found[first] - found[second] for found in subsets])
        mean, reach = gaps.mean(), T * gaps.std(ddof=1) / np.sqrt(len(gaps))
        interval = f"{mean:+.1f} ({mean - reach:+.1f} to {mean + reach:+.1f})"
        rows.append([f"{first} − {second}", interval, " ".join(f"{gap:+.1f}" for gap in gaps)])
    return rows


if __name__ == "__main__":
    swda = load_corpus(sys.argv[1])
    jobs = (delayed(accuracies)(subset(swda, number), seed=number) for number in SUBSETS)
    report(differences(Parallel(n_jobs=-1)(jobs)))
