"""Lesson 3's one-bit memory, with a slider for each weight."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from lstm_da.errors import UserError
from lstm_da.explain.document import Document

SHAPES = [(2, 4), (1, 4), (4,)]
# Store +1, hold it against other values, store -1 over it, hold that, and store +1 again.
WRITES = [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0]
VALUES = [-1, 1, -1, -1, 1, -1, -1, -1, 1, -1, -1, 1, 1, -1, 1, 1, 1, 1, -1, -1]


def one_bit_sliders(W: ArrayLike, U: ArrayLike, b: ArrayLike) -> Document:
    """Sliders that start at these weights. Make this a cell's last line, and a notebook shows them.

    They must answer at once, so the browser runs the step itself: see sliders.js.
    """
    arrays = [np.asarray(array, dtype=float) for array in (W, U, b)]
    if (shapes := [array.shape for array in arrays]) != SHAPES:
        raise UserError(f"W, U and b must have the shapes {SHAPES}, not {shapes}")
    if not np.isfinite(weights := np.vstack(arrays)).all():
        raise UserError("W, U and b must hold finite numbers")
    files = [Path(__file__).with_suffix(suffix) for suffix in (".html", ".css", ".js")]
    data = {"weights": weights.tolist(), "writes": WRITES, "values": VALUES}
    return Document("A one-bit memory", files, data)
