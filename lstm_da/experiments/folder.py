"""A results folder holds the runs of one set of settings and one code, and never of another."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lstm_da.errors import UserError
from lstm_da.experiments.jobs import Job, Point, Run, code_digest
from lstm_da.files import write_json
from lstm_da.models.family import family
from lstm_da.models.sharing import SHARING
from lstm_da.nn.cells import CELLS
from lstm_da.scoring import scores
from lstm_da.training.dataset import Dataset
from lstm_da.training.evaluation import evaluate_baseline
from lstm_da.training.recipes import Recipe

VERSION = 2
Results = dict[str, Any]  # the contents of results.json: see docs/formats.md
SHAPE = {"version": int, "settings": dict, "corpus": dict, "commands": list, "runs": list}
RUN_KEYS = {"model", "history", "seed", "curve", "conversations"}


def empty_results(data: Dataset, recipe: Recipe) -> Results:
    """The results of a grid before any run: its settings, its data and the baseline."""
    settings = recipe.described() | {"conversations": len(data.train.names)}
    del settings["history"]  # each run has its own
    settings |= {"recipe": settings.pop("name"), "text": data.text, "data": data.fingerprint()}
    baseline = evaluate_baseline(data.test)
    return {
        "version": VERSION,
        "settings": settings | {"code": code_digest(recipe, *map(family, SHARING), CELLS)},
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


def read_results(folder: Path | str) -> Results:
    """The folder's results.json, with any runs that have ended since it was written."""
    path = Path(folder, "results.json")
    results = _parsed(path)
    ours = isinstance(results, dict) and isinstance(results.get("version"), int)
    if ours and "settings" in results and results["version"] > VERSION:
        raise UserError(f"{path}: a newer lstm_da wrote this file; upgrade it")
    ours = ours and all(isinstance(results.get(key), kind) for key, kind in SHAPE.items())
    if not ours or not all(map(_is_run, results["runs"])):
        raise UserError(f"{path}: is damaged or is not lstm_da's; choose another folder with --out")
    return _with_runs(results, ended_runs(path.parent))


def ended_runs(folder: Path) -> list[Run]:
    """The runs' own records, each with its settings. A damaged one is as good as missing."""
    return list(filter(_is_run, map(_parsed, folder.glob("runs/model-*.json"))))


def update_results(
    folder: Path, empty: Results, jobs: Iterable[Job], command: str | None = None
) -> Results:
    """Begin or refresh results.json, unless the folder belongs to other settings or other code."""
    if folder.is_file():
        raise UserError(f"{folder}: is a file; --out takes a folder")
    path, ended = folder / "results.json", ended_runs(folder)
    # What a power cut leaves is empty, or cut short beside the runs that can rebuild it.
    lost = not path.exists() or not path.read_bytes().strip(b"\0")
    lost = lost or (_parsed(path) is None and any(folder.glob("runs/model-*")))
    there = [] if lost else [read_results(folder)]
    for record in there + ended:
        _require_same(folder, record.get("settings", {"code": None}), empty["settings"])
    results = there[0] if there else _with_runs(empty, ended)

    codes = {job.point[:2]: job.code for job in jobs}
    for run in results["runs"]:
        if codes.get((run["model"], run["cell"]), run["code"]) != run["code"]:
            raise UserError(
                f"{folder}: holds runs of the model {run['model']} with the cell {run['cell']} "
                "that other code made; choose another folder with --out, or give none"
            )
    commands = list(dict.fromkeys([*results["commands"], *filter(None, [command])]))
    write_json(path, results := results | {"commands": commands})
    return results


def _with_runs(results: Results, ended: list[Run]) -> Results:
    settings, runs = results["settings"], {}
    for run in [*results["runs"], *(r for r in ended if r.get("settings", settings) == settings)]:
        run = {key: value for key, value in run.items() if key != "settings"}
        run.setdefault("cell", "lstm")  # format 1 had no other
        runs[Point.of(run)] = run
    return results | {"runs": [runs[point] for point in sorted(runs)]}


def _require_same(folder: Path, there: dict[str, Any], here: dict[str, Any]) -> None:
    for name in ["code", *here]:
        if there.get(name) != here[name]:
            values = f"{name} {there.get(name)}, not {here[name]}"
            what = f"other {name}" if name in ("code", "data") else values
            raise UserError(
                f"{folder}: holds runs made with {what}; choose another folder with --out"
            )


def _is_run(record: Any) -> bool:
    return isinstance(record, dict) and record.keys() >= RUN_KEYS


def _parsed(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        return None
