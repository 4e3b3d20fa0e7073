"""`lstm-da compare`"""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstm_da.cli import options
from lstm_da.cli.options import HISTORY_HELP, at_least
from lstm_da.corpus.sources import load_corpus
from lstm_da.errors import note
from lstm_da.experiments.grid import compare
from lstm_da.experiments.statistics import on_split
from lstm_da.experiments.tables import report
from lstm_da.training import PAPER, QUICK

RECIPES = {"quick": QUICK, "paper": PAPER}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_training(parser)
    add("--recipe", choices=RECIPES, default="quick")
    options.add_models_and_cells(parser)
    add("--history", nargs="+", type=at_least(0), default=[None], metavar="K", help=HISTORY_HELP)
    add("--seeds", type=at_least(1), default=3, metavar="N", help="default: 3")
    add("--split", choices=["dev", "test"], default="test", help="while you tune, show dev alone")
    add("--all-pairs", action="store_true", help="default: each system against the first")
    add("--jobs", type=at_least(1), metavar="N", help="runs at a time (default: one a core)")
    add("--out", type=Path, metavar="DIR", help="default: a new folder under results/")
    add("--resume", action="store_true", help="go on with --out, or with the latest such folder")


def run(arguments: Namespace) -> None:
    recipe = RECIPES[arguments.recipe]._replace(**options.recipe_changes(arguments))
    results, folder = compare(
        load_corpus(arguments.corpus),
        recipe,
        models=arguments.models,
        cells=arguments.cell,
        histories=arguments.history,
        seeds=arguments.seeds,
        text=arguments.text or "plain",
        out=arguments.out,
        resume=arguments.resume,
        jobs=arguments.jobs or -1,
        command=shlex.join(["lstm-da", *arguments.argv]),
    )
    print(report(results, arguments.split, arguments.all_pairs))

    from lstm_da.experiments.plots import save_figures  # slow to import, so after the table

    save_figures(on_split(results, arguments.split), folder)
    note(f"results.json and the figures are in {folder}")
