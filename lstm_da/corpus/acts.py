"""Plain names for SwDA's act tags."""

import json
from functools import cache

from lstm_da.files import DATA


@cache
def act_names() -> dict[str, str]:
    """The name of each of the 42 acts, the commonest first."""
    return json.loads((DATA / "swda" / "acts.json").read_text(encoding="utf-8"))
