"""Markdown as a list of blocks. While a text grows, only its last blocks are read again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cuecard.nodes import Branch
from cuecard.nodes.text import clean, safe_href
from cuecard.render.html.code import highlighted_lines
from cuecard.render.html.markup import SLOT, Drawing, Pen, escape, link_opening, opening

_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")
# A line that is still arriving can turn the block before it into a table, a heading or a longer list.
_OPEN_BLOCKS = 2


def markdown(node: Branch, pen: Pen) -> Drawing:
    text = clean(node.props.get("text", ""))
    settled, blocks = pen.memo or ("", [])
    # A link's definition reaches back into blocks that were finished.
    if not text.startswith(settled) or "]:" in text:
        settled, blocks = "", []
    rest = text[len(settled) :]
    fresh = _blocks(rest)
    if len(fresh) > _OPEN_BLOCKS:
        lines = rest.split("\n")[: fresh[-_OPEN_BLOCKS][0]]
        finished = [markup for _, markup in fresh[:-_OPEN_BLOCKS]]
        pen.memo = (settled + "\n".join(lines) + "\n", blocks + finished)
    return Drawing(opening(node, pen, more=SLOT), blocks + [markup for _, markup in fresh], "</div>")


def _blocks(text: str) -> list[tuple[int, str]]:
    """The first line and the markup of each block."""
    parser = _parser()
    tokens = parser.parse(text)
    blocks, start = [], 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            markup = parser.renderer.render(tokens[start : index + 1], parser.options, {}).strip()
            blocks.append(((tokens[start].map or [0])[0], _TASK.sub(_task, markup)))
            start = index + 1
    return blocks


def _task(match: re.Match[str]) -> str:
    done = match[2] != " "
    return (
        f'{match[1]}<span class="cc-tick" role="checkbox" aria-checked="{str(done).lower()}"'
        f' aria-disabled="true" aria-label="{"Done" if done else "To do"}"></span> '
    )


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True})
    rules = {"link_open": _link, "image": _image, "fence": _fence, "code_block": _fence, "table_open": _table}
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    address = safe_href(tokens[index].attrGet("href"))
    return link_opening(address) if address else "<a>"


def _table(*_: Any) -> str:
    """A table may scroll sideways, which the keyboard can only do from inside it."""
    return '<table tabindex="0">'


def _image(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return f'<span class="sf-t-muted">[{escape(tokens[index].content or "image")}]</span>'


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    lines = highlighted_lines(token.content.removesuffix("\n").split("\n"), token.info.partition(" ")[0])
    return "<pre><code>" + "\n".join(lines) + "</code></pre>"
