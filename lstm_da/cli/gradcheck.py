"""`lstm-da gradcheck`"""

from argparse import Namespace

from lstm_da.training.selfcheck import DESIGNS, check_design


def run(arguments: Namespace) -> int:
    failed = []
    for name, design in DESIGNS.items():
        report = check_design(design)
        print(f"{name}\n{report}\n", flush=True)
        failed += [f"{array} of {name}" for array in report.failed]
    print(f"Wrong gradients: {', '.join(failed)}" if failed else "Every gradient is right.")
    return 1 if failed else 0
