"""Peak memory of training Model 3 at the paper's sizes, each side in a process of its own.

python benchmarks/memory.py SWDA
"""

import argparse
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import in_own_process, machine

from lstm_da.corpus.sources import load_corpus
from lstm_da.models import cascade
from lstm_da.training.batches import make_batch, shuffled_turns
from lstm_da.training.dataset import prepare
from lstm_da.training.recipes import PAPER
from lstm_da.views.table import markdown

BATCHES = 10
LOAD = f"""
import pickle, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
weights, design, batches = pickle.load(open(sys.argv[1], "rb"))
"""
SIDES = {
    "ours": """
import numpy as np
from lstm_da.nn.layers import dropout
from lstm_da.training.loop import train_step
from lstm_da.training.optimisers import Momentum
optimiser, drop = Momentum(weights, 1), dropout(0.5, np.random.default_rng(0))
step = lambda batch: train_step(optimiser, design, batch, drop, 0.5)
""",
    "PyTorch packed": "import peer\nstep = peer.Model3(weights, design, 0.5, True).train_step",
    "PyTorch padded": "import peer\nstep = peer.Model3(weights, design, 0.5, False).train_step",
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    data = prepare(load_corpus(parser.parse_args().corpus), PAPER)
    design, rng = PAPER.design("3"), np.random.default_rng(0)
    weights = cascade.new_weights(rng, design, data.vocabulary.rows, len(data.vocabulary.acts))
    dealt = shuffled_turns(data.train.turns, PAPER.batch, PAPER.run, rng)
    epoch = [make_batch(data.train, turns, design.history) for turns in dealt]
    # An epoch's peak comes with its longest turns (padded) or its most words (packed).
    batches = [
        *sorted(epoch, key=lambda batch: batch.turns.lengths.max())[-BATCHES // 2 :],
        *sorted(epoch, key=lambda batch: len(batch.turns.ids))[-BATCHES // 2 :],
    ]

    rows = [["peak MB", "before the first step", "in training"]]
    with TemporaryDirectory() as folder:
        (file := Path(folder, "problem")).write_bytes(pickle.dumps((weights, design, batches)))
        for name, prepare_side in SIDES.items():
            programs = (f"{LOAD}{prepare_side}\n{end}" for end in ("", "list(map(step, batches))"))
            rows.append([name, *(f"{in_own_process(code, file)[1]:.0f}" for code in programs)])
    print(f"{markdown(rows)}\n\n{machine()}")


if __name__ == "__main__":
    main()
