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
    7,
    _window_inputs,
    {
        "sees the future": "A live system has not yet heard segment t + 1.",
        "crosses conversations": (
            "The first segment of a call is no answer to the last one of another call."
        ),
        "k, not k + 1": (
            "With a history of 2, the window holds two earlier segments and then segment t."
        ),
        "leaves out the segment itself": (
            "The classifier has to see the segment that it is to label."
        ),
        "newest first": (
            "The right segments, but the history LSTM reads them in the order they were spoken."
        ),
    },
    twins=(history_windows,),
    observe=if_indices,
    sizes=(1, 2, 3, 4, 5, 6) * 15,
)
def history_window(t: int, conversation_of: list[int], history: int, slip: str = "") -> list[int]:
    ahead = {"sees the future": history, "leaves out the segment itself": -1}.get(slip, 0)
    window = [
        s
        for s in range(max(0, t - history + (slip == "k, not k + 1")), t + 1 + ahead)
        if s < len(conversation_of)
        and (slip == "crosses conversations" or conversation_of[s] == conversation_of[t])
    ]
    return window[::-1] if slip == "newest first" else window


def _fading_total(xs: ndarray) -> ndarray:
    """a stand-in for the history LSTM: each state is x plus half the state before"""
    age = np.subtract.outer(*[np.arange(len(xs))] * 2)
    return np.tril(0.5**age) @ np.asarray(xs)


def _classifier_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    window = list(range(size // 2, size + 1))
    return numbers(rng, size + 2, 2), window, _fading_total, numbers(rng, 2, 3), numbers(rng, 3)


@exercise(
    7,
    _classifier_inputs,
    {
        "reads the first state": "That state has read only the oldest segment of the window.",
        "history skipped": "Only the segment's own encoding reaches your logits.",
        "window ignored": "You read all the encodings, future ones too.",
        "a row for every state": "Only the window's last segment is being labelled.",
    },
)
def classify_window(
    encodings: ndarray, window: list[int], read: Function, W: ndarray, b: ndarray, slip: str = ""
) -> ndarray:
    chosen = {"history skipped": window[-1:], "window ignored": range(len(encodings))}
    logits = read(encodings[list(chosen.get(slip, window))]) @ W + b
    return {"reads the first state": logits[0], "a row for every state": logits}.get(
        slip, logits[-1]
    )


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
    {
        "reference segments as history": (
            "The earlier turns in your windows are cut as the reference has them. In use, nobody "
            "has cut them but the tagger."
        ),
        "tagger not used": (
            "You label the reference segments. That measures accuracy, but it is not the whole job."
        ),
        "reference cuts slipped in": (
            "You hand the tagger one reference segment at a time, so it gets those cuts for free."
        ),
        "history cleared at each turn": "A question and its answer are in different turns.",
        "history never trimmed": "Your windows grow without limit.",
    },
    reminder="`cut` takes one flat list of words, and `label` a list of segments.",
)
def cascade(
    turns: list[list[Words]], cut: Function, label: Function, history: int, slip: str = ""
) -> list[tuple[Words, str]]:
    labelled = []
    past: list[Words] = []
    for reference in turns:
        heard = [] if slip == "history cleared at each turn" else list(past)
        words = [word for segment in reference for word in segment]
        leaks = {
            "tagger not used": reference,
            "reference cuts slipped in": [part for segment in reference for part in cut(segment)],
        }
        for segment in leaks.get(slip) or cut(words):
            heard.append(segment)
            window = heard if slip == "history never trimmed" else heard[-history - 1 :]
            labelled.append((segment, label(window)))
        past = past + reference if slip == "reference segments as history" else heard
    return labelled
