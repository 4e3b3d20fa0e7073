"""Find the LSTMs that read words, and record what each unit holds at each word."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.explain.trace import Operation, Trace, Unexplainable
from lstm_da.nn.equations import sigmoid
from lstm_da.nn.lstm import cell, packed_lstm
from lstm_da.nn.packing import Packing, pack, plan_packing

# What a unit has at each step. The last two are what it keeps and what it writes.
VALUES = ("c", "h", "i", "f", "o", "g", "tanh(c)", "f*c", "i*g")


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
        steps.append(np.stack([c, h, i, f, o, g, np.tanh(c), f * c_before, i * g], axis=1))
        return h, c, backward

    x, W, U, b, start, *_ = run.inputs
    packed_lstm(x, W, U, b, start, packing.steps, watched)
    packed = np.concatenate(steps, axis=2)
    return np.stack([values[:, rows] for values, rows in zip(packed, packing.row_of, strict=True)])


def _runs(trace: Trace) -> Iterator[tuple[Operation, Packing]]:
    """Each time that `run_layers` ran a layer of the LSTM cell, and how its input was packed."""
    for run in trace.operations:
        is_lstm = run.is_call_of(packed_lstm) and run.inputs[6:] in [(), (cell,)]
        if is_lstm and (packed := run.parents[0]).is_call_of(pack):
            yield run, packed.inputs[1]
