"""Transcripts as plain text: decide, over the whole file, which lines name a speaker."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lstm_da.transcripts.lines import LEADING_TIME, Line, could_be_name, parse_line

SENTENCE_END = re.compile(r"[.?!…][\"”’')]*$")
FRONT_MATTER = frozenset(
    "attendees date duration episode file keywords language length location meeting participants "
    "place present recorded source speakers subject time title topic transcript".split()
)
WRAPPED = 30  # a line of this many characters may have been broken in the middle of a sentence
LONGEST_TITLE = 12  # words


def typed_turns(text: str) -> tuple[list[tuple[str, str]], list[str]]:
    """The turns, and the title lines that were left out. With no speakers, each line is a turn."""
    raw = [line.strip() for line in text.split("\n")]
    timed = sum(bool(LEADING_TIME.match(line)) for line in raw) > max(1, sum(map(bool, raw)) // 5)
    lines = confirm_speakers([parse_line(line, timed) for line in raw])
    if not any(line.speaker for line in lines):
        lines = _bare_names(lines)

    named = [i for i, line in enumerate(lines) if line.speaker and not _is_front_matter(line)]
    if not named:
        return [("", line.whole) for line in lines if line.whole], []
    titles: list[str] = []
    spoken: list[Line] = []
    for line in (line for line in lines[: named[0]] if line.whole):
        under_heading = (
            bool(titles) and titles[-1].isupper() and not SENTENCE_END.search(line.whole)
        )
        if line.speaker or (not spoken and (under_heading or _is_title(line.whole))):
            titles.append(line.whole)
        else:
            spoken.append(line)
    return join_lines([*spoken, *lines[named[0] :]]), titles


def confirm_speakers(lines: Sequence[Line]) -> list[Line]:
    """Take back the names that the rest of the file shows to be speech."""
    uses = Counter(line.speaker for line in lines if line.speaker)
    spoken = [line for line in lines if line.whole]
    # One colon in a file that otherwise names nobody is part of a sentence.
    stray = (
        uses.total() == 1
        and not next(iter(uses)).isupper()
        and len(spoken) > 3
        and not spoken[0].speaker
    )
    punctuated = any(SENTENCE_END.search(line.text) for line in lines)

    confirmed, before = [], ""
    for line in lines:
        mid_sentence = punctuated and len(before) >= WRAPPED and not SENTENCE_END.search(before)
        if stray or (mid_sentence and uses[line.speaker] == 1 and line.speaker.islower()):
            line = Line("", line.whole, line.whole)
        confirmed.append(line)
        before = line.whole
    return confirmed


def join_lines(lines: Sequence[Line]) -> list[tuple[str, str]]:
    """A turn lasts until another speaker is named."""
    turns: list[tuple[str, list[str]]] = []
    speaker = ""
    for line in lines:
        speaker = line.speaker or speaker
        if line.text:
            if not turns or turns[-1][0] != speaker:
                turns.append((speaker, []))
            turns[-1][1].append(line.text)
    return [(speaker, " ".join(texts)) for speaker, texts in turns]


def _bare_names(lines: list[Line]) -> list[Line]:
    """Find speakers who stand alone on a line, with no colon, time or bold marks to show it."""
    texts = [line.whole for line in lines]
    like_name = [t[:1].isupper() and t[-1] not in ".,;-…" and could_be_name(t) for t in texts]
    uses = Counter(texts)
    filled = [i for i, text in enumerate(texts) if text]
    # A name has speech after it, and it opens a paragraph or comes again.
    names = {
        i
        for i, following in pairwise(filled)
        if like_name[i]
        and not (like_name[following] and uses[texts[following]] >= uses[texts[i]])
        and (i == 0 or not texts[i - 1] or uses[texts[i]] > 1 or SENTENCE_END.search(texts[i - 1]))
    }
    if len({texts[i] for i in names}) < 2 or min(names) > filled[min(6, len(filled) - 1)]:
        return lines
    return [Line(texts[i], "", texts[i]) if i in names else line for i, line in enumerate(lines)]


def _is_front_matter(line: Line) -> bool:
    return not FRONT_MATTER.isdisjoint(line.speaker.lower().split())


def _is_title(text: str) -> bool:
    short = len(text.split()) <= LONGEST_TITLE
    return short and not text[0].islower() and not SENTENCE_END.search(text)
