"""Save and load a trained model. docs/formats.md describes the file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.errors import UserError
from lstm_da.models.family import family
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
        sizes = vocabulary.rows, len(vocabulary.acts)
        expected = family(design).new_weights(np.random.default_rng(0), design, *sizes)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path}: the weights file has a damaged header ({error})") from None
    for name, array in expected.items():
        if name not in weights or weights[name].shape != array.shape:
            raise UserError(f"{path}: the weights file is damaged: {name} is missing or misshapen")
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise UserError(f"{path}: the weights file is damaged: some weights are not numbers")
    return model
