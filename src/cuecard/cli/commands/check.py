"""`cuecard check`: exit 0 without errors, 1 with."""

from __future__ import annotations

import argparse

from cuecard.cli.loading import load_card, load_catalog
from cuecard.language.problems import ERROR
from cuecard.nodes.text import clean


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a program, a script, a data file, or -")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each file")
    parser.add_argument("--catalog", metavar="JSON", help="check against this table of signatures")


def run(args: argparse.Namespace) -> int:
    catalog, failed = load_catalog(args.catalog), False
    for path in args.files:
        card = load_card(path, catalog)
        problems = card.problems
        card.release()
        failed |= any(problem.severity == ERROR for problem in problems)
        if args.json:
            import json

            print(json.dumps({"file": path, "problems": [problem._asdict() for problem in problems]}))
        else:
            for line in [*map(str, problems)] or ["no problems"]:
                print(clean(f"{path}: {line}"))
    return int(failed)
