"""The `lstm-da` command. Each sub-command is the module of its name, loaded only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from lstm_da.errors import UserError, handling


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        return _run(argv)
    except UserError as error:
        message = str(error)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        again = ": the same command goes on from here" if "compare" in argv[:1] else ""
        print(f"lstm-da: stopped{again}", file=sys.stderr)
        return 130
    print(f"lstm-da: {message}", file=sys.stderr)
    return 1


def _run(argv: Sequence[str]) -> int:
    """Even the imports are in here, where Ctrl-C is caught."""
    from lstm_da.cli.arguments import parser
    from lstm_da.threads import start_with_one_thread

    start_with_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = parser().parse_args(argv)
    arguments.argv = argv
    # A library that is interrupted while it loads reports that it is broken, so let it finish.
    pressed = []
    with handling(signal.SIGINT, lambda number, frame: pressed.append(number)):
        command = import_module(f"lstm_da.cli.{arguments.command}")
    if pressed:
        raise KeyboardInterrupt
    return command.run(arguments) or 0
