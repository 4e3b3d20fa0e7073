"""A results folder holds the runs of one set of settings, and never those of another."""

import ast
import hashlib
import json
from pathlib import Path
from typing import Any

from lstm_da.errors import UserError
from lstm_da.experiments.runs import Cell
from lstm_da.files import PACKAGE, write_json
from lstm_da.scoring import scores
from lstm_da.training.dataset import Dataset
from lstm_da.training.evaluation import evaluate_baseline
from lstm_da.training.recipes import Recipe

VERSION = 1
Results = dict[str, Any]  # the contents of results.json: see docs/formats.md


def code_digest() -> str:
    """Equal for two copies of the code that trains and scores, whatever their comments."""
    parts = ("nn/**/*.py", "models/**/*.py", "training/**/*.py", "scoring.py")
    files = [file for part in parts for file in sorted(PACKAGE.glob(part))]
    code = "".join(ast.unparse(ast.parse(file.read_bytes())) for file in files)
    return hashlib.sha256(code.encode()).hexdigest()[:16]


def empty_results(data: Dataset, recipe: Recipe) -> Results:
    """The results of a grid before any run: its settings, its data and the baseline."""
    settings = recipe._asdict() | {"conversations": len(data.train.names)}
    settings |= {"recipe": settings.pop("name"), "text": data.text}
    if settings.pop("additions"):
        settings["additions"] = list(recipe.additions)
    baseline = evaluate_baseline(data.test)
    return {
        "version": VERSION,
        "settings": settings | {"data": data.fingerprint(), "code": code_digest()},
        "corpus": {
            "name": data.corpus,
            "available": data.available,
            "train_words": len(data.train.ids),
            "dev_conversations": len(data.dev.names),
            "test_conversations": len(data.test.names),
        },
        "commands": [],
        "baseline": scores(baseline.values()) | {"act": data.vocabulary.acts[0]},
        "runs": [],
    }


def read_results(folder: Path) -> Results:
    """The folder's results.json, with any runs that have ended since it was written."""
    results = _read(folder / "results.json", "settings")
    if results.get("version", 0) > VERSION:
        raise UserError(f"{folder / 'results.json'}: a newer lstm_da wrote this file; upgrade it")
    ended = [_read(file, "model") for file in (folder / "runs").glob("model-*.json")]
    runs = {Cell.of(run): run for run in [*ended, *results["runs"]]}
    return results | {"runs": [runs[cell] for cell in sorted(runs)]}


def update_results(folder: Path, empty: Results, command: str | None = None) -> Results:
    """Begin or refresh results.json, unless the folder belongs to other settings."""
    if folder.is_file():
        raise UserError(f"{folder}: is a file; --out takes a folder")
    path, note = folder / "results.json", folder / "runs" / "settings.json"
    # The runs keep their own note of the settings, for when results.json has been moved away.
    if note.exists():
        _require_same(folder, _read(note, "recipe"), empty["settings"])
    if not path.exists():
        write_json(path, empty)
    results = read_results(folder)
    _require_same(folder, results["settings"], empty["settings"])
    if command and command not in results["commands"]:
        results["commands"].append(command)
    write_json(note, empty["settings"])
    write_json(path, results)
    return results


def _require_same(folder: Path, there: dict[str, Any], here: dict[str, Any]) -> None:
    differing = [name for name in here | there if there.get(name) != here.get(name)]
    if differing:
        name = differing[0]
        what = {"data": "other data", "code": "other code"}.get(
            name, f"{name} {there.get(name)}, not {here.get(name)}"
        )
        raise UserError(f"{folder}: holds runs made with {what}; choose another folder with --out")


def _read(path: Path, key: str) -> dict[str, Any]:
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
    except ValueError:
        record = None
    if not isinstance(record, dict) or key not in record:
        raise UserError(f"{path}: is damaged or is not lstm_da's; choose another folder with --out")
    return record
