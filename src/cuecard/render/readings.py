"""How the numbers in nodes are put into words, wherever they are drawn as text."""

from __future__ import annotations

from typing import Any

from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.render.charts import number


def level(value: Any) -> float:
    """A meter's value, held between 0 and 1."""
    return min(1.0, max(0.0, number(value) or 0.0))


def level_text(props: Props) -> str:
    """What stands beside a meter or a progress bar."""
    value = number(props.get("value"))
    if props.get("detail") or value is None:
        return str(props.get("detail", ""))
    if props.get("style") == "blocks":
        return f"{round(level(value) * block_count(props))}/{block_count(props)}"
    return format_number(value * 100, "percent")


def block_count(props: Props) -> int:
    return min(20, max(1, int(number(props.get("steps")) or 5)))


def value_text(value: Any, format: str | None = None) -> str:
    known = number(value)
    return "–" if known is None else format_number(known, format)


def item_text(item: Props, format: str | None) -> str:
    """The value of one of a chart's `items`."""
    return str(item.get("display") or value_text(item.get("value"), format))


def slider_text(props: Props) -> str:
    return str(props.get("display") or value_text(props.get("value", props.get("min", 0))))


def rate_text(props: Props) -> str:
    value = number(props.get("value")) or 0.0
    return f"{value:,.{1 if abs(value) < 100 else 0}f} {props.get('unit', '')}".rstrip()


def elapsed_text(props: Props, since: float = 0.0) -> str:
    """A running time, `since` seconds after it was first drawn."""
    age, stopped = number(props.get("age")) or 0.0, number(props.get("stopped"))
    running = age + since * 1000 if age >= 0 else max(0.0, -age - since * 1000)
    minutes, seconds = divmod(int(abs(running if stopped is None else stopped) // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if props.get("format") == "clock":
        return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{hours}h {minutes:02}m" if hours else f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def page_text(props: Props) -> str:
    """Which rows of a paged kind are shown, or nothing if they all are."""
    shown, offset = len(props.get("rows", ())), int(props.get("offset", 0))
    total = int(props.get("total", shown))
    return f"{offset + 1:,}–{offset + shown:,} of {total:,}" if 0 < shown < total else ""
