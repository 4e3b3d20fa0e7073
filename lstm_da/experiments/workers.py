"""Do jobs in parallel under one progress bar, and leave no worker behind when stopped."""

import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from threading import Event, Thread
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from tqdm import tqdm

from lstm_da.errors import handling
from lstm_da.experiments.jobs import Job, do_job, epochs_done
from lstm_da.training.dataset import Dataset
from lstm_da.training.recipes import Recipe


class _Bar(tqdm):
    monitor_interval = 0  # or tqdm starts a thread, even for a hidden bar, and warns if it cannot


def do_jobs(
    jobs: Sequence[Job], data: Dataset, recipe: Recipe, folder: Path, workers: int, shown: bool
) -> None:
    def done() -> int:
        return sum(epochs_done(job.point, folder, recipe.epochs) for job in jobs)

    def tick() -> None:
        """Workers are followed through their files, which works wherever they are running."""
        bar.update(max(0, done() - bar.n))

    def follow() -> None:
        while not over.wait(0.5):
            tick()

    total, over = len(jobs) * recipe.epochs, Event()
    with _Bar(desc="training", total=total, initial=done(), unit="epoch", disable=not shown) as bar:
        if len(jobs) == 1 or effective_n_jobs(workers) == 1:  # no thread: a browser has none
            for job in jobs:
                do_job(job, data, recipe, folder, tick)
            return
        (follower := Thread(target=follow, daemon=True)).start()
        try:
            _in_parallel([delayed(do_job)(job, data, recipe, folder) for job in jobs], workers)
        finally:
            over.set()
            follower.join()
        tick()


def _in_parallel(tasks: list[Any], workers: int) -> None:
    """joblib ends its workers if this process raises, so a signal to stop must be an exception."""
    _name_primitives()
    lazy = get_active_backend()[0].supports_return_generator
    kind = "generator" if lazy else "list"
    parallel = Parallel(workers, return_as=kind, max_nbytes=None, batch_size=1)
    with handling(signal.SIGTERM, lambda number, frame: sys.exit(128 + number)):
        # Workers that start while Ctrl-C is ignored go on ignoring it, and print no traceback.
        with handling(signal.SIGINT, signal.SIG_IGN) if lazy else nullcontext():
            outcomes = parallel(tasks)
        list(outcomes)


def _name_primitives() -> None:
    """Make autograd's functions travel by name: a copy of `tanh` would have lost its gradient."""
    for home, module in list(sys.modules.items()):
        if home.startswith(("autograd.numpy", "autograd.scipy", "lstm_da.nn")):
            for name, value in vars(module).items():
                if hasattr(value, "_is_autograd_primitive"):
                    value.__module__, value.__qualname__ = home, name
