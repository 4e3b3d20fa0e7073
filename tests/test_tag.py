"""The bundled model at work."""

import csv
import io
import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lstm_da
from lstm_da.tagging.listener import LONGEST
from lstm_da.trained_model import BUNDLED

MODEL = lstm_da.load()
TALK = [("A", "okay so did you find the place"), ("B", "yes we did it was easy"), ("A", "oh good")]


def test_the_bundled_model_is_small_and_good(cli):
    assert BUNDLED.stat().st_size <= 8 * 10**6
    plain, punctuated = (
        json.loads(cli("evaluate", "--json", *t).out) for t in ([], ["--text", "punctuated"])
    )
    assert plain["accuracy"] > 70
    assert punctuated["strict"]["joint"] < plain["strict"]["joint"] < 60


def test_it_hears_a_question_and_its_answer():
    acts = [(segment.speaker, segment.act) for segment in MODEL.tag(TALK)]
    assert acts.index(("A", "qy")) + 1 == acts.index(("B", "ny"))


def test_case_and_curly_apostrophes_change_nothing_but_the_text():
    loud, plain = (
        MODEL.tag([("A", text)]) for text in ("I DON’T KNOW DO YOU", "i don't know do you")
    )
    assert [segment[3:] for segment in loud] == [segment[3:] for segment in plain]
    assert " ".join(segment.text for segment in loud) == "I DON’T KNOW DO YOU"


@given(
    st.lists(
        st.sampled_from(
            [
                "Yeah,",
                "I’d",
                "“so",
                "zyzzyva",
                "no.",
                "—",
                "naïve?",
                "$5",
                "ann.lee@example.org",
                "yes/no",
                "你好",
            ]
        )
    )
)
def test_every_word_comes_back_once_as_it_was_written(pieces):
    text = " ".join(pieces)
    back = " ".join(segment.text for segment in MODEL.tag([("A", text)]))
    assert back == text


def test_a_long_monologue_is_read_in_pieces_and_loses_nothing(practice, monkeypatch):
    words = [word for call in practice.test for turn in call.turns for word in turn.words][:1600]
    listener, read = MODEL.listen(), []
    predict = listener._predict
    monkeypatch.setattr(
        listener, "_predict", lambda turns: read.extend(turns.lengths) or predict(turns)
    )
    segments = listener.hear("A", " ".join(words))
    assert " ".join(segment.text for segment in segments).split() == words
    assert max(read) == LONGEST
    assert len(listener.memory) == MODEL.design.history


def test_the_command_answers_each_line_before_it_gets_the_next():
    command = [sys.executable, "-m", "lstm_da", "tag", "-", "--format", "jsonl"]
    expected = MODEL.tag(TALK)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as live:
        for number, (speaker, text) in enumerate(TALK):
            print(f"{speaker}: {text}\n", file=live.stdin, flush=True)
            for segment in (segment for segment in expected if segment.turn == number):
                assert json.loads(live.stdout.readline()) == segment._asdict()
    assert live.returncode == 0


@pytest.mark.parametrize(
    ("given", "message"), [("", "no spoken words"), ("a\0b", "not UTF-8 text")]
)
def test_a_bad_stream_gets_one_message(given, message, refusal, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(given))
    assert message in refusal("tag", "-")


def test_csv_stays_text_and_reads_back_unchanged(cli, tmp_path):
    (tmp_path / "t.csv").write_text('speaker,text\n@bo,"=SUM(1, 2)"\nAnn,"he said ""no""; fine"\n')
    out = cli("tag", tmp_path / "t.csv", "--format", "csv").out
    assert list(csv.reader(io.StringIO(out)))[1][1] == "'@bo"
    assert not any(
        cell.startswith(("=", "@")) for row in csv.reader(io.StringIO(out)) for cell in row
    )
    (tmp_path / "t.csv").write_text(out)
    assert cli("tag", tmp_path / "t.csv", "--format", "csv").out == out


def test_tagging_a_labelled_file_scores_as_evaluate_does(cli, small_folder, tmp_path):
    reference = small_folder / "test.csv"
    (tmp_path / "out.csv").write_text(cli("tag", reference, "--format", "csv").out)
    scored = cli("score", reference, tmp_path / "out.csv", "--json").out
    evaluated = cli("evaluate", "--corpus", small_folder, "--text", "punctuated", "--json").out
    assert json.loads(scored)["strict"] == json.loads(evaluated)["strict"]


def test_text_stays_text_in_a_page_and_a_terminal(cli, tmp_path):
    rows = "conversation,speaker,text\n<i>c,<b>A,<script>alert(1)</script> &amp; \x1b[2J so\n"
    (tmp_path / "t.csv").write_text(rows)
    tags, shown, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = shown.append
    parser.feed(cli("tag", tmp_path / "t.csv", "--format", "html").out)
    assert not tags & {"i", "script"}
    assert all(text in "".join(shown) for text in ("<b>A", "<i>c", "&amp;", "<script>"))
    assert "\x1b" not in cli("tag", tmp_path / "t.csv").out
