"""Read the notebooks that were handed in, and say which exercises each contains."""

from collections.abc import Mapping
from typing import NamedTuple

from lstm_da.course.exercise import Exercise
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.notebook import Notebook, read_notebook
from lstm_da.errors import UserError
from lstm_da.grading.export import File


class Work(NamedTuple):
    notebook: Notebook
    contains: set[str]  # exercises, whether or not they have been answered
    problem: str = ""  # why it could not be read


def read_work(file: File, exercises: Mapping[str, Exercise]) -> Work:
    try:
        if file.path is None:
            raise UserError("it is a link to a file that is not there")
        notebook = read_notebook(file.path)
    except (UserError, OSError) as error:
        problem = getattr(error, "strerror", None) or str(error).removeprefix(f"{file.path}: ")
        return Work(Notebook([]), set(), problem)
    if notebook.worked or "solutions" in file.parts[:-1]:
        return Work(notebook._replace(worked=True), set())

    # In a notebook of lesson 3, a helper that happens to be called `update` is no part of lesson 8.
    contains = notebook.checked & exercises.keys()
    lessons = {exercises[name].lesson for name in contains}
    for name in notebook.defined & exercises.keys():
        teachers_own = name not in EXERCISES
        if teachers_own or not lessons or exercises[name].lesson in lessons:
            contains.add(name)
    return Work(notebook, contains)
