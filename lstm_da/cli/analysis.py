"""The error analysis that `evaluate` and `score` share."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lstm_da.corpus.acts import names_for
from lstm_da.corpus.spreadsheet import write_table
from lstm_da.errors import UserError
from lstm_da.experiments.analysis import Outcome, by_act
from lstm_da.files import first_bytes, replacing, require_replaceable
from lstm_da.views.table import markdown

COLUMNS = Outcome._fields[:-1]


def require_outputs(arguments: Namespace) -> None:
    """A file is replaced only by one of its own kind."""
    header = ",".join(f'"{column}"' for column in COLUMNS).encode("utf-8-sig")
    if arguments.confusion:
        _require_output(arguments.confusion, ".png", "a picture", b"\x89PNG")
    if arguments.errors:
        _require_output(arguments.errors, ".csv", "a list of errors", header)


def _require_output(path: Path, ending: str, kind: str, start: bytes) -> None:
    if path.suffix.lower() != ending:
        raise UserError(f"{path}: the name must end in {ending}")
    require_replaceable(path, kind, lambda path: first_bytes(path).startswith(start))


def analyse(arguments: Namespace, found: Sequence[Outcome]) -> dict[str, Any]:
    """Write the files that were asked for. Return what is to be added to the scores."""
    pairs = [(outcome.act, outcome.taken_for) for outcome in found]
    if arguments.errors:
        _write_errors(arguments.errors, [outcome for outcome in found if outcome.error])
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


def _write_errors(path: Path, errors: list[Outcome]) -> None:
    # The byte-order mark makes Excel read accents rightly.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        write_table(file, [COLUMNS, *(error[:-1] for error in errors)])
    print(f"{len(errors):,} wrong segments are in {path}", file=sys.stderr)
