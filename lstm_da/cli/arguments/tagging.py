"""The arguments of the commands that take a transcript."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from lstm_da.cli.arguments.training import add_weights


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    tag = command("tag", "segment and label transcripts")
    tag.add_argument(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="text, captions, a table, a recogniser's JSON, or a folder of them; "
        "- tags each line of standard input as it arrives",
    )
    add_weights(tag)
    tag.add_argument(
        "--format",
        choices=["text", "csv", "jsonl", "html"],
        help="default: by the ending of --out, or else text",
    )
    tag.add_argument("--out", type=Path, metavar="FILE", help="write to this file")
    tag.add_argument(
        "--segmented",
        action="store_true",
        help="keep the cuts as they are, and give each row, line or cue one act",
    )
