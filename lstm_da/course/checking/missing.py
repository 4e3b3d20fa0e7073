"""Say why a notebook lacks an answer, or a name that an answer needs."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from lstm_da.course.checking.checker import explain_error
from lstm_da.course.checking.verdict import NOT_ATTEMPTED, SYNTAX_ERROR, UNDEFINED, Verdict
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.notebook import Notebook


def explain_missing(
    verdict: Verdict, notebook: Notebook, errors: Mapping[str, BaseException], not_run: str = ""
) -> Verdict:
    """A better verdict, if this one comes from a missing name. `errors` has each failed cell's.

    `not_run` is said of a missing name, if some of the student's own code has not been run.
    """
    name = verdict.exercise
    unknown = re.match(r"name '(\w+)' is not defined", verdict.advice)
    if verdict.outcome != NOT_ATTEMPTED and not unknown:
        return verdict

    missing = unknown[1] if unknown else name
    for cell, error in errors.items():
        is_blank = not unknown and verdict.advice  # it is defined, but not yet written
        if _makes(missing, cell) and (isinstance(error, SyntaxError) or not is_blank):
            return _failed_cell(name, missing, error)

    makers = [cell for cell in notebook.cells if _makes(missing, cell) or "%run" in cell]
    if not_run and makers and (unknown or not verdict.advice):
        return Verdict(name, f"needs {missing}", not_run.format(missing))
    if unknown and _makes(missing, notebook.demonstrations):
        note = f"Our demonstration cells are skipped, so define `{missing}` in a cell of yours."
        return Verdict(name, verdict.outcome, f"{verdict.advice}\n{note}")
    if unknown:
        return verdict
    advice = why_missing(name, notebook) or verdict.advice or f"No code cell defines `{name}`."
    return Verdict(name, NOT_ATTEMPTED, advice)


def why_missing(name: str, notebook: Notebook) -> str:
    """Where an answer seems to be, if it is not in a code cell under its own name."""
    if re.search(rf"\bdef\s+{name}\(", notebook.prose):
        return f"`{name}` is written in a text cell. Make that a code cell, and run it."
    others = sorted(notebook.defined - EXERCISES.keys())
    similar = [other for other in others if name in other]
    similar += get_close_matches(name, others, n=1, cutoff=0.8)
    if similar:
        return f"If `{similar[0]}` is your answer, call it `{name}`, as the lesson does."
    return ""


def _makes(name: str, code: str) -> bool:
    definition = rf"\s*(def|class)\s+{name}\b"
    assignment = rf"[\w, ]*\b{name}\b[\w, ]*(\[.*\] *)?=|for [\w, ]*\b{name}\b[\w, ]* in "
    an_import = rf"\s*(from \S+ )?import .*(\b{name}\b|\*)"
    return bool(re.search(rf"(?m)^({definition}|(?! )({assignment})|{an_import})", code))


def _failed_cell(name: str, missing: str, error: BaseException) -> Verdict:
    """The fault is in that cell, which need not be the answer's own."""
    cause = f"The cell that defines `{missing}` fails"
    if missing != name:
        cause = f"It needs `{missing}`, but the cell that defines that fails"

    if isinstance(error, SyntaxError):
        file = Path(error.filename or "<cell>").name
        place = f"line {error.lineno}" + ("" if file.startswith("<") else f" of {file}")
        advice = f"{cause}: {error.msg}, in {place}:\n{error.text or ''}".rstrip()
        return Verdict(name, SYNTAX_ERROR if missing == name else f"fault in {missing}", advice)
    outcome, advice = explain_error(error, given="")
    outcome = outcome if isinstance(error, ImportError) else UNDEFINED
    return Verdict(name, outcome, f"{cause}: {advice}".rstrip())
