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


@exercise(
    9,
    _turn_counts,
    {
        "mean of turns": (
            'You let a one-word "yeah" count as much as a long story. That is what the lenient '
            "rule does."
        ),
        "share, not percent": "The paper's tables run from 0 to 100.",
    },
)
def pooled_error(wrong_words: ndarray, words: ndarray, slip: str = "") -> float:
    share = (
        np.mean(wrong_words / words) if slip == "mean of turns" else wrong_words.sum() / words.sum()
    )
    return float(share if slip == "share, not percent" else 100 * share)


def _two_systems(rng: Rng, size: int) -> tuple[Any, ...]:
    """Conversations differ far more than the systems do, and errors come in clumps."""
    n = 12 + 4 * size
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
    {
        "resamples words": (
            "Your interval is far too narrow. Errors come in clumps, so words are not independent "
            "draws."
        ),
        "unpaired": (
            "Your interval is far too wide. A hard conversation is hard for both systems: give "
            "them the same draw."
        ),
        "not pooled": (
            "You average the conversations' errors, so a short one counts as much as a long one."
        ),
        "total not redrawn": (
            "A draw has its own number of words, and you divide by that of the whole test set."
        ),
        "without replacement": (
            "Every draw gives the same difference. It is the whole test set again, in another "
            "order."
        ),
        "wrong way round": "The difference is the first system's error minus the second's.",
        "share, not points": (
            "The interval is a hundred times too small. Errors are in percent here."
        ),
        "90% interval": "Your interval is a little too narrow. The 5% left out has two ends.",
        "ends swapped": "The low end comes first.",
    },
    twins=(paired_bootstrap,),
    observe=_mean_interval,
    calls=CALLS,
    same=_same_but_for_chance,
    parts=("low", "high"),
    sizes=(1, 2),
)
def paired_interval(
    wrong_a: ndarray, wrong_b: ndarray, words: ndarray, rng: Rng, slip: str = ""
) -> tuple[float, ...]:
    n, draws = words.sum(), 10_000
    if slip == "resamples words":
        a, b = (rng.binomial(n, wrong.sum() / n, draws) / n for wrong in (wrong_a, wrong_b))
    elif slip == "unpaired":
        picks = rng.integers(len(words), size=(2, draws, len(words)))
        a, b = (
            w[p].sum(1) / words[p].sum(1) for w, p in zip((wrong_a, wrong_b), picks, strict=True)
        )
    elif slip == "without replacement":
        a, b = wrong_a.sum() / n, wrong_b.sum() / n
    else:
        picks = rng.integers(len(words), size=(draws, len(words)))
        totals = {"not pooled": len(words) * words[picks], "total not redrawn": n}
        out_of = totals.get(slip, words[picks].sum(axis=1, keepdims=True))
        a, b = ((wrong[picks] / out_of).sum(axis=1) for wrong in (wrong_a, wrong_b))
    scale = {"wrong way round": -100, "share, not points": 1}.get(slip, 100)
    low, high = np.percentile(scale * (a - b), [5, 95] if slip == "90% interval" else [2.5, 97.5])
    return (high, low) if slip == "ends swapped" else (low, high)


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


@exercise(
    9,
    _grid_of_runs,
    {
        "chosen on test": "Choose on dev, or the test figure is the best of several tries.",
        "luckiest seed": (
            "You take the history of the one best run. A lucky seed is no reason to prefer a "
            "history."
        ),
        "position, not history": (
            "You return where the best history stands in a list. Return the history itself."
        ),
        "summed over seeds": "A history that was run with more seeds looks worse to you.",
        "highest error": "These figures are errors.",
    },
    sizes=(1, 2, 3, 4, 5, 6) * 12,
)
def choose_history(runs: list[dict[str, Any]], slip: str = "") -> int:
    errors: dict[int, list[float]] = {}
    for run in runs:
        errors.setdefault(run["history"], []).append(
            run["test" if slip == "chosen on test" else "dev"]
        )
    if slip == "position, not history":
        return int(np.argmin([fmean(errors[k]) for k in sorted(errors)]))
    summaries: dict[str, Function] = {"luckiest seed": min, "summed over seeds": sum}
    summary = summaries.get(slip, fmean)
    return (max if slip == "highest error" else min)(errors, key=lambda k: summary(errors[k]))


def _logits_and_labels(rng: Rng, size: int) -> tuple[ndarray, ndarray]:
    """At least one word is inside a segment, and at least one ends a segment."""
    acts = 2 + size // 3
    labels = np.concatenate([[0, 1 + size % acts], rng.integers(1 + acts, size=size - 1)])
    return 2 * numbers(rng, len(labels), 1 + acts), rng.permutation(labels)


@exercise(
    9,
    _logits_and_labels,
    {
        "one softmax": "That is the single step's own loss. Column 0 is no part of the softmax.",
        "inside and end swapped": "A large logit in column 0 says that the word is inside.",
        "end forgotten": "A word that ends a segment pays twice: for the end, and for the act.",
        "act forgotten": "Your loss would never teach the model which act a segment has.",
        "act charged inside": "A word inside a segment has no act to pay for.",
        "sum, not mean": "Divide by the number of words.",
    },
    observe=if_differentiable,
)
def factored_loss(logits: ndarray, labels: ndarray, slip: str = "") -> float:
    words, ends = np.arange(len(labels)), labels > 0
    if slip == "one softmax":
        return -anp.mean(log_softmax(logits)[words, labels])
    z = -logits[:, 0] if slip == "inside and end swapped" else logits[:, 0]
    inside_cost = anp.logaddexp(0, -z)
    end_cost = 0 if slip == "end forgotten" else anp.logaddexp(0, z)
    act_cost = 0 if slip == "act forgotten" else -log_softmax(logits[:, 1:])[words, labels - 1]
    if slip == "act charged inside":
        inside_cost = inside_cost + act_cost
    costs = anp.where(ends, end_cost + act_cost, inside_cost)
    return anp.sum(costs) if slip == "sum, not mean" else anp.mean(costs)
