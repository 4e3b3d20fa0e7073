"""Signs of speakers that a file's layout has left unread. They would be tagged as speech."""

import re
from collections import Counter

from lstm_da.corpus.sentences import OPENERS
from lstm_da.errors import UserError
from lstm_da.tagging.transcripts.layouts import Layout
from lstm_da.tagging.transcripts.rows import PATTERN, Row


def refuse_unread_speakers(speech: list[Row], layout: Layout, source: str) -> None:
    needs_names = layout.bare or layout.name == "none"
    rewrite = "write each turn as Name: words"

    dated = [line for line in speech if re.match(PATTERN["DATED"], line.text)]
    timed = [line for line in speech if re.match(PATTERN["NAME_AND_TIME"], line.text)]
    heading_a_turn = [line for line in timed if line.opens and layout.name == "teams"]
    if len(dated) > 1 and not layout.by_tool:
        line, sign, advice = dated[0], "begins with a date, as in a chat", rewrite
    elif heading_a_turn or (needs_names and len(timed) > 1):
        line, sign, advice = (heading_a_turn or timed)[0], "begins with a name and a time", rewrite
    elif needs_names and (names := _recurring_names(speech)):
        line, sign = names[0], "recurs, as a name does"
        advice = rewrite if layout.name == "above" else "give --layout above"
    elif needs_names and _first_cells_recur(speech):
        line, sign = speech[0], "looks like a row of a table"
        advice = "save the file as CSV, under a header such as speaker,text"
    else:
        return
    raise UserError(
        f"{source}, line {line.line}: {line.text[:40]!r} {sign}; if it names a speaker, {advice}, "
        f"and if not, give --layout {'none' if needs_names else layout.name}"
    )


def _first_cells_recur(speech: list[Row]) -> bool:
    """In speech, a comma has a space after it. In "Ann,hello" it parts two cells."""
    cells = [re.match(r"[^,;]+(?=[,;]\S)", line.text) for line in speech]
    return all(cells) and len({cell[0] for cell in cells if cell}) < len(cells)


def _recurring_names(speech: list[Row]) -> list[Row]:
    """Short lines with capitals that come twice. One such word, with no others, is an answer."""
    names = [
        line
        for line in speech
        if re.fullmatch(PATTERN["PERSON"], line.text) and line.text.split()[0] not in OPENERS
    ]
    uses = Counter(line.text for line in names)
    return [line for line in names if uses[line.text] > 1 and (len(uses) > 1 or " " in line.text)]
