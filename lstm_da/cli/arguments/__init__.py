"""Every command's arguments. These files import nothing heavy, so `--help` answers at once."""

from argparse import Action, ArgumentParser
from typing import Any

from lstm_da.cli.arguments import course, explain, tagging, training


def parser() -> ArgumentParser:
    top = ArgumentParser("lstm-da", description="Cut speech into dialog acts, and label them.")
    top.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str) -> ArgumentParser:
        return commands.add_parser(name, help=job, description=job)

    for group in (tagging, explain, training, course):
        group.add_commands(command)
    return top


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *ignored: Any, **named: Any) -> None:
        from importlib.metadata import version  # slow, so only when asked for

        print(f"lstm-da {version('lstm-da')}")
        parser.exit()
