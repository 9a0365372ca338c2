"""`cuecard guide`: what a model writes cards from."""

from __future__ import annotations

import argparse

from cuecard.agent.guide import guide
from cuecard.cli.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topic", nargs="?", metavar="TOPIC", help="script, types, examples, vmark, …")


def run(args: argparse.Namespace) -> int:
    try:
        print(guide(args.topic).rstrip("\n"))
    except KeyError as error:
        raise UsageError(error.args[0]) from None
    return 0
