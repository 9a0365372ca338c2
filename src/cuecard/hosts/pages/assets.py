"""The scripts that a page of cards runs, as text."""

from __future__ import annotations

from functools import cache
from importlib.resources import files


@cache
def script(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def page_script() -> str:
    """Defines `mountCards(root, send, options)`, which paints an `HtmlViewer`'s frames over any transport."""
    return "".join(map(script, ("elements.js", "boxes.js", "acts.js", "cards.js")))
