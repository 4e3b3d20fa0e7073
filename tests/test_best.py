"""The additions of the recipe `best`."""

from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.corpus.vocabulary import NO_MARK, UNKNOWN
from lstm_da.models.decoding import surest_cuts
from lstm_da.models.echoes import REACH, echo_distances, echoes
from lstm_da.models.inputs import Sequences
from lstm_da.models.tagger import end_labels
from lstm_da.training import regularisers
from lstm_da.training.batches import make_batch
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import mean_losses, predictions
from lstm_da.training.loop import train
from lstm_da.training.recipes import BEST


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
def batch(practice):
    data = prepare(practice, BEST).train
    return make_batch(data, np.arange(data.turns), history=0)


def test_hiding_words_leaves_the_marks_and_the_original(batch):
    before = batch.turns.ids.copy()
    after = regularisers.hide_words(batch, np.random.default_rng(0)).turns.ids
    changed = after != before
    assert set(after[changed]) == {UNKNOWN}
    assert not changed[:, 1].any()
    assert np.array_equal(batch.turns.ids, before)


@pytest.mark.parametrize(("row", "share"), [(11, 0.04), (5000, 0.27), (30_000, 0.5)])
def test_rarer_words_are_hidden_more_often_but_none_always(row, share, batch):
    one_word = batch._replace(turns=as_turns([[row] * 10_000]))
    after = regularisers.hide_words(one_word, np.random.default_rng(0)).turns.ids
    assert np.mean(after == UNKNOWN) == pytest.approx(share, abs=0.02)


def test_batches_keep_none_half_or_all_of_their_marks(batch):
    rng, before = np.random.default_rng(0), batch.turns.ids
    shares = set()
    for _ in range(100):
        after = regularisers.hide_marks(batch, rng).turns.ids
        assert np.array_equal(after[:, 0], before[:, 0])
        shares.add(round(np.sum(after[:, 1] != NO_MARK) / np.sum(before[:, 1] != NO_MARK), 1))
    assert shares == {0, 0.5, 1}


def test_decay_follows_the_rate_and_spares_the_biases():
    weights = {"layer.W": np.ones(2), "layer.b": np.ones(2)}
    regularisers.decay(weights, share_of_rate=0.5)
    assert 1 - weights["layer.W"] == pytest.approx(regularisers.DECAY / 2)
    assert weights["layer.b"].tolist() == [1, 1]


@pytest.fixture(scope="module")
def outcome(small):
    """All that a very short training comes to, with these additions."""

    @cache
    def of(additions):
        recipe = BEST._replace(embedding=4, hidden=4, epochs=1, additions=additions)
        data, design = prepare(small._replace(train=small.train[:1]), recipe), recipe.design("3")
        weights = train(data, design, recipe).weights
        cuts = [p.segment_lengths.tolist() for _, p in predictions(weights, design, data.dev, 0)]
        return mean_losses(weights, design, data.dev), cuts

    return of


@pytest.mark.parametrize("name", BEST.additions)
def test_every_addition_that_the_recipe_names_does_something(name, outcome):
    assert outcome(tuple(a for a in BEST.additions if a != name)) != outcome(BEST.additions)


@pytest.mark.parametrize("seed", range(10))
def test_the_surest_cuts_are_the_best_of_all_cuttings(seed):
    p_end = np.append(np.random.default_rng(seed).uniform(0.05, 0.8, 5), 1 - 1e-12)
    cuttings = [np.array([*ends, 1]) for ends in product([0, 1], repeat=5)]

    def segments(ends):
        return set(pairwise([-1, *np.flatnonzero(ends)]))

    def right_words_expected(said):
        return sum(
            np.prod(np.where(true, p_end, 1 - p_end)) * (b - a)
            for true in cuttings
            for a, b in segments(said) & segments(true)
        )

    lengths = np.array(surest_cuts(np.log(np.stack([1 - p_end, p_end], axis=1))))
    assert end_labels(lengths).tolist() == max(cuttings, key=right_words_expected).tolist()
