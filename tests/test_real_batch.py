"""The check before and after training refuses wrong cells, with the cause, and no right ones."""

from types import SimpleNamespace

import autograd.numpy as anp
import numpy as np
import pytest
from conftest import PROJECTS

import lstm_da
from lstm_da.errors import UserError
from lstm_da.experiments import jobs
from lstm_da.experiments.folder import read_results
from lstm_da.experiments.grid import compare
from lstm_da.models import paper_model
from lstm_da.nn.cells import Cell
from lstm_da.training import prepare, train

NOISE = np.random.default_rng(0)


@pytest.fixture
def train_with(small, recipe):
    def run(step, **fields):
        cell = SimpleNamespace(**{"name": "mine", "blocks": 1, "states": 1, "step": step} | fields)
        return train(prepare(small, recipe), recipe.design("3", cell=cell), recipe)

    return run


RIGHT = {
    "a corner": lambda xW, hU, h: anp.maximum(xW + hU, 0),
    "float32": lambda xW, hU, h: anp.tanh(xW + hU).astype("float32"),
    "a corner at zero": lambda xW, hU, h: anp.tanh(xW + anp.abs(hU)),
    "a clip": lambda xW, hU, h: anp.clip(h + xW + hU, -0.3, 0.3),
    "units in threes": lambda xW, hU, h: anp.tanh(xW + hU + h[..., [1, 2, 0] * 2]),
}


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_cell_trains(kind, train_with):
    first, second = train_with(RIGHT[kind]).curve
    assert second["loss"] < first["loss"]


class Remembering:
    def step(self, xW, hU, h):
        self.slope = np.cos(xW + hU)
        return np.sin(xW + hU), lambda dh: (dh * self.slope, dh * self.slope, 0)


def unit_length(xW, hU, h):
    return anp.tanh(xW + hU / (anp.sqrt(anp.sum(hU**2, axis=-1, keepdims=True)) + 0.1))


def zoneout(xW, hU, h):
    return anp.where(NOISE.random(h.shape) < 0.1, h, anp.tanh(xW + hU))


def forgets_its_clip(xW, hU, h):
    return np.clip(xW, -0.9, 0.9), lambda dh: (dh, 0 * dh, 0)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Remembering().step, "a later step changes what an earlier step's backward gives"),
        (unit_length, "the gradient for hU is NaN or infinite where h is zero"),
        (zoneout, "step gives other numbers each time.*exact_gradient = False"),
        (lambda xW, hU, h: anp.log(xW), "step gives a value that is not finite"),
    ],
)
def test_a_wrong_cell_is_refused_with_the_cause(step, cause, train_with):
    with pytest.raises(UserError, match=f"^cell mine: {cause}") as refusal:
        train_with(step)
    assert "rate" not in str(refusal.value)
    assert len(refusal.value._render_traceback_()) == 1


def test_a_cell_with_noise_trains_if_it_says_so_and_its_weights_open(small, recipe, tmp_path):
    cell = Cell("zoneout", 1, 1, zoneout, exact_gradient=False)
    compare(small, recipe, models=["3"], cells=[cell], seeds=1, out=tmp_path)
    (weights,) = tmp_path.glob("runs/*.npz")
    assert lstm_da.load(weights, cell=cell).tag([("A", "hello there")])


@pytest.mark.parametrize("resumed", [False, True])
def test_a_fault_that_only_trained_weights_reach_gets_no_row(
    resumed, small, recipe, tmp_path, monkeypatch
):
    def lucky_first_seed(data, design, recipe, seed, **others):
        design = design._replace(cell=design.cell._replace(exact_gradient=seed > 0))
        return train(data, design, recipe, seed, **others)

    monkeypatch.setattr(jobs, "train", lucky_first_seed)
    cells = ["rnn", Cell("mine", 1, 1, forgets_its_clip)]
    options = {"models": ["single-step"], "cells": cells, "jobs": 1, "out": tmp_path}
    recipe = recipe._replace(rate=0.1, hidden=24)
    if resumed:
        compare(small, recipe, seeds=1, **options)
    with pytest.raises(UserError, match=r"wrong gradient for xW\. This shows only on the trained"):
        compare(small, recipe, seeds=2, resume=resumed, **options)
    assert {run["cell"] for run in read_results(tmp_path)["runs"]} == {"rnn"}
    assert [file.suffix for file in tmp_path.glob("runs/*mine*")] == [".npz"]


def test_any_other_failure_costs_no_finished_run(small, recipe, tmp_path, monkeypatch):
    def second_runs_out(data, design, recipe, seed, **others):
        if seed:
            raise MemoryError
        return train(data, design, recipe, seed, **others)

    monkeypatch.setattr(jobs, "train", second_runs_out)
    with pytest.raises(UserError, match="MemoryError"):
        compare(small, recipe, models=["3"], seeds=2, jobs=1, out=tmp_path)
    assert [run["seed"] for run in read_results(tmp_path)["runs"]] == [0]


def test_a_model_with_noise_does_not_excuse_its_cell(small, recipe):
    def without_its_slope(xW, hU, h):
        return np.tanh(xW + hU), lambda dh: (dh, dh, 0)

    noisy = paper_model("3")._replace(name="noisy", exact_gradient=False)
    data = prepare(small, recipe)
    for step in RIGHT.values():
        train(data, recipe.design(noisy, cell=Cell("right", 1, 1, step)), recipe._replace(epochs=1))
    with pytest.raises(UserError, match="cell mine: backward gives a wrong gradient for xW; hU"):
        train(data, recipe.design(noisy, cell=Cell("mine", 1, 1, without_its_slope)), recipe)


def test_too_few_biases_get_one_line_from_python():
    with pytest.raises(UserError, match="cell mine: it has 4 blocks, but 3 biases"):
        lstm_da.TINY.design("3", cell=Cell("mine", 4, 2, zoneout, biases=(0, 1, 0)))


def test_word_vectors_go_into_their_rows(cli, small_folder, tmp_path, monkeypatch, refusal):
    lines = ["3 2", "zyzzyva 9 9", "the end 7 7", "the 1.5 -2", "you 0.25 4e-1"]
    (tmp_path / "v.txt").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")
    monkeypatch.setenv("WORD_VECTORS", str(tmp_path / "v.txt"))
    model = PROJECTS / "word_vectors.py"
    command = "train", "--corpus", small_folder, "--model", model, "--out", tmp_path / "m.npz"
    assert "line 4: 'the' has 2 numbers" in refusal(*command)

    err = cli(*command, "--epochs", 1, "--set", "embedding=2", "--set", "rate=1e-9").err
    assert "found 2 of the" in err
    monkeypatch.delenv("WORD_VECTORS")  # only training needs the file
    weights, _, vocabulary, _ = lstm_da.load(tmp_path / "m.npz", model=model)
    rows = [vocabulary.row_of["the"], vocabulary.row_of["you"]]
    np.testing.assert_allclose(weights["shared.embedding"][rows], [[1.5, -2], [0.25, 0.4]], 1e-4)
