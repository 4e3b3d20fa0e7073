"""Transcripts in the layouts that people bring."""

import pytest

from lstm_da.errors import UserError
from lstm_da.transcripts.read import MEGABYTES, read_transcript

TURNS = [("Ann Roe", "Is the bus at 9:15? I forget."), ("Bo", "No, it’s later.")]
LAYOUTS = [
    "{who}: {said}\n",
    "{who}:{said}\n\n",
    "{who}:\n{said}\n",
    "{who}\n{said}\n\n",
    "{who}\n{said}\n",
    "{who}\t{said}\n",
    "**{who}:** {said}\n",
    "**{who}**: {said}\n",
    "**{who}**\n{said}\n",
    "- {who}: {said}\n",
    "05/03/2026, 10:01 - {who}: {said}\n",
    "10:01:02 From {who} to Everyone:\n\t{said}\n",
    "0:0:0.0 --> 0:0:2.340\n{who}\n{said}\n",
    "{who}: {said}\n00:05:00\n{who} stopped transcription\n",
    ">> {who}: {said}\n",
    "[{who}] {said}\n",
    "[00:01:02] {who}: {said}\n",
    "00:01:02 {who}: {said}\n",
    "{who} (01:02): {said}\n",
    "{who} [01:02]: {said}\n",
    "{who}: [01:02] {said}\n",
    "**{who}** (01:02): {said}\n",
    "{who}  0:03\n{said}\n\n",
    "[{who}] 10:02:33\n{said}\n\n",
    "00:01:02\n{who}\n{said}\n\n",
    "{who}\n00:01:02\n{said}\n\n",
    "{who}: [laughs] {said} (applause)\n[DOOR SLAMS]\n",
]
VTT, TIME = "WEBVTT\n\n", "00:00:01.000 --> 00:00:02.000\n"
SRT_TIME = TIME.replace(".", ",")
(_, ASKED), (_, TOLD) = TURNS
FILES = {
    "voices.vtt": f"{VTT}a-1\n{TIME}<v Ann Roe>Is the bus\nat&nbsp;9:15?</v>\n\nNOTE x\n\n"
    f"{TIME}I forget.\n\n{TIME}<v.loud Bo>No, it’s <i>later</i>.",
    "two in a cue.vtt": f"{VTT}{TIME}<v Ann Roe>{ASKED}</v><v Bo>{TOLD}",
    "names.srt": f"1\n{SRT_TIME}Ann Roe: Is the bus at\n\n2\n{SRT_TIME}9:15? I forget.\n"
    f"- Bo: {TOLD}\n",
    "captions.txt": f"{VTT}{TIME}Ann Roe: {ASKED}\n\n{TIME}Bo: {TOLD}",
    "merged cells.csv": f"Text;Speaker\nIs the bus at 9:15?;Ann Roe\nI forget.;\n;\n{TOLD};Bo",
    "other names.tsv": f"Name\tUtterance\nAnn Roe\t{ASKED}\nBo\t{TOLD}",
    "title.txt": f"Bus Talk\nDate: 3 May\n\nAnn Roe: Is the bus at 9:15?\n\nI forget.\nBo: {TOLD}",
}


@pytest.fixture
def turns_of(tmp_path):
    def read(text, name="talk.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        (turns,) = read_transcript(tmp_path / name).conversations.values()
        return turns

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_typed_layouts(layout, turns_of):
    assert turns_of("".join(layout.format(who=who, said=said) for who, said in TURNS)) == TURNS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_exported_files(name, encoding, turns_of):
    assert turns_of(FILES[name].replace("\n", "\r\n"), name, encoding) == TURNS


@pytest.mark.parametrize(
    "text",
    [
        "so where were we\nthe bit about the bus",
        "Okay\nSo where were we\nYes\nGo on",
        "Listen: the bus is late.\nI know.",
        "When shall we go?\n10:30 suits me.",
        "Meet me at 10:30\nSee https://example.org for the times",
        "We went out.\nIt rained.\nResult: wet feet.\nNever again.",
    ],
)
def test_with_no_speakers_each_line_is_a_turn_and_no_word_is_lost(text, turns_of):
    assert turns_of(text) == [("", line) for line in text.split("\n")]


@pytest.mark.parametrize(
    "line",
    ["Here is what I told the driver: wait.", "Remember: be early.", "driver: wait for me."],
)
def test_a_colon_in_speech_names_nobody(line, turns_of):
    first = "I ran all the way and shouted at the"
    assert turns_of(f"ANN: {first}\n{line}\nBO: Oh.") == [("ANN", f"{first} {line}"), ("BO", "Oh.")]


def test_captions_keep_numbers_signs_and_long_names(turns_of):
    who = "Dr. Ann de la Roe | Bus and Tram Co"
    cues = [f"{who}: It was", "2", "-5 degrees, cut&copy R&D"]
    srt = "".join(f"{n}\n{SRT_TIME}{cue}\n\n" for n, cue in enumerate(cues, start=1))
    assert turns_of(srt, "t.srt") == [(who, "It was 2 -5 degrees, cut&copy R&D")]


def test_a_recognisers_tsv_has_no_quoting(turns_of):
    assert turns_of('start\ttext\n0\t"Go," he said.\n3\t"No', "t.tsv") == [
        ("", '"Go," he said.'),
        ("", '"No'),
    ]


def test_speech_before_the_first_name_is_kept(turns_of):
    assert turns_of("Is this on?\nAnn: Yes.\nBo: Good.")[0] == ("", "Is this on?")


def test_scrolling_captions_give_each_word_once(turns_of):
    cues = [" \nis the<00:00:01.500><c> bus</c>", "is the bus\n ", "is the bus\nlate<c> again</c>"]
    assert turns_of(VTT + "\n\n".join(TIME + cue for cue in cues), "t.vtt") == [
        ("", "is the bus late again")
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.txt", " \n", "is empty"),
        ("t.txt", "[MUSIC]\n...", "no spoken words"),
        ("t.docx", "PK\3\4\24\0\0\0\10\0\0\0\1", "not a text file"),
        ("t.txt", '{"segments": []}', "this is JSON"),
        ("t.txt", "{\\rtf1 hello}", "this is RTF"),
        ("t.html", "<!DOCTYPE html><p>hello", "this is HTML"),
        ("t.csv", "a,b\n1,2", "no header row with the columns text"),
        ("t.csv", "speaker,text\nA,well, no", "line 2: 3 cells"),
        ("t.srt", "hello", "does not begin as WebVTT or SRT"),
        ("t.vtt", f"{VTT}{TIME}one\n\n00:03 --> soon\ntwo", "line 7: this text is in no cue"),
    ],
)
def test_a_wrong_file_gets_a_message(name, text, message, turns_of):
    with pytest.raises(UserError, match=message):
        turns_of(text, name)


def test_a_file_over_the_limit_is_refused(turns_of):
    with pytest.raises(UserError, match=f"limit of {MEGABYTES} MB"):
        turns_of("word " * (MEGABYTES * 200_000 + 1))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["ok £5", "so ½", "5 °C", "é"])
def test_a_short_file_keeps_its_characters(text, encoding, turns_of):
    assert turns_of(text, encoding=encoding) == [("", text)]
