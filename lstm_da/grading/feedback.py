"""A page for each student, with their own verdicts and nobody else's."""

import re
from collections.abc import Sequence
from html import escape
from itertools import count, groupby

from lstm_da.course.checking.verdict import (
    NOT_ATTEMPTED,
    UNREADABLE,
    WORKED,
    Verdict,
    advice_as_html,
)
from lstm_da.course.hints import HINTS
from lstm_da.files import first_bytes
from lstm_da.grading.export import File
from lstm_da.grading.marks import Marks
from lstm_da.grading.scheme import Scheme, rounded

START = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="lstm-da grade">'
HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 1.5em auto; padding: 0 1em;
  overflow-wrap: anywhere }
section { border-left: 4px solid #d1495b; margin: 0.8em 0; padding: 0.1em 0 0.1em 0.8em }
section.passed { border-color: #2a9d55 }
section.untried { border-color: #999 }
h3 { display: flex; justify-content: space-between; gap: 1em; font-size: 1em; margin: 0 }
h3 span { font-weight: normal; white-space: nowrap }
section > * + * { padding-top: 0.4em }
pre { font-size: 0.85em }
</style>"""


def page(marks: Marks, scheme: Scheme, heading: str) -> str:
    """One page that loads nothing and runs nothing."""
    name = escape(heading)
    lines = [START, HEAD, f"<title>Marks for {name}</title>", f"<h1>{name}</h1>"]
    lines.append(f"<p><b>Total: {rounded(marks.total)} of {rounded(scheme.most)}</b></p>")
    lines += [f"<p>Note: {escape(note)}.</p>" for note in marks.notes]
    for lesson, names in groupby(scheme.points, key=lambda name: scheme.exercises[name].lesson):
        lines.append(f"<h2>Lesson {lesson}</h2>")
        lines += [_section(marks.verdicts[name], scheme.points[name]) for name in names]
    return "\n".join([*lines, "</html>\n"])


def is_page(text: str) -> bool:
    return text.startswith(START)


def is_page_file(file: File) -> bool:
    """Pages that an earlier run wrote among the submissions are nobody's work."""
    if file.path is None or not file.name.endswith(".html"):
        return False
    return is_page(first_bytes(file.path).decode(errors="replace"))


def page_names(students: Sequence[str]) -> list[str]:
    """File names that every system allows, and that differ even where case is ignored."""
    names: dict[str, str] = {}
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student).strip("_")[:60] or "student"
        tries = (f"{stem}.html" if n == 1 else f"{stem}.{n}.html" for n in count(1))
        name = next(name for name in tries if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _section(verdict: Verdict, points: float) -> str:
    kind = "passed" if verdict else "untried" if verdict.outcome == NOT_ATTEMPTED else "failed"
    heading = escape(repr(verdict).splitlines()[0])
    score = f"{rounded(points * bool(verdict))} of {rounded(points)}"
    texts = [verdict.advice, verdict.example]
    if not verdict and verdict.exercise in HINTS and verdict.outcome not in (UNREADABLE, WORKED):
        texts.append(f'For help, run `hint("{verdict.exercise}")` in your notebook.')
    details = "".join(advice_as_html(text.strip()) for text in texts if text)
    return f'<section class="{kind}"><h3>{heading} <span>{score}</span></h3>{details}</section>'
