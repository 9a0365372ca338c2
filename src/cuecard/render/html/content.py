"""Text and the other things that are only read."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable

from cuecard.nodes import Branch
from cuecard.render.html.markup import SLOT, Drawing, Pen, attr, escape, flag, opening, option, part, rich
from cuecard.render.html.zoom import zoomable
from cuecard.render.symbols import icon as glyph

_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_WITHOUT_FONT = re.compile(r"^<svg(?![^>]*font-family)")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")


def text(node: Branch, pen: Pen) -> Drawing:
    """A `text` or a `shimmer`."""
    props = node.props
    classes = style = ""
    body = rich(props.get("spans") or props.get("text"))
    if len(props) > 1:
        classes = option("wrap", props.get("wrap")) + option("cut", props.get("truncate"))
        if "lines" in props:
            classes, style = " cc-clamp", f"-webkit-line-clamp:{int(props['lines'])};"
        elif props.get("truncate") == "start":
            body = f"<bdi>{body}</bdi>"
    return Drawing(opening(node, pen, "div", classes, SLOT, style), body, "</div>")


def notice(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    words = part("heading", escape(props.get("head", "")), "div") + part(
        "text", escape(props.get("text", "")), "div"
    )
    return Drawing(opening(node, pen, more=' role="note"') + part("words", words, "div") + "</div>")


def badge(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen, "span") + escape(node.props.get("text", "")) + "</span>")


def keys_markup(keys: Iterable[str]) -> str:
    return "".join(f"<kbd>{escape(key)}</kbd>" for key in keys)


def kbd(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen, "span") + keys_markup(node.props.get("keys", ())) + "</span>")


def icon_markup(name: str) -> str:
    return (
        f'<span class="cc-icon" role="img"{attr("aria-label", name or "icon")}>{escape(glyph(name))}</span>'
    )


def icon(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen, "span") + icon_markup(node.props.get("name", "")) + "</span>")


def pairs(node: Branch, pen: Pen) -> Drawing:
    items = [
        f"<div><dt>{rich(each.get('k'))}</dt><dd>{rich(each.get('v'))}</dd></div>"
        for each in node.props.get("items", ())
    ]
    classes = flag("inline", node.props.get("layout") == "inline")
    return Drawing(opening(node, pen, "dl", classes, SLOT), items, "</dl>")


def steps(node: Branch, pen: Pen) -> Drawing:
    items = []
    for step in node.props.get("items", ()):
        state = step.get("state")
        items.append(
            f'<li class="cc-step{option("step", state)}">'
            + (f'<span class="cc-unseen">{escape(state)}: </span>' if state else "")
            + part("label", escape(step.get("title", "")), "div")
            + part("detail", escape(step.get("detail", "")), "div")
            + "</li>"
        )
    caption = part("caption", part("label", escape(node.props.get("label", ""))), "div")
    return Drawing(f"{opening(node, pen)}{caption}<ol{SLOT}>", items, "</ol></div>")


def image(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    alt = escape(props.get("alt", ""))
    # As an image, an SVG can neither run, load nor style anything, whatever it holds.
    if props.get("svg"):
        drawing = _WITHOUT_FONT.sub('<svg font-family="sans-serif"', props["svg"], count=1)
        source = "image/svg+xml;base64," + b64encode(drawing.encode(errors="replace")).decode()
    elif props.get("mime") in _PICTURE_TYPES and _BASE64.fullmatch(props.get("data", "")):
        source = f"{props['mime']};base64,{props['data']}"
    else:
        source = ""
    picture = (
        zoomable(pen.handle, f'<img src="data:{source}" alt="{alt}">') if source else part("empty", alt, "p")
    )
    caption = part("description", escape(props.get("caption", "")), "figcaption")
    head = opening(node, pen, "figure", flag("drawing", props.get("svg")))
    return Drawing(head + picture + caption + "</figure>")


def formula(node: Branch, pen: Pen) -> Drawing:
    from cuecard.render.html.mathml import mathml

    display = bool(node.props.get("display"))
    head = opening(node, pen, "div", flag("display", display))
    return Drawing(head + mathml(node.props.get("text", ""), display) + "</div>")
