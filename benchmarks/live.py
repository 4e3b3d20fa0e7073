"""The bundled model in live use: one turn, a cold start, and a long monologue.

python benchmarks/live.py [--json]
"""

import subprocess
import sys
from functools import partial
from itertools import cycle, islice, starmap

import peer
import torch
from threadpoolctl import threadpool_limits
from timing import in_own_process, interleaved, report

import lstm_da
from lstm_da.corpus.sources import load_corpus
from lstm_da.models.sharing import tagger_of

TYPICAL = 15  # words: the mean length of a turn in SwDA
MONOLOGUE = """
import sys, time, lstm_da
from lstm_da.corpus.sources import load_corpus
words = [word for call in load_corpus().train for turn in call.turns for word in turn.words]
text, model = " ".join((10 * words)[: int(sys.argv[1])]), lstm_da.load()
began = time.perf_counter()
model.tag([("A", text)])
print(time.perf_counter() - began)
"""


def one_turn() -> dict[str, float]:
    """All of `hear`, from text to labelled segments, against a bare BiLSTM of the same size."""
    model = lstm_da.load()
    turns = [turn.words for call in load_corpus().train for turn in call.turns]
    texts = list(islice(cycle(" ".join(words) for words in turns if len(words) == TYPICAL), 100))
    lstm = peer.torch_lstm(tagger_of(model.weights, model.design).bilstm).eval()
    x = torch.randn(TYPICAL, 1, model.design.embedding)
    with threadpool_limits(1), torch.inference_mode():
        rivals = {"ours": partial(model.listen().hear, "A"), "peer": lambda text: lstm(x)}
        return {name: time / len(texts) for name, time in interleaved(rivals, texts, 3).items()}


def cold_start() -> dict[str, float]:
    """A new process that tags one line, against one that imports NumPy."""

    def python(arguments: list[str], line: bytes) -> None:
        subprocess.run([sys.executable, *arguments], input=line, capture_output=True, check=True)

    rivals = {
        "ours": partial(python, ["-m", "lstm_da", "tag", "-"]),
        "peer": partial(python, ["-c", "import numpy"]),
    }
    return interleaved(rivals, [b"A: so did you find the place\n"], 10)


def whole_file() -> dict[str, float]:
    """`tag`, which works in batches, against the same turns heard one at a time."""
    model = lstm_da.load()
    turns = [(t.speaker, " ".join(t.words)) for call in load_corpus().test for t in call.turns]
    rivals = {"ours": model.tag, "peer": lambda turns: list(starmap(model.listen().hear, turns))}
    return interleaved(rivals, [turns], 3)


def main() -> None:
    rows = [["", "ours, ms", "peer, ms", "ours over peer"]]
    timed = {"a 15-word turn": one_turn(), "cold start": cold_start(), "a whole file": whole_file()}
    for name, s in timed.items():
        rows.append(
            [name, *(f"{1000 * x:.1f}" for x in s.values()), f"{s['ours'] / s['peer']:.2f}"]
        )
    for words in (10_000, 100_000):
        seconds, peak = in_own_process(MONOLOGUE, words)
        label = f"a monologue of {words:,} words, in {peak:.0f} MB"
        rows.append([label, f"{1000 * float(seconds):,.0f}", "", ""])
    report(rows)


if __name__ == "__main__":
    main()
