"""The pieces that every drawing is made of. All text enters a page through `escape`.

The page script knows no kind of node. It acts on these attributes:

| `data-cc-` | On | Meaning |
|---|---|---|
| `id` | a node's element | its handle |
| `slot` | one element of a node | holds the node's body |
| `press` | a node's element | asks for its message when pointed at, and sends `press` |
| `click` | anything | a click sends these `[type, value]` events to the node round it |
| `aside` | one element of a node | holds the elements beside its body |
| `keys` | a control | the keys that the browser must leave to it, besides characters; `*` is all |
| `rows`, `at` | a box that scrolls; its rows | the positions that it holds, and of how many; a row's own |
| `aim`, `ranges`, `tail` | such a box | what acts are sent `over`; lines can be chosen; it follows its end |
| `submits`, `chords` | a text field | Enter goes to the card; so do these keys with Ctrl or Alt |
| `hover` | an option | a pointer that moves onto it sends `hover` with this value |
| `fit` | a node's element | sends `width`, in pixels, at first and whenever that changes |
| `again` | what is still being drawn | sends `again` to the node round it, for as long as it is there |
| `age`, `forms` | a running time | milliseconds at which it starts; how it is written from which second |
"""

from __future__ import annotations

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from cuecard.nodes import Branch, Props
from cuecard.nodes.kinds import SPAN_STYLES, TONES
from cuecard.nodes.text import Span, clean, safe_href
from cuecard.render.input.ring import board_columns

Step = list[Any]
"""One change to a page, as `mirror.py` lists them."""

SLOT = " data-cc-slot"
ASIDE = " data-cc-aside"
FIT = " data-cc-fit"
AGAIN = " data-cc-again"

_USUAL_WIDTH = 780

_compact_json = json.JSONEncoder(separators=(",", ":")).encode

# These give their `aria` to the element that takes the focus.
_NAMED_INSIDE = frozenset(("root", "input", "checkbox", "select", "slider", "list", "table", "listing"))


class Drawing(NamedTuple):
    """One node as one element. `head` ends by opening the slot, if there is one, and `body` fills it.

    A body is markup that tends to grow at its end, or a list of elements of which few change at a
    time, or `None` for the node's children.
    """

    head: str
    body: str | list[str] | None = ""
    foot: str = ""
    side: Sequence[str] = ()
    """The elements inside the one of `head` that has `ASIDE`."""


class Pen:
    """What a node is drawn with. It lasts as long as the node is on the page."""

    __slots__ = ("arriving", "card", "handle", "memo", "sketched", "width")

    def __init__(self, card: Setting, id: str) -> None:
        self.card = card
        self.handle = card.handle(id)
        self.memo: Any = None
        """Work that a drawing keeps for the next one, while its text grows."""
        self.arriving = False
        """Whether the node is likely to change again in the next frame."""
        self.sketched = False
        """Set by a drawing that cut a corner for that reason, to be drawn again in full."""
        self.width = card.width
        """The pixels that a node which asks for them has. Until the page has said, it is a guess."""


class Setting:
    """What the nodes of one card on one page have in common."""

    def __init__(self, key: str = "", *, inert: bool = False) -> None:
        self.key = key
        self.inert = inert
        self.scrolled: Callable[[Branch], Props] = lambda node: node.props
        """The props of a table or a listing, with the rows that this page holds."""
        self.width = _USUAL_WIDTH
        """The width that the page last gave for any node."""

    def handle(self, id: str) -> str:
        """A short name for a node that is safe in markup, and the same after a reconnection."""
        digest = blake2b(f"{self.key}\0{id}".encode(errors="surrogatepass"), digest_size=9).digest()
        return urlsafe_b64encode(digest).decode()


def escape(value: object) -> str:
    """Text that stays text, between tags or in double quotes."""
    text = clean(value if isinstance(value, str) else str(value))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def attr(name: str, value: object) -> str:
    """An attribute with its leading space; nothing for `None`, `False` or no text."""
    if value is None or value is False or value == "":
        return ""
    return f" {name}" if value is True else f' {name}="{escape(value)}"'


def data(name: str, value: Any) -> str:
    """An attribute holding JSON, from which the page gives back any text exactly."""
    text = _compact_json(value)
    return f" {name}='" + text.replace("&", "&amp;").replace("'", "&#39;").replace("<", "&lt;") + "'"


def click(*events: tuple[str, Any]) -> str:
    return data("data-cc-click", events)


def tone(value: object) -> str:
    return f' data-tone="{value}"' if value in TONES else ""


def option(prefix: str, value: object) -> str:
    """A class for an enumerated prop."""
    return f" cc-{prefix}-{value}" if isinstance(value, str) and value.isalpha() else ""


def flag(name: str, on: object) -> str:
    return f" cc-{name}" if on else ""


def part(name: str, markup: str, tag: str = "span") -> str:
    """A named part of a drawing, left out when it has nothing in it."""
    return f'<{tag} class="cc-{name}">{markup}</{tag}>' if markup else ""


def link(href: object, markup: str) -> str:
    address = safe_href(href)
    return f"{link_opening(address)}{markup}</a>" if address else markup


def link_opening(address: str) -> str:
    return f'<a href="{escape(address)}" title="{escape(address)}" target="_blank" rel="noopener noreferrer">'


def rich(value: str | list[Span] | None) -> str:
    """A prop of type `T`."""
    if not isinstance(value, list):
        return "" if value is None else escape(value)
    return "".join(map(_span, value))


def _span(span: Span) -> str:
    markup = escape(span.get("t", ""))
    if styles := [f"sf-t-{name}" for name in str(span.get("s", "")).split() if name in SPAN_STYLES]:
        markup = f'<span class="{" ".join(styles)}">{markup}</span>'
    return link(span["href"], markup) if "href" in span else markup


def percent(share: float) -> str:
    return f"{min(max(share, 0.0), 1.0) * 100:.4g}%"


def opening(
    node: Branch, pen: Pen, tag: str = "div", classes: str = "", more: str = "", style: str = ""
) -> str:
    """The opening tag of a node's element, with the props that every kind takes."""
    props = node.props
    if "grow" in props:
        style += f"flex:{float(props['grow']):g} 1 0;"
    if props.get("pressable") or tag == "button":
        more += ' data-cc-keys="up down left right"' * bool(board_columns(node))
        classes += flag("sent", props.get("sent") and props["sent"] != "waiting")
        more += _pressable(props, tag, has_role=' role="' in more)
    elif props.get("disabled"):
        classes += " cc-disabled"
    if "tone" in props:
        more += tone(props["tone"])
    if "role" in props:
        more += attr("data-role", props["role"])
    if "title" in props:
        more += attr("title", props["title"])
    if "aria" in props and node.kind not in _NAMED_INSIDE:
        plain_box = tag in ("div", "span", "p") and ' role="' not in more
        more += attr("aria-label", props["aria"]) + (' role="group"' if plain_box else "")
    if props.get("hidden"):
        more += " hidden"
    if style:
        more += f' style="{style}"'
    return f'<{tag} class="sf-{node.kind}{classes}" data-cc-id="{pen.handle}"{more}>'


def _pressable(props: dict[str, Any], tag: str, has_role: bool) -> str:
    role = ' type="button"' if tag == "button" else "" if has_role else ' role="button"'
    if props.get("disabled") or not props.get("pressable"):
        # Not `disabled`: a button that turns itself off would drop the focus that it has.
        return f'{role} aria-disabled="true" tabindex="-1"'
    return f'{role} tabindex="0" data-cc-press'
