"""`lstm-da progress`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstm_da.course.progress import Progress
from lstm_da.errors import UserError
from lstm_da.grading.export import File
from lstm_da.grading.layouts import Upload
from lstm_da.grading.marks import mark_student
from lstm_da.grading.scheme import make_scheme
from lstm_da.grading.students import Student
from lstm_da.grading.work import read_work
from lstm_da.views.table import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="default: this folder"
    )


def run(arguments: Namespace) -> None:
    folder = _with_notebooks(arguments.folder)
    # Notebooks further down, such as those in solutions/, are not the student's. Modules may be.
    paths = sorted(path for kind in ("*.ipynb", "*.py", "*/*.py") for path in folder.glob(kind))
    files = [File(path.relative_to(folder).parts, path) for path in paths if path.is_file()]
    scheme = make_scheme()
    works = {file: read_work(file, scheme.exercises) for file in files if file.is_notebook}
    student = Student("", [Upload(file, "", file.name) for file in files], [])
    marks = mark_student(student, works, scheme)
    print(Progress(list(marks.verdicts.values())))
    for note in marks.notes:
        print(printable(note), file=sys.stderr)


def _with_notebooks(folder: Path) -> Path:
    """In a clone of the repository, they are one folder down."""
    for its in (folder, folder / "tutorials"):
        if any(its.glob("*.ipynb")):
            return its
    cause = "holds no notebook (.ipynb)" if folder.is_dir() else "no such folder"
    raise UserError(f"{folder}: {cause}; give the folder that has your lessons")
