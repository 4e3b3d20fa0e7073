"""What the bundled model adds to Model 3."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.corpus.vocabulary import NO_MARK, UNKNOWN, build_vocabulary
from lstm_da.models import best
from lstm_da.models.best import training
from lstm_da.models.best.decoding import surest_cuts
from lstm_da.models.best.echoes import REACH, echo_distances, echoes
from lstm_da.models.best.network import CONSTANTS
from lstm_da.models.inputs import Sequences, Turns
from lstm_da.models.tagger import end_labels
from lstm_da.training.batches import batch_for
from lstm_da.training.dataset import prepare
from lstm_da.training.loop import begin, train

RECIPE = best.RECIPE._replace(embedding=4, hidden=4, epochs=1)
DESIGN = RECIPE.design(best.MODEL)


def as_turns(turns):
    return Sequences(np.concatenate(turns)[:, None], np.array([len(turn) for turn in turns]))


@given(st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=20), min_size=1, max_size=3))
def test_echoes_are_the_nearest_repeats_of_known_words_within_the_turn(turns):
    def nearest(turn, at, size, way):
        phrase = turn[at : at + size]
        others = (at + way * distance for distance in range(1, REACH + 1))
        same = (abs(i - at) for i in others if i >= 0 and turn[i : i + size] == phrase)
        return next(same, 0) if len(phrase) == size and UNKNOWN not in phrase else 0

    assert echo_distances(as_turns(turns)).tolist() == [
        [nearest(turn, at, size, way) for size in (1, 2) for way in (1, -1)]
        for turn in turns
        for at in range(len(turn))
    ]


def test_a_word_that_is_not_repeated_gets_nothing_added():
    assert echoes(as_turns([[5, 6, 5], [6]])).sum(axis=1).tolist() == [1, 0, 1, 0]


@pytest.fixture(scope="module")
def data(small):
    return prepare(small, RECIPE, vocabulary=build_vocabulary(small.train, text="punctuated"))


@pytest.fixture(scope="module")
def ids(practice):
    return prepare(practice, RECIPE, "punctuated").train.ids


def test_hiding_words_leaves_the_marks_and_the_original(ids):
    before = ids.copy()
    after = training.hide_words(ids, np.random.default_rng(0))
    changed = after != before
    assert set(after[changed]) == {UNKNOWN}
    assert not changed[:, 1].any()
    assert np.array_equal(ids, before)


@pytest.mark.parametrize(("row", "share"), [(11, 0.04), (5000, 0.27), (30_000, 0.5)])
def test_rarer_words_are_hidden_more_often_but_none_always(row, share):
    after = training.hide_words(np.full((10_000, 1), row), np.random.default_rng(0))
    assert np.mean(after == UNKNOWN) == pytest.approx(share, abs=0.02)


def test_batches_keep_none_half_or_all_of_their_marks(ids):
    rng, shares = np.random.default_rng(0), set()
    for _ in range(100):
        after = training.hide_marks(ids, rng)
        assert np.array_equal(after[:, 0], ids[:, 0])
        shares.add(round(np.sum(after[:, 1] != NO_MARK) / np.sum(ids[:, 1] != NO_MARK), 1))
    assert shares == {0, 0.5, 1}


def test_words_and_marks_are_hidden_in_training_only(data):
    turns, rng = np.arange(data.train.turns), np.random.default_rng(0)
    assert np.array_equal(batch_for(DESIGN, data.train, turns).turns.ids, data.train.ids)
    hidden = [batch_for(DESIGN, data.train, turns, rng).turns.ids for _ in range(5)]
    assert (np.array(hidden) != data.train.ids).any(axis=(0, 1)).all()


def test_the_markup_target_is_each_words_own_marks(data, small):
    markup = batch_for(DESIGN, data.train, np.array([1, 4])).markup
    marks = small.train[0].turns[1].marks + small.train[0].turns[4].marks
    assert markup[:, :4].tolist() == [[kind in mark for kind in "?!.,"] for mark in marks]


def test_decay_follows_the_rate_and_spares_the_biases():
    weights = {"layer.W": np.ones(2), "layer.b": np.ones(2)}
    training.decay(weights, share_of_rate=0.5)
    assert 1 - weights["layer.W"] == pytest.approx(training.DECAY / 2)
    assert weights["layer.b"].tolist() == [1, 1]


def test_each_loss_has_its_weight(data):
    """With every weight at zero, each prediction is a guess among equals."""
    weights = {name: 0 * array for name, array in begin(data, DESIGN, RECIPE).best.items()}
    losses = best.MODEL.losses(weights, DESIGN, batch_for(DESIGN, data.train, np.arange(5)))
    act, coin = np.log(len(data.vocabulary.acts)), np.log(2)
    expected = {"segmentation": 15 * coin, "recognition": act, "markup": 2 * 11 * coin}
    assert losses == pytest.approx(expected | {"word acts": act / 2}, rel=1e-5)


def test_training_moves_every_head_decays_unused_rows_and_leaves_the_constants(data):
    first, last = begin(data, DESIGN, RECIPE).best, train(data, DESIGN, RECIPE).weights
    assert all(last[name].tolist() == [1] for name in CONSTANTS)
    # Decay spares the biases, so only a gradient can have moved them.
    assert all((last[name] != first[name]).any() for name in last if name.endswith(".b"))
    slash = 6  # no word has this mark
    assert (abs(last["shared.embedding"][slash]) < abs(first["shared.embedding"][slash])).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_surest_cuts_are_the_best_of_all_cuttings_that_the_text_allows(seed):
    rng = np.random.default_rng(seed)
    said = np.append(rng.uniform(0.05, 0.8, 5), 0.5)
    cuts = np.append(rng.choice([-1, 0, 1], 5, p=[0.2, 0.65, 0.15]), 0)
    p_end = np.append(np.where(cuts == 0, said, cuts > 0)[:5], 1)
    cuttings = [np.array([*ends, 1]) for ends in product([0, 1], repeat=5)]

    def segments(ends):
        return set(pairwise([-1, *np.flatnonzero(ends)]))

    def right_words_expected(said):
        return sum(
            np.prod(np.where(true, p_end, 1 - p_end)) * (b - a)
            for true in cuttings
            for a, b in segments(said) & segments(true)
        )

    turn = Turns(None, np.array([6]), None, cuts)
    lengths = surest_cuts(np.log(np.stack([1 - said, said], axis=1)), turn)
    assert end_labels(lengths).tolist() == max(cuttings, key=right_words_expected).tolist()
