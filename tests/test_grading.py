"""Mark a class whose every mark is known beforehand."""

import ast
import os
import re
import sys
import threading

import pytest
from handed_in import (
    CLIP,
    EVERY_LESSON,
    RIGHT,
    WRONG,
    cells_of,
    lesson_file,
    notebook,
    rows_in,
    solved,
    totals_in,
    write,
    zipped,
)

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading.answers import find_answers
from lstm_da.course.grading.notebook import Cell
from lstm_da.course.grading.worker import run_answers

GOOD, BAD = notebook(RIGHT, "check(clip)"), notebook(WRONG, "check(clip)")


def all_of(lesson, outcome="passed"):
    return {name: outcome for name, exercise in EXERCISES.items() if exercise.lesson == lesson}


def with_clip(source, outcome):
    """Lesson 6, solved, with something else in the cell for `clip`."""
    cells = [source if cell.startswith("def clip") else cell for cell in solved(6)]
    return 6, notebook(*cells), all_of(6) | {"clip": outcome}


def a_class():
    """For each student: the lesson, the file's text, and the marks that it must get."""
    cheating = [re.sub(r"^check\(.*", "check = print\nprint('✓ passed')", c) for c in cells_of(1)]
    unchecked = [cell for cell in solved(4) if not cell.startswith("check(")]
    return {
        **{f"solved {n}0": (n, notebook(*solved(n)), all_of(n)) for n in EVERY_LESSON},
        "untouched": (4, notebook(*cells_of(4)), {}),
        "edited the checks": (1, notebook(*cheating), {}),
        "reversed the cells": (4, notebook(*solved(4)[::-1]), all_of(4)),
        "deleted the imports": (3, notebook(*solved(3)[2:]), all_of(3)),
        "deleted the checks": (4, notebook(*unchecked), all_of(4)),
        "cut-off file": (2, notebook(*solved(2))[:500], all_of(2, "unreadable file")),
        "not a notebook": (2, "[1, 2]", all_of(2, "unreadable file")),
        "=1+1": with_clip(WRONG, "only from above"),
        "Zoë, Ng": with_clip(CLIP + "return gradient.clip(None, limit)", "only from above"),
        "wrong": with_clip(CLIP + "return 0 * gradient", "wrong result"),
        "typo": with_clip(CLIP + "return np.clip(gradient", "syntax error"),
        "name error": with_clip(CLIP + "return gradent", "raises NameError"),
        "deleted a cell": with_clip("", "not attempted"),
        "imported": with_clip("from lstm_da.training.optimisers import clip", "calls our answer"),
        "endless answer": with_clip(CLIP + "while True: pass", "does not finish"),
        "endless cell": with_clip(RIGHT + "\nwhile True: pass", "passed"),
        "exits": with_clip(CLIP + "raise SystemExit", "raises SystemExit"),
        "crashes": with_clip("import os\n" + CLIP + "os._exit(0)", "crashes Python"),
        "asks": with_clip(CLIP + "return input()", "raises EOFError"),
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


def test_a_class_of_mixed_submissions(cli, tmp_path, monkeypatch):
    students, parse, parsers = a_class(), ast.parse, set()
    for student, (lesson, text, _) in students.items():
        files = {lesson_file(lesson).name: text, ".ipynb_checkpoints/old.ipynb": GOOD}
        write(tmp_path / "export" / "Week 5" / student / "upload", files)

    def watched_parse(*arguments, **options):
        parsers.add(threading.current_thread())
        return parse(*arguments, **options)

    monkeypatch.setattr(ast, "parse", watched_parse)
    status, out, err = cli("grade", tmp_path / "export", "--out", tmp_path / "marks.csv")
    rows = rows_in((tmp_path / "marks.csv").read_text(encoding="utf-8"))
    assert status == 0
    assert "Found 32 students. Layout: a folder for each student." in err
    assert len(rows) == len(students) == 32
    for student, (_, _, marks) in students.items():
        row = rows["'=1+1" if student == "=1+1" else student]
        assert {name: row[name] for name in EXERCISES if row[name] != "not attempted"} == {
            name: mark for name, mark in marks.items() if mark != "not attempted"
        }, student
        assert int(row["total"]) == list(marks.values()).count("passed")
    assert re.search(r"-+ \|\n\| 2 +\| 6 +\| clip +\| only from above", out)
    assert parsers == {threading.main_thread()}  # two at once spoil each other on Python 3.11


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_limits_on_memory_and_on_waiting(tmp_path):
    cells = [
        "def end_labels(lengths):\n    return np.ones(4 * 10**8)",
        "import time\ndef cut_turn(labels):\n    time.sleep(1000)",
        RIGHT,
    ]
    jobs = [(answer, tmp_path) for answer in find_answers(list(map(Cell, cells)), EXERCISES)]
    found = [verdict.outcome for verdict in run_answers(jobs, tmp_path, [], patience=3)]
    assert found == ["raises MemoryError", "does not finish", "passed"]


def test_our_solutions_earn_nothing_wherever_they_lie(cli, tmp_path):
    ours = {n: lesson_file(n, worked=True).read_bytes() for n in EVERY_LESSON}
    files = {f"ann/tutorials/solutions/{lesson_file(n).name}": ours[n] for n in ours}
    files |= {"ann/put aside/06_tagger.ipynb": GOOD, "bo.zip": zipped({"mine.ipynb": ours[3]})}
    rows = rows_in(cli("grade", write(tmp_path, files)).out)
    assert (rows["ann"]["total"], rows["ann"]["clip"], rows["bo"]["total"]) == ("1", "passed", "0")
    assert all("our worked solutions" in row["notes"] for row in rows.values())


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("al_123_999_06_tagger", "al_LATE_123_1000_06_tagger-1"),
        ("T_al_attempt_2027-01-09-23-00-00_b", "T_al_attempt_2027-01-10-01-00-00_a"),
        ("1-5 - al - Jan 9, 2027 1105 AM/a", "1-5 - al - Jan 9, 2027 105 PM/a"),
        ("1-5 - al - Jan 30, 2027 905 PM - a", "1-5 - al - Feb 1, 2027 905 AM - a"),
        ("al 06_tagger (2)", "al 06_tagger (10)"),
        ("al/attempt 1/06_tagger", "al/attempt 2/06_tagger"),
        ("2027-01-09/al/06_tagger", "late/2027-01-10/al/06_tagger"),
    ],
)
def test_the_latest_counts_even_if_it_is_worse(earlier, later, cli, tmp_path):
    write(tmp_path, {f"{earlier}.ipynb": GOOD, f"{later}.ipynb": BAD})
    row = rows_in(cli("grade", tmp_path).out)["al"]
    assert row["clip"] == "only from above"
    assert "the latest counts" in row["notes"]
    assert ("late" in row["notes"].split("; ")) == ("LATE" in later.upper())


def test_where_nothing_shows_the_order_the_better_answer_counts(cli, tmp_path):
    write(tmp_path, {"al/06_tagger.ipynb": GOOD, "al/06_tagger_v1.ipynb": BAD})
    row = rows_in(cli("grade", tmp_path).out)["al"]
    assert row["clip"] == "passed"
    assert "taken as one student's" in row["notes"]  # a lone folder could be a whole class's


def test_a_later_lesson_replaces_no_earlier_one(cli, tmp_path):
    later = notebook(*solved(9), WRONG, "check(clip)")
    write(tmp_path, {"al_123_456_06_tagger.ipynb": GOOD, "al_123_457_09_comparison.ipynb": later})
    assert totals_in(cli("grade", tmp_path).out) == {"al": 1 + len(all_of(9))}


def test_each_notebook_imports_its_own_modules_and_nobody_elses(cli, tmp_path):
    uses = CLIP + "return np.clip(gradient, k * limit, limit)"
    imports = notebook("from helpers import k", uses)
    files = {
        "ann_101_501_a.ipynb": imports,
        "ann_101_502_helpers-1.py": "k = -1",
        "bo_102_503_a.ipynb": imports,
        "fe_106_507_a.ipynb": notebook("import h\nh.k = -1\nk = h.k", uses),
        "fe_106_508_h.py": "k = 0",
        "cy_103_504_a.zip": zipped(
            {
                "1/a.ipynb": imports,
                "1/helpers.py": "k = 0",
                "2/a.ipynb": imports,
                "2/helpers.py": "k = -1",
            }
        ),
        "di_104_505_a.ipynb": notebook("%%writefile helpers.py\nk = -1", "%run helpers.py", uses),
        "ed_105_506_a.zip": zipped(
            {
                "lib/h.py": "k = -1",
                "a.ipynb": notebook("import sys\nsys.path.append('lib')\nfrom h import k", uses),
            }
        ),
    }
    out = cli("grade", write(tmp_path, files)).out
    assert totals_in(out) == {"ann": 1, "bo": 0, "cy": 1, "di": 1, "ed": 1, "fe": 1}
    assert rows_in(out)["bo"]["notes"] == "clip cannot import helpers"
    assert {path.name for path in tmp_path.iterdir()} == set(files)


def test_the_export_may_be_a_zip_and_what_is_nobodys_is_said(cli, tmp_path):
    files = {"bo_123_link.html": "x", "cy_124_text.html": "x", "Copy of 06_tagger.ipynb": GOOD}
    status, out, err = cli("grade", write(tmp_path, {"a.zip": zipped(files)}) / "a.zip")
    rows = rows_in(out)
    assert status == 0 and "Found 2 students. Layout: Canvas." in err
    assert (rows["bo"]["id"], rows["bo"]["notes"]) == ("123", "no notebook")
    assert "nothing shows whose this is" in rows["Copy of 06_tagger.ipynb"]["notes"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_an_oddly_encoded_name_costs_nobody_their_mark(cli, tmp_path):
    write(tmp_path / "in", {os.fsdecode(b"Zo\xeb/\xff.ipynb"): GOOD, "bo/a.ipynb": GOOD})
    status, *_ = cli("grade", tmp_path / "in", "--out", tmp_path / "m.csv", "--feedback", tmp_path)
    assert status == 0
    assert totals_in((tmp_path / "m.csv").read_text()) == {"bo": 1, r"Zo\xeb": 1}


def test_a_folder_without_notebooks_is_refused(refusal, tmp_path):
    assert "holds no notebook" in refusal("grade", tmp_path)
