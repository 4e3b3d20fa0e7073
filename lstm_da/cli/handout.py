"""`lstm-da handout`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstm_da.errors import UserError, note
from lstm_da.grading.handout import handout, wheel_name, write_new


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="no file in it is replaced")
    parser.add_argument(
        "--install",
        metavar="WHEEL|URL",
        help="the wheel or git URL from which a notebook installs the package if it is missing",
    )


def run(arguments: Namespace) -> None:
    folder = arguments.folder
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder}: is a file; give a folder")
    kept = list(write_new(folder, handout(arguments.install)))
    print(f"The course is in {folder}.")
    for path in kept:
        note(f"{path}: left as it is, since it may hold work; move it for a new one")
    if not arguments.install:
        note(
            f"Where the package is missing, as on Colab, the notebooks need {wheel_name(None)} "
            "beside them. To name a wheel or a git URL, give --install."
        )
