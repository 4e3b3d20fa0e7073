"""Check any gradient against finite differences, and say where it is worst."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from autograd import grad
from numpy import ndarray

Arrays = dict[str, ndarray]


class WorstEntry(NamedTuple):
    where: tuple[int, ...]
    claimed: float
    measured: float
    error: float


@dataclass(frozen=True)
class GradientReport:
    """The worst entry of each array. It prints as a table, and is true if all of them passed."""

    worst: dict[str, WorstEntry]
    tolerance: float

    @property
    def failed(self) -> list[str]:
        return [name for name, entry in self.worst.items() if not entry.error <= self.tolerance]

    def __bool__(self) -> bool:
        return not self.failed

    def __repr__(self) -> str:
        width = max(map(len, ["array", *self.worst]))
        lines = [
            f"{'array':{width}}  {'worst entry':13}{'claimed':>13}{'measured':>13}{'error':>9}"
        ]
        lines += [
            f"{name:{width}}  {list(where)!s:13}{claimed:13.5e}{measured:13.5e}{error:9.1e}  "
            + ("WRONG" if name in self.failed else "ok")
            for name, (where, claimed, measured, error) in self.worst.items()
        ]
        return "\n".join(lines)


def central_difference(f: Callable[[], Any], x: ndarray, step: float = 1e-5) -> ndarray:
    """Measure the gradient of `f()` by nudging each entry of `x`, in place, up and down."""
    slope = np.zeros_like(x)
    for where in np.ndindex(x.shape):
        original = x[where]
        x[where] = original + step
        above = f()
        x[where] = original - step
        below = f()
        x[where] = original
        slope[where] = (above - below) / (2 * step)
    return slope


def slope_agrees(
    loss: Callable[[Arrays], Any], arrays: Arrays, gradients: Arrays, direction: Arrays
) -> bool:
    """Whether the loss's slope along one direction is what the gradients claim.

    That takes two forward passes, where measuring every entry takes two for each. The arrays must
    be float64. Those that `direction` leaves out stay where they are.
    """

    def measure(step: float) -> float:
        above = loss(arrays | {name: arrays[name] + step * d for name, d in direction.items()})
        below = loss(arrays | {name: arrays[name] - step * d for name, d in direction.items()})
        return (above - below) / (2 * step)

    claimed = sum(np.sum(gradients[name] * d) for name, d in direction.items())
    length = np.sqrt(sum(np.sum(np.square(gradient)) for gradient in gradients.values()))
    tolerance = 1e-5 * length + 1e-7
    if abs(measure(1e-8) - claimed) <= tolerance:
        return True

    # A small step suffers if the code rounds to float32, and a large one if it has a corner. So
    # trust the three steps in a row that agree best, and allow for how far even those differ.
    slopes = [measure(step) for step in np.logspace(-8, -2, 7)]
    steadiest = min((slopes[n : n + 3] for n in range(5)), key=np.ptp)
    doubt = min(3 * np.ptp(steadiest), 0.01 * length)
    return bool(abs(np.median(steadiest) - claimed) <= tolerance + doubt)


def has_noise(loss: Callable[[Arrays], Any], arrays: Arrays) -> bool:
    """Whether two calls differ, so that no slope can be measured."""
    return bool(loss(arrays) != loss(arrays))


def check_gradients(
    loss: Callable[[Arrays], Any],
    arrays: Mapping[str, ndarray],
    gradients: Mapping[str, ndarray] | None = None,
    tolerance: float = 1e-5,
) -> GradientReport:
    """Compare `gradients`, or else autograd's, with finite differences of `loss(arrays)`.

    It works on float64 copies, because float32 is too coarse to tell a slope from rounding.
    An entry's error is its difference as a share of the largest gradient in its array.
    """
    copies = {name: np.array(array, dtype=np.float64) for name, array in arrays.items()}
    if np.ndim(value := loss(copies)) != 0:
        raise ValueError(f"the loss must be one number, but it has shape {np.shape(value)}")
    claims = grad(loss)(copies) if gradients is None else gradients
    # Differences of a loss this large cannot resolve slopes much smaller than this.
    floor = 1e-4 * max(abs(float(value)), 1e-8)

    worst = {}
    for name, array in copies.items():
        claimed = np.asarray(claims[name], dtype=np.float64)
        if claimed.shape != array.shape:
            raise ValueError(f"{name} has shape {array.shape}, but its gradient {claimed.shape}")
        measured = central_difference(lambda: loss(copies), array)
        errors = abs(claimed - measured) / max(abs(measured).max(), floor)
        where = tuple(map(int, np.unravel_index(errors.argmax(), errors.shape)))
        worst[name] = WorstEntry(where, *(float(a[where]) for a in (claimed, measured, errors)))
    return GradientReport(worst, tolerance)
