"""Find the project's data, read a user's text, and write without leaving half a file."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lstm_da.errors import UserError

PACKAGE = Path(__file__).parent
# A wheel carries data/ inside the package; in a checkout it stands beside it.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent / "data"

# What editors and spreadsheets save English in.
ENCODINGS = ["ascii", "utf_8", "utf_32", "utf_16", "cp1252"]


def read_text(path: Path, megabytes: int) -> str:
    """The text of a file of at most `megabytes`, with every line ending made a newline."""
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        data = file.read(megabytes * 10**6 + 1)
    if len(data) > megabytes * 10**6:
        raise UserError(f"{path}: the file is over the limit of {megabytes} MB; split it")
    # With a sample of one byte, the strictest encoding that fits the whole file is taken. Judged by
    # its looks, a short file with one "é" or "£" in it passes for something else.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or re.search(r"[\0-\6]", text := str(match)):
        raise UserError(f"{path}: this is not a text file; save it as text or CSV in UTF-8")
    if not text.strip():
        raise UserError(f"{path}: the file is empty")
    text = re.sub(r"\x1b\[[\d;]*m", "", text)  # colours, in text that was saved from a terminal
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def require_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], object]) -> None:
    """Refuse a place that cannot be written to, or that holds anything but this kind of file."""
    if path.is_dir():
        raise UserError(f"{path}: is a folder; give a file name")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise UserError(f"{path}: its folder cannot be written to")
    with suppress(UserError):  # what a reader refuses is not of its kind
        if not path.exists() or (path.is_file() and (not path.stat().st_size or is_of_kind(path))):
            return
    raise UserError(f"{path}: exists, and is not {kind}; give another name, or move it away")


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its kind, however large it is."""
    with path.open("rb") as file:
        return file.read(500)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it has been written whole.

    A link stays a link, and its target is replaced. The file keeps its permissions.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        scratch.touch(0o600 if path.exists() else 0o666)  # the old file may be private
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_editable(path: Path, data: bytes, force: bool) -> None:
    """Write a table or a text. People edit those, so one that would change needs `force`."""
    there = path.read_bytes() if path.exists() else None
    if there == data:
        return
    if there and not force:
        raise UserError(
            f"{path}: exists and would change, and it may hold your own work; give another name, "
            "or --force to replace it"
        )
    write_bytes(path, data)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_json(path: Path, value: object) -> None:
    """Write indented JSON, but with each innermost object or list of numbers on one line."""
    text = json.dumps(value, indent=1, default=lambda number: number.item())  # NumPy's numbers
    text = re.sub(r"\{\n[^{}\[\]]*\}", lambda match: re.sub(r"\n *", " ", match[0]), text)
    text = re.sub(r"\[\n[-\d.,\s]*\]", lambda match: "".join(match[0].split()), text)
    write_bytes(path, f"{text}\n".encode())
