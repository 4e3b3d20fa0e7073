import numpy as np
import pytest
from autograd import grad

from lstm_da.corpus.vocabulary import UNKNOWN
from lstm_da.errors import UserError
from lstm_da.models import cascade
from lstm_da.models.sharing import SHARING
from lstm_da.nn.layers import no_dropout
from lstm_da.scoring import scores
from lstm_da.training.batches import make_batch, shuffled_turns
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import evaluate, mean_losses
from lstm_da.training.loop import dev_totals, train, train_step
from lstm_da.training.optimisers import Adam, Momentum
from lstm_da.training.recipes import BEST, PAPER


@pytest.mark.parametrize("model", [*SHARING, "best"])
def test_each_model_overfits_a_tiny_corpus(model, small, recipe):
    call = small.train[0]._replace(turns=small.train[0].turns[:8])
    tiny = small._replace(train=[call, call], dev=[call], test=[call])
    recipe = recipe._replace(embedding=16, hidden=16, epochs=40, rate=0.04, dropout=0, batch=8)
    if model == "best":
        model, recipe = "3", recipe._replace(additions=BEST.additions)
    data, design = prepare(tiny, recipe), recipe.design(model)
    figures = scores(evaluate(train(data, design, recipe).weights, design, data.test).values())
    assert len(call.segments) > len(call.turns)
    assert figures["strict"]["joint"] == 0


def test_the_same_seed_gives_the_same_figures(small, recipe):
    data = prepare(small, recipe)
    a, b, other = (train(data, recipe.design("2"), recipe, seed).curve for seed in (1, 1, 2))
    assert a == b != other


@pytest.mark.parametrize("optimiser", ["adam", "momentum"])
def test_a_resumed_run_equals_an_unbroken_one(optimiser, small, recipe, tmp_path):
    recipe = recipe._replace(epochs=3, optimiser=optimiser, schedule="halve")
    data, design, saved = prepare(small, recipe), recipe.design("3"), tmp_path / "saved"

    def interrupt(curve):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(data, design, recipe, checkpoint=saved, after_epoch=interrupt)
    epochs = []
    resumed = train(
        data, design, recipe, checkpoint=saved, after_epoch=lambda c: epochs.append(len(c))
    )
    unbroken = train(data, design, recipe)
    assert epochs == [2, 3]
    assert resumed.curve == unbroken.curve
    assert all(np.array_equal(resumed.weights[n], w) for n, w in unbroken.weights.items())


def test_the_epoch_is_chosen_on_dev(small, recipe):
    recipe = recipe._replace(epochs=4, rate=0.05, dropout=0, batch=8)
    data, design = prepare(small, recipe), recipe.design("1")
    data.dev.acts[:] = len(data.vocabulary.acts) - 1  # the more it learns, the worse it does here
    weights, epoch, curve = train(data, design, recipe)
    assert epoch < 4
    assert sum(mean_losses(weights, design, data.dev).values()) == min(dev_totals(curve))


def test_a_loss_that_is_not_finite_stops_training(small, recipe):
    data, design = prepare(small, recipe), recipe.design("3")
    start = train(data, design, recipe).weights
    start["classifier.output.b"][0] = np.nan
    with pytest.raises(UserError, match="recognition loss is nan"):
        train(data, design, recipe, start=start)


def test_sparse_momentum_equals_the_textbook_update(small, recipe):
    data, design = prepare(small, recipe), recipe.design("2")
    sizes = data.vocabulary.rows, len(data.vocabulary.acts)
    first = cascade.new_weights(np.random.default_rng(0), design, *sizes)
    sparse, dense = ({n: w.astype(float) for n, w in first.items()} for _ in range(2))
    optimiser, velocity = Momentum(sparse, rate=0.5), dict.fromkeys(dense, 0)
    for turns in np.arange(24).reshape(8, 3):
        batch = make_batch(data.train, turns, design.history)
        train_step(optimiser, design, batch, no_dropout, 0.01)
        gradients = grad(lambda w, b=batch: sum(cascade.losses(w, design, b).values()))(dense)
        for name, gradient in gradients.items():
            velocity[name] = 0.9 * velocity[name] + np.clip(gradient, -0.01, 0.01)
            dense[name] -= 0.5 * velocity[name]
    optimiser.catch_up()
    for name in dense:
        np.testing.assert_allclose(sparse[name], dense[name], atol=1e-10)


def test_adams_first_step_has_the_size_of_the_rate():
    weights = {"w": np.zeros(2)}
    Adam(weights, rate=0.1).step({"w": np.array([100.0, -0.1])})
    assert weights["w"] == pytest.approx([-0.1, 0.1], rel=1e-4)


def test_the_papers_rate_halves_when_dev_does_not_improve():
    losses = [3, 2, 2.5, 2.2, 1, 1]
    assert [PAPER.learning_rate(losses[:n]) for n in range(7)] == [1, 1, 1, 0.5, 0.25, 0.25, 0.125]


def test_an_epoch_deals_every_turn_once():
    batches = shuffled_turns(101, 32, 8, np.random.default_rng(0))
    assert [len(batch) for batch in batches] == [32, 32, 32, 5]
    assert sorted(np.concatenate(batches)) == list(range(101))


def test_words_and_acts_come_from_training_alone(small, recipe):
    turn = small.test[0].turns[0]
    novel = turn.segments[0]._replace(words=("zyzzyva",) * 3, marks=("",) * 3, act="new")
    test = [small.test[0]._replace(turns=(turn._replace(segments=(novel,)),))]
    data, design = prepare(small._replace(dev=test, test=test), recipe), recipe.design("1")
    assert (data.test.ids == UNKNOWN).all()
    figures = scores(evaluate(train(data, design, recipe).weights, design, data.test).values())
    assert (figures["accuracy"], figures["strict"]["joint"]) == (0, 100)
