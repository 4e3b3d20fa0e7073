"""Lesson 1: dialog acts."""

from collections import Counter
from itertools import accumulate, pairwise

import numpy as np

from lstm_da.course.exercise import Rng, exercise
from lstm_da.models import tagger
from lstm_da.scoring import count_errors

Spans = list[tuple[int, str]]


def _two_word_lists(rng: Rng, size: int) -> tuple[list[str], list[str]]:
    words = ["i", "so", "uh", "yeah", "well", "beans", "frost", "it"][: size + 2]
    return rng.choice(words, 2 * size).tolist(), rng.choice(words, 2 * size + 1).tolist()


@exercise(
    1,
    _two_word_lists,
    {
        "counted on test": (
            "The model may not know anything of the test set before it is tested. Which words "
            "should decide the vocabulary?"
        ),
        "rare words kept": (
            "Look again at how often a word must be seen to get into the vocabulary."
        ),
        "counts kinds of word": (
            "An unknown word that comes three times in the test set trips the model three times."
        ),
    },
)
def unknown_share(train_words: list[str], test_words: list[str], slip: str = "") -> float:
    counts = Counter(train_words + test_words if slip == "counted on test" else train_words)
    least = 1 if slip == "rare words kept" else 2
    tested = set(test_words) if slip == "counts kinds of word" else test_words
    return sum(counts[word] < least for word in tested) / len(tested)


@exercise(
    1,
    lambda rng, size: (rng.integers(1, 4, size).tolist(),),
    {
        "E on the first word": "Your 1s mark where segments begin. What does E stand for?",
        "last segment left open": "The turn's last segment ends too.",
    },
    twins=(tagger.end_labels,),
)
def end_labels(segment_lengths: list[int], slip: str = "") -> np.ndarray:
    labels = tagger.end_labels(np.array(segment_lengths))
    if slip == "last segment left open":
        labels[-1] = 0
    return np.roll(labels, 1) if slip == "E on the first word" else labels


@exercise(
    1,
    lambda rng, size: (rng.integers(0, 2, size + 1).tolist(),),
    {
        "unfinished tail lost": (
            "Your lengths do not always add up to the number of words. What if the last label is 0?"
        ),
        "E begins a segment": (
            "You cut before each E. Which segment does the word labelled E belong to?"
        ),
        "ends, not lengths": "You return where each segment ends. How many words does it have?",
        "empty segment at the end": "When the last label is 1, you add a segment of no words.",
    },
    twins=(tagger.cut_turns,),
)
def cut_turn(labels: list[int], slip: str = "") -> list[int]:
    cuts = (np.flatnonzero(labels) + (slip != "E begins a segment")).tolist()
    edges = [0, *cuts] if slip == "unfinished tail lost" else [0, *cuts, len(labels)]
    lengths = [b if slip == "ends, not lengths" and a < b else b - a for a, b in pairwise(edges)]
    return lengths if slip == "empty segment at the end" else [n for n in lengths if n]


def _reference_and_prediction(rng: Rng, size: int) -> tuple[Spans, Spans]:
    ends = np.append(rng.random(3 * size - 1) < 0.45, True)
    moved = ends ^ np.append(rng.random(3 * size - 1) < 0.25, False)
    reference, predicted = (
        [(int(n), str(rng.choice(["sd", "qy"]))) for n in np.diff(np.flatnonzero(e), prepend=-1)]
        for e in (ends, moved)
    )
    return reference, predicted


def _places(spans: Spans) -> dict[tuple[int, int], str]:
    edges = pairwise(accumulate((n for n, _ in spans), initial=0))
    return {place: act for place, (_, act) in zip(edges, spans, strict=True)}


def _wrong_share(reference: Spans, predicted: Spans, acts: bool, slip: str) -> float:
    wanted, found = _places(reference), _places(predicted)
    if slip == "compares only ends":
        found = {(a, b): act for a, b in wanted for (_, end), act in found.items() if end == b}
    wrong = [
        b - a
        for (a, b), act in wanted.items()
        if (a, b) not in found or (acts and found[a, b] != act)
    ]
    if slip == "counts segments":
        return len(wrong) / len(wanted)
    return sum(wrong) / sum(n for n, _ in reference)


SHARED_HINTS = {
    "compares only ends": "A segment can end at the right word and still be the wrong segment.",
    "counts segments": "A long segment that is wrong should cost more than a short one.",
}


@exercise(
    1,
    _reference_and_prediction,
    SHARED_HINTS
    | {
        "counts wrong labels": (
            "You count the words whose I or E is wrong. One wrong label spoils whole segments: "
            "count their words."
        ),
        "pairs segments in order": (
            "After one extra cut, the third predicted segment no longer belongs with the third of "
            "the reference. Match them by where they lie."
        ),
        "looks at the acts": "That is the joint error. This one asks only where the cuts are.",
    },
    twins=(count_errors,),
)
def segmentation_error(reference: Spans, predicted: Spans, slip: str = "") -> float:
    if slip == "pairs segments in order":
        wrong = sum(n for (n, _), (m, _) in zip(reference, predicted, strict=False) if n != m)
        return wrong / sum(n for n, _ in reference)
    if slip == "counts wrong labels":
        a, b = (tagger.end_labels(np.array([n for n, _ in s])) for s in (reference, predicted))
        return float(np.mean(a != b))
    return _wrong_share(reference, predicted, slip == "looks at the acts", slip)


@exercise(
    1,
    _reference_and_prediction,
    SHARED_HINTS
    | {
        "ignores boundaries": (
            "A word with the right act is still wrong if its segment was cut wrongly."
        ),
        "ignores acts": "That is the segmentation error. What else must be right here?",
    },
    twins=(count_errors,),
)
def joint_error(reference: Spans, predicted: Spans, slip: str = "") -> float:
    if slip == "ignores boundaries":
        a, b = (np.array([act for n, act in s for _ in range(n)]) for s in (reference, predicted))
        return float(np.mean(a != b))
    return _wrong_share(reference, predicted, slip != "ignores acts", slip)
