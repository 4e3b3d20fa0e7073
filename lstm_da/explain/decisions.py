"""What the model decided, and the saliency of each word for each decision."""

from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from numpy import ndarray

from lstm_da.explain.trace import Operation, Trace, Unexplainable, gradient_times_input
from lstm_da.models.tagger import INSIDE
from lstm_da.nn.layers import softmax

LIKELIEST = 3  # acts for each segment


class Decision(NamedTuple):
    probability: float
    saliency: ndarray  # (N,) gradient times input, for the decision's log-odds


def segment_ends(trace: Trace) -> list[Decision]:
    """For each word, that a segment ends there."""
    logits = _word_logits(trace)
    inside = np.arange(logits.output.shape[1]) == INSIDE
    return [_decision(logits, word, ~inside, inside) for word in range(len(logits.output))]


def likeliest_acts(trace: Trace, predicted: ndarray, acts: list[int]) -> list[dict[int, Decision]]:
    """For each segment, its act and the runners-up. `predicted` is from `predict`, (S, A)."""
    logits, rows, offset = _act_logits(trace, predicted)
    labels = np.arange(logits.output.shape[1]) - offset  # the act that each column stands for
    found = []
    for row, p, act in zip(rows, predicted, acts, strict=True):
        # An act that is likelier than the tagged one has been ruled out: see best/quotation.py.
        allowed = [act, *(a for a in np.argsort(-p).tolist() if a != act and p[a] <= p[act])]
        rivals = np.isin(labels, allowed)
        found.append(
            {
                a: _decision(logits, row, labels == a, rivals & (labels != a))
                for a in allowed[:LIKELIEST]
            }
        )
    return found


def _decision(logits: Operation, row: int, yes: ndarray, no: ndarray) -> Decision:
    """The labels in `yes` against those in `no`.

    We follow log(p / (1 - p)), because the slope of p itself vanishes when the model is sure.
    """
    z, dlogits = logits.output[row], np.zeros_like(logits.output)
    if no.any():  # a model with only one act has nothing to decide
        dlogits[row, yes], dlogits[row, no] = softmax(z[yes]), -softmax(z[no])
    probability = softmax(z[yes | no])[yes[yes | no]].sum()
    return Decision(float(probability), gradient_times_input(logits, dlogits))


def _word_logits(trace: Trace) -> Operation:
    """The linear layer that labels each word: with I or E, or with I or one of the acts."""
    N, A = len(trace.batch.turns.ids), len(trace.model.vocabulary.acts)
    heads = {
        bias: operation
        for operation in trace.operations
        if operation.is_call_of(anp.add) and operation.output.shape in [(N, 2), (N, 1 + A)]
        if (bias := trace.name_of(operation.inputs[1]))
    }
    if "tagger.output.b" in heads:
        return heads["tagger.output.b"]
    if len(heads) != 1:
        raise Unexplainable("the layer that ends its segments is not a `tagger.output`")
    return heads.popitem()[1]


def _act_logits(trace: Trace, predicted: ndarray) -> tuple[Operation, ndarray, int]:
    """Where `losses` has what `predict` answered: the operation, its rows, and its first column."""
    (S, A), last_words = predicted.shape, np.cumsum(trace.batch.segment_lengths) - 1
    places = [(o, np.arange(S), 0) for o in trace.operations if np.shape(o.output) == (S, A)]
    if (tagger := _word_logits(trace)).output.shape[1] == 1 + A:  # the single-step model's way
        places.append((tagger, last_words, 1))
    for operation, rows, offset in places:
        if np.allclose(softmax(operation.output[rows, offset:]), predicted, rtol=1e-3, atol=1e-6):
            return operation, rows, offset
    raise Unexplainable("its `predict` and its `losses` give the acts different probabilities")
