"""Read the lines of a text or of captions by their layout, and leave out what is structure."""

import re
from itertools import pairwise

from lstm_da.tagging.transcripts.layouts import ENDED, Matches, find_layout, stamp_of
from lstm_da.tagging.transcripts.rows import PATTERN, Reading, Row, seconds


def tidy(line: str) -> str:
    """One space or tab for each run of them, so that no pattern has a long run to search."""
    return re.sub(r"\s+", lambda m: "\t" if "\t" in m[0] else " ", line).strip(" \t\u200e\ufeff")


def read_typed(text: str) -> Reading:
    pairs = pairwise(["", *map(tidy, text.split("\n"))])
    lines = [Row(s, opens=not above or bool(re.match(r"\[\d", s))) for above, s in pairs if s]
    if lines[1:] and all(re.match(rf"{n}[.)]?\s", row.text) for n, row in enumerate(lines, 1)):
        lines = [line._replace(text=line.text.split(None, 1)[1]) for line in lines]
    alone = _stamps({i: line.text for i, line in enumerate(lines)}, alone=True)
    timed, times = [], Row("").times
    for i, line in enumerate(lines):
        times = seconds(alone[i]["stamp"]) if i in alone else times
        if i not in alone:  # a time opens a paragraph, unless it stands under the name that does
            stamped = i - 1 in alone and (lines[i - 1].opens or not lines[i - 2].opens)
            timed.append(Row(line.text, "", times, line.opens or stamped))
    return read_lines(timed, cues=False)


def read_lines(lines: list[Row], cues: bool) -> Reading:
    notices = {line.text for line in lines if re.fullmatch(PATTERN["NOTICE"], line.text)}
    lines = [line for line in lines if line.speaker or line.text not in notices]
    layout, labels = ("<v Name>", {}) if any(row.speaker for row in lines) else find_layout(lines)
    texts = {i: line.text for i, line in enumerate(lines)}
    stamps = {} if cues else {i: m for i, m in _stamps(texts).items() if i not in labels}
    parts = (
        labels if cues else labels | stamps | _stamps({i: m["words"] for i, m in labels.items()})
    )
    unsaid = set() if cues else _furniture(list(texts.values()), labels)
    joined = labels or stamps or any(line.times[0] is not None for line in lines)
    rows, speaker, turn, times = [], "", 0, Row("").times
    for i, line in enumerate(lines):
        text, stamp = parts[i]["words"] if i in parts else line.text, stamp_of(parts.get(i))
        times = times if i and line.times == lines[i - 1].times else line.times
        times = seconds(stamp) if stamp and not cues else times
        if line.speaker or (i in labels and i not in unsaid):
            speaker = line.speaker or labels[i]["name"].strip("_ ")
        elif mark := re.match(PATTERN["BULLET"] if cues or not labels else ">>+ ?", text):
            text, speaker, turn = text[mark.end() :], "", i  # someone else, who is not named
        if i not in unsaid:
            rows.append(Row(text, speaker, times, line.opens or not cues, turn if joined else i))
    return rows, layout, [*(texts[i] for i in sorted(unsaid)), *sorted(notices)]


def _stamps(texts: dict[int, str], alone: bool = False) -> Matches:
    """The times that open these texts, or fill them. A bare 10:30 is speech, unless in a run."""
    found = {i: m for i, text in texts.items() if (m := re.match(PATTERN["STAMPED"], text))}
    found = {i: match for i, match in found.items() if not (alone and match["words"])}
    sure = {i: m for i, m in found.items() if re.search(r"[\[(#>\t]|:\d+:|[a-z]\d", m["stamp"])}
    starts = [seconds(match["stamp"])[0] or 0 for i, match in found.items() if i not in sure]
    rising = 10 * sum(a > b for a, b in pairwise(starts)) < len(starts) and min(found) not in sure
    run = rising and len(starts) >= (2 if starts[0] < 60 else 3 if alone else 6)
    early = {i: m for i, m in found.items() if re.match(r"\W?0?0:", m[0]) and (alone or i in sure)}
    rest = early | (sure if alone or len(sure) > 1 else {})
    return found if run and (alone or 2 * len(found) > len(texts)) else rest


def _furniture(texts: list[str], labels: Matches) -> set[int]:
    """The titles above the first speaker, and the lines that only repeat a speaker's name."""
    names, found = [match["name"] for match in labels.values()], set()
    for i, (text, below) in enumerate(pairwise(texts) if labels else []):
        once = i not in labels or names.count(labels[i]["name"]) == 1
        broken = text[0].islower() or (below[0].islower() and i + 1 not in labels)
        title = (i and texts[i - 1].isupper()) or not (broken or text.count(" ") > 11)
        spoken = i in labels or ENDED.search(text) or not (title or text.isupper())
        if spoken and not (once and re.search(PATTERN["FIELD"], f"{text}\n{below}")):
            break
        found.add(i)
    for i in (i for i, m in labels.items() if i and stamp_of(m) and texts[i - 1] == m["name"]):
        initials = i > 1 and len(texts[i - 2]) < 3 and set(texts[i - 2]) <= {*texts[i - 1].upper()}
        found |= {i - 1, i - 1 - initials}
    notices = {f"{name} {did} transcription" for name in names for did in ("started", "stopped")}
    return found | {i for i, text in enumerate(texts) if text in notices}
