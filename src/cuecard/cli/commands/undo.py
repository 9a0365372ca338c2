"""`cuecard undo`: put back what the last `revert` in this repository took out."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from cuecard.nodes.text import clean
from cuecard.sources.errors import SourceError
from cuecard.sources.undo import undo


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: argparse.Namespace) -> int:
    try:
        paths = undo(Path.cwd())
    except SourceError as error:
        print(clean(f"cuecard undo: {error}."), file=sys.stderr)
        return 1
    except OSError as error:
        print(f"cuecard undo: {error.strerror}. Nothing is lost; run it again to finish.", file=sys.stderr)
        return 1
    print(clean(f"Put back {', '.join(paths)}."))
    return 0
