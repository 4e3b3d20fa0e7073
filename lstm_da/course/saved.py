"""Find the answers in a saved notebook, without running anything that could do harm.

Only imports, definitions, and assignments that call nothing but NumPy or `yours` are run.
"""

import __future__

import ast
import linecache
import re
from collections.abc import Collection, Iterator
from inspect import isfunction, ismodule
from pathlib import Path
from typing import Any, NamedTuple

from lstm_da.course.checking.checker import check_exercise
from lstm_da.course.checking.missing import explain_missing
from lstm_da.course.checking.verdict import NOT_ATTEMPTED, Verdict, best
from lstm_da.course.exercise import Function
from lstm_da.course.exercises import EXERCISES
from lstm_da.course.notebook import PRELUDE, Notebook, text_hash
from lstm_da.user_code import working_in

IMPORTS = ast.Import | ast.ImportFrom
DEFINITIONS = ast.FunctionDef | ast.ClassDef
ASSIGNMENTS = ast.Assign | ast.AnnAssign | ast.AugAssign
WRITES_A_FILE = re.compile(r"save|tofile|dump|memmap")  # NumPy's functions that do
CHANGE_IN_PLACE = "add", "append", "extend", "fill", "insert", "pop", "sort", "update"
NOT_RUN = (
    "It needs `{}`. From a saved notebook we run only imports, definitions, and assignments that "
    "call nothing but NumPy, and those are not enough to make it."
)


class Answer(NamedTuple):
    verdict: Verdict
    function: Function | None = None


class NotHarmless(Exception):
    pass


def load_answers(notebook: Notebook, names: Collection[str], folder: Path) -> dict[str, Answer]:
    """Each exercise is judged where the notebook checks it, and failing that at the end."""
    namespace: dict[str, Any] = {"__name__": "__main__", "__harmless__": _if_harmless}
    exec(PRELUDE, namespace)
    errors: dict[str, BaseException] = {}  # by the cell that raised each
    answers = {name: Answer(Verdict(name, NOT_ATTEMPTED)) for name in names}

    def judge(name: str, function: Any) -> None:
        if name in answers and not answers[name].verdict and callable(function):
            verdict = check_exercise(EXERCISES[name], function)
            answers[name] = Answer(best([verdict, answers[name].verdict]), function)

    with working_in(folder.resolve()):
        for cell, file, statement in _statements(notebook, errors):
            if all(answer.verdict for answer in answers.values()):
                break
            match statement:
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(mine), *_])):
                    quoted = re.search(r"'(\w+)'", ast.unparse(statement))  # check(mine, "clip")
                    judge(quoted[1] if quoted else mine, namespace.get(mine))
                case _:
                    try:
                        _run(statement, file, namespace)
                    except (Exception, SystemExit) as error:
                        _forget_what_it_changes(statement, namespace)
                        if not isinstance(error, NotHarmless | NameError):
                            errors[cell] = error
        for name in names:
            judge(name, namespace.get(name))

    for name, (verdict, _) in answers.items():
        if not verdict:
            answers[name] = Answer(explain_missing(verdict, notebook, errors, NOT_RUN))
    return answers


def _statements(
    notebook: Notebook, errors: dict[str, BaseException]
) -> Iterator[tuple[str, str, ast.stmt]]:
    """Each statement, after its cell and the name by which an error can find its line."""
    from IPython.core.inputtransformer2 import TransformerManager  # `check` needs no IPython

    for cell in notebook.cells:
        file, code = f"<cell {text_hash(cell)}>", re.sub(r"^\s*%%(time|capture)\b.*", "", cell)
        try:
            code = TransformerManager().transform_cell(code)  # a magic becomes a call
            statements = ast.parse(code, file).body
        except Exception as error:  # IPython gives up on a broken cell with an error of any kind
            errors[cell] = error
            continue
        linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
        for statement in statements:
            yield cell, file, statement


def _run(statement: ast.stmt, file: str, namespace: dict[str, Any]) -> None:
    if not isinstance(statement, IMPORTS | DEFINITIONS | ASSIGNMENTS):
        raise NotHarmless
    module = ast.fix_missing_locations(ast.Module([_GuardCalls().visit(statement)], []))
    exec(compile(module, file, "exec", __future__.annotations.compiler_flag), namespace)


class _GuardCalls(ast.NodeTransformer):
    """Turn `f(x)` into `__harmless__(f)(x)`, except in a function, which is not called now."""

    def visit_Call(self, call: ast.Call) -> ast.Call:
        self.generic_visit(call)
        call.func = ast.Call(ast.Name("__harmless__", ast.Load()), [call.func], [])
        return call

    def visit_FunctionDef(self, function: ast.FunctionDef | ast.Lambda) -> ast.AST:
        self.generic_visit(function.args)  # default values are worked out now
        return function

    def visit_Lambda(self, function: ast.Lambda) -> ast.AST:
        return self.visit_FunctionDef(function)


def _if_harmless(function: Any) -> Function:
    owner = getattr(function, "__self__", function)  # the array or generator, if it is a method
    home = getattr(function, "__module__", None) or type(owner).__module__
    is_ours = home.startswith(("numpy", "autograd.numpy", "lstm_da.course.yours"))
    if not is_ours or WRITES_A_FILE.search(getattr(function, "__name__", "")):
        raise NotHarmless

    def call(*arguments: Any, **named: Any) -> Any:
        if any(map(isfunction, [*arguments, *named.values()])):  # NumPy would call it
            raise NotHarmless
        return function(*arguments, **named)

    return call


def _forget_what_it_changes(statement: ast.stmt, namespace: dict[str, Any]) -> None:
    """After `W[0] = f()` or `W.fill(1)` has been passed over, the old W would mislead."""
    nodes = list(ast.walk(statement))
    local = [n for node in nodes if isinstance(node, ast.comprehension) for n in ast.walk(node)]
    targets: list[Any] = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    targets += [n for n in nodes if isinstance(n, ast.Attribute) and n.attr in CHANGE_IN_PLACE]
    for target in set(targets) - set(local):
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name) and not ismodule(namespace.get(target.id)):
            namespace.pop(target.id, None)
