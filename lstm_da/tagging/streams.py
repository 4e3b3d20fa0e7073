"""Tagged segments as text, CSV or JSON Lines. Each part is written as soon as it is known."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count, groupby
from typing import NamedTuple, TextIO

from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.corpus.spreadsheet import NUMBER, as_csv, has_columns
from lstm_da.errors import printable
from lstm_da.views.colours import colour_of

CSV_HEADER = ("conversation", "speaker", "text", "act", "turn", "name", "confidence")
LABEL_WIDTH = 27


class Part(NamedTuple):
    """A whole conversation, or one turn of a live one."""

    conversation: str
    segments: Sequence[TaggedSegment]
    origins: Sequence[Mapping[str, object]]  # each segment's times and other columns

    def records(self) -> Iterator[dict[str, object]]:
        for segment, origin in zip(self.segments, self.origins, strict=True):
            yield {**segment._asdict(), **origin}


def write_text(file: TextIO, parts: Iterable[Part], headings: bool, coloured: bool) -> None:
    """For each turn the speaker's name, then a line for each segment."""
    for part in parts:
        if headings:
            print(f"== {part.conversation!r} ==", file=file)
        for (number, speaker), turn in groupby(part.segments, key=lambda s: (s.turn, s.speaker)):
            if speaker or number:
                print(printable(speaker), file=file)
            for segment in turn:
                label = printable(segment.name).ljust(LABEL_WIDTH)
                if coloured:
                    label = f"\x1b[{colour_of(segment.act).terminal}m{label}\x1b[0m"
                print(f"  {label} {printable(segment.text)}", file=file)
        file.flush()


def write_csv(file: TextIO, parts: Iterable[Part], columns: Iterable[str]) -> None:
    others = sorted(dict.fromkeys(columns), key=lambda name: (name != "start", name != "end"))
    numbers = count(1)
    for number, part in enumerate(parts):
        rows = [
            [part.conversation, *(record[name] for name in CSV_HEADER[1:])]
            + [_signed(record.get(name, "")) for name in others]
            + [next(numbers)]
            for record in part.records()
        ]
        file.write(as_csv(rows if number else [[*CSV_HEADER, *others, NUMBER], *rows]))
        file.flush()


def write_jsonl(file: TextIO, parts: Iterable[Part], named: bool) -> None:
    for part in parts:
        name = {"conversation": part.conversation} if named else {}
        file.writelines(json.dumps(name | record) + "\n" for record in part.records())
        file.flush()


def is_written_as(form: str, text: str) -> bool:
    """Whether a file is one of ours in this format, even if it has since been edited."""
    if form == "csv":
        return has_columns(text, ["text", "act", "confidence"])
    if form == "jsonl":
        return bool(re.match(r'\{.*"act": .*"confidence": ', text))
    # Most indented lines are an act's name, padded so that the segment's words begin in our column.
    indented = re.findall(r"(?m)^  (.+)", text)
    padded = [line for line in indented if re.match(rf"\S.{{{LABEL_WIDTH - 2}}}  \S", line)]
    return 2 * len(padded) > len(indented)


def _signed(cell: object) -> object:
    """A negative number is no formula, and should stay a number in the spreadsheet."""
    negative = isinstance(cell, str) and re.fullmatch(r"-(0|[1-9]\d*)(\.\d+)?", cell)
    return Decimal(str(cell)) if negative else cell
