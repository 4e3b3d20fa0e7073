"""Show a student how far they have got."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from lstm_da.course.checking.verdict import NOT_ATTEMPTED, PASSED, Verdict
from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.session import verdicts_so_far

# Only the signs are coloured, in tones that show on white and on black. The rest is the theme's.
SIGNS = {PASSED: ("✓", "#2a9d55"), NOT_ATTEMPTED: ("○", "#888")}
FAILED = ("✗", "#d1495b")
TITLES = {number: f", {name[3:].replace('_', ' ')}" for number, name in enumerate(LESSONS, 1)}


@dataclass(frozen=True)
class Progress:
    """Verdicts, lesson by lesson."""

    verdicts: Sequence[Verdict]

    def __repr__(self) -> str:
        lines = []
        for heading, verdicts in self._sections():
            lines += [heading, *(f"  {_sign(v)[0]} {v.exercise}: {v.outcome}" for v in verdicts)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        lines = []
        for heading, verdicts in self._sections():
            lines.append(f"<b>{heading}</b>")
            for verdict in verdicts:
                sign, colour = _sign(verdict)
                text = escape(f"{verdict.exercise}: {verdict.outcome}")
                lines.append(f'&emsp;<b style="color: {colour}">{sign}</b> {text}')
        return f"<p>{'<br>'.join(lines)}</p>"

    def _sections(self) -> list[tuple[str, Sequence[Verdict]]]:
        """Among several lessons, one that has not been begun takes a single line."""
        lessons: dict[int, list[Verdict]] = {}
        for verdict in self.verdicts:
            lessons.setdefault(EXERCISES[verdict.exercise].lesson, []).append(verdict)
        several = len(lessons) > 1
        sections: list[tuple[str, Sequence[Verdict]]] = []
        for number, verdicts in lessons.items():
            folded = several and all(verdict.outcome == NOT_ATTEMPTED for verdict in verdicts)
            heading = f"Lesson {number}{TITLES.get(number, '')}: {_score(verdicts)}"
            sections.append((heading, [] if folded else verdicts))
        return sections + [(f"In all: {_score(self.verdicts)}", [])] * several


def progress() -> Progress:
    """The grader's verdicts on this lesson: on the cells as you last ran them, saved or not.

    An exercise that you have not tried since Python started is read from the saved notebook.
    If you have run none at all, it shows every saved lesson.
    """
    return Progress(verdicts_so_far())


def _sign(verdict: Verdict) -> tuple[str, str]:
    return SIGNS.get(verdict.outcome, FAILED)


def _score(verdicts: Sequence[Verdict]) -> str:
    return f"{sum(map(bool, verdicts))} of {len(verdicts)} passed"
