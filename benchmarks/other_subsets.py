"""Repeat the controls for sharing on other training conversations than the first 100.

python benchmarks/other_subsets.py SWDA [--json]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import report

from lstm_da import compare, load_corpus
from lstm_da.corpus.dialog import Corpus
from lstm_da.views.table import Table

PROJECTS = Path(__file__).parents[1] / "tutorials" / "projects"
MODELS = {
    "Model 1": "1",
    "Model 2": "2",
    "shuffled ends": PROJECTS / "shuffled_ends.py",
    "slow Model 1": PROJECTS / "slow_1.py",
}
PAIRS = [
    ("Model 2", "Model 1"),
    ("shuffled ends", "Model 1"),
    ("Model 2", "shuffled ends"),
    ("slow Model 1", "Model 1"),
]
STARTS = range(100, 800, 100)  # the last 200 of SwDA's 1,003 stay unused
T = 2.447  # Student's t for a 95% interval from seven values


def accuracies(swda: Corpus, start: int) -> dict[str, float]:
    """Each model's accuracy on the unused conversations, after training on 100 from `start`."""
    corpus = swda._replace(train=swda.train[start:])
    with TemporaryDirectory() as folder:
        results, _ = compare(corpus, models=MODELS.values(), seeds=1, out=folder)
    runs = zip(MODELS, results["runs"], strict=True)
    return {name: run["unused"]["accuracy"] for name, run in runs}


def differences(subsets: list[dict[str, float]]) -> Table:
    rows = [["difference", "accuracy", "on each subset"]]
    for first, second in PAIRS:
        gaps = np.array([subset[first] - subset[second] for subset in subsets])
        mean, reach = gaps.mean(), T * gaps.std(ddof=1) / np.sqrt(len(gaps))
        interval = f"{mean:+.1f} ({mean - reach:+.1f} to {mean + reach:+.1f})"
        rows.append([f"{first} − {second}", interval, " ".join(f"{gap:+.1f}" for gap in gaps)])
    return rows


if __name__ == "__main__":
    swda = load_corpus(sys.argv[1])
    report(differences([accuracies(swda, start) for start in STARTS]))
