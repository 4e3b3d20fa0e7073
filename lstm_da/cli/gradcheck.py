"""`lstm-da gradcheck`"""

from argparse import Namespace

from lstm_da.experiments.tables import title
from lstm_da.models import best
from lstm_da.models.sharing import SHARING
from lstm_da.selfcheck import TINY, check_design, try_out


def run(arguments: Namespace) -> int:
    only_lstm = arguments.cell == ["lstm"]
    models = arguments.models or [*SHARING, *([best.MODEL] if only_lstm else [])]
    failed = []
    for design in [TINY.design(model, cell=cell) for model in models for cell in arguments.cell]:
        name = title(design.model.name) + ("" if only_lstm else f", {design.cell.name}")
        try_out(design)
        report = check_design(design)
        print(f"{name}\n{report}\n", flush=True)
        failed += [f"{array} of {name}" for array in report.failed]
    print(f"Wrong gradients: {', '.join(failed)}" if failed else "Every gradient is right.")
    return 1 if failed else 0
