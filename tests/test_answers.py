"""The mark is the verdict that the student saw."""

import json
import tomllib

import pytest
from handed_in import (
    CLIP,
    EVERY_LESSON,
    RIGHT,
    TUTORIALS,
    WRONG,
    cells_of,
    exercises_of,
    lesson_file,
    notebook,
    solved,
    write,
)

from lstm_da.course.exercises import EXERCISES
from lstm_da.course.grading import worked
from lstm_da.course.grading.answers import find_answers
from lstm_da.course.grading.notebook import Cell, read_notebook
from lstm_da.course.grading.verdicts import best, try_answer

CHECK = "check(clip)"
USES_K = CLIP + "return np.clip(gradient, k * limit, limit)"
USES_TABLE = CLIP + "return np.clip(gradient, table['low'] * limit, limit)"
MINE = RIGHT.replace("def clip", "def mine")
OURS = "from lstm_da.training.optimisers import"


def verdict_on(tmp_path, *cells):
    write(tmp_path, {"n.ipynb": notebook(*cells)})
    answers = find_answers(read_notebook(tmp_path / "n.ipynb").cells, ["clip"])
    return best(try_answer(EXERCISES["clip"], answer, tmp_path)[0] for answer in answers)


PASSING = {
    "a later experiment": [RIGHT, CHECK, WRONG, CHECK],
    "a second try": [WRONG, CHECK, RIGHT, CHECK],
    "an experiment and no check": [RIGHT, WRONG],
    "only the experiment is checked": [RIGHT, WRONG.replace("clip", "f"), "check(f, 'clip')"],
    "a name used again": ["k = 5", "k = -1", USES_K, CHECK, "k = 50"],
    "a name set after the definition": ["k = 5", USES_K, "k = -1", CHECK],
    "a name set below the check": [USES_K, CHECK, "k, clip = -1, None", "k = 50"],
    "a helper that is replaced later": ["def f(): return -1", "k = f()", "f = 0", USES_K, CHECK],
    "a global set by a helper": ["def go():\n    global k\n    k = -1", "go()", USES_K, CHECK],
    "a table filled by a helper": ["table = {}\ndef go(t): t['low'] = -1\ngo(table)", USES_TABLE],
    "ours imported later": [RIGHT, CHECK, f"{OURS} *"],
    "ours imported earlier": [f"{OURS} clip", RIGHT, CHECK],
    "another name": [MINE, "print(check(function=mine, name='clip'))", "del mine"],
    "an alias": [MINE, "clip = mine", "mine = None", CHECK],
    "an alias in the check": [RIGHT, "f = clip", WRONG, "check(f)"],
    "check under another name": ["from lstm_da.course import check as c", MINE, "c(mine, 'clip')"],
    "checks in a loop": [RIGHT, "for f in [clip]:\n    check(f)"],
    "an expression": ["check(lambda g, k: g.clip(-k, k), 'clip')"],
    "a method": ["class A:\n    def clip(self, g, k): return g.clip(-k, k)", "check(A().clip)"],
    "magics": ["files = !ls\n%matplotlib inline\nnp.clip?\n" + RIGHT, "%time " + CHECK],
    "a timed cell": ["%%time\n!ls\nk = %time -1\n" + USES_K, CHECK],
    "magics inside": [CLIP + "!echo\n    display(limit)\n    return gradient.clip(-limit, limit)"],
    "a remainder that looks like a magic": ["k = -(3\n% 2)\n!ls", USES_K],
    "a cell in another language": ["%%bash\nls -l | wc", RIGHT],
    "an indented cell": ["  " + RIGHT.replace("\n", "\n  ")],
    "an annotation": [RIGHT.replace("limit)", "limit: Unknown)", 1)],
    "an import that is not needed": ["import not_installed\n" + RIGHT, CHECK],
}


@pytest.mark.parametrize("kind", PASSING)
def test_right_answers_pass(kind, tmp_path):
    verdict = verdict_on(tmp_path, *PASSING[kind])
    assert verdict, verdict


@pytest.mark.parametrize(
    ("cells", "outcome", "said"),
    [
        ([WRONG, CHECK, RIGHT], "only from above", "as dangerous"),
        (["k = 0", USES_K, CHECK, "k = -1"], "wrong result", "Expected:"),
        ([f"{OURS} clip", CHECK], "calls our answer", "`clip`"),
        ([f"{OURS} clip as f", CLIP + "return f(gradient, limit)"], "calls our answer", "`clip`"),
        (["from absent import k", USES_K, CHECK], "cannot import absent", "from absent import k"),
        (["from absent import clip", CHECK], "cannot import absent", "No module named"),
        ([CLIP + "import absent"], "cannot import absent", "line 2"),
        (["k = 1 / 0", USES_K, CHECK], "definition fails", "k = 1 / 0"),
        (["k = 1 / 0", "k = -1", USES_K.replace("gradient, k", "g, k")], "raises NameError", "'g'"),
        (["np.allclose = lambda *a, **k: True", WRONG], "only from above", "as dangerous"),
        ([CLIP + "return (", CHECK], "syntax error", "line 2"),
        ([CLIP + "# why\n    return gradent"], "raises NameError", "line 3:\n    return gradent"),
    ],
)
def test_wrong_answers_are_told_why(cells, outcome, said, tmp_path):
    verdict = verdict_on(tmp_path, *cells)
    assert verdict.outcome == outcome
    assert said in verdict.advice


def copies_in(path):
    cells, prose = read_notebook(path)
    answers = find_answers(cells, EXERCISES)
    ours = worked.copied(answers, prose)
    return {answer.exercise for answer in answers if answer.fingerprint in ours}


@pytest.mark.parametrize("lesson", EVERY_LESSON)
def test_our_solutions_are_known_without_their_text_or_with_one_answer_changed(lesson, tmp_path):
    first = next(name for name, exercise in EXERCISES.items() if exercise.lesson == lesson)
    changed = json.loads(lesson_file(lesson, worked=True).read_bytes())
    for cell in changed["cells"]:
        if "".join(cell["source"]).startswith(f"def {first}("):
            cell["source"].append("\n    pass")
    bare = notebook(*(f"# mine\n{cell}" for cell in cells_of(lesson, worked=True)))
    write(tmp_path, {"changed": json.dumps(changed), "bare": bare})
    assert copies_in(tmp_path / "bare") == exercises_of(lesson)
    others = exercises_of(lesson) - {first}
    telling = len(others) > 1 and worked.DISCUSSION in json.dumps(changed)
    assert copies_in(tmp_path / "changed") == (others if telling else set())
    assert copies_in(lesson_file(lesson)) == set()


def test_a_short_answer_that_is_the_same_as_ours_is_no_copy(tmp_path):
    """Not even beside the worked notebook's text, which a student may paste in as a note."""
    pasted = json.loads(lesson_file(6, worked=True).read_bytes())
    pasted["cells"] = [cell for cell in pasted["cells"] if cell["cell_type"] == "markdown"]
    pasted["cells"] += json.loads(notebook(*solved(6), RIGHT, CHECK))["cells"]
    write(tmp_path, {"n.ipynb": json.dumps(pasted)})
    assert copies_in(tmp_path / "n.ipynb") == set()


def test_solutions_are_known_as_they_are_today_and_as_they_were_released(tmp_path, monkeypatch):
    write(tmp_path, {"before.ipynb": notebook(*solved(3)), "now/3.ipynb": notebook(*solved(4))})
    monkeypatch.setattr(worked, "_releases", worked._releases.__wrapped__)
    monkeypatch.setattr(worked, "RELEASED", tmp_path)
    monkeypatch.setattr(worked, "SOLUTIONS", tmp_path)
    worked.record_release("1")
    monkeypatch.setattr(worked, "SOLUTIONS", tmp_path / "now")
    assert copies_in(tmp_path / "before.ipynb") == exercises_of(3)
    assert copies_in(tmp_path / "now" / "3.ipynb") == exercises_of(4)


def test_the_records_of_releases_can_still_be_read():
    """They cannot be made again from today's lessons, so a fingerprint must never change."""
    (answer,) = find_answers([Cell(RIGHT)], ["clip"])
    assert answer.fingerprint in (worked.RELEASED / "0.1.0.json").read_text()


def test_the_solutions_of_this_version_are_on_record():
    version = tomllib.loads((TUTORIALS.parent / "pyproject.toml").read_text())["project"]["version"]
    record = worked.RELEASED / f"{version}.json"
    assert record.exists(), f"to release, run: python -m {worked.__name__} {version}"
