"""Run notebooks from inside the student's own, without disturbing it or the files beside it."""

import re
import shutil
import sys
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from lstm_da.course.checking.checker import LISTENERS
from lstm_da.course.checking.verdict import NOT_ATTEMPTED, WORKED, Verdict, best
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.notebook import Notebook, lesson_in, read_notebook, students_cells
from lstm_da.course.runner import Answer, run_notebook
from lstm_da.errors import UserError

# Where Colab puts an upload, and where it saves notebooks, once Drive is mounted.
COLAB_FOLDERS = (Path("/content"), Path("/content/drive/MyDrive/Colab Notebooks"))
MOST_FILES, MEGABYTES = 300, 5  # of the files beside a notebook, so many and so large are copied


def run_aside(notebook: Notebook, names: Collection[str], folder: Path) -> dict[str, Answer]:
    """Run a notebook in a copy of its folder, since a cell may write to a file."""
    from IPython.utils.capture import capture_output  # here, so that `check` does not need IPython

    figures = _open_figures()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, capture_output():
        _copy_files(folder, Path(scratch))
        answers = run_notebook(notebook, {name: EXERCISES[name] for name in names}, Path(scratch))
    for figure in _open_figures() - figures:  # or the running notebook would show them
        sys.modules["matplotlib.pyplot"].close(figure)
    return answers


def saved_copies(lesson: int, folder: Path) -> list[Path]:
    """A lesson's notebook, and then any such as "Copy of 03_one_step.ipynb", the newest first."""
    folders = [*COLAB_FOLDERS, folder] if on_colab() else [folder]
    found = {path.resolve(): path for place in folders for path in place.glob("*.ipynb")}
    copies = [path for path in found.values() if lesson_in(path.name) == lesson and path.is_file()]
    return sorted(
        copies, key=lambda path: (path.stem != LESSONS[lesson - 1], -path.stat().st_mtime)
    )


def on_colab() -> bool:
    return "google.colab" in sys.modules


def verdicts_so_far() -> list[Verdict]:
    """On every exercise of the lessons that have been checked here, or else of the whole course."""
    if LISTENERS:  # a notebook that is being marked has called `progress`
        return []
    live = Notebook(students_cells(_as_last_run(_history())))
    lessons = {EXERCISES[name].lesson for name in live.checked & EXERCISES.keys()}
    names = [name for name, its in EXERCISES.items() if its.lesson in lessons or not lessons]
    verdicts = {name: answer.verdict for name, answer in run_aside(live, names, Path()).items()}

    for lesson in sorted({EXERCISES[name].lesson for name in names}):
        of_lesson = [name for name in names if EXERCISES[name].lesson == lesson]
        untried = [name for name in of_lesson if verdicts[name].outcome == NOT_ATTEMPTED]
        for path in saved_copies(lesson, Path()) if untried else []:
            for verdict in _saved_verdicts(path, untried):
                verdicts[verdict.exercise] = best([verdicts[verdict.exercise], verdict])
    return list(verdicts.values())


def _saved_verdicts(path: Path, names: list[str]) -> list[Verdict]:
    try:
        notebook = read_notebook(path)
    except (OSError, UserError):
        return []
    if notebook.worked:
        return [Verdict(name, WORKED) for name in names]
    return [answer.verdict for answer in run_aside(notebook, names, path.parent).values()]


def _history() -> list[str]:
    """The text of every cell that has been run since this notebook's Python started."""
    from IPython.core.getipython import get_ipython

    history = getattr(get_ipython(), "history_manager", None)
    return history.input_hist_raw if history else []


def _as_last_run(history: Sequence[str]) -> list[str]:
    """The notebook that these runs leave, in which a cell has only its latest text.

    History does not say which cell was run, so a cell is known by the functions that it defines.
    """
    cells: dict[Hashable, str] = {}
    for source in history:
        defined = frozenset(re.findall(r"(?m)^def +(\w+)", source))
        cell: Hashable = defined.intersection(EXERCISES) or defined or source
        if "check(" in source or not defined:  # it goes after whatever was mended in the meantime
            cells.pop(cell, None)
        cells[cell] = source
    return list(cells.values())


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _copy_files(folder: Path, scratch: Path) -> None:
    """The files in the folder and in its folders, with the modules and notebooks first."""
    patterns = ["*.py", "*.ipynb", "[!.]*/*.py", "*", "[!.]*/*"]
    for path in islice(chain.from_iterable(map(folder.glob, patterns)), MOST_FILES):
        copy = scratch / path.relative_to(folder)
        most_bytes = MEGABYTES * 10**6 * (10 if path.suffix == ".ipynb" else 1)
        with suppress(OSError):
            if path.is_file() and not copy.exists() and path.stat().st_size <= most_bytes:
                copy.parent.mkdir(exist_ok=True)
                shutil.copy2(path, copy)
