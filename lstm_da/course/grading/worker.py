"""Check one student's answers in a process of their own, with limits on time and memory.

This keeps an accident from spoiling the marking. It is no defence against code that means harm.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import astuple
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO

from lstm_da.course.checker import UNFINISHED, Verdict
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.extra import add_exercises
from lstm_da.course.grading.answers import Answer
from lstm_da.course.grading.verdicts import try_answer
from lstm_da.errors import UserError

GIGABYTES = 2
PATIENCE = 30.0  # seconds on the clock for one answer, after which its process is killed
CRASHED = "crashes Python"
LONGEST = 10_000  # characters of advice; an error's message can be of any length

Job = tuple[Answer, Path]  # an answer, and its notebook's folder among the student's files


def run_answers(
    jobs: Sequence[Job], home: Path, extra: Sequence[Path], patience: float
) -> list[Verdict]:
    """The verdict on each answer. If one brings the process down, a new one takes the rest.

    `home` holds the student's files. `extra` names the teacher's files of exercises, which a new
    process must read for itself.
    """
    verdicts: list[Verdict] = []
    while left := jobs[len(verdicts) :]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            orders = left, home.resolve(), [file.resolve() for file in extra]
            Path(scratch, "jobs").write_bytes(pickle.dumps(orders))
            verdicts += _one_process([answer.exercise for answer, _ in left], scratch, patience)
    return verdicts


def _one_process(names: list[str], scratch: str, patience: float) -> list[Verdict]:
    lines: SimpleQueue[str] = SimpleQueue()
    verdicts: list[Verdict] = []
    with subprocess.Popen(
        [sys.executable, "-B", "-m", __name__],
        cwd=scratch,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
        try:
            if lines.get() != "ready":  # starting up is not counted against the student
                raise UserError(f"could not start: {sys.executable} -m {__name__}")
            for name in names:
                try:
                    line = lines.get(timeout=patience)
                except Empty:
                    return [*verdicts, Verdict(name, UNFINISHED, f"Stopped after {patience:g} s.")]
                if line == CRASHED:
                    return [*verdicts, Verdict(name, CRASHED)]
                verdicts.append(Verdict(*json.loads(line)))
        finally:
            process.kill()
    return verdicts


def _forward(stream: IO[str], lines: "SimpleQueue[str]") -> None:
    with suppress(ValueError):  # the stream is closed once the process has been killed
        for line in stream:
            lines.put(line.strip())
    lines.put(CRASHED)


def _forget(modules: set[str], home: Path) -> None:
    """Unload a student's own modules, as the next notebook may have another `helpers.py`."""
    for name in modules:
        file = getattr(sys.modules[name], "__file__", None)
        if file and Path(file).absolute().is_relative_to(home):
            del sys.modules[name]


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES * 2**30,) * 2)
    jobs, home, extra = pickle.loads(Path("jobs").read_bytes())
    # Keep the pipe for verdicts alone: whatever the student prints goes nowhere.
    with open(os.dup(1), "w") as pipe, open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 1)
        for file in extra:
            add_exercises(file)
        print("ready", file=pipe, flush=True)
        for answer, folder in jobs:
            loaded = set(sys.modules)
            verdict, _ = try_answer(EXERCISES[answer.exercise], answer, home / folder)
            print(json.dumps([text[:LONGEST] for text in astuple(verdict)]), file=pipe, flush=True)
            _forget(sys.modules.keys() - loaded, home)


if __name__ == "__main__":
    main()
