"""Save and load a trained model. docs/formats.md describes the file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.errors import UserError
from lstm_da.models.inputs import Design, Weights
from lstm_da.training.archive import read_archive, write_archive


class Stored(NamedTuple):
    weights: Weights
    design: Design
    vocabulary: Vocabulary
    training: dict[str, Any]  # how it was made: corpus, recipe, seed, epoch, learning curve


def save_weights(path: Path, model: Stored) -> None:
    """Each array is written once under its name, so what was shared is shared on loading."""
    header = {
        "design": model.design._asdict(),
        "words": model.vocabulary.words,
        "acts": model.vocabulary.acts,
        "text": model.vocabulary.text,
        "training": model.training,
    }
    write_archive(path, "weights", header, model.weights)


def load_weights(path: Path) -> Stored:
    header, weights = read_archive(path, "weights")
    try:
        design = Design(**header["design"] | {"additions": tuple(header["design"]["additions"])})
        vocabulary = Vocabulary(tuple(header["words"]), tuple(header["acts"]), header["text"])
        model = Stored(weights, design, vocabulary, header["training"])
    except (KeyError, TypeError) as error:
        raise UserError(f"{path}: the weights file is damaged: its header lacks {error}") from None
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise UserError(f"{path}: the weights file is damaged: some weights are not numbers")
    return model
