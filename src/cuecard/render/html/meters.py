"""Single numbers and levels: stats, progress, meters, and things that move by themselves."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Branch, Props
from cuecard.nodes.formats import format_number
from cuecard.nodes.text import plain
from cuecard.render.html.markup import (
    Drawing,
    Pen,
    attr,
    data,
    escape,
    flag,
    opening,
    option,
    part,
    percent,
    rich,
    tone,
)
from cuecard.render.html.swatches import swatch
from cuecard.render.readings import (
    EFFORTS,
    block_count,
    blocks_lit,
    elapsed_forms,
    elapsed_text,
    level_text,
    rate_text,
)


def stat(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    change = ""
    if (delta := props.get("delta")) is not None:
        mood = "neutral" if not delta else "success" if (delta > 0) != bool(props.get("inverse")) else "error"
        change = f'<span class="cc-delta"{tone(mood)}>{format_number(delta, "change")}</span>'
    value = str(props.get("value", ""))
    longest = max(map(len, value.split()), default=1)
    return Drawing(
        opening(node, pen, style=f"--cc-word:{longest};--cc-length:{len(value) + 5 * bool(change)};")
        + part("label", escape(props.get("label", "")), "div")
        + part("figure", part("number", escape(value)) + change, "div")
        + part("detail", escape(props.get("detail", "")), "div")
        + _trend(props.get("trend", []))
        + "</div>"
    )


def _trend(values: list[Any]) -> str:
    if not values:
        return ""
    from cuecard.render.html.charts import sparkline

    return sparkline(values)


def _caption(props: Props, reading: str) -> str:
    return part("caption", part("label", rich(props.get("label"))) + part("value", escape(reading)), "div")


def _level(role: str, props: Props, value: float | None) -> str:
    """The attributes that tell a screen reader what a bar shows."""
    now = "" if value is None else f' aria-valuenow="{percent(value)[:-1]}"'
    name = attr("aria-label", plain(props.get("label")) or role.removesuffix("bar").title())
    return f' role="{role}"{name}{now}{attr("aria-valuetext", props.get("detail"))}'


def progress(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    value = props.get("value")
    width = "" if value is None else f' style="width:{percent(value)}"'
    return Drawing(
        opening(node, pen)
        + _caption(props, level_text(props))
        + f'<div class="cc-track{flag("unknown", value is None)}"{_level("progressbar", props, value)}>'
        + f'<span class="cc-fill"{width}></span></div></div>'
    )


def meter(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    style, parts = props.get("style", "bar"), props.get("parts", [])
    value = props.get("value", sum(each.get("value") or 0 for each in parts))
    level = _level("meter", props, value)
    if style == "ring":
        bar = f'<div class="cc-ring"{level} style="--cc-at:{percent(value)}"></div>'
    elif style == "blocks":
        steps = block_count(props)
        bar = f'<div class="cc-blocks"{level}>{_blocks(blocks_lit(props), steps)}</div>'
    else:
        fills = _parts(parts) or f'<span class="cc-fill" style="width:{percent(value)}"></span>'
        if style == "gauge":
            fills = f'<span class="cc-needle" style="left:{percent(value)}"></span>'
        marks = "".join(
            f'<span class="cc-mark"{tone(mark.get("tone"))}{attr("title", mark.get("title"))}'
            f' style="left:{percent(mark.get("at", 0))}"></span>'
            for mark in props.get("marks", ())
        )
        bar = f'<div class="cc-track"{level}>{fills}{marks}</div>'
    legend = "".join(
        f"<li>{swatch(index, each.get('tone'))}{escape(each['label'])}</li>"
        for index, each in enumerate(parts)
        if each.get("label")
    )
    classes = option("style", style) + option("size", props.get("size"))
    caption = _caption(props, level_text(props))
    return Drawing(
        opening(node, pen, "div", classes) + caption + bar + part("legend", legend, "ul") + "</div>"
    )


def _parts(parts: list[dict[str, Any]]) -> str:
    return "".join(
        swatch(index, each.get("tone"), "part", f"width:{percent(each.get('value') or 0)}")
        for index, each in enumerate(parts)
    )


def _blocks(lit: int, steps: int) -> str:
    return "".join(f'<span class="cc-block{flag("on", index < lit)}"></span>' for index in range(steps))


def effort(node: Branch, pen: Pen) -> Drawing:
    level = node.props.get("level", "off")
    lit = EFFORTS.index(level) if level in EFFORTS else 0
    blocks = part("blocks", _blocks(lit, len(EFFORTS) - 1))
    return Drawing(opening(node, pen, "span") + blocks + escape(level) + "</span>")


def rate(node: Branch, pen: Pen) -> Drawing:
    number, _, unit = rate_text(node.props).partition(" ")
    return Drawing(f"{opening(node, pen, 'span')}{escape(number)} {part('detail', escape(unit))}</span>")


def spinner(node: Branch, pen: Pen) -> Drawing:
    wheel = '<span class="cc-state cc-state-running" role="img" aria-label="Working"></span>'
    head = opening(node, pen, "span", option("style", node.props.get("style")))
    return Drawing(head + wheel + rich(node.props.get("label")) + "</span>")


def elapsed(node: Branch, pen: Pen) -> Drawing:
    props, running = node.props, ""
    if "stopped" not in props:
        running = f' data-cc-age="{int(props.get("age", 0))}"{data("data-cc-forms", elapsed_forms(props))}'
    return Drawing(opening(node, pen, "span", more=running) + elapsed_text(props) + "</span>")
