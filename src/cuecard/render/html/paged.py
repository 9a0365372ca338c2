"""What tables and listings share: a frame round the rows, with their keys offered as buttons."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Props
from cuecard.render.html.markup import (
    Pen,
    attr,
    click,
    escape,
    part,
    rich,
)
from cuecard.render.readings import page_text

Row = dict[str, Any]

_NAMED_KEYS = frozenset(
    {"enter", "space", "escape", "home", "end", "pageup", "pagedown", "backspace", "delete", "left", "right"}
)
_SPELLINGS = {"esc": "escape", "␣": "space", "⏎": "enter", "↵": "enter", "←": "left", "→": "right"}


def viewport(props: Props, role: str, name: str, pen: Pen) -> str:
    """The attributes of the element that takes a page's keys and the wheel."""
    offset, shown = props.get("offset", 0), len(props.get("rows", ()))
    more = ("up " if offset > 0 else "") + ("down" if offset + shown < props.get("total", 0) else "")
    keys = "" if not props.get("focusable") else "* escape" if props.get("escapable") else "*"
    return (
        f' role="{role}"{attr("aria-label", props.get("label") or props.get("aria") or name)}'
        + (f' tabindex="0" data-cc-keys="{keys}"' if keys else "")
        + attr("data-cc-more", "" if pen.card.inert else more.strip())
    )


def small_button(label: str, events: str, more: str = "") -> str:
    # The keyboard has a key for each of these, so none of them is a tab stop.
    return f'<button class="cc-mini" type="button" tabindex="-1"{events}{more}>{label}</button>'


def _hint(key: str, meaning: str) -> str:
    label = f"<kbd>{escape(key)}</kbd>{escape(meaning)}"
    name = key if len(key) == 1 else key.lower()
    name = _SPELLINGS.get(name, name)
    if name in _NAMED_KEYS or (len(name) == 1 and name.isascii()):
        return small_button(label, click(("key", name)))
    return f'<span class="cc-mini">{label}</span>'


def foot(props: Props, pen: Pen) -> str:
    offset, shown, total = int(props.get("offset", 0)), len(props.get("rows", ())), int(props.get("total", 0))
    hints = pager = ""
    if not pen.card.inert and props.get("focusable"):
        hints = "".join(_hint(*hint) for hint in props.get("hints", ()))
    if shown and total > shown and not pen.card.inert:
        later = total - offset - shown
        moves = (
            ("«", "First page", -offset),
            ("‹", "Previous page", -min(shown, offset)),
            ("›", "Next page", min(shown, later)),
            ("»", "Last page", later),
        )
        pager = "".join(
            small_button(
                sign, click(("scroll", rows)) if rows else ' aria-disabled="true"', attr("aria-label", name)
            )
            for sign, name, rows in moves
        )
    status = " · ".join(filter(None, (rich(props.get("status")), page_text(props))))
    return part("foot", part("hints", hints, "div") + part("status", status) + part("pager", pager), "div")


def empty(props: Props) -> str:
    return "" if props.get("rows") else part("empty", escape(props.get("empty", "")), "p")


def caption(props: Props) -> str:
    return part("caption", part("label", escape(props.get("label", ""))), "div")
