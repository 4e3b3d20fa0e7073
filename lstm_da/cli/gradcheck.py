"""`lstm-da gradcheck`"""

from argparse import ArgumentParser, Namespace
from itertools import product

from lstm_da.cli import options
from lstm_da.experiments.own_code import as_cell, as_model
from lstm_da.experiments.tables import title
from lstm_da.models import SHARING
from lstm_da.selfcheck import TINY, check_cell, check_design, check_shapes


def add_arguments(parser: ArgumentParser) -> None:
    options.add_models_and_cells(parser, "--model")


def run(arguments: Namespace) -> int:
    only_lstm = arguments.cell == ["lstm"]
    every_model = [*SHARING, "best"] if only_lstm else SHARING
    models = [as_model(model) for model in arguments.models or every_model]
    cells = [as_cell(cell) for cell in arguments.cell]
    for cell in cells:  # a fault in a cell would show in nearly every array of every model
        check_cell(cell)

    failed = []
    for model, cell in product(models, cells):
        design = TINY.design(model, cell=cell)
        name = title(model.name) if only_lstm else f"{title(model.name)}, {cell.name}"
        check_shapes(design)
        report = check_design(design)
        print(f"{name}\n{report}\n", flush=True)
        failed += [f"{array} of {name}" for array in report.failed]
    print(f"Wrong gradients: {', '.join(failed)}" if failed else "Every gradient is right.")
    return 1 if failed else 0
