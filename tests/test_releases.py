"""Notebooks of an earlier release are marked out of the exercises that they had."""

import json
from pathlib import Path

import pytest
from handed_in import RIGHT, lesson_file, notebook, rows_in, totals_in, write

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.worked import added_since

# A cell of lesson 6 in release 0.1.0, which had no adam_step.
OLD_TEXT = (
    "We run it with the paper's dropout, and then **break it** by leaving dropout out. Which will "
    "have the lower\n"
    "loss on the training turns? And on dev? This takes about half a minute."
)
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,ann,,6\n"


def with_text(*texts):
    prose = [{"cell_type": "markdown", "source": text} for text in texts]
    return json.dumps({"cells": json.loads(notebook(RIGHT))["cells"] + prose})


def todays():
    """With the cells of all other exercises deleted."""
    cells = json.loads(lesson_file(6).read_bytes())["cells"]
    return with_text(*(cell["source"] for cell in cells if cell["cell_type"] == "markdown"))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"in/ann/a.ipynb": with_text(OLD_TEXT), "r.csv": WORKSHEET}))


def test_the_first_release_had_36_exercises():
    assert len(EXERCISES.keys() - added_since("0.1.0")) == 36


def test_out_of_scales_the_exercises_that_the_class_had(cli):
    _, out, err = cli("grade", "in", "--out-of", 36)
    assert totals_in(out) == {"ann": 1} and "adam_step" not in out
    assert "Marking as for release 0.1.0" in err


def test_a_gradebook_made_for_that_release_is_filled_in(cli):
    cli("grade", "in", "--lessons", 6, "--roster", "r.csv", "--gradebook", "g.csv")
    assert "ann,1,6" in Path("g.csv").read_text("utf-8")


def test_a_mixed_class_has_one_scheme_and_the_others_a_note(cli):
    write(Path("in"), {"bo/a.ipynb": todays()})
    options = ["grade", "in", "--lessons", 6, "--out-of", 42]
    ann, bo = rows_in(cli(*options).out).values()
    assert (ann["total"], bo["total"], bo["notes"]) == ("6", "6", "")
    assert "used release 0.1.0, which lacks 1 of the marked exercises" in ann["notes"]
    ann, bo = rows_in(cli(*options, "--release", "0.1.0").out).values()
    assert (ann["total"], bo["total"], ann["notes"]) == ("7", "7", "")
    assert "used a later release" in bo["notes"]


def test_one_student_who_did_not_upgrade_holds_no_class_back(cli):
    write(Path("in"), {"bo/a.ipynb": with_text(OLD_TEXT), "bo/b.ipynb": todays()})
    assert "adam_step" in cli("grade", "in", "--lessons", 6).out


@pytest.mark.parametrize(
    ("options", "said"),
    [(["9"], "there is no release 9; there are 0.1.0"), (["0.1.0", "--lessons", 10], "nothing")],
)
def test_a_release_that_cannot_be_marked_is_refused(options, said, refusal):
    assert said in refusal("grade", "in", "--release", *options)
