"""Record what each unit holds at each word, by giving the model a cell that keeps notes."""

from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.models.inputs import Turns
from lstm_da.nn import lstm
from lstm_da.nn.cells import Cell
from lstm_da.nn.equations import sigmoid
from lstm_da.nn.packing import Packing, plan_packing
from lstm_da.saving.weights import Stored

# What an LSTM's unit has at each step. The last two are what it keeps and what it writes.
VALUES = ("c", "h", "i", "f", "o", "g", "tanh(c)", "f*c", "i*g")

LayerSteps = list[ndarray]  # one layer's pass over a batch: for each step, (D, values, B, H)


class Reader(NamedTuple):
    """One recurrent layer that reads words, in one of its jobs. Each of Model 3's has two."""

    place: int  # among all the runs that `predict` makes
    name: str
    reads: str  # "turn" or "segment": the words after which its memory is emptied


class Recording(NamedTuple):
    runs: list[LayerSteps]
    lengths: dict[str, ndarray]  # of the turns, and of the segments


def value_names(cell: Cell) -> tuple[str, ...]:
    """We know the gates only of our own LSTM. Any cell has an output."""
    return VALUES if cell.step is lstm.cell else ("h",)


def record(model: Stored, turns: Turns) -> Recording:
    """Let the model predict, and keep every step that its cell takes."""
    cell = model.design.cell
    runs: list[LayerSteps] = []

    def noting_step(xW: ndarray, hU: ndarray, *before: ndarray) -> Any:
        result = cell.step(xW, hU, *before)
        if not runs or not np.any(before[: cell.states]):  # a run starts from an empty memory
            runs.append([])
        values = _lstm_values(xW + hU, before[1]) if cell.step is lstm.cell else [result[0]]
        runs[-1].append(np.stack(values, axis=1))
        return result

    design = model.design._replace(cell=cell._replace(step=noting_step))
    segment_lengths, _, _ = design.model.predict(model.weights, design, turns, None)
    return Recording(runs, {"turn": turns.lengths, "segment": segment_lengths})


def find_readers(recording: Recording) -> list[Reader]:
    """The runs whose steps are those of the turns, or of the segments.

    Give this a recording of many turns. In a tiny one, the two can coincide.
    """
    readers: list[Reader] = []
    for place, run in enumerate(recording.runs):
        for reads, lengths in recording.lengths.items():
            if _fits(run, plan_packing(lengths, directions=1)):
                depth = 1 + sum(reader.reads == reads for reader in readers)
                readers.append(Reader(place, f"layer {depth}, which reads each {reads}", reads))
                break
    return readers


def values_of(reader: Reader, recording: Recording) -> ndarray:
    """The layer's values with the words back in their order: (D, values, N, H)."""
    packed = np.concatenate(recording.runs[reader.place], axis=2)
    packing = plan_packing(recording.lengths[reader.reads], directions=len(packed))
    return np.stack([values[:, rows] for values, rows in zip(packed, packing.row_of, strict=True)])


def _fits(run: LayerSteps, packing: Packing) -> bool:
    return [step.shape[2] for step in run] == [rows.stop - rows.start for rows in packing.steps]


def _lstm_values(z: ndarray, c_before: ndarray) -> list[ndarray]:
    z_i, z_f, z_o, z_g = np.split(z, 4, axis=2)
    i, f, o, g = sigmoid(z_i), sigmoid(z_f), sigmoid(z_o), np.tanh(z_g)
    c = f * c_before + i * g
    return [c, o * np.tanh(c), i, f, o, g, np.tanh(c), f * c_before, i * g]
