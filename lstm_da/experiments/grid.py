"""Run a grid of model × history × seed, in parallel, going on from wherever it was stopped."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from joblib import Parallel, delayed
from tqdm import tqdm

from lstm_da.corpus.dialog import Corpus
from lstm_da.experiments.folder import Results, empty_results, update_results
from lstm_da.experiments.runs import Cell, complete_run, epochs_done
from lstm_da.models.sharing import SHARING
from lstm_da.training.dataset import prepare
from lstm_da.training.recipes import QUICK, Recipe


def compare(
    corpus: Corpus,
    recipe: Recipe = QUICK,
    *,
    models: Sequence[str] = tuple(SHARING),
    histories: Sequence[int | None] = (None,),
    seeds: int = 3,
    text: str = "plain",
    out: Path | str | None = None,
    jobs: int = -1,
    command: str | None = None,
    progress: bool = True,
) -> tuple[Results, Path]:
    """Train what the folder `out` still lacks, on whichever joblib backend is active.

    Returns the results of the runs asked for, and the folder. Its results.json has those and all
    the earlier ones. A history of None is the recipe's own. Without `out`, the folder is one under
    results/ that is named after the settings.
    """
    data = prepare(corpus, recipe, text)
    del corpus  # the arrays are a small fraction of its size
    empty = empty_results(data, recipe)
    folder = Path(out or _default_folder(empty))
    designs = [recipe.design(model, history) for model in models for history in histories]
    grid = dict.fromkeys(Cell(d.model, d.history, seed) for seed in range(seeds) for d in designs)

    ended = {Cell.of(run) for run in update_results(folder, empty, command)["runs"]}
    missing = [cell for cell in grid if cell not in ended]
    tasks = (delayed(complete_run)(cell, data, recipe, folder.resolve()) for cell in missing)

    def count() -> int:
        return sum(epochs_done(cell, folder, recipe.epochs) for cell in missing)

    try:
        with _progress_bar(count, len(missing) * recipe.epochs, shown=progress and bool(missing)):
            Parallel(n_jobs=jobs if len(missing) > 1 else 1, max_nbytes=None, batch_size=1)(tasks)
    finally:
        results = update_results(folder, empty)
    return results | {"runs": [run for run in results["runs"] if Cell.of(run) in grid]}, folder


def _default_folder(results: Results) -> Path:
    corpus = re.sub(r"\W+", "-", results["corpus"]["name"].lower().removeprefix("the "))
    digest = hashlib.sha256(repr(results["settings"]).encode()).hexdigest()[:6]
    return Path("results", f"{corpus}-{results['settings']['recipe']}-{digest}")


@contextmanager
def _progress_bar(count: Callable[[], int], total: int, shown: bool) -> Iterator[None]:
    """Follow the workers through their files, which works wherever they are running."""
    over = Event()

    def follow() -> None:
        with tqdm(
            desc="training", total=total, initial=count(), unit="epoch", disable=not shown
        ) as bar:
            while not over.wait(0.5):
                if (done := count()) > bar.n:
                    bar.update(done - bar.n)
            bar.update(count() - bar.n)

    thread = Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
