"""The arguments that several commands share."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from lstm_da.corpus.tokens import TEXTS

MODEL, CELL = "1|2|3|single-step|best|FILE.py", "lstm|rnn|FILE.py"
CORPUS_HELP = (
    "practice (bundled), swda (downloaded once), or a path: SwDA's zip or folder, "
    "a folder with train.csv, dev.csv and test.csv, one labelled file, or a folder of them"
)
TEXT_HELP = "what the model sees besides the words"
HISTORY_HELP = "how many earlier segments the classifier sees (default: the recipe's)"


def add_weights(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--weights", metavar="FILE.npz", help="a file from `train` (default: the bundled model)")
    add("--model", metavar="FILE.py", help="your own model, if the weights have one")
    add("--cell", metavar="FILE.py", help="your own cell, if the weights have one")


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a table or text file that would change"
    )


def add_models_and_cells(parser: ArgumentParser, *aliases: str) -> None:
    parser.add_argument("--models", *aliases, nargs="+", metavar=MODEL, help="default: all")
    parser.add_argument("--cell", nargs="+", default=["lstm"], metavar=CELL, help="default: lstm")


def add_training(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--corpus", default="practice", metavar="C", help=CORPUS_HELP)
    add(
        "--conversations",
        type=_count_or_all,
        default=SUPPRESS,
        metavar="N|all",
        help="train on the first N (default: 100 under quick, otherwise all)",
    )
    add("--epochs", type=at_least(1), default=SUPPRESS, metavar="N", help="default: the recipe's")
    add("--text", choices=TEXTS, help=f"{TEXT_HELP} (default: plain)")
    add(
        "--balance",
        type=_balance,
        default=SUPPRESS,
        metavar="X|means",
        help="loss weighting: how many words one act counts for (default: 1). "
        "`means` adds the two tasks' mean losses, which comes to about 7",
    )


def recipe_changes(arguments: Namespace) -> dict[str, Any]:
    """The fields of the recipe that the user gave."""
    fields = ("conversations", "epochs", "balance")
    return {name: value for name, value in vars(arguments).items() if name in fields}


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
        return int(text)

    return whole_number


def _count_or_all(text: str) -> int | None:
    return None if text == "all" else at_least(1)(text)


def _balance(text: str) -> float | None:
    if text == "means":
        return None
    if not text.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"{text!r} is neither a number such as 0.5 nor `means`")
    return float(text)


def add_layout(parser: ArgumentParser) -> None:
    from lstm_da.tagging.transcripts.layouts import LAYOUTS  # here, as few commands need it

    parser.add_argument(
        "--layout",
        choices=LAYOUTS,
        metavar="NAME",
        help=f"how a text or captions name the speakers, if you are asked: {', '.join(LAYOUTS)}",
    )
