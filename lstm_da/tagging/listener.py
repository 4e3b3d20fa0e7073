"""Follow one conversation: from turns as they were written to labelled segments."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.corpus.acts import names_for
from lstm_da.corpus.dialog import TaggedSegment, takes_over
from lstm_da.corpus.sentences import CUT, NO_CUT, settled_cuts
from lstm_da.corpus.tokens import WORD, cut, words_or_symbol
from lstm_da.errors import UserError
from lstm_da.models.best.quotation import QUOTATION, may_quote
from lstm_da.models.inputs import Prediction, Turns
from lstm_da.saving.weights import Stored
from lstm_da.tagging.page import fragment
from lstm_da.threads import one_thread

# The most words read in one pass. It is more than any turn in SwDA has, and it bounds the memory.
LONGEST = 500
BATCH = 2000  # words of a whole conversation that are tagged together


class Tagged(list[TaggedSegment]):
    """A list of segments, which a notebook shows in colour."""

    def _repr_html_(self) -> str:
        return fragment(self)


class Listener:
    """Follows one conversation. It keeps no words, only the few encodings that history needs."""

    def __init__(self, model: Stored) -> None:
        self.model = model
        self.turns = 0
        self.speaker = ""
        self.reach = 0  # for how many more words a quotation may begin
        self.memory: ndarray | None = None
        self.names = names_for(model.vocabulary.acts)

    def hear(self, speaker: str | int, text: str) -> Tagged:
        """Cut and label the next turn. An empty one gives no segments."""
        return self.hear_all([(speaker, text)])

    def hear_all(self, turns: Iterable[Any]) -> Tagged:
        """The same answers as `hear` gives for each of these turns, but sooner."""
        spoken = [speaker_and_text(turn) for turn in turns]
        segments = self._segments(
            (speaker, self._ids(text), settled_cuts(text)) for speaker, text in spoken
        )
        tagged = Tagged()
        for (speaker, text), (lengths, probabilities) in zip(spoken, segments, strict=True):
            tagged += self._named(speaker, cut(text, lengths), probabilities)
        return tagged

    def label_all(self, turns: Iterable[tuple[str, Iterable[str]]]) -> Tagged:
        """One act for each text that has words. Of a huge one, only the beginning is read."""
        spoken, given = [], []
        for speaker, texts in turns:
            if isinstance(texts, str):
                raise TypeError('label takes a list of segments for each turn: [("A", ["hello"])]')
            texts = list(texts)
            texts = [text for text in texts if WORD.search(text)] or [" ".join(texts)]
            rows = [(text, ids[:LONGEST]) for text in texts if len(ids := self._ids(text))]
            cuts = [c for _, ids in rows for c in [*[NO_CUT] * (len(ids) - 1), CUT]]
            ids = np.concatenate([self._ids(""), *(ids for _, ids in rows)])
            spoken.append((speaker := _name(speaker), rows))
            given.append((speaker, ids, cuts))
        tagged = Tagged()
        for (speaker, rows), (lengths, acts) in zip(spoken, self._segments(given), strict=True):
            if lengths != [len(ids) for _, ids in rows]:
                raise UserError("this model cannot be handed segments: it ignores `turns.cuts`")
            tagged += self._named(speaker, [text for text, _ in rows], acts)
        return tagged

    def _ids(self, text: str) -> ndarray:
        return self.model.vocabulary.ids(*words_or_symbol(text))

    def _segments(
        self, turns: Iterable[tuple[str, ndarray, list[int]]]
    ) -> Iterator[tuple[list[int], list[ndarray]]]:
        """For each turn, its segments' lengths and probabilities. Many turns share a pass."""
        pieces: list[Turns] = []
        sizes = []
        for speaker, ids, cuts in turns:
            sizes.append(len(ids))
            if len(ids):
                pieces += self._pieces(ids, np.array(cuts), takes_over(self.speaker, speaker))
                self.speaker = speaker

        found: list[tuple[int, ndarray]] = []
        batch_of = np.cumsum([len(piece.ids) for piece in pieces]) // BATCH
        for _, batch in groupby(zip(batch_of, pieces, strict=True), key=lambda pair: pair[0]):
            fields = zip(*(piece for _, piece in batch), strict=True)
            lengths, acts, self.memory = self._predict(Turns(*map(np.concatenate, fields)))
            found += zip(lengths.tolist(), acts, strict=True)

        segments = iter(found)
        for words in sizes:
            turn_lengths, turn_acts = [], []
            while words:
                length, probabilities = next(segments)
                turn_lengths.append(length)
                turn_acts.append(probabilities)
                words -= length
            yield turn_lengths, turn_acts

    def _pieces(self, ids: ndarray, cuts: ndarray, new_speaker: bool) -> Iterator[Turns]:
        """A long turn is read in pieces, each up to a sentence end or else to the model's cut."""

        def first(words: int) -> Turns:
            return Turns(ids[:words], np.array([words]), np.array([new_speaker]), cuts[:words])

        while (words := len(ids)) > 0:
            if words > LONGEST and CUT in cuts[:LONGEST]:
                words = 1 + np.flatnonzero(cuts[:LONGEST] == CUT)[-1]
            elif words > LONGEST:
                words = self._predict(first(LONGEST)).segment_lengths[:-1].sum() or LONGEST
            yield first(words)
            ids, cuts, new_speaker = ids[words:], cuts[words:], False

    @one_thread()
    def _predict(self, turns: Turns) -> Prediction:
        weights, design = self.model.weights, self.model.design
        return Prediction(*design.model.predict(weights, design, turns, self.memory))

    def _named(self, speaker: str, texts: list[str], probabilities: list[ndarray]) -> Tagged:
        tagged, acts = Tagged(), self.model.vocabulary.acts
        for text, row in zip(texts, probabilities, strict=False):
            allowed, self.reach = may_quote(text, self.reach)
            if not allowed and self.names and acts[row.argmax()] == QUOTATION:
                row = np.where(np.array(acts) == QUOTATION, 0, row)
                row /= max(row.sum(), 1e-30)
            if (act := acts[row.argmax()]) == QUOTATION:
                self.reach = max(self.reach, 1)
            name, confidence = self.names.get(act, act), round(float(row.max()), 4)
            tagged.append(TaggedSegment(self.turns, speaker, text, act, name, confidence))
        self.turns += 1
        return tagged


def speaker_and_text(turn: Any) -> tuple[str, str]:
    match turn:
        case {"text": str(text)} if "speaker" in turn or len(turn) == 1:
            return _name(turn.get("speaker")), text
        case Mapping() | str() | bytes() | Set():
            pass
        case Iterable() if len(pair := tuple(turn)) == 2 and isinstance(pair[1], str):
            return _name(pair[0]), pair[1]
    raise TypeError(
        'a turn is a pair like ("A", "hello"), or a dict like {"speaker": "A", "text": "hello"}, '
        f"not {turn!r:.60}"
    )


def _name(speaker: Any) -> str:
    """Speaker 0 has a name too, though Python takes it for false."""
    return "" if speaker is None else str(speaker)
