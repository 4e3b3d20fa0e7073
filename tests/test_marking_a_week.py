"""Lessons and weights, feedback, the gradebook, a teacher's exercises, and losing nothing."""

import re
from pathlib import Path

import pytest
from handed_in import CLIP, RIGHT, TUTORIALS, WRONG, cells_of, notebook, rows_in, totals_in, write

from lstm_da.course import add_exercises, check
from lstm_da.course.exercises import EXERCISES
from lstm_da.errors import UserError
from lstm_da.grading.export import File
from lstm_da.grading.feedback import page_names
from lstm_da.grading.matching import match
from lstm_da.grading.roster import read_roster
from lstm_da.grading.students import find_students

# Lesson 6 as release 0.2.0 had it, with seven exercises.
ADDED_SINCE = re.compile("make_vocabulary|first_weights|momentum_epoch|fit_weights")
BLANK = [c for c in cells_of(6) if not c.startswith(CLIP) and not ADDED_SINCE.search(c)]
GOOD, BAD = notebook(RIGHT, *BLANK), notebook(WRONG, *BLANK)
CANVAS = """Student,ID,SIS Login ID,Quiz (11),Gates (12),Current Score
,,,,Manual Posting,
    Points Possible,,,5.00,7.00,(read only)
"Roe, Ann",101,aroe,4.50,,90
"Roe, Ann",102,aroe2,-1,3,80
"Ng, Bo",103,bng,,5,
"Ng, Cy",104,cng,,EX,
=Di,105,di,,,
"""
MOODLE = """First name;Last name;ID number;Email address;Assignment: GRU (Real);Course total (Real)
Zoë;Ng;7;zng@example.org;-;1,50
Ann;Roe;8;aroe@example.org;-;-
Ann;Roe;9;aroe2@example.org;-;-
Bo;Lee;10;blee@example.org;-;-
"""
GROUPS = "Identifier,Full name,Group,Grade\nP 1,Al,Red,\nP 2,Bo,Blue,\nP 3,Cy,Blue,\n"
WORKSHEET = """Identifier,Full name,Grade,Maximum Grade
Participant 7,Al,,6
Participant 8,Al,,6
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"one/ann/a.ipynb": GOOD, "none/ann/a.ipynb": BAD}))


def test_only_the_chosen_lessons_are_marked_and_by_their_weights(cli):
    write(Path(), {"w.csv": "Week 4\nExercise;Weight\nclip;2,5\nlstm;9\n\ndropout;0\n"})
    row = rows_in(cli("grade", "one", "--lessons", 6, 7, "--weights", "w.csv").out)["ann"]
    chosen = [name for name, exercise in EXERCISES.items() if exercise.lesson == 6]
    chosen = [name for name in chosen if not ADDED_SINCE.match(name)]
    assert list(row) == ["student", "total", *chosen, "notes", "id"]
    assert row["total"] == "2.5"
    assert totals_in(cli("grade", "one", "--lessons", 6, "--out-of", 10).out) == {"ann": 1.43}
    assert "no notebook contains any exercise" in cli("grade", "one", "--lessons", 3).err


@pytest.mark.parametrize(
    ("option", "text", "said"),
    [
        ("--weights", "exercise,weight\nclipp,2", "line 2: no exercise is called 'clipp'; did you"),
        ("--weights", "exercise,weight\nclip,-1", "line 2: the weight '-1' is not"),
        ("--weights", "exercise;weight\nclip;1,000", "line 2: the weight '1,000' is not"),
        ("--weights", "exercise,weight\nclip,1\nclip,2", "line 3: clip has another weight"),
        ("--roster", "name,mark\nAnn,1", "line 1: no header row of a gradebook"),
        ("--roster", "Vorname;Nachname\nAnn;Roe", "line 1: no header row"),
        ("--roster", "Student,ID\nRoe, Ann,101", "line 2: 3 cells"),
        ("--roster", "Student,ID", "line 1: there is no student"),
        ("--exercises", "x = 1\ny = z", "line 2: NameError"),
        ("--exercises", "x = 1\ndef", "line 2: invalid syntax"),
        ("--exercises", "x = 1", "no function in it is decorated"),
    ],
)
def test_a_teachers_mistake_is_named_with_its_line(option, text, said, refusal):
    write(Path(), {"file": text})
    assert re.search(f"file[,:] {re.escape(said)}", refusal("grade", "one", option, "file"))


def test_an_unknown_lesson_is_refused(refusal):
    assert "there is no lesson 42" in refusal("grade", "one", "--lessons", 42)


def test_each_page_has_its_own_students_verdicts_as_text(cli):
    shouting = notebook(CLIP + "raise ValueError('<script>')")
    write(Path("in"), {"ann/a.ipynb": BAD, "b&o/a.ipynb": shouting})
    assert cli("grade", "in", "--lessons", 6, "--feedback", "in/pages").status == 0
    ann, bo = (Path("in/pages", name).read_text("utf-8") for name in ("ann.html", "b_o.html"))
    for said in (
        "0 of 7",
        "✗ clip: only from above",
        "as dangerous as",
        "gradient = [[",
        "Yours:",
        "Expected:",
        'hint("clip")',
        "Put your code in place",
    ):
        assert said in ann
    assert "&lt;script&gt;" in bo and "<script>" not in bo and "<h1>b&amp;o" in bo
    assert "ValueError" not in ann and "only from above" not in bo
    again = cli("grade", "in", "--out-of", 3, "--feedback", "in/pages")
    assert again.status == 0 and set(rows_in(again.out)) == {"ann", "b&o"}


def test_no_two_students_get_one_page():
    assert page_names(["a b", "A/B", "..", "a_b"]) == [
        "a_b.html",
        "A_B.2.html",
        "student.html",
        "a_b.3.html",
    ]


def test_the_canvas_gradebook_comes_back_with_one_column_filled_in(cli):
    files = {
        "roeann_102_501_a.ipynb": GOOD,
        "roeann_101_502_a.ipynb": BAD,
        "ngbo_103_text.html": "x",
    }
    write(Path("in"), files | {"ngcy_104_503_a.ipynb": GOOD, "di_999_504_a.ipynb": GOOD})
    write(Path(), {"r.csv": CANVAS})
    options = ["--roster", "r.csv", "--gradebook", "g.csv", "--column", "gates"]
    status, out, err = cli("grade", "in", "--lessons", 6, *options)
    expected = CANVAS.replace("4.50,,", "4.50,0,")
    assert status == 0
    assert Path("g.csv").read_bytes() == expected.encode()
    assert "'Roe, Ann' has '3', and we make it 1" in err and "'Ng, Cy' has 'EX'" in err
    assert "Has no work under this name: '=Di' 105" in err and "Sent nothing" not in err

    cli("grade", "in", "--lessons", 6, *options, "--force", "--feedback", "pages")
    assert Path("g.csv").read_text() == expected.replace("-1,3", "-1,1")
    assert "<h1>Ng, Cy</h1>" in Path("pages/ngcy.html").read_text("utf-8")
    assert "matches no one person" in rows_in(out)["di"]["notes"]


def test_the_moodle_gradebook_gets_no_guess_between_namesakes(cli):
    folders = ["Zoe Ng_8_assignsubmission_file", "Ann Roe_9_assignsubmission_file"]
    write(Path("in"), {f"{folder}/a.ipynb": GOOD for folder in folders})
    write(Path(), {"r.csv": MOODLE.encode("cp1252")})
    options = ["--roster", "r.csv", "--gradebook", "r.csv", "--force"]
    assert "give --out-of" in cli("grade", "in", *options).err
    err = cli("grade", "in", "--out-of", 3.5, *options).err
    assert Path("r.csv").read_text("utf-8-sig") == MOODLE.replace("-;1,50", "0,5;1,50")
    assert re.findall("under this name: (.*)", err) == ["'Bo Lee'"]


@pytest.mark.parametrize(
    ("roster", "paths", "rows"),
    [
        (WORKSHEET, ["Al_8_assignsubmission_file/a"], [2]),
        (MOODLE, ["aroe2/a", "Lee, Bo/a", "7/a"], [1, 3, 4]),
        (CANVAS, ["T_aroe2_attempt_2027-01-01-10-00-00_a"], [4]),
        (CANVAS, ["Bo Ng/a", "bng/a", "Cy Ng/a"], [6]),
        (CANVAS, ["ng_bo103_question_4_501_a", "ng_cy104_question_4_502_a"], [5, 6]),
        (CANVAS, ["user_103_question_4_501_a"], []),  # this could be user_1, with the id 03
        (WORKSHEET, ["Team Red_8_assignsubmission_file/a"], []),
        (WORKSHEET, ["Team Red-Al_8_assignsubmission_file/a"], [2]),
        (GROUPS, ["Blue-_1_assignsubmission_file/a"], [2, 3]),
    ],
)
def test_students_are_matched_by_id_login_or_name(roster, paths, rows):
    files = [File(tuple(f"{path}.ipynb".split("/"))) for path in paths]
    found = find_students(files, "export", lambda file: set())
    matches = match(found, read_roster(write(Path(), {"r.csv": roster}) / "r.csv"))
    assert sorted(person.row for its in matches.people.values() for person in its) == rows


def test_the_other_members_of_a_canvas_group_are_not_said_to_have_sent_nothing(cli):
    write(Path(), {"r.csv": CANVAS, "in/teamred_101_501_a.ipynb": GOOD})
    _, out, err = cli("grade", "in", "--roster", "r.csv")
    assert "if it is a group's" in rows_in(out)["teamred"]["notes"] and "Sent nothing" not in err
    Path("in/teamred_101_501_a.ipynb").rename("in/roeann_101_501_a.ipynb")
    assert "Sent nothing: 'Ng, Bo' 103" in cli("grade", "in", "--roster", "r.csv").err


def test_anonymous_work_goes_into_no_gradebook(cli):
    write(Path(), {"r.csv": CANVAS, "in/anon_aB3xZ_501_a.ipynb": GOOD})
    options = "--roster", "r.csv", "--gradebook", "g.csv", "--column", "gates"
    assert "anonymous marking" in cli("grade", "in", *options).err
    assert not Path("g.csv").exists()


@pytest.mark.parametrize("start", ["", "\ufeff", "Week 3\r\n\r\n"])
def test_all_but_the_marks_goes_back_as_it_came(start, cli):
    roster = start + 'Student,ID,Notes,Gates (1)\r\nann,7,+2 days,{}\r\n\r\n"B, o",8,=A1\r\n'
    write(Path(), {"r.csv": roster.format("")})
    cli("grade", "one", "--roster", "r.csv", "--gradebook", "g.csv")
    assert Path("g.csv").read_bytes() == roster.format(1).encode()


def test_an_annotated_table_of_marks_is_replaced_only_with_force(cli):
    cli("grade", "one", "--out", "m.csv")
    Path("m.csv").write_bytes(annotated := Path("m.csv").read_bytes() + b"ask Ann\n")
    status, _, err = cli("grade", "one", "--out", "m.csv")
    assert (status, Path("m.csv").read_bytes()) == (1, annotated) and "--force" in err
    assert cli("grade", "one", "--out", "m.csv", "--force").status == 0
    assert b"ask Ann" not in Path("m.csv").read_bytes()


@pytest.mark.parametrize(
    ("roster", "options", "said"),
    [
        (CANVAS, [], "choose one of 'Quiz (11)', 'Gates (12)' with --column"),
        (CANVAS, ["--column", "Quiz", "--lessons", 6], "is out of 5, and the marks are out of 7"),
        (WORKSHEET, [], "--out-of 6"),
    ],
)
def test_marks_go_into_no_column_that_may_be_the_wrong_one(roster, options, said, cli):
    write(Path(), {"r.csv": roster})
    assert said in cli("grade", "one", "--roster", "r.csv", "--gradebook", "g.csv", *options).err
    assert not Path("g.csv").exists()


def test_the_example_in_the_guide_works_for_check_and_for_grade(cli, monkeypatch):
    guide = (TUTORIALS.parent / "docs" / "teaching.md").read_text(encoding="utf-8")
    teachers, students = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    wrapper = "import more\ndef relu_backward(z, dy): return more.relu_backward.solution(z, dy)"
    files = {"in/ann/a.ipynb": notebook(students), "more.py": teachers}
    files |= {"in/bo/a.ipynb": notebook("def relu_backward(z, dy): return dy")}
    write(Path(), files | {"in/cy/a.ipynb": notebook(wrapper), "in/cy/more.py": teachers})
    rows = rows_in(cli("grade", "in", "--exercises", "more.py").out)
    outcomes = [row["relu_backward"] for row in rows.values()]
    assert outcomes == ["passed", "slope forgotten", "calls our answer"]

    monkeypatch.setitem(EXERCISES, "relu_backward", None)  # so that it is taken out again
    add_exercises("more.py")
    assert check(lambda z, dy: dy * (z > 0), "relu_backward")


@pytest.mark.parametrize(
    ("inputs", "name", "said"),
    [
        ("(1,)", "clip", "the name clip is taken"),
        ("[1, 2]", "f", "must be a tuple"),
        ("(0,)", "f", "line 3: Zero"),
    ],
)
def test_an_exercise_that_would_fail_the_class_is_refused(inputs, name, said, refusal):
    source = (
        f"from lstm_da.course.exercise import exercise\n@exercise(1, lambda rng, size: {inputs})\n"
    )
    write(Path(), {"more.py": source + f"def {name}(x): return 1 / x"})
    assert said in refusal("grade", "one", "--exercises", "more.py")


@pytest.mark.parametrize("text", [GOOD, CANVAS, "student,total,notes\nAnn,3,good", "\0\1"])
def test_out_replaces_nothing_but_a_table_of_marks(text, refusal):
    write(Path(), {"kept": text})
    assert "is not a table of marks" in refusal("grade", "one", "--out", "kept")
    assert Path("kept").read_text() == text


def test_no_output_replaces_a_file_of_another_kind(cli, refusal):
    write(Path(), {"r.csv": WORKSHEET, "pages/ann.html": "<p>mine"})
    assert [cli("grade", "none", "--out", "m.csv").status for _ in range(2)] == [0, 0]
    assert "is not a gradebook" in refusal(
        "grade", "one", "--roster", "r.csv", "--gradebook", "m.csv"
    )
    assert "is not a page of feedback" in cli("grade", "one", "--feedback", "pages").err


def test_marks_that_cannot_be_written_are_kept(cli, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    cli("grade", "none", "--out", "m.csv")
    monkeypatch.setattr(Path, "replace", locked)
    status, _, err = cli("grade", "one", "--out", "m.csv", "--force")
    kept = Path(re.search("one is kept as (.*)", err)[1])
    assert status == 1
    assert totals_in(kept.read_text("utf-8")) == {"ann": 1}
    assert totals_in(Path("m.csv").read_text("utf-8")) == {"ann": 0}


OWN = """from lstm_da.course.exercise import exercise
@exercise(2, lambda rng, n: (rng.integers(0, 3, n + 3).tolist(),))
"""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(xs, k=2): return k * sum(xs)", "(xs, k=3): return 0"),
        ("(xs): return set(xs)", "(xs): return list(xs)"),
        ("(xs): return {x: xs.count(x) for x in xs}", "(xs): return dict.fromkeys(xs, 9)"),
        ("(xs): return np.array(xs).astype(str)", "(xs): return xs"),
        ("(xs): return [x or None for x in xs]", "(xs): return xs"),
    ],
)
def test_a_teachers_exercise_may_have_defaults_and_any_result(right, wrong, monkeypatch):
    write(Path(), {"more.py": f"import numpy as np\n{OWN}def mine{right}"})
    monkeypatch.setitem(EXERCISES, "mine", None)
    add_exercises("more.py")
    answers = {}
    exec(f"import numpy as np\ndef good{right}\ndef bad{wrong}", answers)
    assert check(answers["good"], "mine")
    assert check(answers["bad"], "mine").outcome.startswith("wrong")


@pytest.mark.parametrize("body", ["return id(object()), object()", "return xs.pop()", "pass"])
def test_an_exercise_that_its_own_answer_fails_is_refused(body):
    write(Path(), {"more.py": f"{OWN}def mine(xs): {body}"})
    with pytest.raises(UserError, match="your own answer does not pass"):
        add_exercises("more.py")


def test_a_copy_of_lesson_13_that_still_has_attention_earns_all_its_marks(cli):
    of_attention = re.compile(r"(def |check\()(attention|softmax_backward|attention_backward)\b")
    cells = [*cells_of(13, worked=True), *filter(of_attention.match, cells_of(14, worked=True))]
    write(Path("in"), {"ann/a.ipynb": notebook("from lstm_da.nn import softmax", *cells)})
    for options in ([], ["--lessons", 13]):
        assert totals_in(cli("grade", "in", *options).out) == {"ann": 8}


@pytest.mark.parametrize(("cells", "mark"), [('"1,2",', "7.5"), (',"80,5"', '"7,5"')])
def test_only_a_number_shows_a_decimal_comma(cells, mark, cli):
    roster = f"Student,ID,Section,Current Score,Gates (1)\nann,7,{cells},"
    write(Path(), {"r.csv": roster})
    cli("grade", "one", "--roster", "r.csv", "--gradebook", "g.csv", "--out-of", 52.5)
    assert Path("g.csv").read_text() == f"{roster}{mark}\n"
