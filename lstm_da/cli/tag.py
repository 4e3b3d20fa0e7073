"""`lstm-da tag`"""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import lstm_da
from lstm_da.model import Model, Tagged
from lstm_da.transcripts.read import follow_lines, read_transcript
from lstm_da.views import streams
from lstm_da.views.page import page

Conversations = Mapping[str, Iterable[tuple[str, str]]]


def run(arguments: Namespace) -> None:
    model = lstm_da.load(arguments.weights)
    conversations = _listen() if arguments.file == "-" else _read(Path(arguments.file))
    if arguments.format == "html":
        print(page({name: model.tag(turns) for name, turns in conversations.items()}))
        return

    out, several = sys.stdout, len(conversations) > 1
    for number, (name, turn) in enumerate(_tagged_turns(model, conversations)):
        if arguments.format == "csv":
            if number == 0:
                streams.write_csv_header(out)
            streams.write_csv(out, turn, name)
        elif arguments.format == "jsonl":
            streams.write_jsonl(out, turn, name if several else None)
        else:
            if several and turn[0].turn == 0:
                print(f"== {name!r} ==")
            streams.write_text(out, turn, coloured=out.isatty() and not os.environ.get("NO_COLOR"))
        out.flush()


def _tagged_turns(model: Model, conversations: Conversations) -> Iterator[tuple[str, Tagged]]:
    for name, turns in conversations.items():
        listener = model.listen()
        for speaker, text in turns:
            yield name, listener.hear(speaker, text)


def _read(path: Path) -> Conversations:
    conversations, titles = read_transcript(path)
    if titles:
        print(f"{path}: left out as a title: {' / '.join(titles)!r}", file=sys.stderr)
    return conversations


def _listen() -> Conversations:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if sys.stdin.isatty():
        print('Type a turn a line, such as "A: did you find it". Ctrl-D ends.', file=sys.stderr)
    return {"conversation": follow_lines(sys.stdin)}
