"""List the files of a course site's export, with every zip opened as if it were a folder."""

import errno
import re
import shutil
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from lstm_da.errors import UserError

# What a zip may unpack to, with the zips inside it.
MEGABYTES, WHOLE_EXPORT_MEGABYTES, MOST_FILES, DEEPEST = 500, 5000, 50_000, 4
NOTEBOOK = r"(?i)\.ipynb(\.json|\.txt)?$"  # a browser may add to the name of a download
CLUTTER = re.compile(r"(\.|~\$).*|__MACOSX|__pycache__|site-packages|node_modules|Thumbs\.db")
UTF_8_NAME = 0x800  # a flag in a zip


class File(NamedTuple):
    parts: tuple[str, ...]  # its path in the export; an empty folder has a file called ""
    path: Path | None = None  # where its bytes are
    problem: str = ""

    @property
    def name(self) -> str:
        return "/".join(self.parts).rstrip("/")

    @property
    def is_notebook(self) -> bool:
        return bool(re.search(NOTEBOOK, self.parts[-1]))


def list_files(export: Path, scratch: Path) -> list[File]:
    """`export` is a folder or a zip. What zips hold is written under `scratch`."""
    if not export.exists():
        raise UserError(f"{export}: no such folder; give the folder or zip of submissions")
    if not export.is_dir():
        if export.suffix.lower() != ".zip":
            raise UserError(f"{export}: is not a folder; give the folder or zip of submissions")
        whole = File((export.name,), export)
        files = _opened(whole, scratch, _Allowance(WHOLE_EXPORT_MEGABYTES), 0)
        if files[0].parts == whole.parts:
            raise UserError(f"{export}: {files[0].problem}")
        return [file._replace(parts=file.parts[1:]) for file in files]
    walk = _walk(export, (), ())
    return [f for file in walk for f in _opened(file, scratch, _Allowance(MEGABYTES), 0)]


def _walk(folder: Path, parts: tuple[str, ...], above: tuple[Path, ...]) -> Iterator[File]:
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    try:
        entries = [e for e in sorted(folder.iterdir()) if not CLUTTER.fullmatch(e.name)]
    except OSError as error:
        yield File((*parts, ""), problem=str(error.strerror))
        return
    if parts and not entries:
        yield File((*parts, ""))
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry, (*parts, _text(entry.name)), (*above, real))
        else:
            yield File((*parts, _text(entry.name)), entry if entry.is_file() else None)


class _Allowance:
    def __init__(self, megabytes: int) -> None:
        self.megabytes, self.bytes, self.files = megabytes, 0, 0

    def spend(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        """The sizes can be trusted, because zipfile reads no more than a member declares."""
        size, files = self.bytes + sum(m.file_size for m in members), self.files + len(members)
        megabytes = min(self.megabytes, MEGABYTES) if depth else self.megabytes
        if size > self.megabytes * 10**6 or size - self.bytes > megabytes * 10**6:
            raise UserError(f"it unpacks to over the limit of {megabytes} MB")
        if files > MOST_FILES or depth >= DEEPEST:
            raise UserError(f"it is over the limit of {MOST_FILES} files or {DEEPEST} zips deep")
        self.bytes, self.files = size, files


def _opened(file: File, scratch: Path, allowance: _Allowance, depth: int) -> list[File]:
    if not (file.path and file.parts[-1].lower().endswith(".zip")):
        return [file]
    inside, folder = [], Path(mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(file.path) as archive:
            members = {m: _parts(m) for m in archive.infolist() if not m.is_dir()}
            wanted = [m for m, p in members.items() if p and not any(map(CLUTTER.fullmatch, p))]
            allowance.spend(wanted, depth)
            for number, member in enumerate(wanted):
                path = folder / str(number)  # a member's own name could lead anywhere
                with archive.open(member) as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                inside.append(File(file.parts + members[member], path))
    except UserError as error:
        return [File(file.parts, problem=f"not opened, as {error}")]
    except Exception as error:  # each kind of compression has errors of its own
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # not the student's fault
            raise
        return [File(file.parts, problem="not opened, as it is damaged or needs a password")]
    opened = [f for member in inside for f in _opened(member, scratch, allowance, depth + 1)]
    return opened or [File((*file.parts, ""))]


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & UTF_8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return tuple(_text(part) for part in re.split(r"[/\\]", name) if part.strip("."))


def _text(name: str) -> str:
    """A name that can be written anywhere, and is spelled alike on every system."""
    text = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text)
