"""Lesson 4: through time."""

from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import isbox
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, numbers
from lstm_da.course.exercises.one_step import Gates, lstm_step_backward
from lstm_da.course.tape import record
from lstm_da.nn import cells, equations
from lstm_da.nn.bilstm import run_layers
from lstm_da.nn.by_hand import by_hand

step_backward = lstm_step_backward.solution


def _sequence_and_weights(rng: Rng, words: int) -> tuple[ndarray, ...]:
    E, H = (2, 1) if words < 3 else (3, 2) if words < 5 else (2, 3)
    return tuple(numbers(rng, *shape) for shape in [(words, E), (E, 4 * H), (H, 4 * H), (4 * H,)])


def _if_array(function: Function, *inputs: ndarray) -> ndarray:
    if not isinstance(hs := function(*inputs), ndarray):
        raise Rejected("not an array", "The layers that come next need one array: try `np.array`.")
    return hs


@exercise(
    4, _sequence_and_weights, library=equations.lstm, twins=(record, run_layers), observe=_if_array
)
def lstm(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> ndarray:
    h = c = np.zeros(len(U))
    hs = []
    for x in xs:
        h, c = equations.lstm_step(x, h, c, W, U, b)
        hs.append(h)
    return np.array(hs)


def _rnn_backward_inputs(rng: Rng, N: int) -> tuple[ndarray, ...]:
    H = 2 + N // 5
    return numbers(rng, N, H), numbers(rng, N, H) / 2, numbers(rng, H, H)


@exercise(4, _rnn_backward_inputs, twins=(cells.rnn_step,))
def rnn_backward(dhs: ndarray, hs: ndarray, U: ndarray) -> ndarray:
    dzs = np.zeros(hs.shape)
    dh_future = np.zeros(len(U))
    for t in reversed(range(len(hs))):
        dzs[t] = (dhs[t] + dh_future) * (1 - hs[t] ** 2)
        dh_future = dzs[t] @ U.T
    return dzs


def _one_step(rng: Rng, H: int) -> tuple[Any, ...]:
    return numbers(rng, 4 * H), numbers(rng, H + 1, 4 * H), numbers(rng, H, 4 * H)


@exercise(4, _one_step, parts=("dx", "dh_before"))
def input_gradients(dz: ndarray, W: ndarray, U: ndarray) -> Gates:
    return dz @ W.T, dz @ U.T


@exercise(
    4,
    lambda rng, N: (numbers(rng, N, 8), numbers(rng, N, 3), numbers(rng, N, 2)),
    parts=("dW", "dU", "db"),
)
def weight_gradients(dzs: ndarray, xs: ndarray, hs_before: ndarray) -> Gates:
    return xs.T @ dzs, hs_before.T @ dzs, dzs.sum(axis=0)


def _backward_inputs(rng: Rng, words: int) -> tuple[ndarray, ...]:
    xs, W, U, b = _sequence_and_weights(rng, words)
    return numbers(rng, words, len(U)), xs, W, U, b


@exercise(4, _backward_inputs, parts=("dxs", "dW", "dU", "db"))
def lstm_backward(dhs: ndarray, xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> Gates:
    tape = record(xs, W, U, b)
    dzs = np.zeros((len(xs), len(b)), b.dtype)
    dh, dc = np.zeros((2, len(U)), U.dtype)
    for t in reversed(range(len(xs))):
        dh += dhs[t]
        dzs[t], dc = step_backward(dh, dc, tape[t].gates, tape[t].c_before, tape[t].c)
        dh = U @ dzs[t]
    dxs = dzs @ W.T
    hs_before = np.array([step.h_before for step in tape])
    return dxs, xs.T @ dzs, hs_before.T @ dzs, dzs.sum(axis=0)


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
    observe=_output_and_gradients,
    reminder="Under `@by_hand`, return (hs, go_back), where go_back(dhs) gives four gradients.",
    parts=("hs", "dxs", "dW", "dU", "db"),
    sizes=(1,),
)
def hand_to_autograd(forward: Function, backward: Function) -> Function:
    @by_hand
    def joined(xs: ndarray, W: ndarray, U: ndarray, b: ndarray) -> tuple[ndarray, Function]:
        hs = forward(xs, W, U, b)
        return hs, lambda dhs: backward(dhs, xs, W, U, b)

    return joined
