"""Lay out an explanation's numbers for the browser."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.corpus.acts import meaning_of, names_for
from lstm_da.corpus.sentences import CUT, NO_CUT
from lstm_da.corpus.vocabulary import UNKNOWN
from lstm_da.explain.decisions import Decision
from lstm_da.explain.document import STATIC, Document
from lstm_da.explain.explanation import Explanation
from lstm_da.explain.lstms import Reader, value_names
from lstm_da.explain.units import BOUNDARY, FILLER, QUESTION, Unit
from lstm_da.views.colours import colour_of

FILES = ["page.html", "page.css", "transcript.js", "units.js", "decisions.js"]
SETTLED = {
    CUT: "The text ends a sentence here, so a segment ends whatever the model says.",
    NO_CUT: "The text allows no cut here, whatever the model says.",
}

KINDS = {
    "1": "the paper's Model 1, whose two tasks share nothing",
    "2": "the paper's Model 2, whose two tasks share their word embeddings",
    "3": "the paper's Model 3, whose two tasks share their embeddings and their BiLSTM",
    "single-step": "the paper's single-step model, which cuts and labels with one tagger",
    "best": "that of the bundled model, which adds several ideas to the paper's",
}
LOOK_FOR = {
    BOUNDARY: "Read from the {side}, this unit {moves} along a segment, and then goes back.",
    QUESTION: "This unit is {level} during a question than elsewhere.",
    FILLER: "This unit is {level} at “uh” and “um” than at other words.",
}


class Page(Document):
    """What `Model.explain` returns. Its numbers are in `explanation`."""

    def __init__(self, explanation: Explanation, name: str = "") -> None:
        self.explanation = explanation
        data: dict[str, Any] = {
            "model": _description(explanation),
            "words": _words(explanation),
            "segments": _segments(explanation),
            "readers": list(map(_reader, explanation.readers, explanation.values)),
            "values": value_names(explanation.model.design.cell),
            "offered": [unit._asdict() | {"tip": _tip(unit)} for unit in explanation.units],
            "missing": _missing(explanation),
        }
        title = "Inside the LSTM" if "f" in data["values"] else "Inside the model"
        title += f": {name}" if name else ""
        super().__init__(title, [STATIC / file for file in FILES], data)


def _description(explanation: Explanation) -> str:
    design = explanation.model.design
    kind = KINDS.get(design.model.name, f"your own, called “{design.model.name}”")
    text = (
        "This network cuts speech into segments, and guesses the dialog act of each: what the "
        f"speaker does with it, such as asking or agreeing. Its design is {kind}."
    )
    if value_names(design.cell) == ("h",):
        text += (
            f" Its cell, “{design.cell.name}”, is not the built-in LSTM, so the page can show "
            "each unit's output, but no gates."
        )
    if not design.model.end_probabilities:
        text += " This model gives no probabilities for its cuts, so each shows as 0 or 100%."
    return text


def _missing(explanation: Explanation) -> str:
    found = {unit.follows for unit in explanation.units}
    missing = [f"“{feature}”" for feature in LOOK_FOR if feature not in found]
    return f"No unit of this model clearly follows {' or '.join(missing)}." if missing else ""


def _tip(unit: Unit) -> str:
    """What to look for in this unit."""
    moves, level = ("rises", "higher") if unit.correlation > 0 else ("falls", "lower")
    side = "right" if unit.direction else "left"
    return LOOK_FOR[unit.follows].format(side=side, moves=moves, level=level)


def _words(explanation: Explanation) -> list[dict[str, Any]]:
    turns, segments = explanation.turns, explanation.segments
    words = [
        {"text": text, "segment": number, "turn": segments[number].turn}
        for number, texts in enumerate(explanation.words)
        for text in texts
    ]
    notes = [SETTLED.get(cut, "") for cut in turns.cuts.tolist()]
    for after in np.cumsum(turns.lengths):
        notes[after - 1] = "The turn ends here, so a segment ends whatever the model says."
    return [
        word | {"known": bool(row != UNKNOWN), "note": note, "end": _decision(end)}
        for word, row, note, end in zip(
            words, turns.ids[:, 0], notes, explanation.ends, strict=True
        )
    ]


def _segments(explanation: Explanation) -> list[dict[str, Any]]:
    names = names_for(explanation.model.vocabulary.acts)
    segments = []
    for segment, decisions in zip(explanation.segments, explanation.acts, strict=True):
        acts = []
        for act, decision in decisions.items():
            name = names.get(act, act)
            acts.append({"name": name, "meaning": meaning_of(act, name)} | _decision(decision))
        colour = colour_of(segment.act).background
        segments.append({"speaker": segment.speaker, "colour": colour, "acts": acts})
    return segments


def _decision(decision: Decision) -> dict[str, Any]:
    """Most words have no bearing, so the saliency runs from the first that has to the last."""
    saliency = decision.saliency.astype(float).round(3)
    first = int(np.argmax(saliency != 0))
    return {
        "probability": round(decision.probability, 4),
        "first": first,
        "saliency": np.trim_zeros(saliency).tolist(),
    }


def _reader(reader: Reader, values: ndarray) -> dict[str, Any]:
    # The page shows two decimals. An LSTM's c gains at most 1 a word, so 16 bits hold them.
    hundredths = np.rint(100 * values.mT.clip(-327, 327)).astype("<i2")  # (D, VALUES, H, N)
    # All the low bytes and then all the high ones compress far better than the two in turn.
    low_and_high = np.frombuffer(hundredths.tobytes(), np.uint8).reshape(-1, 2).T
    return {
        "name": reader.name,
        "reads": reader.reads,
        "directions": len(values),
        "units": values.shape[3],
        "packed": base64.b64encode(zlib.compress(low_and_high.tobytes())).decode(),
    }
