"""The grid: what it writes, and how it goes on after being stopped."""

import json
import os
import signal
import subprocess
import sys
import time

import joblib
import pytest

from lstm_da.errors import UserError
from lstm_da.experiments import grid
from lstm_da.experiments.folder import empty_results, read_results
from lstm_da.experiments.grid import compare
from lstm_da.training.dataset import prepare


def runs_in(folder):
    return json.loads((folder / "results.json").read_text())["runs"]


def test_the_command_prints_a_table_and_draws_it(cli, small_folder, tmp_path):
    status, out, _ = cli(
        *("compare", "--corpus", small_folder, "--conversations", 2, "--epochs", 1, "--seeds", 2),
        *("--models", 2, "single-step", "--history", 0, 1, "--jobs", 1, "--out", tmp_path),
    )
    assert status == 0
    for part in ("2 of the 3 training", "never split", "lenient joint", "95% interval", "on dev"):
        assert part in out
    assert {file.name for file in tmp_path.glob("*.png")} == {
        "table.png",
        "curves.png",
        "history.png",
    }
    runs = runs_in(tmp_path)
    assert [(run["model"], run["history"], run["seed"]) for run in runs] == [
        (model, history, seed)
        for model, history in [("2", 0), ("2", 1), ("single-step", 0)]
        for seed in (0, 1)
    ]
    assert runs[-1]["accuracy"] is None
    counts = runs[0]["conversations"].values()
    pooled = 100 * sum(c["words_wrong"] for c in counts) / sum(c["words"] for c in counts)
    assert runs[0]["strict"]["joint"] == pytest.approx(pooled)

    weights = tmp_path / "runs" / "model-2_history-0_seed-0.npz"
    again = json.loads(
        cli("evaluate", "--weights", weights, "--corpus", small_folder, "--json").out
    )
    assert again == {key: runs[0][key] for key in ("accuracy", "strict", "lenient")}


@pytest.fixture
def trained(monkeypatch):
    cells, complete_run = [], grid.complete_run
    monkeypatch.setattr(
        grid, "complete_run", lambda *job: cells.append(job[0]) or complete_run(*job)
    )
    return cells


def test_more_seeds_reuse_finished_runs_and_fewer_lose_none(small, recipe, tmp_path, trained):
    for seeds in (1, 2, 1):
        results, _ = compare(small, recipe, models=["3"], seeds=seeds, out=tmp_path, jobs=1)
        assert len(results["runs"]) == seeds
    assert [cell.seed for cell in trained] == [0, 1]
    assert len(runs_in(tmp_path)) == 2


def test_other_settings_never_mix_with_a_folder(small, recipe, tmp_path):
    options = {"models": ["single-step"], "seeds": 1, "out": tmp_path}
    compare(small, recipe, **options)
    before = (tmp_path / "results.json").read_bytes()
    with pytest.raises(UserError, match="epochs 2, not 1"):
        compare(small, recipe._replace(epochs=1), **options)
    with pytest.raises(UserError, match="other data"):
        compare(small._replace(test=small.dev), recipe, **options)
    assert (tmp_path / "results.json").read_bytes() == before

    (tmp_path / "results.json").unlink()
    with pytest.raises(UserError, match="text plain, not punctuated"):
        compare(small, recipe, text="punctuated", **options)


def test_runs_from_before_a_change_of_method_are_kept_apart(small, recipe, tmp_path):
    old = empty_results(prepare(small, recipe), recipe)
    del old["settings"]["method"]
    (tmp_path / "results.json").write_text(json.dumps(old))
    with pytest.raises(UserError, match="another release's training"):
        compare(small, recipe, out=tmp_path)
    assert read_results(tmp_path) == old


def test_other_settings_get_another_default_folder(small, recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recipes = [recipe._replace(epochs=epochs) for epochs in (1, 2, 1)]
    a, b, c = (compare(small, r, models=["single-step"], seeds=1)[1] for r in recipes)
    assert a == c != b


def test_the_active_joblib_backend_is_used(small, recipe, tmp_path, trained):
    with joblib.parallel_config(backend="threading"):
        compare(small, recipe, models=["3"], seeds=2, out=tmp_path, jobs=2)
    assert len(trained) == 2  # a worker process would have appended to a list of its own


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_comparison_ends_with_the_figures_of_an_unbroken_one(
    stop, cli, small_folder, tmp_path
):
    command = [
        "compare",
        "--corpus",
        str(small_folder),
        "--models",
        "2",
        "--seeds",
        "2",
        "--epochs",
        "12",
    ]
    broken = tmp_path / "broken"
    with subprocess.Popen(
        [sys.executable, "-m", "lstm_da", *command, "--jobs", "2", "--out", broken],
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(list(broken.glob("runs/*.checkpoint"))) < 1 and process.poll() is None:
            time.sleep(0.005)
        os.killpg(process.pid, getattr(signal, stop))
        process.communicate()
    assert process.returncode != 0
    assert list(broken.glob("runs/*.checkpoint"))

    resumed, unbroken = (
        cli(*command, "--jobs", 1, "--out", out) for out in (broken, tmp_path / "whole")
    )
    assert resumed.out == unbroken.out
    assert runs_in(broken) == runs_in(tmp_path / "whole")
    assert not list(broken.glob("runs/*.checkpoint"))
