"""A trained model at work on new conversations, whole or one turn at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy import ndarray

from lstm_da.corpus.acts import act_names
from lstm_da.corpus.dialog import TaggedSegment, takes_over
from lstm_da.corpus.tokens import cut, stands_apart, tokenise
from lstm_da.files import PACKAGE
from lstm_da.models.inputs import Prediction, Turns
from lstm_da.saving.weights import Stored, save_weights
from lstm_da.threads import one_thread
from lstm_da.views.page import fragment

BUNDLED = PACKAGE / "bundled.npz"
# The most words read in one pass. It is more than any turn in SwDA has, and it bounds the memory.
LONGEST = 500


class Tagged(list[TaggedSegment]):
    """A list of segments, which a notebook shows in colour."""

    def _repr_html_(self) -> str:
        return fragment(self)


class Model(Stored):
    """Weights, with the design and vocabulary that they belong to."""

    @property
    def text(self) -> str:
        """The `--text` setting that it was trained for."""
        return self.training.get("text", self.vocabulary.text)

    def tag(self, turns: Iterable[tuple[str, str]]) -> Tagged:
        """Cut and label one conversation, given as (speaker, text) for each turn."""
        listener, tagged = self.listen(), Tagged()
        for turn in turns:
            if isinstance(turn, str):
                raise TypeError('tag takes a list of (speaker, text) pairs, like [("A", "hello")]')
            tagged += listener.hear(*turn)
        return tagged

    def listen(self) -> "Listener":
        """Begin a conversation that will arrive one turn at a time."""
        return Listener(self)

    def save(self, path: str | Path) -> None:
        save_weights(Path(path), self)

    def __repr__(self) -> str:
        return f"<Model: {self.design}, {len(self.vocabulary.acts)} acts>"


class Listener:
    """Follows one conversation. It keeps no words, only the few encodings that history needs."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.turns = 0
        self.speaker = ""
        self.memory: ndarray | None = None
        # Another corpus may use a tag or two of SwDA's in a sense of its own.
        known = sum(act in act_names() for act in model.vocabulary.acts)
        self.names = act_names() if 2 * known > len(model.vocabulary.acts) else {}

    def hear(self, speaker: str, text: str) -> Tagged:
        """Cut and label the next turn. One without words gives no segments."""
        ids = self.model.vocabulary.ids(*tokenise(text))
        lengths: list[int] = []
        probabilities: list[ndarray] = []
        while len(ids):
            words = len(ids)
            if words > LONGEST:  # stop at the last boundary that the model finds by itself
                words = self._predict(ids[:LONGEST], False).segment_lengths[:-1].sum() or LONGEST
            new_speaker = not lengths and takes_over(self.speaker, speaker)
            prediction = self._predict(ids[:words], new_speaker)
            lengths += prediction.segment_lengths.tolist()
            probabilities.extend(prediction.probabilities)
            ids, self.speaker, self.memory = ids[words:], speaker, prediction.memory

        lengths, probabilities = _mend_words(text, lengths, probabilities)
        tagged = Tagged()
        for piece, row in zip(cut(text, lengths), probabilities, strict=False):
            act = self.model.vocabulary.acts[row.argmax()]
            name, confidence = self.names.get(act, act), round(float(row.max()), 4)
            tagged.append(TaggedSegment(self.turns, speaker, piece, act, name, confidence))
        self.turns += 1
        return tagged

    @one_thread()
    def _predict(self, ids: ndarray, new_speaker: bool) -> Prediction:
        weights, design = self.model.weights, self.model.design
        turn = Turns(ids, np.array([len(ids)]), np.array([new_speaker]))
        return Prediction(*design.model.predict(weights, design, turn, self.memory))


def _mend_words(
    text: str, lengths: list[int], probabilities: list[ndarray]
) -> tuple[list[int], list[ndarray]]:
    """Join segments that meet inside a written word. The longest of them decides the act."""
    groups: list[list[tuple[int, ndarray]]] = []
    apart, words = stands_apart(text), 0
    for length, row in zip(lengths, probabilities, strict=True):
        if not groups or apart[words - 1]:
            groups.append([])
        groups[-1].append((length, row))
        words += length
    longest = [max(group, key=lambda part: part[0])[1] for group in groups]
    return [sum(length for length, _ in group) for group in groups], longest
