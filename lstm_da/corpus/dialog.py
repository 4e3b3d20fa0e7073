"""A conversation is a list of turns, and a turn is a list of segments with one act each."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from lstm_da.errors import UserError

LONGEST_TURN = 2000  # words that training and scoring read in one pass; it bounds their memory


class Segment(NamedTuple):
    words: tuple[str, ...]
    marks: tuple[str, ...]  # for each word, the punctuation and markup written after it
    act: str


class Turn(NamedTuple):
    speaker: str
    segments: tuple[Segment, ...]

    @property
    def words(self) -> list[str]:
        return [word for segment in self.segments for word in segment.words]

    @property
    def marks(self) -> list[str]:
        return [mark for segment in self.segments for mark in segment.marks]


class Conversation(NamedTuple):
    name: str
    turns: tuple[Turn, ...]

    @property
    def segments(self) -> list[Segment]:
        return [segment for turn in self.turns for segment in turn.segments]

    def fingerprint(self) -> str:
        """Equal for two conversations with the same words, whatever their names and labels."""
        words = " ".join(word for turn in self.turns for word in turn.words)
        return hashlib.sha256(words.encode()).hexdigest()[:16]


class Corpus(NamedTuple):
    name: str
    train: list[Conversation]
    dev: list[Conversation]
    test: list[Conversation]
    came_split: bool = True  # or else we chose which conversations to hold out

    @property
    def splits(self) -> dict[str, list[Conversation]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}


class TaggedSegment(NamedTuple):
    """A segment as a model has cut and labelled it."""

    turn: int  # counted from 0
    speaker: str
    text: str  # as it was written
    act: str
    name: str  # of the act
    confidence: float  # the model's probability for the act, given these boundaries


class SpokenSegment(NamedTuple):
    """A segment as a file gives it, before it is known which turn it falls in."""

    speaker: str
    segment: Segment
    turn: str = ""


def conversation_from_rows(name: str, rows: Iterable[SpokenSegment]) -> Conversation:
    """Drop the wordless segments, and make a turn of each run of rows by one speaker."""
    spoken = (row for row in rows if row.segment.words)
    runs = groupby(spoken, key=lambda row: (row.speaker, row.turn))
    turns = (Turn(speaker, tuple(row.segment for row in run)) for (speaker, _), run in runs)
    return Conversation(name, tuple(turns))


def in_pieces(conversation: Conversation) -> Conversation:
    """Break each huge turn, between its segments, into several turns by the same speaker."""
    turns = []
    for speaker, segments in conversation.turns:
        start = words = 0
        for number, segment in enumerate(segments):
            if len(segment.words) > LONGEST_TURN:
                raise UserError(
                    f"conversation {conversation.name}: the segment that begins "
                    f"{' '.join(segment.words[:5])!r} has over {LONGEST_TURN:,} words; cut it up"
                )
            if (words := words + len(segment.words)) > LONGEST_TURN:
                turns.append(Turn(speaker, segments[start:number]))
                start, words = number, len(segment.words)
        turns.append(Turn(speaker, segments[start:]))
    return Conversation(conversation.name, tuple(turns))


def takes_over(last_speaker: str, speaker: str) -> bool:
    """Whether a turn has a new speaker. Where speakers have no names, every turn is taken to."""
    return not speaker or speaker != last_speaker


def count_acts(conversations: Iterable[Conversation]) -> Counter[str]:
    """How many segments have each act."""
    return Counter(segment.act for call in conversations for segment in call.segments)


def sizes(conversations: Sequence[Conversation]) -> dict[str, int]:
    """One row of the paper's Table 3."""
    segments = [segment for conversation in conversations for segment in conversation.segments]
    return {
        "conversations": len(conversations),
        "turns": sum(len(conversation.turns) for conversation in conversations),
        "segments": len(segments),
        "words": sum(len(segment.words) for segment in segments),
    }
