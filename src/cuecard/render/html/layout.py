"""The kinds that hold other nodes."""

from __future__ import annotations

import json
from itertools import pairwise

from cuecard.nodes import Branch
from cuecard.nodes.phase import Phase, phase_of
from cuecard.nodes.sanitise.markup import element_attrs, element_class, element_tag
from cuecard.render.html.markup import (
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
)

_MOST_SEARCHED = 100
_PHASE_LABELS = {Phase.PREVIEW: "Arriving", Phase.SUPERSEDED: "Replaced", Phase.DISABLED: "Stopped"}


def root(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    phase = phase_of(props)
    off = pen.card.inert or not phase.takes_input
    state = _PHASE_LABELS.get(phase) or ("Live" if props.get("following") and not off else "")
    header = part("title", escape(props.get("head", "")), "h2") + part("phase", state)
    sheet = ""
    if props.get("css"):
        from cuecard.nodes.sanitise.css import scoped_css

        sheet = f"<style>{scoped_css(props['css'], f'#cc-{pen.handle}')}</style>"
    keys = ' tabindex="0" data-cc-keys="*"' if props.get("keys") and not off else ""
    name = attr("aria-label", props.get("head") or "Card")
    busy = "" if phase.complete else ' aria-busy="true"'
    classes = option("phase", phase.value) + flag("titled", props.get("head")) + flag("styled", sheet)
    # The sheet reaches only what is inside the canvas, which cannot paint outside the fieldset.
    return Drawing(
        opening(node, pen, "article", classes, name + busy + keys)
        + part("header", header, "header")
        + sheet
        + f'<fieldset class="cc-body" role="none"{attr("disabled", off)}>'
        + f'<div class="cc-canvas{flag("scroll", sheet)}" id="cc-{pen.handle}"{SLOT}>',
        None,
        f"</div></fieldset>{part('note', escape(props.get('note', '')), 'p')}</article>",
    )


def line(node: Branch, pen: Pen) -> Drawing:
    """A `col` or a `row`."""
    props = node.props
    classes = "".join(option(name, props[name]) for name in ("gap", "align", "justify") if name in props)
    if props.get("gap") == "auto" and len(node.children) <= _MOST_SEARCHED:
        classes += flag("joins", any(a.kind == "button" == b.kind for a, b in pairwise(node.children)))
    return Drawing(opening(node, pen, "div", classes + flag("wrap", props.get("wrap")), SLOT), None, "</div>")


def grid(node: Branch, pen: Pen) -> Drawing:
    least = float(node.props.get("min", 20))
    return Drawing(opening(node, pen, more=SLOT, style=f"--cc-min:{least:g}ch;"), None, "</div>")


def card(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    status = props.get("status")
    mark = f'<span class="cc-state{option("state", status)}" role="img"{attr("aria-label", status)}></span>'
    header = _heading(node, mark if status else "") + part("meta", rich(props.get("meta")))
    classes = "".join(flag(name, props.get(name)) for name in ("dense", "selected"))
    return _folding(node, pen, classes + option("variant", props.get("variant")), header)


def section(node: Branch, pen: Pen) -> Drawing:
    description = part("description", escape(node.props.get("description", "")), "p")
    return _folding(node, pen, "", _heading(node, "") + description)


def _heading(node: Branch, mark: str) -> str:
    props = node.props
    head = mark + rich(props.get("head"))
    if props.get("collapsible"):
        state = "false" if props.get("collapsed") else "true"
        head = (
            f'<button class="cc-fold" type="button" aria-expanded="{state}" data-cc-keys="enter space"'
            f"{click(('toggle', None))}>"
            f"{head or 'Details'}</button>"
        )
    return part("heading", head, "h3")


def _folding(node: Branch, pen: Pen, classes: str, header: str) -> Drawing:
    hidden = attr("hidden", bool(node.props.get("collapsed")))
    head = opening(node, pen, "div", classes) + part("head", header, "div")
    return Drawing(f'{head}<div class="cc-content"{hidden}{SLOT}>', None, "</div></div>")


def rule(node: Branch, pen: Pen) -> Drawing:
    label = part("label", rich(node.props.get("label")))
    return Drawing(opening(node, pen, more="" if label else ' role="separator"') + label + "</div>")


def spacer(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen, classes=option("gap", node.props.get("size", "md"))) + "</div>")


def skeleton(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen) + "</div>")


def element(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    tag = element_tag(props.get("tag"))
    # A real form would load a page on Enter, and a parser throws text out of a table's frame.
    if tag == "form" or (tag in ("table", "thead", "tbody", "tr") and props.get("text")):
        tag = "div"
    names = element_class(props.get("class", ""))
    classes = f" {escape(names)}" if names else ""
    more = "".join(
        f' {name}="{escape(str(value).lower() if isinstance(value, bool) else value)}"'
        for name, value in element_attrs(props.get("attrs", {})).items()
    )
    text = escape(props.get("text", ""))
    if tag == "hr":
        return Drawing(opening(node, pen, tag, classes, more))
    if not text:
        return Drawing(opening(node, pen, tag, classes, more + SLOT), None, f"</{tag}>")
    if not node.children:
        return Drawing(opening(node, pen, tag, classes, more) + f"{text}</{tag}>")
    head = opening(node, pen, tag, classes, more) + text
    return Drawing(f'{head}<span class="cc-contents"{SLOT}>', None, f"</span></{tag}>")


def box(node: Branch, pen: Pen) -> Drawing:
    arguments = "".join(
        f"<dt>{escape(name[1:])}</dt><dd>{escape(_as_text(value))}</dd>"
        for name, value in node.props.items()
        if name.startswith(".")
    )
    head = opening(node, pen) + part("component", escape(node.props.get("component", "")), "div")
    return Drawing(
        f'{head}{part("pairs", arguments, "dl")}<div class="cc-content"{SLOT}>', None, "</div></div>"
    )


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
