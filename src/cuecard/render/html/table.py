"""Tables, trees and checklists."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

from cuecard.nodes import Branch, Props
from cuecard.nodes.text import plain
from cuecard.render.columns import column_index
from cuecard.render.html.markup import (
    SLOT,
    Drawing,
    Pen,
    attr,
    click,
    data,
    escape,
    flag,
    opening,
    option,
    part,
    rich,
    tone,
)
from cuecard.render.html.paged import Row, box, caption, empty, foot, small_button, viewport

_TICKS = {"on": "true", "off": "false", "some": "mixed"}
_NARROW_TABLE, _WIDE_TABLE = 4, 7
_LONG_CELL = 28
_ROW_PX = 33


def table(node: Branch, pen: Pen) -> Drawing:
    props = pen.card.scrolled(node)
    columns, rows = props.get("cols", []), props.get("rows", [])
    aligns = [option("to", column.get("align")) for column in columns]
    cursor = props.get("cursor") if props.get("focusable") else None
    # A screen reader follows the cursor only if its id changes.
    cursor_id = "" if cursor is None else "c-" + pen.card.handle(f"{node.id}\0{cursor}")
    if props.get("focusable"):
        role = "treegrid" if any("fold" in row for row in rows) else "grid"
        here = any(row["id"] == cursor for row in rows)
        more = viewport(props, role, "Table", pen) + attr("aria-activedescendant", here and cursor_id)
    else:
        more = viewport(props, "table", "Table", pen)
    head = ""
    if props.get("head") and columns:
        head = (
            f"<thead><tr>{''.join(_column(props, i, align) for i, align in enumerate(aligns))}</tr></thead>"
        )
    # Most rows were drawn before, in a table that grows or scrolls.
    indexes = [column_index(props, place) for place in range(len(columns))] if "column" in props else []
    context = (aligns, bool(props.get("focusable")), indexes)
    known = pen.memo[1] if pen.memo and pen.memo[0] == context else {}
    drawn = [
        found if (found := known.get(row["id"])) and found[0] == row else (row, _table_row(row, *context))
        for row in rows
    ]
    pen.memo = (context, {pair[0]["id"]: pair for pair in drawn})
    body = [
        _table_row(row, *context, cursor_id, props.get("column")) if row["id"] == cursor else markup
        for row, markup in drawn
    ]
    if props.get("previewed"):
        body = [
            f"<tr{data('data-cc-hover', row['id'])}{markup.removeprefix('<tr')}"
            for row, markup in zip(rows, body, strict=True)
        ]
    if (total := int(props.get("total", 0))) > len(rows) or props.get("scrolls"):
        more += f' aria-rowcount="{total + bool(head)}"'
        body = [
            f'<tr aria-rowindex="{at + 1 + bool(head)}" data-cc-at="{at}"{row.removeprefix("<tr")}'
            for at, row in enumerate(body, int(props.get("offset", 0)))
        ]
    classes = " cc-paged" + flag("wide", len(columns) >= _WIDE_TABLE)
    classes += flag("narrow", len(columns) <= _NARROW_TABLE and not props.get("detailed")) + flag(
        "detailed", props.get("detailed")
    )
    # Firefox makes a box that scrolls a tab stop, even where the table in it is one.
    scrolls = f' tabindex="{-1 if props.get("focusable") else 0}"'
    return Drawing(
        f'{opening(node, pen, "div", classes)}{caption(props)}<div class="cc-frame">'
        f"{box(props, _ROW_PX, scrolls)}<table{more}>{head}<tbody{SLOT}>",
        body,
        f"</tbody></table></div></div>{empty(props)}{_beside(props)}{foot(props, pen)}</div></div>",
    )


def _beside(props: Props) -> str:
    """The way to the columns that a page of a very wide table leaves out."""
    before, after = props.get("beside", (0, 0))
    buttons = ""
    if before:
        buttons += small_button(f"‹ {before:,} more columns", click(("column", column_index(props, 0) - 1)))
    if after:
        following = column_index(props, len(props["cols"]) - 1) + 1
        buttons += small_button(f"{after:,} more columns ›", click(("column", following)))
    return part("beside", buttons, "div")


def _column(props: Props, index: int, align: str) -> str:
    column, order = props["cols"][index], props.get("sort", {})
    more = click(("sort", column_index(props, index))) if props.get("sortable") else ""
    if order.get("column") == index:
        more += f' aria-sort="{"descending" if order.get("order") == "desc" else "ascending"}"'
    classes = align + flag("current", props.get("column") == index) + flag("grow", column.get("grow"))
    name = escape(column.get("head", ""))
    tag = "th" if name.strip() else "td"
    return f'<{tag} class="cc-th{classes}"{more}>{name}</{tag}>'


def _table_row(
    row: Row,
    aligns: list[str],
    focusable: bool,
    indexes: list[int],
    cursor_id: str = "",
    current: int | None = None,
) -> str:
    cells = row.get("cells") or [""]
    lead = more = ""
    if "fold" in row:
        lead += (
            f'<span class="cc-twist{flag("open", row["fold"] == "open")}"{click(("fold", row["id"]))}></span>'
        )
        more += f' aria-expanded="{str(row["fold"] == "open").lower()}"' if focusable else ""
    if "tick" in row:
        lead += (
            f'<span class="cc-tick" role="checkbox" aria-checked="{_TICKS.get(row["tick"], "false")}"'
            f"{attr('aria-label', plain(cells[0])[:80] or 'Row')}{click(('tick', row['id']))}></span>"
        )
    if focusable:
        events = [("select", row["id"])]
        # A row of one cell has nothing else to do, so all of it is the target.
        if len(cells) == 1 and ("fold" in row or "tick" in row):
            events.append(("fold" if "fold" in row else "tick", row["id"]))
        more += click(*events)
    if cursor_id:
        more += f' class="cc-cursor" id="{cursor_id}" aria-selected="true"'
    texts = [rich(cell) for cell in cells]
    if lead or row.get("depth"):
        depth = f' style="--cc-depth:{int(row["depth"])}"' if row.get("depth") else ""
        texts[0] = f'<div class="cc-lead"{depth}>{lead}<span>{texts[0]}</span></div>'
    if len(texts) == 1 and len(aligns) > 1:
        markup = f'<td class="cc-across" colspan="{len(aligns)}">{texts[0]}</td>'
    else:
        markup = ""
        for place, (cell, text, align) in enumerate(zip_longest(cells, texts, aligns, fillvalue="")):
            classes = align + flag("long", _may_wrap(cell)) + flag("here", place == current)
            choose = click(("select", row["id"]), ("column", indexes[place])) if place < len(indexes) else ""
            markup += f"<td{attr('class', classes.strip())}{choose}>{text}</td>"
    return f"<tr{tone(row.get('tone'))}{more}>{markup}</tr>"


def _may_wrap(cell: Any) -> bool:
    words = plain(cell) if isinstance(cell, list) else str(cell)
    return len(words) > _LONG_CELL and " " in words
