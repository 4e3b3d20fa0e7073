"""Choose the reader for a transcript file, or follow a stream line by line."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TextIO

from lstm_da.corpus.spreadsheet import find_header, read_table
from lstm_da.corpus.tokens import WORD
from lstm_da.errors import UserError
from lstm_da.files import read_text
from lstm_da.transcripts.lines import parse_line
from lstm_da.transcripts.typed import typed_turns

MEGABYTES = 10  # some two million words
TEXT_COLUMNS = ("text", "utterance", "transcript", "content", "message")
SPEAKER_COLUMNS = ("speaker", "speaker name", "name", "participant", "author")
CAPTIONS = re.compile(r"\s*(WEBVTT|\d+\s*\n[\d:,.]+ *-->)")
OTHER_KINDS = {
    "PDF": r"%PDF",
    "RTF": r"\{\\rtf",
    "HTML or XML": r"<(!doctype|html|\?xml|head|body|div|svg)\b",
    "JSON": r'(\[\s*)*\{\s*"|\[\s*[\["]',
}


class Transcript(NamedTuple):
    conversations: dict[str, list[tuple[str, str]]]  # by name, each a list of (speaker, text)
    titles: list[str]  # lines above the first speaker that were left out


def read_transcript(path: Path) -> Transcript:
    """Read text, CSV, TSV, WebVTT or SRT. Only a table can hold more than one conversation."""
    text, suffix = read_text(path, MEGABYTES), path.suffix.lower()
    titles: list[str] = []
    _refuse_other_kinds(text, str(path))
    if suffix in (".vtt", ".srt") or CAPTIONS.match(text):
        from lstm_da.transcripts.captions import caption_turns

        found = {path.stem: caption_turns(text, str(path))}
    elif suffix in (".csv", ".tsv") or find_header(text, ["speaker", "text"]):
        found = _table_turns(text, path)
    else:
        turns, titles = typed_turns(text)
        found = {path.stem: turns}

    spoken = {name: [t for t in turns if WORD.search(t[1])] for name, turns in found.items()}
    if not any(spoken.values()):
        raise UserError(f"{path}: there are no spoken words in it")
    return Transcript({name: turns for name, turns in spoken.items() if turns}, titles)


def follow_lines(stream: TextIO, source: str = "standard input") -> Iterator[tuple[str, str]]:
    """Yield each line as a turn as soon as it arrives. A name alone applies to the next line."""
    limit, speaker, heard = MEGABYTES * 10**6, "", False
    for number, raw in enumerate(iter(lambda: stream.readline(limit + 1), ""), start=1):
        if len(raw) > limit:
            raise UserError(f"{source}, line {number}: is over the limit of {MEGABYTES} MB")
        if "\0" in raw or "\ufffd" in raw:
            raise UserError(f"{source}, line {number}: is not UTF-8 text; pass a file by its name")
        if number == 1:
            _refuse_other_kinds(raw, source)
        if raw.startswith("WEBVTT") or re.match(r"[\d:,.]+ *-->", raw):
            raise UserError(
                f"{source}, line {number}: these are captions; pass the file by its name"
            )
        line = parse_line(raw)
        speaker = line.speaker or speaker
        if WORD.search(line.text):
            yield speaker, line.text
            speaker, heard = "", True
    if not heard:
        raise UserError(f"{source}: there are no spoken words in it")


def _table_turns(text: str, path: Path) -> dict[str, list[tuple[str, str]]]:
    column = next((name for name in TEXT_COLUMNS if find_header(text, [name])), "text")
    rows: dict[str, list[tuple[str, str, str]]] = {}
    name, speaker, turn = path.stem, "", ""
    optional = ["conversation", "turn", *SPEAKER_COLUMNS]
    for line, cells in read_table(text, str(path), [column], optional):
        # An empty cell, as merged cells leave behind, means the same as the one above.
        name = cells.get("conversation") or name
        named = next((cells[c] for c in SPEAKER_COLUMNS if c in cells), "")
        speaker, turn = named or speaker, cells.get("turn") or turn
        if WORD.search(said := " ".join(cells[column].split())):
            rows.setdefault(name, []).append(
                (speaker, turn or ("" if speaker else str(line)), said)
            )
    return {
        name: [
            (speaker, " ".join(row[2] for row in run))
            for (speaker, _), run in groupby(its_rows, key=lambda row: row[:2])
        ]
        for name, its_rows in rows.items()
    }


def _refuse_other_kinds(text: str, source: str) -> None:
    for kind, start in OTHER_KINDS.items():
        if re.match(rf"\s*({start})", text[:1000], re.IGNORECASE):
            raise UserError(f"{source}: this is {kind}; save it as text, CSV, WebVTT or SRT")
