"""Stop a student's code when its time is up, with no thread or process to do it."""

import signal
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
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


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` cannot swallow it.

    A bare `except:` can. Python then drops the error, and that is the cue to raise another.
    """

    def __init__(self, when_dropped: Callable[[], None]) -> None:
        self.when_dropped = when_dropped

    def __del__(self) -> None:
        self.when_dropped()


_deadlines: list[float] = []  # of the limits that stand one inside another; the last is in force


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after so much processor time. A limit around this one waits meanwhile.

    A timer costs nothing, and also stops a loop inside a library. Windows, Pyodide and other
    threads have none, so there the clock is read before each of the student's lines.
    """
    began, running, earlier = time.process_time(), True, sys.gettrace()
    callers = set(_stack())

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if running and event == "line" and time.process_time() >= _deadlines[-1]:
            raise OutOfTime(watch_lines)
        return on_line

    def on_call(frame: FrameType, event: Any, argument: object) -> Any:
        debugger = earlier and earlier(frame, event, argument)
        return debugger or (on_line if _is_students(frame) else None)

    def watch_lines() -> None:
        if running:
            for frame in filter(_is_students, set(_stack()) - callers):
                frame.f_trace = on_line
            sys.settrace(on_call)

    def on_timer(*_: object) -> None:
        _deadlines[-1] = 0
        watch_lines()
        raise OutOfTime(watch_lines)

    _deadlines.append(began + seconds)
    if timer := _has_timer():
        handler = signal.signal(signal.SIGPROF, on_timer)
        paused, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    else:
        watch_lines()
    try:
        yield
    finally:
        running = False
        if timer:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, handler)
            signal.setitimer(signal.ITIMER_PROF, paused)
        _deadlines.pop()
        if _deadlines:
            _deadlines[-1] += time.process_time() - began
        if sys.gettrace() in (on_call, None):  # Python removes a tracer that has raised
            sys.settrace(earlier)


def _has_timer() -> bool:
    in_main_thread = threading.current_thread() is threading.main_thread()
    return in_main_thread and hasattr(signal, "setitimer") and sys.platform != "emscripten"


def _stack() -> Iterator[FrameType]:
    return (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))


def _is_students(frame: FrameType) -> bool:
    """Python writes the methods of a NamedTuple or a dataclass, and they have no file."""
    file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
    generated = file == "<string>" and module.startswith(("namedtuple_", "lstm_da"))
    return not generated and not file.startswith(NOT_THE_STUDENTS)
