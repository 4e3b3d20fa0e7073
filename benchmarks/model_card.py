"""Measure the bundled model for docs/model-card.md.

python benchmarks/model_card.py SWDA MRDA
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import lstm_da
from lstm_da.corpus.dialog import Conversation
from lstm_da.corpus.sentences import CUT
from lstm_da.corpus.sources import load_corpus
from lstm_da.experiments.analysis import by_act
from lstm_da.files import DATA, write_json
from lstm_da.scoring import count_errors, scores
from lstm_da.trained_model import Model
from lstm_da.training.batches import encode
from lstm_da.training.evaluation import answers, evaluate, evaluate_baseline, reference_spans

QUESTIONS = ("qy", "qw", "qy^d", "qw^d", "qo", "qh", "qrr", "^g", "br")


def overall(model: Model, conversations: list[Conversation], text: str) -> dict[str, Any]:
    data = encode(conversations, model.vocabulary, text)
    return scores(evaluate(model.weights, model.design, data).values())


def on_reference_segments(
    model: Model, conversations: list[Conversation], text: str
) -> list[tuple[str, str]]:
    """Each reference segment's act, and the one that the model gives it."""
    data = encode(conversations, model.vocabulary, text)
    return [
        (segment.act, model.vocabulary.acts[said])
        for number, call in enumerate(conversations)
        for segment, said in zip(
            call.segments, answers(model.weights, model.design, data, number)[1], strict=True
        )
    ]


def at_sentence_ends(model: Model, conversations: list[Conversation]) -> float:
    """The strict segmentation error of cutting at every sentence end, and nowhere else."""
    data = encode(conversations, model.vocabulary, "punctuated")
    lengths = np.diff(np.flatnonzero(data.cuts == CUT), prepend=-1).tolist()
    turns = [turn for number in range(len(data.names)) for turn in reference_spans(data, number)]
    return scores([count_errors(turns, [(n, None) for n in lengths])])["strict"]["segmentation"]


def calibration(model: Model, conversations: list[Conversation]) -> list[dict[str, float]]:
    """For each band of `confidence`, how often the act and the whole segment are right."""
    rows = []
    for call in conversations:
        listener = model.listen()
        for turn in call.turns:
            stops = np.cumsum([len(segment.words) for segment in turn.segments])
            act_at = {
                (stop, len(s.words)): s.act for stop, s in zip(stops, turn.segments, strict=True)
            }
            stop = 0
            for said in listener.hear(turn.speaker, " ".join(turn.words)):
                stop += (length := len(said.text.split()))
                rows.append(
                    (
                        said.confidence,
                        (stop, length) in act_at,
                        act_at.get((stop, length)) == said.act,
                    )
                )
    confidence, cut_rightly, right = map(np.array, zip(*rows, strict=True))
    edges = [0, 0.5, 0.6, 0.7, 0.8, 0.9]
    bands = np.digitize(confidence, edges) - 1
    return [
        {
            "from": low,
            "segments": int(np.sum(bands == n)),
            "confidence": 100 * confidence[bands == n].mean(),
            "act_right": 100 * right[(bands == n) & cut_rightly].mean(),
            "all_right": 100 * right[bands == n].mean(),
        }
        for n, low in enumerate(edges)
    ]


def in_meetings(model: Model, meetings: list[Conversation], text: str) -> dict[str, Any]:
    """MRDA has other acts, so judge only the boundaries, and whether a segment is a question."""
    data = encode(meetings, model.vocabulary, text)
    pairs = on_reference_segments(model, meetings, text)
    return {
        "segmentation": overall(model, meetings, text)["strict"]["segmentation"],
        "never_split": scores(evaluate_baseline(data).values())["strict"]["segmentation"],
        "questions": by_act([(act, "Q" * (said in QUESTIONS)) for act, said in pairs])["Q"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("swda", metavar="SWDA")
    parser.add_argument("mrda", metavar="MRDA")
    parser.add_argument("--out", type=Path, default=DATA / "results" / "bundled" / "card.json")
    arguments = parser.parse_args()
    model, texts = lstm_da.load(), ("plain", "punctuated")
    swda, mrda = load_corpus(arguments.swda), load_corpus(arguments.mrda)
    test = swda.test
    live = load_corpus(arguments.swda, join_continuations=False).test

    card = {
        "test": {text: overall(model, test, text) for text in texts},
        "live": {text: overall(model, live, text) for text in texts},
        "baseline": scores(evaluate_baseline(encode(test, model.vocabulary)).values()),
        "sentences": {
            name: {
                "baseline": at_sentence_ends(model, calls),
                "model": overall(model, calls, "punctuated")["strict"]["segmentation"],
            }
            for name, calls in {"SwDA dev": swda.dev, "MRDA dev": mrda.dev}.items()
        },
        "acts": by_act(on_reference_segments(model, test, "plain")),
        "calibration": calibration(model, test),
        "meetings": {text: in_meetings(model, mrda.test, text) for text in texts},
    }
    write_json(arguments.out, card)


if __name__ == "__main__":
    main()
