"""Find what each `check` call in a notebook is given, with just the statements that it needs.

The rest is never run. So training cells cost no time, later experiments change nothing, and a
broken cell harms only the answers that need it.
"""

import ast
import hashlib
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lstm_da.course.grading.notebook import Cell
from lstm_da.course.grading.statements import (
    Statement,
    made_by_each,
    names_read,
    needed,
    statements_in,
    top_level,
)


class Answer(NamedTuple):
    exercise: str
    function: str = ""  # an expression: usually the exercise's name
    steps: tuple[tuple[str, int], ...] = ()  # what to run first: a cell, and which statement of it
    checked: bool = False  # whether the notebook has a `check` call for it
    fingerprint: str = ""  # of the function's definition
    error: str = ""  # the syntax error in its cell
    asks_for_yours: bool = False  # whether it rests on answers from an earlier lesson


def find_answers(cells: Sequence[Cell], exercises: Collection[str]) -> list[Answer]:
    """An answer for each `check` call, in order. If none names an exercise's own function, each
    definition of that is an answer too.
    """
    with warnings.catch_warnings(action="ignore"):  # of a student's "\d", say
        statements = [s for cell in cells if not cell.error for s in statements_in(cell.python)]
    made = made_by_each(statements)

    def answer(name: str, function: ast.expr, end: int, checked: bool) -> Answer:
        steps = needed(names_read(function), made, statements, end)
        places = tuple((step.cell, step.number) for step in steps)
        fingerprint = _fingerprint(_definition(function, steps))
        asks = any(step.asks_for_yours for step in steps)
        return Answer(name, ast.unparse(function), places, checked, fingerprint, "", asks)

    answers = [answer(*call, checked=True) for call in _checks(statements, exercises)]
    unchecked = set(exercises) - {a.exercise for a in answers if a.function == a.exercise}
    for name, end in _definitions(statements, unchecked):
        answers += [answer(name, ast.Name(name), at, False) for at in (end, len(statements))]

    meant = {a.function: a.exercise for a in answers} | {name: name for name in exercises}
    broken = [
        Answer(meant[name], error=cell.error)
        for cell in cells
        for name in re.findall(r"\bdef\s+(\w+)", cell.python)
        if cell.error and name in meant
    ]
    return list(dict.fromkeys(answers + broken))


def fingerprint_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _checks(
    statements: Sequence[Statement], exercises: Collection[str]
) -> Iterator[tuple[str, ast.expr, int]]:
    """Each call's exercise, its function, and how many statements have run by then."""
    aliases = (
        node for s in statements for node in top_level(s.node) if isinstance(node, ast.alias)
    )
    spellings = {"check", *(alias.asname for alias in aliases if alias.name == "check")}
    for end, statement in enumerate(statements, 1):
        for call in top_level(statement.node):
            if not (isinstance(call, ast.Call) and _last_name(call.func) in spellings):
                continue
            given: dict[str | None, ast.expr] = {k.arg: k.value for k in call.keywords}
            given.update(zip(("function", "name"), call.args, strict=False))
            if not (function := given.get("function")) or isinstance(function, ast.Starred):
                continue
            definition = _definition(function, statements[:end])
            names = [
                getattr(given.get("name"), "value", None),
                definition.name if definition else None,
                _last_name(function),
            ]
            if name := next((n for n in names if isinstance(n, str) and n in exercises), None):
                yield name, function, end
            elif isinstance(statement.node, ast.For):  # as in `for f in (clip, dropout): check(f)`
                for name in sorted(names_read(statement.node.iter).intersection(exercises)):
                    yield name, ast.Name(name), end


def _definitions(statements: Sequence[Statement], names: set[str]) -> Iterator[tuple[str, int]]:
    """Where each name is defined. Importing ours for a later lesson's use is no answer."""
    for end, statement in enumerate(statements, 1):
        for node in top_level(statement.node):
            match node:
                case (
                    ast.FunctionDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() | ast.Name())
                ) if name in names:
                    yield name, end


def _definition(function: ast.expr, statements: Sequence[Statement]) -> ast.FunctionDef | None:
    """The `def` that a name stands for after these statements, through any aliases."""
    for statement in reversed(statements):
        if isinstance(function, ast.Name) and function.id in statement.binds:
            if not isinstance(statement.node, ast.Assign):
                return statement.node if isinstance(statement.node, ast.FunctionDef) else None
            function = statement.node.value
    return None


def _fingerprint(definition: ast.FunctionDef | None) -> str:
    """The same whatever the layout, the comments and the docstring."""
    if definition is None:
        return ""
    body = definition.body[ast.get_docstring(definition) is not None :]
    return fingerprint_of("\n".join(map(ast.unparse, body)))


def _last_name(node: ast.expr) -> str:
    return getattr(node, "id", getattr(node, "attr", ""))
