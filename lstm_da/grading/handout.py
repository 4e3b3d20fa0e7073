"""Make a folder of the course that stands by itself, with no solutions in it."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from urllib.parse import quote, urlsplit
from zipfile import is_zipfile

from lstm_da import __version__
from lstm_da.course.checking.verdict import NOT_ATTEMPTED
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.notebook import lesson_in, read_notebook
from lstm_da.course.saved import load_answers
from lstm_da.errors import UserError
from lstm_da.files import DATA, write_bytes

ROOT = DATA.parent  # of a checkout, or of the package, where a wheel lays the same folders out
BESIDE_THE_LESSONS = ("tutorials/whole_paper.py", "tutorials/projects/*.py", "data/practice/*.csv")
LINK = re.compile(r"(?<![\w\]])(!?)\[([^\[\]]*)\]\(([\w./-]*[./][\w./-]*)(#[\w-]*)?\)")
# The grader's %pip does nothing.
FIRST_CELL = """\
# This installs the course where it is missing, as on Colab.{}
from importlib.util import find_spec

if not find_spec("lstm_da"):
    %pip install -q "{}\""""
UPLOAD = "\n# Put the .whl file beside this notebook first. On Colab, upload it under Files."


def handout(install: str | None = None) -> dict[str, bytes]:
    """Each file by its path in the folder. `install` is a wheel, or a URL for pip."""
    files: dict[str, bytes] = {}
    if install and "://" in install:
        first_cell = FIRST_CELL.format("", _url_for_pip(install))
    else:
        first_cell = FIRST_CELL.format(UPLOAD, f"./{wheel_name(install)}")
        files |= {wheel_name(install): Path(install).read_bytes()} if install else {}

    wanted = [f"tutorials/{lesson}.ipynb" for lesson in LESSONS]
    for pattern in BESIDE_THE_LESSONS:
        wanted += sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern))
    for name in wanted:  # which grows, as links are followed
        files[_place(name)] = _contents(name, first_cell, wanted)
    return files


def write_new(folder: Path, files: dict[str, bytes]) -> Iterator[Path]:
    """Write the files that are missing, and yield those that are there already but differ."""
    for name, contents in files.items():
        path = folder / name
        if not path.exists():
            write_bytes(path, contents)
        elif not path.is_file() or path.read_bytes() != contents:
            yield path


def wheel_name(wheel: str | None) -> str:
    """Anything else is refused: pip would take a bare name for a stranger's package."""
    if wheel is None:
        return f"lstm_da-{__version__}-py3-none-any.whl"
    if not re.fullmatch(r"lstm_da(-[\w.+]+){4,5}\.whl", name := Path(wheel).name):
        raise UserError(f"{wheel}: give a git URL, or a wheel such as {wheel_name(None)}")
    if not is_zipfile(wheel):
        raise UserError(f"{wheel}: no such file, or it is not a whole wheel")
    return name


def _url_for_pip(url: str) -> str:
    if not re.match(r"(git\+)?(https?|ssh|file)://[^\[\]]+$", url):
        raise UserError(f"{url}: give an address that starts with https:// or git+https://")
    parts = urlsplit(url)
    if parts.password or (parts.username and not parts.scheme.endswith("ssh")):
        raise UserError("the address has a login or token in it, which every student would see")
    ready = url.startswith("git+") or parts.path.endswith((".whl", ".zip", ".tar.gz"))
    # What is left means nothing to IPython or to a shell, between double quotes.
    return quote(url if ready else f"git+{url}", safe="%/:@+=?&#,")


def _contents(name: str, first_cell: str, wanted: list[str]) -> bytes:
    path = ROOT / name
    if path.suffix == ".md":
        return _relinked(path.read_text("utf-8"), name, wanted).encode()
    if path.suffix == ".py":  # their usage lines are written for a clone
        return path.read_bytes().replace(b" tutorials/", b" ")
    if path.suffix != ".ipynb":
        return path.read_bytes()

    _require_unsolved(path)
    notebook = json.loads(path.read_bytes())
    first = {"cell_type": "code", "id": "install", "metadata": {}, "source": first_cell}
    notebook["cells"].insert(0, first)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"execution_count": None, "outputs": []}
        else:
            cell["source"] = _relinked("".join(cell["source"]), name, wanted)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _require_unsolved(path: Path) -> None:
    """In a clone, the teacher may have worked through this very file."""
    names = [name for name, e in EXERCISES.items() if e.lesson == lesson_in(path.name)]
    with redirect_stdout(None):  # a lesson's `yours` says whose answers it uses
        answers = load_answers(read_notebook(path), names, path.parent)
    for name, answer in answers.items():
        if answer.verdict.outcome != NOT_ATTEMPTED:
            raise UserError(
                f"{path}: holds an answer to {name}; keep your work elsewhere and restore this "
                "file, or hand out from a fresh install"
            )


def _relinked(text: str, name: str, wanted: list[str]) -> str:
    """A page or picture that is linked to joins `wanted`. A link to anything else becomes text."""

    def relink(link: re.Match[str]) -> str:
        picture, label, address, anchor = link.groups("")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), address))
        if target not in wanted:
            if not (target.startswith(("docs/", "data/")) and (ROOT / target).is_file()):
                return label
            wanted.append(target)
        address = posixpath.relpath(_place(target), posixpath.dirname(_place(name)) or ".")
        return f"{picture}[{label}]({address}{anchor})"

    return LINK.sub(relink, text)


def _place(name: str) -> str:
    return name.removeprefix("tutorials/")
