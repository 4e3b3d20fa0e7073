"""Measure the bundled model for docs/model-card.md.

python benchmarks/model_card.py SWDA MRDA
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from lstm_da.training.transfer import extend_vocabulary, recipe_for, transfer
from threadpoolctl import threadpool_limits

import lstm_da
from lstm_da.corpus.dialog import Conversation, Corpus
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.vocabulary import build_vocabulary
from lstm_da.files import DATA, write_json
from lstm_da.model import Model
from lstm_da.models.family import family
from lstm_da.scoring import scores
from lstm_da.training.batches import encode
from lstm_da.training.dataset import prepare
from lstm_da.training.evaluation import evaluate, evaluate_baseline, predictions
from lstm_da.training.loop import train
from lstm_da.training.recipes import QUICK

QUESTIONS = ("qy", "qw", "qy^d", "qw^d", "qo", "qh", "qrr", "^g", "br")
MEETINGS = 5


def overall(model: Model, conversations: list[Conversation], text: str) -> dict[str, Any]:
    data = encode(conversations, model.vocabulary, text)
    return scores(evaluate(model.weights, model.design, data).values())


def on_reference_segments(model: Model, conversations: list[Conversation], text: str) -> np.ndarray:
    """The act that the model gives each reference segment."""
    data, logits = encode(conversations, model.vocabulary, text), family(model.design).act_logits
    said = [
        logits(model.weights, model.design, batch).argmax(axis=1)
        for number in range(len(conversations))
        for batch, _ in predictions(model.weights, model.design, data, number)
    ]
    return np.array(model.vocabulary.acts)[np.concatenate(said)]


def found(true: np.ndarray, said: np.ndarray) -> dict[str, Any]:
    right = 100 * float(np.sum(true & said))
    precision = right / said.sum() if said.any() else None
    return {"count": int(true.sum()), "precision": precision, "recall": right / true.sum()}


def acts_of(conversations: list[Conversation]) -> np.ndarray:
    return np.array([segment.act for call in conversations for segment in call.segments])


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
    said = np.isin(on_reference_segments(model, meetings, text), QUESTIONS)
    return {
        "segmentation": overall(model, meetings, text)["strict"]["segmentation"],
        "never_split": scores(evaluate_baseline(data).values())["strict"]["segmentation"],
        "questions": found(acts_of(meetings) == "Q", said),
    }


def starting_from(model: Model, mrda: Corpus) -> dict[str, Any]:
    """What `train --conversations 5` reaches with `--init bundled`, and with `--model 2`."""
    scratch = QUICK.resized(MEETINGS, None)
    tuned = recipe_for(model, scratch, model.design.model)
    words = extend_vocabulary(model.vocabulary, build_vocabulary(mrda.train[:MEETINGS]))
    runs = {
        "nothing": (prepare(mrda, scratch), scratch.design("2"), scratch, None),
        "bundled": (
            prepare(mrda, tuned, vocabulary=words),
            model.design,
            tuned,
            transfer(model, model.design, words, seed=0),
        ),
    }
    figures = {"baseline": scores(evaluate_baseline(runs["nothing"][0].test).values())}
    for name, (data, design, recipe, start) in runs.items():
        weights = train(data, design, recipe, start=start).weights
        figures[name] = scores(evaluate(weights, design, data.test).values())
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("swda", metavar="SWDA")
    parser.add_argument("mrda", metavar="MRDA")
    parser.add_argument("--out", type=Path, default=DATA / "results" / "bundled" / "card.json")
    arguments = parser.parse_args()
    model, texts = lstm_da.load(), ("plain", "punctuated")
    test, mrda = load_corpus(arguments.swda).test, load_corpus(arguments.mrda)
    live = load_corpus(arguments.swda, join_continuations=False).test

    with threadpool_limits(1):
        true, said = acts_of(test), on_reference_segments(model, test, "plain")
        card = {
            "test": {text: overall(model, test, text) for text in texts},
            "live": {text: overall(model, live, text) for text in texts},
            "baseline": scores(evaluate_baseline(encode(test, model.vocabulary)).values()),
            "acts": {a: found(true == a, said == a) for a in model.vocabulary.acts if a in true},
            "calibration": calibration(model, test),
            "meetings": {text: in_meetings(model, mrda.test, text) for text in texts},
            "starting_from": starting_from(model, mrda),
        }
    write_json(arguments.out, card)


if __name__ == "__main__":
    main()
