"""Save and load a trained model. docs/formats.md describes the file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lstm_da.corpus.vocabulary import Vocabulary
from lstm_da.errors import UserError
from lstm_da.models import best
from lstm_da.models.design import Design
from lstm_da.models.family import family
from lstm_da.models.inputs import Weights
from lstm_da.models.sharing import SHARING
from lstm_da.nn.cells import CELLS, as_cell
from lstm_da.saving.archive import read_archive, write_archive
from lstm_da.saving.migrations import upgrade


class Stored(NamedTuple):
    weights: Weights
    design: Design
    vocabulary: Vocabulary
    training: dict[str, Any]  # how it was made: corpus, recipe, seed, epoch, learning curve


def save_weights(path: Path, model: Stored) -> None:
    """Each array is written once under its name, so what was shared is shared on loading."""
    header = {
        "design": model.design.described(),
        "words": model.vocabulary.words,
        "acts": model.vocabulary.acts,
        "text": model.vocabulary.text,
        "training": model.training,
    }
    write_archive(path, "weights", header, model.weights)


def load_weights(
    path: Path, model: Any = None, cell: Any = None, only_if_needed: bool = False
) -> Stored:
    """The names in a file are only looked up among the package's own. Other code must be given."""
    header, weights = read_archive(path, "weights")
    try:
        upgrade(header, weights)
        names = header["design"]
        models = {name: family(name) for name in SHARING} | {best.MODEL.name: best.MODEL}
        if only_if_needed:
            model = None if names["model"] in models else model
            cell = None if names["cell"] in CELLS else cell
        model = _found(path, "model", names["model"], models, model and family(model))
        cell = _found(path, "cell", names["cell"], CELLS, cell and as_cell(cell))
        design = Design(**names | {"model": model, "cell": cell})
        vocabulary = Vocabulary(tuple(header["words"]), tuple(header["acts"]), header["text"])
        stored = Stored(weights, design, vocabulary, header["training"])
        sizes = vocabulary.rows, len(vocabulary.acts)
        expected = model.new_weights(np.random.default_rng(0), design, *sizes)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path}: the weights file has a damaged header ({error})") from None
    for name, array in expected.items():
        if name not in weights or weights[name].shape != array.shape:
            raise UserError(
                f"{path}: {name} is missing or misshapen: the weights file is damaged, or its "
                "model or cell has been changed since"
            )
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise UserError(f"{path}: the weights file is damaged: some weights are not numbers")
    return stored


def _found(path: Path, kind: str, name: str, built_in: dict[str, Any], given: Any) -> Any:
    if given and given.name != name:
        raise UserError(f"{path}: was trained with the {kind} {name!r}, not {given.name!r}")
    if not given and name not in built_in:
        raise UserError(
            f"{path}: was trained with a {kind} of your own, {name!r}. Weights hold no code, so "
            f"give it again: --{kind} FILE.py, or {kind}=... in Python"
        )
    return given or built_in[name]
