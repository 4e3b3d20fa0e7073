"""Lesson 11: the packed loop, the heads and the sharing."""

from inspect import signature
from typing import Any

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.course.checking.verdict import BORROWED
from lstm_da.course.exercise import Function, Rejected, Rng, exercise, if_differentiable, numbers
from lstm_da.models import classifier, tagger
from lstm_da.models.inputs import Sequences, Weights
from lstm_da.models.sharing import SHARING
from lstm_da.nn.bilstm import sum_last_states
from lstm_da.nn.lstm import packed_lstm

Tape = list[tuple[ndarray, Function]]
ON_AXIS_1 = "Axis 0 is the direction, so the first B rows of h are `h[:, :B]`."


def stand_in_step(
    xW: ndarray, hU: ndarray, h_before: ndarray, c_before: ndarray
) -> tuple[Any, ...]:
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
    return (
        stand_in_step,
        numbers(rng, D, sum(sizes), 4 * H) / 2,
        numbers(rng, D, H, 4 * H) / 5,
        sizes,
    )


def run_and_go_back(function: Function, step: Function, *inputs: Any) -> dict[str, Any]:
    """Run a forward loop, and then every `backward` on its tape."""
    given: list[Any] = []  # each state that the step was given, with a copy of what it held then

    def watched(*arguments: ndarray, **named: ndarray) -> tuple[Any, ...]:
        _, _, *states = signature(step).bind(*arguments, **named).args
        given.extend((state, np.copy(state)) for state in states)
        return step(*arguments, **named)

    hs, tape = function(watched, *inputs)
    if not all(len(entry) == 2 and callable(entry[1]) for entry in tape):
        raise Rejected("wrong form", "Each entry of the tape is a pair: (h_before, backward).")
    if not all(np.array_equal(state, copy) for state, copy in given):
        raise Rejected(
            "tape overwritten",
            "You write the new h or c into the array that holds the old one. The step's `backward` "
            "still needs the old values, and a slice such as `c[:, :B]` is not a copy. Assign to "
            "the names, as in `h, c, backward = step(...)`, and not to slices.",
        )
    return {
        "hs": hs,
        "the tape's h_before": [h_before for h_before, _ in tape],
        "the dxW from each backward on the tape": [
            back(np.ones_like(h), np.ones_like(h))[0] for h, back in tape
        ],
    }


@exercise(11, _forward_inputs, observe=run_and_go_back, twins=(packed_lstm,), reminder=ON_AXIS_1)
def packed_forward(
    step: Function, xW: ndarray, U: ndarray, sizes: list[int]
) -> tuple[ndarray, Tape]:
    h = c = np.zeros((len(U), sizes[0], U.shape[1]), xW.dtype)
    hs, tape, done = [], [], 0
    for B in sizes:
        h_before, c_before = h[:, :B], c[:, :B]
        h, c, backward = step(xW[:, done : done + B], h_before @ U, h_before, c_before)
        hs.append(h)
        tape.append((h_before, backward))
        done += B
    return np.concatenate(hs, axis=1), tape


def _backward_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    step, xW, U, sizes = _forward_inputs(rng, size)
    hs, tape = packed_forward.solution(step, xW, U, sizes)
    return numbers(rng, *hs.shape), tape, U


@exercise(
    11,
    _backward_inputs,
    parts=("dxW", "dU"),
    twins=(packed_lstm,),
    reminder=f"{ON_AXIS_1} Transpose with `.mT`.",
)
def packed_backward(dhs: ndarray, tape: Tape, U: ndarray) -> tuple[ndarray, ndarray]:
    dh, dc = np.zeros((2, *tape[0][0].shape), dhs.dtype)
    dxWs, dU, stop = [], np.zeros_like(U), dhs.shape[1]
    for h_before, backward in reversed(tape):
        B = h_before.shape[1]
        dxW, dhU, dh_before, dc_before = backward(dh[:, :B] + dhs[:, stop - B : stop], dc[:, :B])
        dc[:, :B] = dc_before
        dh[:, :B] = dh_before + dhU @ U.mT
        dU += h_before.mT @ dhU
        dxWs.append(dxW)
        stop -= B
    return np.concatenate(dxWs[::-1], axis=1), dU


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
    observe=if_differentiable,
    twins=(tagger.tag_words,),
    sizes=(1, 2, 3, 4),
)
def tagger_head(
    weights: Weights, reads: tuple[str, str], run: Function, turns: Sequences
) -> ndarray:
    embedding, bilstm = reads
    states = run(weights, bilstm, weights[embedding][turns.ids], turns.lengths)
    return states @ weights["tagger.output.W"] + weights["tagger.output.b"]


@exercise(
    11,
    lambda rng, size: (*_head_inputs(rng, size, "classifier"), _sequences(rng, size, size)),
    observe=if_differentiable,
    twins=(classifier.classify, classifier.encode_sentences),
    sizes=(1, 2, 3, 4),
)
def classifier_head(
    weights: Weights, reads: tuple[str, str], run: Function, segments: Sequences, windows: Sequences
) -> ndarray:
    embedding, bilstm = reads
    states = run(weights, bilstm, weights[embedding][segments.ids], segments.lengths)
    encodings = sum_last_states(states, segments.lengths)
    contexts = run(weights, "classifier.history", encodings[windows.ids], windows.lengths)
    final = contexts[np.cumsum(windows.lengths) - 1]
    return final @ weights["classifier.output.W"] + weights["classifier.output.b"]


def _what_is_shared(function: Function, model: str) -> dict[str, int]:
    (embedding, bilstm), (other_embedding, other_bilstm) = row = tuple(function(model))
    if any(pair is ours for pair in row for ours in SHARING[model]):  # no call would show this
        raise Rejected(BORROWED, "`SHARING` is our own answer, so it earns nothing. Write yours.")
    embeddings, bilstms = {embedding, other_embedding}, {bilstm, other_bilstm}
    if not all(name.endswith(".embedding") for name in embeddings) or embeddings & bilstms:
        raise Rejected("wrong names", "The embedding comes first, and its name ends in .embedding.")
    if not all(name.endswith(".bilstm") for name in bilstms):
        raise Rejected("wrong names", "The BiLSTM comes second, and its name ends in .bilstm.")
    return {"the count of embeddings": len(embeddings), "the count of BiLSTMs": len(bilstms)}


@exercise(11, lambda rng, size: (str(size),), observe=_what_is_shared, sizes=(1, 2, 3))
def sharing_row(model: str) -> list[tuple[str, str]]:
    own = ["tagger", "classifier"]
    embeddings = own if model == "1" else ["shared", "shared"]
    bilstms = ["shared", "shared"] if model == "3" else own
    return [(f"{e}.embedding", f"{b}.bilstm") for e, b in zip(embeddings, bilstms, strict=True)]
