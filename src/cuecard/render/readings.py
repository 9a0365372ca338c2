"""What nodes say, put into words once for the renderers that draw with text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.render.charts import number

EFFORTS = ("off", "minimal", "low", "medium", "high", "xhigh", "max")

_INLINE = frozenset(
    {"span", "b", "strong", "i", "em", "code", "kbd", "samp", "small", "s", "del", "u", "ins", "a", "mark"}
    | {"label", "sub", "sup", "abbr", "time", "q"}
)


def element_display(props: Props) -> str:
    """How an `el` is laid out: as its sheet says, else as its tag does."""
    tag = props.get("tag", "div")
    default = "inline" if tag in _INLINE else "grid" if tag == "tr" else "block"
    return str(props.get("layout", {}).get("display", default))


def level(value: Any) -> float:
    """A meter's value, held between 0 and 1."""
    return min(1.0, max(0.0, number(value) or 0.0))


def level_text(props: Props) -> str:
    """What stands beside a meter or a progress bar."""
    value = number(props.get("value"))
    if props.get("detail") or value is None:
        return str(props.get("detail", ""))
    if props.get("style") == "blocks":
        return f"{blocks_lit(props)}/{block_count(props)}"
    return format_number(value * 100, "percent")


def block_count(props: Props) -> int:
    return min(20, max(1, int(number(props.get("steps")) or 5)))


def blocks_lit(props: Props) -> int:
    return int(level(props.get("value")) * block_count(props) + 0.5)


def value_text(value: Any, format: str | None = None) -> str:
    known = number(value)
    return "–" if known is None else format_number(known, format)


def slider_text(props: Props) -> str:
    return str(props.get("display") or value_text(props.get("value", props.get("min", 0))))


def option_digit(props: Props, index: int) -> str:
    """What stands before an option to say which key picks it, unless the option is that digit."""
    digit = "".join(props.get("digits", ())[index : index + 1])
    return f"{digit}. " if digit and digit != props["options"][index] else ""


def option_description(props: Props, index: int) -> str:
    return "".join(props.get("descriptions", ())[index : index + 1])


def rate_text(props: Props) -> str:
    value = number(props.get("value")) or 0.0
    return f"{value:,.{1 if abs(value) < 100 else 0}f} {props.get('unit', '')}".rstrip()


def elapsed_text(props: Props, since: float = 0.0) -> str:
    """A running time, `since` seconds after it was first drawn."""
    age, stopped = number(props.get("age")) or 0.0, number(props.get("stopped"))
    running = age + since * 1000 if age >= 0 else max(0.0, -age - since * 1000)
    total = int(abs(running if stopped is None else stopped) // 1000)
    form = next(form for least, form in elapsed_forms(props) if total >= least)
    return form.format(h=total // 3600, m=total // 60 % 60, s=total % 60)


def elapsed_forms(props: Props) -> list[tuple[int, str]]:
    """How a time is written, from which second on. A page fills these in by itself."""
    if props.get("format") == "clock":
        return [(3600, "{h}:{m:02}:{s:02}"), (0, "{m}:{s:02}")]
    return [(3600, "{h}h {m:02}m"), (60, "{m}m {s:02}s"), (0, "{s}s")]


def sent_text(props: Props) -> str:
    """What a button says once it has been pressed. It is sent only when the host has its message."""
    return "" if not props.get("sent") else "sending…" if props["sent"] == "waiting" else "✓ sent"


def page_text(props: Props) -> str:
    """Which rows of a paged kind are shown, or nothing if they all are."""
    shown, offset = int(props.get("shown", len(props.get("rows", ())))), int(props.get("offset", 0))
    total = int(props.get("total", shown))
    return f"{offset + 1:,}–{offset + shown:,} of {total:,}" if 0 < shown < total else ""


def arguments_of(props: Props) -> list[tuple[str, Any]]:
    """The arguments of a `box`, by name."""
    return [(name[1:], value) for name, value in props.items() if name.startswith(".")]


def data_text(value: Any, most: int | None = None) -> str:
    """Any data in full, or its first `most` characters. Records and rows in a list take a line each."""
    pieces = []
    size = 0
    for piece in _data_pieces(value, top=True):
        pieces.append(piece[:most])
        size += len(piece)
        if most is not None and size > most:
            return "".join(pieces)[:most] + "…"
    return "".join(pieces)


def _data_pieces(value: Any, top: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        yield "" if top and value else "{"
        for index, (name, member) in enumerate(value.items()):
            yield f"{', ' if index else ''}{name}: "
            yield from _data_pieces(member)
        yield "" if top and value else "}"
    elif isinstance(value, list | tuple):
        rows = top and bool(value) and isinstance(value[0], dict | list)
        yield "" if top and value else "["
        for index, item in enumerate(value):
            yield ("\n" if rows else ", ") if index else ""
            yield from _data_pieces(item)
        yield "" if top and value else "]"
    elif value is None or isinstance(value, bool):
        yield {None: "null", True: "true", False: "false"}[value]
    else:
        yield str(value).removesuffix(".0") if isinstance(value, float) else str(value)
