"""Tagged segments as text, CSV or JSON Lines. Each turn can be written as soon as it is known."""

import json
import re
from collections.abc import Sequence
from typing import TextIO

from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.corpus.spreadsheet import write_table
from lstm_da.views.colours import colour_of

CSV_HEADER = ("conversation", "speaker", "text", "act", "turn", "name", "confidence")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would obey these, and not show them
LABEL_WIDTH = 27


def write_text(file: TextIO, turn: Sequence[TaggedSegment], coloured: bool) -> None:
    """The speaker's name, then a line for each segment."""
    if turn[0].speaker or turn[0].turn:
        print(CONTROL.sub("\ufffd", turn[0].speaker), file=file)
    for segment in turn:
        label, text = (CONTROL.sub("\ufffd", part) for part in (segment.name, segment.text))
        label = label.ljust(LABEL_WIDTH)
        if coloured:
            label = f"\x1b[{colour_of(segment.act).terminal}m{label}\x1b[0m"
        print(f"  {label} {text}", file=file)


def write_csv(file: TextIO, turn: Sequence[TaggedSegment], conversation: str) -> None:
    rows = [(conversation, *(getattr(s, column) for column in CSV_HEADER[1:])) for s in turn]
    write_table(file, rows)


def write_csv_header(file: TextIO) -> None:
    write_table(file, [CSV_HEADER])


def write_jsonl(file: TextIO, turn: Sequence[TaggedSegment], conversation: str | None) -> None:
    for segment in turn:
        named = {"conversation": conversation} if conversation else {}
        print(json.dumps(named | segment._asdict()), file=file)
