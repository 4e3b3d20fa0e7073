"""WebVTT, SRT and SBV. A cue ends wherever the screen was full, and may show old words again."""

import html
import re
from itertools import pairwise

from lstm_da.errors import UserError
from lstm_da.tagging.transcripts.lines import read_lines, tidy
from lstm_da.tagging.transcripts.rows import PATTERN, Reading, Row, seconds


def read_captions(text: str, source: str) -> Reading:
    text = "\n".join(map(tidy, re.sub(r"&(?!#?\w{1,8};)", "&amp;", text).split("\n")))
    if broken := re.search(PATTERN["BAD_TIMING"], text):
        number = text.count("\n", 0, broken.start()) + 1
        raise UserError(f"{source}, line {number}: a cue needs times, like 00:01.000 --> 00:02.500")
    head, *parts = re.split(PATTERN["VTT_CUE" if "WEBVTT" in text[:99] else "SRT_CUE"], text)
    cues = [[*map(tidy, re.findall(r"\S.*", re.sub(PATTERN["TAG"], "", s)))] for s in parts[1::2]]
    repeats, rows, last = _repeats(parts[1::2], cues), list[Row](), 0
    for times, lines, repeat in zip(map(seconds, parts[::2]), cues, repeats, strict=True):
        if new := "\n".join(lines)[len(repeat) :].strip():
            last = len(rows)  # a cue that only repeats these words makes them end later
        elif repeat:
            rows[last:] = [row._replace(times=(row.times[0], times[1])) for row in rows[last:]]
        for line in re.split(r"\n| (?=>>|&gt;&gt;)", new):
            pieces = [tidy(html.unescape(p)) for p in ["", *re.split(PATTERN["VOICE"], line)]]
            for speaker, said in filter(any, zip(pieces[::2], pieces[1::2], strict=True)):
                rows.append(Row(said, speaker, times, opens=len(rows) == last))
    rows, layout, left_out = read_lines(rows, cues=True)
    titles = [] if "WEBVTT" in head else re.findall(r".+", head)
    return rows, f"{'scrolling ' * any(repeats)}captions, {layout}", titles + left_out


def _repeats(written: list[str], cues: list[list[str]]) -> list[str]:
    """The words with which each cue repeats the last lines of the one above, if the cues scroll."""
    none, repeats, moving = [""] * len(cues), [""] * len(cues), False
    for i, ((was, now), lines) in enumerate(zip(pairwise(written), cues[1:], strict=True), start=1):
        endings = (" ".join(cues[i - 1][-count:]) for count in (4, 3, 2, 1))
        if not 0 <= now.find("<u>") <= was.find("<u>"):  # or else a highlight has begun anew
            repeats[i] = next((e for e in endings if f"{' '.join(lines)} ".startswith(e + " ")), "")
        moving |= " " in repeats[i] and now.split() != was.split()
    # People repeat themselves too, but not in most cues, and not with many different sentences.
    telling = moving or len({words for words in repeats if words.count(" ") > 1}) > 1
    return repeats if telling and sum(map(bool, repeats)) >= max(2, len(cues) // 2) else none
