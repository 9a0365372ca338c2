"""Lines of code, of a diff, of a document or of a log."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from cuecard.nodes import Branch, Props
from cuecard.render.html.code import coloured, highlighted_lines
from cuecard.render.html.markup import (
    AGAIN,
    ASIDE,
    SLOT,
    Drawing,
    Pen,
    attr,
    click,
    escape,
    flag,
    opening,
    option,
    part,
    rich,
    tone,
)
from cuecard.render.html.outline import Outline
from cuecard.render.html.paged import Row, aim, box, caption, empty, foot, small_button, viewport
from cuecard.render.html.scrolling import Place, positioned, shown

_CODE = ("line", "add", "del")
_SIGNS = {"add": "+", "del": "−"}
_LINE_PX, _PARAGRAPH_PX = 20, 56
_NARROWEST_COLUMN = 10
_GUTTER_BUTTON = '<button class="cc-add" type="button" tabindex="-1" aria-label="Comment"></button>'


class _Kept:
    """What one drawing leaves for the next, which mostly has the same rows."""

    def __init__(self) -> None:
        self.texts: dict[object, list[str]] = {}
        self.rows: dict[object, tuple[Row, str, str]] = {}
        self.outline = Outline(())


def listing(node: Branch, pen: Pen) -> Drawing:
    props = pen.card.scrolled(node)
    kept = pen.memo = pen.memo or _Kept()
    rows: list[Row] = props.get("rows", [])
    kinds = {row["type"] for row in rows}
    is_diff = not kinds.isdisjoint(("add", "del", "hunk", "file")) or any(
        "old" in r and "new" in r for r in rows
    )
    digits = len(str(max((int(row.get(side) or 0) for row in rows for side in ("old", "new")), default=0)))
    classes = " cc-paged" + flag("numbered", any("old" in row or "new" in row for row in rows))
    classes += flag("unwrapped", props.get("wrap") is False) + flag("document", "prose" in kinds)
    classes += " cc-diff" + option("mode", props.get("mode", "auto")) if is_diff else ""
    aside, side = _outline(node, props, kept)
    more = viewport(props, "group", "Lines", pen) + attr("data-cc-ranges", bool(props.get("commentable")))
    if props.get("scrolls"):
        more += ' tabindex="0"' * (not props.get("focusable")) + attr(
            "data-cc-tail", props.get("role") == "log"
        )
    if props.get("focusable") and props.get("role") != "log":
        more += attr("data-cc-aim", aim(props))
    # A gutter as wide as the rows in hand need would jump as they scroll.
    style = f"--cc-digits:{max(digits, 3 * bool(props.get('scrolls')))};"
    return Drawing(
        f'{opening(node, pen, "div", classes, style=style)}{caption(props)}<div class="cc-frame">'
        f'<div class="cc-split">{aside}{box(props, _PARAGRAPH_PX if "prose" in kinds else _LINE_PX, more)}'
        f'<div class="cc-lines"{SLOT}>',
        _body(props, is_diff, kept, pen),
        f"</div></div></div></div>{empty(props)}{foot(props, pen)}</div></div>",
        side,
    )


def _outline(node: Branch, props: Props, kept: _Kept) -> tuple[str, list[str]]:
    entries = props.get("outline", ())
    if len(entries) < 2 or not props.get("focusable"):
        return "", []
    if entries is not kept.outline.entries and entries != kept.outline.entries:
        kept.outline = Outline(entries)
    cursor = Place.of(node.props).cursor
    aside = (
        f'<div class="cc-side"><nav class="cc-outline" aria-label="Outline" tabindex="-1"{ASIDE}></nav></div>'
    )
    return aside, kept.outline.parts(shown(props).start if cursor is None else cursor)


def _body(props: Props, is_diff: bool, kept: _Kept, pen: Pen) -> list[str]:
    rows = positioned(props)
    known, kept.rows = kept.rows, {}
    look = (is_diff, bool(props.get("focusable")), bool(props.get("commentable")))
    drawn, is_alone = [], False
    for (at, row), text in zip(rows, _texts([row for _, row in rows], kept, pen), strict=True):
        is_alone = bool(row.get("alone")) if row["type"] == "file" else is_alone
        row = row | {"alone": True} if is_alone else row
        key = (at, row["id"], row["id"] == props.get("cursor"), *look)
        found = known.get(key)
        if found is None or found[:2] != (row, text):
            found = (row, text, _row(row, at, text, props, is_diff))
        kept.rows[key] = found
        drawn.append((row["type"], found[2]))
    # Removed lines and those that replace them are a grid of their own, in which they find each other.
    body: list[str] = []
    for _, grouped in groupby(drawn, lambda pair: pair[0] in _SIGNS):
        kinds, lines = zip(*grouped, strict=True)
        body += [part("change", "".join(lines), "div")] if {*kinds} == {*_SIGNS} else lines
    return body


def _texts(rows: list[Row], kept: _Kept, pen: Pen) -> Iterator[str]:
    """Each row's text. Neighbouring lines of code are highlighted together, each side of a diff apart."""
    known, kept.texts = kept.texts, {}
    for (kind, lang), grouped in groupby(
        rows, lambda row: (row["type"] in _CODE or row["type"], row.get("lang"))
    ):
        for run in [list(grouped)] if kind is True else ([row] for row in grouped):
            said = [(row["type"], row.get("ansi") or row.get("text"), str(row.get("words"))) for row in run]
            said += [("cols", str(row["cols"]), str(row["cells"])) for row in run if "cells" in row]
            key = (lang, *said)
            texts = known.get(key) or _drawn(run, lang, pen)
            if not (pen.sketched or AGAIN in texts[0]):  # A diagram may have yet to be drawn.
                kept.texts[key] = texts
            yield from texts


def _drawn(run: list[Row], lang: str | None, pen: Pen) -> list[str]:
    if "cells" in run[0]:
        return [_table_row(run[0])]
    if run[0]["type"] == "prose":
        from cuecard.render.html.markdown import rendered

        return [rendered(run[0].get("text", ""), pen)]
    if run[0]["type"] not in _CODE:
        return [escape(run[0].get("text", ""))]
    found: dict[int, str] = {}
    for left_out in ("add", "del") if any(row["type"] == "del" for row in run) else ("del",):
        side = [(index, row) for index, row in enumerate(run) if row["type"] != left_out]
        lines = [row.get("text", "") for _, row in side]
        marked = highlighted_lines(lines, lang, [row.get("words", ()) for _, row in side])
        found.update(zip((index for index, _ in side), marked, strict=True))
    return [coloured(row["ansi"]) if "ansi" in row else found[at] for at, row in enumerate(run)]


def _table_row(row: Row) -> str:
    """Each row is a grid of its own, and all have the same tracks."""
    widths = [int(col["width"]) + 1.5 for col in row["cols"]]
    tracks = " ".join(f"minmax({min(width, _NARROWEST_COLUMN)}ch,{width + 1.5}ch)" for width in widths)
    cells = (
        f'<span class="cc-cell{option("to", col["align"])}">{rich(cell)}</span>'
        for cell, col in zip(row["cells"], row["cols"], strict=True)
    )
    classes = "cc-cells" + flag("heads", row.get("head"))
    return f'<div class="{classes}" style="grid-template-columns:{tracks}">{"".join(cells)}</div>'


def _row(row: Row, at: int, text: str, props: Props, is_diff: bool) -> str:
    kind, focusable = row["type"], props.get("focusable")
    classes = option("row", kind) + option("is", row.get("verdict"))
    classes += "".join(
        flag(name, row.get(name)) for name in ("current", "selected", "pinned", "gap", "added", "alone")
    )
    classes += flag("found", kind == "prose" and row.get("words"))
    classes += flag("cursor", focusable and row["id"] == props.get("cursor"))
    more = f' data-cc-at="{at}"' * bool(props.get("scrolls")) + tone(row.get("tone"))
    more += click(("select", row["id"])) if focusable else ""
    if kind in (*_CODE, "prose"):
        inner = _line(row, text, is_diff) + _GUTTER_BUTTON * bool(props.get("commentable"))
    else:
        inner = part("quote", escape(row.get("quote", ""))) + part("t", text)
        inner += part("detail", escape(row.get("detail", ""))) + part(
            "verdict", escape(row.get("verdict", ""))
        )
    buttons = "".join(
        small_button(f"<kbd>{escape(key)}</kbd>{escape(label)}", click(("select", row["id"]), ("key", key)))
        for key, label in (row.get("keys", ()) if focusable else ())
    )
    return f'<div class="cc-row{classes}"{more}>{inner}{part("buttons", buttons)}</div>'


def _line(row: Row, text: str, is_diff: bool) -> str:
    old, new = (f'<span class="cc-n cc-{side}">{escape(row.get(side, ""))}</span>' for side in ("old", "new"))
    if row["type"] == "prose":
        return f'{new}<div class="cc-t sf-md" style="--cc-depth:{int(row.get("depth", 0))}">{text}</div>'
    if not is_diff:
        return f'{new if "new" in row else old}<span class="cc-t">{text}</span>'
    twin = f'<span class="cc-twin" aria-hidden="true">{text}</span>' if row["type"] == "line" else ""
    sign = f'<span class="cc-sign">{_SIGNS.get(row["type"], "")}</span>'
    return f'{old}{twin}{new}{sign}<span class="cc-t">{text}</span>'
