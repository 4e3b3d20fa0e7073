"""Save all that changes during training, so that a stopped run can go on exactly."""

from pathlib import Path
from typing import Any

from lstm_da.errors import UserError
from lstm_da.models.inputs import Weights
from lstm_da.training.archive import read_archive, write_archive


def save_checkpoint(path: Path, groups: dict[str, Weights], curve: list[dict[str, Any]]) -> None:
    write_archive(path, "checkpoint", {"curve": curve}, _flat(groups))


def restore_checkpoint(path: Path, groups: dict[str, Weights]) -> list[dict[str, Any]]:
    """Fill the groups' arrays in place, and return the learning curve so far."""
    header, saved = read_archive(path, "checkpoint")
    arrays = _flat(groups)
    if {n: a.shape for n, a in saved.items()} != {n: a.shape for n, a in arrays.items()}:
        raise UserError(f"{path}: this checkpoint belongs to another network")
    for name, array in arrays.items():
        array[...] = saved[name]
    return header["curve"]


def _flat(groups: dict[str, Weights]) -> Weights:
    return {f"{group}.{name}": a for group, arrays in groups.items() for name, a in arrays.items()}
