"""Find the one layout of a file: try each on all its lines, and keep the one that fits best."""

import re
from collections import Counter
from operator import lt
from statistics import median_low

from lstm_da.corpus.sentences import OPENERS
from lstm_da.tagging.transcripts.rows import KNOWN, PATTERN, Row

COLON, DASH, BARE = "Name: words", "Name - words", "Name above words"
ENDED, BROKEN = re.compile(PATTERN["ENDED"]), re.compile(PATTERN["BROKEN"])
Matches = dict[int, re.Match[str]]  # by the number of the line


def find_layout(lines: list[Row]) -> tuple[str, Matches]:
    """Each label counts for its layout, twice if its name came before, and half if it is plain."""
    fits = {layout: _speakers(layout, lines) for layout in KNOWN["layouts"]}
    votes = {key: 2 * len(f) - len({m["name"] for m in f.values()}) for key, f in fits.items()}
    return max(fits.items(), key=lambda fit: votes[fit[0]] / (1 + (fit[0] in (DASH, BARE))))


def stamp_of(match: re.Match[str] | None) -> str:
    return (match and (match["stamp"] or match.groupdict().get("when"))) or ""


def wordiness(name: str) -> int:
    """0 for a label that is written as names are, 1 for a short phrase, and 2 for a long one."""
    words = re.sub(r"\(.*\)", "", name).split()
    lower = [word for word in words if word.islower()]
    phrase = 2 * len(lower) > len(words) or any(w[-1] in ".,?!" or w == words[-1] for w in lower)
    return phrase * ((len(words) > 2) + (len(words) > 4))


def _speakers(layout: str, lines: list[Row]) -> Matches:
    """A label that recurs is a speaker. So is any other, unless it stands out from the rest."""
    pattern = re.compile(PATTERN["LEAD"] + PATTERN[layout])
    found = {i: match for i, line in enumerate(lines) if (match := pattern.fullmatch(line.text))}
    said = [found[i]["words"] if i in found else line.text for i, line in enumerate(lines)]
    names = {i: match["name"] for i, match in found.items()}
    uses, after_speech = Counter(names.values()), {names[i] for i in names if not i or said[i - 1]}
    # Where the lines without a label stand: first in a paragraph (True), or inside one (False).
    plain = {lines[i].opens for i in range(min(found, default=0), len(lines)) if i not in found}
    oddness, is_prose = _oddness(found, lines), _has_capitals(said)

    labels: Matches = {}
    for i, name in names.items():
        line, wordy, under_name = lines[i], wordiness(name), i - 1 in labels and not said[i - 1]
        recurs = uses[name] >= 2 + wordy and (name in after_speech or not under_name)
        if layout == BARE:  # nothing marks it as a name but the speech right under it
            if i + 1 == len(lines) or under_name or wordy:
                continue
            below = lines[i + 1]
            alone, name_below = line.opens and below.opens, uses[names.get(i + 1, "")] > 1
            unlikely = name_below or (alone and False in plain)
            if (alone and any(below.times)) or (unlikely and not recurs):
                continue
        runs_on = 2 * said[i][:1].islower() + bool(i and BROKEN.match(f"{said[i - 1]}\n{said[i]}"))
        doubt = oddness[i] + 2 * (under_name + wordy) + is_prose * runs_on
        # Where every line in this place has a label, it takes twice the doubt to lose one.
        if recurs or doubt < (2 if line.opens in plain or (plain and len(found) == 1) else 4):
            labels[i] = found[i]
    return labels if labels and _is_structure(layout, labels, lines) else {}


def _oddness(found: Matches, lines: list[Row]) -> dict[int, int]:
    """Points against each label for what most labels have and it lacks."""
    looks = {
        i: (
            match["name"].isupper() - match["name"].islower(),
            lines[i].opens,
            bool(stamp_of(match)),
            "**" in match[0][: match.start("words")],
        )
        for i, match in found.items()
    }
    usual = [median_low(column) for column in zip(*looks.values(), strict=True)]
    points = {}
    for i, match in found.items():
        smaller, in_paragraph, no_time, not_bold = map(lt, looks[i], usual)
        points[i] = smaller + in_paragraph * (1 if match["words"] else 2) + 4 * (no_time | not_bold)
    return points


def _has_capitals(said: list[str]) -> bool:
    """Whether most sentences begin with a capital, so that a small letter means something."""
    firsts = re.findall(r"[.?!] (\w)", " ".join(said))
    return sum(letter.isupper() - letter.islower() for letter in firsts) > 0


def _is_structure(layout: str, labels: Matches, lines: list[Row]) -> bool:
    """Whether these labels are the file's own, and not chance likenesses in its speech."""
    first, uses = min(labels), Counter(match["name"] for match in labels.values())
    recurring, lower = sum(n > 1 for n in uses.values()), sum(name[0].islower() for name in uses)
    at_top = first < 12 and not any(ENDED.search(line.text) for line in lines[:first])
    if layout in (DASH, BARE):  # short answers look the same, so the names must frame the file
        every = list(labels) == [i for i in range(first, len(lines)) if lines[i].opens]
        dense = recurring and lines[first].opens and len(labels) * (2 if lower else 4) >= len(lines)
        ended = sum(bool(ENDED.search(lines[i - 1].text)) for i in labels) >= 0.8 * len(labels)
        named = recurring > 1 if first else not uses.keys() <= OPENERS  # "Yes" and "No" are not
        framed = layout == BARE and (every or (at_top and ended and named))
        return len(labels) > 1 and (framed or bool(dense and at_top and len(uses) > 1))
    if len(labels) == 1:
        marked = labels[first]["name"].isupper() or re.match(r"\W?0", stamp_of(labels[first]))
        return bool(marked) or (at_top and layout == COLON and (not first or len(lines) < 4))
    asides = layout != COLON and lower == len(labels)  # such as (softly) and (in French)
    return len(labels) * (4 - 2 * asides) >= len(lines) or recurring > 1 or (at_top and not asides)
