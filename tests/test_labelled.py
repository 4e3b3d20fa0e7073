"""Labelled files as spreadsheets save them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstm_da.corpus.dialog import sizes
from lstm_da.corpus.labelled import read_labelled
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.spreadsheet import as_csv, read_table
from lstm_da.errors import UserError

CLEAN = 'conversation,speaker,text,act\nc,A,"Well, I’d like a café.",sd\nc,A,You?,qo\nc,B,No.,nn\n'
TABS = "conversation\tspeaker\ttext\tact\nc\tA\tWell, I’d like a café.\tsd\n"
TABS += "c\tA\tYou?\tqo\nc\tB\tNo.\tnn"
SAVED = {
    "as it is": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "UTF-16 with tabs": TABS.encode("utf-16"),
    "semicolons": ("sep=;\n" + TABS.replace("\t", ";")).encode(),
    "a speaker in lower case": CLEAN.replace("A,You", "a,You").encode(),
    "title": ("Our labels, week 2\n\n" + CLEAN).encode(),
    "empty and wordless rows": CLEAN.replace("qo\n", "qo\n,,,\n\nc,B,...,x\n").encode(),
    "other header": (
        " Act ,Notes,TEXT,Speaker,Conversation\n"
        'sd,x,"Well, I’d like a café.",A,c\nqo ,,You?,A,c\nnn,,No.,B,c,,\n'
    ).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(way, tmp_path):
    (tmp_path / "f.csv").write_bytes(SAVED[way])
    ((name, turns),) = read_labelled(tmp_path / "f.csv")
    assert name == "c"
    assert [
        (turn.speaker, [(" ".join(s.words), s.act) for s in turn.segments]) for turn in turns
    ] == [
        ("A", [("well i'd like a café", "sd"), ("you", "qo")]),
        ("B", [("no", "nn")]),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "c,B,well, yes,ny\n", "line 5: 5 cells under a header of 4"),
        (CLEAN + "c,B,yes,\n", "line 5: the act is missing"),
        (CLEAN + "c,B,yes\n", "line 5: the act is missing"),
        ("title\n" + CLEAN + "c,,yes,ny\n", "line 6: the speaker is missing"),
        (CLEAN + 'c,B,"yes,ny\nc,A,oh,b\n', "line 5: a double quote"),
        (CLEAN + "c,B,I do,Sd\n", "line 5: the act 'Sd' is spelt 'sd' on line 2"),
        (CLEAN.replace("act", "label"), "there is no column called act"),
        (CLEAN.replace("act", "act,Act"), "line 1: two columns are called act"),
        (CLEAN.split("\n")[0], "no row under the header"),
        ("", "is empty"),
        ("PK\3\4\0\0\0\1\0\0\0\0\7", "not a text file"),
    ],
)
def test_a_bad_file_is_named_with_its_line(content, message, tmp_path):
    (tmp_path / "f.csv").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=rf"f\.csv.*{message}"):
        read_labelled(tmp_path / "f.csv")


def test_rows_that_were_sorted_out_of_order_are_refused(tmp_path):
    (tmp_path / "f.csv").write_text("conversation,speaker,text,act,turn\nc,A,a,b,10\nc,B,b,sd,9\n")
    with pytest.raises(UserError, match="line 3: turn 9 comes after turn 10"):
        read_labelled(tmp_path / "f.csv")


def test_the_turn_column_parts_one_speakers_turns(tmp_path):
    rows = "conversation,speaker,text,act,turn\nc,A,a,x,0\nc,A,b,x,\nc,A,c,x,1\nc,,d,x,2\n"
    (tmp_path / "f.csv").write_text(rows)
    turns = read_labelled(tmp_path / "f.csv")[0].turns
    assert [turn.words for turn in turns] == [["a", "b"], ["c"], ["d"]]


@given(
    st.lists(
        st.text("a1=+-@',;\"\t\n é", min_size=1).filter(lambda s: s == s.strip() and '" ' not in s),
        min_size=1,
    )
)
def test_written_text_reads_back_unchanged_and_is_no_formula(texts):
    table = as_csv([("text", "n"), *((text, 1) for text in texts)])
    assert [row["text"] for _, row in read_table(table, "f", ["text", "n"])] == texts
    for text in texts:
        assert (f"\"'{text[0]}" in table) or text[0] not in "=+-@"


def test_one_file_is_split_by_conversation(tmp_path, refusal):
    def file_of(count):
        rows = "".join(f"c{n},A,hello,fp\n" for n in range(count))
        (tmp_path / "f.csv").write_text("conversation,speaker,text,act\n" + rows)
        return tmp_path / "f.csv"

    names = [[call.name for call in part] for part in load_corpus(file_of(4)).splits.values()]
    assert names == [["c0", "c1"], ["c2"], ["c3"]]
    assert "need a conversation each" in refusal("corpus", file_of(2))


def test_an_export_reads_back_and_overwrites_nothing(cli, refusal, practice, tmp_path):
    counts = json.loads(cli("corpus", "practice", "--json", "--export", tmp_path).out)
    assert counts["dev"] == sizes(practice.dev)
    assert load_corpus(tmp_path).splits == practice.splits
    assert "exists already" in refusal("corpus", "practice", "--export", tmp_path)


def test_the_practice_corpus_is_large_and_its_calls_differ(practice):
    calls = [call for part in practice.splits.values() for call in part]
    assert len({call.name for call in calls}) == len(calls) >= 30
    assert sizes(calls)["words"] >= 15_000
    long = [segment.words for call in calls for segment in call.segments if len(segment.words) > 7]
    assert len(set(long)) > 0.99 * len(long)


def test_an_accented_act_is_the_same_in_either_unicode_form(tmp_path):
    text = CLEAN.replace("sd", "r\u00e9ponse").replace("nn", "re\u0301ponse")
    (tmp_path / "f.csv").write_text(text, encoding="utf-8")
    (call,) = read_labelled(tmp_path / "f.csv")
    assert {segment.act for segment in call.segments} == {"réponse", "qo"}
