"""Learn how an LSTM works by building one that cuts speech into dialog acts."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lstm_da.model import Model


def load(path: str | Path | None = None, *, model: Any = None, cell: Any = None) -> "Model":
    """The model in a weights file, or else the bundled one.

    A file holds no code. If it was trained with a model or a cell of your own, pass that again.
    """
    # Imported here so that the command line can choose its BLAS threads before NumPy loads.
    from lstm_da.model import BUNDLED, Model
    from lstm_da.saving.weights import load_weights

    file = BUNDLED if path is None or path == "bundled" else Path(path)
    return Model(*load_weights(file, model, cell))
