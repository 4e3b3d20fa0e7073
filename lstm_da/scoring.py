"""Score a prediction against the reference, under the strict rule and the lenient one.

docs/scoring.md defines both. Each conversation gives counts, and rates come from summed counts.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

Span = tuple[int, Hashable]  # a segment as its number of words and its act
Counts = dict[str, float]

# Each rate is one count over another.
RATES = {
    "accuracy": ("right_acts", "segments"),
    "strict.segmentation": ("words_miscut", "words"),
    "strict.joint": ("words_wrong", "words"),
    "strict.dser": ("segments_miscut", "segments"),
    "strict.der": ("segments_wrong", "segments"),
    "lenient.segmentation": ("lenient_miscut", "turns"),
    "lenient.joint": ("lenient_wrong", "turns"),
}


def count_errors(
    reference: Sequence[Sequence[Span]],
    predicted: Iterable[Span],
    classified: Sequence[Hashable] = (),
) -> Counts:
    """Compare the turns of one conversation with predicted segments that cover the same words.

    A reference segment is miscut unless a predicted one has the same first and last word.
    It is wrong if it is miscut or has another act. Accuracy is counted only if the system has also
    `classified` each reference segment.
    """
    act_at = {(start, stop): act for start, stop, act in _placed(predicted)}
    counts: Counts = {name: 0 for pair in RATES.values() for name in pair if name != "right_acts"}
    begin = 0
    for turn in reference:
        words = sum(length for length, _ in turn)
        counts["turns"] += 1
        counts["words"] += words
        counts["segments"] += len(turn)
        for start, stop, act in _placed(turn, begin):
            if (start, stop) not in act_at:
                counts["words_miscut"] += stop - start
                counts["segments_miscut"] += 1
            if (start, stop) not in act_at or act_at[start, stop] != act:
                counts["words_wrong"] += stop - start
                counts["segments_wrong"] += 1

            # The lenient rule cannot tell a turn's first word from its second, leaves the first
            # out of the weight, and makes every turn count the same.
            starts = (begin, begin + 1) if start <= begin + 1 else (start,)
            found = [act_at[s, stop] for s in starts if (s, stop) in act_at]
            share = (stop - max(start, begin + 1)) / words
            counts["lenient_miscut"] += share * (not found)
            counts["lenient_wrong"] += share * (act not in found)
        begin += words
    if (covered := max((stop for _, stop in act_at), default=0)) != begin:
        raise ValueError(f"the reference has {begin} words, and the prediction {covered}")
    if classified:
        acts = (act for turn in reference for _, act in turn)
        counts["right_acts"] = sum(a == b for a, b in zip(acts, classified, strict=True))
    return counts


def rate(name: str, conversations: Iterable[Mapping[str, float]]) -> float | None:
    """One of RATES as a percentage, pooled over conversations. None if it was not counted."""
    part, whole = RATES[name]
    counts = list(conversations)
    if any(part not in count for count in counts):
        return None
    return 100 * sum(count[part] for count in counts) / sum(count[whole] for count in counts)


def scores(conversations: Iterable[Mapping[str, float]]) -> dict[str, Any]:
    """All the rates, nested as `evaluate --json` prints them."""
    counts = list(conversations)
    nested: dict[str, Any] = {}
    for name in RATES:
        rule, _, measure = name.rpartition(".")
        (nested.setdefault(rule, {}) if rule else nested)[measure] = rate(name, counts)
    return nested


def never_split(reference: Sequence[Sequence[Span]], act: Hashable) -> Counts:
    """The counts of the do-nothing baseline, which calls every turn one segment with this act."""
    whole_turns = [(sum(length for length, _ in turn), act) for turn in reference]
    return count_errors(reference, whole_turns, [act] * sum(map(len, reference)))


def _placed(spans: Iterable[Span], start: int = 0) -> Iterator[tuple[int, int, Hashable]]:
    for length, act in spans:
        yield start, start + length, act
        start += length
