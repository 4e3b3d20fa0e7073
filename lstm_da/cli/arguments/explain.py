"""The arguments of the command that looks inside a model."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from lstm_da.cli.arguments.training import add_weights


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    explain = command("explain", "look inside a model as it reads a short transcript")
    explain.add_argument("file", type=Path, help="a transcript, of any kind that `tag` reads")
    explain.add_argument("--out", type=Path, required=True, metavar="PAGE.html")
    explain.add_argument(
        "--turns",
        type=_turns,
        default=slice(0, None),
        metavar="FIRST-LAST",
        help="only these turns, counted from 0 as `tag` counts them (default: all)",
    )
    explain.add_argument(
        "--conversation", metavar="NAME", help="if the file has several (default: the first)"
    )
    add_weights(explain)


def _turns(text: str) -> slice:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or (first := int(match[1])) > (last := int(match[2] or match[1])):
        raise ArgumentTypeError(f"{text!r} is neither a turn such as 4 nor a range such as 4-9")
    return slice(first, last + 1)
