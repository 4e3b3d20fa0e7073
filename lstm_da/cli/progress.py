"""`lstm-da progress`"""

import io
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from lstm_da.course.checking.verdict import NOT_ATTEMPTED, WORKED, Verdict, best
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.progress import Progress
from lstm_da.course.saved import load_answers
from lstm_da.errors import UserError, note
from lstm_da.grading.export import File
from lstm_da.grading.work import read_work


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="default: this folder"
    )


def run(arguments: Namespace) -> None:
    verdicts = {name: Verdict(name, NOT_ATTEMPTED) for name in EXERCISES}
    # Notebooks further down, such as those in solutions/, are not the student's.
    for path in sorted(_with_notebooks(arguments.folder).glob("*.ipynb")):
        for verdict in _verdicts_in(path):
            verdicts[verdict.exercise] = best([verdicts[verdict.exercise], verdict])
    print(Progress(list(verdicts.values())))
    for verdict in verdicts.values():
        if verdict.outcome.startswith("needs"):
            note(f"{verdict.exercise}: {verdict.advice} `grade` runs the whole notebook.")


def _verdicts_in(path: Path) -> list[Verdict]:
    notebook, contains, problem = read_work(File((path.name,), path), EXERCISES)
    if problem:
        note(f"{path.name} could not be read as a notebook: {problem}")
    if notebook.worked:
        note(f"{path.name} is one of our worked solutions, which earn nothing")
        return [Verdict(name, WORKED) for name in notebook.checked & EXERCISES.keys()]
    with redirect_stdout(io.StringIO()):  # a lesson's `yours` says whose answers it uses
        return [answer.verdict for answer in load_answers(notebook, contains, path.parent).values()]


def _with_notebooks(folder: Path) -> Path:
    """In a clone of the repository, they are one folder down."""
    for place in (folder, folder / "tutorials"):
        if any(place.glob("*.ipynb")):
            return place
    cause = "holds no notebook (.ipynb)" if folder.is_dir() else "no such folder"
    raise UserError(f"{folder}: {cause}; give the folder that has your lessons")
