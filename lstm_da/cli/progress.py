"""`lstm-da progress`"""

import sys
from argparse import Namespace
from pathlib import Path

from lstm_da.course.grading.export import File
from lstm_da.course.grading.marks import mark_student
from lstm_da.course.grading.reading import read_work
from lstm_da.course.grading.scheme import make_scheme
from lstm_da.course.grading.sites import Claim
from lstm_da.course.grading.submissions import Student
from lstm_da.course.progress import Progress
from lstm_da.errors import UserError
from lstm_da.views.table import printable


def run(arguments: Namespace) -> None:
    folder = _with_notebooks(arguments.folder)
    # Notebooks further down, such as those in solutions/, are not the student's. Modules may be.
    paths = sorted(path for kind in ("*.ipynb", "*.py", "*/*.py") for path in folder.glob(kind))
    files = [File(path.relative_to(folder).parts, path) for path in paths if path.is_file()]
    claims, scheme = (
        [Claim(file, 0, "", "", own_name=file.parts[0]) for file in files],
        make_scheme(),
    )
    marks = mark_student(Student("", claims, []), read_work(claims, scheme), scheme)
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
