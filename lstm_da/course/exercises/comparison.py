"""Lesson 9: the comparison."""

from statistics import fmean
from typing import Any

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rejected, Rng, exercise, if_differentiable, numbers
from lstm_da.experiments.statistics import paired_bootstrap
from lstm_da.nn.layers import log_softmax

CALLS = 3  # one interval from 2,000 draws is too rough to tell 95% from 90% every time


def _turn_counts(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    words = rng.integers(1, 20, size + 1)
    return rng.integers(0, words + 1), words


@exercise(9, _turn_counts)
def pooled_error(wrong_words: ndarray, words: ndarray) -> float:
    return 100 * wrong_words.sum() / words.sum()


def _two_systems(rng: Rng, size: int) -> tuple[Any, ...]:
    """Conversations differ far more than the systems do, and errors come in clumps."""
    n = 16 if size == 1 else 60
    words = np.linspace(1000, 9000, n).astype(int)
    hard = rng.permutation(np.linspace(0.2, 0.7, n))
    # First a gap that grows with the length and is large, then one that is lost in the noise.
    gap = np.linspace(0.1, 0.2, n) if size == 1 else np.resize([0.05, -0.05], n)
    return (words * (hard + gap)).astype(int), (words * hard).astype(int), words, rng.spawn(1)[0]


def _mean_interval(function: Function, *inputs: Any) -> Any:
    def used_so_far() -> Any:
        bits = inputs[-1].bit_generator
        return bits.state, bits.seed_seq.n_children_spawned

    before = used_so_far()
    interval = np.mean([function(*inputs) for _ in range(CALLS)], axis=0)
    if np.ptp(interval) > 1e-9 and used_so_far() == before:
        raise Rejected("rng not used", "Draw from `rng`, so that the caller decides the seed.")
    return interval


def _same_but_for_chance(got: Any, expected: tuple[float, float]) -> bool:
    try:
        low, high = map(float, got)
    except (TypeError, ValueError):
        return False
    slack = 0.055 * abs(expected[1] - expected[0]) + 1e-9  # over five standard errors
    return abs(low - expected[0]) <= slack and abs(high - expected[1]) <= slack


@exercise(
    9,
    _two_systems,
    twins=(paired_bootstrap,),
    observe=_mean_interval,
    calls=CALLS,
    same=_same_but_for_chance,
    sizes=(1, 2),
)
def paired_interval(
    wrong_a: ndarray, wrong_b: ndarray, words: ndarray, rng: Rng
) -> tuple[float, float]:
    draws = rng.integers(len(words), size=(10_000, len(words)))

    def error(wrong: ndarray, draws: ndarray) -> ndarray:
        return 100 * wrong[draws].sum(axis=1) / words[draws].sum(axis=1)

    differences = error(wrong_a, draws) - error(wrong_b, draws)
    low, high = np.percentile(differences, [2.5, 97.5])
    return low, high


def _grid_of_runs(rng: Rng, size: int) -> tuple[list[dict[str, Any]]]:
    histories = rng.permutation(6)[: min(size + 1, 4)].tolist()
    seeds = {k: min(size, 3) if size < 5 else rng.integers(1, 4) for k in histories}
    # A little of the history in each figure keeps two means from being equal.
    return (
        [
            {"history": k, "seed": seed, "dev": dev + k / 100, "test": test + k / 100}
            for k in sorted(histories)
            for seed, (dev, test) in enumerate(rng.integers(50, 70, (seeds[k], 2)).tolist())
        ],
    )


@exercise(9, _grid_of_runs, sizes=(1, 2, 3, 4, 5, 6) * 12)
def choose_history(runs: list[dict[str, Any]]) -> int:
    def mean_error(history: int) -> float:
        return fmean([run["dev"] for run in runs if run["history"] == history])

    histories = sorted({run["history"] for run in runs})
    return min(histories, key=mean_error)


def _logits_and_labels(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    """At least one word is inside a segment, and at least one ends a segment."""
    acts = 2 + size // 3
    labels = np.concatenate([[0, 1 + size % acts], rng.integers(1 + acts, size=size - 1)])
    return 2 * numbers(rng, len(labels), 1 + acts), rng.permutation(labels)


@exercise(
    9,
    _logits_and_labels,
    observe=if_differentiable,
    reminder="A label of k is act k - 1, in column k of the logits.",
)
def factored_loss(logits: ndarray, labels: ndarray) -> float:
    z = logits[:, 0]
    inside_cost = anp.logaddexp(0, -z)  # -log(sigmoid(z)), which cannot overflow
    end_cost = anp.logaddexp(0, z)
    act_cost = -log_softmax(logits[:, 1:])[np.arange(len(labels)), labels - 1]
    costs = anp.where(labels == 0, inside_cost, end_cost + act_cost)
    return anp.mean(costs)
