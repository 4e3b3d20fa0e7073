"""The folder that a class is given."""

import json
import re
import shutil
from pathlib import Path

import pytest
from handed_in import (
    RIGHT,
    TUTORIALS,
    lesson_file,
    notebook,
    rows_in,
    solved,
    write,
    zipped,
)
from IPython.core.inputtransformer2 import TransformerManager
from markdown_it import MarkdownIt

from lstm_da.course.exercises import LESSONS
from lstm_da.course.notebook import read_notebook
from lstm_da.grading import handout

URL, WHEEL = "https://example.org/lstm-da.git", "lstm_da-1.0-py3-none-any.whl"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("handout"), handout.handout(URL))


def texts_in(path, kind):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def installs(path, monkeypatch, missing):
    """What the first cell asks of IPython."""
    asked = []
    shell = type("Shell", (), {"run_line_magic": lambda _, *words: asked.append(words)})
    cell = TransformerManager().transform_cell(texts_in(path, "code")[0])
    with monkeypatch.context() as patch:
        patch.setattr("importlib.util.find_spec", lambda name: not missing)
        exec(cell, {"get_ipython": shell})
    return asked


def test_each_lesson_is_the_repositorys_with_one_more_cell(folder):
    assert sorted(path.stem for path in folder.rglob("*.ipynb")) == list(LESSONS)
    for lesson in LESSONS:
        ours, handed = TUTORIALS / f"{lesson}.ipynb", folder / f"{lesson}.ipynb"
        assert texts_in(handed, "code")[1:] == texts_in(ours, "code")
        assert read_notebook(handed).cells[1:] == read_notebook(ours).cells


def test_no_link_is_broken(folder):
    pages = {path: path.read_text("utf-8") for path in folder.rglob("*.md")}
    pages |= {path: "\n\n".join(texts_in(path, "markdown")) for path in folder.glob("*.ipynb")}
    targets = {
        (path.parent / address).resolve()
        for path, text in pages.items()
        for address in re.findall(r'(?:href|src)="([^"#:]+)["#]', MarkdownIt().render(text))
    }
    assert {folder / "docs/results.md", folder / "projects/gru.py"} <= targets
    assert [path for path in targets if not (path.is_file() and path.is_relative_to(folder))] == []


def test_the_scripts_usage_lines_name_files_that_are_there(folder):
    assert "python whole_paper.py data/practice" in (folder / "whole_paper.py").read_text("utf-8")
    assert (folder / "data/practice/train.csv").exists()


@pytest.mark.parametrize(
    ("given", "source"),
    [
        (URL, f"git+{URL}"),
        (f"git+{URL}@v1", f"git+{URL}@v1"),
        (f"https://example.org/{WHEEL}", f"https://example.org/{WHEEL}"),
        (
            'https://example.org/"$a {b}\n`.git',
            "git+https://example.org/%22%24a%20%7Bb%7D%0A%60.git",
        ),
        (f"dist/{WHEEL}", f"./{WHEEL}"),
    ],
)
def test_the_first_cell_installs_what_was_named_only_if_it_must(given, source, cli, monkeypatch):
    monkeypatch.setattr(handout, "LESSONS", LESSONS[1:2])
    monkeypatch.setattr(handout, "LINK", re.compile("(?!)"))
    write(Path("dist"), {WHEEL: zipped({"a": ""})})
    assert cli("handout", "out", "--install", given) == (0, "The course is in out.\n", "")
    lesson = Path("out/02_gradients.ipynb")
    assert installs(lesson, monkeypatch, missing=True) == [("pip", f'install -q "{source}"')]
    assert installs(lesson, monkeypatch, missing=False) == []
    assert Path("out", WHEEL).exists() == given.startswith("dist")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("lstm-da", "give a git URL, or a wheel"),
        (WHEEL, "no such file"),
        ("lstm-da @ https://example.org/a.git", "starts with https://"),
        ("https://secret@example.org/a.git", "every student would see"),
    ],
)
def test_a_source_that_would_not_do_is_refused(given, said, refusal):
    assert said in refusal("handout", "out", "--install", given)
    assert not Path("out").exists()


def test_a_students_work_is_never_replaced(cli):
    mine = write(Path("out"), {"06_tagger.ipynb": notebook(RIGHT)}) / "06_tagger.ipynb"
    for _ in range(2):
        status, _, err = cli("handout", "out")
        assert status == 0 and re.findall("(.*): left as it is", err) == [str(mine)]
    assert mine.read_text() == notebook(RIGHT)
    assert "-py3-none-any.whl beside them" in err


def test_a_lesson_that_the_teacher_has_solved_is_not_handed_out(refusal, monkeypatch, tmp_path):
    shutil.copytree(TUTORIALS, "tutorials")
    write(Path("tutorials"), {lesson_file(2).name: notebook(*solved(2))})
    monkeypatch.setattr(handout, "ROOT", tmp_path)
    assert "02_gradients.ipynb: holds an answer to" in refusal("handout", "out")


def test_the_first_cell_costs_no_mark_and_installs_nothing(folder, cli):
    first = texts_in(folder / "06_tagger.ipynb", "code")[0].replace('"lstm_da"', '"absent"')
    write(Path("in"), {"ann/a.ipynb": notebook(first + "\n" + RIGHT)})
    assert rows_in(cli("grade", "in").out)["ann"]["clip"] == "passed"


def test_a_handout_that_fails_leaves_no_empty_notebook(cli, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(handout, "_require_unsolved", lambda path: None)
    monkeypatch.setattr("os.fsync", full_disk)
    assert cli("handout", "out").status == 1
    assert not list(Path("out").iterdir())
