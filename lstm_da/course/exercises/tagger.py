"""Lesson 6: the tagger and the single-step model."""

from copy import deepcopy
from typing import Any

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.course import small_tagger
from lstm_da.course.exercise import (
    Function,
    Rejected,
    Rng,
    exercise,
    if_differentiable,
    numbers,
    require_differentiable,
)
from lstm_da.models import single_step
from lstm_da.models.inputs import Weights
from lstm_da.nn import equations, layers
from lstm_da.training.optimisers import Adam


def _tagger_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    shaped = small_tagger.new_tagger(words=3, directions=2, size=1 if size < 3 else 2)
    weights = {name: numbers(rng, *array.shape) for name, array in shaped.items()}
    return weights, rng.permutation(size + 2)[:size] % 3, equations.lstm


@exercise(
    6,
    _tagger_inputs,
    {
        "backward states not flipped back": "Row t should hold both directions' states for word t.",
        "second LSTM reads forwards": "Both of your LSTMs know only the past.",
        "one set of weights for both": "The two directions have weights of their own: [0] and [1].",
        "softmax applied": "cross_entropy applies the softmax itself. Return what goes into it.",
    },
    library=small_tagger.tagger_logits,
    observe=if_differentiable,
    sizes=(1, 2, 3, 4),
)
def tagger_logits(weights: Weights, ids: ndarray, lstm: Function, slip: str = "") -> ndarray:
    xs = weights["embedding"][ids]
    second = 0 if slip == "one set of weights for both" else 1
    flip = 1 if slip == "second LSTM reads forwards" else -1
    forward = lstm(xs, *(weights[name][0] for name in "WUb"))
    backward = lstm(xs[::flip], *(weights[name][second] for name in "WUb"))
    backward = backward if slip == "backward states not flipped back" else backward[::flip]
    logits = anp.concatenate([forward, backward], axis=1) @ weights["W_out"] + weights["b_out"]
    return layers.softmax(logits) if slip == "softmax applied" else logits


def _dropout_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    return numbers(rng, 200, 100), [0.2, 0.4, 0.8][size % 3], rng.spawn(1)[0], size < 4


def _what_dropout_did(function: Function, x: ndarray, r: float, rng: Rng, training: bool) -> Any:
    """Which entries are dropped is chance. How many, and what happens to the rest, is not."""
    first, again = (np.asarray(function(x.copy(), r, g, training)) for g in (deepcopy(rng), rng))
    factors = first / x
    kept = factors != 0
    if not np.array_equal(kept, again != 0):
        raise Rejected(
            "rng not used",
            "Given the same generator, it drops other entries, so no run could be repeated. Draw "
            "from `rng`, and not from `np.random` or a generator of your own.",
        )
    second = np.asarray(function(x, r, rng, training))
    if kept.any() and not kept.all() and np.array_equal(kept, second != 0):
        raise Rejected(
            "same mask every time",
            "Every call drops the same entries, so the network can rely on the rest. Draw from "
            "`rng`, and seed no generator of your own.",
        )
    require_differentiable(function, x, r, rng, training)
    return {
        "share dropped": round(25 * (1 - kept.mean())) / 25,  # 0.02 either way: 6 standard errors
        "the rest multiplied by": np.unique(factors[kept].round(3))[:3],
        "each entry by itself": bool(
            kept.all() or (kept.any(axis=0).all() and kept.any(axis=1).all())
        ),
    }


@exercise(
    6,
    _dropout_inputs,
    {
        "not rescaled": (
            "The right share is dropped, but the layer above now gets less in training than it "
            "will in use."
        ),
        "left on at test": "With training=False, the same turn should always get the same answer.",
        "r taken as share kept": "An r of 0.2 should drop a fifth.",
        "scaled by the wrong share": (
            "The right share is dropped. But what must the rest be multiplied by to keep the mean?"
        ),
        "scaled at test": (
            "That is dropout as it was first published. Here the scaling is done in training, so "
            "that in use x passes untouched."
        ),
    },
    twins=(layers.dropout,),
    observe=_what_dropout_did,
    sizes=(1, 2, 3, 4),
)
def dropout(x: ndarray, r: float, rng: Rng, training: bool, slip: str = "") -> ndarray:
    if not training and slip != "left on at test":
        return x * (1 - r) if slip == "scaled at test" else x
    keep = r if slip == "r taken as share kept" else 1 - r
    divisors = {"not rescaled": 1, "scaled at test": 1, "scaled by the wrong share": r}
    return x * (rng.random(x.shape) < keep) / divisors.get(slip, keep)


@exercise(
    6,
    lambda rng, size: (numbers(rng, size, 2), float(rng.choice([0.5, 0.3]))),
    {
        "by norm, not value": (
            "You shrink the whole array together. That is common too, but the paper treats each "
            "entry by itself."
        ),
        "only from above": "A gradient of -100 is as dangerous as one of 100.",
    },
)
def clip(gradient: ndarray, limit: float, slip: str = "") -> ndarray:
    if slip == "by norm, not value":
        return gradient * min(1.0, limit / float(np.linalg.norm(gradient)))
    return np.clip(gradient, None if slip == "only from above" else -limit, limit)


@exercise(
    6,
    lambda rng, size: (*numbers(rng, 3, size), size / 10, float(rng.choice([0.9, 0.6]))),
    {
        "velocity reset": (
            "The velocity that comes in has no effect, so this is plain gradient descent."
        ),
        "old velocity used": (
            "The new velocity is right, but the weight moves as if this gradient had not come yet."
        ),
        "uphill": "The gradient points to where the loss grows.",
        "gradient damped": (
            "You scale the gradient by 1 - momentum. Some books do, but it makes the paper's rate "
            "ten times smaller."
        ),
        "rate inside the velocity": (
            "Some books keep the whole step as the velocity. Here it is a sum of gradients, and "
            "the rate comes in only when the weight moves."
        ),
        "Nesterov's momentum": "You look a step ahead. That works too, but it is not this rule.",
    },
    parts=("weight", "velocity"),
    may_change_inputs=True,
)
def momentum_step(
    weight: ndarray,
    velocity: ndarray,
    gradient: ndarray,
    rate: float,
    momentum: float,
    slip: str = "",
) -> tuple[ndarray, ndarray]:
    push = gradient * (1 - momentum if slip == "gradient damped" else 1)
    new = momentum * velocity * (slip != "velocity reset") + push
    if slip == "rate inside the velocity":
        new = momentum * velocity - rate * gradient
        return weight + new, new
    ahead = momentum * new + gradient
    moves = {"old velocity used": velocity, "uphill": -new, "Nesterov's momentum": ahead}
    return weight - rate * moves.get(slip, new), new


def _losses_so_far(rng: Rng, size: int) -> tuple[Any, ...]:
    train = ((rng.permutation(9)[:size] + 11) / 10).tolist()
    dev = (rng.integers(11, 17, size) / 10).tolist()  # now and then, two are equal
    return float(rng.choice([1, 0.5])), train, dev


@exercise(
    6,
    _losses_so_far,
    {
        "watches training loss": (
            "The training loss goes on falling while a model learns its examples by heart."
        ),
        "compares with the last epoch": (
            "After 1.2, 1.5, 1.4, the model is still worse than it has been."
        ),
        "always halves": (
            "The best so far must leave out the latest loss, or the latest can never beat it."
        ),
        "tie counted as progress": "A loss that only equals the best has not fallen.",
        "halves on success": "The rate should stay as it is while things go well.",
    },
    sizes=(1, 2, 3, 4, 5, 6) * 20,
)
def next_rate(
    rate: float, train_losses: list[float], dev_losses: list[float], slip: str = ""
) -> float:
    *earlier, latest = train_losses if slip == "watches training loss" else dev_losses
    if slip == "always halves" or not earlier:
        return rate / 2 if earlier else rate
    if slip == "tie counted as progress":
        latest -= 1e-9
    stalled = latest >= (earlier[-1] if slip == "compares with the last epoch" else min(earlier))
    return rate / 2 if stalled != (slip == "halves on success") else rate


def _adam_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    weight, mean, square, gradient = numbers(rng, 4, size)
    if size == 5:  # a gradient that outweighs the old average
        gradient = 100 * gradient
    if size < 6:
        return weight, mean, abs(square), gradient, 0.5 if size % 2 else 0.2, size
    # Only small and zero gradients show where the 1e-8 is. It is a late step, so that adding it
    # before the bias correction, as the library does, comes to the same.
    scale = np.resize([1e-8, 0], size)
    return 0 * weight, mean * scale, abs(square) * scale**2, gradient * scale, 0.5, 100_000


@exercise(
    6,
    _adam_inputs,
    {
        "no bias correction": "The averages are right. They began at zero: make up for that.",
        "corrected averages returned": "The weight is right. Return the averages uncorrected.",
        "no square root": "The step should not change when every gradient is doubled.",
        "old averages used": "The averages are right, but the step has not seen this gradient.",
        "epsilon left out": "What is your step for a weight whose gradient has always been zero?",
        "epsilon under the root": "Some books put it there. Here it is added after the root.",
    },
    parts=("weight", "mean", "square"),
    twins=(Adam.step,),
)
def adam_step(
    weight: ndarray,
    mean: ndarray,
    square: ndarray,
    gradient: ndarray,
    rate: float,
    t: int,
    slip: str = "",
) -> tuple[ndarray, ...]:
    new = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
    m, s = (mean, square) if slip == "old averages used" else new
    if slip != "no bias correction":
        m, s = m / (1 - 0.9**t), s / (1 - 0.999**t)
    epsilons = {"epsilon left out": (0, 0), "epsilon under the root": (1e-8, 0)}
    inside, outside = epsilons.get(slip, (0, 1e-8))
    weight = weight - rate * m / (
        (s if slip == "no square root" else np.sqrt(s + inside)) + outside
    )
    return weight, *((m, s) if slip == "corrected averages returned" else new)


@exercise(
    6,
    lambda rng, size: (rng.integers(1, 4, size), rng.integers(0, 4, size)),
    {
        "act on inside words": (
            "Then two statements in a row would look like one. Which word carries the act?"
        ),
        "act 0 looks like I": "A segment whose act is number 0 vanishes from your labels.",
    },
    library=single_step.combined_labels,
)
def combined_labels(segment_lengths: ndarray, acts: ndarray, slip: str = "") -> ndarray:
    if slip == "act on inside words":
        return np.repeat(1 + acts, segment_lengths)
    labels = single_step.combined_labels(segment_lengths, acts)
    return np.maximum(labels - 1, 0) if slip == "act 0 looks like I" else labels
