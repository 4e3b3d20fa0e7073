"""Finite differences for every array of every model, and proof that they can fail."""

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from autograd.tracer import Box, getval
from conftest import DESIGNS

from lstm_da.nn import lstm
from lstm_da.nn.cells import LSTM
from lstm_da.nn.gradcheck import check_gradients
from lstm_da.nn.layers import dropout
from lstm_da.selfcheck import TINY, check_design, tiny_problem

FAULTY = """
from lstm_da.nn.lstm import cell
blocks, states = 4, 2

def step(*inputs):
    h, c, backward = cell(*inputs)
    return h, c, lambda dh, dc: backward(dh, 0 * dc)
"""


@pytest.mark.parametrize("name", DESIGNS)
def test_every_array_has_a_gradient_and_it_is_right(name):
    report = check_design(DESIGNS[name])
    assert report, report
    # Zero would equal zero for an array that the loss had lost sight of.
    weights, batch = tiny_problem(design := DESIGNS[name])
    gradients = grad(lambda w: sum(design.model.losses(w, design, batch).values()))(weights)
    assert all(gradient.any() != n.endswith(".on") for n, gradient in gradients.items())


def test_the_plain_rnn_has_the_right_gradient():
    assert check_design(TINY.design("3", cell="rnn"))


def test_a_planted_fault_is_caught(cli, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    status, out, _ = cli("gradcheck", "--model", "single-step", "--cell", tmp_path / "faulty.py")
    assert status == 1
    assert "tagger.bilstm0.U of single-step, faulty" in out
    assert "tagger.output.W of" not in out  # it lies above the fault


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
    seen, make_box = set(), Box.__init__

    def watched_box(box, value, *others):
        if not isinstance(value, dict):
            seen.add(np.asarray(getval(value)).dtype)
        make_box(box, value, *others)

    def watched_cell(*inputs):
        h, c, backward = lstm.cell(*inputs)
        return h, c, lambda dh, dc: seen.add(dh.dtype) or backward(dh, dc)

    monkeypatch.setattr(Box, "__init__", watched_box)
    design = design._replace(cell=LSTM._replace(step=watched_cell))
    drop = dropout(0.3, np.random.default_rng(0))
    grad(lambda w: sum(design.model.losses(w, design, batch, drop).values()))(weights)
    assert seen == {np.dtype(np.float32)}
