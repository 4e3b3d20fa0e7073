"""Peak memory of training Model 3 at the paper's sizes, each side in a process of its own.

python benchmarks/memory.py SWDA [--json]
"""

import argparse
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

from problem import weights_and_batches
from timing import in_own_process, report

BATCHES = 10
LOAD = f"""
import pickle, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from problem import DESIGN, PAPER, our_step
weights, batches = pickle.load(open(sys.argv[1], "rb"))
"""
PEER = "import peer\nstep = peer.Model3(weights, DESIGN, PAPER.dropout, packed={}).train_step"
SIDES = {
    "ours": "step = our_step(weights)",
    "PyTorch packed": PEER.format(True),
    "PyTorch padded": PEER.format(False),
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", metavar="SWDA")
    parser.add_argument("--json", action="store_true")
    weights, epoch = weights_and_batches(parser.parse_args().corpus)
    # An epoch's peak comes with its longest turns (padded) or its most words (packed).
    batches = [
        *sorted(epoch, key=lambda batch: batch.turns.lengths.max())[-BATCHES // 2 :],
        *sorted(epoch, key=lambda batch: len(batch.turns.ids))[-BATCHES // 2 :],
    ]

    rows = [["peak MB", "before the first step", "in training"]]
    with TemporaryDirectory() as folder:
        (file := Path(folder, "problem")).write_bytes(pickle.dumps((weights, batches)))
        for name, prepare_side in SIDES.items():
            programs = (f"{LOAD}{prepare_side}\n{end}" for end in ("", "list(map(step, batches))"))
            rows.append([name, *(f"{in_own_process(code, file)[1]:.0f}" for code in programs)])
    report(rows)


if __name__ == "__main__":
    main()
