"""What a check says, as plain text and in a notebook's colours."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

PASSED, NOT_ATTEMPTED, UNFINISHED = "passed", "not attempted", "does not finish"
BORROWED, CANNOT_IMPORT = "calls our answer", "cannot import"
SYNTAX_ERROR, UNDEFINED = "syntax error", "definition fails"
UNREADABLE, WORKED, NOT_CHECKED = "unreadable file", "our worked solution", "not checked yet"
COLOURS = {"✓": "#2a9d55", "○": "#888888", "✗": "#d1495b"}  # these show on white and on black


@dataclass(frozen=True)
class Verdict:
    """True if the exercise passed. `outcome` is also what `lstm-da grade` writes."""

    exercise: str
    outcome: str
    advice: str = ""
    example: str = ""  # an input that fails, where the advice is a hint that shows none

    def __bool__(self) -> bool:
        return self.outcome == PASSED

    @property
    def sign(self) -> str:
        return {PASSED: "✓", NOT_ATTEMPTED: "○", NOT_CHECKED: "○"}.get(self.outcome, "✗")

    @property
    def colour(self) -> str:
        return COLOURS[self.sign]

    def __repr__(self) -> str:
        return f"{self.sign} {self.exercise}: {self.outcome}\n{self.advice}".rstrip()

    def _repr_html_(self) -> str:
        """The text keeps the theme's colour, on a tint that is faint enough for any theme."""
        colour = self.colour
        heading, _, advice = repr(self).partition("\n")
        style = f"border-left: 4px solid {colour}; background: {colour}22; padding: 0.4em 0.8em"
        # The classes keep MathJax from reading a student's dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
            f"<b>{escape(heading)}</b>{advice_as_html(advice)}</div>"
        )


def best(verdicts: Iterable[Verdict]) -> Verdict:
    """A pass if there is one, and otherwise the first real attempt."""
    rank = {NOT_ATTEMPTED: 0, WORKED: 1, UNREADABLE: 2, PASSED: 4}
    return max(verdicts, key=lambda verdict: rank.get(verdict.outcome, 3))


def advice_as_html(advice: str) -> str:
    """One line is prose. More than that holds code or numbers, whose spacing matters."""
    if "\n" in advice:
        style = "margin: 0; background: none; color: inherit; white-space: pre-wrap"
        return f'<pre style="{style}">{escape(advice)}</pre>'
    prose = re.sub("`(.+?)`", r"<code>\1</code>", escape(advice, quote=False))
    return f"<div>{prose}</div>"
