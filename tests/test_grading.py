"""Mark a class whose every mark is known beforehand."""

import json
import os
import re
import sys
import time

import pytest
from handed_in import (
    CLIP,
    EVERY_LESSON,
    OURS,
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
from lstm_da.course.notebook import Notebook, text_hash
from lstm_da.grading import worker

GOOD, BAD = notebook(RIGHT, "check(clip)"), notebook(WRONG, "check(clip)")


def all_of(lesson, outcome="passed"):
    return {name: outcome for name, exercise in EXERCISES.items() if exercise.lesson == lesson}


def with_clip(source, outcome):
    """Lesson 6, solved, with something else in the cell for `clip`."""
    cells = [source if cell.startswith("def clip") else cell for cell in solved(6)]
    cells = [cell.replace("clip(gradient, 0.5)", "gradient.clip(-0.5, 0.5)") for cell in cells]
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
        "crashing cell": with_clip("import os\nos._exit(0)", "not attempted"),
        "deleted the imports": (3, notebook(*solved(3)[2:]), all_of(3)),
        "deleted the checks": (4, notebook(*unchecked), all_of(4)),
        "cut-off file": (2, notebook(*solved(2))[:500], all_of(2, "unreadable file")),
        "not a notebook": (2, "[1, 2]", all_of(2, "unreadable file")),
        "=1+1": with_clip(WRONG, "only from above"),
        "Zoë, Ng": with_clip(CLIP + "return gradient.clip(None, limit)", "only from above"),
        "wrong": with_clip(CLIP + "return 0 * gradient * limit", "wrong result"),
        "typo": with_clip(CLIP + "return np.clip(gradient", "syntax error"),
        "name error": with_clip(CLIP + "return gradent", "raises NameError"),
        "deleted a cell": with_clip("", "not attempted"),
        "imported": with_clip(OURS + "\nclip = ours", "calls our answer"),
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


def test_a_class_of_mixed_submissions(cli, tmp_path):
    students = a_class()
    for student, (lesson, text, _) in students.items():
        files = {lesson_file(lesson).name: text, ".ipynb_checkpoints/old.ipynb": GOOD}
        write(tmp_path / "export" / "Week 5" / student / "upload", files)

    status, out, err = cli("grade", tmp_path / "export", "--out", tmp_path / "marks.csv")
    rows = rows_in((tmp_path / "marks.csv").read_text(encoding="utf-8"))
    assert status == 0
    assert "Found 38 students. Layout: a folder for each student." in err
    assert len(rows) == len(students) == 38
    for student, (_, _, marks) in students.items():
        row = rows["'=1+1" if student == "=1+1" else student]
        assert {name: row[name] for name in EXERCISES if row[name] != "not attempted"} == {
            name: mark for name, mark in marks.items() if mark != "not attempted"
        }, student
        assert int(row["total"]) == list(marks.values()).count("passed")
    assert re.search(r"-+ \|\n\| 2 +\| 6 +\| clip +\| only from above", out)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_limits_on_memory_and_on_waiting(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "PATIENCE", 3)
    cells = [
        "def end_labels(lengths):\n    return np.ones(4 * 10**8)",
        "import time\ndef cut_turn(labels):\n    time.sleep(1000)",
        RIGHT,
    ]
    task = worker.Task(Notebook(cells), ["end_labels", "cut_turn", "clip"], tmp_path)
    found = [verdict.outcome for verdict in worker.run_tasks([task], [])[0]]
    assert found == ["raises MemoryError", "does not finish", "passed"]


def test_our_solutions_earn_nothing_wherever_they_lie(cli, tmp_path):
    ours = {n: lesson_file(n, worked=True).read_bytes() for n in EVERY_LESSON}
    files = {f"ann/tutorials/solutions/{lesson_file(n).name}": ours[n] for n in ours}
    files |= {"ann/put aside/06_tagger.ipynb": GOOD, "bo.zip": zipped({"mine.ipynb": ours[3]})}
    files |= {"cy/solutions/unflagged.ipynb": GOOD}
    rows = rows_in(cli("grade", write(tmp_path, files)).out)
    assert rows["cy"]["clip"] == "our worked solution"
    assert (rows["ann"]["total"], rows["ann"]["clip"], rows["bo"]["total"]) == ("1", "passed", "0")
    assert all("our worked solutions" in row["notes"] for row in rows.values())


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("al_123_999_06_tagger", "al_LATE_123_1000_06_tagger-1"),
        ("T_al_attempt_2027-01-09-23-00-00_b", "T_al_attempt_2027-01-10-01-00-00_a"),
        ("1-5 - al - Jan 9, 2027 1105 AM/a", "1-5 - al - Jan 9, 2027 105 PM/a"),
        ("1-5 - al - Jan 30, 2027 905 PM - a", "1-5 - al - Feb 1, 2027 905 AM - a"),
    ],
)
def test_the_latest_counts_even_if_it_is_worse(earlier, later, cli, tmp_path):
    write(tmp_path, {f"{earlier}.ipynb": GOOD, f"{later}.ipynb": BAD})
    row = rows_in(cli("grade", tmp_path).out)["al"]
    assert row["clip"] == "only from above"
    assert "the latest counts" in row["notes"]
    assert ("late" in row["notes"].split("; ")) == ("LATE" in later.upper())


def test_where_nothing_shows_the_order_the_better_answer_counts(cli, tmp_path):
    write(tmp_path, {"al/06_tagger.ipynb": GOOD, "al/06_tagger_v1.ipynb": BAD, "bo/a.ipynb": BAD})
    row = rows_in(cli("grade", tmp_path).out)["al"]
    assert row["clip"] == "passed"
    assert "the better counts" in row["notes"]


@pytest.mark.parametrize(
    "later",
    [
        notebook(*cells_of(6)),
        notebook(*solved(6))[:100],
        notebook("def dropout(*given): return 0", "check(dropout)"),
        notebook("def pooled_error(a, b): return 0", "check(pooled_error)", WRONG),
        lesson_file(6, worked=True).read_text("utf-8"),
    ],
    ids=["blank", "cut off", "another exercise", "a helper of that name", "ours"],
)
def test_a_later_file_replaces_only_what_it_attempts(later, cli, tmp_path):
    write(tmp_path, {"al_123_456_06_tagger.ipynb": GOOD, "al_123_457_scratch.ipynb": later})
    assert totals_in(cli("grade", tmp_path).out) == {"al": 1}


def test_what_no_notebook_contains_is_left_out_of_the_total(cli, tmp_path):
    older = [cell for cell in solved(3) if "one_bit_memory" not in cell]
    files = {
        "ann/a.ipynb": notebook(*older, "def update(): pass"),
        "bo/a.ipynb": notebook(*older[:3]),
    }
    files["bo/solutions/b.ipynb"] = lesson_file(4, worked=True).read_bytes()
    _, out, err = cli("grade", write(tmp_path, files), "--out-of", 7)
    assert totals_in(out) == {"ann": 7, "bo": 1}
    assert "no notebook has them: one_bit_memory." in err and "has them: 1, 2, 4, 5" in err


def test_a_demonstration_is_skipped_by_its_tag_until_it_is_edited(cli, tmp_path):
    def with_tagged(source, tagged_as):
        cell = {"cell_type": "code", "source": source}
        cell["metadata"] = {"demonstration": text_hash(tagged_as)}
        return json.dumps({"cells": [cell, {"cell_type": "code", "source": "check(clip)"}]})

    files = {"ann/a.ipynb": with_tagged(RIGHT, RIGHT), "bo/a.ipynb": with_tagged(RIGHT, "ours")}
    assert totals_in(cli("grade", write(tmp_path, files)).out) == {"ann": 0, "bo": 1}


def test_a_loose_module_is_used_only_for_the_student_whose_name_it_has(cli, tmp_path):
    uses = notebook("from helpers import k", CLIP + "return np.clip(gradient, k * limit, limit)")
    files = {"Ann Roe - 06_tagger.ipynb": uses, "Bo Poe - 06_tagger.ipynb": uses}
    files |= {"Ann Roe - helpers.py": "k = -1", "helpers.py": "k = -1"}
    _, out, err = cli("grade", write(tmp_path, files))
    assert totals_in(out) == {"Ann Roe": 1, "Bo Poe": 0}
    assert "'helpers.py': nothing shows whose this is" in err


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
    status, out, err = cli(
        "grade", write(tmp_path, {"a.zip": zipped(files)}) / "a.zip", "--site", "canvas"
    )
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


ACCIDENTS = {
    "a list without end": ["rows = []\nwhile True:\n    rows.append(np.ones(9000))", RIGHT],
    "another answer fills a global": [
        "rows = []\ndef cut_turn(labels):\n    while True: rows.append(np.ones(9000))",
        "check(cut_turn)",
        "k = -np.ones(10**7)[0]",
        CLIP + "return np.clip(gradient, k * limit, limit)",
    ],
    "a crash after the check": [RIGHT, "check(clip)", "del clip", "import os; os._exit(1)"],
}


@pytest.mark.parametrize("kind", ACCIDENTS)
def test_only_the_step_that_ran_away_is_blamed(kind, tmp_path):
    if sys.platform != "linux" and "rows" in ACCIDENTS[kind][0]:
        pytest.skip("memory is limited on Linux only")
    task = worker.Task(Notebook(ACCIDENTS[kind]), ["cut_turn", "clip"], tmp_path)
    ((other, clip),) = worker.run_tasks([task], [])
    assert clip and not other


def test_an_endless_answer_is_called_that_when_its_check_shares_its_cell(tmp_path):
    task = worker.Task(Notebook([CLIP + "while True: pass\ncheck(clip)"]), ["clip"], tmp_path)
    assert worker.run_tasks([task], [])[0][0].outcome == "does not finish"


def test_a_comment_is_not_taken_for_an_import(tmp_path):
    task = worker.Task(Notebook(["# important: h = o * c\n1 / 0"]), ["clip"], tmp_path)
    assert worker.run_tasks([task], [])[0][0].outcome == "not attempted"


def test_a_students_child_processes_end_with_the_worker(tmp_path):
    beating = "import time\nwhile True: open('pulse', 'a').write('.'); time.sleep(0.02)"
    cells = [
        "from concurrent.futures import ProcessPoolExecutor\npool = ProcessPoolExecutor(1)",
        "pool.submit(abs, 1).result()",
        f"import os, subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {beating!r}])",
        "import time\nwhile not os.path.exists('pulse'): time.sleep(0.02)",
        RIGHT,
    ]
    assert worker.run_tasks([worker.Task(Notebook(cells), ["clip"], tmp_path)], [])[0][0]
    time.sleep(0.1)
    pulse = (tmp_path / "pulse").read_text()
    time.sleep(0.3)
    assert (tmp_path / "pulse").read_text() == pulse


def test_moodles_default_group_has_no_number(cli, tmp_path):
    files = {"Team Red_13_assignsubmission_file/a.ipynb": BAD}
    files |= {"Default group_assignsubmission_file/a.ipynb": GOOD}
    out = cli("grade", write(tmp_path, files)).out
    assert totals_in(out) == {"Default group": 1, "Team Red": 0}
