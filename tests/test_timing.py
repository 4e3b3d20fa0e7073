import sys

import other_solutions
import pytest

from lstm_da.course import check, checker, timing
from lstm_da.training import optimisers


@pytest.fixture(autouse=True, params=["timer", "no timer"])
def platform(request, monkeypatch):
    if request.param == "no timer":
        monkeypatch.delattr(timing.signal, "setitimer", raising=False)
    tracer = sys.gettrace()
    yield
    assert sys.gettrace() is tracer


def plain(gradient, limit):
    while True:
        limit += 1


def retrying(gradient, limit):
    while True:
        try:
            return gradient[100]
        except:  # noqa: E722
            continue


def swallowing(gradient, limit):
    while True:
        try:  # noqa: SIM105
            plain(gradient, limit)
        except:  # noqa: E722
            pass


def swallowing_twice(gradient, limit):
    while True:
        try:  # noqa: SIM105
            swallowing(gradient, limit)
        except BaseException:
            pass


@pytest.mark.parametrize("function", [plain, retrying, swallowing, swallowing_twice])
def test_an_endless_loop_is_stopped(function, monkeypatch):
    monkeypatch.setattr(checker, "SECONDS", 0.05)
    assert check(function, "clip").outcome == "does not finish"


def test_the_limit_changes_no_other_verdict():
    assert check(other_solutions.clip)
    assert check(lambda *inputs: optimisers.clip(*inputs), "clip").outcome == "calls our answer"
