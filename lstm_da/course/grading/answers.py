"""Take out of a notebook each answer, with just the statements that it depends on.

The rest is never run. So training cells cost no time, an edited check cell changes nothing, and a
broken cell harms only the answers that need it.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from symtable import symtable
from typing import NamedTuple

from lstm_da.course.exercises import EXERCISES
from lstm_da.files import read_text

MEGABYTES = 50
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
MAGIC = re.compile(r"^([ \t]*)(?:[%!].*|[\w.]+\?+)$", re.MULTILINE)  # %time, !pip, np.sum?


class Answers(NamedTuple):
    code: dict[str, list[str]]  # for each exercise, the statements to run, in order
    unparsed: set[str]  # exercises whose cell has a syntax error


def read_answers(path: Path) -> Answers:
    """Raises ValueError or UserError if the file is not a notebook."""
    statements: list[ast.stmt] = []
    unparsed = set()
    for source in _code_cells(path):
        if (tree := _parse(source) or _parse(MAGIC.sub(r"\1pass", source))) is not None:
            statements += tree.body
        else:
            unparsed |= set(re.findall(r"\bdef\s+(\w+)", source)) & EXERCISES.keys()

    # Importing the library's version of a function is not an answer.
    defined = {s.name for s in statements if isinstance(s, ast.FunctionDef)} | _lambdas(statements)
    code = {name: _needed(name, statements) for name in EXERCISES if name in defined}
    return Answers(code, unparsed - code.keys())


def _code_cells(path: Path) -> list[str]:
    try:
        cells = json.loads(read_text(path, MEGABYTES))["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("it has no cells") from error


def _parse(source: str) -> ast.Module | None:
    try:
        tree = ast.parse(source)
        compile(tree, "cell", "exec")  # finds what parsing does not, such as a stray `return`
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return tree


def _needed(name: str, statements: list[ast.stmt]) -> list[str]:
    """The statements that the function `name` needs, directly or through others."""
    candidates = [s for s in statements if not (name in _bound(s) and not _defines(s, name))]
    imports = [s for s in statements if isinstance(s, IMPORTS)]
    modules = {module for s in imports if isinstance(s, ast.Import) for module in _bound(s)}
    makes = {s: _bound(s) | (_changed(s) - modules) for s in candidates if s not in imports}

    wanted, chosen = {name}, set()
    while more := [s for s in makes if s not in chosen and makes[s] & wanted]:
        chosen.update(more)
        wanted.update(*map(_read, more))
    # Imports go first, so that the order of the cells does not matter.
    first = [s for s in imports if _bound(s) & (wanted | {"*"})]
    return [ast.unparse(s) for s in [*first, *(s for s in makes if s in chosen)]]


def _defines(statement: ast.stmt, name: str) -> bool:
    return isinstance(statement, ast.FunctionDef) or name in _lambdas([statement])


def _lambdas(statements: list[ast.stmt]) -> set[str]:
    assignments = (s for s in statements if isinstance(s, ast.Assign))
    return {name for s in assignments if isinstance(s.value, ast.Lambda) for name in _bound(s)}


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all inside it, but for what has names of its own."""
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _bound(statement: ast.stmt) -> set[str]:
    names = set()
    for node in _top_level(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _changed(statement: ast.stmt) -> set[str]:
    """The names in `table[key] = ...` and `table.append(...)`."""
    targets = []
    for node in _top_level(statement):
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            targets.append(node.value)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            targets += [f.value for f in [node.value.func] if isinstance(f, ast.Attribute)]
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _read(statement: ast.stmt) -> set[str]:
    """The global names that a statement reads. A function's own variables are not among them."""
    names, scopes = set(), [symtable(ast.unparse(statement), "cell", "exec")]
    for scope in scopes:
        symbols = scope.get_symbols()
        names |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return names
