"""`genui` code fences in a model's answer."""

from __future__ import annotations

from typing import NamedTuple


class Fence(NamedTuple):
    """A fenced block of a message that holds a card.

    `nested`: it stands in a list or a quote, where the TUI lets no plugin draw.
    """

    text: str
    closed: bool
    nested: bool = False


def fences(markdown: str) -> list[Fence]:
    """The fences in an answer, which may still be arriving."""
    if "genui" not in markdown:
        return []
    from markdown_it import MarkdownIt

    found = []
    for token in MarkdownIt("commonmark").disable("inline").parse(markdown):
        if token.type == "fence" and token.map and token.info.split()[:1] == ["genui"]:
            first, last = token.map
            body = token.content
            lines = body.count("\n") + (body[-1:] not in ("", "\n"))
            found.append(Fence(body, closed=last - first == lines + 2, nested=token.level > 0))
    return found
