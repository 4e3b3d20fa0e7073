"""Bring weights in an older format up to today's. docs/formats.md describes each."""

from typing import Any

import numpy as np

from lstm_da.models import best
from lstm_da.models.best.network import CONSTANTS
from lstm_da.models.design import Design
from lstm_da.models.inputs import Weights

# The arrays that came with each addition. At zero they add exactly nothing.
ARRAYS = {
    "echoes": "tagger.echoes",
    "markup": "markup.output",
    "word-acts": "word_acts.output",
    "turn-states": "classifier.span",
    "second-reading": "classifier.reader",
    "speaker": "classifier.speaker",
}


def upgrade(header: dict[str, Any], weights: Weights) -> None:
    """Change a file's header and arrays, in place, into those of today's format."""
    if header["version"] < 3:
        _name_model_and_cell(header, weights)
    if header["version"] < 4:
        _list_conversations(header["training"])


def _list_conversations(training: dict[str, Any]) -> None:
    """Format 3 lists only the conversations that were taken from dev and test to train on."""
    training["trained_on"] = training.pop("also_trained_on", [])
    training["trained_on_others"] = True


def _name_model_and_cell(header: dict[str, Any], weights: Weights) -> None:
    design = header["design"]
    design["cell"] = "lstm"
    # Formats 1 and 2 name the additions that a model has. The bundled model now has them all.
    if additions := design.pop("additions"):
        design["model"] = best.MODEL.name
        if lacking := tuple(prefix for name, prefix in ARRAYS.items() if name not in additions):
            sizes = Design(best.MODEL, design["embedding"], design["hidden"], layers=0, history=0)
            whole = best.MODEL.new_weights(np.random.default_rng(0), sizes, 1, len(header["acts"]))
            weights |= {n: np.zeros_like(a) for n, a in whole.items() if n.startswith(lacking)}
        for name in CONSTANTS:
            weights[name] = np.array([name.removesuffix(".on") in additions], np.float32)
