"""The layouts in which a text names its speakers, and the rules for finding a file's layout.

The table itself is in known.toml. Each rule is one function here, and one sentence in
docs/tagging.md.
"""

import re
from collections import Counter
from typing import NamedTuple

from lstm_da.corpus.sentences import OPENERS
from lstm_da.errors import UserError
from lstm_da.tagging.transcripts.rows import KNOWN, PATTERN, Row, expanded


class Layout(NamedTuple):
    name: str
    example: str
    label: re.Pattern[str]  # a line that names a speaker
    sign: re.Pattern[str]  # what the file must have somewhere
    notice: re.Pattern[str]  # a line that the tool itself wrote
    by_tool: bool  # whether a program labels every turn, so that nothing above the first is speech
    bare: bool  # whether nothing but its place shows that a name is a name


class Label(NamedTuple):
    name: str
    stamp: str  # the time beside the name, if there is one
    words: str  # the rest of the line
    bold: bool


Labels = dict[int, Label]  # by the place of the line
NOTHING = "(?!)"
LAYOUTS = {
    name: Layout(
        name,
        entry["example"],
        label=re.compile(expanded("${LEAD}" + entry.get("label", NOTHING))),
        sign=re.compile(expanded(entry.get("sign", "")), re.MULTILINE),
        notice=re.compile(expanded(f"$NOTICE|{entry.get('notice', NOTHING)}")),
        by_tool="notice" in entry,
        bare=entry.get("bare", False),
    )
    for name, entry in KNOWN["layouts"].items()
}


def find_layout(lines: list[Row], source: str, written: list[Row]) -> Layout:
    """Of the layouts that fit, the one that finds a speaker on the most lines.

    `written` is the lines with their times, in which to look for a tool's sign.
    """
    text = "\n".join(line.text for line in written)
    fitting = []
    for layout in LAYOUTS.values():
        if layout.sign.search(text):
            spoken, _ = without_notices(lines, layout)
            labels = find_labels(spoken, layout)
            if labels and (_frames if layout.bare else _fits)(spoken, labels):
                fitting.append((layout, spoken, labels))
    if not fitting:
        return LAYOUTS["none"]

    most = max(len(labels) for _, _, labels in fitting)
    (layout, spoken, labels), *tied = (fit for fit in fitting if len(fit[2]) == most)
    first = spoken[min(labels)]
    rivals = [
        other.name for other, its, found in tied if not other.bare and its[min(found)] != first
    ]
    if layout.bare and not _recurring(labels) and not _in_paragraphs(spoken):
        rivals.append("none")
    if rivals:
        raise UserError(
            f"{source}, line {first.line}: cannot tell whether {labels[min(labels)].name!r} is a "
            f"speaker; if so give --layout {layout.name}, and if not --layout {rivals[0]}"
        )
    return layout


def without_notices(lines: list[Row], layout: Layout) -> tuple[list[Row], list[str]]:
    """The other lines, and the notices. The first words under a name are never a notice."""
    others: list[Row] = []
    notices = []
    for line in lines:
        is_notice = not line.speaker and bool(layout.notice.fullmatch(line.text))
        if is_notice and others and layout.by_tool and not line.opens:
            above = label_on(others[-1].text, layout)
            is_notice = above is None or bool(above.words)
        if is_notice:
            notices.append(line.text)
        else:
            others.append(line)
    return others, notices


def find_labels(lines: list[Row], layout: Layout) -> Labels:
    """The lines that name a speaker. A name that comes twice always does."""
    found = {i: label for i, line in enumerate(lines) if (label := label_on(line.text, layout))}
    if layout.name == "above":
        found = {i: label for i, label in found.items() if _stands_as_a_name(lines, i)}
    found = _without_first_words(found, layout)
    recurring = _recurring(found)
    once = [i for i, label in found.items() if label.name not in recurring]

    speech = {i for i in once if is_phrase(found[i].name)}
    if layout.name == "brackets":
        speech |= {i for i in once if _is_aside(found[i])}
    if layout.name == "above":
        speech |= {i for i in once if _is_short_answer(lines, i, found[i])}
    if layout.name == "colon":
        speech |= _inside_sentences(lines, found, once)
    return {i: label for i, label in found.items() if i not in speech}


def label_on(text: str, layout: Layout) -> Label | None:
    if not (match := layout.label.fullmatch(text)):
        return None
    stamp = match["stamp"] or match.groupdict().get("when") or ""
    bold = "**" in text[: match.start("words")]
    return Label(match["name"].strip("_ "), stamp, match["words"], bold)


def is_phrase(name: str, least: int = 5) -> bool:
    """So many words or more, most of them in small letters: "What I told him was this"."""
    words = re.sub(r"[(\[].*[)\]]", "", name).split()
    return len(words) >= least and 2 * sum(word.islower() for word in words) > len(words)


def _without_first_words(found: Labels, layout: Layout) -> Labels:
    """The line under a name that stands alone is speech, unless it names a known speaker."""
    kept: Labels = {}
    for i, label in found.items():
        if i - 1 not in kept or kept[i - 1].words:
            kept[i] = label
    names = set() if layout.bare else {label.name for label in kept.values()}
    return {i: label for i, label in found.items() if i in kept or label.name in names}


def _inside_sentences(lines: list[Row], found: Labels, once: list[int]) -> set[int]:
    """Labels such as that of "Remember: be early".

    A small letter follows, where the file's other turns begin with capitals. But if every line has
    a label, and all in one style, they are all speakers.
    """
    said = [found[i].words if i in found else line.text for i, line in enumerate(lines)]
    starts = [said[i] for i in found] if len(found) > 1 else said
    small = {i for i in once if said[i][:1].islower()}
    capitals = sum(text[:1].isupper() for text in starts)
    others = sum(text[:1].islower() for text in starts) - len(small)
    styles = {_style(label) for i, label in found.items() if i not in small}
    if capitals <= others:
        return set()
    if all(i in found for i in range(min(found, default=0), len(lines))):
        return {i for i in small if all(_style(found[i]) < style for style in styles)}
    return small


def _style(label: Label) -> tuple[bool, bool]:
    return label.name.isupper(), label.bold


def _is_aside(label: Label) -> bool:
    """Words in brackets with no capital and no digit: "(softly) Hello"."""
    return not any(letter.isupper() or letter.isdigit() for letter in label.name)


def _stands_as_a_name(lines: list[Row], i: int) -> bool:
    """A name above its words begins a paragraph, if the file has any, and has a line below it."""
    return i + 1 < len(lines) and (lines[i].opens or not any(line.opens for line in lines[1:]))


def _is_short_answer(lines: list[Row], i: int, label: Label) -> bool:
    """A line such as "Okay", or one in small letters, unless a paragraph goes on under it."""
    heads_a_paragraph = lines[i].opens and not lines[i + 1].opens and _in_paragraphs(lines)
    capitalised = all(not word[0].islower() for word in label.name.split())
    return not heads_a_paragraph and (label.name in OPENERS or not capitalised)


def _in_paragraphs(lines: list[Row]) -> bool:
    """Whether the file has several paragraphs, and some have several lines."""
    return len({line.opens for line in lines[1:]}) == 2


def _recurring(labels: Labels) -> set[str]:
    uses = Counter(label.name for label in labels.values())
    return {name for name, count in uses.items() if count > 1}


def _fits(lines: list[Row], labels: Labels) -> bool:
    """Whether these labels are the file's own, and not chance likenesses in its speech."""
    first, names = min(labels), [label.name for label in labels.values()]
    if len(labels) == 1 and is_phrase(names[0], least=3):  # "Meet me at 10:30"
        return False
    at_top = first == 0 or (len(labels) > 1 and _only_titles_above(lines, first))
    on_half = 2 * len(labels) >= len(lines)
    in_capitals = any(name.isupper() and len(name) > 1 for name in names)
    return at_top or on_half or len(_recurring(labels)) > 1 or in_capitals


def _frames(lines: list[Row], labels: Labels) -> bool:
    """Bare names must be two at least, start the file, and then recur or start every turn."""
    first, names = min(labels), {label.name for label in labels.values()}
    at_top = first == 0 or (lines[first].opens and _only_titles_above(lines, first))
    unlabelled = [i for i in range(first, len(lines)) if i not in labels]
    every_turn = all(i - 1 in labels and not labels[i - 1].words for i in unlabelled)
    every_paragraph = _in_paragraphs(lines) and not any(lines[i].opens for i in unlabelled)
    framed = every_turn or every_paragraph or bool(_recurring(labels))
    return at_top and len(names) > 1 and not names <= OPENERS and framed


def _only_titles_above(lines: list[Row], first: int) -> bool:
    return first < 12 and not any(re.search(PATTERN["ENDED"], line.text) for line in lines[:first])
