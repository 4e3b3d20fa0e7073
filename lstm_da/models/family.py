"""Find the functions that make a model: one of the paper's, or your own."""

from typing import Any

from lstm_da.models import cascade, single_step
from lstm_da.models.design import Design, Family
from lstm_da.models.sharing import SHARING
from lstm_da.own_code import own_parts


def family(source: Any) -> Family:
    """The model of a design, of a row of `SHARING`, or of your own object or file."""
    if isinstance(source, Design):
        source = source.model
    if isinstance(source, Family) and (source.name not in SHARING or source == family(source.name)):
        return source
    if not isinstance(source, str | int) or (name := str(source)) not in SHARING:
        return Family(**own_parts(source, Family, [*SHARING, "best"]))
    # A row with two heads is a cascade. A lone tagger must do both jobs, and has no history.
    two_heads = len(SHARING[name]) == 2
    model = Family(**own_parts(cascade if two_heads else single_step, Family, []))
    return model._replace(name=name, sharing=SHARING[name], has_history=two_heads)
