"""Time and peak memory as the training set grows, each size in a process of its own.

python benchmarks/scaling.py SWDA [--recipe quick|paper] [--json]
"""

import argparse

from timing import in_own_process, report

ONE_EPOCH = """
import sys, time
from lstm_da.corpus.sources import load_corpus
from lstm_da.training.dataset import prepare
from lstm_da.training.loop import train
from lstm_da.training.recipes import PAPER, QUICK

recipe = {"quick": QUICK, "paper": PAPER}[sys.argv[2]]
recipe = recipe._replace(conversations=int(sys.argv[3]), epochs=1)
data = prepare(load_corpus(sys.argv[1]), recipe)
began = time.perf_counter()
train(data, recipe.design("3"), recipe)
print(len(data.train.ids), time.perf_counter() - began)
"""


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--recipe", choices=["quick", "paper"], default="quick")
    arguments = parser.parse_args()
    rows = [["conversations", "words", "seconds an epoch", "µs a word", "peak MB"]]
    for size in (10, 100, 1000):
        printed, peak = in_own_process(ONE_EPOCH, arguments.corpus, arguments.recipe, size)
        words, seconds = map(float, printed.split())
        figures = f"{words:,.0f}", f"{seconds:.1f}", f"{1e6 * seconds / words:.0f}", f"{peak:.0f}"
        rows.append([str(size), *figures])
    report(rows)


if __name__ == "__main__":
    main()
