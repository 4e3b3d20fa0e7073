"""Run a grid of model × cell × history × seed, going on from wherever it was stopped."""

import re
import secrets
import signal
import sys
import zipfile
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from tqdm import tqdm

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.sources import require_held_out
from lstm_da.errors import UserError, handling
from lstm_da.experiments.fingerprint import require_unedited_package, run_hash, short_hash
from lstm_da.experiments.folder import Results, empty_results, open_folder, refresh_results
from lstm_da.experiments.jobs import Job, Point, do_job
from lstm_da.experiments.own_code import built_in_models, open_if_file
from lstm_da.experiments.own_file import OwnFile
from lstm_da.models import SHARING
from lstm_da.nn.cells import CELLS
from lstm_da.selfcheck import try_out
from lstm_da.training.dataset import prepare, with_unused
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

    Returns the runs that were asked for, in that order, and the folder. Its results.json has those
    and all the earlier ones.
    """
    recipe.refuse_misspellings()
    require_unedited_package()
    require_held_out(corpus)
    planned = _plan(recipe, models or SHARING, cells, histories, seeds)
    data = with_unused(prepare(corpus, recipe, text), corpus)
    del corpus  # the arrays are a small fraction of its size

    empty = empty_results(data, recipe)
    folder = Path(out) if out else _default_folder(empty, planned)
    finished = open_folder(folder, empty, planned, command)
    missing = [job for job in planned if job.point not in finished or _is_damaged(job, folder)]
    if progress:
        reused = len(planned) - len(missing)
        print(f"Reused {reused} of {len(planned)} runs from {folder}.", file=sys.stderr)

    # Each model gets its first seed before any gets a second, in case the grid is cut short.
    missing.sort(key=lambda job: job.point.seed)
    shared = data, recipe, empty["settings"], folder.resolve()
    try:
        if missing:
            _in_parallel([delayed(do_job)(job, *shared) for job in missing], jobs, progress)
    finally:
        results = refresh_results(folder)
    runs = {Point.of(run): run for run in results["runs"]}
    return results | {"runs": [runs[job.point] for job in planned]}, folder


def _plan(
    recipe: Recipe,
    models: Iterable[Any],
    cells: Iterable[Any],
    histories: Iterable[int | None],
    seeds: int,
) -> list[Job]:
    """Try each design on the tiny problem, and make a job for each of its seeds."""
    jobs: dict[Point, Job] = {}
    choices = product(map(open_if_file, models), map(open_if_file, cells), histories)
    for model, cell, history in choices:
        design = recipe.design(model, history, cell)
        try_out(design)
        model = model if isinstance(model, OwnFile) else design.model
        cell = cell if isinstance(cell, OwnFile) else design.cell
        code = run_hash(recipe, model, cell)
        for seed in range(seeds):
            point = Point(design.model.name, design.cell.name, design.history, seed)
            job = Job(point, model, cell, code)
            twin = jobs.setdefault(point, job)
            if twin.code != code or (code is None and twin != job):
                raise UserError(
                    f"two different runs are called {point.model}, {point.cell}; rename one"
                )
    return list(jobs.values())


def _default_folder(empty: Results, jobs: Sequence[Job]) -> Path:
    """Each version of your own code gets a folder, so that no earlier result is replaced."""
    corpus = re.sub(r"\W+", "-", empty["corpus"]["name"].lower().removeprefix("the "))
    name = f"{corpus}-{empty['settings']['recipe']}-{short_hash(empty['settings'])[:6]}"
    own = set()
    for job in jobs:
        if job.code is None:
            own.add(secrets.token_hex())
        elif job.point.model not in built_in_models() or job.point.cell not in CELLS:
            own.add(job.code)
    return Path("results", f"{name}-{short_hash(sorted(own))[:6]}" if own else name)


def _is_damaged(job: Job, folder: Path) -> bool:
    weights = job.point.file(folder, ".npz")
    return weights.exists() and not zipfile.is_zipfile(weights)


class _Bar(tqdm):
    monitor_interval = 0  # or tqdm starts a thread, and Python in a browser has none


def _in_parallel(tasks: list[Any], workers: int, progress: bool) -> None:
    """Do the tasks under one progress bar, and leave no worker behind when stopped."""
    _name_primitives()
    workers = 1 if len(tasks) == 1 else workers
    backend, _ = get_active_backend()
    one_by_one = backend.supports_return_generator
    return_as = "generator" if one_by_one else "list"
    parallel = Parallel(workers, return_as=return_as, max_nbytes=None, batch_size=1)

    # joblib ends its workers if this process raises, so a signal to stop must be an exception.
    with handling(signal.SIGTERM, lambda number, frame: sys.exit(128 + number)):
        # Workers that start while Ctrl-C is ignored go on ignoring it, and print no traceback.
        with handling(signal.SIGINT, signal.SIG_IGN if one_by_one else signal.default_int_handler):
            outcomes = parallel(tasks)
        list(_Bar(outcomes, "training", len(tasks), unit="run", disable=not progress))


def _name_primitives() -> None:
    """Make autograd's functions travel by name: a copy of `tanh` would have lost its gradient."""
    for home, module in list(sys.modules.items()):
        if home.startswith(("autograd.numpy", "autograd.scipy", "lstm_da.nn")):
            for name, value in vars(module).items():
                if hasattr(value, "_is_autograd_primitive"):
                    value.__module__ = home
                    value.__qualname__ = name
