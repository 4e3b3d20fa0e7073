"""Choose a comparison's folder: a new one, or an earlier one if the user asks to resume."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from lstm_da.errors import UserError, note
from lstm_da.experiments.folder import Results, read_results, recover_results
from lstm_da.experiments.jobs import Job, Run
from lstm_da.experiments.made_with import made_with

RESULTS = Path("results")


def new_folder(empty: Results, out: Path | None) -> Path:
    """`out`, or else the first free folder such as results/swda-quick-1."""
    if out:
        if (out / "results.json").exists() or not _claim(out):
            raise UserError(
                f"{out}: is already in use. Give --resume (resume=True in Python) to go on with "
                "the comparison in it, or another --out to train afresh"
            )
        return out

    name = f"{empty['corpus']['name'].lower().removeprefix('the ')}-{empty['settings']['recipe']}"
    name = re.sub(r"\W+", "-", name)
    folders = (RESULTS / f"{name}-{number}" for number in count(1))
    return next(folder for folder in folders if not folder.exists() and _claim(folder))


def _claim(folder: Path) -> bool:
    """Of two commands that start together, only one can make the folder runs/."""
    try:
        (folder / "runs").mkdir(parents=True)
    except FileExistsError:
        return False
    return True


def mention_unfinished(empty: Results) -> None:
    for folder, results in _with_same_settings(empty):
        if results.get("unfinished"):
            note(
                f"{folder} has an unfinished comparison with the same settings. To go on with that "
                f"one instead, stop this one and give --resume --out {folder}."
            )
            return


def latest_folder(empty: Results) -> Path:
    for folder, _ in _with_same_settings(empty):
        return folder
    raise UserError(
        f"there is nothing to resume: no folder in {RESULTS} has this data and these settings. "
        "Name the folder with --out, or leave out --resume"
    )


def results_to_resume(folder: Path, empty: Results, jobs: Sequence[Job]) -> Results:
    """What the folder holds, unless these jobs' runs could not stand beside it."""
    results, every_setting = recover_results(folder, empty)
    for settings in every_setting:
        if other := _what_differs(settings, empty["settings"]):
            raise UserError(f"{folder}: holds runs made with {other}; give another --out")

    earlier = [*results["runs"], *results.get("unfinished", [])]
    for job in jobs:
        _require_same_files(folder, earlier, job.described())
    if others := {_version(run.get("made_with", {})) for run in earlier} - {_version(made_with())}:
        note(
            f"{folder} has runs made by {' and '.join(sorted(others))}, and this is "
            f"{_version(made_with())}. If the training has changed since, do not mix them."
        )
    return results


def _with_same_settings(empty: Results) -> Iterator[tuple[Path, Results]]:
    """The folders in results/ that could be resumed, the latest first."""
    files = sorted(RESULTS.glob("*/results.json"), key=lambda file: -file.stat().st_mtime_ns)
    for file in files:
        with suppress(UserError, OSError):
            results = read_results(file.parent)
            if not _what_differs(results["settings"], empty["settings"]):
                yield file.parent, results


def _what_differs(there: dict[str, Any], here: dict[str, Any]) -> str | None:
    for name, value in here.items():
        if there.get(name) != value:
            return "other data" if name == "data" else f"{name} {there.get(name)}, not {value}"
    return None


def _require_same_files(folder: Path, earlier: list[Run], new: Run) -> None:
    for kind in ("model", "cell"):
        # Formats 1 to 3 do not record the files.
        namesakes = [run for run in earlier if run[kind] == new[kind] and "files" in run]
        if any(run["files"].get(kind) != new["files"].get(kind) for run in namesakes):
            raise UserError(
                f"{folder}: the file of the {kind} {new[kind]} has changed since its runs here "
                "began. Put its text back, or train afresh in another folder, without --resume"
            )


def _version(made: dict[str, Any]) -> str:
    name = f"lstm_da {made.get('version', 'of an earlier version')}"
    return f"{name}, commit {made['commit']}" if made.get("commit") else name
