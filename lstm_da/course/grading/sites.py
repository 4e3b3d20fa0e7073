"""The layouts that course sites export. Each function claims the files that fit its site's."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

import yaml
from dateutil import parser as dates

from lstm_da.course.grading.export import File
from lstm_da.course.grading.names import LESSON, is_about_the_work, section_of
from lstm_da.errors import UserError
from lstm_da.files import read_text


class Claim(NamedTuple):
    """That a file is someone's."""

    file: File
    depth: int  # which part of its path says so
    person: Hashable  # equal for one person, and never for two
    name: str
    id: str = ""
    sent: str = ""  # sorts as the times of sending do; empty if there is no telling
    own_name: str = ""  # what the student called that part, where the site has renamed it
    late: bool = False
    email: str = ""
    clock: str = ""  # where `sent` has several kinds, which this is

    def is_after(self, other: "Claim") -> bool:
        return self.clock == other.clock and self.sent > other.sent

    @property
    def entry(self) -> tuple[str, ...]:
        """The path of the file or folder whose name says so."""
        return self.file.parts[: self.depth + 1]

    @property
    def parts(self) -> tuple[str, ...]:
        """The file's path with the site's additions taken out, as the student's imports need it."""
        parts, depth = self.file.parts, self.depth
        return tuple(filter(None, (*parts[:depth], self.own_name, *parts[depth + 1 :])))

    @property
    def file_name(self) -> str:
        """What the student called the file."""
        return (self.parts or self.file.parts)[-1]


def canvas(files: Sequence[File]) -> list[Claim]:
    """roeann_LATE_1234_56789_file: the user's id, and then the upload's."""
    pattern = (
        r"(?P<name>.*?)_?(?P<late>(?<![^_])(?:LATE|late)_)?(?<![^_])(?P<id>[1-9]\d{2,})_"
        r"(?:(?P<upload>[1-9]\d{2,})_(?P<file>.*)|(?:link|text)\.html)"
    )
    claims = [
        Claim(
            file,
            depth,
            person=m["id"],
            name=m["name"] or m["id"],
            id=m["id"],
            sent=(m["upload"] or "").zfill(20),
            own_name=re.sub(r"-\d+(?=\.\w+$)", "", m["file"] or ""),  # a name used before gets -1
            late=bool(m["late"]),
        )
        for file, depth, m in _matching(pattern, files)
        if not (m["name"] and is_about_the_work(m["name"]))
    ]
    # Students put numbers in names too, as in cs_101_2026_ann. Then all seem to be one person.
    uploads = {(claim.entry, claim.sent) for claim in claims}
    places = {section_of(path[:-1]) for path, _ in uploads}
    numbers = {number for _, number in uploads}
    alone = len({claim.person for claim in claims}) == 1
    return [] if alone and (len(places) > 1 or len(numbers) < len(uploads)) else claims


def moodle(files: Sequence[File]) -> list[Claim]:
    """Ann Roe_1234_assignsubmission_file_: the number is hers for this assignment only."""
    pattern = r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"
    found = list(_matching(pattern, files))
    ids = defaultdict(set)
    sections: dict[str, tuple[str, ...]] = {}
    for file, depth, m in found:
        ids[m["name"], file.parts[:depth]].add(m["id"])
        sections.setdefault(m["id"], section_of(file.parts[:depth]))
    namesakes = {name for (name, _), its in ids.items() if len(its) > 1}
    return [
        Claim(file, depth, person, m["name"], m["id"], own_name=m["file"])
        for file, depth, m in found
        for person in [(m["name"], m["id"] if m["name"] in namesakes else sections[m["id"]])]
    ]


def blackboard(files: Sequence[File]) -> list[Claim]:
    """Task_aroe_attempt_2026-10-01-12-00-00_file, with a receipt that ends in .txt instead."""
    pattern = r"(?P<both>.+?_.+?)_attempt_(?P<sent>\d{4}(?:-\d\d){5})(?:_(?P<file>.*)|\.txt)"
    found = list(_matching(pattern, files))
    users, names = _usernames({m["both"] for _, _, m in found}), {}
    for file, _, m in found:
        if m["file"] is None and file.path:
            with suppress(UserError, OSError):
                receipt = re.match(r"\w+ ?: (.+) \((.+)\)", read_text(file.path, megabytes=1))
                if receipt and m["both"].endswith(f"_{receipt[2]}"):
                    names[receipt[2]], users[m["both"]] = receipt.groups()
    return [
        Claim(file, depth, user, names.get(user, user), user, m["sent"], m["file"] or "")
        for file, depth, m in found
        for user in [users[m["both"]]]
    ]


def brightspace(files: Sequence[File]) -> list[Claim]:
    """1234-567 - Ann Roe - Oct 1, 2026 905 PM - file: the user's id, and then the task's."""
    pattern = r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<sent>[^-]*?\d.*?)(?: - (?P<file>.*))?"
    return [
        Claim(file, depth, m["id"], m["name"], m["id"], _sortable(m["sent"]), m["file"] or "")
        for file, depth, m in _matching(pattern, files)
    ]


def gradescope(files: Sequence[File]) -> list[Claim]:
    """submission_1234/file, with a list beside them of who sent each. A group sends one."""
    claims = []
    for listing in files:
        if listing.parts[-1] != "submission_metadata.yml" or not listing.path:
            continue
        folder, inside = listing.parts[:-1], defaultdict(list)
        for file in files:
            if file.parts[: len(folder)] == folder:
                inside[file.parts[len(folder)]].append(file)
        for entry, sent, name, sid, email in _submitters(listing.name, read_text(listing.path, 50)):
            person = email.lower() or sid or (name, entry)
            claims += [
                Claim(file, len(folder), person, name or email, sid, sent, entry, email=email)
                for file in inside[entry] or [File((*folder, entry, ""))]
            ]
    return claims


def github_classroom(files: Sequence[File]) -> list[Claim]:
    """task-username, as clones or in a folder called task-submissions."""
    clones = defaultdict(list)
    for file in files:
        if file.parts[-1] == ".git" and not is_about_the_work(file.parts[-2]):
            clones[file.parts[:-2]].append(file.parts[-2])
    tasks = {
        folder: "-".join(_shared_start(names, "-"))
        for folder, names in clones.items()
        if len(names) > 1
    }
    claims = []
    for file in files:
        for depth, part in enumerate(file.parts[:-1]):
            named = re.fullmatch(r"(.+)-submissions(?:\.zip)?", file.parts[depth - 1] * bool(depth))
            task = named[1] if named else tasks.get(file.parts[:depth])
            if task and part.startswith(f"{task}-"):
                user = part.removeprefix(f"{task}-")
                claims.append(Claim(file, depth, user, user, user))
                break
    return claims


def nbgrader(files: Sequence[File]) -> list[Claim]:
    """aroe+task+time in the exchange. Once collected, the work is in a folder for each student."""
    pattern = r"(?P<id>[^+]+)\+(?P<task>[^+]+)\+(?P<sent>\d{4}-\d\d-\d\d[^+]*)(?:\+.*)?"
    return [
        Claim(file, depth, m["id"], m["id"], m["id"], m["sent"], m["task"])
        for file, depth, m in _matching(pattern, files)
    ]


SITES = {
    "Gradescope": gradescope,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "nbgrader": nbgrader,
    "GitHub Classroom": github_classroom,
    "Canvas": canvas,
}


def _matching(pattern: str, files: Sequence[File]) -> Iterator[tuple[File, int, re.Match[str]]]:
    """The outermost part of each path that fits: what lies inside it, the student named."""
    for file in files:
        for depth, part in enumerate(file.parts):
            if match := re.fullmatch(pattern, part):
                yield file, depth, match
                break


def _usernames(joined: set[str]) -> dict[str, str]:
    """Take the task from each Task_username, though either may have underscores of its own."""
    tasks = defaultdict(list)
    for both in joined:
        task = re.match(rf"(?i)(?:[^ ]*?(?:{LESSON.pattern})[^_]*|[^_]*)_(?=.)", both)
        tasks[task[0] if task else ""].append(both)
    users: dict[str, str] = {}
    for start, its in tasks.items():
        # A title with no space may go on past an underscore, for as long as everyone's does.
        shared = _shared_start([both.removeprefix(start) for both in its], "_")
        if len(its) > 1 and " " not in start:
            start += "".join(f"{word}_" for word in takewhile(lambda word: len(word) > 1, shared))
        users |= {both: re.sub(r".* [^_]*_", "", both.removeprefix(start)) for both in its}
    return users


def _shared_start(names: Sequence[str], gap: str) -> list[str]:
    """The words that all the names begin with, leaving each at least one."""
    columns = zip(*(name.split(gap)[:-1] for name in names), strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]


def _sortable(time: str) -> str:
    """A file's name cannot hold a colon, so five past nine is written 905 or 9_05."""
    with suppress(ValueError, OverflowError):
        time = re.sub(r"(?i)(\d{4},?) (\d\d?)[_.]?(\d\d)\s*([ap]m)?$", r"\1 \2:\3 \4", time)
        return dates.parse(time).isoformat()
    return ""


def _submitters(source: str, text: str) -> list[tuple[str, ...]]:
    try:
        entries: Any = yaml.load(text, yaml.BaseLoader)  # all as text, so an id keeps its zeros
        return [
            (
                entry,
                f"{about.get(':created_at', '')} {entry:>40}",
                *(who.get(key, "") for key in (":name", ":sid", ":email")),
            )
            for entry, about in entries.items()
            for who in about.get(":submitters") or []
        ]
    except (yaml.YAMLError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise UserError(f"{source}, line {line}: this is not as Gradescope writes it") from None
