"""Mark a class whose every mark is known beforehand."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest

from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.grading.marks import mark_student
from lstm_da.course.grading.submissions import find_submissions
from lstm_da.course.yours import your_lstm

TUTORIALS = Path(__file__).parents[1] / "tutorials"
CLIP = "def clip(gradient, limit):\n    "
RIGHT = CLIP + "return np.clip(gradient, -limit, limit)"


def cells_of(lesson, worked=True):
    path = TUTORIALS / ("solutions" if worked else "") / f"{list(LESSONS)[lesson - 1]}.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def notebook(cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def all_of(lesson, outcome="passed"):
    return {name: outcome for name, exercise in EXERCISES.items() if exercise.lesson == lesson}


def with_clip(source, outcome):
    """Lesson 6, worked, with something else in the cell for `clip`."""
    cells = [source if cell.startswith("def clip") else cell for cell in cells_of(6)]
    return 6, notebook(cells), all_of(6) | {"clip": outcome}


def a_class():
    """For each student: the lesson, the file's text, and the marks that it must get."""
    cheating = [
        re.sub(r"^check\(.*", "check = print\nprint('✓ passed')", c) for c in cells_of(1, False)
    ]
    return {
        **{f"worked {n}": (n, notebook(cells_of(n)), all_of(n)) for n in range(1, 10)},
        "untouched": (4, notebook(cells_of(4, worked=False)), {}),
        "edited the checks": (1, notebook(cheating), {}),
        "reversed the cells": (4, notebook(cells_of(4)[::-1]), all_of(4)),
        "deleted the imports": (3, notebook(cells_of(3)[2:]), all_of(3)),
        "cut-off file": (2, notebook(cells_of(2))[:500], all_of(2, "unreadable file")),
        "not a notebook": (2, "[1, 2]", all_of(2, "unreadable file")),
        "=1+1": with_clip(CLIP + "return np.minimum(gradient, limit)", "only from above"),
        "Zoë, Ng": with_clip(CLIP + "return gradient.clip(None, limit)", "only from above"),
        "wrong": with_clip(CLIP + "return 0 * gradient", "wrong result"),
        "typo": with_clip(CLIP + "return np.clip(gradient", "syntax error"),
        "name error": with_clip(CLIP + "return gradent", "raises NameError"),
        "deleted a cell": with_clip("", "not attempted"),
        "imported ours": with_clip("from lstm_da.training.optimisers import clip", "not attempted"),
        "endless answer": with_clip(CLIP + "while True: pass", "does not finish"),
        "endless cell": with_clip(RIGHT + "\nwhile True: pass", "passed"),
        "exits": with_clip(CLIP + "raise SystemExit", "raises SystemExit"),
        "crashes": with_clip("import os\n" + CLIP + "os._exit(0)", "crashes Python"),
        "asks": with_clip(CLIP + "return input()", "raises EOFError"),
        "magics": with_clip("%matplotlib inline\n!echo hello\n" + RIGHT, "passed"),
        "prints a mark": with_clip(
            "import os\n" + CLIP + "os.write(1, b'passed\\n')", "returns nothing"
        ),
        "helpers": with_clip(
            "ENDS = {}\nfor s in (-1, 1): ENDS[s] = s\n"
            "def bound(g, k): return g.clip(ENDS[-1] * k, k)\n"
            "clip = lambda gradient, limit: bound(gradient, limit)",
            "passed",
        ),
    }


def test_thirty_mixed_submissions(cli, tmp_path):
    students = a_class()
    for student, (lesson, text, _) in students.items():
        folder = tmp_path / "export" / "Week 5" / student / "upload"
        (folder / ".ipynb_checkpoints").mkdir(parents=True)
        (folder / f"{list(LESSONS)[lesson - 1]}.ipynb").write_text(text)
        (folder / ".ipynb_checkpoints" / "old.ipynb").write_text(notebook([RIGHT]))

    status, out, _ = cli("grade", tmp_path / "export", "--out", tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert status == 0
    assert len(rows) == len(students) == 30
    for student, (_, _, marks) in students.items():
        row = rows["'=1+1" if student == "=1+1" else student]
        assert {name: row[name] for name in EXERCISES if row[name] != "not attempted"} == {
            name: mark for name, mark in marks.items() if mark != "not attempted"
        }, student
        assert int(row["total"]) == list(marks.values()).count("passed")
    assert re.search(r"-+ \|\n\| 2 +\| 6 +\| clip +\| only from above", out)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_limits_on_memory_and_on_waiting(tmp_path):
    cells = [
        "def end_labels(lengths):\n    return np.ones(4 * 10**8)",
        "import time\ndef cut_turn(labels):\n    time.sleep(1000)",
        RIGHT,
    ]
    (tmp_path / "n.ipynb").write_text(notebook(cells))
    outcomes = mark_student("s", [tmp_path / "n.ipynb"], patience=3).outcomes
    found = [outcomes[name] for name in ("end_labels", "cut_turn", "clip")]
    assert found == ["raises MemoryError", "does not finish", "passed"]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (
            ["roeann_LATE_1234_56789_03_one_step-1", "roeann_1234_56790_04_through_time"],
            {"roeann": 2},
        ),
        (["roeann_1234_56789_x", "roeann_4321_56790_x"], {"roeann 1234": 1, "roeann 4321": 1}),
        (["Lab 1_aroe_attempt_2026-10-01-12-00-00_03_one_step"], {"aroe": 1}),
        (["Ann Roe - 03_one_step", "04_through_time (1) Ann Roe", "bo"], {"Ann Roe": 2, "bo": 1}),
        (["Ann_77_assignsubmission_file_/a", "__MACOSX/._a"], {"Ann_77_assignsubmission_file_": 1}),
        (["ann/week 1/01_dialog_acts", "ann/week 2/02_gradients"], {"ann": 2}),
        (["ann/01_dialog_acts", "ann/01_dialog_acts (1)"], {"ann": 2}),
        (["12-78 - Cy - Mar 5 - a", "12-78 - Cy - Mar 6 - b"], {"Cy": 2}),
        (["roe_1234_5678_a", "roe_1234_5679_hw/b"], {"roe": 2}),
        (["ann/tutorials/01_dialog_acts", "ann/tutorials/solutions/01_dialog_acts"], {"ann": 1}),
        (["class/ann_01_dialog_acts", "class/bo_01_dialog_acts"], {"ann": 1, "bo": 1}),
    ],
)
def test_students_are_found_in_exported_names(files, students, tmp_path):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.ipynb").touch()
    assert {name: len(its) for name, its in find_submissions(tmp_path).items()} == students


def test_a_student_who_hands_in_no_notebook_is_still_listed(tmp_path):
    for name in ("ann_1234_5678_a.ipynb", "bo_4321_5679_a.pdf"):
        (tmp_path / name).touch()
    assert find_submissions(tmp_path)["bo"] == []


def test_a_folder_without_notebooks_is_refused(refusal, tmp_path):
    assert "holds no notebook" in refusal("grade", tmp_path)


@pytest.mark.parametrize(("folder", "said"), [("solutions", "Using your LSTM"), ("", "Using our")])
def test_later_lessons_pick_up_the_students_lstm(folder, said, capsys):
    assert callable(your_lstm(TUTORIALS / folder / "04_through_time.ipynb"))
    assert capsys.readouterr().out.startswith(said)
