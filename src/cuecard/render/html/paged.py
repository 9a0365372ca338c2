"""What tables and listings share: a box that scrolls round the rows, with their keys offered as buttons."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from cuecard.nodes import Props
from cuecard.render.html.markup import Pen, attr, click, escape, part, rich
from cuecard.render.html.scrolling import shown
from cuecard.render.input.keys import ALL_KEYS, keys_in
from cuecard.render.readings import page_text

Row = dict[str, Any]

_FIRST_HINTS = 8
# A browser lays out nothing taller than about 17 million pixels.
_TALLEST = 6_000_000


def viewport(props: Props, role: str, name: str, pen: Pen) -> str:
    """The attributes of the element that takes a page's keys."""
    named = f' role="{role}"{attr("aria-label", props.get("label") or props.get("aria") or name)}'
    return named + ' tabindex="0" data-cc-keys="*"' * bool(props.get("focusable"))


def box(props: Props, row_px: int, more: str) -> str:
    """Opens the element that scrolls, and the one in it that leaves room for the rows that were not sent."""
    if not props.get("scrolls"):
        return f'<div class="cc-scroll"{more}><div class="cc-rows">'
    held, total = shown(props), int(props.get("total", 0))
    unit = min(row_px, _TALLEST / max(total, 1))
    above, below = held.start * unit, (total - held.stop) * unit
    share = f' style="--cc-share:{props["share"]:.2f}"' if props.get("share", 1) < 0.75 else ""
    return (
        f'<div class="cc-scroll cc-window" data-cc-rows="{held.start} {held.stop} {total}"{share}{more}>'
        f'<div class="cc-rows" style="padding:{above:.0f}px 0 {below:.0f}px">'
    )


def aim(props: Props) -> str:
    """What a key or a click on a listing is meant for: they act at the cursor, and name rows by position."""
    return json.dumps([props.get("cursor"), props.get("total")])


def small_button(label: str, events: str, more: str = "") -> str:
    # The keyboard has a key for each of these, so none of them is a tab stop.
    return f'<button class="cc-mini" type="button" tabindex="-1"{events}{more}>{label}</button>'


def hint_buttons(hints: Iterable[Sequence[str]]) -> str:
    return "".join(_hint(*hint) for hint in hints)


def _hint(written: str, meaning: str) -> str:
    keys = keys_in(written)
    if len(keys) == 1 and keys[0][1] not in ("tab", "shift+tab"):
        return small_button(f"<kbd>{escape(written)}</kbd>{escape(meaning)}", click(("key", keys[0][1])))
    caps = [
        small_button(
            f"<kbd>{escape(cap)}</kbd>", click(("key", name)), attr("aria-label", f"{name}: {meaning}")
        )
        for cap, name in keys * (len(keys) > 1)
    ]
    return f'<span class="cc-mini">{"".join(caps) or f"<kbd>{escape(written)}</kbd>"}{escape(meaning)}</span>'


def foot(props: Props, pen: Pen) -> str:
    hints = ""
    if not pen.card.inert and props.get("focusable"):
        hints = part("first", hint_buttons(props.get("hints", ())[:_FIRST_HINTS]))
        hints += hint_buttons([(ALL_KEYS, "all keys")])
    sight = props.get("sight")
    place = props if sight is None else {"offset": sight.start, "shown": len(sight), "total": props["total"]}
    status = " · ".join(filter(None, (rich(props.get("status")), page_text(place))))
    # A box keeps its foot while it has nothing to say, so that the rows' range moves nothing when it comes.
    is_kept = props.get("scrolls") and len(shown(props)) < props["total"]
    inside = part("hints", hints, "div") + part("status", status)
    return f'<div class="cc-foot">{inside}</div>' if inside or is_kept else ""


def empty(props: Props) -> str:
    return "" if props.get("rows") else part("empty", escape(props.get("empty", "")), "p")


def caption(props: Props) -> str:
    return part("caption", part("label", escape(props.get("label", ""))), "div")
