"""Mark the notebook that is running, which may be unsaved or have no file at all."""

import io
import json
import re
from collections.abc import Collection, Hashable, Sequence
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from IPython.core.getipython import get_ipython

from lstm_da.course.checker import NOT_ATTEMPTED, Verdict
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.export import File
from lstm_da.course.grading.reading import Reading, read_work
from lstm_da.course.grading.scheme import make_scheme
from lstm_da.course.grading.sites import Claim
from lstm_da.course.grading.verdicts import BEING_TRIED, best_of_each, try_answer
from lstm_da.course.grading.worked import SOLUTIONS
from lstm_da.course.yours import saved_copies


def verdicts_so_far() -> list[Verdict]:
    """On every exercise of the lessons that have been checked here, or else of the whole course."""
    if BEING_TRIED:  # an answer has called `progress`, which would try that answer again
        return []
    history = getattr(get_ipython(), "history_manager", None)
    cells = _as_last_run(history.input_hist_raw if history else [])
    with TemporaryDirectory() as scratch, redirect_stderr(io.StringIO()):
        file = Path(scratch, "this notebook.ipynb")
        file.write_text(json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]}))
        ran = _read([file])
        checked = {answer.exercise for answer, _ in ran.answers if answer.checked}
        lessons = {EXERCISES[name].lesson for name in checked | {v.exercise for v in ran.verdicts}}
        names = [name for name, e in EXERCISES.items() if e.lesson in lessons or not lessons]
        verdicts = _verdicts(ran, names, Path())

        untried = [name for name in names if verdicts[name].outcome == NOT_ATTEMPTED]
        unfinished = sorted({EXERCISES[name].lesson for name in untried})
        saved = _read([path for lesson in unfinished for path in saved_copies(lesson, Path())])
        return list((verdicts | _verdicts(saved, untried)).values())


def _as_last_run(history: Sequence[str]) -> list[str]:
    """The notebook that these runs leave, in which a cell has only its latest text.

    History does not say which cell was run, so a cell is known by the functions that it defines.
    """
    cells: dict[Hashable, str] = {}
    for number, source in enumerate(history):
        defined = frozenset(re.findall(r"^def +(\w+)", source, re.MULTILINE))
        cell: Hashable = defined.intersection(EXERCISES) or defined
        if "check(" in source:  # it goes to the end, after whatever was mended in the meantime
            cells.pop(cell := cell or source, None)
        cells[cell or number] = source
    return list(cells.values())


def _read(paths: Sequence[Path]) -> Reading:
    """In their own folder, our worked notebooks are nobody's copy."""
    at_home = Path().resolve() == SOLUTIONS.resolve()
    claims = [Claim(File((path.name,), path), 0, "", "") for path in paths]
    return read_work(claims, make_scheme(), spot_copies=not at_home)


def _verdicts(
    reading: Reading, names: Collection[str], folder: Path | None = None
) -> dict[str, Verdict]:
    """Each answer is tried in `folder`, or else beside its notebook."""
    found = [
        try_answer(EXERCISES[answer.exercise], answer, folder or claim.file.path.parent)[0]
        for answer, claim in reading.answers
        if answer.exercise in names and claim.file.path
    ]
    return best_of_each(names, found + reading.verdicts)
