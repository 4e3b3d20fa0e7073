"""The layouts that an export can have. Each says whose a file is, from its path."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml
from dateutil import parser as dates

from lstm_da.course.notebook import lesson_in
from lstm_da.errors import UserError
from lstm_da.files import read_text
from lstm_da.grading.export import File

# Each pattern fits the end of a path. Its group `file` is what the student called the file.
CANVAS = (  # roeann_LATE_1234_56789_file, with the user's id and then the upload's
    r"(?P<name>[^/]*?)_(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*)_"
    r"(?:(?P<sent>[1-9]\d*)_(?P<file>.+)|(?:link|text)\.html)"
)
CANVAS_QUIZ = r"(?P<name>[^/]*?)(?P<id>\d+)_question_\d+_(?P<sent>\d+)_(?P<file>.+)"
CANVAS_ANONYMOUS = (  # anon_aB3xZ_56789_file
    r"(?P<late>LATE_)?(?P<name>anon_(?:LATE_)?[^\W_]{5})_"
    r"(?:(?P<sent>\d+)_(?P<file>.+)|(?:link|text)\.html)"
)
MOODLE = r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.*)"
BLACKBOARD = (  # Task_aroe_attempt_2026-10-01-12-00-00_file, with a receipt that ends in .txt
    r"(?P<name>[^/]+?_[^/]+?)_attempt_(?P<sent>\d{4}(?:-\d\d){5})(?:_(?P<file>.*)|\.txt)"
)
BRIGHTSPACE = (  # 1234-567 - Ann Roe - Oct 1, 2026 905 PM - file
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<sent>[^-/]*?\d[^/]*?)(?: - |/)(?P<file>.*)"
)
GITHUB = r"(?P<task>[^/]+)-submissions(?:\.zip)?/(?P=task)-(?P<name>[^/]+)/(?P<file>.*)"
NBGRADER = r"submitted/(?P<name>[^/]+)/(?P<file>[^/]+/.*)"
NBGRADER_EXCHANGE = r"(?P<name>[^+/]+)\+[^+/]+\+(?P<sent>\d{4}-\d\d-\d\d[^+/]*)[^/]*/(?P<file>.*)"
LOOSE = r"(?P<name>[^/]+?) - (?P<file>[^/]+(?:\.zip/.*)?)"


class Upload(NamedTuple):
    """A file, and what its place in the export says about it."""

    file: File
    name: str  # of the person
    own_path: str  # without the site's additions, as the student's imports need it
    id: str = ""
    sent: str = ""  # sorts as the times of sending do; empty if there is no telling
    late: bool = False
    email: str = ""
    section: str = ""
    id_is_sure: bool = True  # False if the number may be a group's, or run on from the name

    @property
    def owner(self) -> tuple[str, ...]:
        """Equal for one person's files, and never for two people's."""
        if self.id and self.id_is_sure:
            return (self.id,)
        return self.section, self.name, self.id, self.email

    @property
    def file_name(self) -> str:
        return self.own_path.rpartition("/")[2] or self.file.parts[-1]


def canvas(files: Sequence[File], export: str) -> list[Upload]:
    uploads = []
    for file in files:
        if upload := _read(file, CANVAS_QUIZ):
            upload = upload._replace(id_is_sure=False)
        elif upload := _read(file, CANVAS_ANONYMOUS):
            late = upload.late or "LATE_" in upload.name
            upload = upload._replace(name=upload.name.replace("LATE_", ""), late=late)
        if upload := upload or _read(file, CANVAS):
            own_path = re.sub(r"-\d+(?=\.\w+$)", "", upload.own_path)  # a name used before gets -1
            uploads.append(upload._replace(own_path=own_path, sent=upload.sent.zfill(20)))

    # Canvas gives no two attachments one number. In names like cs_101_2026_ann, it is no upload's.
    attachments = defaultdict(set)
    for upload in uploads:
        if upload.own_path:
            attachments[upload.sent].add(upload.file.name.partition(".zip/")[0])
    return [upload for upload in uploads if len(attachments[upload.sent]) <= 1]


def moodle(files: Sequence[File], export: str) -> list[Upload]:
    """The number is a participant's, or for group work the group's. The default group has none."""
    return [upload._replace(id_is_sure=False) for upload in _read_all(files, MOODLE)]


def blackboard(files: Sequence[File], export: str) -> list[Upload]:
    """The receipt says where the task's name ends. Without one, that is at the first underscore."""
    uploads = list(_read_all(files, BLACKBOARD))
    people = {}
    for upload in uploads:
        if not upload.own_path and upload.file.path:
            with suppress(UserError, OSError):
                receipt = re.match(r"\w+ ?: (.+) \((.+)\)", read_text(upload.file.path, 1))
                if receipt and upload.name.endswith(f"_{receipt[2]}"):
                    people[upload.name] = receipt.groups()
    found = []
    for upload in uploads:
        user = upload.name.partition("_")[2]
        name, user = people.get(upload.name, (user, user))
        found.append(upload._replace(name=name, id=user))
    return found


def brightspace(files: Sequence[File], export: str) -> list[Upload]:
    return [
        upload._replace(sent=_sortable(upload.sent)) for upload in _read_all(files, BRIGHTSPACE)
    ]


def gradescope(files: Sequence[File], export: str) -> list[Upload]:
    """submission_1234/file, with a list beside them of who sent each. A group sends one."""
    uploads = []
    for listing in files:
        if listing.parts[-1] != "submission_metadata.yml" or not listing.path:
            continue
        for entry, sent, name, sid, email in _submitters(listing.name, read_text(listing.path, 50)):
            place = (*listing.parts[:-1], entry)
            inside = [file for file in files if file.parts[: len(place)] == place]
            section = "" if sid or email else entry  # or namesakes would be one person
            for file in inside or [File((*place, ""))]:
                own_path = "/".join(file.parts[len(place) - 1 :])
                uploads.append(
                    Upload(file, name or email, own_path, sid, sent, False, email, section)
                )
    return uploads


def github(files: Sequence[File], export: str) -> list[Upload]:
    return [upload._replace(id=upload.name) for upload in _read_all(files, GITHUB, export)]


def nbgrader(files: Sequence[File], export: str) -> list[Upload]:
    uploads = [*_read_all(files, NBGRADER, export)] or [*_read_all(files, NBGRADER_EXCHANGE)]
    return [upload._replace(id=upload.name) for upload in uploads]


def loose(files: Sequence[File], export: str) -> list[Upload]:
    """Ann Roe - 03_one_step.ipynb. In "Week 3 - Ann Roe.ipynb", what comes first is no name."""
    uploads = [upload for upload in _read_all(files, LOOSE) if not lesson_in(upload.name)]
    sure = {upload.name for upload in uploads if lesson_in(upload.own_path)}
    names = {upload.name for upload in uploads}
    if len(names) > 1:
        sure |= {name for name in names if not re.search(r"\d", name)}
    return [upload for upload in uploads if upload.name in sure]


def folders(files: Sequence[File], export: str) -> list[Upload]:
    return _by_folder(files, _wrappers(files))


def sections(files: Sequence[File], export: str) -> list[Upload]:
    depth = _wrappers(files)
    uploads = _by_folder(files, depth + 1)
    return [upload._replace(section=upload.file.parts[depth]) for upload in uploads]


class ExportLayout(NamedTuple):
    title: str
    read: Callable[[Sequence[File], str], list[Upload]]  # from the files and the export's own name


SITES = {
    "canvas": ExportLayout("Canvas", canvas),
    "moodle": ExportLayout("Moodle", moodle),
    "blackboard": ExportLayout("Blackboard", blackboard),
    "brightspace": ExportLayout("Brightspace", brightspace),
    "gradescope": ExportLayout("Gradescope", gradescope),
    "github": ExportLayout("GitHub Classroom", github),
    "nbgrader": ExportLayout("nbgrader", nbgrader),
}
LAYOUTS = SITES | {
    "loose": ExportLayout("loose files", loose),
    "folders": ExportLayout("a folder for each student", folders),
    "sections": ExportLayout("sections, with a folder for each student", sections),
}


def _read(file: File, pattern: str, export: str = "") -> Upload | None:
    """The outermost part of the path that fits: what lies inside it, the student named."""
    match = re.search(rf"/(?:{pattern})$", "/".join([f"/{export}", *file.parts]))
    if not match:
        return None
    found = defaultdict(str, match.groupdict(default=""))
    name = found["name"] or found["id"]
    return Upload(file, name, found["file"], found["id"], found["sent"], bool(found["late"]))


def _read_all(files: Sequence[File], pattern: str, export: str = "") -> Iterator[Upload]:
    return filter(None, (_read(file, pattern, export) for file in files))


def _wrappers(files: Sequence[File]) -> int:
    """How many folders wrap the whole class, as export/ and week 3/ do in export/week 3/ann/."""
    places = {file.parts[:-1] for file in files if file.is_notebook}
    for depth in range(min(map(len, places), default=0)):
        if len({place[depth] for place in places}) > 1:
            return depth
    return 0


def _by_folder(files: Sequence[File], depth: int) -> list[Upload]:
    uploads = []
    for file in files:
        unopened_zip = len(file.parts) == depth + 1 and file.problem
        if len(file.parts) > depth + 1 or unopened_zip:
            name = re.sub(r"(?i)\.zip$", "", file.parts[depth])
            uploads.append(Upload(file, name, "/".join(file.parts[depth + 1 :])))
    return uploads


def _sortable(time: str) -> str:
    """A file's name cannot hold a colon, so five past nine is written 905 or 9_05."""
    with suppress(ValueError, OverflowError):
        time = re.sub(r"(?i)(\d{4},?) (\d\d?)[_.]?(\d\d)\s*([ap]m)?$", r"\1 \2:\3 \4", time)
        return dates.parse(time).isoformat()
    return ""


def _submitters(source: str, text: str) -> list[tuple[str, ...]]:
    try:
        entries: Any = yaml.load(text, yaml.BaseLoader)  # all as text, so an id keeps its zeros
        submitters = []
        for entry, about in entries.items():
            sent = f"{about.get(':created_at', '')} {entry:>40}"
            for who in about.get(":submitters") or []:
                details = [who.get(key, "") for key in (":name", ":sid", ":email")]
                submitters.append((entry, sent, *details))
        return submitters
    except (yaml.YAMLError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise UserError(f"{source}, line {line}: this is not as Gradescope writes it") from None
