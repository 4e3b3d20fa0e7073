"""A quotation needs a quotative, such as "she said", to introduce it.

SwDA's callers are strangers telling each other stories. When one of them keeps the floor and then
gives an order, asks a question or says "let's", it is nearly always reported speech, and the
network has learnt that. A host or a chair does these things in earnest.
"""

import re

from lstm_da.corpus.tokens import tokenise

QUOTATION = "^q"
REACH = 12  # words after a quotative in which a quotation may begin; it can then go on
QUOTATIVE = re.compile(
    r"""["“]
    | \b(say|says|said|saying|tells?|told|telling|asks|asked|asking|thought|thinking|quote|wrote)\b
    | \b(s?he|they)\ (goes|go|went)\b
    | (\b(was|were)|['’](s|m|re)),?\ like\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def may_quote(text: str, reach: int) -> tuple[bool, int]:
    """Whether this segment can be a quotation, and for how many more words a later one can."""
    *before, after = QUOTATIVE.split(text)
    return bool(before) or reach > 0, (REACH if before else reach) - len(tokenise(after)[0])
