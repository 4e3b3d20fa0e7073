"""Give each segment the times and other columns of the rows that its words came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lstm_da.corpus.dialog import TaggedSegment
from lstm_da.corpus.spreadsheet import NUMBER
from lstm_da.corpus.tokens import words_or_symbol
from lstm_da.tagging.transcripts.rows import Row

Origin = dict[str, object]
OURS = {"conversation", "start", "end", NUMBER, *TaggedSegment._fields}
LABELS = {"act", "name", "confidence"}


def origins(segments: Iterable[TaggedSegment], rows: Iterable[Row]) -> Iterator[Origin]:
    """A model gives back every word once and in order, so counting words finds the rows."""
    row_of_word = (row for row in rows for _ in words_or_symbol(row.text)[0])
    for segment in segments:
        yield _origin(list(islice(row_of_word, len(words_or_symbol(segment.text)[0]))))


def _origin(rows: Sequence[Row]) -> Origin:
    times = {"start": rows[0].times[0], "end": rows[-1].times[1]}
    origin: Origin = {name: time for name, time in times.items() if time is not None}
    columns: dict[str, dict[object, None]] = {}
    for row in rows:
        for name, value in row.columns:
            columns.setdefault(name, {})[value] = None
    tagged_before = columns.keys() >= LABELS  # then the new labels take the place of the old
    for name, values in columns.items():
        if not (tagged_before and name in {*LABELS, NUMBER}):
            filled = [value for value in values if value not in ("", None)]
            value = filled[0] if len(filled) == 1 else "; ".join(map(str, filled))
            origin[f"input_{name}" if name.lower() in OURS else name] = value
    return origin
