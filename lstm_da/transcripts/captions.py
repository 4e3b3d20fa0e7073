"""WebVTT and SRT. A cue ends wherever the screen was full, so cues are joined into turns."""

import html
import io
import re
from collections import deque
from collections.abc import Iterator

import webvtt

from lstm_da.errors import UserError
from lstm_da.transcripts.lines import Line, parse_line, speech
from lstm_da.transcripts.typed import confirm_speakers, join_lines

VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
TAG = re.compile(r"</?(?:[biuvc]|font|ruby|rt|lang)\b[^>]*>|<[\d:.]+>|\{\\[^}]*\}", re.IGNORECASE)
ANOTHER_VOICE = re.compile(r"\s*(?:>>|[-–—](?![-\d]))\s*")


def caption_turns(text: str, source: str) -> list[tuple[str, str]]:
    # Automatic captions time each word, and show each line again as it scrolls up.
    scrolling = "<c>" in text
    lines: list[Line] = []
    handovers = [0]  # where a dash or >> says that someone else speaks, without saying who
    for raw in _cue_lines(text, source, scrolling):
        unvoiced, *voiced = VOICE.split(raw)
        plain = _plain(unvoiced)
        if dash := ANOTHER_VOICE.match(plain):
            handovers.append(len(lines))
        line = parse_line(plain[dash.end() :] if dash else plain)
        if line.whole and not (scrolling and lines and line == lines[-1]):
            lines.append(line if "<v" not in text else Line("", line.whole, line.whole))
        for name, said in zip(voiced[::2], voiced[1::2], strict=True):
            lines.append(Line(html.unescape(name).strip(), *[speech(_plain(said))] * 2))
    if "<v" not in text:
        lines = confirm_speakers(lines)
    parts = zip(handovers, [*handovers[1:], len(lines)], strict=True)
    return [turn for start, stop in parts for turn in join_lines(lines[start:stop])]


def _plain(text: str) -> str:
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), TAG.sub("", text))


def _cue_lines(text: str, source: str, scrolling: bool) -> list[str]:
    """The text lines of all cues. The parser skips a cue that it cannot read, so count them."""
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    lines = [line.strip() for line in text.split("\n") if not (scrolling and line.isspace())]
    try:
        cues = webvtt.from_buffer(io.StringIO("\n".join(lines).strip()), format=kind).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        raise UserError(f"{source}, line 1: this does not begin as WebVTT or SRT does") from None
    found = [line for cue in cues for line in cue.lines]

    unread = deque(found)
    for number, line in _spoken_lines(lines):
        if not unread or unread.popleft() != line:
            raise UserError(
                f"{source}, line {number}: this text is in no cue; check the times above it, "
                "and that there is one blank line between cues and none inside them"
            )
    return found


def _spoken_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not the header, a note, a cue's name or its times."""
    in_cues = in_note = False
    neighbours = zip(["", *lines], lines, [*lines[1:], ""], strict=False)
    for number, (before, line, after) in enumerate(neighbours, start=1):
        in_cues = in_cues or "-->" in line
        if not before:
            in_note = line.startswith(("NOTE", "STYLE", "REGION"))
        names_cue = "-->" in after and (not before or line.isdecimal())
        if line and in_cues and not (in_note or names_cue or "-->" in line):
            yield number, line
