"""Learn how an LSTM works by building one that cuts speech into dialog acts.

The names below are for using the product. The parts that it is built from are in `lstm_da.nn`,
`lstm_da.models` and `lstm_da.training`.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Each name is imported when it is first used. So tagging does not wait for the plotting library,
# and the command line can choose its BLAS threads before NumPy loads.
_HOMES = {
    "DATA": "files",
    "act_names": "corpus.acts",
    "load_corpus": "corpus.sources",
    "tokenise": "corpus.tokens",
    "load": "trained_model",
    "scores": "scoring",
    "as_cell": "nn.own_cell",
    "as_model": "saving.weights",
    "TINY": "experiments.tiny",
    "check_design": "experiments.tiny",
    "compare": "experiments.grid",
    "read_results": "experiments.folder",
    "report": "experiments.tables",
    "score_table": "experiments.tables",
    "difference_table": "experiments.tables",
    "markdown": "views.table",
    "strict_table": "views.table",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lstm_da' has no attribute {name!r}")
    return getattr(import_module(f"lstm_da.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
