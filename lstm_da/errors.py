"""Messages for the user: notes along the way, and errors without a traceback."""

import re
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")  # a terminal would obey these


class UserError(Exception):
    """Something that the user can mend. The message names the file, the line and the cause."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"UserError: {self}"]


def note(text: str) -> None:
    """Print one line to standard error, which keeps it apart from the results."""
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


@contextmanager
def reporting_errors(what: str) -> Iterator[None]:
    """Turn an error in the user's code into one message, with the last line of theirs that ran."""
    try:
        yield
    except (UserError, OSError):  # these name their cause already
        raise
    except Exception as error:
        not_the_users = str(Path(__file__).parent), sys.prefix, sys.base_prefix, "<"
        place = ""
        for frame in traceback.extract_tb(error.__traceback__):
            if not frame.filename.startswith(not_the_users):
                place = f" ({frame.filename}, line {frame.lineno})"
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise UserError(f"{what}: {cause}{place}") from error


@contextmanager
def handling(number: int, handler: Any) -> Iterator[None]:
    """Handle a signal in another way for a while."""
    if current_thread() is not main_thread():  # no other thread receives any
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
