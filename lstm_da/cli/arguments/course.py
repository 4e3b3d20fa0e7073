"""The arguments of the commands for a class."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    progress = command("progress", "show your own verdicts, lesson by lesson")
    progress.add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="default: this folder"
    )

    handout = command("handout", "write the students' notebooks, without solutions")
    handout.add_argument("folder", type=Path, metavar="DIR", help="no file in it is replaced")
    handout.add_argument(
        "--install",
        metavar="WHEEL|URL",
        help="the wheel or git URL from which a notebook installs the package if it is missing",
    )

    grade = command("grade", "mark a folder of students' notebooks")
    grade.add_argument(
        "folder", type=Path, metavar="DIR", help="a course site's export, or its zip"
    )
    grade.add_argument("--out", type=Path, metavar="FILE.csv", help="default: standard output")
    grade.add_argument("--feedback", type=Path, metavar="DIR", help="write a page for each student")

    add = grade.add_argument_group("what is marked").add_argument
    add(
        "--lessons",
        type=int,
        nargs="+",
        action="extend",
        default=[],
        metavar="N",
        help="default: all",
    )
    add("--weights", type=Path, metavar="FILE.csv", help="columns exercise and weight; default: 1")
    add("--out-of", type=points, metavar="POINTS", help="scale the totals so that this is the most")
    add(
        "--release",
        metavar="VERSION",
        help="mark the exercises of 0.1.0, say, or of current; default: as most students have it",
    )
    add(
        "--exercises",
        type=Path,
        action="append",
        default=[],
        metavar="FILE.py",
        help="exercises of your own",
    )

    add = grade.add_argument_group("the gradebook").add_argument
    add("--roster", type=Path, metavar="FILE.csv", help="a gradebook from Canvas or Moodle")
    add("--gradebook", type=Path, metavar="FILE.csv", help="write the roster here, with the marks")
    add("--column", metavar="NAME", help="the assignment to fill in, if the roster has several")


def points(text: str) -> float:
    if not 0 < float(text) < 10**9:
        raise ArgumentTypeError(f"{text} is not a number of points above 0")
    return float(text)
