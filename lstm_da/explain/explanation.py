"""Gather all that the page shows of one conversation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.corpus.dialog import Conversation, Segment, SpokenSegment, conversation_from_rows
from lstm_da.corpus.sentences import settled_cuts
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.tokens import cut, words_or_symbol
from lstm_da.errors import UserError, reporting_errors
from lstm_da.explain.decisions import (
    Decision,
    as_batch,
    likeliest_acts,
    segment_ends,
    with_cuts_settled,
)
from lstm_da.explain.lstms import Reader, find_readers, record, value_names, values_of
from lstm_da.explain.units import Unit, features, worth_seeing
from lstm_da.models.inputs import Turns
from lstm_da.saving.weights import Stored
from lstm_da.tagging.listener import Listener, Tagged, speaker_and_text
from lstm_da.threads import one_thread

# Each word adds thousands of numbers to the page, and one more pass over its turn.
MOST_WORDS = 300


@dataclass(repr=False)
class Explanation:
    model: Stored
    turns: Turns  # as the model was given them
    segments: Tagged
    words: list[list[str]]  # for each segment, as they were written
    ends: list[Decision]  # for each word
    acts: list[dict[str, Decision]]  # for each segment, the likeliest first
    readers: list[Reader]
    values: list[ndarray]  # for each reader, (D, the cell's `value_names`, N, H)
    units: list[Unit]


def explain(model: Stored, turns: Iterable[Any]) -> Explanation:
    spoken = [speaker_and_text(turn) for turn in turns]
    if not 0 < (words := sum(len(words_or_symbol(text)[0]) for _, text in spoken)) <= MOST_WORDS:
        raise UserError(f"explain takes 1 to {MOST_WORDS} words, and these turns have {words:,}")
    with one_thread(), reporting_errors(f"model {model.design.model.name}"):
        return _explain(model, spoken)


def _explain(model: Stored, spoken: list[tuple[str, str]]) -> Explanation:
    segments = Listener(model).hear_all(spoken)
    call = _as_conversation(segments)
    batch = as_batch(model, [call])
    cuts = [settled_cuts(text) for _, text in spoken]

    readers, units = _survey(model)
    recording = record(model, with_cuts_settled(batch))
    return Explanation(
        model,
        batch.turns._replace(cuts=np.concatenate(cuts).astype(int)),
        segments,
        words=[cut(s.text, [1] * n) for s, n in zip(segments, batch.segment_lengths, strict=True)],
        ends=segment_ends(model, call),
        acts=likeliest_acts(model, call),
        readers=readers,
        values=[values_of(reader, recording) for reader in readers],
        units=units,
    )


def _as_conversation(segments: Tagged) -> Conversation:
    rows = []
    for turn, speaker, text, act, _, _ in segments:
        rows.append(SpokenSegment(speaker, Segment(*words_or_symbol(text), act), str(turn)))
    return conversation_from_rows("", rows)


def _survey(model: Stored) -> tuple[list[Reader], list[Unit]]:
    """Get to know the model on the practice corpus. A user's few words are too few to judge by."""
    calls = load_corpus("practice").dev
    recording = record(model, with_cuts_settled(as_batch(model, calls, model.training.get("text"))))
    readers = find_readers(recording)
    names = value_names(model.design.cell)
    return readers, worth_seeing(recording, readers, names, features(calls))
