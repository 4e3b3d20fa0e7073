"""The arguments of the commands for a class."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    grade = command("grade", "mark a folder of students' notebooks")
    grade.add_argument("folder", type=Path, metavar="DIR")
    grade.add_argument("--out", type=Path, metavar="FILE.csv", help="default: standard output")
