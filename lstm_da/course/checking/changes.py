"""The small changes that might mend a slip in any line of code.

Each kind of change takes one node of a syntax tree, and yields nodes to try in its place.
"""

import ast
import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

# The members of each group are easily taken for one another.
ALIKE: list[Sequence[Any]] = [
    (ast.Mult, ast.MatMult, ast.Div, ast.Add),
    (ast.Add, ast.Sub),
    (ast.Div, ast.FloorDiv),
    (ast.BitXor, ast.Pow),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.And, ast.Or),
    ("sum", "mean", "max", "len"),
    ("min", "max"),
    ("argmin", "argmax"),
    ("any", "all"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("concatenate", "stack"),
    ("T", "mT"),
]
ALONG_AN_AXIS = "sum", "mean", "max", "concatenate", "split", "stack", "flip"
# What is often left off an expression, which stands here as {}.
STEPS = [
    "{} + 1",
    "{} - 1",
    "{} ** 2",
    "{}.mT",
    "{}[::-1]",
    "np.tanh({})",
    "sigmoid({})",
    "np.cumsum({})",
]

Changes = Iterator[ast.AST]


def small_changes(variables: list[str]) -> list[Callable[[Any], Changes]]:
    """Every kind of change, for a function with these variables. The quickest to try come first."""
    with_variables = [partial(kind, variables) for kind in (other_variable, left_out)]
    return [mistyped, too_much, misplaced, *with_variables]


def mistyped(node: Any) -> Changes:
    """Another operator, function, number or axis, the opposite test, or `=` for `+=`."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (altered(node, op=other()) for other in _alike(type(op)))
        case ast.Compare(ops=[comparison]):
            yield from (altered(node, ops=[other()]) for other in _alike(type(comparison)))
        case ast.Name(id=name):
            yield from (altered(node, id=other) for other in _alike(name))
        case ast.Attribute(attr=name):
            yield from (altered(node, attr=other) for other in _alike(name))
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.If(test=test) | ast.IfExp(test=test):
            yield altered(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.Call(func=function) if ast.unparse(function).endswith(("tanh", "sigmoid")):
            yield from (altered(node, func=_parsed(other)) for other in ("np.tanh", "sigmoid"))
        case ast.Call(func=ast.Attribute(attr=name)) if name in ALONG_AN_AXIS:
            for option, setting in [("axis", 0), ("axis", 1), ("axis", -1), ("keepdims", True)]:
                others = [keyword for keyword in node.keywords if keyword.arg != option]
                yield altered(node, keywords=[*others, ast.keyword(option, ast.Constant(setting))])


def too_much(node: Any) -> Changes:
    """A term, a sign, a slice or a call that should not be there, or `+=` for `=`."""
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.UnaryOp(operand=part) | ast.Attribute(value=part):
            yield part
        case ast.Subscript(value=whole, slice=ast.Slice()):
            yield whole
        case ast.Call(args=[part]) | ast.Call(func=ast.Attribute(value=part), args=[]):
            yield part
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value)


def misplaced(node: Any) -> Changes:
    """Two neighbours the wrong way round, or a bracket in the wrong place."""
    match node:
        case ast.BinOp(left=left, right=right):
            yield altered(node, left=right, right=left)
            yield from _regrouped(left, node.op, right)
        case ast.Slice(lower=lower, upper=upper):
            yield altered(node, lower=upper, upper=lower)
        case ast.Call(args=[ast.BinOp() as inner]):  # f(a + b) for f(a) + b, or for a + f(b)
            yield altered(inner, left=altered(node, args=[inner.left]))
            yield altered(inner, right=altered(node, args=[inner.right]))
        case ast.Call(args=arguments):
            yield from (altered(node, args=swapped) for swapped in _swaps(arguments))
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from (altered(node, elts=swapped) for swapped in _swaps(items))


def other_variable(variables: list[str], node: Any) -> Changes:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in variables:
        yield from (altered(node, id=other) for other in variables if other != node.id)


def left_out(variables: list[str], node: Any) -> Changes:
    """A missing step, term or factor."""
    is_result = isinstance(node, ast.BinOp | ast.Call)
    is_variable = isinstance(node, ast.Name) and node.id in variables
    if is_result or is_variable or isinstance(node, ast.Subscript | ast.Attribute):
        yield from (_parsed(step.format(f"({ast.unparse(node)})")) for step in STEPS)
    if is_result:
        is_product = isinstance(getattr(node, "op", None), ast.Mult)
        for name, op in product(variables, [ast.Mult()] if is_product else [ast.Mult(), ast.Add()]):
            yield ast.BinOp(node, op, ast.Name(name, ast.Load()))


def altered(node: Any, **fields: Any) -> Any:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _parsed(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def _alike(thing: Any) -> list[Any]:
    return [other for group in ALIKE if thing in group for other in group if other != thing]


def _regrouped(left: ast.expr, op: ast.operator, right: ast.expr) -> Iterator[ast.expr]:
    """The same with other brackets, such as a * (b + c) for a * b + c, or f(a + b) for f(a) + b."""
    if isinstance(left, ast.BinOp):
        yield altered(left, right=ast.BinOp(left.right, op, right))
        yield from (altered(left, right=new) for new in _regrouped(left.right, op, right))
    elif isinstance(left, ast.Call) and len(left.args) == 1:
        yield altered(left, args=[ast.BinOp(left.args[0], op, right)])
    if isinstance(right, ast.BinOp):
        yield altered(right, left=ast.BinOp(left, op, right.left))


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for n in range(len(items) - 1):
        yield [*items[:n], items[n + 1], items[n], *items[n + 2 :]]
