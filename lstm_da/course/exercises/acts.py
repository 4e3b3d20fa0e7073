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


@exercise(1, _two_word_lists)
def unknown_share(train_words: list[str], test_words: list[str]) -> float:
    counts = Counter(train_words)
    unknown = [word for word in test_words if counts[word] < 2]
    return len(unknown) / len(test_words)


@exercise(1, lambda rng, size: (rng.integers(1, 4, size).tolist(),), twins=(tagger.end_labels,))
def end_labels(segment_lengths: list[int]) -> np.ndarray:
    labels = np.zeros(sum(segment_lengths), dtype=int)
    labels[np.cumsum(segment_lengths) - 1] = 1
    return labels


@exercise(1, lambda rng, size: (rng.integers(0, 2, size + 1).tolist(),), twins=(tagger.cut_turns,))
def cut_turn(labels: list[int]) -> list[int]:
    cuts = [place + 1 for place, label in enumerate(labels) if label == 1]
    edges = [0, *cuts, len(labels)]
    return [stop - start for start, stop in pairwise(edges) if stop > start]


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


@exercise(1, _reference_and_prediction, twins=(count_errors,))
def segmentation_error(reference: Spans, predicted: Spans) -> float:
    wanted, found = _places(reference), _places(predicted)
    wrong = [stop - start for start, stop in wanted if (start, stop) not in found]
    return sum(wrong) / sum(length for length, _ in reference)


@exercise(1, _reference_and_prediction, twins=(count_errors,))
def joint_error(reference: Spans, predicted: Spans) -> float:
    wanted, found = _places(reference), _places(predicted)
    wrong = [
        stop - start for (start, stop), act in wanted.items() if found.get((start, stop)) != act
    ]
    return sum(wrong) / sum(length for length, _ in reference)
