"""Lines of code, of a diff or of a log."""

from __future__ import annotations

from itertools import groupby

from cuecard.nodes import Branch, Props
from cuecard.render.html.code import coloured, highlighted_lines
from cuecard.render.html.markup import (
    SLOT,
    Drawing,
    Pen,
    click,
    escape,
    flag,
    opening,
    option,
    part,
    tone,
)
from cuecard.render.html.paged import Row, caption, empty, foot, small_button, viewport

_CODE = ("line", "add", "del")
_SIGNS = {"add": "+", "del": "−"}


def listing(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    rows: list[Row] = props.get("rows", [])
    is_diff = any(row["type"] in ("add", "del", "hunk") or ("old" in row and "new" in row) for row in rows)
    digits = len(str(max((int(row.get(side) or 0) for row in rows for side in ("old", "new")), default=0)))
    numbered = any("old" in row or "new" in row for row in rows)
    drawn = [_listing_row(row, text, props, is_diff) for row, text in zip(rows, _texts(rows), strict=True)]
    # Each run of changed lines is a grid of its own, in which removed and added lines find each other.
    body: list[str] = []
    for changed, run in groupby(zip(rows, drawn, strict=True), lambda pair: pair[0]["type"] in _SIGNS):
        lines = [markup for _, markup in run]
        body += [part("change", "".join(lines), "div")] if changed else lines
    classes = " cc-paged" + flag("numbered", numbered) + flag("unwrapped", props.get("wrap") is False)
    classes += " cc-diff" + option("mode", props.get("mode", "auto")) if is_diff else ""
    return Drawing(
        f"{opening(node, pen, 'div', classes, style=f'--cc-digits:{digits};')}{caption(props)}"
        f'<div class="cc-frame"><div class="cc-lines"{viewport(props, "group", "Lines", pen)}{SLOT}>',
        body,
        f"</div>{empty(props)}{foot(props, pen)}</div></div>",
    )


def _texts(rows: list[Row]) -> list[str]:
    """Each row's text. Neighbouring lines of code are highlighted together, each side of a diff apart."""
    texts: list[str] = []
    for (is_code, lang), grouped in groupby(rows, lambda row: (row["type"] in _CODE, row.get("lang"))):
        run = list(grouped)
        if not is_code:
            texts += [escape(row.get("text", "")) for row in run]
            continue
        found: dict[int, str] = {}
        for left_out in ("add", "del") if any(row["type"] == "del" for row in run) else ("del",):
            side = [(index, row) for index, row in enumerate(run) if row["type"] != left_out]
            lines = [row.get("text", "") for _, row in side]
            marked = highlighted_lines(lines, lang, [row.get("words", ()) for _, row in side])
            found.update(zip((index for index, _ in side), marked, strict=True))
        texts += [coloured(row["ansi"]) if "ansi" in row else found[at] for at, row in enumerate(run)]
    return texts


def _listing_row(row: Row, text: str, props: Props, is_diff: bool) -> str:
    kind, focusable = row["type"], props.get("focusable")
    classes = (
        option("row", kind) + flag("current", row.get("current")) + flag("selected", row.get("selected"))
    )
    classes += flag("cursor", focusable and row["id"] == props.get("cursor")) + option(
        "is", row.get("verdict")
    )
    more = tone(row.get("tone")) + (click(("select", row["id"])) if focusable else "")
    if kind in _CODE:
        old, new = (
            f'<span class="cc-n cc-{side}">{escape(row.get(side, ""))}</span>' for side in ("old", "new")
        )
        if not is_diff:
            inner = f'{new if "new" in row else old}<span class="cc-t">{text}</span>'
        else:
            twin = f'<span class="cc-twin" aria-hidden="true">{text}</span>' if kind == "line" else ""
            inner = f'{old}{twin}{new}<span class="cc-sign">{_SIGNS.get(kind, "")}</span>'
            inner += f'<span class="cc-t">{text}</span>'
    else:
        buttons = "".join(
            small_button(
                f"<kbd>{escape(key)}</kbd>{escape(label)}", click(("select", row["id"]), ("key", key))
            )
            for key, label in row.get("keys", ())
        )
        inner = part("t", text) + part("detail", escape(row.get("detail", "")))
        inner += part("verdict", escape(row.get("verdict", ""))) + part("buttons", buttons)
    return f'<div class="cc-row{classes}"{more}>{inner}</div>'
