"""Work out whose notebook each file is, in the layouts that course sites export."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from lstm_da.course.exercises import LESSONS
from lstm_da.errors import UserError

LESSON_NAME = "|".join(name.replace("_", "[-_ ]?") for name in LESSONS)
ENDING = r"(?i)\.ipynb(\.json|\.txt)?$"  # a browser may add to the name of a download
EXPORTED_NAMES = [
    r"(?:.*_)?(?P<student>[^_]+)_attempt_\d.*",  # Blackboard: task_student_attempt_time_file
    r"(?P<student>.+?)_(?:LATE_)?(?P<id>\d{3,})_\d{3,}_.*",  # Canvas: student_id_upload_file
    r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_.*",  # Moodle
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) - .*",  # Brightspace
]


def find_submissions(folder: Path) -> dict[str, list[Path]]:
    """Each student's notebooks. A student's folder with none in it is listed all the same."""
    if not folder.is_dir():
        cause = "is not a folder" if folder.exists() else "no such folder"
        raise UserError(f"{folder}: {cause}; give the folder that holds the unzipped submissions")
    if not notebooks_under(folder):
        raise UserError(
            f"{folder}: holds no notebook (.ipynb); if there are zips in it, unzip them"
        )
    # Unzipping often wraps the class in one more folder.
    while len(
        entries := [e for e in _entries(folder) if notebooks_under(e) or _is_notebook(e)]
    ) == 1 and _holds_a_class(entries[0]):
        folder = entries[0]

    found: dict[tuple[str, str], list[Path]] = {}
    for entry in sorted(_entries(folder), key=Path.is_dir):
        number = match.groupdict().get("id", "") if (match := _exported(entry)) else ""
        key = student_of(entry), number
        if entry.is_dir():  # its own student, unless it is a zip that was unpacked in place
            key = key if number and key in found else (entry.name, "")
        found.setdefault(key, []).extend([entry] if _is_notebook(entry) else notebooks_under(entry))
    # Two students of one name are told apart by the site's number for them.
    uses = Counter(name for name, _ in found)
    return {
        f"{name} {number}".rstrip() if uses[name] > 1 else name: found[name, number]
        for name, number in sorted(found, key=lambda key: (key[0].casefold(), key[1]))
    }


def student_of(file: Path) -> str:
    """The part of a file's name that is neither the lesson's nor the course site's."""
    stem = re.sub(ENDING, "", file.name) if _is_notebook(file) else file.stem
    if match := _exported(file):
        return match["student"]
    rest = re.sub(rf"{LESSON_NAME}|lesson[-_ ]?\d+|\(\d+\)|-Copy\d+", "", stem, flags=re.I)
    return re.sub(r"^[_. ]+|[-_. ]+$|^-+ ", "", rest).strip() or stem


def lesson_of(file: Path) -> int | None:
    """The lesson that a file's name mentions."""
    match = re.search(rf"{LESSON_NAME}|(?<=lesson)[-_ ]?\d+", file.stem, flags=re.IGNORECASE)
    return int(re.findall(r"\d+", match[0])[0]) if match else None


def notebooks_under(folder: Path) -> list[Path]:
    files = (
        file
        for file in sorted(folder.rglob("*"))
        if _is_notebook(file) and not _is_our_solution(file)
    )
    return [file for file in files if not _hidden(file.relative_to(folder).parts)]


def _exported(file: Path) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(name, file.name) for name in EXPORTED_NAMES)), None)


def _entries(folder: Path) -> list[Path]:
    shown = (entry for entry in sorted(folder.iterdir()) if not _hidden([entry.name]))
    return [entry for entry in shown if entry.is_dir() or _is_handed_in(entry)]


def _holds_a_class(entry: Path) -> bool:
    """Whether it holds one lesson from two students, and not one student's several lessons."""
    if not entry.is_dir():
        return False
    inside = _entries(entry)
    if len(inside) == 1:
        return _holds_a_class(inside[0])
    files = notebooks_under(entry)
    names = {e.name if e.is_dir() else student_of(e) for e in inside}
    owners = {name for name in names if not re.match(LESSON_NAME, name)}
    lessons = [lesson_of(file) for file in files]
    return len(owners) > 1 and len(set(lessons)) < len(lessons)


def _is_handed_in(file: Path) -> bool:
    return _is_notebook(file) or bool(_exported(file)) or file.suffix.lower() in (".zip", ".pdf")


def _is_our_solution(file: Path) -> bool:
    """A student who hands in the whole repository hands in tutorials/solutions/ too."""
    return file.parent.name == "solutions" and (file.parent.parent / file.name).exists()


def _is_notebook(file: Path) -> bool:
    return file.is_file() and bool(re.search(ENDING, file.name))


def _hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)
