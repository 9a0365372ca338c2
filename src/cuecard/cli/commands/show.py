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
    parser.add_argument(
        "--as",
        dest="format",
        metavar="FORMAT",
        help="take FILE or the pipe for data: csv, tsv, json, jsonl, yaml, toml, parquet, xlsx, sqlite, "
        "junit, diff, text, or a log to follow",
    )
    add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.file == "-" and os.isatty(0):
        what = "data" if args.format else "a program"
        raise UsageError(f"- reads {what} from a pipe, and standard input is the terminal.")
    if args.format:
        return _show_data(args)
    if args.file == "-":
        return ask(new_card(Program(""), os.path.realpath("-")), args, standard_input())
    if args.file.isalnum() and not os.path.lexists(args.file):
        return ask(saved_card(args.file), args)
    program = read_program(args.file)
    return ask(new_card(program, os.path.realpath(args.file)), args, program.text)


def _show_data(args: argparse.Namespace) -> int:
    from pathlib import Path

    from cuecard.cli.piped import discard, spooled
    from cuecard.sources import obvious_program
    from cuecard.sources.formats import FORMATS, format_of

    # An extension will do, such as `patch` or `yml`.
    told = args.format.lower()
    format = told if told in (*FORMATS, "log") else format_of(f"a.{told}")
    if format == "text" and told not in ("text", "txt"):
        raise UsageError(f"There is no format {args.format}. Use one of: {', '.join(FORMATS)}, log.")
    is_piped = args.file == "-"
    if not (is_piped or os.path.isfile(args.file)):
        raise UsageError(f"{args.file} is no file.")
    path = spooled(format) if is_piped else Path(args.file)
    text = obvious_program(path, format, "the piped data" * is_piped)
    live = new_card(Program(text, path.name, named=(str(path),)), os.path.realpath(args.file))
    try:
        return ask(live, args, text)
    finally:
        # A card that may be taken up again must find its file unchanged.
        if is_piped and (not live.is_saved or live.card.sent.messages):
            discard(path)
