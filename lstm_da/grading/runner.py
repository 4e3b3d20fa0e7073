"""Run a notebook's cells in IPython, and report the verdict on each of its exercises."""

import __future__

import importlib
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from lstm_da.course.checking import checker
from lstm_da.course.checking.missing import explain_missing
from lstm_da.course.checking.timing import OutOfTime, time_limit
from lstm_da.course.checking.verdict import NOT_ATTEMPTED, UNFINISHED, Verdict, best
from lstm_da.course.exercise import Exercise
from lstm_da.course.notebook import PRELUDE, Notebook
from lstm_da.user_code import working_in

STATEMENT_SECONDS = 5.0  # of processor time, besides what its checks take
# These magics start other programs, open windows, or take long and define nothing.
TURNED_OFF = ["pip", "conda", "mamba", "micromamba", "uv", "matplotlib", "timeit", "script"]


class RanAway(Exception):
    """A step used up its time or the memory. It may still hold that, so the process must end."""


class Shell(InteractiveShell):
    """A notebook's kernel that runs no shell command, and asks before each statement."""

    may_run: Callable[[], bool]
    ran_away = False

    def init_magics(self) -> None:
        super().init_magics()
        for name in TURNED_OFF:
            self.register_magic_function(lambda line, cell=None: None, "line_cell", name)

        write_file = self.find_cell_magic("writefile")

        def write_inside_the_folder(line: str, cell: str) -> None:
            name = line.strip().removeprefix("--append").removeprefix("-a").strip(" '\"")
            if Path(name).expanduser().resolve().is_relative_to(Path.cwd()):
                write_file(line, cell)
                importlib.invalidate_caches()

        for name in ("writefile", "file"):
            self.register_magic_function(write_inside_the_folder, "cell", name)

    def system(self, *command: Any, **options: Any) -> SList:
        return SList()

    getoutput = system

    def showtraceback(self, *error: Any, **options: Any) -> None:
        """Nobody would read it, and it is slow to make."""

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: Any = False) -> bool:
        """IPython calls this for each statement of a cell. True stops the cell."""
        if self.ran_away or not self.may_run():
            return False
        with time_limit(STATEMENT_SECONDS):
            failed = await super().run_code(code_obj, result, async_=async_)
        self.ran_away |= isinstance(result.error_in_exec, MemoryError | OutOfTime)
        return failed


def new_shell() -> Shell:
    """Call this once, in a scratch folder: IPython takes the whole process over."""
    config = Config(HistoryManager={"enabled": False}, ScriptMagics={"script_magics": []})
    shell = Shell.instance(config=config, ipython_dir=".")
    shell.compile.flags |= __future__.annotations.compiler_flag  # they may name a skipped class
    return shell


def run_notebook(
    shell: Shell,
    notebook: Notebook,
    exercises: Mapping[str, Exercise],
    folder: Path,
    report: Callable[[Verdict], None],
    may_run: Callable[[str], bool],
) -> None:
    """Run the cells in `folder`, and then check what each exercise's name stands for.

    `may_run` is asked before each statement ("statement 3") and each last check (its name).
    """
    verdicts = {name: Verdict(name, NOT_ATTEMPTED) for name in exercises}
    errors: dict[str, BaseException] = {}  # by the cell that raised each
    statements = count()

    def record(exercise: Exercise, verdict: Verdict) -> None:
        if exercises.get(exercise.name) is exercise:  # a student's copy may not be the teacher's
            verdicts[exercise.name] = best([verdict, verdicts[exercise.name]])
            report(verdict)
        shell.ran_away |= verdict.outcome in (UNFINISHED, "raises MemoryError")

    def may_run_statement() -> bool:
        allowed = may_run(f"statement {next(statements)}")
        if not allowed:
            errors[cell] = OutOfTime()
        return allowed

    shell.reset()
    shell.may_run = may_run_statement
    exec(PRELUDE, shell.user_ns)
    checker.LISTENERS[:] = [record]
    with working_in(folder):
        for cell in notebook.cells:
            if not all(verdicts.values()):
                outcome = shell.run_cell(cell, silent=True)
                if error := outcome.error_before_exec or outcome.error_in_exec:
                    errors[cell] = error
            if shell.ran_away:
                raise RanAway

        for name, exercise in exercises.items():
            function = shell.user_ns.get(name)
            if not verdicts[name] and callable(function):
                if not may_run(name):
                    continue  # it ran away before, and has its verdict from then
                record(exercise, checker.check_exercise(exercise, function))
            if not verdicts[name]:
                report(explain_missing(verdicts[name], notebook, errors))
            if shell.ran_away:
                raise RanAway
