"""Measure weights on held-out conversations: their losses, and their errors."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lstm_da.models.family import family
from lstm_da.models.inputs import Batch, Design, Prediction, Weights
from lstm_da.scoring import Counts, Span, count_errors, never_split
from lstm_da.training.batches import Encoded, make_batch, turns_in_order


def mean_losses(weights: Weights, design: Design, data: Encoded) -> dict[str, float]:
    """Each task's loss without dropout: a mean over segments for recognition, else over words."""
    means: dict[str, float] = defaultdict(float)
    for turns in turns_in_order(data, 0, data.turns):
        batch = make_batch(data, turns, design.history)
        of_segments, of_words = len(batch.acts) / len(data.acts), len(batch.markup) / len(data.ids)
        for task, loss in family(design).losses(weights, design, batch).items():
            means[task] += float(loss) * (of_segments if task == "recognition" else of_words)
    return dict(means)


def predictions(
    weights: Weights, design: Design, data: Encoded, conversation: int
) -> Iterator[tuple[Batch, Prediction]]:
    """Go through one conversation in order, predicting from its words and speakers alone."""
    memory = None
    for turns in turns_in_order(data, *data.conversation_edges[conversation : conversation + 2]):
        batch = make_batch(data, turns, design.history)
        new_speaker = data.new_speaker[data.turn_edges[turns]]
        prediction = family(design).predict(weights, design, batch.turns, new_speaker, memory)
        memory = prediction.memory
        yield batch, prediction


def evaluate(weights: Weights, design: Design, data: Encoded) -> dict[str, Counts]:
    """The error counts of each conversation, by name."""
    counts = {}
    has_classifier = design.model != "single-step"
    for number, name in enumerate(data.names):
        predicted: list[Span] = []
        right_acts = 0
        for batch, (lengths, probabilities, _) in predictions(weights, design, data, number):
            predicted += zip(lengths.tolist(), probabilities.argmax(axis=1).tolist(), strict=True)
            if has_classifier:
                logits = family(design).act_logits(weights, design, batch)
                right_acts += int(np.sum(logits.argmax(axis=1) == batch.acts))
        counts[name] = count_errors(reference_spans(data, number), predicted)
        if has_classifier:
            counts[name]["right_acts"] = right_acts
    return counts


def evaluate_baseline(data: Encoded) -> dict[str, Counts]:
    """The counts for never splitting, and always answering training's commonest act."""
    return {name: never_split(reference_spans(data, n), act=0) for n, name in enumerate(data.names)}


def reference_spans(data: Encoded, conversation: int) -> list[list[Span]]:
    first, after = data.conversation_edges[conversation : conversation + 2]
    return [
        list(
            zip(
                np.diff(data.segment_edges[a : b + 1]).tolist(),
                data.acts[a:b].tolist(),
                strict=True,
            )
        )
        for a, b in pairwise(data.turn_edges[first : after + 1])
    ]
