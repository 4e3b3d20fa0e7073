"""Every command's arguments. These files import nothing heavy, so `--help` answers at once."""

from argparse import ArgumentParser

from lstm_da.cli.arguments import course, tagging, training


def parser() -> ArgumentParser:
    top = ArgumentParser("lstm-da", description="Cut speech into dialog acts, and label them.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str) -> ArgumentParser:
        return commands.add_parser(name, help=job, description=job)

    for group in (tagging, training, course):
        group.add_commands(command)
    return top
