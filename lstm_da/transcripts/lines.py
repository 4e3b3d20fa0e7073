"""Take one line of a transcript apart: its time, its speaker, and what was said."""

import re
from typing import NamedTuple

CLOCK = r"\d{1,2}:(?:\d\d?:\d\d?|\d\d)(?:[.,]\d+)?(?:\s?[AaPp][Mm]\b)?"
TIMES = rf"{CLOCK}(?: *(?:-->|[-–,]) *{CLOCK})?"
BRACKETED_TIME = re.compile(rf"[\[(](?:[\d/.-]{{6,10}},? )?{TIMES}[\])]")
LEADING_TIME = re.compile(rf"(?:[\d/.-]{{6,10}},? )?{TIMES}(?:\s+[-–|])?(?:\s+|$)")
BULLET = re.compile(r"(?:>>+|[-–—•*>]|#+|\d+[.)])\s+")
BOLD = r"(?:\*\*|__)"

# Layouts in which a line names its speaker. Each gives the name, and what is left of the line.
NAME = r"(?P<name>[^\s:*\[\]][^:*\[\]]{0,60}?)"
WHEN = rf"(?:\s*[-–|,]?\s*[\[(]?{TIMES}[\])]?)"
LABELS = [
    re.compile(pattern)
    for pattern in (
        rf"From\s+{NAME}\s+[Tt]o\s+[^:]+:\s*(?P<rest>.*)",
        r"(?P<name>[QA])\.\s+(?P<rest>.*)",
        rf"{BOLD}?{NAME}{BOLD}?{WHEN}?{BOLD}?\s*[:：]{BOLD}?(?!//|(?<=\d:)\d)\s*(?P<rest>.*)",
        rf"{BOLD}?{NAME}{BOLD}?(?:\s+[-–|]?\s*|(?=[\[(]))[\[(]?{TIMES}[\])]?{BOLD}?(?P<rest>)",
        rf"{BOLD}{NAME}{BOLD}{WHEN}?(?P<rest>)",
        rf"\[{NAME}\]{WHEN}?:?\s*(?P<rest>.*)",
        rf"{NAME}{WHEN}?\t+(?P<rest>.*)",
    )
]
SOUNDS = (
    r"music|laugh|chuckl|applau|inaudible|unintelligible|indistinct|crosstalk|silence|pause|noise"
    r"|sigh|cough|clears throat|blank_audio"
)
NOT_SPEECH = re.compile(
    rf"^\[[^\[\]]*\]$|\[[^\[\]+]{{1,40}}\]|[(<][^()<>]{{0,20}}\b(?:{SOUNDS})[^()<>]{{0,20}}[)>]|[♪♫]",
    re.IGNORECASE,
)
# Lines that meeting tools add.
NOTICE = re.compile(
    r".{1,60} (started|stopped) transcription|Transcribed by \S+|Meeting ended after [\d:]+.{0,3}"
    r"|This editable transcript was computer generated.*|(\d+[hms] ?)+|\d+:\d\d:\d\d"
)
NAME_PARTICLES = {"al", "and", "bin", "da", "de", "del", "der", "di", "la", "le", "van", "von"}
# Words that open a sentence far more often than they name a speaker.
OPENERS = frozenset(
    "about actually also and anyway around at but by bye exactly example finally first from great "
    "hello here hey hi hmm it it's listen look maybe mhm no nope note now oh ok okay please really "
    "problem reason result solution "
    "remember right second so sorry sure thank thanks that then third this uh uh-huh um until wait "
    "we well what why wow yeah yep yes you".split()
)


class Line(NamedTuple):
    speaker: str  # empty if the line names nobody
    text: str  # what follows the name
    whole: str  # the text, should the name turn out to be speech


def parse_line(line: str, timed: bool = False) -> Line:
    """`timed` says that a bare time at the start is a stamp, and not "10:30 suits me"."""
    line = line.strip().replace("\xa0", " ")
    if NOTICE.fullmatch(line):
        return Line("", "", "")
    if match := BULLET.match(line) or BRACKETED_TIME.match(line):
        line = line[match.end() :].lstrip(" -–|")
    stamp = LEADING_TIME.match(line) or BRACKETED_TIME.match(line)
    unstamped = line[stamp.end() :].lstrip() if stamp else line
    whole = speech(unstamped if timed else line)
    for label in LABELS:
        if (match := label.fullmatch(unstamped)) and could_be_name(
            name := match["name"].strip("_ ")
        ):
            if unstamped.startswith("[") and not _bracket_names_speaker(name, unstamped):
                break
            return Line(name, speech(match["rest"]), whole)
    return Line("", whole, whole)


def speech(text: str) -> str:
    """The text without notes such as [MUSIC] and (laughs), and with single spaces."""
    return " ".join(NOT_SPEECH.sub(" ", BRACKETED_TIME.sub(" ", text)).split())


def could_be_name(label: str) -> bool:
    """One word, or a few that are written as names are: "Dr. Lind", "Mara (Lab 2)", "speaker 1"."""
    words = re.sub(r"\(.*\)", "", label).replace(",", " ").split()
    if (
        not 0 < len(words) <= 10
        or words[0].lower().strip(".") in OPENERS
        or re.search(r'[?!"“]|, \d{4}\b', label)
    ):
        return False
    lower = [word for word in words if word.islower() and word not in NAME_PARTICLES]
    return (
        not lower
        or len(words) == 1
        or (len(words) == 2 and len(words[1]) <= 2 and lower == words[:1])
    )


def _bracket_names_speaker(name: str, line: str) -> bool:
    """ "[Mara] Hello" does. "[laughs] Hello" and a lone "[DOOR SLAMS]" do not."""
    alone = line.endswith("]") and line.count("]") == 1 and not name.lower().startswith("speaker")
    return not (alone or name.islower() or re.search(SOUNDS, name, re.IGNORECASE))
