"""From written turns to segments: sentence ends, quotations, batches and the forms of a turn."""

import json
from itertools import accumulate
from pathlib import Path

import pytest

import lstm_da
from lstm_da.corpus.sentences import CUT, NO_CUT, OPEN, settled_cuts
from lstm_da.corpus.tokens import tokenise
from lstm_da.files import DATA
from lstm_da.tagging import listener

MODEL = lstm_da.load()
FLUENT = [line.split(": ", 1) for line in (DATA / "fluent.txt").read_text().splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good idea! Any objections? None. Fine", ".|.|||"),
        ("Ask Dr. Ruiz, or Mrs. A. Lee", ".x..xx|"),
        ("See J. R. Moss on Elm St. It is near", ".xx...|..|"),
        ("At 5 p.m. today, or 6 p.m. We can wait", "..x...|..|"),
        ("So do I. Tom left", "..|.|"),
        ("So... maybe… or . . . not", "...|"),
        ('"Why?" she asked. "Go." Then', "..|||"),
        ("yes/no at example.org", "x..x|"),
    ],
)
def test_what_the_text_settles(text, expected):
    assert settled_cuts(text) == [{"|": CUT, ".": OPEN, "x": NO_CUT}[sign] for sign in expected]


@pytest.mark.parametrize(
    "weights", ["bundled", "format_1/model.npz", "format_2/single_step.npz"], ids=str
)
def test_every_model_keeps_to_what_is_settled(weights):
    model = lstm_da.load(weights if weights == "bundled" else Path(__file__).parent / weights)
    text = "That's a good idea! Any objections? Mr. Lee and Dr. Okay/Yeah do. Yeah. " * 45
    stops = set(accumulate(len(tokenise(s.text)[0]) for s in model.tag([("A", text)])))
    settled = dict(enumerate(settled_cuts(text), start=1))
    assert len(settled) > listener.LONGEST
    assert {settled[stop] for stop in stops} <= {CUT, OPEN}
    assert {settled[word] for word in settled.keys() - stops} == {NO_CUT, OPEN}


def test_fluent_speech_is_not_taken_for_quotation_but_reported_speech_is():
    acts = [segment.act for segment in MODEL.tag(FLUENT)]
    assert acts.count("^q") < 0.02 * len(acts)
    story = "So my dad came in and he said, you can't stay here. Get a job. I don't want you here."
    assert "^q" in [segment.act for segment in MODEL.tag([("A", story)])]


def test_a_whole_conversation_gets_the_answers_of_live_use(practice, monkeypatch):
    monkeypatch.setattr(listener, "BATCH", 300)
    monologue = " ".join(word for turn in practice.test[0].turns * 3 for word in turn.words)[:3000]
    turns = [(t.speaker, " ".join(t.words)) for t in practice.test[1].turns]
    turns += [("A", "..."), ("A", monologue), *FLUENT[-4:], ("Guide", "Okay?")]
    live = MODEL.listen()
    heard, whole = [s for turn in turns for s in live.hear(*turn)], MODEL.tag(turns)
    assert [s[:5] for s in whole] == [s[:5] for s in heard]
    assert [s.confidence for s in whole] == pytest.approx([s.confidence for s in heard], abs=2e-4)


def test_given_segments_get_one_act_each():
    rows = ["Hi. Do you have a dog", "...", "or"], ["yes", "so " * 600]
    labelled = MODEL.label([("A", rows[0]), ("A", []), ("B", rows[1])])
    assert [(s.turn, s.text) for s in labelled] == [(0, rows[0][0]), (0, "or")] + [
        (2, text) for text in rows[1]
    ]
    tagged = MODEL.tag([("A", "do you have a dog"), ("B", "yes")])
    assert MODEL.label([("A", ["do you have a dog"]), ("B", ["yes"])]) == tagged


def test_dicts_and_numbered_speakers_are_as_good_as_named_pairs():
    texts = ["we went there", "and it was fine", "yeah"]
    named = MODEL.tag(zip("001", texts, strict=True))
    assert MODEL.tag(zip([0, 0, 1], texts, strict=True)) == named
    assert MODEL.tag({"text": t, "speaker": n // 2} for n, t in enumerate(texts)) == named


@pytest.mark.parametrize(
    "turns", ["hello", {"A": "hi", "B": "yo"}, [{"who": "A", "says": "hi"}], [("A", 3)], [("hi",)]]
)
def test_any_other_form_is_refused(turns):
    with pytest.raises(TypeError, match="a turn is a pair"):
        MODEL.tag(turns)


def test_the_version_is_printed(cli, capsys):
    with pytest.raises(SystemExit):
        cli("--version")
    assert capsys.readouterr().out.startswith("lstm-da 0.")


def test_the_command_labels_rows_that_are_already_cut(cli, tmp_path):
    (tmp_path / "cut.csv").write_text(
        "speaker,text\nA,Hi. Do you have a dog?\nB,Yes.\nB,He is old."
    )
    rows = cli("tag", tmp_path / "cut.csv", "--segmented", "--format", "jsonl").out.splitlines()
    found = [(row["text"], row["act"]) for row in map(json.loads, rows)]
    assert found == [("Hi. Do you have a dog?", "qy"), ("Yes.", "ny"), ("He is old.", "sd")]
