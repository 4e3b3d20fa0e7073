"""The `lstm-da` command. Each sub-command is the module of its name, loaded only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from lstm_da.cli.arguments import parser
from lstm_da.errors import UserError


def main(argv: Sequence[str] | None = None) -> int:
    # Set before NumPy loads: idle BLAS threads cost time to start and compete with parallel runs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    argv = sys.argv[1:] if argv is None else argv
    arguments = parser().parse_args(argv)
    arguments.argv = argv
    try:
        return import_module(f"lstm_da.cli.{arguments.command}").run(arguments) or 0
    except UserError as error:
        message = str(error)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        again = ": the same command goes on from here" if arguments.command == "compare" else ""
        print(f"lstm-da: stopped{again}", file=sys.stderr)
        return 130
    print(f"lstm-da: {message}", file=sys.stderr)
    return 1
