"""Lesson 11: the packed loop, the heads and the sharing."""

from typing import Any

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.course.checking.verdict import BORROWED
from lstm_da.course.exercise import (
    Function,
    Rejected,
    Rng,
    exercise,
    if_differentiable,
    numbers,
)
from lstm_da.models import classifier, tagger
from lstm_da.models.inputs import Sequences, Weights
from lstm_da.models.sharing import SHARING
from lstm_da.nn.lstm import packed_lstm

Tape = list[tuple[ndarray, Function]]


def _step(xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray) -> tuple[Any, ...]:
    """a stand-in for a cell: z = xW + 2 * hU is not squashed, and h = o * c - h_before / 2"""
    i, f, o, g = np.split(xW + 2 * hU, 4, axis=-1)
    c = f * c_before + i * g

    def backward(dh: ndarray, dc: ndarray) -> tuple[ndarray, ...]:
        """that step's backward"""
        dc = dc + dh * o
        dz = np.concatenate([dc * g, dc * c_before, dh * c, dc * i], axis=-1)
        return dz, 2 * dz, -dh / 2, dc * f

    return o * c - h_before / 2, c, backward


def _forward_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    D, H, sizes = 1 + size % 2, 1 + size // 3, sorted(rng.integers(1, 4, size).tolist())[::-1]
    return _step, numbers(rng, D, sum(sizes), 4 * H) / 2, numbers(rng, D, H, 4 * H) / 5, sizes


def _states_and_tape(function: Function, *inputs: Any) -> dict[str, Any]:
    hs, tape = function(*inputs)
    if not all(len(entry) == 2 and callable(entry[1]) for entry in tape):
        raise Rejected("wrong form", "Each entry of the tape is a pair: (h_before, backward).")
    return {"hs": hs, "the tape's h_before": [h_before for h_before, _ in tape]}


@exercise(
    11,
    _forward_inputs,
    {
        "last rows kept": "The sequences still going are the longest. Which rows are they?",
        "cell not carried": "h is passed on from step to step. What else must be?",
        "h not carried": "c is passed on. Where does the next step's h_before come from?",
        "same rows at every step": "Right for one step. Where in xW does the second step begin?",
        "one row a step": "Right for one sequence. How many rows of xW does a step use up?",
        "new state on the tape": "hs is right. Which h did U multiply at this step?",
        "tape overwritten": "hs is right. A slice is a view, so writing into h changes the tape.",
    },
    observe=_states_and_tape,
    twins=(packed_lstm,),
)
def packed_forward(
    step: Function, xW: ndarray, U: ndarray, sizes: list[int], slip: str = ""
) -> tuple[ndarray, Tape]:
    h = c = np.zeros((len(U), sizes[0], U.shape[1]), xW.dtype)
    hs, tape, done = [], [], 0
    for B in sizes:
        going = slice(-B, None) if slip == "last rows kept" else slice(B)
        before = h[:, going] * (slip != "h not carried")
        c = c[:, going] * (slip != "cell not carried")
        h, c, backward = step(xW[:, done : done + B], before @ U, before, c)
        hs.append(h)
        tape.append((h if slip == "new state on the tape" else before, backward))
        for earlier, _ in tape if slip == "tape overwritten" else ():
            earlier[:, :B] = h
        done += 0 if slip == "same rows at every step" else 1 if slip == "one row a step" else B
    return np.concatenate(hs, axis=1), tape


def _backward_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    step, xW, U, sizes = _forward_inputs(rng, size)
    hs, tape = packed_forward.versions(step, xW, U, sizes)
    return numbers(rng, *hs.shape), tape, U


@exercise(
    11,
    _backward_inputs,
    {
        "direct path dropped": "The old h can act in two ways. What of the third gradient?",
        "path through U dropped": "Right for one step. hU was made from the old h.",
        "cell gradient dropped": "Right for one step. What becomes of the fourth gradient?",
        "first rows of dhs at every step": "`[:, :B]` suits dh, but dhs holds every step's rows.",
        "last rows of dhs at every step": "Right for one step. Where does the one before it end?",
        "dhs read from the front": "You begin with the last step. Where in dhs are its rows?",
        "last rows of dh and dc": "The longest sequences go back first. Which rows are they?",
        "dh and dc are one array": "After `a = b = np.zeros(...)`, writing into a changes b too.",
        "last step first": "dU is right. In which order did you collect the pieces of dxW?",
        "dxW used for dhU": "They are equal in an LSTM, but not in every cell.",
    },
    parts=("dxW", "dU"),
    twins=(packed_lstm,),
)
def packed_backward(dhs: ndarray, tape: Tape, U: ndarray, slip: str = "") -> tuple[ndarray, ...]:
    dh, dc = np.zeros((2, *tape[0][0].shape), dhs.dtype)
    dc = dh if slip == "dh and dc are one array" else dc
    dxWs, dU, stop = [], np.zeros_like(U), dhs.shape[1]
    for h_before, backward in reversed(tape):
        B = h_before.shape[1]
        start = dhs.shape[1] - stop if slip == "dhs read from the front" else stop - B
        start = 0 if slip == "first rows of dhs at every step" else start
        rows = np.s_[:, -B:] if slip == "last rows of dh and dc" else np.s_[:, :B]
        dxW, dhU, direct, dc_before = backward(dh[rows] + dhs[:, start : start + B], dc[rows])
        dhU = dxW if slip == "dxW used for dhU" else dhU
        dc[rows] = dc_before * (slip != "cell gradient dropped")
        through_U = dhU @ U.mT * (slip != "path through U dropped")
        dh[rows] = through_U + direct * (slip != "direct path dropped")
        dU += h_before.mT @ dhU
        dxWs.append(dxW)
        stop -= B * (slip != "last rows of dhs at every step")
    return np.concatenate(dxWs if slip == "last step first" else dxWs[::-1], axis=1), dU


def _run(weights: Weights, name: str, x: ndarray, lengths: ndarray) -> ndarray:
    """a stand-in for an LSTM: tanh((x + the mean of x's sequence) @ weights[name])"""
    sequence = np.repeat(np.arange(len(lengths)), lengths)
    means = (sequence[:, None] == sequence) / np.asarray(lengths)[sequence]
    return anp.tanh((x + means @ x) @ weights[name])


def _sequences(rng: Rng, count: int, ids: int) -> Sequences:
    lengths = rng.permutation(count + 1)[:count] + 1
    return Sequences(rng.integers(ids, size=lengths.sum()), lengths)


def _head_inputs(rng: Rng, size: int, head: str) -> tuple[Any, ...]:
    owner = [head, "shared"][size % 2]
    reads = f"{owner}.embedding", f"{owner}.bilstm"
    H = 1 + size // 2
    outputs = (2 * H, 2) if head == "tagger" else (H, size + 1)
    shapes = {reads[0]: (4, 3), reads[1]: (3, 2 * H), "classifier.history": (H, H)}
    output = {f"{head}.output.W": outputs, f"{head}.output.b": outputs[1:]}
    weights = {name: numbers(rng, *shape) / 2 for name, shape in (shapes | output).items()}
    return weights, reads, _run, _sequences(rng, size, ids=4)


@exercise(
    11,
    lambda rng, size: _head_inputs(rng, size, "tagger"),
    {"turns run together": "Right for one turn. `run` must be told where each turn ends."},
    observe=if_differentiable,
    twins=(tagger.tag_words,),
    sizes=(1, 2, 3, 4),
)
def tagger_head(
    weights: Weights, reads: tuple[str, str], run: Function, turns: Sequences, slip: str = ""
) -> ndarray:
    lengths = np.array([len(turns.ids)]) if slip == "turns run together" else turns.lengths
    states = run(weights, reads[1], weights[reads[0]][turns.ids], lengths)
    return states @ weights["tagger.output.W"] + weights["tagger.output.b"]


@exercise(
    11,
    lambda rng, size: (*_head_inputs(rng, size, "classifier"), _sequences(rng, size, size)),
    {
        "both halves from the last word": "Where does the backward direction finish its reading?",
        "window's first state": "The segment to be labelled stands last in its window.",
    },
    observe=if_differentiable,
    twins=(classifier.classify, classifier.encode_sentences),
    sizes=(1, 2, 3, 4),
)
def classifier_head(
    weights: Weights,
    reads: tuple[str, str],
    run: Function,
    segments: Sequences,
    windows: Sequences,
    slip: str = "",
) -> ndarray:
    states = run(weights, reads[1], weights[reads[0]][segments.ids], segments.lengths)
    last, H = np.cumsum(segments.lengths) - 1, states.shape[1] // 2
    first = last if slip == "both halves from the last word" else last - segments.lengths + 1
    encodings = states[last, :H] + states[first, H:]
    contexts = run(weights, "classifier.history", encodings[windows.ids], windows.lengths)
    ends = np.cumsum(windows.lengths) - (windows.lengths if slip == "window's first state" else 1)
    return contexts[ends] @ weights["classifier.output.W"] + weights["classifier.output.b"]


def _what_is_shared(function: Function, model: str) -> dict[str, int]:
    (embedding, bilstm), (its_embedding, its_bilstm) = row = tuple(function(model))
    if any(pair is ours for pair in row for ours in SHARING[model]):  # no call would show this
        raise Rejected(BORROWED, "`SHARING` is our own answer, so it earns nothing. Write yours.")
    embeddings, bilstms = {embedding, its_embedding}, {bilstm, its_bilstm}
    if not all(name.endswith(".embedding") for name in embeddings) or embeddings & bilstms:
        raise Rejected("wrong names", "The embedding comes first, and its name ends in .embedding.")
    if not all(name.endswith(".bilstm") for name in bilstms):
        raise Rejected("wrong names", "The BiLSTM comes second, and its name ends in .bilstm.")
    return {"the count of embeddings": len(embeddings), "the count of BiLSTMs": len(bilstms)}


@exercise(
    11,
    lambda rng, size: (str(size),),
    {"Models 2 and 3 swapped": "Each model shares more than the one before it."},
    observe=_what_is_shared,
    sizes=(1, 2, 3),
)
def sharing_row(model: str, slip: str = "") -> list[tuple[str, str]]:
    swapped = {"2": "3", "3": "2"} if slip else {}
    return [(embedding, bilstm) for embedding, bilstm in SHARING[swapped.get(model, model)]]
