"""Save all that changes during training, so that a stopped run can go on exactly."""

from pathlib import Path
from typing import Any

from lstm_da.errors import UserError
from lstm_da.models.inputs import Weights
from lstm_da.saving.archive import read_archive, write_archive
from lstm_da.training.loop import State


def save_checkpoint(path: Path, state: State, owner: Any) -> None:
    """`owner` is any JSON value that tells this run from every other."""
    header = {"owner": owner, "curve": state.curve, "steps": state.optimiser.steps}
    arrays = {
        f"{group}.{name}": array
        for group, members in _groups(state).items()
        for name, array in members.items()
    }
    write_archive(path, "checkpoint", header, arrays)


def restore_checkpoint(path: Path, state: State, owner: Any) -> None:
    """Bring a new state up to the file's, unless that is missing, damaged or another run's."""
    try:
        header, saved = read_archive(path, "checkpoint")
    except (FileNotFoundError, UserError):
        return
    if header.get("owner") == owner:
        for key, array in saved.items():
            group, _, name = key.partition(".")
            if group not in _groups(state):  # an optimiser may make it only at its first step
                state.optimiser.state[group] = {}
            _groups(state)[group][name] = array
        state.curve[:], state.optimiser.steps = header["curve"], header["steps"]


def _groups(state: State) -> dict[str, Weights]:
    return {"weights": state.optimiser.weights, "best": state.best, **state.optimiser.state}
