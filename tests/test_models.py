"""Sharing, history and the cascade."""

import numpy as np
import pytest
from autograd import grad
from conftest import DESIGNS

from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.experiments.tiny import TINY, tiny_problem
from lstm_da.models import cascade
from lstm_da.models.classifier import history_windows
from lstm_da.models.sharing import classifier_of, tagger_of
from lstm_da.models.tagger import cut_turns
from lstm_da.nn.layers import no_dropout, softmax
from lstm_da.saving.weights import load_weights
from lstm_da.trained_model import Model
from lstm_da.training.batches import encode, make_batch
from lstm_da.training.loop import train_step
from lstm_da.training.optimisers import Momentum


def what_is_shared(weights, design):
    tagger, classifier = tagger_of(weights, design), classifier_of(weights, design)
    pairs = zip(sum(tagger.bilstm, ()), sum(classifier.bilstm, ()), strict=True)
    return tagger.embedding is classifier.embedding, {a is b for a, b in pairs}


@pytest.mark.parametrize(
    ("model", "shared"), [(1, (False, {False})), (2, (True, {False})), (3, (True, {True}))]
)
def test_sharing_survives_update_save_and_load(model, shared, small, tmp_path):
    design, vocabulary = DESIGNS[str(model)], build_vocabulary(small.train)
    rng = np.random.default_rng(0)
    weights = cascade.new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
    before = {name: array.copy() for name, array in weights.items()}
    assert what_is_shared(weights, design) == shared

    batch = make_batch(encode(small.train, vocabulary), np.arange(8), design.history)
    train_step(Momentum(weights, 0.1), design, TINY, batch, no_dropout)
    assert all((weights[name] != before[name]).any() for name in weights)
    assert what_is_shared(weights, design) == shared

    Model(weights, design, vocabulary, {}).save(tmp_path / "m.npz")
    loaded = load_weights(tmp_path / "m.npz")
    assert what_is_shared(loaded.weights, loaded.design) == shared
    assert all(np.array_equal(loaded.weights[name], weights[name]) for name in weights)


def test_dropout_stands_only_where_the_paper_has_it():
    """After the embedding and between the BiLSTM's layers, in each head: not before the history."""
    design = DESIGNS["2"]
    weights, batch = tiny_problem(design)
    dropped = []
    cascade.losses(weights, design, batch, lambda x: dropped.append(x.shape) or x)
    assert dropped == [
        (len(words.ids), width)
        for words in (batch.turns, batch.sentences)
        for width in (design.embedding, 2 * design.hidden)
    ]


def test_a_shared_gradient_is_the_sum_of_the_two_heads():
    """Model 1, given two copies of Model 3's arrays, shows each head's share by itself."""
    tied, batch = tiny_problem(DESIGNS["3"])
    untied = {
        name.replace("shared", head): array.copy()
        for name, array in tied.items()
        for head in ("tagger", "classifier")
    }

    def gradients(weights, model):
        return grad(lambda w: sum(cascade.losses(w, DESIGNS[model], batch).values()))(weights)

    together, apart = gradients(tied, "3"), gradients(untied, "1")
    shared = [name for name in tied if name.startswith("shared")]
    assert len(shared) == 7
    for name in shared:
        a, b = (apart[name.replace("shared", head)] for head in ("tagger", "classifier"))
        assert a.any() and b.any()
        np.testing.assert_allclose(together[name], a + b, atol=1e-12)


@pytest.mark.parametrize(
    ("history", "ids", "lengths"),
    [(0, [0, 3, 4, 5], [1, 1, 1, 1]), (2, [0, 1, 2, 3, 4, 4, 5], [1, 3, 1, 2])],
)
def test_windows_stay_in_the_past_and_in_their_conversation(history, ids, lengths):
    windows = history_windows(np.array([0, 3, 4, 5]), np.array([0, 0, 4, 4]), history)
    assert (windows.ids.tolist(), windows.lengths.tolist()) == (ids, lengths)


def test_a_turns_last_word_always_ends_a_segment():
    assert cut_turns(np.array([0, 1, 0, 0, 0]), np.array([3, 2])).tolist() == [2, 1, 2]


def random_model(name, conversations):
    design, vocabulary = DESIGNS[name], build_vocabulary(conversations)
    rng = np.random.default_rng(3)
    shaped = design.model.new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
    weights = {name: rng.normal(size=array.shape) for name, array in shaped.items()}
    weights["tagger.output.b"][:] = 0
    return weights, design, vocabulary


@pytest.mark.parametrize("name", ["2", "best"])
def test_one_conversation_does_not_reach_into_the_next(name, small):
    weights, design, vocabulary = random_model(name, small.train)
    both, alone = encode(small.train[:2], vocabulary), encode(small.train[1:2], vocabulary)
    together, apart = (
        design.model.act_logits(weights, design, make_batch(data, np.arange(data.turns), 2))
        for data in (both, alone)
    )
    np.testing.assert_allclose(together[-len(apart) :], apart, atol=1e-10)


@pytest.mark.parametrize("name", DESIGNS)
def test_turn_by_turn_equals_all_at_once_so_no_later_turn_is_seen(name, small):
    weights, design, vocabulary = random_model(name, small.train)
    data, predict = encode(small.train, vocabulary), design.model.predict
    whole = predict(weights, design, make_batch(data, np.arange(12), 2).turns, None)

    memory, pieces = None, []
    for turn in range(12):
        words = make_batch(data, np.array([turn]), 2).turns
        _, probabilities, memory = predict(weights, design, words, memory)
        pieces.append(probabilities)
        assert len(memory) <= design.history
    np.testing.assert_allclose(np.concatenate(pieces), whole.probabilities, atol=1e-10)


@pytest.mark.parametrize("name", ["1", "best"])
def test_the_classifier_and_its_history_see_the_predicted_segments(name, small):
    weights, design, vocabulary = random_model(name, small.train)
    weights["tagger.output.b"][:] = [1000, 0]  # never split
    turns = small.train[0].turns
    merged = [
        turn._replace(segments=(turn.segments[0]._replace(words=turn.words, marks=turn.marks),))
        for turn in turns
    ]
    reference, as_predicted = (
        make_batch(encode([small.train[0]._replace(turns=t)], vocabulary), np.arange(len(t)), 2)
        for t in (turns, merged)
    )
    assert len(reference.acts) > len(as_predicted.acts)
    prediction = design.model.predict(weights, design, reference.turns, None)
    expected = softmax(design.model.act_logits(weights, design, as_predicted))
    np.testing.assert_allclose(prediction.probabilities, expected, atol=1e-10)


def test_the_single_step_model_has_dropout_too():
    weights, batch = tiny_problem(design := DESIGNS["single-step"])
    shapes = []
    design.model.losses(weights, design, batch, lambda x: shapes.append(x.shape[1]) or x)
    assert shapes == [design.embedding, 2 * design.hidden]
