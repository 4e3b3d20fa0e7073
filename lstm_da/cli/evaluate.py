"""`lstm-da evaluate`"""

import json
from argparse import Namespace

import lstm_da
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.tokens import TEXTS
from lstm_da.errors import UserError
from lstm_da.scoring import scores
from lstm_da.training.batches import encode
from lstm_da.training.evaluation import evaluate, evaluate_baseline
from lstm_da.views.table import markdown, strict_table


def run(arguments: Namespace) -> None:
    model = lstm_da.load(arguments.weights, model=arguments.model, cell=arguments.cell)
    text = arguments.text or model.text
    if TEXTS.index(text) > TEXTS.index(model.vocabulary.text):
        raise UserError(
            f"{arguments.weights or 'the bundled model'}: was trained on {model.vocabulary.text} "
            f"text and cannot read the marks of --text {text}; train a model with --text {text}"
        )
    corpus = load_corpus(arguments.corpus)
    data = encode(corpus.splits[arguments.split], model.vocabulary, text)
    figures = scores(evaluate(model.weights, model.design, data).values())
    if arguments.json:
        print(json.dumps(figures))
        return

    baseline = {
        f"never split, always {model.vocabulary.acts[0]}": scores(evaluate_baseline(data).values())
    }
    print(
        f"All {len(data.names)} {arguments.split} conversations of {corpus.name}, "
        f"{text} text, strict rule:\n"
    )
    print(markdown(strict_table({"this model": figures} | baseline)))
    if unknown := int((data.acts < 0).sum()):
        print(f"\nSegments with an act that the model never learnt, counted as errors: {unknown}")
