"""`lstm-da evaluate`"""

import json
from argparse import ArgumentParser, Namespace

from lstm_da.cli import analysis
from lstm_da.cli.options import CORPUS_HELP, TEXT_HELP, add_weights
from lstm_da.corpus.dialog import Conversation
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.tokens import TEXTS
from lstm_da.errors import UserError, note
from lstm_da.experiments.analysis import outcomes
from lstm_da.saving.fine_tuning import unseen
from lstm_da.scoring import count_errors, scores
from lstm_da.trained_model import Model, load
from lstm_da.training.batches import encode
from lstm_da.training.evaluation import answers, evaluate_baseline, reference_spans
from lstm_da.views.table import markdown, strict_table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_weights(parser)
    add("--corpus", default="practice", metavar="C", help=CORPUS_HELP)
    add("--split", choices=["dev", "test"], default="test")
    add("--text", choices=TEXTS, help=f"{TEXT_HELP} (default: the model's own; bundled: plain)")
    analysis.add_arguments(parser)


def run(arguments: Namespace) -> None:
    analysis.require_outputs(arguments)
    model = load(arguments.weights, model=arguments.model, cell=arguments.cell)
    text = arguments.text or model.text
    if TEXTS.index(text) > TEXTS.index(model.vocabulary.text):
        raise UserError(
            f"{arguments.weights or 'the bundled model'}: was trained on {model.vocabulary.text} "
            f"text and cannot read the marks of --text {text}; train a model with --text {text}"
        )
    corpus = load_corpus(arguments.corpus)
    calls = _unseen(corpus.splits[arguments.split], model)
    data, acts = encode(calls, model.vocabulary, text), model.vocabulary.acts

    counts, found = [], []
    for number, call in enumerate(calls):
        predicted, classified = answers(model.weights, model.design, data, number)
        counts.append(count_errors(reference_spans(data, number), predicted, classified))
        in_call = list(outcomes(call, [(length, acts[act]) for length, act in predicted]))
        if classified:  # the model was handed the reference segments, so count those answers
            in_call = [
                o._replace(taken_for=acts[a]) for o, a in zip(in_call, classified, strict=True)
            ]
        found += in_call
    figures, more = scores(counts), analysis.analyse(arguments, found)
    if arguments.json:
        print(json.dumps(figures | more))
        return

    baseline = {
        f"never split, always {model.vocabulary.acts[0]}": scores(evaluate_baseline(data).values())
    }
    how_many = f"All {len(calls)}" if calls == corpus.splits[arguments.split] else len(calls)
    print(
        f"{how_many} {arguments.split} conversations of {corpus.name}, {text} text, strict rule:\n"
    )
    print(markdown(strict_table({"this model": figures} | baseline)))
    if unknown := int((data.acts < 0).sum()):
        print(f"\nSegments with an act that the model never learnt, counted as errors: {unknown}")
    if more:
        print(f"\n{analysis.acts_table(more['acts'])}")


def _unseen(calls: list[Conversation], model: Model) -> list[Conversation]:
    """Leave out what the model was trained on, whichever split it is in today."""
    fresh = unseen(calls, model.training)
    if not fresh:
        raise UserError("the model was trained on all of these conversations; score it on others")
    if left_out := len(calls) - len(fresh):
        note(f"Left out, as the model was trained on them: {left_out}")
    if model.training.get("trained_on_others"):
        note(
            "These weights date from before 0.2.0, and do not list all that they were trained on. "
            "Make sure that these conversations were not among it."
        )
    return fresh
