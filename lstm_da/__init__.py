"""Learn how an LSTM works by building one that cuts speech into dialog acts."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lstm_da.model import Model


def load(path: str | Path | None = None) -> "Model":
    """The model in a weights file, or else the bundled one."""
    # Imported here so that the command line can choose its BLAS threads before NumPy loads.
    from lstm_da.model import BUNDLED, Model
    from lstm_da.training.storage import load_weights

    return Model(*load_weights(BUNDLED if path is None or path == "bundled" else Path(path)))
