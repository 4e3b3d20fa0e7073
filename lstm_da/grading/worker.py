"""Run one student's notebooks in a process of their own, with limits on time and memory.

This keeps an accident from spoiling the marking. It is no defence against code that means harm.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any, NamedTuple

from lstm_da.course.checking.verdict import UNFINISHED, Verdict
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.extra import add_exercises
from lstm_da.course.notebook import Notebook
from lstm_da.course.runner import run_notebook
from lstm_da.errors import UserError

GIGABYTES = 2
PATIENCE = 30.0  # seconds on the clock for one cell or check, after which its process is killed
CRASHED = "crashes Python"
LONGEST = 10_000  # characters of advice; an error's message can be of any length


class Job(NamedTuple):
    notebook: Notebook
    exercises: list[str]
    folder: Path


def run_jobs(jobs: Sequence[Job], extra: Sequence[Path]) -> list[list[Verdict]]:
    """The verdicts of each job. `extra` names the teacher's files of exercises.

    If a cell or a check brings the process down, a new one runs that notebook again without it.
    """
    found: list[list[Verdict]] = []
    fatal: dict[str, Verdict] = {}  # the steps of the present notebook that did so
    while len(found) < len(jobs):
        step = ""
        for kind, content in _messages(jobs[len(found) :], set(fatal), extra):
            if kind == "step":
                step = content
            elif kind == "verdicts":
                found.append([fatal.get(name, Verdict(name, *rest)) for name, *rest in content])
                step, fatal = "", {}
            elif step and step not in fatal:
                fatal[step] = Verdict(step, kind, content)
            else:  # no one step is to blame
                found.append([Verdict(name, kind, content) for name in jobs[len(found)].exercises])
                fatal = {}
    return found


def _messages(
    jobs: Sequence[Job], skipped: set[str], extra: Sequence[Path]
) -> Iterator[tuple[str, Any]]:
    """What one process says. If it dies or falls silent, the last message is that outcome."""
    lines: SimpleQueue[str] = SimpleQueue()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        orders = [tuple(job) for job in jobs], skipped, [file.resolve() for file in extra]
        Path(scratch, "orders").write_bytes(pickle.dumps(orders))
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
                while (line := lines.get(timeout=PATIENCE)) not in ("done", CRASHED):
                    yield json.loads(line)
                if line == CRASHED:
                    yield CRASHED, ""
            except Empty:
                yield UNFINISHED, f"It was stopped after {PATIENCE:g} seconds."
            finally:
                process.kill()


def _forward(stream: IO[str], lines: "SimpleQueue[str]") -> None:
    with suppress(ValueError):  # the stream is closed once the process has been killed
        for line in stream:
            lines.put(line.strip())
    lines.put(CRASHED)


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES * 2**30,) * 2)
    jobs, skipped, extra = pickle.loads(Path("orders").read_bytes())

    # Keep the pipe for messages alone: whatever the student prints goes nowhere.
    with open(os.dup(1), "w", buffering=1) as pipe, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)

        def may_run(step: str) -> bool:
            print(json.dumps(["step", step]), file=pipe)
            return step not in skipped

        for file in extra:
            add_exercises(file)
        exercises = dict(EXERCISES)  # as they are before any student's code has run
        print("ready", file=pipe)
        for notebook, names, folder in jobs:
            answers = run_notebook(notebook, {n: exercises[n] for n in names}, folder, may_run)
            verdicts = [[text[:LONGEST] for text in astuple(a.verdict)] for a in answers.values()]
            print(json.dumps(["verdicts", verdicts]), file=pipe)
            skipped.clear()
        print("done", file=pipe)


if __name__ == "__main__":
    main()
