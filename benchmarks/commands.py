"""Time every command as a user runs it, on a small input and on one ten times as large.

python benchmarks/commands.py SWDA [--json]
python benchmarks/commands.py lessons [--json]
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from nbclient import NotebookClient
from timing import report

from lstm_da import load_corpus
from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.labelled import write_labelled
from lstm_da.course.exercises import LESSONS
from lstm_da.views.table import Table

TUTORIALS = Path(__file__).parents[1] / "tutorials"
# What the small input is, and the command. Each runs in a folder that `make_inputs` has filled.
COMMANDS = {
    "`tag`, 2,000 words": "tag talk.txt",
    "`tag` to a page, 2,000 words": "tag talk.txt --out talk.html",
    "`explain`, 30 words in turns of 10": "explain turns.txt --out turns.html",
    "`explain`, one turn of 30 words": "explain turn.txt --out turn.html",
    "`corpus`, 6 calls": "corpus calls",
    "`train`, 2 calls": "train --model 2 --corpus calls --out model.npz",
    "`compare --seeds 1`, 2 calls": "compare --corpus calls --seeds 1",
    "`evaluate`, 2 calls": "evaluate --corpus calls",
    "`score`, 2 calls": "score calls/test.csv calls/test.csv",
    "`grade`, 2 students with every lesson": "grade class",
}
# These have only one size.
FIXED = ["gradcheck", "handout handout", "progress class/student0"]
CHECK = """
import numpy as np
from lstm_da.course import check
def clip(gradient, limit):
    return {}
print(check(clip))
"""


def make_inputs(folder: Path, swda: Corpus, times: int) -> None:
    words = [word for call in swda.dev for turn in call.turns for word in turn.words]
    for name, count, each in [("talk", 2000, 20), ("turns", 30, 10), ("turn", 30, 30 * times)]:
        turns = [" ".join(words[n : n + each]) for n in range(0, count * times, each)]
        lines = [f"{'AB'[number % 2]}: {turn}\n" for number, turn in enumerate(turns)]
        (folder / f"{name}.txt").write_text("".join(lines))

    for split, calls in {"train": swda.train, "dev": swda.dev, "test": swda.dev[50:]}.items():
        write_labelled(folder / "calls" / f"{split}.csv", calls[: 2 * times])

    for student in range(2 * times):
        (home := folder / "class" / f"student{student}").mkdir(parents=True)
        for path in (TUTORIALS / "solutions").glob("*.ipynb"):
            notebook = json.loads(path.read_bytes())
            del notebook["metadata"]["lstm_da"]  # or it would earn nothing, and not be run
            (home / path.name).write_text(json.dumps(notebook))


def seconds(folder: Path, *arguments: str) -> str:
    began = perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return f"{perf_counter() - began:.1f}"


def time_commands(source: str) -> Table:
    swda, rows = load_corpus(source), [["seconds", "small input", "ten times as large"]]
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        folders = Path(small), Path(large)
        for folder, times in zip(folders, (1, 10), strict=True):
            make_inputs(folder, swda, times)
        for name, command in COMMANDS.items():
            rows.append([name, *(seconds(f, "-m", "lstm_da", *command.split()) for f in folders)])

        fixed = {f"`{line.split()[0]}`": ["-m", "lstm_da", *line.split()] for line in FIXED}
        fixed["`corpus`, all of SwDA"] = ["-m", "lstm_da", "corpus", source]
        fixed["`check`, a right answer"] = ["-c", CHECK.format("np.clip(gradient, -limit, limit)")]
        fixed["`check`, a mistake with no name"] = ["-c", CHECK.format("np.sin(gradient) + limit")]
        return rows + [[name, seconds(folders[0], *line), ""] for name, line in fixed.items()]


def time_lessons() -> Table:
    """Each student's copy, from top to bottom."""
    times = []
    for name in LESSONS:
        began = perf_counter()
        notebook = nbformat.read(TUTORIALS / f"{name}.ipynb", 4)
        NotebookClient(notebook, timeout=900).execute(cwd=str(TUTORIALS))
        times.append(f"{perf_counter() - began:.0f}")
    return [["lesson", *map(str, range(1, len(LESSONS) + 1))], ["seconds", *times]]


if __name__ == "__main__":
    source = sys.argv[1]
    if source == "lessons":
        report(time_lessons())
    else:
        report(time_commands(source if source == "swda" else str(Path(source).resolve())))
