"""One point of the grid: train a design with one seed, score it, and keep it."""

import hashlib
import json
import re
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote
from zipfile import is_zipfile

from tqdm import tqdm

from lstm_da.errors import reporting_errors
from lstm_da.experiments.made_with import made_with
from lstm_da.files import write_json
from lstm_da.saving.checkpoint import restore_checkpoint, save_checkpoint
from lstm_da.saving.weights import Stored, as_model, save_weights
from lstm_da.scoring import Counts, scores
from lstm_da.training.dataset import Dataset, provenance
from lstm_da.training.evaluation import evaluate
from lstm_da.training.loop import State, begin, train
from lstm_da.training.recipes import Recipe
from lstm_da.user_code import UserFile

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
        return folder / "runs" / re.sub(r"[^\w.-]", lambda sign: quote(sign[0], safe=""), name)


class Job(NamedTuple):
    point: Point
    model: Any  # a `Family`, or the `UserFile` that defines one
    cell: Any  # a `Cell`, or likewise

    def described(self) -> Run:
        """What is recorded of a run before it ends: which it is, and the code that makes it."""
        files = {
            kind: hashlib.sha256(source.text.replace(b"\r\n", b"\n")).hexdigest()[:16]
            for kind, source in (("model", self.model), ("cell", self.cell))
            if isinstance(source, UserFile)
        }
        return self.point._asdict() | {"files": files, "made_with": made_with()}


def do_job(job: Job, data: Dataset, recipe: Recipe, settings: dict[str, Any], folder: Path) -> None:
    """Train from wherever the job had got to, and write its weights and its record."""
    point = job.point
    owner = {"files": job.described()["files"], "settings": settings}
    if _has_ended(point, folder, owner):
        return
    design = recipe.design(as_model(job.model), point.history, job.cell)
    checkpoint = point.file(folder, ".checkpoint")
    last_heard = time.monotonic()

    def after_epoch(state: State) -> None:
        nonlocal last_heard
        save_checkpoint(checkpoint, state, owner)
        if time.monotonic() - last_heard > 120:  # the progress bar moves only when a run ends
            tqdm.write(f"\r{checkpoint.stem}: epoch {len(state.curve)} done", file=sys.stderr)
            last_heard = time.monotonic()

    state = begin(data, design, recipe, point.seed)
    restore_checkpoint(checkpoint, state, owner)
    with reporting_errors(design.title):
        weights, epoch, curve = train(
            data, design, recipe, state=state, seed=point.seed, after_epoch=after_epoch
        )
        test = evaluate(weights, design, data.test)
        others = {
            split: list(evaluate(weights, design, conversations).values())
            for split, conversations in data.besides_test.items()
        }

    fit = {"epoch": epoch, "curve": curve}
    training = provenance(data, recipe, point.seed) | fit
    save_weights(point.file(folder, ".npz"), Stored(weights, design, data.vocabulary, training))

    record = job.described() | scores(test.values()) | fit | {"conversations": test}
    record["counts"] = {split: _as_columns(counts) for split, counts in others.items()}
    record |= {split: scores(counts) for split, counts in others.items()}
    write_json(point.file(folder, ".json"), record | {"settings": settings})
    checkpoint.unlink(missing_ok=True)


def _has_ended(point: Point, folder: Path, owner: dict[str, Any]) -> bool:
    """On a cluster a run goes on after its comparison is killed, and may end after the resume."""
    try:
        record = json.loads(point.file(folder, ".json").read_bytes())
    except (OSError, ValueError):
        return False
    return owner.items() <= record.items() and is_zipfile(point.file(folder, ".npz"))


def _as_columns(counts: list[Counts]) -> dict[str, list[float]]:
    """A list for each kind of count takes far less room than a dict for each conversation."""
    return {kind: [round(count[kind], 4) for count in counts] for kind in counts[0]}
