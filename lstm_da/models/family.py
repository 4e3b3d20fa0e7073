"""Find the file that runs a design. Each has `new_weights`, `losses` and `predict`."""

from types import ModuleType

from lstm_da.models import best, cascade, single_step
from lstm_da.models.inputs import Design


def family(design: Design) -> ModuleType:
    if design.model == "single-step":
        return single_step
    return best if design.additions else cascade
