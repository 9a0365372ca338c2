"""`cuecard review`: the built-in review card, on the repository or a piped patch."""

from __future__ import annotations

import argparse
from pathlib import Path

from cuecard.cli.built_in import piped_file, show_built_in
from cuecard.cli.errors import UsageError
from cuecard.cli.showing import add_options
from cuecard.sources.built_in import patch_card, review_card
from cuecard.sources.errors import SourceError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--web] [--timeout S] [REF | --staged | -] [-- PATH ...]"
    parser.add_argument(
        "ref",
        nargs="?",
        metavar="REF",
        help="main for this branch; A...B, A..B or REV^!; - for a piped patch; else uncommitted work",
    )
    parser.add_argument("--staged", "--cached", action="store_true", help="review what is in the index")
    parser.set_defaults(paths=[])
    add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.ref and args.staged:
        raise UsageError("give a REF or --staged, not both.")
    if args.ref == "-":
        if args.paths:
            raise UsageError("a piped patch takes no paths.")
        return show_built_in(patch_card(Path.cwd(), piped_file("a patch")), args)
    try:
        card = review_card(Path.cwd(), "--staged" if args.staged else args.ref, args.paths)
    except SourceError as error:
        is_path = args.ref and Path(args.ref).exists()
        raise UsageError(f"a path comes after --, as in: -- {args.ref}" if is_path else f"{error}.") from None
    return show_built_in(card, args)
