"""A tagged conversation as coloured segments in HTML, for a notebook or as a page of its own."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import groupby

from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.views.colours import colour_of

# Styles stand on the elements, because notebook viewers remove style sheets.
FRAME = "font-family:system-ui,sans-serif;font-size:15px;line-height:2;background-color:#fff;color:#1b1b1b;padding:8px"  # noqa: E501
SPEAKER = "width:7em;padding-right:0.8em;text-align:right;font-weight:600;overflow-wrap:anywhere"
SEGMENT = "padding:3px 6px;border-radius:5px"
LABEL = "font-size:11px;font-weight:600;color:#444;white-space:nowrap"


def fragment(segments: Iterable[TaggedSegment]) -> str:
    turns = [
        f'<div style="display:flex;margin:4px 0"><div dir="auto" style="flex:none;{SPEAKER}">'
        f'{escape(speaker)}</div><div style="flex:1;overflow-wrap:anywhere">'
        f"{' '.join(map(_segment, its_segments))}</div></div>"
        for (_, speaker), its_segments in groupby(segments, key=lambda s: (s.turn, s.speaker))
    ]
    # The classes keep a notebook from reading "$5 or $6" as mathematics.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{FRAME}">'
    return "\n".join([opening, *turns, "</div>"])


def page(conversations: Mapping[str, Iterable[TaggedSegment]]) -> str:
    """One page that loads nothing and runs nothing."""
    sections = [f"<h2>{escape(name)}</h2>\n{fragment(s)}" for name, s in conversations.items()]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Dialog acts in {escape(next(iter(conversations)))}</title>",
            '<body style="max-width:52em;margin:1em auto;padding:0 0.5em;font-family:system-ui,sans-serif">',  # noqa: E501
            *sections,
            "</body>\n</html>",
        ]
    )


def _segment(segment: TaggedSegment) -> str:
    return (
        f'<span title="{escape(segment.act)}, confidence {segment.confidence:.0%}" '
        f'style="{SEGMENT};background-color:{colour_of(segment.act).background}">'
        f'{escape(segment.text)} <span style="{LABEL}">{escape(segment.name)}</span></span>'
    )
