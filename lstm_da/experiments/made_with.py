"""Record what made a run: the version, the commit and the machine."""

import platform
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

from lstm_da import __version__
from lstm_da.files import PACKAGE


@cache
def made_with() -> dict[str, str | None]:
    return {"version": __version__, "commit": _commit(), "machine": machine()}


def machine() -> str:
    processor = platform.machine()
    with suppress(OSError, StopIteration):  # Linux alone has this file
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).split(": ")[1]
    blas: dict[str, str] = next(
        (found for found in threadpool_info() if found["user_api"] == "blas"), {}
    )
    kernel = " ".join(blas.get(key) or "" for key in ("internal_api", "version", "architecture"))
    return (
        f"{processor}, Python {platform.python_version()}, "
        f"NumPy {np.__version__} (BLAS: {kernel.strip() or 'unknown'})"
    )


def _commit() -> str | None:
    """The commit of the clone that the package lies in, if it is just as it was committed."""
    git = ["git", "--git-dir", ".git"]  # or git would go on to look in the folders above
    options: dict[str, Any] = {"cwd": PACKAGE.parent, "stderr": subprocess.DEVNULL, "text": True}
    with suppress(Exception):  # there may be no clone, no git, or no way to start a process
        if not subprocess.check_output([*git, "status", "--porcelain", PACKAGE.name], **options):
            return subprocess.check_output(
                [*git, "rev-parse", "--short", "HEAD"], **options
            ).strip()
    return None
