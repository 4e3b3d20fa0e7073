"""The arguments of the commands that train and score."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from lstm_da.corpus.tokens import TEXTS

MODEL, CELL = "1|2|3|single-step|FILE.py", "lstm|rnn|FILE.py"
CORPUS_HELP = (
    "practice (bundled), swda (downloaded once), or a path: SwDA's zip or folder, "
    "a folder with train.csv, dev.csv and test.csv, one labelled file, or a folder of them"
)
TEXT_HELP = "what the model sees besides the words"
HISTORY_HELP = "how many earlier segments the classifier sees (default: the recipe's)"
WEIGHTS_HELP = "a file from `train` (default: the bundled model)"


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    compare = command("compare", "train the four models and compare them")
    _add_training_arguments(compare)
    compare.add_argument("--recipe", choices=["quick", "paper"], default="quick")
    _add_models_and_cells(compare)
    compare.add_argument(
        "--history", nargs="+", type=_at_least(0), default=[None], metavar="K", help=HISTORY_HELP
    )
    compare.add_argument("--seeds", type=_at_least(1), default=3, metavar="N", help="default: 3")
    compare.add_argument(
        "--jobs",
        type=_at_least(1),
        default=-1,
        metavar="N",
        help="runs at a time (default: one a core)",
    )
    compare.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="default: a folder under results/, named after the settings",
    )

    train = command("train", "train one model")
    _add_training_arguments(train)
    train.add_argument("--recipe", choices=["quick", "paper", "best"], default="quick")
    train.add_argument("--model", metavar=MODEL, help="needed unless --init or --recipe best says")
    train.add_argument("--cell", metavar=CELL, help="default: lstm, or that of --init")
    train.add_argument("--history", type=_at_least(0), metavar="K", help=HISTORY_HELP)
    train.add_argument("--seed", type=_at_least(0), default=0, metavar="N")
    train.add_argument("--init", metavar="FILE.npz|bundled", help="start from this trained model")
    train.add_argument(
        "--all", action="store_true", help="hold no conversation out for dev or test"
    )
    train.add_argument("--out", type=Path, required=True, metavar="FILE.npz")

    evaluate = command("evaluate", "score a model")
    add_weights(evaluate)
    evaluate.add_argument("--corpus", default="practice", metavar="C", help=CORPUS_HELP)
    evaluate.add_argument("--split", choices=["dev", "test"], default="test")
    evaluate.add_argument(
        "--text", choices=TEXTS, help=f"{TEXT_HELP} (default: the model's own; bundled: plain)"
    )
    _add_reports(evaluate)

    score = command("score", "score any system's labelled file against a reference")
    score.add_argument("reference", type=Path)
    score.add_argument("prediction", type=Path)
    _add_reports(score)

    corpus = command("corpus", "count a corpus, or write it as labelled files")
    corpus.add_argument("corpus", nargs="?", default="practice", metavar="C", help=CORPUS_HELP)
    corpus.add_argument("--json", action="store_true")
    corpus.add_argument("--export", type=Path, metavar="DIR", help="write train, dev and test.csv")

    gradcheck = command("gradcheck", "check the gradient of every weight array of every model")
    _add_models_and_cells(gradcheck, "--model")


def add_weights(command: ArgumentParser) -> None:
    command.add_argument("--weights", metavar="FILE.npz", help=WEIGHTS_HELP)
    for part in ("model", "cell"):
        command.add_argument(
            f"--{part}", metavar="FILE.py", help=f"your own {part}, if the weights have one"
        )


def _add_reports(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print both rules' scores as JSON")
    command.add_argument("--acts", action="store_true", help="add each act's precision, recall, F1")
    command.add_argument("--confusion", type=Path, metavar="FILE.png", help="a confusion matrix")
    command.add_argument("--errors", type=Path, metavar="FILE.csv", help="every wrong segment")


def _add_models_and_cells(command: ArgumentParser, *aliases: str) -> None:
    command.add_argument("--models", *aliases, nargs="+", metavar=MODEL, help="default: all")
    command.add_argument("--cell", nargs="+", default=["lstm"], metavar=CELL, help="default: lstm")


def _add_training_arguments(command: ArgumentParser) -> None:
    command.add_argument("--corpus", default="practice", metavar="C", help=CORPUS_HELP)
    command.add_argument(
        "--conversations",
        type=_count_or_all,
        metavar="N|all",
        help="train on the first N (default: 100 under quick, otherwise all)",
    )
    command.add_argument("--epochs", type=_at_least(1), metavar="N", help="default: the recipe's")
    command.add_argument("--text", choices=TEXTS, help=f"{TEXT_HELP} (default: plain)")
    command.add_argument(
        "--balance",
        type=_balance,
        default=SUPPRESS,
        metavar="X|means",
        help="loss weighting: how many words one act counts for (default: 1). "
        "`means` adds the two tasks' mean losses, which comes to about 7",
    )


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
        return int(text)

    return whole_number


def _count_or_all(text: str) -> int | str:
    return text if text == "all" else _at_least(1)(text)


def _balance(text: str) -> float | None:
    if text == "means":
        return None
    if not text.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"{text!r} is neither a number such as 0.5 nor `means`")
    return float(text)
