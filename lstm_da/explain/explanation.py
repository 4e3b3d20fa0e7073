"""Gather all that the page shows of one conversation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from numpy import ndarray

from lstm_da.corpus.dialog import Row, Segment, conversation_from_rows
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.tokens import cut, tokenise
from lstm_da.errors import UserError, reporting_errors
from lstm_da.explain.decisions import Decision, likeliest_acts, segment_ends
from lstm_da.explain.lstms import Reader, find_readers, record
from lstm_da.explain.trace import Unexplainable, trace_losses
from lstm_da.explain.units import Unit, features, worth_seeing
from lstm_da.models.inputs import Turns
from lstm_da.nn.lstm import cell
from lstm_da.saving.weights import Stored
from lstm_da.tagging.listener import Listener, Tagged, speaker_and_text
from lstm_da.threads import one_thread
from lstm_da.training.batches import encode

# Each word adds thousands of numbers to the page, and a backward pass over all the words.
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
    values: list[ndarray]  # for each reader, (D, VALUES, N, H)
    units: list[Unit]


def explain(model: Stored, turns: Iterable[Any]) -> Explanation:
    spoken = [speaker_and_text(turn) for turn in turns]
    if not 0 < (words := sum(len(tokenise(text)[0]) for _, text in spoken)) <= MOST_WORDS:
        raise UserError(f"explain takes 1 to {MOST_WORDS} words, and these turns have {words:,}")
    if model.design.cell.step is not cell:
        name = model.design.cell.name
        raise Unexplainable(f"explain shows an LSTM's gates, and this model's cell is {name!r}")
    name = model.design.model.name
    try:
        with one_thread(), reporting_errors(f"model {name}"):
            return _explain(model, spoken)
    except Unexplainable as reason:
        raise Unexplainable(f"model {name} cannot be explained: {reason}") from None


def _explain(model: Stored, spoken: list[tuple[str, str]]) -> Explanation:
    readers, units = _survey(model)
    segments, turns, predicted = _tag(model, spoken)

    # The model is now handed its own segments, as training hands it the reference ones.
    rows = [Row(s.speaker, Segment(*tokenise(s.text), s.act), str(s.turn)) for s in segments]
    data = encode([conversation_from_rows("", rows)], model.vocabulary)
    trace = trace_losses(model, data._replace(ids=turns.ids, cuts=turns.cuts))

    acts = likeliest_acts(trace, predicted, data.acts.tolist())
    return Explanation(
        model,
        turns,
        segments,
        words=[
            cut(s.text, [1] * len(r.segment.words)) for s, r in zip(segments, rows, strict=True)
        ],
        ends=segment_ends(trace),
        acts=[{model.vocabulary.acts[act]: d for act, d in its.items()} for its in acts],
        readers=readers,
        values=[record(trace, reader) for reader in readers],
        units=units,
    )


def _survey(model: Stored) -> tuple[list[Reader], list[Unit]]:
    """Get to know the model on the practice corpus. A user's few words are too few to judge by."""
    conversations = load_corpus("practice").dev
    trace = trace_losses(model, encode(conversations, model.vocabulary, model.training.get("text")))
    readers = find_readers(trace)
    return readers, worth_seeing(trace, readers, features(conversations))


def _tag(model: Stored, spoken: list[tuple[str, str]]) -> tuple[Tagged, Turns, ndarray]:
    """Tag as `Model.tag` does, and overhear what `predict` is given and its acts' probabilities."""
    family, heard = model.design.model, []

    def predict(weights: Any, design: Any, turns: Turns, memory: Any) -> Any:
        lengths, probabilities, memory = family.predict(weights, design, turns, memory)
        heard.append((turns, probabilities))
        return lengths, probabilities, memory

    design = model.design._replace(model=family._replace(predict=predict))
    segments = Listener(model._replace(design=design)).hear_all(spoken)
    ((turns, probabilities),) = heard  # so few words are read in one pass
    return segments, turns, probabilities
