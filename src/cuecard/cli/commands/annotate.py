"""`cuecard annotate`: the built-in card for comments on a document."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from cuecard.cli.beside import codex_thread
from cuecard.cli.built_in import kept_file, piped_file, show_built_in
from cuecard.cli.errors import UsageError
from cuecard.cli.showing import add_options
from cuecard.sources.built_in import annotate_card


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="Markdown or any other text; - for Markdown on a pipe; in Codex, none for its last answer",
    )
    add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.file is None:
        from cuecard.hosts.mcp.codex import last_answer

        thread = codex_thread()
        if not (answer := thread and last_answer(thread)):
            raise UsageError("there is no answer to comment on yet." if thread else "give a FILE, or -.")
        file = kept_file(answer.encode(errors="replace"))
        return show_built_in(annotate_card(Path.cwd(), file, "your answer"), args)
    if args.file == "-":
        return show_built_in(annotate_card(Path.cwd(), piped_file("a text"), "the text"), args)
    if not os.path.isfile(args.file):
        raise UsageError(f"{args.file} is no file.")
    return show_built_in(annotate_card(Path.cwd(), args.file), args)
