"""Every right answer that we have, and the mutants that one small edit makes of each."""

import ast
import linecache
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import other_solutions

from lstm_da.course.checking.changes import altered, misplaced, mistyped, too_much
from lstm_da.course.checking.edits import definition_of, edits_of, variables_of
from lstm_da.course.notebook import PRELUDE

LESSONS = Path(__file__).parents[1] / "tutorials" / "source"
ASSOCIATIVE = [
    (ast.Add, ast.Add),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Mult),
    (ast.Mult, ast.Div),
    (ast.MatMult, ast.MatMult),
]
SIZE = r"len\(\w+\)|\w+\.shape\[\d\]"


def defined(source, name, namespace):
    """Run `source` as a notebook runs a cell, so that its functions can be read back."""
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)


def new_notebook():
    namespace = {}
    exec(PRELUDE, namespace)
    return namespace


@cache
def worked_solutions():
    found = {}
    for lesson in sorted(LESSONS.glob("*.md")):
        namespace = new_notebook()
        if lesson.stem == "04_through_time":  # what it fetches with `yours`
            namespace.update(
                lstm_step=found["lstm_step"], step_backward=found["lstm_step_backward"]
            )
        for n, cell in enumerate(
            re.findall(r"```python\n(.*?)```", lesson.read_text("utf-8"), re.S)
        ):
            if "### BEGIN SOLUTION" in cell:
                defined(cell, f"<{lesson.stem}, cell {n}>", namespace)
                found |= {name: namespace[name] for name in re.findall(r"^def (\w+)", cell, re.M)}
    return found


def right_answers(name):
    return worked_solutions()[name], getattr(other_solutions, name)


def _brief(node):
    text = ast.unparse(node.iter if isinstance(node, ast.For) else node).splitlines()[0]
    return text if len(text) < 45 else f"{text[:20]}...{text[-20:]}"


def _is_new_axis(old, new):
    if not (isinstance(old, ast.Call) and isinstance(new, ast.Call) and new.keywords):
        return False
    return new.keywords[-1].arg == "axis" and new.keywords[-1] not in old.keywords


def _is_the_same(old, new):
    """Nothing has changed, or a sum or a product has only been rearranged."""
    before, after = ast.unparse(old), ast.unparse(new)
    if isinstance(old, ast.Call) and isinstance(new, ast.Call) and old.func is new.func:
        options = [sorted(map(ast.unparse, call.keywords)) for call in (old, new)]
        return (old.args == new.args and options[0] == options[1]) or before == after
    if isinstance(old, ast.BinOp) and isinstance(new, ast.BinOp):
        swapped = (old.left, old.op, old.right) == (new.right, new.op, new.left)
        if swapped and isinstance(old.op, ast.Add | ast.Mult):
            return True
        rebracketed = re.sub("[()]", "", before) == re.sub("[()]", "", after)
        for first, second in [(old.left, old), (old, old.right), (new.left, new), (new, new.right)]:
            operators = tuple(type(getattr(node, "op", None)) for node in (first, second))
            if rebracketed and operators in ASSOCIATIVE:
                return True
    return before == after


def _out_by_one(node):
    if node is None or isinstance(node, ast.Constant):
        return []
    return [ast.BinOp(node, sign, ast.Constant(1)) for sign in (ast.Add(), ast.Sub())]


def mutants(function):
    """Each mutant, after a description of its edit."""
    tree = definition_of(function)
    variables = variables_of(tree)
    neighbour = {name: before for before, name in pairwise([*variables[1:2], *variables])}

    def changes(node):
        for kind in (mistyped, too_much, misplaced):
            yield from kind(node)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in neighbour:
            yield altered(node, id=neighbour[node.id])
        if isinstance(node, ast.expr) and re.fullmatch(SIZE, ast.unparse(node)):
            yield from (ast.Constant(size) for size in (2, 3))
        match node:
            case ast.Constant(value=float(value)):
                yield ast.Constant(2 * value or 1.0)
            case ast.Subscript(slice=ast.Name() | ast.Call() as index):
                yield from (altered(node, slice=new) for new in _out_by_one(index))
            case ast.Slice(lower=lower, upper=upper):
                yield altered(node, step=None)
                yield from (altered(node, lower=new) for new in _out_by_one(lower))
                yield from (altered(node, upper=new) for new in _out_by_one(upper))
            case ast.Call(func=ast.Name(id="range"), args=[*before, stop]):
                yield from (altered(node, args=[*before, new]) for new in _out_by_one(stop))
            case ast.For(iter=items):
                backwards = ast.parse(f"list({ast.unparse(items)})[::-1]", mode="eval").body
                yield altered(node, iter=backwards)
            case ast.If() | ast.IfExp():
                yield from (altered(node, test=ast.Constant(x)) for x in (True, False))
            case ast.BoolOp(values=values):
                yield from values
            case ast.Assign() | ast.AugAssign() | ast.Expr(value=ast.Call()):
                yield ast.Pass()

    for old, new, mutant in edits_of(function, tree, changes):
        before, after = (_brief(node) for node in (old, new))
        too_large = tree.name == "paired_interval" and before == "len"  # sum(words) draws
        if too_large or _is_the_same(old, new):
            continue
        if _is_new_axis(old, new):
            yield (
                f"{ast.unparse(old.func).split('.')[-1]} with {ast.unparse(new.keywords[-1])}",
                mutant,
            )
        else:
            yield f"{before} -> {after}", mutant
