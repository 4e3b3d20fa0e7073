"""One point of the grid: train a design with one seed, score it, and keep it."""

import os
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lstm_da.errors import UserError
from lstm_da.experiments.digest import digest
from lstm_da.files import write_json
from lstm_da.models.design import Design
from lstm_da.saving.checkpoint import restore_checkpoint, save_checkpoint
from lstm_da.saving.weights import Stored, save_weights
from lstm_da.scoring import scores
from lstm_da.training.dataset import Dataset, prepare, provenance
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

    def has_damaged_weights(self, folder: Path) -> bool:
        return (file := self.file(folder, ".npz")).exists() and not zipfile.is_zipfile(file)


class Job(NamedTuple):
    design: Design
    seed: int
    code: str  # its `code_digest`, taken by the process that planned it
    planner: int  # that process
    settings: dict[str, Any]

    @property
    def point(self) -> Point:
        return Point(self.design.model.name, self.design.cell.name, self.design.history, self.seed)


def code_digest(recipe: Recipe, *models_and_cells: Any) -> str:
    """A fingerprint of all the code that a run of these goes through."""
    trainer = prepare, complete_run, type(recipe), recipe.optimiser
    return digest(trainer, models_and_cells, without=[Recipe.design])


def do_job(
    job: Job, data: Dataset, recipe: Recipe, folder: Path, tick: Callable[[], object] = int
) -> None:
    """A worker imports the code for itself, and may find it other than the planner's."""
    model, cell = job.design.model, job.design.cell
    if os.getpid() != job.planner and code_digest(recipe, model, cell) != job.code:
        raise UserError(
            "the code that the workers imported is not the code of this program: a file has been "
            "edited or a module patched since it began. Restart Python, or use jobs=1"
        )
    complete_run(job, data, recipe, folder, tick)


def complete_run(
    job: Job, data: Dataset, recipe: Recipe, folder: Path, tick: Callable[[], object]
) -> None:
    """Train from wherever the job got to, and write its weights and its record."""
    design, point, owner = job.design, job.point, {"code": job.code, "settings": job.settings}
    checkpoint, progress = point.file(folder, ".checkpoint"), point.file(folder, ".progress")

    def after_epoch(state: State) -> None:
        save_checkpoint(checkpoint, state, owner)
        progress.write_bytes(b"." * len(state.curve))
        tick()

    state = begin(data, design, recipe, job.seed)
    restore_checkpoint(checkpoint, state, owner)
    weights, epoch, curve = train(
        data, design, recipe, job.seed, state=state, after_epoch=after_epoch
    )
    dev, test = (evaluate(weights, design, part) for part in (data.dev, data.test))

    fit = {"epoch": epoch, "curve": curve}
    training = provenance(data, recipe, job.seed) | fit
    save_weights(point.file(folder, ".npz"), Stored(weights, design, data.vocabulary, training))
    figures = {**scores(test.values()), "dev": scores(dev.values()), **fit, "conversations": test}
    write_json(point.file(folder, ".json"), point._asdict() | owner | figures)
    checkpoint.unlink(missing_ok=True)
    progress.unlink(missing_ok=True)


def epochs_done(point: Point, folder: Path, epochs: int) -> int:
    """How far a job has got, in whichever process or on whichever machine it is running."""
    try:
        return point.file(folder, ".progress").stat().st_size
    except FileNotFoundError:
        return epochs if point.file(folder, ".json").exists() else 0
