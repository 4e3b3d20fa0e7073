"""`compare` trains unless it is asked to resume, and never mixes runs that do not belong."""

import json
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from handed_in import write

import lstm_da
from lstm_da.errors import UserError
from lstm_da.experiments import grid, jobs
from lstm_da.experiments.folder import read_results
from lstm_da.experiments.grid import compare
from lstm_da.nn.own_cell import as_cell
from lstm_da.saving.checkpoint import restore_checkpoint, save_checkpoint
from lstm_da.training import Momentum, prepare, train
from lstm_da.training.loop import begin
from lstm_da.training.optimisers import zeros_like

CELL = """
import autograd.numpy as anp
from settings import LEAK
blocks, states = 1, 1

def step(xW, hU, h):
    from helpers.gates import squash
    from late import SCALE
    return LEAK * h + squash(SCALE * xW + hU)
"""
PROJECT = {
    "mine.py": CELL,
    "settings.py": "LEAK = 0.5",
    "late.py": "SCALE = 1",
    "helpers/__init__.py": "",
    "helpers/gates.py": "from .inner import squash",
    "helpers/inner.py": "from autograd.numpy import tanh as squash",
}


@pytest.fixture
def compared(small, recipe, tmp_path, monkeypatch):
    """Run a small comparison, and return its losses and its folder."""
    monkeypatch.chdir(write(tmp_path, PROJECT))

    def run(recipe=recipe, corpus=small, **options):
        usual = {"models": ["single-step"], "cells": ["mine.py"], "seeds": 1, "jobs": 1}
        results, folder = compare(corpus, recipe._replace(epochs=1), **usual | options)
        return [run["curve"][-1]["loss"] for run in results["runs"]], folder

    return run


@pytest.fixture
def trained(monkeypatch):
    """The seeds that are trained."""
    seeds = []

    def do_job(job, *others):
        seeds.append(job.point.seed)
        jobs.do_job(job, *others)

    monkeypatch.setattr(grid, "do_job", do_job)
    return seeds


def ctrl_c(*given):
    raise KeyboardInterrupt


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def test_the_same_call_trains_again_in_a_new_folder(compared, trained):
    (losses, first), (again, second) = compared(), compared()
    assert trained == [0, 0] and losses == again and first != second


@pytest.mark.parametrize(
    "change",
    [
        ("mine.py", "+ hU", "- hU"),
        ("settings.py", "0.5", "0.7"),
        ("helpers/inner.py", "tanh as", "sin as"),
        ("late.py", "1", "0.5"),
    ],
)
def test_an_edit_to_any_file_shows_in_the_next_comparison(change, compared):
    before, _ = compared()
    edit(*change)
    assert compared()[0] != before


def test_a_folder_is_refused_as_soon_as_a_comparison_has_begun_in_it(compared, monkeypatch):
    def second_command(*given):
        with pytest.raises(UserError, match=r"already in use\. Give --resume .* another --out"):
            compared(out="both")

    monkeypatch.setattr(grid.resuming, "mention_unfinished", second_command)
    compared(out="both")
    second_command()


def test_resuming_takes_the_latest_folder_with_the_same_settings(compared, recipe, trained):
    with pytest.raises(UserError, match="nothing to resume"):
        compared(resume=True)
    folders = [compared(recipe._replace(rate=rate))[1] for rate in (0.01, 0.01, 0.02)]
    for seeds in (2, 1):
        losses, folder = compared(recipe._replace(rate=0.01), seeds=seeds, resume=True)
        assert (len(losses), folder) == (seeds, folders[1])
    assert trained == [0, 0, 0, 1]
    assert len(read_results(folder)["runs"]) == 2


def test_resuming_refuses_other_settings_data_or_text(compared, recipe, small):
    compared(out="kept")
    before = Path("kept/results.json").read_bytes()
    options = {"out": "kept", "resume": True}
    with pytest.raises(UserError, match="hidden 6, not 4"):
        compared(recipe._replace(hidden=4), **options)
    with pytest.raises(UserError, match="other data"):
        compared(corpus=small._replace(test=small.test[:1]), **options)
    edit("mine.py", "+ hU", "- hU")
    with pytest.raises(UserError, match="the file of the cell mine has changed"):
        compared(models=["3"], **options)
    assert Path("kept/results.json").read_bytes() == before

    Path("kept/results.json").unlink()
    with pytest.raises(UserError, match="text plain, not punctuated"):
        compared(text="punctuated", **options)


def test_a_stopped_run_keeps_to_its_file_too(compared, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as stop:
        patch.setattr(grid, "do_job", ctrl_c)
        compared(out="kept")
    assert stop.value.__notes__ == ["To go on, call compare again with resume=True, out='kept'"]
    edit("mine.py", "+ hU", "- hU")
    with pytest.raises(UserError, match="has changed"):
        compared(out="kept", resume=True)


def test_ctrl_c_prints_a_command_that_resumes(cli, small_folder, tmp_path, monkeypatch, trained):
    monkeypatch.chdir(tmp_path)
    command = "compare", "--corpus", small_folder, "--models", 3, "--seeds", 1, "--epochs", 1
    with monkeypatch.context() as patch:
        patch.setattr(grid, "do_job", ctrl_c)
        status, _, err = cli(*command)
    again = shlex.split(err.partition("To go on: lstm-da ")[2])
    assert status == 130 and again[-3:-1] == ["--resume", "--out"]

    assert f"{Path(again[-1])} has an unfinished comparison" in cli(*command).err
    assert "0 of 1 runs are done" in cli(*again).err
    assert "unfinished" not in cli(*command).err


def test_runs_of_another_commit_are_pointed_out(compared, capsys):
    compared(out="kept")
    compared(out="kept", resume=True)
    assert "made by" not in capsys.readouterr().err
    shutil.rmtree("kept/runs")
    results = json.loads(Path("kept/results.json").read_text())
    results["runs"][0]["made_with"]["commit"] = "abc1234"
    Path("kept/results.json").write_text(json.dumps(results))
    compared(out="kept", resume=True, seeds=2)
    assert "commit abc1234, and this is" in capsys.readouterr().err


def test_each_project_has_its_own_neighbours_in_workers_too(compared):
    for name, leak in {"slow": 0.9, "fast": 0.1}.items():
        write(Path(name), PROJECT | {f"{name}.py": CELL, "settings.py": f"LEAK = {leak}"})
    both, _ = compared(cells=["slow/slow.py", "fast/fast.py"], jobs=2)
    assert both == compared(cells=["slow/slow.py"])[0] + compared(cells=["fast/fast.py"])[0]
    assert both[0] != both[1]


def test_an_import_inside_a_function_finds_its_own_project(tmp_path):
    cells = [
        as_cell(write(tmp_path / str(k), PROJECT | {"late.py": f"SCALE = {k}"}) / "mine.py")
        for k in (1, 2)
    ]
    found = [cell.step(np.ones(1), np.zeros(1), np.zeros(1))[0][0] for cell in cells * 2]
    assert found == pytest.approx(np.tanh([1, 2, 1, 2]))


def test_a_cell_file_may_have_a_dataclass_with_postponed_annotations(tmp_path):
    source = """from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Settings:
    leak: float = 0.25

blocks, states = 1, 1
step = lambda xW, hU, h: Settings().leak * h + xW + hU
"""
    cell = as_cell(write(tmp_path, {"mine.py": source}) / "mine.py")
    assert cell.step(np.zeros(1), np.zeros(1), np.ones(1))[0] == 0.25


def test_names_that_differ_only_in_a_sign_get_a_file_each(compared):
    write(Path(), {"a.py": CELL + "name = 'rnn+skip'", "b.py": CELL + "name = 'rnn*skip'"})
    _, folder = compared(cells=["a.py", "b.py"])
    assert len(list(folder.glob("runs/*.npz"))) == 2
    write(Path(), {"b.py": CELL + "name = 'RNN+skip'"})
    with pytest.raises(UserError, match="rename one"):
        compared(cells=["a.py", "b.py"])


def test_weights_from_a_worker_open_without_being_given_code(compared):
    _, folder = compared(models=["2"], cells=["lstm"], seeds=2, jobs=2)
    design = lstm_da.load(folder / "runs" / "model-2_history-2_seed-1.npz").design
    assert (design.model.name, design.cell.name) == ("2", "lstm")


def test_a_run_that_a_cluster_finished_meanwhile_is_not_trained_again(compared, monkeypatch):
    def also_done_for_the_killed_client(*job):
        jobs.do_job(*job)
        monkeypatch.setattr(jobs, "train", None)
        jobs.do_job(*job)

    unbroken, _ = compared()
    monkeypatch.setattr(grid, "do_job", also_done_for_the_killed_client)
    assert compared()[0] == unbroken


def test_a_record_of_another_file_is_not_taken_for_this_run(compared, monkeypatch):
    _, killed = compared()
    edit("mine.py", "+ hU", "- hU")
    edited, _ = compared()

    def after_a_worker_of_the_killed_client(job, data, recipe, settings, folder):
        shutil.copytree(killed / "runs", folder / "runs", dirs_exist_ok=True)
        jobs.do_job(job, data, recipe, settings, folder)

    monkeypatch.setattr(grid, "do_job", after_a_worker_of_the_killed_client)
    assert compared()[0] == edited


def test_a_killed_worker_gets_one_message(compared):
    edit("mine.py", "    from late", "    if os.getpid() != PARENT: os._exit(1)\n    from late")
    edit("mine.py", "blocks,", f"import os\nPARENT = {os.getpid()}\nblocks,")
    with pytest.raises(UserError, match=r"a worker was killed.* resume=True, out='results/"):
        compared(seeds=2, jobs=2)


def test_settings_may_be_numpys_numbers(compared, recipe):
    options = {"models": ["3"], "cells": ["lstm"]}
    swept = recipe._replace(hidden=np.int64(4), dropout=np.float32(0.25))
    losses, _ = compared(swept, histories=np.arange(2), **options)
    plain = recipe._replace(hidden=4, dropout=0.25)
    assert compared(plain, histories=[0, 1], resume=True, **options)[0] == losses


def test_an_optimiser_may_make_its_state_at_the_first_step(small, recipe, tmp_path):
    class Lazy(Momentum):
        def __init__(self, weights, rate):
            super().__init__(weights, rate)
            self.state = {}

        def step(self, gradients):
            self.state.setdefault("velocity", zeros_like(self.weights))
            super().step(gradients)

    def save_first_epoch(state):
        if len(state.curve) == 1:
            save_checkpoint(tmp_path / "c", state, owner=1)

    recipe = recipe._replace(optimiser=Lazy)
    problem = prepare(small, recipe), recipe.design("3"), recipe
    unbroken = train(*problem, after_epoch=save_first_epoch)
    restore_checkpoint(tmp_path / "c", state := begin(*problem), owner=1)
    assert train(*problem, state=state).curve == unbroken.curve
