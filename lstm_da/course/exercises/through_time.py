"""Lesson 4: through time."""

from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import isbox
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.course.exercises.one_step import Gates
from lstm_da.course.tape import record, step_backward
from lstm_da.nn import cells, equations
from lstm_da.nn.bilstm import run_layers
from lstm_da.nn.by_hand import by_hand


def _sequence_and_weights(rng: Rng, words: int) -> tuple[ndarray, ...]:
    E, H = (2, 1) if words < 3 else (3, 2) if words < 5 else (2, 3)
    return tuple(numbers(rng, *shape) for shape in [(words, E), (E, 4 * H), (H, 4 * H), (4 * H,)])


def _if_array(function: Function, *inputs: ndarray) -> ndarray:
    if not isinstance(hs := function(*inputs), ndarray):
        raise Rejected("not an array", "The layers that come next need one array: try `np.array`.")
    return hs


@exercise(
    4,
    _sequence_and_weights,
    {
        "state reset": (
            "Every word is read as if it were the first. Where do h and c get their starting value?"
        ),
        "cell not carried": (
            "h is passed on from word to word. What else does a step hand to the next?"
        ),
        "cells returned": "You collect the private memory, and not what the LSTM shows.",
        "only the last state": "A tagger needs a state for every word.",
        "starting state included": (
            "There is one row too many. The zeros before the first word are not an output."
        ),
    },
    library=equations.lstm,
    twins=(record, run_layers),
    observe=_if_array,
)
def lstm(xs: ndarray, W: ndarray, U: ndarray, b: ndarray, slip: str = "") -> ndarray:
    h = c = zeros = np.zeros(len(U))
    hs = [zeros] if slip == "starting state included" else []
    for x in xs:
        h = zeros if slip == "state reset" else h
        c = zeros if slip in ("state reset", "cell not carried") else c
        h, c = equations.lstm_step(x, h, c, W, U, b)
        hs.append(c if slip == "cells returned" else h)
    return h if slip == "only the last state" else np.array(hs)


def _rnn_backward_inputs(rng: Rng, N: int) -> tuple[ndarray, ...]:
    H = 2 + N // 5
    return numbers(rng, N, H), numbers(rng, N, H) / 2, numbers(rng, H, H)


@exercise(
    4,
    _rnn_backward_inputs,
    {
        "nothing travels back": "Right for the last word. Each h was also used by the next step.",
        "U not transposed": "Going back through h @ U needs U the other way round.",
        "tanh applied twice": "hs holds the outputs of tanh, and its slope is written with those.",
        "time runs forwards": "Step t needs what step t + 1 sends back. Which must come first?",
    },
    twins=(cells.rnn_step,),
)
def rnn_backward(dhs: ndarray, hs: ndarray, U: ndarray, slip: str = "") -> ndarray:
    slopes = 1 - (np.tanh(hs) if slip == "tanh applied twice" else hs) ** 2
    back = {"nothing travels back": 0 * U, "U not transposed": U}.get(slip, U.T)
    dzs, dh = np.zeros(hs.shape), np.zeros(len(U))
    for t in range(len(hs))[:: 1 if slip == "time runs forwards" else -1]:
        dzs[t] = (dhs[t] + dh) * slopes[t]
        dh = dzs[t] @ back
    return dzs


def _one_step(rng: Rng, H: int) -> tuple[Any, ...]:
    return numbers(rng, 4 * H), numbers(rng, H + 1, 4 * H), numbers(rng, H, 4 * H)


@exercise(
    4,
    _one_step,
    {"only one block": "x and h went into all four blocks of z, so all four send something back."},
    parts=("dx", "dh_before"),
)
def input_gradients(dz: ndarray, W: ndarray, U: ndarray, slip: str = "") -> Gates:
    used = slice(len(U) if slip == "only one block" else None)
    return W[:, used] @ dz[used], U[:, used] @ dz[used]


@exercise(
    4,
    lambda rng, N: (numbers(rng, N, 8), numbers(rng, N, 3), numbers(rng, N, 2)),
    {
        "one step's share": "Right for one word. The same weights were used at every step.",
        "mean over the steps": "Right for one word. Gradients from several uses add up.",
    },
    parts=("dW", "dU", "db"),
)
def weight_gradients(dzs: ndarray, xs: ndarray, hs_before: ndarray, slip: str = "") -> Gates:
    if slip == "one step's share":
        dzs, xs, hs_before = dzs[-1:], xs[-1:], hs_before[-1:]
    dzs = dzs / len(dzs) if slip == "mean over the steps" else dzs
    return xs.T @ dzs, hs_before.T @ dzs, dzs.sum(axis=0)


def _backward_inputs(rng: Rng, words: int) -> tuple[ndarray, ...]:
    xs, W, U, b = _sequence_and_weights(rng, words)
    return numbers(rng, words, len(U)), xs, W, U, b


@exercise(
    4,
    _backward_inputs,
    {
        "recurrent gradient dropped": (
            "Right for one word. With more, each h is also an input of the next step, which sends "
            "a gradient back to it."
        ),
        "cell gradient dropped": (
            "Right for one word. With more, what becomes of the second thing that step_backward "
            "returns?"
        ),
        "nothing travels back": (
            "Each word is treated as if it were the last. A step sends two gradients to the one "
            "before it."
        ),
        "weight gradient overwritten": (
            "dxs is right. The same weights were used at every step, and you keep only one step's "
            "share."
        ),
        "state off by one": "Only dU is wrong. Which h did U multiply at step t?",
        "time runs forwards": (
            "Step t needs what step t + 1 sends back. Which must be worked out first?"
        ),
        "first word skipped": (
            "The loop stops one step early. `range(n - 1, 0, -1)` never reaches 0."
        ),
        "only the last output": "Every h goes to the loss, and not just the last one.",
    },
    parts=("dxs", "dW", "dU", "db"),
)
def lstm_backward(
    dhs: ndarray, xs: ndarray, W: ndarray, U: ndarray, b: ndarray, slip: str = ""
) -> tuple[ndarray, ...]:
    tape = record(xs, W, U, b)
    dzs = np.zeros((len(xs), len(b)), b.dtype)
    dh = dc = np.zeros(len(U), U.dtype)
    for t in range(len(xs))[:: 1 if slip == "time runs forwards" else -1]:
        if t == 0 and slip == "first word skipped":
            break
        from_above = dhs[t] * (slip != "only the last output" or t == len(xs) - 1)
        dzs[t], dc = step_backward(dh + from_above, dc, tape[t].gates, tape[t].c_before, tape[t].c)
        dh = U @ dzs[t] * (slip not in ("recurrent gradient dropped", "nothing travels back"))
        dc = dc * (slip not in ("cell gradient dropped", "nothing travels back"))
    hs = np.array([step.h if slip == "state off by one" else step.h_before for step in tape])
    kept = slice(1 if slip == "weight gradient overwritten" else None)
    return dzs @ W.T, xs[kept].T @ dzs[kept], hs[kept].T @ dzs[kept], dzs[kept].sum(axis=0)


def _forward(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> ndarray:
    """an LSTM's forward pass, in plain NumPy"""
    if any(map(isbox, (xs, W, U, b))):
        raise TypeError("autograd is looking inside `forward`, so it was not told of `backward`")
    return np.array([step.h for step in record(xs, W, U, b)])


def _backward(dhs: ndarray, xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> tuple[ndarray, ...]:
    """its backward pass"""
    return lstm_backward.solution(dhs, xs, W, U, b)


def _output_and_gradients(function: Function, forward: Function, backward: Function) -> Any:
    """Call the result twice in one loss, as a BiLSTM will."""
    dhs, *arrays = _backward_inputs(np.random.default_rng(0), 3)
    joined = function(forward, backward)

    def loss(arrays: list[ndarray]) -> Any:
        return anp.sum(joined(*arrays) * dhs) + anp.sum(joined(arrays[0][::-1], *arrays[1:]) * dhs)

    return joined(*arrays), *grad(loss)(arrays)


@exercise(
    4,
    lambda rng, size: (_forward, _backward),
    {
        "incoming gradient ignored": (
            "Your gradients are those of sum(hs), whatever the loss. Autograd hands you dhs: pass "
            "it on."
        ),
        "output used as gradient": "`backward` was given hs, where it wants the gradient of hs.",
    },
    observe=_output_and_gradients,
    reminder="Under `@by_hand`, return (hs, go_back), where go_back(dhs) gives four gradients.",
    parts=("hs", "dxs", "dW", "dU", "db"),
    sizes=(1,),
)
def hand_to_autograd(forward: Function, backward: Function, slip: str = "") -> Function:
    @by_hand
    def joined(*arrays: ndarray) -> tuple[ndarray, Function]:
        hs = forward(*arrays)
        instead = {"incoming gradient ignored": np.ones_like(hs), "output used as gradient": hs}
        return hs, lambda dhs: backward(instead.get(slip, dhs), *arrays)

    return joined
