"""Measure weights on held-out conversations: their losses, and their errors."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from lstm_da.models.design import Design
from lstm_da.models.inputs import Weights
from lstm_da.nn.layers import no_dropout
from lstm_da.scoring import Counts, Span, count_errors, never_split
from lstm_da.threads import one_thread
from lstm_da.training.batches import Encoded, batch_for, turns_in_order


@one_thread()
def mean_losses(weights: Weights, design: Design, data: Encoded) -> dict[str, float]:
    """Each task's mean loss, without dropout."""
    means: dict[str, float] = defaultdict(float)
    for turns in turns_in_order(data, 0, data.turns):
        batch = batch_for(design, data, turns)
        of_segments = len(batch.acts) / len(data.acts)
        of_words = len(batch.turns.ids) / len(data.ids)
        for task, loss in design.model.losses(weights, design, batch, no_dropout).items():
            means[task] += float(loss) * (of_segments if task in design.model.per_act else of_words)
    return dict(means)


@one_thread()
def answers(
    weights: Weights, design: Design, data: Encoded, conversation: int
) -> tuple[list[tuple[int, int]], list[int]]:
    """The predicted segments, and the reference segments' acts if the model can be handed those."""
    predicted: list[tuple[int, int]] = []
    classified: list[int] = []
    model, memory = design.model, None
    for turns in turns_in_order(data, *data.conversation_edges[conversation : conversation + 2]):
        batch = batch_for(design, data, turns)
        lengths, probabilities, memory = model.predict(weights, design, batch.turns, memory)
        predicted += zip(lengths.tolist(), probabilities.argmax(axis=1).tolist(), strict=True)
        if model.act_logits:
            classified += model.act_logits(weights, design, batch).argmax(axis=1).tolist()
    return predicted, classified


def evaluate(weights: Weights, design: Design, data: Encoded) -> dict[str, Counts]:
    """The error counts of each conversation, by name."""
    return {
        name: count_errors(reference_spans(data, number), *answers(weights, design, data, number))
        for number, name in enumerate(data.names)
    }


def evaluate_baseline(data: Encoded) -> dict[str, Counts]:
    """The counts for never splitting, and always answering training's commonest act."""
    return {name: never_split(reference_spans(data, n), act=0) for n, name in enumerate(data.names)}


def reference_spans(data: Encoded, conversation: int) -> list[list[Span]]:
    first, after = data.conversation_edges[conversation : conversation + 2]
    turns = []
    for start, stop in pairwise(data.turn_edges[first : after + 1]):
        lengths, acts = np.diff(data.segment_edges[start : stop + 1]), data.acts[start:stop]
        turns.append(list(zip(lengths.tolist(), acts.tolist(), strict=True)))
    return turns
