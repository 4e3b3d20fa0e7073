"""Make the notebooks and exports that the tests of `grade` mark."""

import csv
import io
import json
import zipfile
from pathlib import Path

from lstm_da.course.exercises import EXERCISES, LESSONS

TUTORIALS = Path(__file__).parents[1] / "tutorials"
EVERY_LESSON = range(1, len(LESSONS) + 1)
CLIP = "def clip(gradient, limit):\n    "
RIGHT = CLIP + "return np.clip(gradient, -limit, limit)"
OURS = "from lstm_da.course.exercises import EXERCISES\nours = EXERCISES['clip'].solution"
WRONG = CLIP + "return np.minimum(gradient, limit)"


def lesson_file(lesson, worked=False):
    return TUTORIALS / ("solutions" if worked else "") / f"{list(LESSONS)[lesson - 1]}.ipynb"


def exercises_of(lesson):
    return {name for name, exercise in EXERCISES.items() if exercise.lesson == lesson}


def cells_of(lesson, worked=False):
    cells = json.loads(lesson_file(lesson, worked).read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def solved(lesson):
    """The lesson's cells, with right answers."""
    return cells_of(lesson, worked=True)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def rows_in(table):
    return {row["student"]: row for row in csv.DictReader(io.StringIO(table.lstrip("\ufeff")))}


def totals_in(table):
    return {student: float(row["total"]) for student, row in rows_in(table).items()}
