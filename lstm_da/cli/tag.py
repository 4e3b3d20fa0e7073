"""`lstm-da tag`"""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TextIO

from lstm_da.cli.options import add_force, add_layout, add_weights
from lstm_da.errors import UserError, note
from lstm_da.files import read_text, require_replaceable, write_editable
from lstm_da.tagging import streams
from lstm_da.tagging.origins import origins
from lstm_da.tagging.page import is_page, page
from lstm_da.tagging.streams import Part
from lstm_da.tagging.transcripts.read import follow_lines, read_transcript
from lstm_da.tagging.transcripts.rows import Row
from lstm_da.trained_model import Model, load

FORMATS = {".txt": "text", ".csv": "csv", ".jsonl": "jsonl", ".html": "html", ".htm": "html"}
TRANSCRIPTS = (".txt", ".md", ".csv", ".tsv", ".vtt", ".srt", ".sbv", ".json", ".jsonl")
MOST_NAMED = 8  # of the things that were left out of one file

Conversations = dict[str, list[list[Row]]]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="text, captions, a table, a recogniser's JSON, or a folder of them; "
        "- tags each line of standard input as it arrives",
    )
    add_weights(parser)
    add(
        "--format",
        choices=["text", "csv", "jsonl", "html"],
        help="default: by the ending of --out, or else text",
    )
    add("--out", type=Path, metavar="FILE", help="write to this file")
    add(
        "--segmented",
        action="store_true",
        help="keep the cuts as they are, and give each row, line or cue one act",
    )
    add_layout(parser)
    add_force(parser)


def run(arguments: Namespace) -> None:
    out: Path | None = arguments.out
    form = arguments.format or (FORMATS.get(out.suffix.lower()) if out else "text")
    if not form:
        raise UserError(f"{out}: end the name in .csv, .jsonl, .html or .txt, or give --format")
    paths = _files(arguments.files, out)
    if not out:
        if isinstance(sys.stdout, io.TextIOWrapper):  # JSON and file names can hold half a letter
            sys.stdout.reconfigure(errors="replace")
        _tag(arguments, paths, form, sys.stdout)
        return
    require_replaceable(out, f"tagged {form}", lambda path: _is_tagged(path, form))
    text = io.StringIO()
    _tag(arguments, paths, form, text)
    # The byte-order mark makes Excel read accents rightly.
    data = text.getvalue().encode("utf-8-sig" if form == "csv" else "utf-8", "replace")
    write_editable(out, data, force=arguments.force or form == "html")
    note(f"Wrote {out}")


def _is_tagged(path: Path, form: str) -> bool:
    text = read_text(path, megabytes=500)
    return is_page(text) if form == "html" else streams.is_written_as(form, text)


def _tag(arguments: Namespace, paths: Sequence[Path], form: str, file: TextIO) -> None:
    if arguments.layout and not paths:
        raise UserError("--layout is for files; on standard input, write a speaker as Name:")
    conversations = _read(paths, arguments.layout)
    model = load(arguments.weights, model=arguments.model, cell=arguments.cell)
    parts: Iterable[Part]
    if paths:
        parts = [_whole(model, *named, arguments.segmented) for named in conversations.items()]
    else:
        parts = _live(model, arguments.segmented)

    several = len(conversations) > 1
    if form == "html":
        runs = groupby(parts, key=lambda part: part.conversation)
        print(page({name: [s for p in run for s in p.segments] for name, run in runs}), file=file)
    elif form == "csv":
        columns = [name for part in parts for o in part.origins for name in o] if paths else []
        streams.write_csv(file, parts, columns)
    elif form == "jsonl":
        streams.write_jsonl(file, parts, several)
    else:
        streams.write_text(file, parts, several, file.isatty() and not os.environ.get("NO_COLOR"))


def _files(names: Sequence[str], out: Path | None) -> list[Path]:
    """The files, and the transcripts in each folder. No file means standard input."""
    if names == ["-"]:
        return []
    if "-" in names:
        raise UserError("- stands for standard input, which cannot be tagged along with files")
    paths, target = [], out and out.resolve()
    for path in map(Path, names):
        if path.resolve() == target:
            raise UserError(f"{out}: this is an input; give --out another name")
        paths += _in_folder(path, target) if path.is_dir() else [path]
    return list({path.resolve(): path for path in paths}.values())


def _in_folder(folder: Path, out: Path | None) -> list[Path]:
    # Systems and editors keep files of their own under names that begin with . or ~.
    seen = [p for p in sorted(folder.iterdir()) if p.name[0] not in ".~" and p.resolve() != out]
    paths = [path for path in seen if path.suffix.lower() in TRANSCRIPTS and path.is_file()]
    if not paths:
        raise UserError(f"{folder}: no file in this folder ends in {', '.join(TRANSCRIPTS)}")
    paths = [path for path in paths if not _is_earlier_output(path)]
    if not paths:
        raise UserError(f"{folder}: its files are all tagged already; name one to tag it again")
    if others := [path.name for path in seen if path not in paths]:
        note(f"{folder}: passed over {_listed(others)}")
    return paths


def _is_earlier_output(path: Path) -> bool:
    form = FORMATS.get(path.suffix.lower())
    return form is not None and _is_tagged(path, form)


def _read(paths: Sequence[Path], chosen_layout: str | None) -> Conversations:
    """Read every file before any is tagged, so that a bad one costs no wait and no half result."""
    transcripts = {path: read_transcript(path, chosen_layout) for path in paths}
    uses = Counter(name for found, _, _ in transcripts.values() for name in found)
    conversations = {}
    for path, (found, layout, left_out) in transcripts.items():
        omitted = f"; left out {_listed(left_out)}" if left_out else ""
        note(f"{path}: read as {layout}{omitted}")
        for name, turns in found.items():
            in_full = str(path) if name == path.stem else f"{path}: {name}"
            conversations[name if uses[name] == 1 else in_full] = turns
    return conversations


def _listed(things: Iterable[str]) -> str:
    counts = Counter(things)
    named = [f"{t!r} ({n} times)" if n > 1 else repr(t) for t, n in counts.items()][:MOST_NAMED]
    more = len(counts) - len(named)
    return ", ".join(named) + (f" and {more} more" if more else "")


def _whole(model: Model, name: str, turns: list[list[Row]], segmented: bool) -> Part:
    if segmented:
        segments = model.label([(turn[0].speaker, _cut(turn)) for turn in turns])
    else:
        segments = model.tag([(turn[0].speaker, " ".join(_cut(turn))) for turn in turns])
    return Part(name, segments, list(origins(segments, (row for turn in turns for row in turn))))


def _cut(turn: list[Row]) -> list[str]:
    """The text of each line, record or cue. The lines of one cue belong together."""
    pieces: list[list[str]] = []
    for row in turn:
        if row.opens or not pieces:
            pieces.append([])
        pieces[-1].append(row.text)
    return [" ".join(piece) for piece in pieces]


def _live(model: Model, segmented: bool) -> Iterator[Part]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if sys.stdin.isatty():
        note('Type a turn a line, such as "A: did you find it". Ctrl-D ends.')
    turns, listener = follow_lines(sys.stdin), model.listen()
    if segmented:
        yield _whole(model, "conversation", [[Row(text, who)] for who, text in turns], True)
    for speaker, text in turns:
        segments = listener.hear(speaker, text)
        yield Part("conversation", segments, [{} for _ in segments])
