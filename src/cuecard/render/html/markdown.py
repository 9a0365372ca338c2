"""Markdown as a list of blocks. While a text grows, only its last blocks are read again."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from cuecard.nodes import Branch
from cuecard.nodes.markdown import fenced, parser, prepared
from cuecard.nodes.text import safe_href
from cuecard.render.html.code import highlighted_lines
from cuecard.render.html.diagrams import diagram_markup
from cuecard.render.html.markup import SLOT, Drawing, Pen, escape, link_opening, opening

# A line that is still arriving can turn the block before it into a table, a heading or a longer list.
_OPEN_BLOCKS = 2


def markdown(node: Branch, pen: Pen) -> Drawing:
    text = prepared(node.props.get("text", ""))
    if "mermaid" in text:
        # A fence is its source while it arrives.
        pen.sketched = pen.arriving
        if not pen.arriving:
            return Drawing(
                opening(node, pen, more=SLOT), [markup for _, markup in _blocks(text, {}, pen)], "</div>"
            )
    done_text, blocks = pen.memo or ("", [])
    if not text.startswith(done_text):
        done_text, blocks = "", []
    rest = text[len(done_text) :]
    found: dict[str, Any] = {}
    fresh = _blocks(rest, found)
    if found.get("references") or found.get("footnotes", {}).get("refs"):
        # A link's or footnote's definition reaches into blocks on both sides of it, so none is ever finished.
        pen.memo, blocks, fresh = None, [], _blocks(text, {}) if done_text else fresh
    elif len(fresh) > _OPEN_BLOCKS:
        lines = rest.split("\n")[: fresh[-_OPEN_BLOCKS][0]]
        finished = [markup for _, markup in fresh[:-_OPEN_BLOCKS]]
        pen.memo = (done_text + "\n".join(lines) + "\n", blocks + finished)
    return Drawing(opening(node, pen, more=SLOT), blocks + [markup for _, markup in fresh], "</div>")


def rendered(text: str, pen: Pen) -> str:
    pen.sketched |= pen.arriving and "mermaid" in text
    return "".join(markup for _, markup in _blocks(prepared(text), {}, None if pen.arriving else pen))


def _blocks(text: str, found: dict[str, Any], pen: Pen | None = None) -> list[tuple[int, str]]:
    """The first line and the markup of each block. The parser notes link definitions in `found`.

    With a `pen`, diagrams are drawn.
    """
    reader = _reader()
    tokens = reader.parse(text, found)
    blocks, start = [], 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            markup = reader.renderer.render(tokens[start : index + 1], reader.options, {"pen": pen}).strip()
            blocks.append(((tokens[start].map or [0])[0], markup))
            start = index + 1
    return blocks


@cache
def _reader() -> MarkdownIt:
    reader = parser()
    rules = {
        "link_open": _link,
        "image": _image,
        "fence": _fence,
        "code_block": _fence,
        "table_open": _table,
        "list_item_open": _item,
        "footnote_ref": _footnote_mark,
        "footnote_reference_open": _footnote,
        "footnote_reference_close": lambda *_: "</div></div>",
    }
    for name, rule in rules.items():
        reader.add_render_rule(name, rule)
    return reader


def _item(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    if (done := tokens[index].meta.get("checked")) is None:
        return "<li>"
    return (
        f'<li class="cc-task"><span class="cc-tick" role="checkbox" aria-checked="{str(done).lower()}"'
        f' aria-disabled="true" aria-label="{"Done" if done else "To do"}"></span>'
    )


def _footnote_mark(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return f'<sup class="sf-t-accent">[{escape(tokens[index].meta["label"])}]</sup>'


def _footnote(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    label = escape(tokens[index].meta["label"])
    return f'<div class="cc-footnote" role="note"><span class="sf-t-accent">[{label}]</span><div>'


def _link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    address = safe_href(tokens[index].attrGet("href"))
    return link_opening(address) if address else "<a>"


def _table(*_: Any) -> str:
    """A table may scroll sideways, which the keyboard can only do from inside it."""
    return '<table tabindex="0">'


def _image(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return f'<span class="sf-t-muted">[{escape(tokens[index].content or "image")}]</span>'


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: dict[str, Any]) -> str:
    code, lang, _lines = fenced(tokens[index])
    if lang == "mermaid" and env["pen"]:
        return diagram_markup(code, env["pen"])
    return "<pre><code>" + "\n".join(highlighted_lines(code.split("\n"), lang)) + "</code></pre>"
