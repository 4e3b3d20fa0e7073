"""The kinds of slip that anyone can make in any line, each with the change that would mend it."""

import ast
import copy
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

# The mistake that each kind of edit would mend, and its hint.
ADVICE = {
    "uses @ for *": "`@` and `dot` add the products up. Entry by entry, a product is `*`.",
    "uses * for @": "`*` goes entry by entry. A product with a matrix is `@`.",
    "product the wrong way round": "Write down the shape of each side of `@`. Which axes meet?",
    "wrong sign": "One plus or minus is the wrong way round.",
    "wrong operator": "One operator is not the one that the equation has.",
    "brackets misplaced": "Python does not group this as the equation does.",
    "condition reversed": "This holds just when it should not.",
    "wrong direction": "This goes the wrong way along the sequence.",
    "keepdims missing": "An axis has gone, so the shapes no longer line up as you meant.",
    "lengths for positions": "A length says how long one is, and not where it lies among the rest.",
    "a term left out": "Something more should be added in.",
    "a factor left out": "Something more should be multiplied in.",
    "wrong comparison": "Try it by hand on a smaller, an equal and a larger value.",
    "wrong axis": "Write down the shapes. Along which axis should this work?",
    "off by one": "A number, an index or a limit is one too large or too small.",
    "uses = for +=": "Each time that this runs, it throws away what was there before.",
    "not squashed": "Something here has yet to go through a sigmoid or a tanh.",
    "a call too many": "One function or method is called where none is needed.",
    "wrong part": "The slice takes the wrong side of its limit.",
    "wrong function": "One function is called where a related one is needed.",
    "a term too many": "Something is added or multiplied in that does not belong.",
    "uses += for =": "This keeps what was there before, and it should not.",
    "two things swapped": "Two things that stand side by side are in the wrong order.",
    "wrong variable": "One variable stands where another is meant.",
    "square left out": "Something should be squared.",
}
OPERATORS: dict[type, dict[type, str]] = {
    ast.MatMult: {ast.Mult: "uses @ for *"},
    ast.Mult: {ast.MatMult: "uses * for @"} | dict.fromkeys([ast.Div, ast.Add], "wrong operator"),
    ast.Add: {ast.Sub: "wrong sign", ast.Mult: "wrong operator"},
    ast.Sub: {ast.Add: "wrong sign"},
    ast.Div: dict.fromkeys([ast.Mult, ast.FloorDiv], "wrong operator"),
    ast.FloorDiv: {ast.Div: "wrong operator"},
    ast.BitXor: {ast.Pow: "wrong operator"},
}
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), (ast.In, ast.NotIn)
RELATED = (
    *(("sum", "mean"), ("min", "max"), ("argmin", "argmax"), ("any", "all")),
    *(("zeros", "ones"), ("zeros_like", "ones_like"), ("concatenate", "stack")),
    *(("len", "sum"), ("len", "max")),
)
SQUASHING = {"tanh": "sigmoid", "sigmoid": "np.tanh"}
GROWING = "append", "extend", "insert"
ALONG_AN_AXIS = "sum", "mean", "max", "concatenate", "split", "stack", "flip"

Changes = Iterator[tuple[str, ast.AST]]  # the kind of edit, and what to put in a node's place


def small_changes(node: Any) -> Changes:
    """Whatever might have been meant where `node` was written."""
    match node:
        case ast.BinOp():
            yield from _arithmetic(node)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            yield from _calls(node, name)
            yield from _swaps(node, "args")
        case ast.Tuple() | ast.List():
            yield from _swaps(node, "elts")
        case ast.AugAssign(target=target, op=op, value=value):
            yield "uses += for =", ast.Assign([target], value)
            for other, kind in OPERATORS.get(type(op), {}).items():
                yield kind, altered(node, op=other())
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield "uses = for +=", ast.AugAssign(target, ast.Add(), value)
        case ast.If(test=test) | ast.IfExp(test=test):
            yield "condition reversed", altered(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.For(iter=items):
            yield "wrong direction", altered(node, iter=_written("list({})[::-1]", items))
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name) if "lengths" in name:
            yield "lengths for positions", _written("np.cumsum({})", node)
        case ast.Attribute(attr="T"):
            yield "wrong axis", altered(node, attr="mT")
        case ast.BoolOp(op=joining):
            other_word = ast.Or() if isinstance(joining, ast.And) else ast.And()
            yield "wrong operator", altered(node, op=other_word)
        case ast.Compare(ops=[op]):
            for group in (group for group in COMPARISONS if type(op) in group):
                others = (other() for other in group if other is not type(op))
                yield from (("wrong comparison", altered(node, ops=[new])) for new in others)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield "wrong sign", operand
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            yield from (("off by one", ast.Constant(value + by)) for by in (1, -1))
        case ast.Subscript(slice=ast.Name() | ast.Call() as index):
            yield from (("off by one", altered(node, slice=new)) for new in _beside(index))
        case ast.Slice(lower=lower, upper=upper, step=step):
            if step:
                yield "wrong direction", altered(node, step=None)
            if lower or upper:
                yield "wrong part", altered(node, lower=upper, upper=lower)
            for end in ("lower", "upper"):
                limits = _beside(getattr(node, end))
                yield from (("off by one", altered(node, **{end: new})) for new in limits)


def with_variables(tree: ast.FunctionDef, most: int) -> Callable[[Any], Changes]:
    """Changes that bring in one of the function's variables: about `most` of each kind."""
    nodes: list[Any] = list(ast.walk(tree))
    names = sorted((n for n in nodes if isinstance(n, ast.Name)), key=lambda name: name.lineno)
    bound = [argument.arg for argument in tree.args.args]
    bound += [name.id for name in names if isinstance(name.ctx, ast.Store) and name.id != "_"]
    # A list that is appended to itself, or to what the loop reads, would never be done with.
    lists = [ast.unparse(node.value) for node in nodes if getattr(node, "attr", "") in GROWING]
    variables = [name for name in dict.fromkeys(bound) if name not in lists]
    uses = [n for n in names if isinstance(n.ctx, ast.Load) and n.id in variables]
    results = [item for node in nodes if isinstance(node, ast.Tuple) for item in node.elts]

    def near(name: str) -> list[ast.expr]:
        """Variables that are made close together are the likeliest to belong together."""
        place = variables.index(name)
        nearest = sorted(variables, key=lambda other: abs(variables.index(other) - place))
        return [ast.Name(other, ast.Load()) for other in nearest[1 : 2 + most // len(uses)]]

    def changes(node: Any) -> Changes:
        if node in uses:
            yield from (("wrong variable", other) for other in near(node.id))
            yield from (("not squashed", _written(f + "({})", node)) for f in SQUASHING.values())
        if most and (isinstance(node, ast.BinOp | ast.Call) or node in results):
            first = next((inner for inner in ast.walk(node) if inner in uses), None)
            for other in near(first.id) if isinstance(first, ast.Name) else []:
                yield "a factor left out", ast.BinOp(node, ast.Mult(), other)
                yield "a term left out", ast.BinOp(node, ast.Add(), other)

    return changes


def altered(node: Any, **fields: Any) -> Any:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _arithmetic(node: ast.BinOp) -> Changes:
    left, op, right = node.left, node.op, node.right
    by_one = isinstance(right, ast.Constant) and right.value == 1
    yield "off by one" if by_one else "a term too many", left
    yield "a term too many", right
    for other, kind in OPERATORS.get(type(op), {}).items():
        yield kind, ast.BinOp(left, other(), right)
    if isinstance(op, ast.MatMult):
        for a, b in ((left, right), (right, left)):
            for x, y in product(_either_way_up(a), _either_way_up(b)):
                if (x, y) != (left, right):
                    yield "product the wrong way round", ast.BinOp(x, op, y)
    yield from (("brackets misplaced", new) for new in _regrouped(left, op, right))
    if isinstance(op, ast.Sub) and isinstance(left, ast.Constant):
        yield "square left out", altered(node, right=ast.BinOp(right, ast.Pow(), ast.Constant(2)))


def _regrouped(left: ast.expr, op: ast.operator, right: ast.expr) -> Iterator[ast.expr]:
    """`left op right`, with the operator moved inside the brackets of either side."""
    if isinstance(left, ast.BinOp):
        if not _same_either_way(left.op, op):
            yield altered(left, right=ast.BinOp(left.right, op, right))
        yield from (altered(left, right=new) for new in _regrouped(left.right, op, right))
    elif isinstance(left, ast.Call) and len(left.args) == 1:
        yield altered(left, args=[ast.BinOp(left.args[0], op, right)])
    if isinstance(right, ast.BinOp) and not _same_either_way(op, right.op):
        yield altered(right, left=ast.BinOp(left, op, right.left))


def _calls(node: ast.Call, name: str) -> Changes:
    if name in ALONG_AN_AXIS:
        others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        written = [ast.unparse(keyword) for keyword in node.keywords]
        for axis in (axis for axis in (0, 1, -1) if f"axis={axis}" not in written):
            keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
            yield "wrong axis", altered(node, keywords=keywords)
    field = "id" if isinstance(node.func, ast.Name) else "attr"
    for pair in (pair for pair in RELATED if name in pair):
        related = altered(node.func, **{field: pair[1 - pair.index(name)]})
        yield "wrong function", altered(node, func=related)
    if name in SQUASHING:
        yield "wrong function", altered(node, func=_written(SQUASHING[name]))
    if len(node.args) == 1 and not node.keywords and not isinstance(node.args[0], ast.Starred):
        yield "a call too many", node.args[0]
    elif not node.args and isinstance(node.func, ast.Attribute):
        yield "a call too many", node.func.value
    if name in ("max", "sum", "mean") and (node.args or node.keywords):
        keywords = [*node.keywords, ast.keyword("keepdims", ast.Constant(True))]
        yield "keepdims missing", altered(node, keywords=keywords)
    if len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp):
        yield "brackets misplaced", altered(inner, left=altered(node, args=[inner.left]))
        yield "brackets misplaced", altered(inner, right=altered(node, args=[inner.right]))
    if name == "dot" and isinstance(node.func, ast.Attribute) and node.args:
        *_, a, b = node.func.value, *node.args
        yield "uses @ for *", ast.BinOp(a, ast.Mult(), b)
    if name == "range":
        for n, limit in enumerate(node.args[:2]):
            for new in _beside(limit):
                yield "off by one", altered(node, args=[*node.args[:n], new, *node.args[n + 1 :]])


def _swaps(node: ast.AST, field: str) -> Changes:
    items = getattr(node, field)
    for n in range(len(items) - 1):
        swapped = [*items[:n], items[n + 1], items[n], *items[n + 2 :]]
        if ast.dump(items[n]) != ast.dump(items[n + 1]):
            yield "two things swapped", altered(node, **{field: swapped})


def _same_either_way(first: ast.operator, second: ast.operator) -> bool:
    """Whether (a first b) second c equals a first (b second c)."""
    seconds = {
        ast.Add: (ast.Add, ast.Sub),
        ast.Mult: (ast.Mult, ast.Div),
        ast.MatMult: (ast.MatMult,),
    }
    return type(second) in seconds.get(type(first), ())


def _written(pattern: str, node: ast.AST | None = None) -> ast.expr:
    """The expression `pattern`, with `node` in place of its {}."""
    return ast.parse(pattern.format(node and ast.unparse(node)), mode="eval").body


def _either_way_up(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Attribute) and node.attr in ("T", "mT"):
        return [node, node.value]
    return [node, ast.Attribute(node, "mT", ast.Load())]


def _beside(node: ast.expr | None) -> list[ast.expr]:
    """One more and one less. A plain number gets those by itself."""
    if node is None or isinstance(node, ast.Constant):
        return []
    return [ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub())]
