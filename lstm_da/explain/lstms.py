"""Find the LSTMs that read words, and record what each unit holds at each word."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.explain.trace import Operation, Trace, Unexplainable
from lstm_da.nn.equations import sigmoid
from lstm_da.nn.lstm import cell, packed_lstm
from lstm_da.nn.packing import Packing, pack, plan_packing

# What a unit has at each step. The last three are what lies on the diagram's other wires.
VALUES = ("c", "h", "i", "f", "o", "g", "f*c", "i*g", "tanh(c)")


class Reader(NamedTuple):
    """One layer of an LSTM, in one of its jobs. Model 3's has two."""

    place: int  # among all the model's runs of an LSTM
    name: str  # of its weights
    reads: str  # "turn" or "segment": the words after which its memory is emptied


def find_readers(trace: Trace) -> list[Reader]:
    """Give this a batch of many turns. In a tiny one, words, segments and turns can coincide."""
    kinds = {"turn": trace.batch.turns.lengths, "segment": trace.batch.segment_lengths}
    readers = [
        Reader(place, trace.name_of(run.inputs[1]).removesuffix(".W") or f"lstm{place}", reads)
        for place, (run, packing) in enumerate(_runs(trace))
        for reads, lengths in kinds.items()
        if np.array_equal(packing.word_at[0], plan_packing(lengths, directions=1).word_at[0])
    ]
    if not readers:
        raise Unexplainable("it does not pass an `.embedding` of its words through `run_layers`")
    return readers


def record(trace: Trace, reader: Reader) -> ndarray:
    """Run that layer again on the same input, and watch every step: (D, VALUES, N, H)."""
    run, packing = list(_runs(trace))[reader.place]
    steps = []

    def watched(xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray) -> Any:
        h, c, backward = cell(xW, hU, h_before, c_before)
        *z_gates, z_candidate = np.split(xW + hU, 4, axis=2)
        (i, f, o), g = map(sigmoid, z_gates), np.tanh(z_candidate)
        steps.append(np.stack([c, h, i, f, o, g, f * c_before, i * g, np.tanh(c)], axis=1))
        return h, c, backward

    x, W, U, b, *_ = run.inputs
    packed_lstm(x, W, U, b, packing.steps, watched)
    packed = np.concatenate(steps, axis=2)
    return np.stack([values[:, rows] for values, rows in zip(packed, packing.row_of, strict=True)])


def _runs(trace: Trace) -> Iterator[tuple[Operation, Packing]]:
    for operation in trace.operations:
        if operation.is_call_of(packed_lstm) and (packed := operation.parents[0]).is_call_of(pack):
            yield operation, packed.inputs[1]
