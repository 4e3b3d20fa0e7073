"""What the model decided, and how much each word mattered to each decision.

The method is occlusion: hide one word, ask the model again, and see how far its answer moves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from lstm_da.corpus.dialog import Conversation, Segment, Turn
from lstm_da.corpus.sentences import CUT, NO_CUT
from lstm_da.models.inputs import Batch, Turns
from lstm_da.models.tagger import END, end_labels
from lstm_da.nn.layers import softmax
from lstm_da.saving.weights import Stored
from lstm_da.training.batches import batch_for, encode

LIKELIEST = 3  # acts for each segment
HIDDEN = ""  # no vocabulary has this word, so the model reads it as unknown
WORDS_AT_ONCE = 6000


class Decision(NamedTuple):
    probability: float
    saliency: ndarray  # (N,) how far the probability falls when each word is hidden


def segment_ends(model: Stored, call: Conversation) -> list[Decision]:
    """For each word, that a segment ends there. A tagger reads one turn at a time."""
    N = sum(len(turn.words) for turn in call.turns)
    decisions: list[Decision] = []
    for turn in call.turns:
        copies = [Conversation("", (copy,)) for copy in _with_each_word_hidden(turn)]
        groups = [_end_probabilities(model, group) for group in _in_groups(copies)]
        whole, *hidden = np.concatenate(groups).reshape(len(copies), -1)

        first = len(decisions)
        for p, falls in zip(whole, (whole - np.array(hidden)).T, strict=True):
            saliency = np.zeros(N)
            saliency[first : first + len(falls)] = falls
            decisions.append(Decision(float(p), saliency))
    return decisions


def likeliest_acts(model: Stored, call: Conversation) -> list[dict[str, Decision]]:
    """For each segment, its act and the runners-up, with the boundaries held where they are."""
    predicted = _predicted_acts(model, call)  # (S, A)
    tagged = model.vocabulary.act_ids([segment.act for segment in call.segments])
    # An act that is likelier than the tagged one has been ruled out: see best/quotation.py.
    allowed = predicted <= predicted[np.arange(len(tagged)), tagged, None]

    def among_allowed(p: ndarray, segments: slice) -> ndarray:
        p = p * allowed[segments]
        return p / np.maximum(p.sum(axis=-1, keepdims=True), 1e-30)

    falls = []  # for each turn, (its words, S, A)
    for number in range(len(call.turns)):
        segments, found = _acts_with_each_word_hidden(model, call, number)
        whole, *hidden = among_allowed(found, segments)
        falls.append(np.zeros((len(hidden), *predicted.shape)))
        falls[-1][:, segments] = whole - np.array(hidden)
    saliency = np.concatenate(falls)

    names, decisions = model.vocabulary.acts, []
    for s, p in enumerate(among_allowed(predicted, slice(None))):
        likeliest = [act for act in np.argsort(-p, kind="stable") if allowed[s, act]][:LIKELIEST]
        decisions.append({names[a]: Decision(float(p[a]), saliency[:, s, a]) for a in likeliest})
    return decisions


def with_cuts_settled(batch: Batch) -> Turns:
    """The batch's turns, with every cut settled, so that `predict` has only the acts to choose."""
    ends = end_labels(batch.segment_lengths) == END
    return batch.turns._replace(cuts=np.where(ends, CUT, NO_CUT))


def as_batch(model: Stored, calls: list[Conversation], text: str | None = None) -> Batch:
    data = encode(calls, model.vocabulary, text)
    return batch_for(model.design, data, np.arange(data.turns))


def _acts_with_each_word_hidden(
    model: Stored, call: Conversation, number: int
) -> tuple[slice, ndarray]:
    """The segments that this turn can affect, and their acts' probabilities in each copy of it."""
    history = model.design.history
    edges = np.cumsum([0, *(len(turn.segments) for turn in call.turns)])
    # Its segments look back `history` segments, and so many later ones look back at it.
    earliest = np.searchsorted(edges, edges[number] - history, "right") - 1
    start = max(0, earliest - 1)  # one turn more, to show whether the speaker has changed
    stop = min(len(call.turns), np.searchsorted(edges, edges[number + 1] + history))
    before, after = call.turns[start:number], call.turns[number + 1 : stop]

    copies = [
        Conversation("", (*before, copy, *after))
        for copy in _with_each_word_hidden(call.turns[number])
    ]
    found = np.concatenate([_act_probabilities(model, group) for group in _in_groups(copies)])
    by_copy = found.reshape(len(copies), edges[stop] - edges[start], -1)
    return slice(edges[number], edges[stop]), by_copy[:, edges[number] - edges[start] :]


def _with_each_word_hidden(turn: Turn) -> Iterator[Turn]:
    """The turn as it is, and then a copy for each word, with that word and its marks hidden."""
    yield turn
    for s, (words, marks, act) in enumerate(turn.segments):
        for n in range(len(words)):
            hidden = Segment(
                (*words[:n], HIDDEN, *words[n + 1 :]), (*marks[:n], "", *marks[n + 1 :]), act
            )
            yield turn._replace(segments=(*turn.segments[:s], hidden, *turn.segments[s + 1 :]))


def _in_groups(copies: list[Conversation]) -> Iterator[list[Conversation]]:
    size = max(1, WORDS_AT_ONCE // sum(len(turn.words) for turn in copies[0].turns))
    return (copies[start : start + size] for start in range(0, len(copies), size))


def _end_probabilities(model: Stored, calls: list[Conversation]) -> ndarray:
    """(N,). Of a model that does not give them, we know only where it cuts: 1 or 0."""
    family, turns = model.design.model, as_batch(model, calls).turns
    if family.end_probabilities:
        return family.end_probabilities(model.weights, model.design, turns)
    lengths, _, _ = family.predict(model.weights, model.design, turns, None)
    return end_labels(lengths).astype(float)


def _act_probabilities(model: Stored, calls: list[Conversation]) -> ndarray:
    """(S, A). `act_logits` can read many conversations at once, and `predict` only one."""
    if act_logits := model.design.model.act_logits:
        return softmax(act_logits(model.weights, model.design, as_batch(model, calls)))
    return np.concatenate([_predicted_acts(model, call) for call in calls])


def _predicted_acts(model: Stored, call: Conversation) -> ndarray:
    """(S, A). If the model cuts where it likes, a segment gets the act at its last word."""
    batch = as_batch(model, [call])
    predict = model.design.model.predict
    lengths, p, _ = predict(model.weights, model.design, with_cuts_settled(batch), None)
    return p[np.searchsorted(np.cumsum(lengths), np.cumsum(batch.segment_lengths))]
