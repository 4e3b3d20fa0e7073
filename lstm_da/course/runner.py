"""Run a notebook's cells in order, and find the verdict on each of its exercises."""

import __future__

import importlib
import io
import linecache
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from lstm_da.course.checking import checker
from lstm_da.course.checking.timing import OutOfTime, time_limit
from lstm_da.course.checking.verdict import (
    NOT_ATTEMPTED,
    SYNTAX_ERROR,
    UNDEFINED,
    Verdict,
    best,
)
from lstm_da.course.exercise import Exercise, Function
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.notebook import Notebook, students_cells, text_hash

CELL_SECONDS = 5.0  # of processor time, besides what its checks take
# What the lessons' first cells import, should a student have run one and then deleted it.
PRELUDE = """
import autograd.numpy as anp
import numpy as np
from collections import Counter
from lstm_da.course import check, yours
from lstm_da.course.tape import record
from lstm_da.nn import by_hand, sigmoid, softmax
display = print
"""


class Answer(NamedTuple):
    verdict: Verdict
    function: Function | None = None


def run_notebook(
    notebook: Notebook,
    exercises: Mapping[str, Exercise],
    folder: Path,
    may_run: Callable[[str], bool] = lambda step: True,
) -> dict[str, Answer]:
    """Run the cells in `folder`, and then check what each exercise's name stands for.

    One pass is enough, from any `check` on the way or from the last. `may_run` is asked before each
    cell ("cell 3") and each last check (the exercise's name).
    """
    kernel = _Kernel()
    checks: dict[str, list[Answer]] = {name: [] for name in exercises}

    def record(exercise: Exercise, function: Function, verdict: Verdict) -> None:
        if exercises.get(exercise.name) is exercise:  # a student's copy may not be the teacher's
            checks[exercise.name].append(Answer(verdict, function))

    def has_passed(name: str) -> bool:
        return any(answer.verdict for answer in checks[name])

    with _as_a_notebook(folder, record):
        for number, cell in enumerate(notebook.cells):
            if not all(map(has_passed, exercises)) and may_run(f"cell {number}"):
                kernel.run_cell(cell)
        for name, exercise in exercises.items():
            function: Any = kernel.namespace.get(name)
            if not has_passed(name) and callable(function) and may_run(name):
                record(exercise, function, checker.check_exercise(exercise, function))

    answers = {}
    for name, its_checks in checks.items():
        passed = [answer for answer in its_checks if answer.verdict]
        verdicts = [answer.verdict for answer in reversed(its_checks)]
        answers[name] = passed[0] if passed else Answer(_failure(name, verdicts, kernel, notebook))
    return answers


def why_missing(name: str, notebook: Notebook) -> str:
    """Where an answer seems to be, if it is not in a code cell under its own name."""
    if re.search(rf"\bdef\s+{name}\(", notebook.prose):
        return f"`{name}` is written in a text cell. Make that a code cell, and run it."
    others = sorted(notebook.defined - EXERCISES.keys())
    similar = [other for other in others if name in other] or get_close_matches(
        name, others, 1, 0.8
    )
    if similar:
        return f"If `{similar[0]}` is your answer, call it `{name}`, as the lesson does."
    return ""


class _Kernel:
    """As much of a notebook's kernel as marking needs. Of IPython's magics, most do nothing."""

    def __init__(self) -> None:
        self.errors: dict[str, BaseException] = {}  # by the cell that raised each
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.namespace |= {"get_ipython": lambda: self, "input": self._input}
        exec(PRELUDE, self.namespace)

    def run_cell(self, cell: str) -> None:
        try:
            with time_limit(CELL_SECONDS):
                self._run(cell, "exec")
        except (Exception, SystemExit, OutOfTime) as error:
            self.errors[cell] = error

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic == "time":
            try:
                return self._run(line, "eval")
            except SyntaxError:  # a statement, which has no value
                self._run(line, "exec")
        elif magic == "run":
            script = Path(shlex.split(line)[-1])
            self._run(script.with_suffix(".py").read_text(encoding="utf-8"), "exec")
        return None

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("time", "capture", "prun"):
            self._run("".join(students_cells([cell])), "exec")
        elif magic in ("writefile", "file"):
            *options, name = shlex.split(line)
            if Path(name).resolve().is_relative_to(Path.cwd()):
                with open(name, "a" if "-a" in options else "w", encoding="utf-8") as file:
                    file.write(cell)
                importlib.invalidate_caches()

    def system(self, command: str) -> list[str]:
        return []

    getoutput = system

    def _run(self, code: str, mode: str) -> Any:
        name = f"<cell {text_hash(code)}>"  # so that an error can be shown at the student's line
        linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
        return eval(compile(code, name, mode, __future__.annotations.compiler_flag), self.namespace)

    def _input(self, prompt: str = "") -> str:
        raise EOFError("nobody is there to type an answer")


def _failure(name: str, verdicts: list[Verdict], kernel: _Kernel, notebook: Notebook) -> Verdict:
    """The latest real attempt, or else the reason why there is none."""
    verdict = best([*verdicts, Verdict(name, NOT_ATTEMPTED, f"No code cell defines `{name}`.")])
    unknown = re.match(r"name '(\w+)' is not defined", verdict.advice)
    if verdict.outcome != NOT_ATTEMPTED and not unknown:
        return verdict

    # The cell that was to make the missing name may have failed, and that is the thing to tell.
    missing = unknown[1] if unknown else name
    makes_it = rf"(?m)^\s*(def\s+{missing}\b|[\w, ]*\b{missing}\b[\w, ]*=|.*import.*({missing}|\*))"
    for cell, error in kernel.errors.items():
        never_made = missing not in kernel.namespace or isinstance(error, SyntaxError)
        if never_made and re.search(makes_it, cell):
            return _failed_cell(name, error)

    if unknown:
        note = f"Marking skips our demonstration cells, so define `{missing}` in a cell of yours."
        return Verdict(name, verdict.outcome, f"{verdict.advice}\n{note}")
    return Verdict(name, NOT_ATTEMPTED, why_missing(name, notebook) or verdict.advice)


def _failed_cell(name: str, error: BaseException) -> Verdict:
    if isinstance(error, SyntaxError):
        advice = f"{error.msg}, in line {error.lineno}:\n{error.text or ''}"
        return Verdict(name, SYNTAX_ERROR, advice.rstrip())
    outcome, advice = checker.explain_error(error, given="")
    return Verdict(name, outcome if isinstance(error, ImportError) else UNDEFINED, advice)


@contextmanager
def _as_a_notebook(folder: Path, listener: Callable[..., None]) -> Iterator[None]:
    """The cells find the files beside them, show nothing, and leave no module of theirs behind."""
    folder = folder.resolve()
    path, modules = list(sys.path), set(sys.modules)
    sys.path.insert(0, str(folder))
    checker.LISTENERS.append(listener)
    try:
        with (
            chdir(folder),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        checker.LISTENERS.pop()
        sys.path[:] = path
        for name in sys.modules.keys() - modules:  # the next notebook may have another helpers.py
            file = getattr(sys.modules[name], "__file__", None) or "/"
            if Path(folder, file).is_relative_to(folder):
                del sys.modules[name]
