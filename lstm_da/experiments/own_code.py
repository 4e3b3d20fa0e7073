"""Make a `Cell` or a `Family` from what the user gave: a name, a file, or an object."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from autograd import make_vjp
from autograd.builtins import tuple as traced_tuple
from numpy import ndarray

from lstm_da.errors import UserError, reporting_errors
from lstm_da.experiments.own_file import OwnFile
from lstm_da.models import SHARING, Family, best, paper_model
from lstm_da.nn.cells import CELLS, Cell


def built_in_models() -> dict[str, Family]:
    return {name: paper_model(name) for name in SHARING} | {"best": best.MODEL}


def open_if_file(source: Any) -> Any:
    """An `OwnFile` for the name of a Python file. Anything else stays as it is."""
    is_file = isinstance(source, str | Path) and Path(source).suffix == ".py"
    return OwnFile(Path(source)) if is_file else source


def as_model(source: Any) -> Family:
    """The model of this name, or else your own: an object or a file with `Family`'s fields."""
    built_in = built_in_models()
    for name, model in built_in.items():
        if source is model or source == model or str(source) == name:
            return model
    return Family(**_fields(source, Family, "model", built_in))


def as_cell(source: Any) -> Cell:
    """The cell of this name, or else your own: an object or a file with `Cell`'s fields."""
    for name, cell in CELLS.items():
        if source is cell or source == name:
            return cell
    cell = Cell(**_fields(source, Cell, "cell", CELLS))
    with reporting_errors(f"cell {cell.name}"):
        inputs = list(step_inputs(cell).values())
        has_backward = callable(_as_tuple(cell.step(*inputs))[-1])
    if not has_backward:
        cell = cell._replace(step=_with_backward(cell.step))
        advice = f"cell {cell.name} has no backward step, so write it with autograd.numpy"
        with reporting_errors(advice):
            cell.step(*inputs)
    return cell


def step_inputs(cell: Cell) -> dict[str, ndarray]:
    """Random arguments for a cell's step, with D = 2, B = 3 and H = 5."""
    shapes = {"xW": (2, 3, 5 * cell.blocks), "hU": (2, 3, 5 * cell.blocks)}
    shapes |= {f"state {number + 1}": (2, 3, 5) for number in range(cell.states)}
    shapes |= {f"vector {number + 1}": (2, 3, 5) for number in range(len(cell.vectors))}
    rng = np.random.default_rng(0)
    return {name: rng.normal(0, 0.7, shape) for name, shape in shapes.items()}


def _fields(source: Any, kind: Any, noun: str, built_in: Collection[str]) -> dict[str, Any]:
    """What an object or a file holds for each field of `kind`."""
    source = open_if_file(source)
    if isinstance(source, str | Path):
        raise UserError(f"{source}: a {noun} is {', '.join(built_in)} or a FILE.py")
    if isinstance(source, OwnFile):
        label, name = source.label, source.path.stem
        with reporting_errors(label):
            source = source.module()
    else:
        label = name = getattr(source, "__name__", type(source).__name__)

    fields = {field: getattr(source, field) for field in kind._fields if hasattr(source, field)}
    name = str(fields.get("name", name))
    fields["name"] = f"my-{name}" if name in built_in else name
    missing = [field for field in kind._fields if field not in fields | kind._field_defaults]
    if missing:
        raise UserError(f"{label}: a {noun} must define {' and '.join(missing)}")
    return fields


def _with_backward(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Let autograd find the backward step of a cell that gives only its new states."""

    def new_states(inputs: Sequence[ndarray]) -> Any:
        return traced_tuple(_as_tuple(forward(*inputs)))

    def step(*inputs: ndarray) -> tuple[Any, ...]:
        backward, states = make_vjp(new_states)(inputs)
        return *states, lambda *dstates: backward(dstates)

    return step


def _as_tuple(result: Any) -> Sequence[Any]:
    return result if isinstance(result, tuple | list) else (result,)
