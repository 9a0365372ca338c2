"""`cuecard demo`: example cards, streamed as a model would write them."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cuecard.cli.errors import UsageError
from cuecard.hosts.common.outcome import INTERRUPTED
from cuecard.hosts.tty import show
from cuecard.live.making import blank
from cuecard.nodes.text import clean
from cuecard.sources import Files

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_TOUR = {
    "savings": "Savings: change a number, and the total follows",
    "review": "Review a patch, hunk by hunk",
    "failing-tests": "Pick the failing tests to fix",
    "explore": "Explore a log of calls",
    "hakone": "A day in Hakone",
    "bike": "A seven-speed bike",
}
_STREAM_SECONDS = 1.0
_STREAM_CHUNKS = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=f"one example: {', '.join(_examples())}")
    parser.add_argument("--web", action="store_true", help="show the cards in the browser")


def run(args: argparse.Namespace) -> int:
    examples = _examples()
    if args.name is not None and args.name not in examples:
        raise UsageError(f"There is no example {args.name!r}. Choose from: {', '.join(examples)}")
    paths = [examples[name] for name in ([args.name] if args.name else _TOUR)]
    if args.web:
        from cuecard.hosts.web.show import demo_in_browser

        demo_in_browser([(_card(path), _streamed(path)) for path in paths])
        return 0
    for path in paths:
        card = _card(path)
        try:
            outcome = show(
                card, chunks=_streamed(path), leaving="close" if path == paths[-1] else "next card"
            )
        finally:
            card.release()
        if outcome.status == "not_shown":
            # Without a terminal the cards can still be read.
            from cuecard.render.text import plain_text

            print(plain_text(card.tree(static=True), 80), end="\n\n")
        elif outcome.reply is not None:
            print(f"The agent would now get this as your message:\n{clean(outcome.reply)}\n", flush=True)
        elif outcome.reason is not None:
            return 130 if outcome.reason == INTERRUPTED else 1
    return 0


def _examples() -> dict[str, Path]:
    """By name. A script whose name a program has taken keeps its ending."""
    package = Path(__file__).resolve().parents[2]
    # A wheel has them in the package, and a checkout at its top.
    folder = package / "examples" if (package / "examples").is_dir() else package.parents[1] / "examples"
    found = {path.stem: path for path in sorted(folder.glob("*.genui"))}
    return found | {
        path.name if path.stem in found else path.stem: path for path in sorted(folder.glob("*.ts"))
    }


def _card(path: Path) -> BaseCard:
    title = _TOUR.get(path.stem, path.stem.replace("-", " ").capitalize())
    # The one example that reads a repository reads the person's own.
    return blank(path.suffix == ".ts", title, Files(Path.cwd() if path.stem == "hunks" else path.parent))


def _streamed(path: Path) -> Iterator[str]:
    text = path.read_text(encoding="utf-8")
    size = len(text) // _STREAM_CHUNKS + 1
    for start in range(0, len(text), size):
        yield text[start : start + size]
        time.sleep(_STREAM_SECONDS / _STREAM_CHUNKS)
