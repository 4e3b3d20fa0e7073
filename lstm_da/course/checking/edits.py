"""Make small edits to a function. One that mends a wrong answer shows where to look."""

import __future__

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from tokenize import TokenError
from typing import Any, NamedTuple

from numpy import ndarray

from lstm_da.course.checking.borrowing import names_used_by
from lstm_da.course.checking.changes import Changes
from lstm_da.course.exercise import Function


class Edit(NamedTuple):
    old: Any  # a node of the syntax tree
    new: Any
    function: Function


def definition_of(function: Function) -> ast.FunctionDef | None:
    """The function's `def`, if it has one that can be read, with the line numbers of its cell."""
    try:
        lines, first = inspect.getsourcelines(function.__code__)
        above = ["if True:\n"] if lines[0][0].isspace() else []  # or an indented def is an error
        tree = ast.parse("".join(above + lines))
    except (AttributeError, OSError, SyntaxError, TokenError):
        return None
    ast.increment_lineno(tree, first - 1 - len(above))
    found = next((node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)), None)
    return found if found and found.name == function.__code__.co_name else None


def variables_of(tree: ast.FunctionDef) -> list[str]:
    """Its arguments and local names. A list that grows is left out: a loop over it may not end."""
    nodes: list[Any] = list(ast.walk(tree))
    names = [argument.arg for argument in tree.args.args]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    growing = [n for n in nodes if getattr(n, "attr", "") in ("append", "extend", "insert")]
    lists = [ast.unparse(node.value) for node in growing]
    return [name for name in dict.fromkeys(names) if name not in lists]


def edits_of(
    function: Function, tree: ast.FunctionDef, changes: Callable[[Any], Changes]
) -> Iterator[Edit]:
    """A new function for each change that can be made to one node of `tree`, its definition.

    The change is made in the tree itself, and undone once the function has been compiled.
    """
    for node, put in list(_places(tree)):
        for new in changes(node):
            put(ast.fix_missing_locations(new))
            try:
                edited = _define(tree, function)
            except Exception:  # the edit, or a default value, made no sense
                continue
            finally:
                put(node)
            yield Edit(node, new, edited)


def _places(tree: ast.AST) -> Iterator[tuple[Any, Callable[[Any], None]]]:
    """Each node, with a function that puts another in its place."""
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                yield from ((node, partial(value.__setitem__, n)) for n, node in enumerate(value))
            elif isinstance(value, ast.AST):
                yield value, partial(setattr, parent, field)


def _define(tree: ast.FunctionDef, like: Function) -> Function:
    """Run the `def` among a copy of the names that the original can see."""
    cells = (cell.cell_contents for cell in like.__closure__ or ())
    names = like.__globals__ | dict(zip(like.__code__.co_freevars, cells, strict=True))
    for name in names_used_by(like):  # an edit such as dropping `.copy()` would write into these
        if isinstance(names.get(name), ndarray | list | dict):
            names[name] = names[name].copy()
    module = ast.Module([tree], [])
    exec(compile(module, "<edited>", "exec", __future__.annotations.compiler_flag), names)
    return names[tree.name]
