"""What the packed loop needs to know of a cell, so that it can run the LSTM, an RNN or yours."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from autograd import make_vjp
from autograd.builtins import tuple as traced_tuple
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.nn import lstm
from lstm_da.own_code import blaming, own_parts


class Cell(NamedTuple):
    name: str
    blocks: int  # how many blocks of H its weights have: one for each gate and candidate
    states: int  # how many arrays it carries from step to step; the first is h
    # step(xW + b, hU, *states) -> (*new states, backward), and
    # backward(*the new states' gradients) -> a gradient for each of step's arguments.
    step: Callable[..., Any]
    biases: Sequence[float] = ()  # what each block's bias starts at, if not at zero


def rnn_step(xW: ndarray, hU: ndarray, h_before: ndarray) -> tuple[ndarray, Callable[..., Any]]:
    h = np.tanh(xW + hU)

    def backward(dh: ndarray) -> tuple[ndarray | int, ...]:
        dz = dh * (1 - h * h)
        return dz, dz, 0

    return h, backward


# The forget gate starts by remembering, so that gradients reach far back.
LSTM = Cell("lstm", blocks=4, states=2, step=lstm.cell, biases=(0, 1, 0, 0))
RNN = Cell("rnn", blocks=1, states=1, step=rnn_step)
CELLS = {cell.name: cell for cell in (LSTM, RNN)}


def as_cell(source: Any) -> Cell:
    """The cell with this name, or else your own, from an object or a file with `Cell`'s fields."""
    for cell in CELLS.values():
        if source is cell or source == cell.name:
            return cell
    cell = Cell(**own_parts(source, Cell, CELLS))
    return cell if _try_a_step(cell) else cell._replace(step=with_backward(cell.step))


def with_backward(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Let autograd find the backward step of a cell that gives only its new states."""

    def step(*inputs: ndarray) -> tuple[Any, ...]:
        backward, states = make_vjp(lambda x: traced_tuple(_several(forward(*x))))(inputs)
        return *states, lambda *dstates: backward(dstates)

    return step


def _try_a_step(cell: Cell) -> bool:
    """Refuse a cell whose shapes are wrong. Say whether it has a backward step of its own."""
    what = f"cell {cell.name}"
    with blaming(what):
        if cell.biases and len(cell.biases) != cell.blocks:
            raise UserError(f"{what}: it has {cell.blocks} blocks, but {len(cell.biases)} biases")
        shapes = [(2, 3, 5 * cell.blocks)] * 2 + [(2, 3, 5)] * cell.states  # D, B and H
        inputs = [np.full(shape, 0.1) for shape in shapes]
        states = _several(cell.step(*inputs))
        by_hand = callable(states[-1])
        with blaming(f"{what} has no backward step, so write it with autograd.numpy"):
            *states, backward = states if by_hand else with_backward(cell.step)(*inputs)
        if (found := [np.shape(state) for state in states]) != shapes[2:]:
            raise UserError(f"{what}: step must return states of shapes {shapes[2:]}, not {found}")
        found = [np.shape(gradient) for gradient in _several(backward(*states))]
        if found not in (shapes, [*shapes[:2], (), *shapes[3:]]):  # the old h may have had no say
            raise UserError(f"{what}: backward must return shapes {shapes}, not {found}")
    return by_hand


def _several(result: Any) -> Sequence[Any]:
    return result if isinstance(result, tuple | list) else (result,)
