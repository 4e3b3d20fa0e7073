"""`lstm-da evaluate`"""

import json
import sys
from argparse import Namespace

import lstm_da
from lstm_da.cli.analysis import acts_table, analyse, require_outputs
from lstm_da.corpus.dialog import Conversation
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.tokens import TEXTS
from lstm_da.errors import UserError
from lstm_da.experiments.analysis import outcomes
from lstm_da.scoring import count_errors, scores
from lstm_da.tagging.model import Model
from lstm_da.training.batches import encode
from lstm_da.training.evaluation import answers, evaluate_baseline, reference_spans
from lstm_da.views.table import markdown, strict_table


def run(arguments: Namespace) -> None:
    require_outputs(arguments)
    model = lstm_da.load(arguments.weights, model=arguments.model, cell=arguments.cell)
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
        its = list(outcomes(call, [(length, acts[act]) for length, act in predicted]))
        found += [
            o._replace(taken_for=acts[a]) for o, a in zip(its, classified, strict=False)
        ] or its
    figures, more = scores(counts), analyse(arguments, found)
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
        print(f"\n{acts_table(more['acts'])}")


def _unseen(calls: list[Conversation], model: Model) -> list[Conversation]:
    """Leave out what `train` took from dev and test to learn from."""
    seen = model.training.get("also_trained_on", ())
    unseen = [call for call in calls if call.fingerprint() not in seen]
    if not unseen:
        raise UserError("the model was trained on all of these conversations; score it on others")
    if len(unseen) < len(calls):
        left_out = len(calls) - len(unseen)
        print(f"Left out, as the model was trained on them: {left_out}", file=sys.stderr)
    return unseen
