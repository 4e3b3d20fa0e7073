"""`lstm-da compare`"""

import shlex
import sys
from argparse import Namespace

from lstm_da.corpus.sources import load_corpus
from lstm_da.experiments.grid import compare
from lstm_da.experiments.tables import report
from lstm_da.training.recipes import PAPER, QUICK


def run(arguments: Namespace) -> None:
    recipe = {"quick": QUICK, "paper": PAPER}[arguments.recipe]
    recipe = recipe.resized(arguments.conversations, arguments.epochs)
    results, folder = compare(
        load_corpus(arguments.corpus),
        recipe._replace(balance=getattr(arguments, "balance", recipe.balance)),
        models=arguments.models,
        cells=arguments.cell,
        histories=arguments.history,
        seeds=arguments.seeds,
        text=arguments.text or "plain",
        out=arguments.out,
        jobs=arguments.jobs,
        command=shlex.join(["lstm-da", *arguments.argv]),
    )
    print(report(results))

    from lstm_da.experiments.plots import save_figures  # slow to import, so after the table

    save_figures(results, folder)
    print(f"results.json and the figures are in {folder}", file=sys.stderr)
