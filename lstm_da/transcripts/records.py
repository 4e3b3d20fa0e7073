"""Tables and recognisers' JSON. Both are records, whose fields go by many names."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lstm_da.corpus.spreadsheet import first_rows, read_rows
from lstm_da.errors import UserError
from lstm_da.transcripts.rows import KNOWN, Reading, Row


def read_csv(text: str, source: str, least: int) -> Reading | None:
    """The header is the first row to name a text column and the most others, `least` in all."""
    named = {(above, mark): _roles(*cells) for above, mark, cells in first_rows(text)}
    headers = [at for at, roles in named.items() if "text" in roles and len(roles) >= least]
    if not (header := max(headers, key=lambda at: len(named[at]), default=None)):
        return None
    return _read((row for _, row in read_rows(text, source, *header, KNOWN["columns"])), "a table")


def read_json(text: str, source: str) -> Reading:
    listed = "[" + re.sub(r"\}(?= *\n\s*\{)", "},", text) + "]"  # JSON Lines become one list
    try:
        return _read(_records(json.loads(listed, parse_constant=str), {}), "JSON")
    except json.JSONDecodeError as error:
        raise UserError(f"{source}, line {error.lineno}: broken JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UserError(f"{source}: this is JSON, but not segments with text; export SRT") from None


def _records(items: list[Any], outer: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for number, item in enumerate(items, start=1):
        fields = item if isinstance(item, dict) else {"segments": item}
        nested = {key: value for key, value in fields.items() if isinstance(value, list | dict)}
        own = {key: "" if v is None else v for key, v in fields.items() if key not in nested}
        if inner := [nested[key] for key in KNOWN["lists"].split() if key in nested]:
            name = {"conversation": own.get(_roles(*own).get("conversation", "id"), number)}
            within = inner[0] if isinstance(inner[0], list) else inner[:1]
            yield from _records(within, name if items[1:2] else outer)
        elif "text" in _roles(*own):
            yield outer | own
        else:
            raise ValueError("a record has no text")


@cache
def _roles(*fields: str) -> dict[str, str]:
    """Which of these fields plays each role."""
    plain, roles = {re.sub(r"[\W_]", "", field.lower()): field for field in fields}, {}
    for role, (names, endings) in KNOWN["columns"].items():
        spellings = (name + end for name in names.split() for end in ["", *endings.split()])
        roles[role] = next((plain[name] for name in spellings if name in plain), "")
    return {role: field for role, field in roles.items() if field}


def _read(records: Iterable[dict[str, Any]], kind: str) -> Reading:
    rows, used, name, speaker, turn = [], {}, "", "", ""
    for number, record in enumerate(records):
        used |= (roles := _roles(*record))
        cell = {role: str(record.get(roles.get(role, ""), "")).strip() for role in KNOWN["columns"]}
        # An empty cell, as merged cells leave behind, means the same as the one above.
        name, speaker = cell["conversation"] or name, cell["speaker"] or speaker
        turn, stamps = cell["turn"] or turn, (cell["start"], cell["end"])
        times = tuple(float(t) if re.fullmatch(r"\d+\.?\d*", t) else t or None for t in stamps)
        others = tuple(field for field in record.items() if field[0] not in roles.values())
        part = turn or (0 if speaker or all(stamps) else number)
        rows.append(Row(cell["text"], speaker, times, True, part, name, others))
    return rows, f"{kind} with the fields {list(used.values())}", []
