"""Check one notebook's answers in a process of its own, with limits on time and memory.

This keeps an accident from spoiling the marking. It is no defence against code that means harm.
"""

import json
import os
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any

from lstm_da.course.attempt import OutOfTime, time_limit
from lstm_da.course.checker import SECONDS, UNFINISHED, check
from lstm_da.course.exercise import Function

GIGABYTES = 2
PATIENCE = 30.0  # seconds on the clock for one answer, after which its process is killed
CRASHED = "crashes Python"
# What the lessons' first cells import, should a student have deleted one.
PRELUDE = """
import autograd.numpy as anp
import numpy as np
from collections import Counter
from lstm_da.course.tape import record, step_backward
from lstm_da.nn.by_hand import by_hand
from lstm_da.nn.equations import lstm_step, sigmoid
"""


def run_answers(code: dict[str, list[str]], patience: float = PATIENCE) -> dict[str, str]:
    """The outcome of each answer. If one brings the process down, a new one takes the rest."""
    outcomes: dict[str, str] = {}
    while left := {name: code[name] for name in code if name not in outcomes}:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            outcomes |= _one_process(left, Path(scratch), patience)
    return outcomes


def _one_process(code: dict[str, list[str]], scratch: Path, patience: float) -> dict[str, str]:
    (scratch / "answers.json").write_text(json.dumps(code), encoding="utf-8")
    lines: SimpleQueue[str] = SimpleQueue()
    outcomes = {}
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=scratch,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        reader = Thread(target=_forward, args=(process.stdout, lines), daemon=True)
        reader.start()
        try:
            if lines.get() != "ready":  # starting up is not counted against the student
                raise RuntimeError(f"could not start: {sys.executable} -m {__name__}")
            for name in code:
                try:
                    outcomes[name] = lines.get(timeout=patience)
                except Empty:
                    return outcomes | {name: UNFINISHED}
                if outcomes[name] == CRASHED:
                    break
        finally:
            process.kill()
    return outcomes


def _forward(stream: IO[str], lines: "SimpleQueue[str]") -> None:
    with suppress(ValueError):  # the stream is closed once the process has been killed
        for line in stream:
            lines.put(line.strip())
    lines.put(CRASHED)


def define(name: str, statements: list[str]) -> Function | None:
    """Run an answer's statements, and return the function that they define."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    exec(PRELUDE, namespace)
    namespace.pop(name, None)
    # A statement that fails may only have stood too early, so it gets a second turn at the end.
    for _ in range(2):
        statements = [statement for statement in statements if not _ran(statement, namespace)]
    return namespace.get(name)


def _ran(statement: str, namespace: dict[str, Any]) -> bool:
    try:
        with time_limit(SECONDS):
            exec(statement, namespace)
    except (Exception, SystemExit, OutOfTime):
        return False
    return True


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES * 2**30,) * 2)
    code = json.loads(Path("answers.json").read_text(encoding="utf-8"))
    # Keep the pipe for outcomes alone: whatever the student prints goes nowhere.
    with open(os.dup(1), "w") as pipe, open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 1)
        print("ready", file=pipe, flush=True)
        for name, statements in code.items():
            function = define(name, statements)
            outcome = check(function, name, seed=None).outcome if function else "definition fails"
            print(outcome, file=pipe, flush=True)


if __name__ == "__main__":
    main()
