"""Stop a student's code when its time is up, with no thread or process to do it."""

import signal
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import dirname
from types import FrameType
from typing import Any

from lstm_da.files import PACKAGE

NOT_THE_STUDENTS = (
    str(PACKAGE),
    dirname(traceback.__file__),
    *(sysconfig.get_path(p) for p in ("purelib", "platlib")),
    "<frozen",
)
REPEAT = 0.02  # seconds until the timer tries again, in case a bare `except:` has swallowed it


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot swallow it."""


_deadlines: list[float] = []  # of the limits that stand one inside another; the last is in force


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after so much processor time. A limit around this one waits meanwhile."""
    began = time.process_time()
    _deadlines.append(began + seconds)
    try:
        with _timer(seconds) if _has_timer() else _tracer():
            yield
    finally:
        _deadlines.pop()
        if _deadlines:
            _deadlines[-1] += time.process_time() - began


@contextmanager
def _timer(seconds: float) -> Iterator[None]:
    """A timer costs nothing, and also stops a loop inside a library."""

    def on_timer(*_: object) -> None:
        raise OutOfTime

    handler = signal.signal(signal.SIGPROF, on_timer)
    paused = signal.setitimer(signal.ITIMER_PROF, seconds, REPEAT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        signal.setitimer(signal.ITIMER_PROF, *paused)


@contextmanager
def _tracer() -> Iterator[None]:
    """Windows, Pyodide and other threads have no timer, so read the clock at every line."""
    earlier = sys.gettrace()

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and _deadlines and time.process_time() >= _deadlines[-1]:
            raise OutOfTime
        return on_line

    def on_call(frame: FrameType, event: Any, argument: object) -> Any:
        debugger = earlier and earlier(frame, event, argument)
        return debugger or (on_line if _is_students(frame) else None)

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _has_timer() -> bool:
    in_main_thread = threading.current_thread() is threading.main_thread()
    return in_main_thread and hasattr(signal, "setitimer") and sys.platform != "emscripten"


def _is_students(frame: FrameType) -> bool:
    """Python writes the methods of a NamedTuple or a dataclass, and they have no file."""
    file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
    generated = file == "<string>" and module.startswith(("namedtuple_", "lstm_da"))
    return not generated and not file.startswith(NOT_THE_STUDENTS)
