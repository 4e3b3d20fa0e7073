"""One point of the grid: train a design with one seed, score it, and keep it."""

import re
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from lstm_da.errors import UserError
from lstm_da.experiments.fingerprint import made_with, package_hash, run_hash
from lstm_da.files import write_json
from lstm_da.saving.checkpoint import restore_checkpoint, save_checkpoint
from lstm_da.saving.weights import Stored, save_weights
from lstm_da.scoring import Counts, scores
from lstm_da.training.dataset import Dataset, provenance
from lstm_da.training.evaluation import evaluate
from lstm_da.training.loop import State, begin, train
from lstm_da.training.recipes import Recipe

Run = dict[str, Any]  # one of the `runs` in results.json


class Point(NamedTuple):
    model: str
    cell: str
    history: int
    seed: int

    @classmethod
    def of(cls, run: Run) -> "Point":
        return cls(run["model"], run["cell"], run["history"], run["seed"])

    def file(self, folder: Path, ending: str) -> Path:
        cell = "" if self.cell == "lstm" else f"_cell-{self.cell}"
        name = f"model-{self.model}{cell}_history-{self.history}_seed-{self.seed}{ending}"
        return folder / "runs" / re.sub(r"[^\w.-]", "-", name)


class Job(NamedTuple):
    point: Point
    model: Any  # a `Family`, or the `OwnFile` that defines one
    cell: Any  # a `Cell`, or likewise
    code: str | None  # its `run_hash`


def do_job(job: Job, data: Dataset, recipe: Recipe, settings: dict[str, Any], folder: Path) -> None:
    """Train from wherever the job had got to, and write its weights and its record."""
    if package_hash() != settings["code"]:
        raise UserError("a worker has imported another lstm_da than this program; restart Python")
    point = job.point
    design = recipe.design(job.model, point.history, job.cell)
    checkpoint = point.file(folder, ".checkpoint")
    last_heard = time.monotonic()

    def origin() -> dict[str, Any]:
        """A file that is first imported in mid-run changes the hash, so it is taken afresh."""
        same_code = run_hash(recipe, job.model, job.cell) == job.code
        return {"code": job.code if same_code else None, "settings": settings}

    def after_epoch(state: State) -> None:
        nonlocal last_heard
        save_checkpoint(checkpoint, state, origin())
        if time.monotonic() - last_heard > 120:  # the progress bar moves only when a run ends
            tqdm.write(f"\r{checkpoint.stem}: epoch {len(state.curve)} done", file=sys.stderr)
            last_heard = time.monotonic()

    state = begin(data, design, recipe, point.seed)
    if job.code is not None:
        restore_checkpoint(checkpoint, state, origin())
    weights, epoch, curve = train(
        data, design, recipe, state=state, seed=point.seed, after_epoch=after_epoch
    )

    fit = {"epoch": epoch, "curve": curve}
    training = provenance(data, recipe, point.seed) | fit
    save_weights(point.file(folder, ".npz"), Stored(weights, design, data.vocabulary, training))

    test = evaluate(weights, design, data.test)
    record: Run = point._asdict() | scores(test.values()) | fit
    record |= {"made_with": made_with(), "conversations": test, "counts": {}}
    for split, conversations in data.besides_test.items():
        counts = list(evaluate(weights, design, conversations).values())
        record[split] = scores(counts)
        record["counts"][split] = _as_columns(counts)
    write_json(point.file(folder, ".json"), record | origin())
    checkpoint.unlink(missing_ok=True)


def _as_columns(counts: list[Counts]) -> dict[str, list[float]]:
    """A list for each kind of count takes far less room than a dict for each conversation."""
    return {kind: [round(count[kind], 4) for count in counts] for kind in counts[0]}
