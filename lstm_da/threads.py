"""Keep matrix products to one thread.

At these sizes a second thread adds little, changes the rounding, and on a busy machine makes
everything several times slower.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes as long as tagging a turn


@contextmanager
def one_thread() -> Iterator[None]:
    with _libraries().limit(limits=1):
        yield


def start_with_one_thread() -> None:
    """Call this before NumPy loads. Apple's Accelerate cannot be told later."""
    for setting in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(setting, "1")
