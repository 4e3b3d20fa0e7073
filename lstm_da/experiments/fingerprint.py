"""Record what made a run: a hash of its source files, the commit and the machine.

A finished run is reused only if its hash is today's. Comments and docstrings do not count.
"""

import ast
import hashlib
import platform
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

from lstm_da import SOURCES_AT_IMPORT
from lstm_da.errors import UserError
from lstm_da.experiments.own_code import built_in_models
from lstm_da.experiments.own_file import OwnFile
from lstm_da.files import PACKAGE
from lstm_da.nn.cells import CELLS
from lstm_da.training import Recipe

# The parts of the package that a run never loads. A test holds this list to the truth.
NOT_IN_A_RUN = (
    "cli/",
    "course/",
    "explain/",
    "grading/",
    "tagging/",
    "views/",
    "experiments/analysis.py",
    "experiments/plots.py",
    "experiments/statistics.py",
    "experiments/tables.py",
)


def short_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def run_hash(recipe: Recipe, model: Any, cell: Any) -> str | None:
    """A hash of all the code of a run. None if some has no file, as in a notebook's cell."""
    if type(recipe) is not Recipe or not isinstance(recipe.optimiser, str):
        return None
    parts: list[object] = [package_hash()]
    for source in (model, cell):
        if isinstance(source, OwnFile) and source.all_recorded:
            parts.append((source.path.name, _hash_sources(source.sources, source.path.parent)))
        elif source in built_in_models().values():
            parts.append((source.name, source.sharing))
        elif source in CELLS.values():
            parts.append(source.name)
        else:
            return None
    return short_hash(parts)


@cache
def package_hash() -> str:
    return _hash_sources(_package_sources(), PACKAGE)


def require_unedited_package() -> None:
    """Python goes on running a module as it was imported, whatever its file now says."""
    for file, source in _package_sources().items():
        if not file.exists() or _without_comments(file.read_bytes()) != _without_comments(source):
            raise UserError(f"{file}: has been edited since it was imported; restart Python")


@cache
def made_with() -> dict[str, str | None]:
    return {"version": version("lstm-da"), "commit": _commit(), "machine": machine()}


def machine() -> str:
    processor = platform.machine()
    with suppress(OSError, StopIteration):  # Linux alone has this file
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).split(": ")[1]
    blas: dict[str, str] = next(
        (found for found in threadpool_info() if found["user_api"] == "blas"), {}
    )
    kernel = " ".join(blas.get(key) or "" for key in ("internal_api", "version", "architecture"))
    return (
        f"{processor}, Python {platform.python_version()}, "
        f"NumPy {np.__version__} (BLAS: {kernel.strip() or 'unknown'})"
    )


def _commit() -> str | None:
    """The commit of the clone that the package lies in, if it is just as it was committed."""
    git = ["git", "--git-dir", ".git"]  # or git would go on to look in the folders above
    options: dict[str, Any] = {"cwd": PACKAGE.parent, "stderr": subprocess.DEVNULL, "text": True}
    with suppress(Exception):  # there may be no clone, no git, or no way to start a process
        if not subprocess.check_output([*git, "status", "--porcelain", PACKAGE.name], **options):
            return subprocess.check_output(
                [*git, "rev-parse", "--short", "HEAD"], **options
            ).strip()
    return None


def _package_sources() -> dict[Path, bytes]:
    return {
        file: source
        for file, source in SOURCES_AT_IMPORT.items()
        if not file.relative_to(PACKAGE).as_posix().startswith(NOT_IN_A_RUN)
    }


def _hash_sources(sources: Mapping[Path, bytes], folder: Path) -> str:
    """Where the folder lies is no part of it, so a project can be moved."""
    named = {file.relative_to(folder).as_posix(): source for file, source in sources.items()}
    return short_hash([(name, _without_comments(named[name])) for name in sorted(named)])


@cache
def _without_comments(source: bytes) -> str:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a file that is half written cannot be in any run
        return repr(source)
    for node in ast.walk(tree):
        can_have_docstring = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if can_have_docstring and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return ast.dump(tree)
