"""Markdown as a few kinds of block, for the renderers that draw it as text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from cuecard.nodes.text import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


class Paragraph(NamedTuple):
    """`level` is a heading's, or 0."""

    spans: list[Span]
    level: int


class Fence(NamedTuple):
    code: str
    lang: str


class Quote(NamedTuple):
    parts: list[Part]


class Items(NamedTuple):
    """A list: bulleted, or numbered from `start`."""

    items: list[list[Part]]
    start: int | None


class Grid(NamedTuple):
    """A table, whose first row is its heading."""

    rows: list[list[list[Span]]]
    aligns: list[str]


class Break(NamedTuple):
    pass


Part = Paragraph | Fence | Quote | Items | Grid | Break
_STYLES = {"strong": "strong", "em": "em", "s": "del", "a": "link"}
_ALIGNS = {"text-align:right": "end", "text-align:center": "center"}


def parse_markdown(text: str) -> list[Part]:
    return _parts(iter(_parser().parse(text)))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # This preset leaves raw HTML as text.
    return MarkdownIt("js-default", {"maxNesting": 40})


def _parts(tokens: Iterator[Token]) -> list[Part]:
    """The blocks up to the token that closes their container."""
    parts: list[Part] = []
    for token in tokens:
        match token.type:
            case "paragraph_open" | "heading_open":
                level = int(token.tag[1]) if token.type == "heading_open" else 0
                parts.append(Paragraph(_spans(next(tokens)), level))
                next(tokens)
            case "fence" | "code_block":
                parts.append(Fence(token.content.removesuffix("\n"), (token.info.split() or [""])[0]))
            case "blockquote_open":
                parts.append(Quote(_parts(tokens)))
            case "bullet_list_open" | "ordered_list_open":
                items = []
                while next(tokens).nesting > 0:
                    items.append(_parts(tokens))
                parts.append(Items(items, int(token.attrs.get("start", 1)) if token.tag == "ol" else None))
            case "table_open":
                parts.append(_grid(tokens))
            case "hr":
                parts.append(Break())
            case _:
                break
    return parts


def _grid(tokens: Iterator[Token]) -> Grid:
    grid = Grid([], [])
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            grid.rows.append([])
        elif token.type == "th_open":
            grid.aligns.append(_ALIGNS.get(str(token.attrs.get("style")), "start"))
        elif token.type == "inline":
            grid.rows[-1].append(_spans(token))
    return grid


def _spans(inline: Token) -> list[Span]:
    spans: list[Span] = []
    styles: list[str] = []
    address = ""
    for token in inline.children or ():
        if token.nesting > 0:
            styles.append(_STYLES.get(token.tag, ""))
            address = str(token.attrs.get("href", address))
        elif token.nesting < 0:
            styles.pop()
            if token.tag == "a" and spans:
                spans[-1]["href"] = address
        elif token.type == "image":
            spans.append({"t": f"[{token.content or 'image'}]", "s": "muted"})
        elif text := "\n" if token.type.endswith("break") else token.content:
            spans.append({"t": text, "s": " ".join([*styles, "code" * (token.type == "code_inline")])})
    return spans
