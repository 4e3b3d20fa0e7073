"""Checks on the real corpus. They are run by name: SWDA=path/to/swda.zip pytest tests/on_swda.py"""

import os

import pytest

import lstm_da
from lstm_da.corpus.dialog import sizes
from lstm_da.corpus.sources import load_corpus
from lstm_da.experiments.folder import empty_results, read_results
from lstm_da.experiments.grid import compare
from lstm_da.files import DATA
from lstm_da.saving.fine_tuning import unseen
from lstm_da.scoring import scores
from lstm_da.training.batches import encode
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import evaluate, evaluate_baseline
from lstm_da.training.recipes import PAPER, QUICK


@pytest.fixture(scope="module")
def swda():
    return load_corpus(os.environ["SWDA"])


def test_the_counts_are_within_one_percent_of_the_reference(swda):
    found = [n for part in swda.splits.values() for n in sizes(part).values()]
    train, dev = [1003, 88_165, 175_513, 1_287_421], [112, 9262, 18_331, 132_889]
    assert found == pytest.approx([*train, *dev, 19, 2147, 4096, 29_040], rel=0.01)


def test_the_baseline_has_its_known_figures(swda):
    s = scores(evaluate_baseline(prepare(swda, QUICK).test).values())
    found = [
        s["accuracy"],
        s["strict"]["segmentation"],
        s["strict"]["joint"],
        *s["lenient"].values(),
    ]
    assert found == pytest.approx([32.2, 76.2, 90.5, 34.3, 55.2], abs=0.1)


@pytest.mark.parametrize("recipe", [QUICK, PAPER])
def test_the_recorded_runs_were_made_with_todays_recipes_and_reader(recipe, swda):
    today = empty_results(prepare(swda, recipe), recipe)
    recorded = read_results(DATA / "results" / recipe.name)
    settings = {"updates": 1} | recorded["settings"]  # format 2 did not have this one
    assert settings | {"code": 0, "data": 0} == today["settings"] | {"code": 0, "data": 0}
    assert recorded["corpus"].items() >= today["corpus"].items()
    assert recorded["baseline"]["strict"] == today["baseline"]["strict"]


def test_a_short_training_learns(swda, tmp_path):
    results, _ = compare(swda, QUICK._replace(conversations=40, epochs=6), seeds=1, out=tmp_path)
    errors = [run["strict"]["joint"] for run in results["runs"]]
    assert len(errors) == 4
    assert max(errors) < 78


def test_the_bundled_model_is_as_good_on_dev_as_when_it_was_trained(swda):
    model = lstm_da.load()
    dev = encode(swda.dev, model.vocabulary, "plain")
    figures = scores(evaluate(model.weights, model.design, dev).values())
    assert figures["accuracy"] > 75
    assert figures["strict"]["joint"] < 48


def test_the_bundled_model_knows_what_it_was_trained_on(swda):
    training = lstm_da.load().training
    assert not unseen(swda.train, training)
    assert unseen(swda.dev + swda.test, training) == swda.dev + swda.test
