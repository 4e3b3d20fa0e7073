"""One cell of the grid: train a model with one history and one seed, score it, and keep it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from lstm_da.files import write_json
from lstm_da.scoring import scores
from lstm_da.training.dataset import Dataset, provenance
from lstm_da.training.evaluation import evaluate
from lstm_da.training.loop import train
from lstm_da.training.recipes import Recipe
from lstm_da.training.storage import Stored, save_weights

Run = dict[str, Any]  # one of the `runs` in results.json


class Cell(NamedTuple):
    model: str
    history: int
    seed: int

    @classmethod
    def of(cls, run: Run) -> "Cell":
        return cls(run["model"], run["history"], run["seed"])

    def file(self, folder: Path, ending: str) -> Path:
        return (
            folder / "runs" / f"model-{self.model}_history-{self.history}_seed-{self.seed}{ending}"
        )


def complete_run(cell: Cell, data: Dataset, recipe: Recipe, folder: Path) -> None:
    """Train from wherever the cell got to, and write its weights and its record."""
    design = recipe.design(cell.model, cell.history)
    checkpoint, progress = cell.file(folder, ".checkpoint"), cell.file(folder, ".progress")
    weights, epoch, curve = train(
        data,
        design,
        recipe,
        cell.seed,
        checkpoint=checkpoint,
        after_epoch=lambda curve: write_json(progress, curve),
    )
    with threadpool_limits(1):
        dev, test = (evaluate(weights, design, part) for part in (data.dev, data.test))

    fit = {"epoch": epoch, "curve": curve}
    training = provenance(data, recipe, cell.seed) | fit
    save_weights(cell.file(folder, ".npz"), Stored(weights, design, data.vocabulary, training))
    figures = {**scores(test.values()), "dev": scores(dev.values()), **fit, "conversations": test}
    write_json(cell.file(folder, ".json"), cell._asdict() | figures)
    checkpoint.unlink(missing_ok=True)
    progress.unlink(missing_ok=True)


def epochs_done(cell: Cell, folder: Path, epochs: int) -> int:
    """How far a cell has got, in whichever process or on whichever machine it is running."""
    try:
        return len(json.loads(cell.file(folder, ".progress").read_text(encoding="utf-8")))
    except FileNotFoundError:
        return epochs if cell.file(folder, ".json").exists() else 0
