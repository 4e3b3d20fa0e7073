"""A later lesson runs what the student wrote in an earlier one, and is marked as it ran."""

import sys
from pathlib import Path

import numpy as np
import pytest
from autograd import grad
from handed_in import (
    CLIP,
    RIGHT,
    WRONG,
    exercises_of,
    lesson_file,
    notebook,
    rows_in,
    solved,
    write,
)

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.yours import your_lstm, yours
from lstm_da.errors import UserError

THREE, FOUR = lesson_file(3).name, lesson_file(4).name


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lesson_3(first_line):
    """Solved, with one more line at the top of both steps."""
    heads = ("def lstm_step(", "def lstm_step_backward(")
    cells = [c.replace("\n", f"\n    {first_line}\n", c.startswith(heads)) for c in solved(3)]
    return notebook("import os, sys, time", *cells)


def test_your_lstm_runs_the_steps_of_lesson_3_that_lie_beside_lesson_4(capsys):
    counting = lesson_3("print(sys._getframe().f_code.co_name)")
    write(Path("work"), {THREE: counting, FOUR: notebook(*solved(4))})
    lstm = your_lstm(Path("work", FOUR))
    assert capsys.readouterr().out.splitlines() == [
        "Using your rnn_step, lstm_step, lstm_step_backward.",
        "Using your hand_to_autograd, lstm, lstm_backward.",
    ]
    grad(lambda xs: lstm(xs, np.ones((1, 4)), np.ones((1, 4)), np.ones(4)).sum())(np.ones((2, 1)))
    assert capsys.readouterr().out.split() == ["lstm_step"] * 2 + ["lstm_step_backward"] * 2


def test_your_lstm_says_when_the_steps_inside_it_are_ours(capsys):
    write(Path(), {FOUR: notebook(*solved(4))})
    your_lstm(FOUR)
    assert f"Could not find {THREE}.\nUsing our rnn_step, lstm_step," in capsys.readouterr().out


def test_an_unsolved_lesson_blocks_nothing(capsys):
    assert callable(your_lstm(lesson_file(4)))
    assert "Using our hand_to_autograd, lstm, lstm_backward" in capsys.readouterr().out


def test_later_lessons_read_the_notebook_as_the_grader_does(capsys):
    cells = [cell.replace("= lstm_step(", "= my_step(") for cell in solved(4)]
    helpers = "from lstm_da.nn.equations import lstm_step as my_step"
    saved = notebook("from lesson_three import *", *cells, "def lstm(*inputs): return 0")
    your_lstm(write(Path("a"), {"n.ipynb": saved, "lesson_three.py": helpers}) / "n.ipynb")
    assert "Using your hand_to_autograd, lstm, lstm_backward." in capsys.readouterr().out


USES_K = CLIP + "return np.clip(gradient, k * limit, limit)"


@pytest.mark.parametrize(
    "cell",
    [
        "k = -1",
        "from lib.more import one\nk = -one",
        "a = np.ones(2)\nview = a[:1]\nview *= -1\nk = a.copy()[0]\na.sum()",
        "from numpy import sign\nk = sign(-np.random.default_rng(0).random())",
        "%%time\nfiles = !ls\nk = -1\nprint([k for k in 'ab'])",
        "import functools\n@functools.lru_cache(3)\ndef f(): pass\nk = -1",
    ],
)
def test_imports_definitions_and_numpy_are_run(cell, capsys):
    write(Path(), {"lib/more.py": "one = 1", "06_tagger.ipynb": notebook(cell, USES_K)})
    assert yours("clip")(np.array([-5.0]), 1) == -1
    assert capsys.readouterr().out == "Using your clip.\n"


@pytest.mark.parametrize(
    "cell",
    [
        "k = write()",
        "k = -1\nk = -1 + write()",
        "k = np.array([write()])",
        "k = np.save(LOG, 1)",
        "k = np.ones(1).tofile(LOG)",
        "k = np.fromfunction(write, (1,))",
        "k = -1\nfor k in [-1]: write()",
        "k = np.ones(1)\nk.fill(-1)\nwrite()",
        "k = write()\ndef f(x=write()): pass\nclass A: y = write()\nwhile True: write()",
        "k = write()\nwith open(LOG, 'w'): pass",
    ],
)
def test_nothing_else_is_run_and_the_missing_name_is_given(cell, tmp_path, capsys):
    first = f"LOG = {str(tmp_path / 'log.npy')!r}\ndef write(*a): open(LOG, 'a'); return -1"
    write(Path(), {"06_tagger.ipynb": notebook(first, cell, USES_K)})
    assert yours("clip") is EXERCISES["clip"].solution
    assert "Your clip cannot be used. It needs `k`." in capsys.readouterr().out
    assert not (tmp_path / "log.npy").exists()


@pytest.mark.parametrize(
    ("names", "said"), [(["clipp"], 'yours."clip"'), (["clip", "lstm"], "different lessons")]
)
def test_a_wrong_name_gets_one_message(names, said):
    with pytest.raises(UserError, match=said):
        yours(*names)


def test_an_answer_that_asks_for_itself_gets_ours(capsys):
    asking = ["from lstm_da.course.yours import yours", "clip = yours('clip')", "check(clip)"]
    write(Path(), {"06_tagger.ipynb": notebook(*asking)})
    yours("clip")
    assert "Using your" not in capsys.readouterr().out


def test_a_downloaded_copy_is_found_under_its_new_name(capsys):
    write(Path(), {"06_tagger.ipynb": notebook(WRONG), "06_tagger (1).ipynb": notebook(RIGHT)})
    yours("clip")
    assert capsys.readouterr().out == "Reading 06_tagger (1).ipynb.\nUsing your clip.\n"


def test_on_colab_drive_is_searched_too(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "google.colab", object())
    monkeypatch.setattr(sys.modules[yours.__module__], "COLAB_FOLDERS", (tmp_path / "drive",))
    yours("clip")
    assert "upload it or press Mount Drive" in capsys.readouterr().out
    write(tmp_path, {"drive/Copy of 06_tagger.ipynb": notebook(RIGHT)})
    yours("clip")
    assert "Using your clip." in capsys.readouterr().out


def test_no_fault_in_lesson_3_costs_lesson_4_a_mark_or_its_time(cli, tmp_path):
    ran = tmp_path / "ran"
    threes = {
        "right": notebook(*solved(3)),
        "wrong": lesson_3("c = 2 * c"),
        "endless": lesson_3(f"open({str(ran)!r}, 'w'); time.sleep(1000)"),
        "crashing": lesson_3("os._exit(0)"),
        "cut off": notebook(*solved(3))[:500],
    }
    files = {f"{name} one/{THREE}": text for name, text in threes.items()}
    files |= {f"{name} one/{FOUR}": notebook(*solved(4)) for name in [*threes, "absent"]}
    rows = rows_in(cli("grade", write(Path("in"), files), "--lessons", 4).out)
    assert [int(row["total"]) for row in rows.values()] == [len(exercises_of(4))] * 6
    assert not ran.exists()


def test_an_answer_that_needs_the_students_own_step_gets_it(cli):
    """This step takes one more argument than ours, and lesson 4 passes it."""
    three = [c.replace("U, b):", "U, b, unused=0):") for c in solved(3)]
    four = [c.replace("h, c, W, U, b)\n", "h, c, W, U, b, unused=1)\n") for c in solved(4)]
    files = {
        "ann_101_501_03_one_step-1.ipynb": notebook(*three),
        f"ann_101_502_{FOUR}": notebook(*four),
        f"bo_102_503_{FOUR}": notebook(*four),
    }
    rows = rows_in(cli("grade", write(Path("in"), files), "--lessons", 4).out)
    assert (rows["ann"]["lstm"], rows["bo"]["lstm"]) == ("passed", "raises TypeError")


@pytest.mark.parametrize("call", ['check(mine, "clip")', 'check(mine, name="clip", seed=1)'])
def test_an_answer_under_another_name_is_found_by_its_check(call, capsys):
    write(Path(), {"06_tagger.ipynb": notebook(RIGHT.replace("def clip", "def mine"), call)})
    assert yours("clip").__name__ == "mine"
