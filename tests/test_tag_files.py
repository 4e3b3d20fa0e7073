"""`lstm-da tag` on files and folders, with a stand-in whose cuts and acts are known."""

import csv
import io
import json
import re
import shutil
import sys

import pytest

from lstm_da.corpus.acts import act_names
from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.corpus.labelled import read_labelled
from lstm_da.errors import UserError


class SentenceModel:
    """Cuts after each sentence, and takes one with a question mark for a question."""

    def tag(self, turns):
        return self.label([(who, re.split(r"(?<=[.?]) ", text)) for who, text in turns])

    def label(self, turns):
        return [
            TaggedSegment(
                number, who, text, act := "qy" if "?" in text else "sd", act_names()[act], 1
            )
            for number, (who, texts) in enumerate(turns)
            for text in texts
        ]

    def listen(self):
        return None


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("lstm_da.cli.tag.load", lambda weights, **own: SentenceModel())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.txt").write_text("Zoë: Is it late? I ran.\nBo: =2 minutes.\n", "utf-8")
    return tmp_path


@pytest.fixture
def tagged(cli, folder):
    def tag(name, text, *options):
        (folder / name).write_text(text, "utf-8")
        out = cli("tag", name, "--format", "jsonl", *options).out
        return [json.loads(line) for line in out.splitlines()]

    return tag


def cues(*texts):
    return "WEBVTT\n\n" + "\n\n".join(
        f"01:0{n}.250 --> 01:0{n + 1}.000\n{text}" for n, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    ("name", "text", "times"),
    [
        (
            "t.vtt",
            cues("Ann: Is it", "late? I ran.", "Bo: No."),
            [(60.25, 62), (61.25, 62), (62.25, 63)],
        ),
        (
            "t.vtt",
            cues("<u>Is</u> it?", "Is <u>it?</u>", "<u>It</u> is.", "It <u>is.</u>"),
            [(60.25, 62), (62.25, 64)],
        ),
        (
            "t.txt",
            "Ann  0:03\nLate? Yes.\n\nBo  1:00:04\nNo.",
            [(3, None), (3, None), (3604, None)],
        ),
        ("t.txt", "0:01\nIs it\n0:05\nlate? No.", [(1, None), (5, None)]),
        ("t.txt", "Ann:\t00:00:07\tLate?\nBo:\t00:01:09\tNo.", [(7, None), (69, None)]),
        ("t.txt", "1/2/25, 9:01 AM - Ann: Late?", [(None, None)]),
        ("t.json", '[{"startTime": 0, "endTime": 1.5, "body": "Late?"}]', [(0, 1.5)]),
        ("t.csv", "text,Start,End\nLate?,0:01,0:02", [("0:01", "0:02")]),
    ],
)
def test_segments_carry_the_times_of_their_cues(name, text, times, tagged):
    assert [(s.get("start"), s.get("end")) for s in tagged(name, text)] == times


def test_a_tables_other_columns_come_along_and_it_reads_back_as_labelled(cli, folder):
    rows = "Speaker,Text,Mood,Act,,start\nAnn,Is it,-1,x,a,1\n"
    rows += "Ann,late? I ran.,2,x,,2\nBo,No.,-0.50,y,=b,3"
    (folder / "t.csv").write_text(rows)
    cli("tag", "t.csv", "--out", "out.csv")
    header, *found = csv.reader(io.StringIO((folder / "out.csv").read_text("utf-8-sig")))
    assert header[7:] == ["start", "Mood", "input_Act", "5", "segment_number"]
    assert [row[7:] for row in found] == [
        ["1.0", "'-1; 2", "x", "a", "1"],
        ["2.0", "2", "x", "", "2"],
        ["3.0", "-0.50", "y", "'=b", "3"],
    ]
    assert [s.act for s in read_labelled(folder / "out.csv")[0].segments] == ["qy", "sd", "sd"]
    assert cli("tag", "out.csv", "--format", "csv").out == (folder / "out.csv").read_text(
        "utf-8-sig"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "speaker,text\nAnn,Late? I ran\nAnn,all the way\nBo,No."),
        ("t.txt", "Ann: Late? I ran\nAnn: all the way\nBo: No."),
        ("t.vtt", cues("Ann: Late?\nI ran", "all the way", "Bo: No.")),
    ],
)
def test_segmented_gives_each_row_one_act(name, text, tagged):
    found = [(s["turn"], s["text"]) for s in tagged(name, text, "--segmented")]
    assert found == [(0, "Late? I ran"), (0, "all the way"), (1, "No.")]


def test_a_table_that_was_sorted_is_read_in_spoken_order(cli, folder):
    (folder / "a.txt").write_text("Ann: One. Two? Three.\nBo: Four.")
    cli("tag", "talk.txt", "a.txt", "--out", "out.csv")
    spoken = read_labelled(folder / "out.csv")
    header, *rows = (folder / "out.csv").read_text("utf-8-sig").splitlines()
    (folder / "sorted.csv").write_text("\n".join([header, *rows[::-1]]))
    assert read_labelled(folder / "sorted.csv") == spoken
    assert cli("tag", "sorted.csv").out == cli("tag", "out.csv").out


@pytest.mark.parametrize(
    ("numbers", "result"),
    [
        (["1", "", "2"], "a b c"),
        (["1", "1", "2"], "a b c"),
        (["2", "1", '"1,5"'], "b c a"),
        (["2", "", "1"], "line 3: the table has been sorted"),
        (["1", "2", "1"], "line 4: an earlier row"),
        (["1", "x", "2"], "line 3: the segment_number 'x' is not a number"),
    ],
)
def test_a_row_put_in_by_hand_finds_its_place_or_is_refused(numbers, result, tmp_path):
    rows = [f"call,A,{word},sd,{number}" for word, number in zip("abc", numbers, strict=True)]
    (path := tmp_path / "t.csv").write_text(
        "\n".join(["conversation,speaker,text,act,segment_number", *rows])
    )
    try:
        found = " ".join(read_labelled(path)[0].turns[0].words)
    except UserError as error:
        found = str(error)
    assert result in found


@pytest.mark.parametrize("name", ["old.csv", "old.jsonl", "old.txt"])
def test_an_earlier_output_in_a_folder_is_passed_over(name, cli, folder):
    before = cli("tag", ".").out
    cli("tag", ".", "--out", name)
    _, out, err = cli("tag", ".")
    assert out == before and f"passed over {name!r}" in err


def test_a_turn_that_is_only_a_symbol_is_tagged(tagged):
    found = tagged("t.txt", "Ann: Six?\nBo: ❤\nAnn: Good.")
    assert [(s["turn"], s["text"]) for s in found] == [(0, "Six?"), (1, "❤"), (2, "Good.")]


def test_the_layout_can_be_named(cli, refusal, folder):
    (folder / "t.txt").write_text("Paris\nIs it far?\nLyon\nNot very.")
    assert "--layout above" in refusal("tag", "t.txt")
    assert cli("tag", "t.txt", "--layout", "above").out.startswith("Paris\n  ")


def test_segmented_takes_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ann: Late? I ran\nBo: No."))
    out = cli("tag", "--segmented", "--format", "jsonl").out
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["Late? I ran", "No."]


def test_a_folder_gives_each_conversation_a_name_of_its_own(cli, folder):
    (folder / "talk.vtt").write_text(cues("Hello. [MUSIC]"))
    (folder / "a.csv").write_text("dialogue_id,text\nd1,One.\nd2,Two.")
    (folder / "b.csv").write_text("dialogue_id,text\nd1,Three.")
    (folder / "talk.mp3").write_bytes(b"\0")
    (folder / ".hidden.txt").write_bytes(b"\0")
    for _ in range(2):  # the second run does not take the first one's result for a transcript
        status, out, err = cli("tag", ".", "talk.txt", "--out", "all.csv")
        assert (status, out) == (0, "")
        names = [conversation.name for conversation in read_labelled(folder / "all.csv")]
        assert names == ["a.csv: d1", "d2", "b.csv: d1", "talk.txt", "talk.vtt"]
    assert "passed over 'talk.mp3'\n" in err
    assert "talk.vtt: read as captions, layout none (no speakers); left out '[MUSIC]'\n" in err


@pytest.mark.parametrize(
    ("options", "start"),
    [
        (["o.CSV"], '\ufeff"conversation"'),
        (["o.html"], "<!doctype html>"),
        (["new/o.jsonl"], '{"turn": 0'),
        (["o.txt"], "Zoë\n"),
        (["o.txt", "--format", "jsonl"], '{"turn": 0'),
    ],
)
def test_out_takes_its_format_from_the_ending(options, start, cli, folder):
    cli("tag", "talk.txt", "--out", *options)
    assert (folder / options[0]).read_text("utf-8").startswith(start)


def test_out_accepts_a_copy_of_its_result_and_no_other_format(cli, refusal, folder):
    out = folder / "out.csv"
    cli("tag", "talk.txt", "--out", out)
    shutil.copy(out, copy := folder / "copy.csv")
    assert cli("tag", "talk.txt", "--out", copy).status == 0  # it would not change
    assert "is not tagged html" in refusal("tag", "talk.txt", "--out", out, "--format", "html")


@pytest.mark.parametrize("ending", ["csv", "txt", "jsonl"])
def test_an_output_that_would_change_needs_force(ending, cli, folder):
    out = folder / f"out.{ending}"
    cli("tag", "talk.txt", "--out", out)
    fresh = out.read_bytes()
    out.write_bytes(edited := fresh + b"my note\n")
    status, _, err = cli("tag", "talk.txt", "--out", out)
    assert (status, out.read_bytes()) == (1, edited) and "--force" in err
    assert cli("tag", "talk.txt", "--out", out, "--force").status == 0
    assert out.read_bytes() == fresh


def test_a_page_replaces_an_earlier_page(cli, folder):
    cli("tag", "talk.txt", "--out", "o.html")
    (folder / "talk.txt").write_text("Ann: Something new.")
    assert cli("tag", "talk.txt", "--out", "o.html").status == 0
    assert "Something new" in (folder / "o.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["talk.txt", "--out", "talk.txt"], "this is an input"),
        ([".", "--out", "talk.txt", "--force"], "is not tagged text"),
        (["talk.txt", "--out", "o.xlsx"], "or give --format"),
        (["talk.txt", "--out", "empty", "--format", "csv"], "is a folder"),
        (["talk.txt", "bad.srt", "--out", "o.csv"], "bad.srt, line 1"),
        (["talk.txt", "absent.txt"], "absent.txt: No such file"),
        (["talk.txt", "-"], "standard input"),
        (["empty"], "no file in this folder"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_no_file(arguments, message, cli, folder):
    (folder / "empty").mkdir()
    (folder / "bad.srt").write_text("hello")
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    status, out, err = cli("tag", *arguments)
    assert (status, out) == (1, "")
    assert message in err.splitlines()[-1]
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before
