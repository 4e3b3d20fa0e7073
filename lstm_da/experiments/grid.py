"""Run a grid of model × cell × history × seed, going on from wherever it was stopped."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.sources import require_held_out
from lstm_da.errors import UserError
from lstm_da.experiments.digest import digest
from lstm_da.experiments.folder import Results, empty_results, ended_runs, update_results
from lstm_da.experiments.jobs import Job, Point, code_digest
from lstm_da.experiments.workers import do_jobs
from lstm_da.models.design import Design
from lstm_da.models.family import family
from lstm_da.models.sharing import SHARING
from lstm_da.nn.cells import CELLS, as_cell
from lstm_da.selfcheck import try_out
from lstm_da.training.dataset import prepare
from lstm_da.training.recipes import QUICK, Recipe


def compare(
    corpus: Corpus,
    recipe: Recipe = QUICK,
    *,
    models: Iterable[Any] | None = None,
    cells: Iterable[Any] = ("lstm",),
    histories: Iterable[int | None] = (None,),
    seeds: int = 3,
    text: str = "plain",
    out: Path | str | None = None,
    jobs: int = -1,
    command: str | None = None,
    progress: bool = True,
) -> tuple[Results, Path]:
    """Train what the folder `out` still lacks, on whichever joblib backend is active.

    Each model and cell is a name, a file or an object of your own. A history of None is the
    recipe's. Without `out`, the folder is one under results/, named after the settings and code.

    Returns the results of the runs asked for, and the folder. Its results.json has those and all
    the earlier ones.
    """
    recipe.refuse_misspellings()
    require_held_out(corpus)
    data = prepare(corpus, recipe, text)
    del corpus  # the arrays are a small fraction of its size
    empty = empty_results(data, recipe)
    grid = _plan(recipe, product(map(family, models or SHARING), map(as_cell, cells)), histories)
    planned = [
        Job(design, seed, code, os.getpid(), empty["settings"])
        for seed in range(seeds)
        for design, code in grid
    ]
    folder = Path(out) if out else _default_folder(empty, planned)

    ended = set(map(Point.of, update_results(folder, empty, planned, command)["runs"]))
    missing = [j for j in planned if j.point not in ended or j.point.has_damaged_weights(folder)]
    if progress:
        reused = len(planned) - len(missing)
        print(f"Reused {reused} of {len(planned)} runs from {folder}.", file=sys.stderr)
    try:
        if missing:
            do_jobs(missing, data, recipe, folder.resolve(), jobs, progress)
    finally:
        results = update_results(folder, empty, planned)
    asked = {job.point for job in planned}
    return results | {"runs": [run for run in results["runs"] if Point.of(run) in asked]}, folder


def _plan(
    recipe: Recipe, pairs: Iterable[tuple[Any, Any]], histories: Iterable[int | None]
) -> list[tuple[Design, str]]:
    """Each design once, with the digest of its code."""
    grid: dict[tuple[str, str, int], tuple[Design, str]] = {}
    for (model, cell), history in product(pairs, histories):
        try_out(design := recipe.design(model, history, cell))
        code = code_digest(recipe, design.model, design.cell)
        if grid.setdefault((model.name, cell.name, design.history), (design, code))[1] != code:
            raise UserError(f"two different runs are called {model.name}, {cell.name}; rename one")
    return list(grid.values())


def _default_folder(empty: Results, jobs: Sequence[Job]) -> Path:
    """Your own code gets a folder for each version, which starts with the runs that still hold."""
    corpus = re.sub(r"\W+", "-", empty["corpus"]["name"].lower().removeprefix("the "))
    name = f"{corpus}-{empty['settings']['recipe']}-{digest(empty['settings'])[:6]}"
    own = {
        job.code for job in jobs if job.point.model not in SHARING or job.point.cell not in CELLS
    }
    folder = Path("results", f"{name}-{digest(own)[:6]}" if own else name)

    wanted = {(job.point, job.code) for job in jobs if not job.point.file(folder, ".json").exists()}
    for other in folder.parent.glob(f"{name}*"):
        for run in ended_runs(other):
            if (point := Point.of(run), run["code"]) in wanted and other != folder:
                (folder / "runs").mkdir(parents=True, exist_ok=True)
                for file in (point.file(other, ".npz"), point.file(other, ".json")):
                    if file.exists():
                        shutil.copy(file, folder / "runs")
    return folder
