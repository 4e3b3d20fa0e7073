"""Each part of the package loads only what it needs."""

import re
import subprocess
import sys

import pytest
from handed_in import RIGHT, notebook, write

import lstm_da
from lstm_da.files import PACKAGE


def files_loaded_by(code, folder):
    listing = """
import sys, pathlib, lstm_da
for name, module in list(sys.modules.items()):
    if name.startswith("lstm_da."):
        print(pathlib.Path(module.__file__).relative_to(lstm_da.__path__[0]).as_posix())
"""
    done = subprocess.check_output([sys.executable, "-c", code + listing], cwd=folder, text=True)
    return [line for line in done.splitlines() if line.endswith(".py")]


def test_the_textbook_loads_no_experiment_and_no_bundled_model(tmp_path):
    files = files_loaded_by("from lstm_da.training import QUICK\nQUICK.design('2')", tmp_path)
    textbook = "nn/", "models/", "training/", "scoring.py", "corpus/", "errors.py", "threads.py"
    textbook += ("user_code.py",)
    assert "nn/lstm.py" in files
    assert [f for f in files if not f.startswith(textbook) or f.startswith("models/best")] == []


def test_a_lesson_loads_nothing_of_the_grader(tmp_path):
    write(tmp_path, {"06_tagger.ipynb": notebook(RIGHT)})
    files = files_loaded_by("from lstm_da.course import *\nyours('clip'); progress()", tmp_path)
    assert "course/saved.py" in files
    assert [file for file in files if file.startswith("grading/")] == []


def test_each_part_imports_only_from_those_before_it():
    """This is the order in docs/development.md. An import inside a function counts too."""
    order = "errors threads files user_code corpus views scoring nn models training models.best"
    order += " saving experiments tagging explain trained_model course grading cli __main__"

    def place(module):
        return max(n for n, part in enumerate(order.split()) if f"{module}.".startswith(f"{part}."))

    backwards = []
    for file in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        module = ".".join(file.relative_to(PACKAGE).with_suffix("").parts)
        text = file.read_text(encoding="utf-8")
        assert not re.search(
            r"(?m)^ *(import lstm_da|from lstm_da import (?!__version__))", text
        ), module
        for imported in re.findall(r"(?m)^ *from lstm_da\.([\w.]+) import", text):
            if place(imported) > place(module):
                backwards.append((module, imported))
    assert backwards == []


def test_every_public_name_is_there():
    assert all(getattr(lstm_da, name) for name in lstm_da.__all__)


@pytest.mark.parametrize("command", [["grade", "."], ["progress", "ann"], ["handout", "out"]])
def test_a_command_that_needs_the_course_extra_says_so(command, tmp_path):
    write(tmp_path, {"ann/a.ipynb": notebook(RIGHT)})
    code = "import sys; sys.modules.update(IPython=None, yaml=None); import runpy; "
    code += "runpy.run_module('lstm_da', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", code, *command], cwd=tmp_path, capture_output=True, text=True
    )
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1 and ".[course]" in message
