"""Tell the time stamps in a text from the times that people say."""

import re

from lstm_da.tagging.transcripts.rows import PATTERN, Row, seconds

STAMPED = re.compile(PATTERN["STAMPED"])
PLAIN = re.compile(r"\d\d?:\d\d(?: ?[AaPp]\.?[Mm]\.?)?")  # as somebody might say it: 10:30
NAME_AND_PLAIN = re.compile(r"[^:]*(?<![\d:])(\d\d?:\d\d)")


def without_stamps(lines: list[Row]) -> list[Row]:
    """Take the stamps off the lines, and give each line the last one above it or before it.

    A stamp opens a paragraph, unless it stands under the name that does.
    """
    matches = [STAMPED.match(line.text) for line in lines]
    plain_counts = _plain_times_are_stamps(lines, matches)
    result: list[Row] = []
    times, opens = Row("").times, False
    for above, line, match in zip([Row("", opens=False), *lines], lines, matches, strict=False):
        if match and _is_stamp(match, above, plain_counts):
            times, opens = seconds(match["stamp"]), not above.opens
            line = line._replace(text=match["words"])
        opens = opens or line.opens
        if line.text:
            result.append(line._replace(times=times, opens=opens))
            opens = False
    return result


def _is_stamp(match: re.Match[str], above: Row, plain_counts: bool) -> bool:
    if re.search(PATTERN["DATE"], match["stamp"]) and match["words"]:
        return False  # in a chat log it is part of the label
    if re.search(r"(hour|minute|second)s?,? \d+:", match["stamp"]):
        return False  # Teams writes the two with no space between: "3 seconds0:03"
    if PLAIN.fullmatch(match["stamp"]):
        under_a_name = NAME_AND_PLAIN.fullmatch(above.text) and not STAMPED.match(above.text)
        return plain_counts and not under_a_name
    return True


def without_leading_stamp(text: str, or_else: str) -> tuple[str, str]:
    """The stamp and the words of what follows a name. There it needs brackets, or hours."""
    match = STAMPED.match(text)
    if match and re.match(r"[\[(#]|\d+:\d+:", match["stamp"]):
        return match["stamp"], match["words"]
    return or_else, text


def _plain_times_are_stamps(lines: list[Row], matches: list[re.Match[str] | None]) -> bool:
    """They are if one is under a minute, or if they stand on half the lines, three at least."""
    plain = [match["stamp"] for match in matches if match and PLAIN.fullmatch(match["stamp"])]
    beside_names = [m[1] for line in lines if (m := NAME_AND_PLAIN.fullmatch(line.text))]
    starts_at_zero = any(re.match("0?0:", time) for time in plain + beside_names)
    regular = len(plain) >= 3 and 2 * len(plain) >= len(lines) and bool(matches[0])
    return starts_at_zero or regular
