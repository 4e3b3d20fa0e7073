"""Read a saved notebook, and turn its cells into plain Python."""

import ast
import json
import re
import warnings
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from lstm_da.errors import UserError
from lstm_da.files import read_text

MEGABYTES = 50
MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
FOR_IMPORTS = "__imports__"  # stands for what a later import may need: a file, or a change of path


class Cell(NamedTuple):
    python: str
    error: str = ""  # why it is not Python after all


class Notebook(NamedTuple):
    cells: list[Cell]
    prose: list[str]


def read_notebook(path: Path) -> Notebook:
    """Call this from one thread only: on Python 3.11, two that parse at once spoil each other."""
    try:
        cells = json.loads(read_text(path, MEGABYTES))["cells"]
        texts = [(cell["cell_type"], "".join(cell.get("source", ""))) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError(f"{path}: the file is cut off, or is not a notebook") from None
    code = [_as_python(text) for kind, text in texts if kind == "code"]
    return Notebook(code, [text for kind, text in texts if kind == "markdown"])


@lru_cache(maxsize=2000)  # most cells are the same throughout a class
def _as_python(source: str) -> Cell:
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(source)
            if "get_ipython()" in python:
                python = ast.unparse(_Magics().visit(ast.parse(python)))
            # Compiling finds what parsing does not, such as a stray `return`.
            compile(python, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        return Cell(source, f"{error.msg}, in line {error.lineno}:\n{error.text or ''}".rstrip())
    except Exception as error:  # IPython gives up on a cell with an error of any kind
        return Cell(source, str(error))
    return Cell(python)


class _Magics(ast.NodeTransformer):
    """IPython makes each magic a call to a shell. There is none here, so keep just their Python."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        python = _python_in(node.value)
        return node if python is None else ast.parse(python).body or ast.Pass()

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        if python := _python_in(node.value):  # as in `x = %time f()`
            node.value = ast.parse(python, mode="eval").body
        return node


def _python_in(call: ast.expr) -> str | None:
    """The code that a magic runs, which for most is none. None if this is no magic."""
    if not (isinstance(call, ast.Call) and ast.unparse(call.func).startswith("get_ipython().")):
        return None
    words = [str(word.value) for word in call.args if isinstance(word, ast.Constant)]
    match words:
        case [magic, *_, code] if magic in MAGICS_THAT_RUN_CODE:
            cell = _as_python(code)
            return cell.python if len(words) == 3 or not cell.error else ""
        case ["run", line] if script := re.fullmatch(r"(?:-i +)?(?:\./)?(\w+)\.py *", line):
            return f"from {script[1]} import *"
        case ["writefile" | "file", line, text] if re.fullmatch(r"\w+\.py", name := line.strip()):
            # Mode "x" leaves the file alone if the student has it already.
            file = f"open({name!r}, 'x', encoding='utf-8')"
            return f"with {file} as {FOR_IMPORTS}: {FOR_IMPORTS}.write({text!r})"
    return ""
