"""Find the one layout of a file: try each on all its lines, and keep the one that fits best."""

import re
from collections import Counter
from statistics import median_low

from lstm_da.transcripts.rows import KNOWN, PATTERN, Row

COLON, DASH, BARE = "Name: words", "Name - words", "Name above words"
ENDED = re.compile(r"[.?!…][\"”’')\]]{0,3}$")
Matches = dict[int, re.Match[str]]  # by the number of the line


def find_layout(lines: list[Row]) -> tuple[str, Matches]:
    """Each label counts for its layout, twice if its name came before, and half if it is plain."""
    fits = {"no speakers": {}} | {layout: _speakers(layout, lines) for layout in KNOWN["layouts"]}
    votes = {key: 2 * len(f) - len({m["name"] for m in f.values()}) for key, f in fits.items()}
    best = max(fits, key=lambda layout: votes[layout] / (1 + (layout in (DASH, BARE))))
    return best, fits[best]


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
    uses, free = Counter(names.values()), {names[i] for i in names if not i or said[i - 1]}
    openings = re.findall(r"[.?!]\s(\w)", " ".join(said))
    prose = 2 * sum(map(str.isupper, openings)) > len(openings)
    plain = {lines[i].opens for i in range(min(found, default=0), len(lines)) if i not in found}
    cases = {i: name.isupper() - name.islower() for i, name in names.items()}
    looks = {i: (cases[i], lines[i].opens, bool(stamp_of(found[i]))) for i in found}
    usual = [median_low(column) for column in zip(*looks.values(), strict=True)]
    labels: Matches = {}
    for i, name in names.items():
        under_name, wordy = i - 1 in labels and not said[i - 1], wordiness(name)
        once = uses[name] < 2 + wordy or (under_name and name not in free)
        case, place, stamp = (own < other for own, other in zip(looks[i], usual, strict=True))
        runs_on = prose * (2 * said[i][:1].islower() + bool(i and not ENDED.search(said[i - 1])))
        doubt = case + place * (2 - bool(said[i])) + 2 * (under_name + wordy) + 4 * stamp + runs_on
        # Where every line in this place has a label, it takes twice the doubt to lose one.
        room = 2 if lines[i].opens in plain or (plain and len(found) == 1) else 4
        if layout == BARE:  # nothing marks it as a name but the speech under it
            below = lines[i + 1] if i + 1 < len(lines) else None
            apart = not below or (lines[i].opens and below.opens and (once or any(below.times)))
            if apart or under_name or wordy or (once and uses[names.get(i + 1, "")] > 1):
                continue
        if not once or doubt < room:
            labels[i] = found[i]
    return labels if labels and _is_structure(layout, labels, lines) else {}


def _is_structure(layout: str, labels: Matches, lines: list[Row]) -> bool:
    """Whether these labels are the file's own, and not chance likenesses in its speech."""
    first, uses = min(labels), Counter(match["name"] for match in labels.values())
    recurring = sum(count > 1 for count in uses.values())
    at_top = first < 12 and not any(ENDED.search(line.text) for line in lines[:first])
    if layout in (DASH, BARE):
        every = list(labels) == [i for i in range(first, len(lines)) if lines[i].opens]
        after_sentences = not first and all(ENDED.search(lines[i - 1].text) for i in labels)
        shown = recurring > 1 or ((every or after_sentences) and (layout == BARE or recurring > 0))
        return shown and (at_top or every) and len(labels) > max(1, len(lines) // 20)
    if len(labels) == 1:
        marked = labels[first]["name"].isupper() or re.match(r"\W?0", stamp_of(labels[first]))
        return bool(marked) or (at_top and layout == COLON and (not first or len(lines) < 4))
    return at_top or recurring > 1 or 4 * len(labels) > len(lines)
