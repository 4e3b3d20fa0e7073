"""`lstm-da explain`"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import accumulate, takewhile
from pathlib import Path

from lstm_da.cli.options import add_layout, add_weights
from lstm_da.corpus.tokens import words_or_symbol
from lstm_da.errors import UserError, note
from lstm_da.explain.document import require_place_for_page
from lstm_da.explain.explanation import MOST_WORDS
from lstm_da.tagging.transcripts.read import read_transcript
from lstm_da.trained_model import load


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a transcript, of any kind that `tag` reads")
    add("--out", type=Path, required=True, metavar="PAGE.html")
    add(
        "--turns",
        type=_turns,
        default=slice(0, None),
        metavar="FIRST-LAST",
        help="only these turns, counted from 0 as `tag` counts them (default: all)",
    )
    add("--conversation", metavar="NAME", help="if the file has several (default: the first)")
    add_layout(parser)
    add_weights(parser)


def run(arguments: Namespace) -> None:
    conversations, _, _ = read_transcript(arguments.file, arguments.layout)
    name = arguments.conversation or next(iter(conversations))
    if name not in conversations:
        raise UserError(
            f"{arguments.file}: has no conversation {name!r}; "
            f"its first is {next(iter(conversations))!r}"
        )
    spoken = [(turn[0].speaker, " ".join(row.text for row in turn)) for turn in conversations[name]]
    turns = _chosen(spoken, arguments.turns, str(arguments.file))
    require_place_for_page(arguments.out)

    model = load(arguments.weights, model=arguments.model, cell=arguments.cell)
    model.explain(turns, name).save(arguments.out)
    if len(conversations) > 1 and not arguments.conversation:
        note(f"This is {name!r}; --conversation chooses another.")
    note(f"Wrote {arguments.out}: open it in a browser.")


def _chosen(turns: list[tuple[str, str]], wanted: slice, file: str) -> list[tuple[str, str]]:
    """The wanted turns. If they are too many, say how many would do."""
    first = wanted.start
    if not (chosen := turns[wanted]):
        raise UserError(f"{file}: has no turn {first}; its turns are 0-{len(turns) - 1}")
    totals = accumulate(len(words_or_symbol(text)[0]) for _, text in chosen)
    fitting = len(list(takewhile(lambda words: words <= MOST_WORDS, totals)))
    if fitting < len(chosen):
        advice = f"choose a part, such as --turns {first}-{first + fitting - 1}"
        raise UserError(
            f"{file}: is over explain's limit of {MOST_WORDS} words; "
            + (advice if fitting else f"so is turn {first} alone, so put a part of it in a file")
        )
    return chosen


def _turns(text: str) -> slice:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or (first := int(match[1])) > (last := int(match[2] or match[1])):
        raise ArgumentTypeError(f"{text!r} is neither a turn such as 4 nor a range such as 4-9")
    return slice(first, last + 1)
