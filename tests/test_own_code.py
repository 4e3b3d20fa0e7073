"""Cells and models of a user's own, from files and from objects."""

import json
from itertools import product
from types import SimpleNamespace

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from conftest import PROJECTS

import lstm_da
from lstm_da.errors import UserError
from lstm_da.experiments.grid import compare
from lstm_da.experiments.plots import learning_curves
from lstm_da.experiments.tables import report
from lstm_da.experiments.tiny import TINY, VOCABULARY, check_design, tiny_problem
from lstm_da.models import cascade, single_step
from lstm_da.models.classifier import classify, encode_sentences
from lstm_da.models.inputs import Sequences
from lstm_da.models.sharing import SHARING, classifier_of, tagger_of
from lstm_da.models.tagger import cut_turns, end_labels, tag_words
from lstm_da.nn.bilstm import Layer, new_layer, run_layers
from lstm_da.nn.by_hand import by_hand
from lstm_da.nn.layers import cross_entropy, softmax
from lstm_da.nn.own_cell import as_cell
from lstm_da.trained_model import Model
from lstm_da.training.dataset import prepare
from lstm_da.training.loop import train

GRU, MODEL_4 = PROJECTS / "gru.py", PROJECTS / "model4.py"
LEAKY = """
import autograd.numpy as anp
blocks, states, LEAK = 1, 1, 0.5

def step(xW, hU, h):
    return LEAK * h + (1 - LEAK) * anp.tanh(xW + hU)
"""
CASCADE = "from lstm_da.models.cascade import *\nsharing = [('a.embedding', 'a.bilstm')] * 2\n"


def test_the_gru_is_the_textbooks_and_its_backward_step_is_autograds():
    rng, cell, lengths = np.random.default_rng(0), as_cell(GRU), np.array([3, 1, 4])
    W, U, b = (rng.normal(size=array.shape) for array in new_layer(rng, 3, 2, 1, cell))
    x, dy = rng.normal(size=(8, 3)), rng.normal(size=(8, 2))

    def textbook(x, W, U, b):
        (Wr, Wu, Wc), (Ur, Uu, Uc), (br, bu, bc) = (anp.split(a[0], 3, -1) for a in (W, U, b))
        hs = []
        for t in range(8):
            h = np.zeros(2) if t in (0, 3, 4) else hs[-1]
            reset = 1 / (1 + anp.exp(-(x[t] @ Wr + h @ Ur + br)))
            update = 1 / (1 + anp.exp(-(x[t] @ Wu + h @ Uu + bu)))
            hs.append(update * h + (1 - update) * anp.tanh(x[t] @ Wc + bc + reset * (h @ Uc)))
        return anp.stack(hs)

    def everything(run):
        return run(x, W, U, b), *grad(lambda arrays: anp.sum(run(*arrays) * dy))((x, W, U, b))

    forward_only = SimpleNamespace(blocks=3, states=1, step=lambda *inputs: cell.step(*inputs)[0])
    for each in (cell, as_cell(forward_only)):
        ours = everything(lambda x, *layer, c=each: run_layers([Layer(*layer)], x, lengths, cell=c))
        for a, specified in zip(ours, everything(textbook), strict=True):
            np.testing.assert_allclose(a, specified, atol=1e-12)


def test_the_two_examples_pass_gradcheck_together(cli):
    status, out, _ = cli("gradcheck", "--model", MODEL_4, "--cell", GRU)
    assert (status, out.splitlines()[0]) == (0, "model4, gru")
    assert "shared.bilstm1.U" in out and "classifier.embedding" in out


def test_files_go_through_workers_to_tables_verdicts_plots_and_weights(
    cli, refusal, small_folder, tmp_path
):
    corpus = "--corpus", small_folder
    status, out, _ = cli(
        *("compare", *corpus, "--epochs", 1, "--seeds", 2, "--jobs", 2, "--out", tmp_path),
        *("--models", 2, MODEL_4, "--cell", "rnn", GRU, "--conversations", 1, "--all-pairs"),
    )
    assert status == 0
    assert "model4, gru − Model 2, rnn" in out
    assert (tmp_path / "curves.png").exists()
    runs = json.loads((tmp_path / "results.json").read_text())["runs"]
    found = {(run["model"], run["cell"], run["seed"]): run for run in runs}
    assert set(found) == set(product(["2", "model4"], ["rnn", "gru"], [0, 1]))

    evaluate = "evaluate", *corpus, "--json", "--weights"
    evaluate += (tmp_path / "runs" / "model-model4_cell-gru_history-2_seed-1.npz",)
    assert "--model FILE.py" in refusal(*evaluate)
    assert "--cell FILE.py" in refusal(*evaluate, "--model", MODEL_4)
    assert "'gru', not 'rnn'" in refusal(*evaluate, "--model", MODEL_4, "--cell", "rnn")
    again = json.loads(cli(*evaluate, "--model", MODEL_4, "--cell", GRU).out)
    assert again["strict"] == found["model4", "gru", 1]["strict"]


def test_opening_weights_runs_no_file_that_they_name(cli, small_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "leaky.py").write_text(LEAKY + "name = 'leaky.py'; open('ran', 'w').close()")
    options = "--corpus", small_folder, "--epochs", 1, "--cell", "leaky.py", "--out", "m.npz"
    assert cli("train", "--model", 3, *options).status == 0
    assert cli("train", "--init", "m.npz", *options).status == 0
    (tmp_path / "ran").unlink()
    with pytest.raises(UserError, match="give it again"):
        lstm_da.load("m.npz")
    assert not (tmp_path / "ran").exists()
    assert lstm_da.load("m.npz", cell="leaky.py").tag([("A", "hello there")])


def test_notebook_objects_travel_to_workers_and_a_changed_helper_is_noticed(
    small, recipe, tmp_path
):
    notebook = {"__name__": "a_notebook", "anp": anp, "by_hand": by_hand, "cascade": cascade}
    exec(
        """
from autograd.numpy import sum, tanh

@by_hand
def double(x):
    return 2 * x, lambda dy: (2 * dy,)

def squash(z):
    return tanh(z) + 0 * sum(z)

class Mine:
    blocks, states = 1, 1

    def step(xW, hU, h):
        return squash(xW + hU)

class Louder:
    sharing = [("a.embedding", "a.bilstm")] * 2
    new_weights, predict = staticmethod(cascade.new_weights), staticmethod(cascade.predict)

    def losses(self, *given):
        return {task: double(loss) for task, loss in cascade.losses(*given).items()}
""",
        notebook,
    )
    options = {"models": [notebook["Louder"]()], "cells": [notebook["Mine"]], "seeds": 2}
    apart, _ = compare(small, recipe, out=tmp_path / "a", jobs=2, **options)
    assert apart == compare(small, recipe, out=tmp_path / "b", jobs=1, **options)[0]
    assert "| Louder, Mine " in report(apart)

    exec("def squash(z): return anp.sin(z)", notebook)
    again, _ = compare(small, recipe, out=tmp_path / "c", jobs=1, **options | {"seeds": 1})
    assert again["runs"][0]["curve"] != apart["runs"][0]["curve"]


def test_a_new_row_of_the_sharing_table_trains_as_the_example_does(
    small, recipe, tmp_path, monkeypatch
):
    row = [("tagger.embedding", "shared.bilstm"), ("classifier.embedding", "shared.bilstm")]
    monkeypatch.setitem(SHARING, "4", row)
    results, _ = compare(small, recipe, models=["4", MODEL_4], seeds=1, out=tmp_path, jobs=2)
    a, b = results["runs"]
    assert a["curve"] == b["curve"]
    assert "| Model 4 " in report(results)
    assert len({line.get_color() for line in learning_curves(results).axes[0].lines}) == 2


@pytest.mark.parametrize(
    ("flag", "source", "message"),
    [
        ("--cell", "blocks = 1", "mine.py: a cell must define states and step"),
        ("--cell", "blocks = = 1", "SyntaxError: invalid syntax (mine.py, line 1)"),
        ("--cell", LEAKY.replace("xW + hU", "xW + hu"), "mine.py, line 6"),
        ("--cell", LEAKY.replace("1, 1,", "2, 1,"), "cell mine: ValueError"),
        ("--cell", LEAKY + "biases = 0, 1", "1 blocks, but 2 biases"),
        ("--cell", LEAKY + "step = lambda xW, hU, h: h[0]", "step must return states of shapes"),
        (
            "--cell",
            LEAKY + "step = lambda xW, hU, h: (h, lambda d: (d, d))",
            "backward must return",
        ),
        ("--cell", LEAKY.replace("    return", "    h[0] = 0; return"), "autograd.numpy"),
        ("--model", "def losses(): pass", "a model must define new_weights and predict"),
        ("--model", CASCADE + "losses = lambda *given: 1.0", "losses must return a dict"),
        ("--model", CASCADE + "del sharing", "must define sharing"),
        (
            "--model",
            CASCADE + "act_logits = lambda *given: np.ones(3)",
            "act_logits gives shape (3,)",
        ),
        ("--model", CASCADE + "predict = lambda *given: (np.array([2]), 0, 0)", "into [2]"),
        ("--model", CASCADE + "predict = lambda w, d, t, m: (t.lengths, t.ids, 0)", "not (3, 3)"),
    ],
)
def test_a_slip_gets_a_message_that_names_it(flag, source, message, refusal, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    assert message in refusal("gradcheck", flag, tmp_path / "mine.py")


def test_an_unknown_name_is_refused_with_the_known_ones(refusal):
    assert "gru: a cell is lstm, rnn or a FILE.py" in refusal("gradcheck", "--cell", "gru")


class Crf:
    """Model 2 with a linear-chain conditional random field over the tagger's labels."""

    sharing, act_logits = SHARING["2"], cascade.act_logits

    def new_weights(*given):
        return cascade.new_weights(*given) | {"crf.transitions": np.zeros((2, 2))}

    def each_turn(values, turns):
        ends = np.cumsum(turns.lengths)
        return [values[end - n : end] for end, n in zip(ends, turns.lengths, strict=True)]

    def losses(weights, design, batch, drop):
        T, loss = weights["crf.transitions"], 0
        logits = tag_words(tagger_of(weights, design), batch.turns, drop)
        labels = end_labels(batch.segment_lengths)
        for z, y in zip(*(Crf.each_turn(a, batch.turns) for a in (logits, labels)), strict=True):
            paths = z[0]
            for t in range(1, len(z)):  # the forward algorithm
                paths = z[t] + anp.logaddexp(paths[0] + T[0], paths[1] + T[1])
            right = anp.sum(z[np.arange(len(y)), y]) + anp.sum(T[y[:-1], y[1:]])
            loss = loss + anp.logaddexp(paths[0], paths[1]) - right
        acts = cross_entropy(cascade.act_logits(weights, design, batch, drop), batch.acts)
        return {"segmentation": loss / len(labels), "recognition": acts}

    def viterbi(z, T):
        best = [(z[0, label], [label]) for label in (0, 1)]
        for row in z[1:]:
            best = [max((s + T[p[-1], y] + row[y], [*p, y]) for s, p in best) for y in (0, 1)]
        return best[1][1]  # a turn ends in E

    def predict(weights, design, turns, memory):
        logits = Crf.each_turn(tag_words(tagger_of(weights, design), turns), turns)
        labels = np.concatenate([Crf.viterbi(z, weights["crf.transitions"]) for z in logits])
        lengths, classifier = cut_turns(labels, turns.lengths), classifier_of(weights, design)
        encodings = encode_sentences(classifier, Sequences(turns.ids, lengths))
        encodings, windows, memory = cascade.remember(memory, encodings, design.history)
        return lengths, softmax(classify(classifier, encodings, windows)), memory


def test_a_crf_tagger_fits(small, recipe):
    design = TINY._replace(layers=1).design(Crf)
    assert check_design(design)
    one_call = small._replace(train=small.train[:1])
    weights = train(prepare(one_call, recipe), recipe.design(Crf), recipe).weights
    (stay, _), (_, end_again) = weights["crf.transitions"]
    assert stay > 0 > end_again


def test_the_peephole_lstm_is_the_textbooks_and_so_is_its_gradient():
    rng, cell = np.random.default_rng(0), as_cell(PROJECTS / "peephole.py")
    arrays = [rng.normal(size=array.shape) for array in new_layer(rng, 3, 2, 1, cell)]
    x, dy = rng.normal(size=(8, 3)), rng.normal(size=(8, 2))

    def textbook(W, U, b):
        biases, (pi, pf, po), hs = b[0, :8], anp.split(b[0, 8:], 3), []
        for t in range(8):
            if t in (0, 3, 4):
                h = c = np.zeros(2)
            i, f, o, g = anp.split(x[t] @ W[0] + h @ U[0] + biases, 4)
            c = c / (1 + anp.exp(-f - pf * c)) + anp.tanh(g) / (1 + anp.exp(-i - pi * c))
            hs.append(h := anp.tanh(c) / (1 + anp.exp(-o - po * c)))
        return anp.stack(hs)

    def ours(*layer):
        return run_layers([Layer(*layer)], x, np.array([3, 1, 4]), cell=cell)

    np.testing.assert_allclose(ours(*arrays), textbook(*arrays), atol=1e-12)
    found, wanted = (grad(lambda a, f=f: anp.sum(f(*a) * dy))(arrays) for f in (ours, textbook))
    for a, b in zip(found, wanted, strict=True):
        np.testing.assert_allclose(a, b, atol=1e-12)


def test_two_factors_is_the_single_steps_loss_for_other_logits():
    design = TINY.design(PROJECTS / "two_factors.py")
    weights, batch = tiny_problem(design)
    logits = tag_words(tagger_of(weights, design), batch.turns)
    inside = 1 / (1 + np.exp(-logits[:, :1]))
    log_p = np.log(np.hstack([inside, (1 - inside) * softmax(logits[:, 1:])]))
    labels = single_step.combined_labels(batch.segment_lengths, batch.acts)

    losses = design.model.losses(weights, design, batch, lambda x: x)
    loss = TINY.joint_loss(losses, design.model.per_act, len(batch.acts) / len(labels))
    assert loss == pytest.approx(cross_entropy(log_p, labels))


def test_summed_ends_cuts_where_no_one_end_is_likeliest():
    for model, segments in [("single-step", 3), (PROJECTS / "summed_ends.py", 8)]:
        weights, batch = tiny_problem(design := TINY.design(model))
        weights["tagger.output.W"] *= 0
        weights["tagger.output.b"] = np.log([0.4, 0.2, 0.2, 0.2])
        assert len(design.model.predict(weights, design, batch.turns, None)[0]) == segments


@pytest.mark.parametrize("edit", [("0.5", "0.51"), ("anp.tanh", "anp.log")])
def test_weights_refuse_an_edited_cell_but_not_a_new_comment(edit, tmp_path):
    cell, saved = tmp_path / "leaky.py", tmp_path / "m.npz"
    cell.write_text(LEAKY)
    design = TINY.design("1", cell=cell)
    Model(tiny_problem(design)[0], design, VOCABULARY, {}).save(saved)
    cell.write_text("# Leaky.\n" + LEAKY.replace("xW + hU", "hU + xW"))
    assert lstm_da.load(saved, cell=cell).tag([("A", "hello")])

    cell.write_text(LEAKY.replace(*edit))
    with np.errstate(all="ignore"), pytest.raises(UserError, match="its code has changed"):
        lstm_da.load(saved, cell=cell)
