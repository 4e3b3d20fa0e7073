"""The error analysis that `evaluate` and `score` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lstm_da.cli.options import add_force
from lstm_da.corpus.acts import names_for
from lstm_da.corpus.spreadsheet import as_csv, has_columns
from lstm_da.errors import UserError, note
from lstm_da.experiments.analysis import Outcome, by_act
from lstm_da.files import first_bytes, read_text, replacing, require_replaceable, write_editable
from lstm_da.views.table import markdown

COLUMNS = Outcome._fields[:-1]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print both rules' scores as JSON")
    add("--acts", action="store_true", help="add each act's precision, recall, F1")
    add("--confusion", type=Path, metavar="FILE.png", help="a confusion matrix")
    add("--errors", type=Path, metavar="FILE.csv", help="every wrong segment")
    add_force(parser)


def require_outputs(arguments: Namespace) -> None:
    """A file is replaced only by one of its own kind."""
    if arguments.confusion:
        _require_ending(arguments.confusion, ".png")
        require_replaceable(arguments.confusion, "a picture", _is_picture)
    if arguments.errors:
        _require_ending(arguments.errors, ".csv")
        require_replaceable(arguments.errors, "a list of errors", _is_list_of_errors)


def _require_ending(path: Path, ending: str) -> None:
    if path.suffix.lower() != ending:
        raise UserError(f"{path}: the name must end in {ending}")


def _is_picture(path: Path) -> bool:
    return first_bytes(path).startswith(b"\x89PNG")


def _is_list_of_errors(path: Path) -> bool:
    return has_columns(read_text(path, megabytes=200), ["predicted_text", "predicted_acts"])


def analyse(arguments: Namespace, found: Sequence[Outcome]) -> dict[str, Any]:
    """Write the files that were asked for. Return what is to be added to the scores."""
    pairs = [(outcome.act, outcome.taken_for) for outcome in found]
    if arguments.errors:
        errors = [outcome[:-1] for outcome in found if outcome.error]
        table = as_csv([COLUMNS, *errors]).encode("utf-8-sig")  # so Excel reads accents rightly
        write_editable(arguments.errors, table, arguments.force)
        note(f"{len(errors):,} wrong segments are in {arguments.errors}")
    if arguments.confusion:
        from lstm_da.views.confusion import confusion_figure  # slow to import

        names = names_for({act for act, _ in pairs})
        with replacing(arguments.confusion) as path:
            confusion_figure(pairs, names).savefig(path, format="png")
    return {"acts": by_act(pairs)} if arguments.acts else {}


def acts_table(acts: dict[str, dict[str, Any]]) -> str:
    rows = [["act", "segments", "precision", "recall", "F1"]]
    for act, figures in acts.items():
        segments, *rates = figures.values()
        rows.append([act, str(segments), *("–" if x is None else f"{x:.1f}" for x in rates)])
    return markdown(rows)
