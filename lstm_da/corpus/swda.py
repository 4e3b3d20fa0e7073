"""The Switchboard Dialog Act corpus (Jurafsky, Shriberg and Biasca 1997), as Potts packs it."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from lstm_da.corpus.dialog import (
    Conversation,
    Corpus,
    Segment,
    SpokenSegment,
    conversation_from_rows,
)
from lstm_da.corpus.spreadsheet import read_table
from lstm_da.corpus.tokens import tokenise
from lstm_da.errors import UserError
from lstm_da.files import DATA

TRANSCRIPT = re.compile(r"sw_\d+_(\d+)\.utt\.csv")

KEPT_WHOLE = {"qy^d": "qy^d", "qw^d": "qw^d", "b^m": "b^m", "nn^e": "ng", "ny^e": "na"}
GROUPS = ("oo_co_cc", "aap_am", "arp_nd", 'fo_o_fw_"_by_bc')
MERGED = {"qr": "qy", "fe": "ba", "fx": "sv"} | {
    tag: group for group in GROUPS for tag in group.split("_")
}

COMMENT = re.compile(
    r"""
    \*\[\[.*                      # a labeller's note, to the end of the row
    | <<.*?>> | <[^<>]*>          # <<long pause>>, <laughter>
    | \{(?![A-Z]\b)\w[^{}]*\}     # a comment that strayed into braces
    """,
    re.VERBOSE | re.DOTALL,
)
MARKUP_LETTER = re.compile(r"\{[A-Z]\b")  # the F of {F uh }


def read_swda(path: Path, join_continuations: bool = True) -> Corpus:
    """Read the zip or its folder, and split it as the paper does.

    A row tagged `+` goes on with a segment that the listener interrupted. The paper joins the two.
    A live system cannot: with `join_continuations=False` the row stays where it was spoken.
    """
    split = json.loads((DATA / "swda" / "split.json").read_text(encoding="utf-8"))
    found = {
        number: read_transcript(str(number), text, source, join_continuations)
        for number, text, source in _transcripts(path)
    }
    if not found:
        raise UserError(f"{path}: holds no SwDA transcript (sw_*.utt.csv)")
    parts = {part: [found[n] for n in numbers if n in found] for part, numbers in split.items()}
    for part, conversations in parts.items():
        if not conversations:
            raise UserError(f"{path}: holds none of SwDA's {part} conversations")
    whole = all(len(parts[part]) == len(split[part]) for part in split)
    return Corpus("SwDA" if whole else "part of SwDA", parts["train"], parts["dev"], parts["test"])


def read_transcript(
    name: str, text: str, source: str, join_continuations: bool = True
) -> Conversation:
    """One conversation, from the text of its `.utt.csv` file."""
    rows: list[SpokenSegment] = []
    latest: dict[str, int] = {}  # where each speaker's last segment stands in `rows`
    for _, cells in read_table(text, source, ["act_tag", "caller", "text"]):
        speaker, act = cells["caller"], cluster(cells["act_tag"])
        words, marks = _spoken(cells["text"])
        if act == "+":
            if speaker not in latest:
                continue
            begun = rows[latest[speaker]].segment
            act = begun.act
            if join_continuations:
                joined = Segment(begun.words + words, begun.marks + marks, act)
                rows[latest[speaker]] = SpokenSegment(speaker, joined)
                continue
        latest[speaker] = len(rows)
        rows.append(SpokenSegment(speaker, Segment(words, marks, act)))
    return conversation_from_rows(name, rows)


@lru_cache(maxsize=2**12)  # a quarter of the rows are a few such as "Uh-huh. /"
def _spoken(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tokenise(MARKUP_LETTER.sub("{", COMMENT.sub(" ", text)))


@cache
def cluster(tag: str) -> str:
    """Reduce one of the labellers' 303 tags to one of the 42 acts, or to `+`."""
    tag = re.split("[,;]", tag)[0].strip()
    if tag in KEPT_WHOLE:
        return KEPT_WHOLE[tag]
    tag = re.sub(r"[()@*]", "", re.sub(r"(?<=.)\^.*", "", tag))
    return MERGED.get(tag, tag)


def holds_swda(folder: Path) -> bool:
    return any(TRANSCRIPT.fullmatch(file.name) for file in folder.rglob("*.utt.csv"))


def _transcripts(path: Path) -> Iterator[tuple[int, str, str]]:
    """Yield the conversation number, the text and the place of each transcript."""
    if path.is_dir():
        for file in path.rglob("*.utt.csv"):
            if match := TRANSCRIPT.fullmatch(file.name):
                yield int(match[1]), file.read_text("utf-8-sig", errors="replace"), str(file)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if match := TRANSCRIPT.fullmatch(PurePosixPath(member).name):
                    with io.TextIOWrapper(archive.open(member), "utf-8-sig", "replace") as text:
                        yield int(match[1]), text.read(), f"{path}/{member}"
    except (zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path}: the zip is damaged ({error}); download it again") from None
