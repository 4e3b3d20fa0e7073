"""Lesson 7: context."""

from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rng, exercise, if_indices, numbers
from lstm_da.models.classifier import history_windows

Words = list[str]


def _window_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    conversation_of = np.repeat(rng.permutation(2), rng.integers(1, size + 2, 2)).tolist()
    return int(rng.integers(len(conversation_of))), conversation_of, int(rng.integers(0, 4))


@exercise(
    7, _window_inputs, twins=(history_windows,), observe=if_indices, sizes=(1, 2, 3, 4, 5, 6) * 15
)
def history_window(t: int, conversation_of: list[int], history: int) -> list[int]:
    recent = range(max(0, t - history), t + 1)
    return [s for s in recent if conversation_of[s] == conversation_of[t]]


def _fading_total(xs: ndarray) -> ndarray:
    """a stand-in for the history LSTM: each state is x plus half the state before"""
    age = np.subtract.outer(*[np.arange(len(xs))] * 2)
    return np.tril(0.5**age) @ np.asarray(xs)


def _classifier_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    window = list(range(size // 2, size + 1))
    return numbers(rng, size + 2, 2), window, _fading_total, numbers(rng, 2, 3), numbers(rng, 3)


@exercise(7, _classifier_inputs)
def classify_window(
    encodings: ndarray, window: list[int], read: Function, W: ndarray, b: ndarray
) -> ndarray:
    return read(encodings[window])[-1] @ W + b


def _in_pairs(words: Words) -> list[Words]:
    """a stand-in for the tagger: it cuts after every second word"""
    return [list(words[i : i + 2]) for i in range(0, len(words), 2)]


def _spell_out(window: list[Words]) -> str:
    """a stand-in for the classifier: its "act" spells out the window that it was given"""
    return "|".join("".join(segment) for segment in window)


def _cascade_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    letters = iter("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
    turns = [
        [[next(letters) for _ in range(n)] for n in rng.integers(1, 4, rng.integers(1, 3))]
        for _ in range(size)
    ]
    return turns, _in_pairs, _spell_out, int(rng.integers(1, 3)) if size != 2 else 0


@exercise(
    7,
    _cascade_inputs,
    reminder="`cut` takes one flat list of words, and `label` a list of segments.",
)
def cascade(
    turns: list[list[Words]], cut: Function, label: Function, history: int
) -> list[tuple[Words, str]]:
    heard, labelled = [], []
    for turn in turns:
        words = [word for reference in turn for word in reference]
        for segment in cut(words):
            heard.append(segment)
            labelled.append((segment, label(heard[-history - 1 :])))
    return labelled
