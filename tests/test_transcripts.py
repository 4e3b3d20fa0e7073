"""Transcripts in the layouts that people bring."""

import csv
import io
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lstm_da.errors import UserError
from lstm_da.tagging.transcripts.read import MEGABYTES, follow_lines, read_transcript

TURNS = [("Ann Roe", "Is the bus at 9:15? I forget."), ("Bo", "No, it’s later.")]
LAYOUTS = [
    "{who}: {said}\n",
    "{who}:{said}\n\n",
    "{who}:\n{said}\n",
    "{who}\n{said}\n\n",
    "{who}\t{said}\n",
    "**{who}:** {said}\n",
    "**{who}**: {said}\n",
    "**{who}**\n{said}\n",
    "- {who}: {said}\n",
    "05/03/2026, 10:01 - {who}: {said}\n",
    "10:01:02 From {who} to Everyone:\n\t{said}\n",
    "0:0:0.0 --> 0:0:2.340\n{who}\n{said}\n",
    "{who}   0:03\n{said}\n\n{who} stopped transcription\n\n",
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
    "({who}) {said}\n",
    "<{who}> {said}\n",
    "[{who}]: {said}\n",
    "[{who}]\n{said}\n\n",
    "7. {who}: {said}\n",
    "{who}:\t00:00:09\t{said}\n\n",
    "00:00:09\t{who}\t{said}\n",
    "{who} [00:01:02] {said}\n",
    "{who} (01:02):\n{said}\n\n",
    "{who}  10:02 AM\n{said}\n",
    "[00:00:01.230] - {who}\n{said}\n\n",
    "00:00:01:12 - 00:00:05:00\n{who}\n{said}\n\n",
    "[00:01.000 --> 00:02.000]  {who}: {said}\n",
    "[12/31/25, 9:01:02\u202fPM] {who}: {said}\n",
    "10:01:02\t From  {who} : {said}\n",
    "{who}\n1 minute 4 seconds1:04\n{who} 1 minute 4 seconds\n{said}\n\n",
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


@pytest.fixture(scope="module")
def turns_of(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("transcripts")

    def read(text, name="talk.txt", encoding="utf-8", layout=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        conversations, _, _ = read_transcript(tmp_path / name, layout)
        turns = [turn for its_turns in conversations.values() for turn in its_turns]
        return [(turn[0].speaker, " ".join(row.text for row in turn)) for turn in turns]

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
        "Where to?\nLyon\nWith whom?\nMum\nFor how long?",
        "When?\n10:30\nOr later?\n11:00",
        "1984. What a year.\n2001. Another.",
        "How long?\nAbout 5 minutes\nAnd back?\n10 minutes",
        "[so you said]\n(more or less) yes",
        "so we went\nyeah\nand it rained\nuh-huh\nall day\nyeah\nand all night\nuh-huh\nso",
        "How was the trip\nOkay\nWe went by bus\nYeah\nIt was late\nOkay\nVery late\nYeah\nSo",
        "[door creaks]\n(in French) Hello.\n(softly) Hi.\nCome in.\nSit down.",
        "My advice: Leave early.\nBuses are late.\nThe result: You wait.",
        "Well - I think so\nNo - not at all",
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
        ("t.zip", "PK\3\4\24\0\0\0\10\0\0\0\1", "not a text file"),
        ("t.txt", '{"tickets": [{"price": 2}]}', "this is JSON, but not segments"),
        ("t.json", '[{"text": "a"}, {"text": ["b"]}]', "this is JSON, but not segments"),
        ("t.json", "[" * 9000 + "]" * 9000, "this is JSON, but not segments"),
        ("t.jsonl", '{"text": "a"}\n{"text": "b}', "line 2: broken JSON"),
        ("t.txt", ";; a comment\nbus A ann 0.00 1.25 is it late", "this is NIST's STM"),
        ("t.txt", "bus 1 0.00 0.25 is 0.9", "this is NIST's STM, CTM"),
        ("t.txt", "@UTF8\n@Begin\n*CHI:\tbus", "this is CHILDES CHAT"),
        ("t.txt", "[Script Info]\nTitle: bus", "this is SubStation Alpha"),
        ("t.TextGrid", "xmin = 0", "this is a Praat TextGrid"),
        ("t.xlsx", "PK\3\4", "this is a workbook"),
        ("t.docx", "PK\3\4", "this is a word processor's document"),
        ("t.txt", "{\\rtf1 hello}", "this is RTF"),
        ("t.html", "<!DOCTYPE html><p>hello", "this is HTML"),
        ("t.txt", "Ann,is it late\nBo,no\nAnn,good", "line 1: .* looks like a row of a table"),
        ("t.txt", '0;"is it, Bo"\n1;no\n0;good', "line 1: .* looks like a row of a table"),
        ("t.csv", "a,b\n1,2", "no header row with the columns text"),
        ("t.csv", "speaker,text\nA,well, no", "line 2: 3 cells"),
        ("t.srt", "hello", "line 1: a cue needs times"),
        ("t.vtt", f"{VTT}{TIME}one\n\n00:03 --> soon\ntwo", "line 6: a cue needs times"),
    ],
)
def test_a_wrong_file_gets_a_message(name, text, message, turns_of):
    with pytest.raises(UserError, match=message):
        turns_of(text, name)


@pytest.mark.parametrize("text", ["Well, it is\nWell, no", "yes,it is\nno,it is not"])
def test_commas_in_speech_make_no_table(text, turns_of):
    assert turns_of(text, "t.txt") == [("", line) for line in text.split("\n")]


def test_a_file_over_the_limit_is_refused(turns_of):
    with pytest.raises(UserError, match=f"limit of {MEGABYTES} MB"):
        turns_of("word " * (MEGABYTES * 200_000 + 1))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["ok £5", "so ½", "5 °C", "é"])
def test_a_short_file_keeps_its_characters(text, encoding, turns_of):
    assert turns_of(text, encoding=encoding) == [("", text)]


def captions(cues, kind="srt"):
    """A file whose cues last a second each."""
    times = [f"00:{n // 60:02}:{n % 60:02}.000" for n in range(len(cues) + 1)]
    blocks = [f"{times[n]} --> {times[n + 1]}\n{cue}\n\n" for n, cue in enumerate(cues)]
    if kind == "vtt":
        return VTT + "".join(blocks)
    return "".join(f"{n}\n{block.replace('.000', ',000')}" for n, block in enumerate(blocks, 1))


def table(turns):
    csv.writer(file := io.StringIO()).writerows([("Speaker ID", "Utterance"), *turns])
    return file.getvalue()


def typed(layout):
    return lambda turns: "".join(layout.format(who=who, said=said) for who, said in turns)


# With no space after its colon, "Speaker 2:10:30" can be read in two ways.
WRITERS = [("t.txt", typed(layout)) for layout in LAYOUTS if ":{said}" not in layout] + [
    ("t.srt", lambda turns: captions([f"{who}: {said}" for who, said in turns])),
    ("t.vtt", lambda turns: captions([f"{who}: {said}" for who, said in turns], "vtt")),
    ("t.vtt", lambda turns: captions([f"<v {who}>{said}</v>" for who, said in turns], "vtt")),
    ("t.csv", table),
    (
        "t.json",
        lambda turns: json.dumps({"segments": [{"speaker": w, "body": s} for w, s in turns]}),
    ),
    ("t.jsonl", lambda turns: "\n".join(json.dumps({"name": w, "text": s}) for w, s in turns)),
]
NAMES = (
    "You|So Yeon|Well|No|ann roe|Dr. O'Day|Roe, Ann|Bo (he/him)|SPEAKER_01|Speaker 2|Zoë|李明|Date"
    "|Bo's iPhone|+44 20 7946 0000|Music Teacher"
).split("|")
WORDS = (
    "1984.|3)|No.|no|Paris|Yes|10:30|Monday 10:30|(a drummer)|[to the bus]|[the music]|-5|R&D|=2"
    '|so|Really?|"Go,"|I said: wait|started transcription|5 minutes|https://example.org|NOTE|Ann'
).split("|")


@st.composite
def conversations(draw):
    """Two to four people speak in turn, at least twice each."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    said = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
    return [(name, draw(said)) for name in names * draw(st.integers(2, 3))]


@settings(max_examples=20, phases=[Phase.generate])  # shrinking through every layout is slow
@given(conversations())
def test_any_conversation_comes_back_from_every_layout(turns_of, turns):
    for name, write in WRITERS:
        assert turns_of(write(turns), name) == turns, write(turns)


@pytest.mark.parametrize(
    ("name", "said"), [*((name, "yes it is") for name in NAMES), ("man at the back", "Yes.")]
)
def test_one_line_is_enough_to_make_a_speaker(name, said, turns_of):
    turns = [("Ann", "Is it late? I wonder"), (name, said), ("Ann", "Oh. Thanks.")]
    assert turns_of(typed("{who}: {said}\n")(turns)) == turns


@pytest.mark.parametrize(
    "paragraph", ["Remember: buses are late.", "What I told him was this: Wait.", "- 2 tickets"]
)
def test_a_paragraph_with_no_name_goes_on_with_the_turn(paragraph, turns_of):
    text = f"Ann: Hello.\n\nSo I ran.\n\n{paragraph}\n\nBo: Oh.\n\nAnn: Yes."
    assert turns_of(text)[0] == ("Ann", f"Hello. So I ran. {paragraph}")


ASKED_AND_TOLD = [("Ann Roe", "Is it late?"), ("Bo", "No."), ("Ann Roe", "Good.")]
EXPORTS = {
    "a title, and times between the turns": "Buses - Transcript\nAttendees\nAnn Roe, Bo\n"
    "This editable transcript was computer generated and might contain errors.\n00:00:00\n \n"
    "Ann Roe: Is it late?\nBo: No.\n\n00:05:00\n\nAnn Roe: Good.\nMeeting ended after 00:05:09 👋",
    "keywords above, and a credit below": "Bus talk\nSUMMARY KEYWORDS\nbus, late\nSPEAKERS\n"
    "Ann Roe, Bo\n\nAnn Roe  0:00\nIs it late?\n\nBo  0:02\nNo.\n\nAnn Roe  0:03\nGood.\n\n"
    "Transcribed by https://example.org",
    "initials, and every name twice": "AR\nAnn Roe\n0 minutes 1 second0:01\n"
    "Ann Roe 0 minutes 1 second\nIs it\nAnn Roe 0 minutes 2 seconds\nlate?\nBO\n\nBo\n"
    "0 minutes 4 seconds0:04\nBo 0 minutes 4 seconds\nNo.\nAR\n\nAnn Roe\n1 minute1:00\n"
    "Ann Roe 1 minute\nGood.",
    "a chat with notices": "31.12.25, 21:00 - Bo added you\n31.12.25, 21:01 - Ann Roe: Is it\n"
    "late?\n31.12.25, 21:02 - Bo: <Media omitted>\n31.12.25, 21:02 - Bo: No.\n"
    "\u200e[31.12.25, 21:03:00] Bo: \u200eimage omitted\n31.12.25, 21:04 - Ann Roe: Good.",
    "a header": "Interview 4\nInterviewer: Ann Roe\nPlace: Leeds\n\nAnn Roe: Is it late?\nBo: No.\n"
    "Ann Roe: Good.",
    "a time inside a turn": "Ann Roe  0:01\nIs it\n\n0:09\nlate?\n\nBo  0:12\nNo.\n\n"
    "Ann Roe  0:14\nGood.",
    "names as paragraphs": "Ann Roe\n\nIs it late?\n\nBo\n\nNo.\n\nAnn Roe\n\nGood.",
    "names and words line by line": "Ann Roe\nIs it late?\nBo\nNo.\nAnn Roe\nGood.",
    "a header from Teams, and its notices": "Bus club-Meeting Recording\n\n2 May 2026, 09:15am\n"
    "3m 2s\n\nann roe started transcription\n\nAnn Roe   0:04\nIs it late?\n\n"
    "Dr. Cy Dow joined the meeting\n\nBo   0:09\nNo.\n\nAnn Roe   1:00\nGood.",
    "Markdown from Meet": "# Bus club - Transcript\n\n### 00:00:00\n\n**Ann Roe:** Is it late\\?\n"
    "**Bo:** No\\.\n\n### 00:01:00\n\n**Ann Roe:** Good.\n\n### Transcription ended after 00:01:09",
    "show notes": "We talk about buses.\n\n**Links:**\n\n- Bo: [site](https://example.org)\n\n"
    "## Transcript\n\n**Ann Roe:** Is it late?\n\n**Bo:** No.\n\n**Ann Roe:** Good.",
    "WebVTT as its specification allows": f"{VTT}STYLE\n::cue {{}}\n\n{TIME}<v\tAnn Roe>Is it "
    f"<ruby>late<rt>layt</rt></ruby>?\n\n{TIME}\nNOTE hm\n\n{TIME} \n<v Bo><em>No</em>.\n"
    f"{TIME}<v Ann Roe><lang en>Good.",
    "a header whose fields are the speakers": "Ann Roe: driver\nBo: passenger\nDate: 3 May\n\n"
    "Ann Roe: Is it late?\n\n## Later\n\nBo: No.\nAnn Roe: Good.",
    "a pane from Teams with no blank lines": "AR\nAnn Roe\n0 minutes 1 second0:01\n"
    "Ann Roe 0 minutes 1 second\nIs it late?\nB\nBo\n0 minutes 4 seconds0:04\n"
    "Bo 0 minutes 4 seconds\nNo.\nAR\nAnn Roe\n1 minute1:00\nAnn Roe 1 minute\nGood.",
    "times of day under the names": "Ann Roe\n9:02 AM\nIs it late?\n\nBo\n9:03 AM\nNo.\n\n"
    "Ann Roe\n9:03 AM\nGood.",
    "lines numbered on each page": "Page 1\n1 Ann Roe: Is it\n2 late?\n3\nPage 2\n1 Bo: No.\n"
    "2 Ann Roe: Good.",
    "dashes": "Ann Roe - Is it late?\nBo - No.\nAnn Roe - Good.",
    "numbered lines": "1 Ann Roe: Is it\n2 late?\n3 Bo: No.\n4 Ann Roe: Good.",
    "captions with whole seconds and no blank lines": "1\n00:00:01 --> 00:00:02\n"
    "Ann Roe: Is it late?\n2\n00:00:02 --> 00:00:03\nBo: No.\nAnn Roe: Good.",
    "SBV": "0:00:01.000,0:00:02.000\n>> Ann Roe: Is it late?\n\n0:00:02.000,0:00:03.000\n"
    ">> Bo: No.\n>> Ann Roe: Good.",
    "a table under a title": "Transcript\n\nStart Time\tspeaker_id\tSpeaker Name\tText\n"
    "0\t1\tAnn Roe\tIs it late?\n1\t2\tBo\t[laughs] No.\n2\t2\tBo\t(pause)\n3\t1\tAnn Roe\tGood.",
    "JSON with its words as well": json.dumps(
        {
            "text": "Is it late? No. Good.",
            "words": [{"text": "Is"}],
            "results": {"utterances": [{"speaker": w, "transcript": s} for w, s in ASKED_AND_TOLD]},
        },
        indent=1,
    ),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_only_the_speech_of_an_export_is_read(kind, turns_of):
    assert turns_of(EXPORTS[kind]) == ASKED_AND_TOLD


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "0:00\nOkay\n0:02\nthe bus\n0:04\nRight\n0:05\nis late"),
        ("t.txt", "0:000 secondsOkay the bus\n0:1111 secondsRight is late"),
        (
            "t.json",
            json.dumps(
                [{"timestamp": [0, 1], "text": t} for t in ("Okay the bus", "Right is late")]
            ),
        ),
        ("t.txt", "0:00 Okay\n0:02 the bus\n0:04 Right is late"),
        ("t.txt", "[0.00s -> 1.50s] Okay the bus\n[1.50s -> 2.00s] Right is late"),
        ("t.tsv", "start\tend\ttext\n0\t900\tOkay the bus\n900\t1500\tRight is late"),
        ("t.srt", captions(["Okay", "the bus", "Right", "is late"])),
    ],
)
def test_timed_lines_are_joined_as_cues_are(name, text, turns_of):
    assert turns_of(text, name) == [("", "Okay the bus Right is late")]


@pytest.mark.parametrize(
    "cues",
    [
        ["\nno no not", "no no not\n", "no no not\nthe bus", "the bus", "the bus\nthe bus"],
        ["no no", "no no\nnot", "no no\nnot\nthe bus", "not\nthe bus\nthe bus"],
        ["no", "no no", "no no not", "no no not the", "no no not the bus", "the bus"],
        ["<u>no</u>", "<u>no</u> not", "no <u>not</u>", *["<u>the</u> bus", "the <u>bus</u>"] * 2],
    ],
)
def test_captions_that_scroll_grow_or_highlight_keep_the_speakers_own_repeats(cues, turns_of):
    assert turns_of(captions(cues), "t.srt") == [("", "no no not the bus the bus")]


@pytest.mark.parametrize(
    "cues",
    [["No.", "No."], ["No.", "No.", "No. Stop."], ["I do not know."] * 3, ["go on", "go on then"]],
)
def test_repeats_stay_in_captions_that_do_not_scroll(cues, turns_of):
    assert turns_of(captions(cues), "t.srt") == [("", " ".join(cues))]


def test_a_dash_in_captions_is_another_speaker(turns_of):
    assert turns_of(captions(["- Late?\n-No,", "on time."])) == [
        ("", "Late?"),
        ("", "No, on time."),
    ]


@pytest.mark.parametrize(
    "note", ["[MUSIC]", "(audience laughing)", "[inaudible 00:01:02]", "[Clears throat]", "♪"]
)
def test_a_sound_is_left_out_and_named(note, tmp_path):
    (tmp_path / "t.txt").write_text(f"Bus Talk\nAnn: so {note} late {note}.\nBo: oh", "utf-8")
    conversations, layout, left_out = read_transcript(tmp_path / "t.txt")
    assert conversations["t"][0][0].text == "so late."
    assert (layout, left_out) == ("layout colon (Ann: hello)", ["Bus Talk", note, note])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "Dialogue_ID,speaker,text\nx,A,one\ny,A,two\nx,B,three"),
        (
            "t.json",
            '[{"id": "x", "turns": [{"speaker": 0, "text": "one"},'
            '{"speaker": 1, "text": "three"}]},'
            '{"dialogue_id": "y", "turns": [{"speaker": 0, "text": "two"}]}]',
        ),
    ],
)
def test_records_can_hold_several_conversations(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    found = read_transcript(tmp_path / name)[0]
    texts = {name: [turn[0].text for turn in turns] for name, turns in found.items()}
    assert texts == {"x": ["one", "three"], "y": ["two"]}


@pytest.mark.parametrize("name", ["t.txt", "t.vtt"])
@pytest.mark.parametrize("run", [" ", " \t", "[", "(", "<v ", "<i", "*", "1", "1:", "&", "\n"])
def test_a_long_run_of_one_thing_is_read(run, name, turns_of):
    """At this length, a pattern that searched the run again from each place would not finish."""
    text = f"Ann: so{run * 100_000} late\nBo: oh"
    turns = turns_of(captions([text], "vtt") if name == "t.vtt" else text, name)
    assert turns[0][1].endswith(" late")
    assert turns[1] == ("Bo", "oh")


def test_a_stream_is_read_a_line_at_a_time():
    lines = "You: 1984. (a drummer)\nBo:\n[laughs]\nno\nHere is the thing: it went\n[00:03] Ann: oh"
    assert list(follow_lines(io.StringIO(lines))) == [
        ("You", "1984. (a drummer)"),
        ("Bo", "no"),
        ("", "Here is the thing: it went"),
        ("Ann", "oh"),
    ]


@pytest.mark.parametrize("rest", ["", " suits me"])
def test_times_that_people_say_are_speech(rest, turns_of):
    turns = [("Ann", f"10:30{rest}"), ("Bo", f"11:00{rest}"), ("Ann", f"11:30{rest}")]
    assert turns_of(typed("{who}: {said}\n")(turns)) == turns


def test_questions_and_answers_in_court(turns_of):
    turns = turns_of("Q. When?\nMR. ROE: Objection.\nA. 1984.")
    assert turns == [("Q", "When?"), ("MR. ROE", "Objection."), ("A", "1984.")]


@pytest.mark.parametrize("text", ["speaker,text\nAnn,Hello.", captions(["Ann: Hello."])])
def test_a_title_above_a_table_or_captions_is_named(text, tmp_path):
    (tmp_path / "t.txt").write_text(f"Bus Talk\n\n{text}")
    assert read_transcript(tmp_path / "t.txt")[2] == ["Bus Talk"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "**Host:** Welcome.\n\nAnd more: lots.\n\n**Guest:** Thanks.\n\n**Host:** Sure.",
            "And more",
        ),
        ("Yes\nI think so.\nNo\nNot at all.", "Yes"),
    ],
)
def test_in_doubt_a_label_is_speech(text, kept, tmp_path):
    (tmp_path / "talk.txt").write_text(text)
    (turns,) = read_transcript(tmp_path / "talk.txt")[0].values()
    assert kept in " ".join(row.text for turn in turns for row in turn)


@pytest.mark.parametrize("second", ["Author", "Guest"])
def test_a_labelled_line_is_not_taken_for_a_title(second, turns_of):
    turns = [("Chair", "Good evening all"), (second, "Glad to be here.")]
    assert turns_of(typed("{who}: {said}\n")(turns)) == turns


@pytest.mark.parametrize("symbol", ["❤", "?", "✔✔"])
def test_a_symbol_alone_is_a_turn(symbol, turns_of):
    turns = [("Ann", "see you"), ("Bo", symbol), ("Ann", "bring it")]
    assert turns_of(typed("{who}: {said}\n")(turns)) == turns_of(table(turns), "t.csv") == turns
    assert turns_of(f"Ann: see you\nAnn: {symbol}") == [("Ann", f"see you {symbol}")]


def test_the_first_words_under_a_name_are_never_a_notice(turns_of):
    turns = [("Ann", "where is cy"), ("Bo", "she left the meeting")]
    assert turns_of(typed("{who}  0:03\n{said}\n\n")(turns)) == turns


@pytest.mark.parametrize(
    ("text", "layout", "turns"),
    [
        (
            "Paris\nIs it far?\nLyon\nNot very.",
            "above",
            [("Paris", "Is it far?"), ("Lyon", "Not very.")],
        ),
        ("We met.\n\nAnn: Hi.\nBo: Oh.", "colon", [("", "We met."), ("Ann", "Hi."), ("Bo", "Oh.")]),
        ("Source: No.\n\nAnn: Why?", "colon", [("Source", "No."), ("Ann", "Why?")]),
    ],
)
def test_where_the_rules_cannot_decide_the_user_is_asked(text, layout, turns, turns_of):
    with pytest.raises(UserError, match=f"line 1: cannot tell .* --layout {layout}"):
        turns_of(text)
    assert turns_of(text, layout=layout) == turns
    assert [said for _, said in turns_of(text, layout="none")] == text.replace("\n\n", "\n").split(
        "\n"
    )


@pytest.mark.parametrize("mark", ["|", "\t"])
def test_a_table_without_a_header_is_not_tagged_as_speech(mark, turns_of):
    with pytest.raises(UserError, match="save it as CSV"):
        turns_of("x,is it late,ask\ny,no,answer".replace(",", mark))


@pytest.mark.parametrize(
    ("text", "last_turn"),
    [
        ("Ann  0:01\nWhen?\n\nBo  0:05\nLate.\nSundays 4:30", ("Bo", "Late. Sundays 4:30")),
        (
            "Ann: Well?\nBo: One piece of\nadvice: Run.\nNow.",
            ("Bo", "One piece of advice: Run. Now."),
        ),
        ("1/2/25, 9:01 - Ann: Hi\n1/2/25, 9:02 - Bo: Get\nMilk: 2", ("Bo", "Get Milk: 2")),
        ("0:00\nit leaves at 9:30\n0:07\nso run", ("", "it leaves at 9:30 so run")),
    ],
)
def test_speech_that_looks_like_a_label_stays_speech(text, last_turn, turns_of):
    assert turns_of(text)[-1] == last_turn


@pytest.mark.parametrize(
    ("name", "text", "turns"),
    [
        ("t.txt", "Subject: Not me.\nAnn: Who?", [("Subject", "Not me."), ("Ann", "Who?")]),
        (
            "t.txt",
            "Source: it was not me\nAnn: who",
            [("Source", "it was not me"), ("Ann", "who")],
        ),
        ("t.json", '[{"speaker": "Ann", "text": 0}]', [("Ann", "0")]),
        ("t.srt", captions(["Ann: Say", "10:30 -> 11:30"]), [("Ann", "Say 10:30 -> 11:30")]),
        ("t.vtt", captions(["Ann: Say", "9:15 --> 9:45"], "vtt"), [("Ann", "Say 9:15 --> 9:45")]),
        (
            "t.txt",
            "Ann: When?\nBo: Oh,\n9:15 - 9:45",
            [("Ann", "When?"), ("Bo", "Oh, 9:15 - 9:45")],
        ),
        (
            "t.txt",
            "Ann  0:01\nWhen?\n\nBo  0:05\nLate.\n9:15 suits me.",
            [("Ann", "When?"), ("Bo", "Late. 9:15 suits me.")],
        ),
        (
            "t.txt",
            "Ann\nHi.\n\nso good\n\nBo\nOh.\n\nAnn\nHi.\n\nso good\n\nBo\nOh.",
            [("Ann", "Hi. so good"), ("Bo", "Oh.")] * 2,
        ),
    ],
)
def test_no_spoken_word_is_lost(name, text, turns, turns_of):
    assert turns_of(text, name) == turns


def test_a_chosen_layout_keeps_the_turns_above_the_first_name(turns_of):
    turns = turns_of("Bus club\n\nIs it late?\n\nBo  0:05\nNo.", layout="teams")
    assert turns == [("", "Is it late?"), ("Bo", "No.")]


@pytest.mark.parametrize(
    "text",
    [
        "Transcript\n2 May 2026\n\nAnn Roe: Is it late?\nBo: No.\nAnn Roe: Good.",
        "Ann Roe: Is it late?\nBo: No.\n\n## Later\nMonday, May 4th, 2026\n\nAnn Roe: Good.",
        "Ann Roe: Is it \\[coughs\\] late?\nBo: \\[01:02\\] No.\nAnn Roe: [noise 1:04.5] Good.",
        "Ann Roe: Is it late? [Noise].\nCy: (inaudible).\nBo: [Laughs], No.\nAnn Roe: Good.",
        "Page 1\n1 Ann Roe: Is it late?\n2 Bo: No.\nPage 2\n1 Ann Roe: Good.",
        "Ann Roe: Is it\nPage 2 of 9\nlate?\nBo: No.\nAnn Roe: Good.",
        "Ann Roe  5:01\nIs it\n\n  5:09\nlate?\n\nBo  5:12\nNo.\n\nAnn Roe  5:14\nGood.",
    ],
)
def test_dates_times_pages_and_notes_are_not_speech(text, turns_of):
    assert turns_of(text) == ASKED_AND_TOLD


@pytest.mark.parametrize(
    ("name", "text", "sign"),
    [
        ("t.txt", "[Fri 9:01] Ann\nLeeds - York\n[Fri 9:02] Bo\nHull - Ely", "begins with a date"),
        ("t.txt", "2 May 2026 Ann hello\n3 May 2026 Bo hi", "begins with a date"),
        ("t.txt", "Ann 5:01 Late?\nBo 5:09 No.", "a name and a time"),
        ("t.txt", "Ann 5:01\nLate?\n\nBo 5:09 No.\n\nAnn 5:12\nOh.", "a name and a time"),
        ("t.txt", "We met.\n\nAnn\nLate?\n\nBo\nNo.\n\nAnn\nOh.", "recurs, as a name does"),
        ("t.csv", "party,text\nx,Late?\ny,No.\nx,Oh.", "values recur in 'party'"),
        ("t.json", json.dumps([{"spk": n, "text": "Oh."} for n in (0, 1, 0)]), "recur in 'spk'"),
    ],
)
def test_signs_of_speakers_are_not_read_as_speech_unasked(name, text, sign, turns_of):
    with pytest.raises(UserError, match=sign) as refusal:
        turns_of(text, name)
    assert turns_of(text, name, layout=str(refusal.value).split("--layout ")[-1].split()[0])


def test_a_recognisers_recurring_numbers_are_no_speakers(turns_of):
    records = [{"seek": seek, "temperature": 0.0, "text": "oh"} for seek in (0, 0, 2900, 2900)]
    assert turns_of(json.dumps(records), "t.json") == [("", "oh")] * 4
