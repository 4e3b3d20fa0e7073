"""Lesson 8: sharing."""

import io
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.course.exercise import Function, Rng, exercise, numbers
from lstm_da.models.inputs import Weights


def _two_heads(rng: Rng, size: int) -> tuple[Weights, Weights]:
    """The heads share an array, and two private arrays happen to hold equal numbers."""
    shared, output = numbers(rng, size, 2), numbers(rng, 2)
    tagger = {"shared.embedding": shared, "tagger.output": output}
    classifier = {"shared.embedding": shared, "classifier.output": output.copy()}
    return tagger, classifier | ({"classifier.history": numbers(rng, 3)} if size > 1 else {})


def _values_and_ties(tagger: Weights, classifier: Weights) -> dict[str, Any]:
    tied = [name for name in tagger if np.shares_memory(tagger[name], classifier.get(name, 0))]
    return {"tagger": dict(tagger), "classifier": dict(classifier), "shared": tied}


def _wiring_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    tagger, classifier = _two_heads(rng, size)
    return tagger | classifier, list(tagger), list(classifier)


def _wiring(function: Function, weights: Weights, *names: list[str]) -> Any:
    tagger, classifier = function(weights, *names)
    own = all(np.shares_memory(a, weights[n]) for h in (tagger, classifier) for n, a in h.items())
    return _values_and_ties(tagger, classifier) | {"the arrays of `weights` themselves": own}


@exercise(
    8,
    _wiring_inputs,
    {
        "copied": (
            "The heads get equal numbers, but not the same array. After one update they will "
            "differ."
        ),
        "everything to both": "Each head should get only the names on its own list.",
    },
    observe=_wiring,
    reminder="Return two dicts, from names to arrays.",
)
def wire(
    weights: Weights, tagger_names: list[str], classifier_names: list[str], slip: str = ""
) -> tuple[Weights, ...]:
    lists = (
        [list(weights)] * 2 if slip == "everything to both" else [tagger_names, classifier_names]
    )
    return tuple(
        {n: weights[n].copy() if slip == "copied" else weights[n] for n in ns} for ns in lists
    )


@exercise(
    8,
    _two_heads,
    {
        "counted twice": "An array that both heads read takes up memory once.",
        "equal taken for shared": (
            "Two arrays can hold the same numbers, as new biases do, and still be two arrays."
        ),
        "counts arrays": "A parameter is one number.",
        "counts rows": "len() gives only the first axis of an array.",
    },
)
def count_parameters(tagger: Weights, classifier: Weights, slip: str = "") -> int:
    arrays = [*tagger.values(), *classifier.values()]
    if slip != "counted twice":
        key = ndarray.tobytes if slip == "equal taken for shared" else id
        arrays = list({key(array): array for array in arrays}.values())
    return sum({"counts arrays": 1, "counts rows": len(a)}.get(slip, a.size) for a in arrays)


def _two_gradients(rng: Rng, size: int) -> tuple[Weights, ...]:
    return tuple({n: numbers(rng, *a.shape) for n, a in h.items()} for h in _two_heads(rng, size))


@exercise(
    8,
    _two_gradients,
    {
        "overwritten": "The shared array hears from the classifier alone.",
        "second gradient ignored": "The shared array hears from the tagger alone.",
        "averaged": "The total loss is the sum of the two, so what is its gradient?",
        "private arrays dropped": "An array that only one head reads has a gradient too.",
    },
)
def joint_gradient(from_tagger: Weights, from_classifier: Weights, slip: str = "") -> Weights:
    shares = {"overwritten": (0, 1), "second gradient ignored": (1, 0), "averaged": (0.5, 0.5)}
    a, b = shares.get(slip, (1, 1))
    both = {
        n: a * g + b * from_classifier[n] for n, g in from_tagger.items() if n in from_classifier
    }
    return both if slip == "private arrays dropped" else from_tagger | from_classifier | both


def _update_inputs(rng: Rng, size: int) -> tuple[Any, ...]:
    tagger, classifier = _two_heads(rng, size)
    gradients = {name: numbers(rng, *array.shape) for name, array in (tagger | classifier).items()}
    return tagger, classifier, gradients, 0.5 if size % 2 else 0.2


def _after_update(function: Function, tagger: Weights, classifier: Weights, *others: Any) -> Any:
    function(tagger, classifier, *others)
    return _values_and_ties(tagger, classifier)


@exercise(
    8,
    _update_inputs,
    {
        "applied twice": (
            "The shared array moves twice as far as it should. Its gradient already holds both "
            "heads' shares."
        ),
        "untied by the update": (
            "The numbers are right, but `w = w - ...` makes a new array for each head, so they "
            "share no longer."
        ),
        "nothing changed": "The heads' arrays are as they were. Change them in place.",
    },
    observe=_after_update,
    may_change_inputs=True,
)
def update(
    tagger: Weights, classifier: Weights, gradients: Weights, rate: float, slip: str = ""
) -> None:
    twice = slip in ("applied twice", "untied by the update")
    for head in (
        []
        if slip == "nothing changed"
        else [tagger, classifier]
        if twice
        else [tagger | classifier]
    ):
        for name in head:
            if slip == "untied by the update":
                head[name] = head[name].copy()
            head[name] -= rate * gradients[name]


class _File(io.BytesIO):
    def __repr__(self) -> str:
        return "an open, empty file"


def _after_loading(function: Function, tagger: Weights, classifier: Weights, file: _File) -> Any:
    loaded = function(tagger, classifier, file)
    fresh = not np.shares_memory(loaded[0]["tagger.output"], tagger["tagger.output"])
    return _values_and_ties(*loaded) | {"read from the file": fresh and bool(file.getvalue())}


@exercise(
    8,
    lambda rng, size: (*_two_heads(rng, size), _File()),
    {
        "sharing lost": (
            "The numbers are right, but the heads now have a copy each. Every time that you index "
            "an .npz file, it reads a new array."
        ),
        "not read back": "You return the arrays that you were given, and not what the file holds.",
    },
    observe=_after_loading,
    sizes=(1, 2),
)
def save_and_load(
    tagger: Weights, classifier: Weights, file: _File, slip: str = ""
) -> tuple[Weights, ...]:
    arrays: dict[str, Any] = tagger | classifier
    np.savez(file, **arrays)
    file.seek(0)
    if slip != "not read back":
        arrays = np.load(file) if slip == "sharing lost" else dict(np.load(file))
    return tuple({name: arrays[name] for name in head} for head in (tagger, classifier))
