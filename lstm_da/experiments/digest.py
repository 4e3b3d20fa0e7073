"""A fingerprint of code as it stands in memory, so that edited code never reuses an old run.

It follows whatever a function refers to, through this package and the user's own code. So it
sees an edited file and a changed notebook cell alike, and it does not see a changed comment.
"""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numpy import ndarray


def digest(*things: Any, without: Iterable[Any] = ()) -> str:
    """Equal for things that hold the same code and values, in any process of this Python."""
    # Holding on to each thing keeps its id from being given to another.
    known = {id(thing): ("", thing) for thing in without}
    definitions = set()

    def describe(thing: Any) -> str:
        if isinstance(thing, str | bytes | int | float | complex | None):
            return repr(thing)
        if isinstance(thing, set | frozenset):  # their order differs from process to process
            return repr(sorted(map(describe, thing)))
        if id(thing) not in known:
            # Functions and classes refer to each other in circles, so they go by their names.
            name = thing.__name__ if isinstance(thing, FunctionType | type) else ""
            name += describe(thing.__code__.co_code) if isinstance(thing, FunctionType) else ""
            known[id(thing)] = name, thing
            definitions.add(whole := _hashed([name, *map(describe, _parts(thing))]))
            known[id(thing)] = name or whole, thing
        return known[id(thing)][0]

    return _hashed([describe(things), *sorted(definitions)])


def _hashed(texts: list[str]) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]


def _parts(thing: Any) -> Iterable[Any]:
    match thing:
        case tuple() | list():
            return thing
        case dict():
            return thing.items()
        case ndarray():
            return thing.shape, str(thing.dtype), thing.tobytes()
        case CodeType():
            return thing.co_code, thing.co_names, thing.co_consts
        case FunctionType():
            return _function_parts(thing)
        case type() if not _is_library(thing.__module__):
            members = vars(thing).items()
            own = [(n, m) for n, m in members if n[:2] != "__" or n in ("__init__", "__call__")]
            return thing.__bases__, tuple(sorted(own, key=lambda member: member[0]))
        case type() | ModuleType():
            return [thing.__name__]
        case property() | cached_property():
            return [thing.fget if isinstance(thing, property) else thing.func]
        case PurePath():  # where the code lies is no part of it
            return []
    if hasattr(thing, "__wrapped__"):
        return [thing.__wrapped__]
    try:
        return [thing.__reduce_ex__(2)[:3]]  # its class and its state, as pickle would save them
    except TypeError:
        return [type(thing)]


def _function_parts(function: FunctionType) -> Iterator[Any]:
    held = [cell.cell_contents for cell in function.__closure__ or ()]
    if _is_library(function.__globals__.get("__name__", "")):  # it may wrap a function of ours
        yield function.__name__, *(part for part in held if isinstance(part, FunctionType))
        return
    code, names = function.__code__, sorted(_names(function.__code__))
    constants = tuple(c for c in code.co_consts if c is None or c is not function.__doc__)
    yield code.co_code, code.co_names, constants, function.__defaults__, function.__kwdefaults__
    used = [*held, *(function.__globals__[name] for name in names if name in function.__globals__)]
    for value in used:  # it grows: of a module, the function uses only what it names
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            members = [vars(value)[name] for name in names if name in vars(value)]
            used += [member for member in members if not any(member is u for u in used)]
        else:
            yield value


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = "-packages" in file and package not in ("lstm_da", "__main__")
    return installed or package in {*sys.stdlib_module_names, "autograd", "numpy", "threadpoolctl"}
