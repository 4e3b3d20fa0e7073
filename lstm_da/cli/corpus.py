"""`lstm-da corpus`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstm_da.cli.options import CORPUS_HELP
from lstm_da.corpus.dialog import sizes
from lstm_da.corpus.labelled import write_labelled
from lstm_da.corpus.sources import load_corpus
from lstm_da.errors import UserError
from lstm_da.views.table import markdown


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="?", default="practice", metavar="C", help=CORPUS_HELP)
    add("--json", action="store_true")
    add("--export", type=Path, metavar="DIR", help="write train, dev and test.csv")


def run(arguments: Namespace) -> None:
    corpus = load_corpus(arguments.corpus)
    if arguments.export:
        files = {arguments.export / f"{name}.csv": part for name, part in corpus.splits.items()}
        if taken := next((file for file in files if file.exists()), None):
            raise UserError(f"{taken}: exists already; export to another folder, or delete it")
        for file, conversations in files.items():
            write_labelled(file, conversations)

    counts = {name: sizes(conversations) for name, conversations in corpus.splits.items()}
    rows = [[name, *(f"{n:,}" for n in count.values())] for name, count in counts.items()]
    print(
        json.dumps(counts) if arguments.json else markdown([[corpus.name, *counts["train"]], *rows])
    )
