"""Work out which of a notebook's statements a piece of code depends on."""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from symtable import symtable
from typing import NamedTuple

from lstm_da.course.grading.notebook import FOR_IMPORTS

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LIBRARIES = {"autograd", "lstm_da", "matplotlib", "numpy", *sys.stdlib_module_names}
ANYTHING = "*"  # what `import *` binds


class Statement(NamedTuple):
    cell: str  # the whole cell, so that an error can be shown at the student's own line
    number: int  # its place in the cell
    node: ast.stmt
    binds: set[str]
    changes: set[str]  # the names in `table[key] = ...` and `table.append(...)`
    reads: set[str]

    @property
    def asks_for_yours(self) -> bool:
        """Whether it brings answers from an earlier lesson's notebook."""
        return bool(self.reads & {"yours", "your_lstm"})


@lru_cache(maxsize=2000)
def statements_in(cell: str) -> list[Statement]:
    return [
        Statement(cell, number, node, _bound(node), _changed(top_level(node)), names_read(node))
        for number, node in enumerate(ast.parse(cell).body)
    ]


def made_by_each(statements: Sequence[Statement]) -> list[set[str]]:
    """The names whose values each statement may set or change, itself or by calling a helper."""
    # `np.sum(x)` changes nothing, and `np.allclose = ...` is not to reach the checker.
    modules = {name for s in statements if _imports_a_library(s.node) for name in s.binds}
    modules |= {"np", "anp"}  # an answer has these even if no cell imports them
    helpers = {s.node.name: s for s in statements if isinstance(s.node, ast.FunctionDef)}
    made = []
    for statement in statements:
        changed = set(statement.changes)
        for node in top_level(statement.node):
            match node:
                case ast.Call(func=ast.Name(id=name)) if name in helpers:
                    changed |= _changed_by_call(node, helpers[name])
        made.append(statement.binds | (changed - modules))
    return made


def needed(
    names: set[str], made: Sequence[set[str]], statements: Sequence[Statement], end: int
) -> list[Statement]:
    """The statements that give the names their values once the first `end` have run.

    A name that has no value by then is taken from the first cell below that gives it one, as
    the student must have run that cell first.
    """
    known = set(dir(builtins)).union(*made[:end])
    sources: dict[str, list[int]] = {}
    for place, its_names in enumerate(made):
        for name in its_names:
            places = sources.setdefault(name, [])
            first_below = not places or statements[places[0]].cell is statements[place].cell
            if place < end or (first_below and not known & {name, ANYTHING}):
                places.append(place)

    wanted, chosen = names | {ANYTHING, FOR_IMPORTS}, set[int]()
    while more := {place for name in wanted for place in sources.get(name, [])} - chosen:
        chosen |= more
        wanted = wanted.union(*(statements[place].reads for place in more))
    # Those from below go first, so that they replace nothing.
    return [statements[place] for place in sorted(chosen, key=lambda place: (place < end, place))]


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all inside it, but for what has names of its own."""
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from top_level(child)


def names_read(node: ast.AST) -> set[str]:
    """The global names that code reads. A function's own variables are not among them."""
    names, scopes = set(), [symtable(ast.unparse(node), "cell", "exec")]
    for scope in scopes:
        symbols = scope.get_symbols()
        names |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return names


def _imports_a_library(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import(names=[ast.alias(name=module), *_]) | ast.ImportFrom(module=str(module)):
            return module.partition(".")[0] in LIBRARIES
    return False


def _bound(statement: ast.stmt) -> set[str]:
    names = set()
    for node in top_level(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and node.attr == "path" and _root(node) == "sys":
            names.add(FOR_IMPORTS)
    return names


def _changed(nodes: Iterable[ast.AST]) -> set[str]:
    targets: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                targets.append(node)
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                targets.append(method)
    return set(map(_root, targets))


def _changed_by_call(call: ast.Call, helper: Statement) -> set[str]:
    """The globals that a helper changes, and its arguments if it changes one of those."""
    inside = list(ast.walk(helper.node))
    changed = _changed(inside)
    declared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
    parameters = {node.arg for node in inside if isinstance(node, ast.arg)}
    arguments = set(map(_root, call.args)) if changed & parameters else set()
    return declared | (changed & helper.reads) | arguments


def _root(node: ast.expr) -> str:
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
