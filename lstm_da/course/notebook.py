"""Read a saved notebook: the student's code, without our demonstrations."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lstm_da.course.exercises import LESSONS
from lstm_da.errors import UserError
from lstm_da.files import DATA, read_text

MEGABYTES = 50
TUTORIALS = DATA.parent / "tutorials"
TITLES = "|".join(name[3:].replace("_", "[-_ ]?") for name in LESSONS)
CHECK_CALL = re.compile(r"\bcheck\(((?:[^()]|\([^()]*\))*)\)")


class Notebook(NamedTuple):
    cells: list[str]  # as plain Python
    prose: str = ""
    worked: bool = False  # whether it is one of ours, with the solutions

    @property
    def defined(self) -> set[str]:
        """The names in `def name` and `name = ...`, even in a cell that cannot be run."""
        code = "\n".join(self.cells)
        return {*re.findall(r"\bdef\s+(\w+)", code), *re.findall(r"(?m)^(\w+) *=", code)}

    @property
    def checked(self) -> set[str]:
        """The names in its `check` calls. In `check(mine, "clip")`, that is `clip` alone."""
        names: set[str] = set()
        for arguments in CHECK_CALL.findall("\n".join(self.cells)):
            quoted = re.findall(r"""["'](\w+)["']""", arguments)
            names.update(quoted or re.findall(r"\w+", arguments))
        return names


def read_notebook(path: Path) -> Notebook:
    try:
        contents = json.loads(read_text(path, MEGABYTES))
        code, prose = [], []
        for cell in contents["cells"]:
            if cell["cell_type"] != "code":
                prose.append(_source(cell))
            elif not _is_tagged_demonstration(cell):
                code.append(_source(cell))
        worked = bool(contents.get("metadata", {}).get("lstm_da", {}).get("worked"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UserError(f"{path}: the file is cut off, or is not a notebook") from None
    return Notebook(students_cells(code), "\n".join(prose), worked)


def students_cells(sources: Iterable[str]) -> list[str]:
    """These cells as plain Python, less those that have the text of a demonstration."""
    return [_as_python(text) for text in sources if text_hash(text) not in _demonstrations()]


def text_hash(text: str) -> str:
    """The build tags each demonstration with this. Once it is edited, the cell is the student's."""
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:12]


def lesson_in(file_name: str) -> int | None:
    """The lesson that a name such as "Copy of 03_one_step.ipynb" or "lesson3.ipynb" gives."""
    match = re.search(rf"(?i)lesson\D?(\d+)|(\d+)[-_ ]*(?:{TITLES})", file_name)
    return int(match[1] or match[2]) if match else None


def _source(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source", ""))


def _is_tagged_demonstration(cell: dict[str, Any]) -> bool:
    return cell.get("metadata", {}).get("demonstration") == text_hash(_source(cell))


@cache
def _demonstrations() -> set[str]:
    """Today's, for notebooks that have lost their tags and for cells that were never saved."""
    hashes = set()
    for path in TUTORIALS.glob("solutions/*.ipynb"):  # nobody works in these
        cells = json.loads(path.read_bytes())["cells"]
        hashes |= {cell["metadata"].get("demonstration") for cell in cells}
    return hashes


@lru_cache(maxsize=2000)  # most cells are the same throughout a class
def _as_python(source: str) -> str:
    """IPython turns each magic into a call of `get_ipython()`, which the runner answers."""
    # Imported here because the grader's workers are handed Python, and need not wait for it.
    from IPython.core.inputtransformer2 import TransformerManager

    # IPython gives up on a broken cell with an error of any kind. Running it names the fault.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return TransformerManager().transform_cell(source)
    return source
