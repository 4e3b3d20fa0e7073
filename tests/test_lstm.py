"""The hand-written LSTM against the equations, and against itself."""

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.nn import equations
from lstm_da.nn.bilstm import Layer, new_layer, run_layers, sum_last_states
from lstm_da.nn.cells import LSTM
from lstm_da.nn.layers import cross_entropy, dropout, embed, new_embedding
from lstm_da.nn.packing import pack, plan_packing, unpack

E, H = 3, 2
ragged = st.lists(st.integers(1, 6), min_size=1, max_size=5).map(np.array)


def random_layer(rng, inputs, directions=2):
    shapes = [(inputs, 4 * H), (H, 4 * H), (4 * H,)]
    return [rng.normal(size=(directions, *shape)) for shape in shapes]


def by_equations(layers, x, lengths):
    outputs = []
    for stop, length in zip(lengths.cumsum(), lengths, strict=True):
        xs = x[stop - length : stop]
        for W, U, b in layers:
            xs = (
                equations.bilstm(xs, W, U, b)
                if len(W) == 2
                else equations.lstm(xs, W[0], U[0], b[0])
            )
        outputs.append(xs)
    return anp.concatenate(outputs)


def packed(layers, x, lengths):
    return run_layers([Layer(*layer) for layer in layers], x, lengths)


def test_one_step_against_figures_worked_out_on_paper():
    # Gates of 1/2, 3/4 and 1/4, and a candidate of 3/5.
    b = np.array([0, np.log(3), -np.log(3), np.log(2)])
    zeros = np.zeros((1, 4))
    h, c = equations.lstm_step(np.ones(1), np.ones(1), np.array([2.0]), zeros, zeros, b)
    assert c == pytest.approx([1.8])
    assert h == pytest.approx([np.tanh(1.8) / 4])


@pytest.mark.parametrize("directions", [1, 2])
@pytest.mark.parametrize("lengths", [[1], [5], [2, 5, 1, 5, 3]])
def test_outputs_and_gradients_equal_autograds(lengths, directions):
    rng, lengths = np.random.default_rng(0), np.array(lengths)
    layers = [random_layer(rng, E, directions), random_layer(rng, directions * H, directions)]
    x, dy = rng.normal(size=(lengths.sum(), E)), rng.normal(size=(lengths.sum(), directions * H))

    def everything(run):
        dlayers, dx = grad(lambda arrays: anp.sum(run(*arrays, lengths) * dy))((layers, x))
        return [run(layers, x, lengths), dx, *dlayers[0], *dlayers[1]]

    for ours, specified in zip(everything(packed), everything(by_equations), strict=True):
        np.testing.assert_allclose(ours, specified, atol=1e-12)


@given(ragged)
def test_a_sequence_alone_equals_the_same_one_in_a_batch(lengths):
    rng = np.random.default_rng(1)
    layers = [random_layer(rng, E), random_layer(rng, 2 * H)]
    x = rng.normal(size=(lengths.sum(), E))
    alone = [packed(layers, xs, np.array([len(xs)])) for xs in np.split(x, lengths.cumsum()[:-1])]
    np.testing.assert_allclose(packed(layers, x, lengths), np.concatenate(alone), atol=1e-12)


@given(ragged)
def test_unpacking_undoes_packing(lengths):
    x, packing = np.arange(lengths.sum())[:, None], plan_packing(lengths, 2)
    np.testing.assert_array_equal(unpack(pack(x, packing), packing), np.hstack([x, x]))


def test_equation_4_takes_each_direction_where_it_finishes():
    states = np.array([[1, 10], [2, 20], [3, 30], [4, 40]])
    assert sum_last_states(states, np.array([3, 1])).tolist() == [[13], [44]]


@pytest.mark.parametrize("extreme", [1000, -1000])
@pytest.mark.parametrize("run", [packed, by_equations])
def test_extreme_gate_inputs_raise_no_warning(run, extreme):
    W, U, b = (array.astype(np.float32) for array in random_layer(np.random.default_rng(0), E))
    x = np.ones((3, E), np.float32)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        db = grad(lambda b: anp.sum(run([(W, U, b)], x, np.array([3]))))(b + extreme)
    assert np.isfinite(db).all()


def test_cross_entropy_survives_large_logits_and_skips_unknown_labels():
    logits = np.array([[1000.0, 1000.0], [-1000.0, 1000.0], [0.0, 5.0]])
    assert cross_entropy(logits, np.array([0, 0, -1])) == pytest.approx((np.log(2) + 2000) / 3)


def test_a_repeated_word_gets_both_gradients():
    dtable = grad(lambda table: anp.sum(embed(table, np.array([1, 1, 0]))))(np.ones((3, 2)))
    assert dtable.tolist() == [[1, 1], [2, 2], [0, 0]]


def test_dropout_keeps_the_mean():
    dropped = dropout(0.3, np.random.default_rng(0))(np.ones(100_000))
    assert (dropped == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_a_new_layer_starts_by_remembering():
    _, _, b = new_layer(np.random.default_rng(0), inputs=3, hidden=2, directions=2)
    no_input, c_before = np.zeros((2, 1, 8)), np.ones((2, 1, 2))
    _, c, _ = LSTM.step(b[:, None], no_input, 0 * c_before, c_before)
    np.testing.assert_allclose(c, 1 / (1 + np.exp(-1)), rtol=1e-6)


def test_new_weights_leave_the_gates_neither_stuck_nor_still():
    rng = np.random.default_rng(0)
    W, _, _ = new_layer(rng, inputs=64, hidden=96, directions=1)
    z = new_embedding(rng, rows=500, size=64) @ W
    assert 0.05 < z.std() < 0.5
