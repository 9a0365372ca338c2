"""`cuecard show`: a live card, and its outcome as JSON, so that any script or agent can ask with one."""

from __future__ import annotations

import argparse
import os

from cuecard.cli.errors import UsageError
from cuecard.cli.loading import Program, read_program
from cuecard.cli.showing import add_options, ask, new_card, saved_card
from cuecard.hosts.common.feeding import standard_input


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .genui, .ts or .js program, a data file, a saved card's id, or - for a program on a pipe",
    )
    add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.file == "-":
        if os.isatty(0):
            raise UsageError("- reads a program from a pipe, and standard input is the terminal.")
        return ask(new_card(Program(""), os.path.realpath("-")), args, standard_input())
    if args.file.isalnum() and not os.path.lexists(args.file):
        return ask(saved_card(args.file), args)
    program = read_program(args.file)
    return ask(new_card(program, os.path.realpath(args.file)), args, program.text)
