"""The numbers behind the page, and the command. tests/in_browser.py uses the page itself."""

import json
import re
import runpy
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import DESIGNS, PROJECTS

import lstm_da
from lstm_da.corpus.vocabulary import NO_MARK, UNKNOWN, Vocabulary, build_vocabulary
from lstm_da.course import tape
from lstm_da.course.sliders import one_bit_sliders
from lstm_da.errors import UserError
from lstm_da.experiments.tiny import TINY
from lstm_da.explain.explanation import MOST_WORDS
from lstm_da.explain.lstms import VALUES
from lstm_da.models import best, single_step
from lstm_da.models.design import Family
from lstm_da.models.sharing import layer_of, linear_of, named, tagger_of
from lstm_da.models.tagger import end_labels, tag_words
from lstm_da.nn.bilstm import new_layer, run_layers
from lstm_da.nn.cells import RNN
from lstm_da.nn.layers import cross_entropy, embed, linear, new_linear, softmax
from lstm_da.saving.weights import as_model
from lstm_da.trained_model import Model

CALL = Path(__file__).parents[1] / "docs" / "call.txt"
TURNS = [("A", "Well, did you go? I did, I did."), ("B", "..."), ("B", "no. you know zzz")]
TURNS += [("A", "yes. ½. so"), ("B", "oh"), ("A", "i see. well. it is")]
OWN = DESIGNS | {"model4": TINY.design(as_model(PROJECTS / "model4.py"))}


@pytest.fixture(scope="module")
def untrained(practice):
    """A tiny model in float64, with weights large enough for every word to matter."""
    vocabulary = build_vocabulary(practice.train, text="punctuated")

    def make(design):
        rng = np.random.default_rng(0)
        start = design.model.new_weights(rng, design, vocabulary.rows, len(vocabulary.acts))
        weights = {name: rng.normal(0, 0.8, array.shape) for name, array in start.items()}
        return Model(weights, design, vocabulary, {})

    return make


@pytest.fixture(scope="module", params=OWN)
def explained(request, untrained):
    return untrained(OWN[request.param]).explain(TURNS).explanation


@pytest.fixture(scope="module")
def call():
    return lstm_da.load().explain(line.split(": ") for line in CALL.read_text().splitlines())


def with_a_word_hidden(explained, word):
    """The probabilities of the ends and the acts, from the model's reading of the whole call."""
    weights, design, turns = explained.model.weights, explained.model.design, explained.turns
    ids = turns.ids.copy()
    if word is not None:
        ids[word] = UNKNOWN, NO_MARK
    lengths = np.array([len(words) for words in explained.words])
    turns = turns._replace(ids=ids, cuts=2 * end_labels(lengths) - 1)
    if design.model is best.MODEL:
        _, states = best.read_turns(weights, design, turns)
        logits = linear(linear_of(weights, "tagger.output"), states)
    else:
        logits = tag_words(tagger_of(weights, design), turns)
    return 1 - softmax(logits)[:, 0], design.model.predict(weights, design, turns, None)[1]


def test_the_segments_and_acts_are_those_of_tag(explained):
    tagged = explained.model.tag(TURNS)
    assert explained.segments == tagged
    for segment, words, acts in zip(tagged, explained.words, explained.acts, strict=True):
        assert " ".join(words) == segment.text
        assert next(iter(acts)) == segment.act
        p = [decision.probability for decision in acts.values()]
        assert p[0] == pytest.approx(segment.confidence, abs=1e-4)
        assert len(p) == 3 and p == sorted(p, reverse=True)
    assert [end.probability for end in explained.ends] == pytest.approx(
        with_a_word_hidden(explained, None)[0]
    )


def test_saliency_is_what_hiding_the_word_does_to_the_whole_call(explained):
    numbers = [explained.model.vocabulary.act_ids(list(acts)) for acts in explained.acts]

    def decided(word):
        ends, acts = with_a_word_hidden(explained, word)
        return np.concatenate([ends, *(row[its] for row, its in zip(acts, numbers, strict=True))])

    measured = np.array([decided(None) - decided(n) for n in range(len(explained.ends))]).T
    decisions = [*explained.ends, *(d for acts in explained.acts for d in acts.values())]
    assert abs(measured).max() > 0.01
    np.testing.assert_allclose([d.saliency for d in decisions], measured, atol=1e-5)


def test_the_question_word_is_what_makes_a_wh_question():
    explained = lstm_da.load().explain([("A", "so how was the trip")]).explanation
    assert explained.acts[0]["qw"].saliency.argmax() == 1


def test_every_lstm_that_reads_words_is_offered(explained):
    expected = {"single-step": ["turn"] * 2, "best": ["turn", "turn", "segment"]}
    usual = ["turn", "turn", "segment", "segment"]
    found = [reader.reads for reader in explained.readers]
    assert found == expected.get(explained.model.design.model.name, usual)
    assert explained.readers[1].name == "layer 2, which reads each turn"


def test_the_values_are_those_of_the_lessons_lstm(untrained):
    explained = untrained(DESIGNS["1"]).explain(TURNS).explanation
    weights, x = explained.model.weights, None
    lengths = {"turn": explained.turns.lengths, "segment": list(map(len, explained.words))}
    names = [f"{head}.bilstm{depth}" for head in ("tagger", "classifier") for depth in (0, 1)]
    for name, reader, values in zip(names, explained.readers, explained.values, strict=True):
        if name.endswith("0"):
            x = embed(weights[name.replace("bilstm0", "embedding")], explained.turns.ids)
        for words in np.split(np.arange(len(x)), np.cumsum(lengths[reader.reads])[:-1]):
            for direction, order in enumerate([words, words[::-1]]):
                layer = (array[direction] for array in layer_of(weights, name))
                for word, step in zip(order, tape.record(x[order], *layer), strict=True):
                    i, f, _, g = step.gates
                    wires = [np.tanh(step.c), f * step.c_before, i * g]
                    expected = [step.c, step.h, *step.gates, *wires]
                    np.testing.assert_allclose(values[direction, :, word], expected, atol=1e-9)
        x = np.hstack(values[:, VALUES.index("h")])


def test_units_that_were_built_to_follow_a_feature_are_found(untrained):
    model = untrained(TINY._replace(hidden=4, layers=1).design("2"))
    embedding = model.weights["shared.embedding"]
    embedding[:, 0] = 0
    embedding[model.vocabulary.ids(["uh", "um"], ["", ""])[:, 0], 0] = 1
    # A forget gate of the tagger's that hears nothing but fillers, and shuts at them.
    W, U, _ = layer_of(model.weights, "tagger.bilstm0")
    W[0, :, 4 + 3], U[0, :, 4 + 3] = [-5, 0, 0], 0
    # A cell of the classifier's that counts words. It restarts at each boundary, so finds none.
    W, U, b = layer_of(model.weights, "classifier.bilstm0")
    W[1, :, 2::4], U[1, :, 2::4], b[1, 2::4] = 0, 0, 20

    units = model.explain(TURNS).explanation.units
    assert not [unit for unit in units if "since" in unit.follows and unit.reader == 1]
    assert all(abs(unit.correlation) >= 0.5 for unit in units)
    filler = next(unit for unit in units if "filler" in unit.follows)
    assert filler[1:] == (0, 0, 3, "f", pytest.approx(-1))


def test_the_bundled_question_unit_follows_questions_in_other_words(call):
    explained = call.explanation
    unit = next(unit for unit in explained.units if "question" in unit.follows)
    values = explained.values[unit.reader][unit.direction, VALUES.index(unit.value), :, unit.unit]
    asking = np.repeat([s.act[0] == "q" for s in explained.segments], [*map(len, explained.words)])
    assert np.corrcoef(values, asking)[0, 1] * np.sign(unit.correlation) > 0.5


def test_a_quotation_that_tag_rules_out_is_not_shown(untrained):
    model = untrained(DESIGNS["2"])
    acts = ("^q", *model.vocabulary.acts[1:])
    model = model._replace(vocabulary=Vocabulary(model.vocabulary.words, acts))
    model.weights["classifier.output.b"][0] = 10
    explained = model.explain([("A", "go home")]).explanation
    for segment, likeliest in zip(model.tag([("A", "go home")]), explained.acts, strict=True):
        assert "^q" not in likeliest
        assert likeliest[segment.act].probability == pytest.approx(segment.confidence, abs=1e-4)


def test_one_word_is_enough(untrained):
    explained = untrained(DESIGNS["3"]).explain([{"text": "yeah"}]).explanation
    assert [reader.reads for reader in explained.readers] == ["turn"] * 2 + ["segment"] * 2


def test_a_model_of_your_own_needs_no_act_logits(untrained):
    parts = runpy.run_path(str(PROJECTS / "model4.py"))
    own = as_model(SimpleNamespace(**parts | {"name": "mine", "act_logits": None}))
    model = untrained(TINY.design(own))
    assert model.explain(TURNS).explanation.segments == model.tag(TURNS)


def test_a_model_of_another_shape_is_understood(untrained):
    """It reads one way only, through an LSTM and then a plain RNN, under names of its own."""

    def new_weights(rng, design, words, acts):
        weights = {"my.embedding": np.zeros((words, 3))} | named("low", new_layer(rng, 3, 2, 1))
        weights |= named("high", new_layer(rng, 2, 2, 1, RNN))
        return weights | named("top", new_linear(rng, 2, 1 + acts))

    def logits(weights, design, turns):
        x = embed(weights["my.embedding"], turns.ids)
        x = run_layers([layer_of(weights, "low")], x, turns.lengths, cell=design.cell)
        x = run_layers([layer_of(weights, "high")], x, turns.lengths, cell=RNN)
        return linear(linear_of(weights, "top"), x)

    def losses(weights, design, batch, drop):
        labels = single_step.combined_labels(batch.segment_lengths, batch.acts)
        return {"tagging": cross_entropy(logits(weights, design, batch.turns), labels)}

    def predict(weights, design, turns, memory):
        last_words = logits(weights, design, turns)[turns.lengths.cumsum() - 1]
        return turns.lengths, softmax(last_words[:, 1:]), None

    model = untrained(TINY.design(Family("onward", new_weights, losses, predict)))
    explained = model.explain(TURNS).explanation
    assert [reader.reads for reader in explained.readers] == ["turn"]
    assert [end.probability for end in explained.ends[:8]] == [0] * 7 + [1]
    assert np.flatnonzero(next(iter(explained.acts[0].values())).saliency).tolist() == [*range(8)]


@pytest.mark.parametrize("text", [" ", "so " * (MOST_WORDS + 1)], ids=["none", "too many"])
def test_the_number_of_words_is_limited(untrained, text):
    with pytest.raises(UserError, match=f"1 to {MOST_WORDS} words"):
        untrained(DESIGNS["2"]).explain([("A", text)])


def tags_of(html):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags


def data_of(html):
    return json.loads(re.search('id="data">(.*?)</script>', html)[1])


def test_the_page_is_small_and_in_one_piece(call):
    assert len(call.html.encode()) < 2_000_000
    assert not [tag for tag, its in tags_of(call.html) if {"src", "href"} & set(its)]
    ((tag, attributes),) = tags_of(call._repr_html_())
    assert (tag, attributes["srcdoc"]) == ("iframe", call.html)


def test_a_users_text_stays_text(untrained, call):
    text = '</script><img src=x> <!-- $title "&amp;'
    page = untrained(DESIGNS["2"]).explain([(text, text)], name=text)
    assert tags_of(page.html) == tags_of(call.html)
    assert data_of(page.html)["segments"][0]["speaker"] == text
    assert len(tags_of(page._repr_html_())) == 1


def test_loading_a_model_does_not_load_the_page():
    code = "import sys, lstm_da; lstm_da.load(); sys.exit('lstm_da.explain' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.fixture
def arguments(untrained, tmp_path):
    untrained(OWN["model4"]).save(weights := tmp_path / "own.npz")
    return "--out", tmp_path / "page.html", "--weights", weights, "--model", PROJECTS / "model4.py"


def words_on(page):
    return " ".join(word["text"] for word in data_of(page.read_text(encoding="utf-8"))["words"])


def test_the_command_writes_a_page_and_replaces_its_own(cli, arguments):
    assert cli("explain", CALL, *arguments)[:2] == (0, "")
    assert words_on(arguments[1]).startswith("so did you go camping last week no")
    assert cli("explain", CALL, *arguments, "--turns", "3").status == 0
    assert words_on(arguments[1]) == "oh really where did you go"


def test_the_command_takes_one_conversation_of_several(cli, refusal, arguments, tmp_path):
    (table := tmp_path / "calls.csv").write_text("conversation,speaker,text\nx,A,hi\ny,B,bye\n")
    assert "--conversation" in cli("explain", table, *arguments).err
    assert words_on(arguments[1]) == "hi"
    cli("explain", table, *arguments, "--conversation", "y")
    assert words_on(arguments[1]) == "bye"
    assert "no conversation 'z'" in refusal("explain", table, *arguments, "--conversation", "z")


@pytest.mark.parametrize("name", ["notes.txt", "model.npz", "index.html"])
def test_out_replaces_no_other_file(refusal, tmp_path, call, name):
    (other := tmp_path / name).write_text("<p>mine</p>")
    assert str(other) in refusal("explain", CALL, "--out", other)
    with pytest.raises(UserError, match=name):
        call.save(other)
    assert other.read_text() == "<p>mine</p>"


def test_a_long_file_is_refused_with_a_part_that_fits(refusal, arguments, tmp_path):
    (long := tmp_path / "long.txt").write_text(f"A: {'so ' * 100}\nB: {'no ' * 100}\n" * 3)
    message = refusal("explain", long, *arguments, "--turns", "1-9")
    assert str(long) in message and f"{MOST_WORDS} words" in message and "--turns 1-3" in message
    assert "its turns are 0-5" in refusal("explain", long, *arguments, "--turns", "6")
    assert not arguments[1].exists()


@pytest.mark.parametrize("cell", ["rnn", PROJECTS / "gru.py", PROJECTS / "peephole.py"])
def test_any_cell_shows_its_output(cell, untrained):
    explained = untrained(TINY.design("2", cell=cell)).explain(TURNS).explanation
    assert [values.shape for values in explained.values] == [(2, 1, len(explained.ends), 2)] * 4


def test_the_sliders_start_at_the_given_weights():
    W, U, b = np.split(np.arange(16.0).reshape(4, 4), [2, 3])
    assert data_of(one_bit_sliders(W, U, b[0]).html)["weights"] == [*map(list, [*W, *U, *b])]
    with pytest.raises(UserError, match="shapes"):
        one_bit_sliders(W.T, U, b[0])
    with pytest.raises(UserError, match="finite"):
        one_bit_sliders(W, U, b[0] * np.nan)


def test_a_unit_that_only_counts_the_words_of_a_turn_has_found_no_boundary(untrained):
    model = untrained(TINY._replace(hidden=4, layers=1).design("2"))
    W, U, b = layer_of(model.weights, "tagger.bilstm0")
    W[:], U[:], b[:] = 0, 0, 2
    page = model.explain(TURNS)
    assert not [unit for unit in page.explanation.units if "since" in unit.follows]
    assert "Words since the last boundary" in data_of(page.html)["missing"]


def test_the_page_of_another_cell_does_not_call_it_an_lstm(untrained):
    page = untrained(TINY.design("2", cell="rnn")).explain(TURNS)
    assert page.title == "Inside the model"
    assert "no gates" in data_of(page.html)["model"]
