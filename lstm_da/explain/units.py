"""Find the units worth seeing: those that correlate best with something that we can name."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.corpus.dialog import Conversation
from lstm_da.explain.lstms import VALUES, Reader, record
from lstm_da.explain.trace import Trace

FILLERS = ("uh", "um")
# A cell that answers yes or no by its sign correlates better once it is squashed, as tanh(c).
CANDIDATES = VALUES[:-2]
OFFERED = 3  # units for each feature, each from another layer


class Unit(NamedTuple):
    follows: str  # the feature
    reader: int  # which of the model's readers it is in
    direction: int  # 0 is forward
    unit: int
    value: str  # one of `VALUES`
    correlation: float  # Pearson's r, over all the words


def features(conversations: list[Conversation]) -> dict[str, ndarray]:
    """Each feature at each word, as it looks from either direction: (2, N)."""
    segments = [segment for conversation in conversations for segment in conversation.segments]
    before = [n for segment in segments for n in range(len(segment.words))]
    after = [n for segment in segments for n in reversed(range(len(segment.words)))]
    question = [segment.act.startswith("q") for segment in segments for _ in segment.words]
    filler = [word in FILLERS for segment in segments for word in segment.words]
    return {
        "Words since the last boundary": np.array([before, after]),
        "A question under way": np.array([question, question]),
        "A filler (uh, um)": np.array([filler, filler]),
    }


def worth_seeing(trace: Trace, readers: list[Reader], wanted: dict[str, ndarray]) -> list[Unit]:
    """For each feature, the units that follow it best in this trace, the best first."""
    found: dict[str, list[Unit]] = {name: [] for name in wanted}
    for number, reader in enumerate(readers):
        values = _standardised(record(trace, reader)[:, : len(CANDIDATES)])  # (D, values, N, H)
        for name, feature in wanted.items():
            target = _standardised(feature[: len(values), None, :, None].astype(values.dtype))
            r = (target.mT @ values)[:, :, 0]  # (D, values, H)
            direction, value, unit = best = np.unravel_index(abs(r).argmax(), r.shape)
            place = number, int(direction), int(unit)
            found[name].append(Unit(name, *place, CANDIDATES[value], float(r[best])))
    ranked = (sorted(units, key=lambda unit: -abs(unit.correlation)) for units in found.values())
    return [unit for units in ranked for unit in units[:OFFERED]]


def _standardised(columns: ndarray) -> ndarray:
    """With mean 0 and length 1, the product of two columns is their correlation."""
    centred = columns - columns.mean(axis=-2, keepdims=True)
    # A unit that hardly moves would show nothing, however well its tremor correlates.
    return centred / np.maximum(np.linalg.norm(centred, axis=-2, keepdims=True), 0.01)
