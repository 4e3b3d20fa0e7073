"""Run a grid of model × cell × history × seed."""

import shlex
import signal
import sys
import zipfile
from collections.abc import Iterable, Sequence
from concurrent.futures import BrokenExecutor
from itertools import product
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from tqdm import tqdm

from lstm_da.corpus.dialog import Corpus
from lstm_da.corpus.sources import require_held_out
from lstm_da.errors import UserError, handling, note
from lstm_da.experiments import resuming
from lstm_da.experiments.folder import Results, empty_results, read_results, write_results
from lstm_da.experiments.jobs import Job, Point, do_job
from lstm_da.models import SHARING
from lstm_da.saving.weights import as_model
from lstm_da.training.checks import WrongWhenTrained, check_on_real_batch
from lstm_da.training.dataset import Dataset, prepare, with_unused
from lstm_da.training.loop import first_weights
from lstm_da.training.recipes import QUICK, Recipe
from lstm_da.user_code import UserFile, read_if_file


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
    resume: bool = False,
    jobs: int = -1,
    command: str | None = None,
    progress: bool = True,
) -> tuple[Results, Path]:
    """Train every run of the grid in a new folder, on whichever joblib backend is active.

    Each model and cell is a name, a file or an object of your own. A history of None is the
    recipe's. The folder is `out`, or else one under results/. With `resume`, it trains only what
    `out`, or else the latest folder with the same settings, still lacks.

    Returns the runs that were asked for, in that order, and the folder.
    """
    recipe.refuse_bad_values()
    require_held_out(corpus)
    out = Path(out) if out else None
    if out and out.is_file():
        raise UserError(f"{out}: is a file; --out takes a folder")
    data = with_unused(prepare(corpus, recipe, text), corpus)
    del corpus  # the arrays are a small fraction of its size
    planned = _plan(data, recipe, models or SHARING, cells, histories, seeds)

    results = empty_results(data, recipe)
    if resume:
        folder = out or resuming.latest_folder(results)
        results = resuming.results_to_resume(folder, results, planned)
    else:
        folder = resuming.new_folder(results, out)
        resuming.mention_unfinished(results)
    missing = _record_plan(folder, results, planned, command)
    if progress and resume:
        finished = len(planned) - len(missing)
        note(f"Resuming {folder}: {finished} of {len(planned)} runs are done.")

    # Each model gets its first seed before any gets a second, in case the grid is cut short.
    missing.sort(key=lambda job: job.point.seed)
    shared = data, recipe, results["settings"], folder.resolve()
    to_go_on = _how_to_resume(command, folder, gave_out=bool(out), gave_resume=resume)
    try:
        if missing:
            _in_parallel([delayed(do_job)(job, *shared) for job in missing], jobs, progress)
    except WrongWhenTrained as refusal:
        points = [job.point for job in planned]
        _withdraw(folder, [point for point in points if (point.model, point.cell) == refusal.names])
        raise
    except BrokenExecutor:
        raise UserError(f"a worker was killed, perhaps for lack of memory. {to_go_on}") from None
    except KeyboardInterrupt as stop:
        stop.add_note(to_go_on)
        raise
    finally:
        results = read_results(folder)
        write_results(folder, results)
    runs = {Point.of(run): run for run in results["runs"]}
    return results | {"runs": [runs[job.point] for job in planned]}, folder


def _plan(
    data: Dataset,
    recipe: Recipe,
    models: Iterable[Any],
    cells: Iterable[Any],
    histories: Iterable[int | None],
    seeds: int,
) -> list[Job]:
    """A job for each design and seed. Each model and cell is checked before any trains."""
    jobs: dict[Path, Job] = {}
    checked = []
    choices = product(map(read_if_file, models), map(read_if_file, cells), histories)
    for model, cell, history in choices:
        design = recipe.design(as_model(model), history, cell)
        if (model, cell) not in checked:
            check_on_real_batch(first_weights(design, data.vocabulary, 0), design, data)
            checked.append((model, cell))
        if not isinstance(model, UserFile):
            model = design.model  # a worker may not have a row that was added to SHARING

        for seed in range(seeds):
            job = Job(Point(design.model.name, design.cell.name, design.history, seed), model, cell)
            file = Path(str(job.point.file(Path(), "")).lower())  # some disks ignore case
            if jobs.setdefault(file, job) != job:
                raise UserError(f"two different runs are called {design.title}; rename one")
    return list(jobs.values())


def _record_plan(
    folder: Path, results: Results, planned: Sequence[Job], command: str | None
) -> list[Job]:
    """Write down which runs the folder still lacks, and return their jobs."""
    finished = {Point.of(run) for run in results["runs"]}
    missing = [job for job in planned if job.point not in finished or _is_damaged(job, folder)]
    unfinished = {Point.of(run): run for run in results.get("unfinished", [])}
    unfinished |= {job.point: job.described() for job in missing}
    if command and command not in results["commands"]:
        results["commands"].append(command)
    write_results(folder, results | {"unfinished": list(unfinished.values())})
    return missing


def _withdraw(folder: Path, points: Sequence[Point]) -> None:
    """A wrong gradient gets no row, even if some seeds never reached it. Their weights stay."""
    for point, ending in product(points, (".json", ".checkpoint")):
        point.file(folder, ending).unlink(missing_ok=True)
    results = read_results(folder)
    for kind in ("runs", "unfinished"):
        results[kind] = [run for run in results[kind] if Point.of(run) not in points]
    write_results(folder, results)


def _how_to_resume(command: str | None, folder: Path, gave_out: bool, gave_resume: bool) -> str:
    if command is None:
        return f"To go on, call compare again with resume=True, out={folder.as_posix()!r}"
    if not gave_resume:
        command += " --resume"
    if not gave_out:
        command += f" --out {shlex.quote(folder.as_posix())}"
    return f"To go on: {command}"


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
    streams_results = backend.supports_return_generator
    return_as = "generator_unordered" if streams_results else "list"
    parallel = Parallel(workers, return_as=return_as, max_nbytes=None, batch_size=1)

    # joblib ends its workers if this process raises, so a signal to stop must be an exception.
    with handling(signal.SIGTERM, lambda number, frame: sys.exit(128 + number)):
        # Workers that start while Ctrl-C is ignored go on ignoring it, and print no traceback.
        on_ctrl_c = signal.SIG_IGN if streams_results else signal.default_int_handler
        with handling(signal.SIGINT, on_ctrl_c):
            outcomes = parallel(tasks)
        list(_Bar(outcomes, "training", len(tasks), unit="run", disable=not progress))


def _name_primitives() -> None:
    """Make autograd's functions pickle by name: a copy of `tanh` would have lost its gradient."""
    for home, module in list(sys.modules.items()):
        if home.startswith(("autograd.numpy", "autograd.scipy", "lstm_da.nn")):
            for name, value in vars(module).items():
                if hasattr(value, "_is_autograd_primitive"):
                    value.__module__ = home
                    value.__qualname__ = name
