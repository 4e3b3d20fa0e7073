"""A tagged conversation as coloured segments in HTML, for a notebook or as a page of its own."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.tagging.key import Key
from lstm_da.views.colours import colour_of

# Styles stand on the elements, because notebook viewers remove style sheets.
FRAME = "font-family:system-ui,sans-serif;font-size:15px;line-height:2;padding:8px"
# Where the two do not fit side by side, as on a phone, the words go under the name.
TURN = "display:flex;flex-wrap:wrap;column-gap:0.8em;margin:4px 0"
SPEAKER = "max-width:100%;font-weight:600;overflow-wrap:break-word"
WORDS = "flex:999 1 20em;overflow-wrap:anywhere"
SEGMENT = "color:#1b1b1b;padding:3px 6px;border-radius:5px"
LABEL = "font-size:11px;font-weight:600;color:#444;display:inline-block;line-height:1.4"
WIDEST_NAME = 20  # characters; a longer name is wrapped at its spaces
START = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'
PAGE = """:root{color-scheme:light dark}
body{max-width:52em;margin:1em auto;padding:0 .5em;font-family:system-ui,sans-serif;
overflow-wrap:break-word}
[data-confidence]::after{content:" " attr(data-confidence);font-weight:400}"""
GUESSES = (
    "The segments and their acts are a model's guesses, and some are wrong. "
    "Beside each act is the model's confidence in it."
)


def fragment(segments: Iterable[TaggedSegment]) -> str:
    segments = list(segments)
    return _conversation(segments, Key(segments))


def page(conversations: Mapping[str, Sequence[TaggedSegment]]) -> str:
    """One page that loads nothing and runs nothing: its filter is a style sheet."""
    key = Key(segment for segments in conversations.values() for segment in segments)
    first, *others = conversations
    title = f"Dialog acts in {escape(first)}" + (f" and {len(others)} more" if others else "")
    sections = [
        f"<h2>{escape(name)}</h2>\n{_conversation(segments, key)}"
        for name, segments in conversations.items()
    ]
    return "\n".join(
        [
            START,
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title>\n<style>\n{PAGE}\n{key.style()}\n</style>",
            f"<body>\n<h1>Dialog acts</h1>\n<p>{GUESSES}</p>\n{key.html()}",
            *sections,
            "</body>\n</html>",
        ]
    )


def is_page(text: str) -> bool:
    return text.startswith(START) and "<title>Dialog acts in " in text


def _conversation(segments: Sequence[TaggedSegment], key: Key) -> str:
    width = min(WIDEST_NAME, max((len(segment.speaker) for segment in segments), default=0))
    turns = [
        f'<div class="turn" style="{TURN}">'
        f'<div dir="auto" style="flex:1 0 {width + 1}ch;{SPEAKER}">{escape(speaker)}</div>'
        f'<div style="{WORDS}">{" ".join(_segment(s, key) for s in turn)}</div></div>'
        for (_, speaker), turn in groupby(segments, key=lambda s: (s.turn, s.speaker))
    ]
    # The classes keep a notebook from reading "$5 or $6" as mathematics.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{FRAME}">'
    return "\n".join([opening, *turns, "</div>"])


def _segment(segment: TaggedSegment, key: Key) -> str:
    about = f"{segment.act}, confidence {segment.confidence:.0%}. {key.meanings[segment.act]}"
    classes = " ".join(key.classes_of(segment))
    return (
        f'<span class="segment {classes}" title="{escape(about.strip())}" '
        f'style="{SEGMENT};background-color:{colour_of(segment.act).background}">'
        f'{escape(segment.text)} <span style="{LABEL}" data-confidence="{segment.confidence:.0%}">'
        f"{escape(segment.name)}</span></span>"
    )
