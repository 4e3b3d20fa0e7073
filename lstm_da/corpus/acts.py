"""Plain names and explanations for SwDA's act tags."""

import json
from functools import cache

from lstm_da.files import DATA


@cache
def act_names() -> dict[str, str]:
    """The name of each of the 42 acts, the commonest first."""
    return json.loads((DATA / "swda" / "acts.json").read_text(encoding="utf-8"))


@cache
def act_meanings() -> dict[str, str]:
    """A sentence that explains each act."""
    return json.loads((DATA / "swda" / "meanings.json").read_text(encoding="utf-8"))
