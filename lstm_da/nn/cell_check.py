"""Find what is wrong with a cell, by watching the steps that it takes inside a model."""

from collections.abc import Callable, Iterable
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.errors import UserError, reporting_errors
from lstm_da.nn.cells import Cell
from lstm_da.nn.gradcheck import has_noise, slope_agrees

OLD_H = 2  # its place among a step's inputs, after xW and hU


def steps_taken(cell: Cell, run_model: Callable[[Cell], object]) -> list[list[ndarray]]:
    """The arguments of each step in `run_model`. A wrong shape is refused on the way."""
    title = f"cell {cell.name}"
    steps = []

    def recording_step(*inputs: ndarray) -> tuple[Any, ...]:
        steps.append(_copies(inputs))
        with reporting_errors(title):
            *states, backward = cell.step(*inputs)
        found, wanted = [np.shape(state) for state in states], [inputs[OLD_H].shape] * cell.states
        if found != wanted:
            raise UserError(f"{title}: step must return states of shapes {wanted}, not {found}")
        return *states, backward

    run_model(cell._replace(step=recording_step))
    return steps


def check_backward_runs(cell: Cell, inputs: list[ndarray]) -> None:
    """Refuse a backward step that gives wrong shapes, or that a later step disturbs."""
    title = f"cell {cell.name}"
    dstates = np.ones((cell.states, *inputs[OLD_H].shape))
    with reporting_errors(title):
        backward = cell.step(*_copies(inputs))[-1]
        gradients = backward(*dstates.copy())
        gradients = _copies(gradients if isinstance(gradients, tuple | list) else [gradients])
        found, wanted = [array.shape for array in gradients], [array.shape for array in inputs]
        h_unused = [*wanted[:OLD_H], (), *wanted[OLD_H + 1 :]]  # a plain 0 will do for it
        if found not in (wanted, h_unused):
            raise UserError(f"{title}: backward must return shapes {wanted}, not {found}")

        # Go back through the same step again, but only after another step has been taken.
        *states, backward = cell.step(*_copies(inputs))
        is_random = not np.array_equal(_copies(states), cell.step(*_copies(inputs))[:-1])
        cell.step(*(array / 2 for array in inputs))
        later = backward(*dstates.copy())
        if not is_random and not all(map(partial(np.allclose, equal_nan=True), gradients, later)):
            raise UserError(
                f"{title}: a later step changes what an earlier step's backward gives. All the "
                "steps are taken before any backward, so keep a step's values inside `step`, and "
                "not on an object or in a global"
            )


def check_each_step(cell: Cell, steps: list[list[ndarray]]) -> None:
    """Refuse the cell if any of these steps has a wrong gradient, and say just where."""
    # An empty memory hides part of most mistakes, so those steps come last.
    for inputs in sorted(steps, key=lambda inputs: not inputs[OLD_H].any()):
        if fault := _fault_in_step(cell, inputs):
            raise UserError(f"cell {cell.name}: {fault}")


def _fault_in_step(cell: Cell, inputs: list[ndarray]) -> str | None:
    rng = np.random.default_rng(0)
    dstates = rng.normal(size=(cell.states, *inputs[OLD_H].shape))
    names = list(signature(cell.step).parameters)
    if len(names) != len(inputs):  # it takes *inputs
        names = ["xW", "hU", *(f"argument {place}" for place in range(3, len(inputs) + 1))]

    def loss(arrays: dict[str, ndarray]) -> float:
        *states, _ = cell.step(*_copies(arrays.values()))
        return np.sum(dstates * states)

    arrays = dict(zip(names, inputs, strict=True))
    where = " where h is zero, as it is at the first word" if not inputs[OLD_H].any() else ""
    if not np.isfinite(loss(arrays)):
        return f"step gives a value that is not finite{where}"
    if has_noise(loss, arrays):
        return (
            "step gives other numbers each time, so its gradient cannot be checked. If the noise "
            "is on purpose, give the cell `exact_gradient = False`"
        )

    backward = cell.step(*_copies(inputs))[-1]
    claimed = dict(zip(names, backward(*dstates.copy()), strict=True))
    if not_finite := [name for name in names if not np.isfinite(claimed[name]).all()]:
        return (
            f"the gradient for {' and '.join(not_finite)} is NaN or infinite{where}. Look for a "
            "square root, a standard deviation, a logarithm or a division that meets zero"
        )

    # A corner, such as that of abs at zero, has no slope. So leave the zeros where they are.
    wrong = []
    for place, (name, array) in enumerate(arrays.items()):
        blocks = cell.blocks if place < OLD_H else 1
        block_of = np.repeat(np.arange(1, blocks + 1), array.shape[-1] // blocks)
        failed = []
        for block in range(1, blocks + 1):
            direction = rng.normal(size=array.shape) * (block_of == block) * (array != 0)
            if not slope_agrees(loss, arrays, claimed, {name: direction}):
                failed.append(str(block))
        if failed and blocks > 1:
            wrong.append(f"{name}, in block {' and '.join(failed)} of {blocks}")
        elif failed:
            wrong.append(name)
    return f"backward gives a wrong gradient for {'; '.join(wrong)}" if wrong else None


def _copies(arrays: Iterable[ndarray]) -> list[ndarray]:
    """A step may change its arguments in place."""
    return [np.copy(array) for array in arrays]
