"""What the name of a file or folder says: a lesson, a section, or a person."""

import re
from collections.abc import Iterable
from functools import cache

from lstm_da.course.exercises import EXERCISES, LESSONS
from lstm_da.course.grading.export import NOTEBOOK


def _word(pattern: str) -> str:
    """As \\b would have it, but that an underscore parts words too."""
    return rf"(?<![^\W_])(?:{pattern})(?![^\W_])"


TITLES = "|".join(name[3:].replace("_", "[-_ ]?") for name in LESSONS)
TASK = r"lessons?|week|wk|hw|homework|lab|assignment|exercises?|ps|pset|part|tutorial|notebook"
# "03_one_step", "Lesson 3" or "hw2", with the number that a second download gets.
LESSON = re.compile(
    rf"(?:(?:{TASK})[-_ ]?)?(?:{'|'.join(name.replace('_', '[-_ ]?') for name in LESSONS)})"
    rf"(?:[- ]\d$)?|{_word(rf'(?:{TASK})[-_ ]?[0-9][0-9]?(?:[-_ ]+(?:{TITLES}))?')}",
    re.IGNORECASE,
)
# What browsers, Jupyter, Colab and students add to a name, and is never part of a person's.
COPY_OF = "copy of|kopie von|kopie van|copie de|copia de|cópia de|copia di"
DATE = r"20\d\d-\d\d-\d\d(?:[-_ T]\d\d[-_.:]?\d\d(?:[-_.:]?\d\d)?)?"
VERSION = (
    rf"{DATE}|copy ?\d*|final|draft|v\d\d?|solutions?|solved|fixed|(?:re)?submission|checkpoint"
)
ADDED = re.compile(rf"\(\d\d?\)|{_word(COPY_OF.replace(' ', '[-_ ]'))}|{_word(VERSION)}", re.I)
# A name that is made of these alone is about the work, and tells nothing of whose it is.
ABOUT_THE_WORK = re.compile(
    _word(
        f"(?:{'|'.join(EXERCISES)}|{TASK}|{TITLES}"
        "|tutorials|notebooks|labs|assignments|worked|answers?|blanks?|originals?"
        "|orig|starter|templates?|handouts?|source|src|code|files|uploads?|repo|repository|project"
        "|lstm|da|main|master|course|my|mine|own|work|done|completed?|finished|old|older|new|latest"
        "|backups?|bak|archive|scratch|tmp|temp|tests?|experiments?|untitled|version|attempt|try"
        "|first|second|drafts|updated|revised|corrected|late|resubmissions|resubmitted|extensions?"
        "|data|docs|index|readme|syllabus|feedback|folder|colab|results|and)(?:[-_ ]?[0-9][0-9]?)?"
    ),
    re.IGNORECASE,
)
# A name with one of these in it is that of many people, if there are people inside.
GROUP = re.compile(
    _word(
        r"(?:section|sec|group|class|cohort|period|submissions|submitted|export|students|downloads?"
        r"|semester|(?:fall|autumn|winter|spring|summer)[-_ ]?\d+"
        r"|(?:mon|tues|wednes|thurs|fri)day)\d*[a-z]?\d*"
    ),
    re.IGNORECASE,
)
EDGES = "-_.,– "


def lesson_in(name: str) -> int | None:
    """The lesson that a name mentions. "Week 2" is not one."""
    for mention in LESSON.finditer(name):
        if number := re.search(rf"(?i)lesson\D?(\d+)|(\d+)[-_ ]*(?:{TITLES})", mention[0]):
            return int(number[1] or number[2])
    return None


@cache
def person_in_file(name: str) -> str:
    """What is left of a file's name without the lesson's, if that could be someone's."""
    stem = re.sub(rf"{NOTEBOOK}|\.\w+$", "", name)
    pieces = (_tidy(ADDED.sub(" ", piece)) for piece in LESSON.split(stem))
    person = " ".join(piece for piece in pieces if not is_about_the_work(piece))
    return "" if is_about_the_work(re.sub(_word(r"\d\d?"), "", person)) else person


@cache
def person_in_folder(name: str) -> str:
    """A folder's name is someone's choice, so only a lesson's name is taken from it."""
    if name.lower().endswith(".zip"):
        return person_in_file(name)
    return "" if is_about_the_work(name) else _tidy(LESSON.sub(" ", name)) or name


def when_sent(path: str, name: str) -> tuple[str, str]:
    """What kind of thing in a path shows when it was sent, and its value, which sorts.

    `name` is the part of the path that the teacher's browser may have numbered.
    """
    if dates := re.findall(DATE, path):
        return "date", re.sub(r"\D", "", dates[-1])
    if versions := re.findall(_word(r"(?i:v|version|attempt|try)[-_ ]?(\d\d?)"), path):
        return "version", versions[-1].zfill(2)
    return "download", "".join(re.findall(r"\((\d\d?)\)", name)[-1:]).zfill(2)


def is_about_the_work(name: str) -> bool:
    return not ABOUT_THE_WORK.sub("", ADDED.sub("", LESSON.sub("", name))).strip(EDGES + "()")


def section_of(folders: Iterable[str]) -> tuple[str, ...]:
    """The Ann of week 1 is the Ann of week 2, but the Ann of section A is not that of section B."""
    return tuple(filter(None, map(person_in_folder, folders)))


def folded(name: str) -> tuple[str, ...]:
    """The same for "Ann Roe" and "ann_roe"."""
    return tuple(re.split(r"[-_.,\s]+", name.casefold()))


def _tidy(name: str) -> str:
    return re.sub(r"^[_.,– ]+|^-+[-_ ]*(?=[^\W\d])|[-_.,– ]+$", "", " ".join(name.split()))
