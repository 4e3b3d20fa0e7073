"""The arguments of the commands that take a transcript."""

from argparse import ArgumentParser
from collections.abc import Callable

from lstm_da.cli.arguments.training import WEIGHTS_HELP


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    tag = command("tag", "segment and label a transcript")
    tag.add_argument(
        "file",
        nargs="?",
        default="-",
        help="text, CSV, TSV, WebVTT or SRT; - tags each line of standard input as it arrives",
    )
    tag.add_argument("--weights", metavar="FILE.npz", help=WEIGHTS_HELP)
    tag.add_argument("--format", choices=["text", "csv", "jsonl", "html"], default="text")
