"""The `lstm-da` command. Each sub-command is the module of its name, loaded only when it runs."""

import io
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from lstm_da import __version__
from lstm_da.errors import UserError, handling

COMMANDS = {
    "tag": "segment and label transcripts",
    "explain": "look inside a model as it reads a short transcript",
    "compare": "train the four models and compare them",
    "train": "train one model",
    "evaluate": "score a model",
    "score": "score any system's labelled file against a reference",
    "corpus": "count a corpus, or write it as labelled files",
    "gradcheck": "check the gradient of every weight array of every model",
    "progress": "show your own verdicts, lesson by lesson",
    "handout": "write the students' notebooks, without solutions",
    "grade": "mark a folder of students' notebooks",
}
COURSE_EXTRA = {"IPython": "IPython", "yaml": "PyYAML"}  # each module, and its package


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        return _run(argv)
    except UserError as error:
        message = str(error)
    except ModuleNotFoundError as error:
        package = COURSE_EXTRA.get(str(error.name).partition(".")[0])
        if package is None:
            raise
        message = (
            f"{argv[0]} needs {package}, which comes with the course extra. "
            'In a clone of lstm_da, run: pip install ".[course]"'
        )
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt as stop:
        print("lstm-da: stopped.", *getattr(stop, "__notes__", []), file=sys.stderr)
        return 130
    print(f"lstm-da: {message}", file=sys.stderr)
    return 1


def _run(argv: Sequence[str]) -> int:
    """Even the imports are in here, where Ctrl-C is caught."""
    from lstm_da.threads import start_with_one_thread

    start_with_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")

    parser = ArgumentParser("lstm-da", description="Cut speech into dialog acts, and label them.")
    parser.add_argument("--version", action="version", version=f"lstm-da {__version__}")
    parsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, job in COMMANDS.items():
        command_parser = parsers.add_parser(name, help=job, description=job)
        if name in argv[:1]:
            command = _import_command(name)
            command.add_arguments(command_parser)
            command_parser.set_defaults(run=command.run, argv=argv)
    arguments = parser.parse_args(argv)
    return arguments.run(arguments) or 0


def _import_command(name: str) -> ModuleType:
    """A library that is interrupted while it loads reports that it is broken, so let it finish."""
    pressed = []
    with handling(signal.SIGINT, lambda number, frame: pressed.append(number)):
        command = import_module(f"lstm_da.cli.{name}")
    if pressed:
        raise KeyboardInterrupt
    return command
