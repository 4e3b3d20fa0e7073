"""Labelled files: one segment a row, with its conversation, speaker, text and act."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from lstm_da.corpus.dialog import Conversation, Segment, SpokenSegment, conversation_from_rows
from lstm_da.corpus.spreadsheet import NUMBER, as_csv, in_numbered_order, read_table
from lstm_da.corpus.tokens import tokenise, visible
from lstm_da.errors import UserError
from lstm_da.files import read_text, write_bytes

COLUMNS = ("conversation", "speaker", "text", "act")
MEGABYTES = 100


def read_labelled(path: Path, lone_name: str = "") -> list[Conversation]:
    """The conversations of a labelled file, in the order in which they first appear.

    With a `lone_name` for it, a file of one conversation needs no column of that name.
    """
    rows: dict[str, list[SpokenSegment]] = {}
    speakers: dict[tuple[str, str], str] = {}
    lines_of_act: dict[str, list[int]] = {}
    for line, cells in _read_rows(path, COLUMNS[1:] if lone_name else COLUMNS):
        cells.setdefault("conversation", lone_name)
        words, marks = tokenise(cells["text"])
        if not words:
            continue
        act = unicodedata.normalize("NFC", cells["act"])  # an accent can be stored in two ways
        turn = cells.get("turn", "")
        # Where turns are numbered, the speakers need no names.
        for column in ("conversation", "act") if turn else ("conversation", "speaker", "act"):
            if not cells[column]:
                raise UserError(f"{path}, line {line}: the {column} is missing")
        earlier = rows.setdefault(cells["conversation"], [])
        # A row put in by hand, to split a segment, belongs to the turn above it.
        turn_above = earlier[-1].turn if earlier else ""
        turn = turn or turn_above
        if turn.isdecimal() and turn_above.isdecimal() and int(turn) < int(turn_above):
            raise UserError(
                f"{path}, line {line}: turn {turn} comes after turn {turn_above}; put the "
                "rows in spoken order, and give each conversation a name of its own"
            )
        person = cells["conversation"], cells["speaker"].lower()
        speaker = speakers.setdefault(person, cells["speaker"])  # as it was first spelt
        earlier.append(SpokenSegment(speaker, Segment(words, marks, act), turn))
        lines_of_act.setdefault(act, []).append(line)
    _refuse_mistyped_acts(path, lines_of_act)
    if not rows:
        raise UserError(f"{path}: no row under the header has any words")
    return [conversation_from_rows(name, spoken) for name, spoken in rows.items()]


def line_of_word(path: Path, conversation: str, number: int) -> int:
    """The line that holds a conversation's word of this number, or else its last line."""
    last = 1
    for line, cells in _read_rows(path):
        if number > 0 and cells["conversation"] == conversation:
            last, number = line, number - len(tokenise(cells["text"])[0])
    return last


def write_labelled(path: Path, conversations: Iterable[Conversation]) -> None:
    """Write conversations so that they read back the same under every `--text` setting."""
    rows: list[Sequence[object]] = [(*COLUMNS, "turn")]
    for conversation in conversations:
        for number, turn in enumerate(conversation.turns):
            for words, marks, act in turn.segments:
                text = " ".join(map(_written, words, marks))
                rows.append((conversation.name, turn.speaker, text, act, number))
    write_bytes(path, as_csv(rows).encode())


def _refuse_mistyped_acts(path: Path, lines_of_act: dict[str, list[int]]) -> None:
    """One "Sd" or "sd." beside "sd" is likelier a slip of the hand than an act of its own."""
    usual: dict[str, str] = {}
    for act, lines in sorted(lines_of_act.items(), key=lambda item: -len(item[1])):
        other = usual.setdefault(unicodedata.normalize("NFKC", act).lower().rstrip("."), act)
        if other != act and len(lines) == 1:
            raise UserError(
                f"{path}, line {lines[0]}: the act {act!r} is spelt {other!r} on line "
                f"{lines_of_act[other][0]}; spell them alike, or name them clearly apart"
            )


def _read_rows(path: Path, required: Sequence[str] = COLUMNS) -> list[tuple[int, dict[str, str]]]:
    optional = [name for name in (*COLUMNS, "turn", NUMBER) if name not in required]
    rows = read_table(read_text(path, MEGABYTES), str(path), required, optional)
    return in_numbered_order(rows, str(path))


def _written(word: str, marks: str) -> str:
    # The space keeps a cut-off word's hyphen apart from the slash: "-/" is markup.
    return (word + visible(marks, "slashes")).replace("-/", "- /")
