"""Finite differences for every array of every model, and proof that they can fail."""

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from autograd.tracer import Box, getval

from lstm_da.models.family import family
from lstm_da.nn import lstm
from lstm_da.nn.gradcheck import check_gradients
from lstm_da.nn.layers import dropout
from lstm_da.training import selfcheck
from lstm_da.training.selfcheck import DESIGNS, check_design, tiny_problem


@pytest.mark.parametrize("name", DESIGNS)
def test_every_array_has_the_right_gradient(name):
    report = check_design(DESIGNS[name])
    assert report, report
    assert report.worst.keys() == tiny_problem(DESIGNS[name])[0].keys()


def test_a_planted_fault_is_caught(monkeypatch, cli):
    right_cell = lstm.cell

    def cell_that_forgets_the_cell_path(z, c_before):
        h, c, backward = right_cell(z, c_before)
        return h, c, lambda dh, dc: backward(dh, 0 * dc)

    monkeypatch.setattr(lstm, "cell", cell_that_forgets_the_cell_path)
    monkeypatch.setattr("lstm_da.cli.gradcheck.DESIGNS", {"M": selfcheck.DESIGNS["single-step"]})
    status, out, _ = cli("gradcheck")
    assert status == 1
    assert "tagger.bilstm0.U of M" in out
    assert "tagger.output.W of M" not in out  # it lies above the fault


@pytest.mark.parametrize("fault", [1.001, np.nan])
def test_the_report_points_at_the_wrong_entry(fault):
    arrays = {"a": np.array([[1.0, 2], [3, 4]], np.float32), "b": np.array([1, 2])}
    claimed = {"a": 2 * arrays["a"] * [[1, 1], [fault, 1]], "b": np.ones(2)}
    report = check_gradients(lambda w: anp.sum(w["a"] ** 2) + anp.sum(w["b"]), arrays, claimed)
    assert not report
    assert report.failed == ["a"]
    assert report.worst["a"].where == (1, 0)
    assert "WRONG" in repr(report)


@pytest.mark.parametrize("name", DESIGNS)
def test_float32_stays_float32(name, monkeypatch):
    """Autograd casts a dict's gradients back, so watch every value and gradient on the way."""
    design = DESIGNS[name]
    weights, batch = tiny_problem(design)
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    seen, make_box, right_cell = set(), Box.__init__, lstm.cell

    def watched_box(box, value, *others):
        if not isinstance(value, dict):
            seen.add(np.asarray(getval(value)).dtype)
        make_box(box, value, *others)

    def watched_cell(z, c_before):
        h, c, backward = right_cell(z, c_before)
        return h, c, lambda dh, dc: seen.add(dh.dtype) or backward(dh, dc)

    monkeypatch.setattr(Box, "__init__", watched_box)
    monkeypatch.setattr(lstm, "cell", watched_cell)
    drop = dropout(0.3, np.random.default_rng(0))
    grad(lambda w: sum(family(design).losses(w, design, batch, drop).values()))(weights)
    assert seen == {np.dtype(np.float32)}
