"""How a program stops with a message, and without a traceback."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from typing import Any


class UserError(Exception):
    """Something that the user can mend. The message names the file, the line and the cause."""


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
