"""The kinds without children, as plain text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.nodes.markdown import Fence, Grid, Items, Paragraph, Part, Quote, parse_markdown
from cuecard.render.charts import number
from cuecard.render.readings import (
    elapsed_text,
    level_text,
    option_description,
    page_text,
    rate_text,
    slider_text,
    value_text,
)
from cuecard.render.text.diagrams import edge_lines, mermaid_lines
from cuecard.render.text.setting import aside, behind, columns, entry, fact, joined, paragraph, spaced, words

_TICKS = {"on": "[x] ", "off": "[ ] ", "some": "[-] "}
_FOLDS = {"open": "- ", "closed": "+ "}
_SIGNS = {"add": "+", "del": "-"}


def tone_word(props: Props) -> str:
    """A tone that says something which the words might not."""
    tone = props.get("tone")
    return tone if tone in ("success", "warning", "error") else ""


def _each(lines: list[list[str]]) -> list[str]:
    return [line for own in lines for line in own]


def _text(props: Props, width: int) -> list[str]:
    return paragraph(props.get("spans") or props.get("text"), width)


def _markdown(parts: list[Part], width: int, tight: bool = False) -> list[str]:
    blocks = [_markdown_part(part, width) for part in parts]
    return _each(blocks) if tight else spaced(blocks)


def _markdown_part(part: Part, width: int) -> list[str]:
    match part:
        case Paragraph(spans, _):
            return paragraph(
                [span | {"t": f"~~{span['t']}~~"} if "del" in span["s"] else span for span in spans], width
            )
        case Fence(code, "mermaid"):
            return mermaid_lines(code, width)
        case Fence(code, _):
            return behind("    ", width, lambda room: paragraph(code, room, by_words=False))
        case Quote(parts, tone):
            return (
                [f"> {line}" for line in _markdown(parts, width - 2, tight=len(parts) == 2 and bool(tone))]
                if width > 12
                else _markdown(parts, width)
            )
        case Items(items):
            boxes = {None: "", True: "[x] ", False: "[ ] "}
            return _each(
                [
                    behind(
                        f"{item.label or '-'} {boxes[item.done]}",
                        width,
                        partial(_markdown, item.parts, tight=True),
                    )
                    for item in items
                ]
            )
        case Grid(rows, aligns):
            return columns(rows[0], rows[1:], aligns, width)
    return _rule({}, width)


def _verbatim(lead: str, text: Any, width: int) -> list[str]:
    return behind(lead, width, lambda room: paragraph(text, room, by_words=False) or [""])


def _code(props: Props, width: int) -> list[str]:
    lines = words(props.get("text")).removesuffix("\n").split("\n")
    first = int(props.get("start", 1))
    marked = {mark.get("line") for mark in props.get("marks", ())}
    digits = len(str(first + len(lines) - 1))
    shown = paragraph(props.get("path"), width)
    for at, line in enumerate(lines, first):
        lead = ("> " if at in marked else "  ") if marked else ""
        shown += _verbatim(f"{lead}{at:>{digits}}  " if props.get("numbers") else lead, line, width)
    return shown


def _ansi(props: Props, width: int) -> list[str]:
    from cuecard.nodes.sanitise.ansi import strip_ansi

    return paragraph(strip_ansi(props.get("text", "")).removesuffix("\n"), width, by_words=False)


def _math(props: Props, width: int) -> list[str]:
    from cuecard.render.tex import inline_math

    return paragraph(inline_math(props.get("text", "")), width)


def _image(props: Props, width: int) -> list[str]:
    lines = fact("Picture", props.get("alt"), width)
    if props.get("svg"):
        from cuecard.render.pictures import read_drawing

        if labels := [label.text for label in read_drawing(props["svg"]).labels]:
            lines += fact("Labels", joined(labels, "; "), width)
    return lines + paragraph(props.get("caption"), width)


def _notice(props: Props, width: int) -> list[str]:
    said = [part for part in (props.get("head"), props.get("text")) if part]
    return fact(tone_word(props).title() or "Note", joined(said, "\n"), width)


def _rule(props: Props, width: int) -> list[str]:
    return paragraph(joined(["---", props.get("label")]), width)


def _item(props: Props, width: int) -> list[str]:
    name = joined([props.get("label"), aside(props.get("detail"))])
    notes = aside(tone_word(props), "+".join(props.get("hint", ())), _availability(props))
    line = joined([f"[{name}]" if props.get("pressable") else name, props.get("value")], ": ")
    return entry(joined([line, notes]), width)


def _availability(props: Props) -> str:
    return "sent" if props.get("sent") else "disabled" if props.get("disabled") else ""


def _steps(props: Props, width: int) -> list[str]:
    lines = paragraph(props.get("label"), width)
    for index, step in enumerate(props.get("items", ()), 1):
        title = joined([step.get("title"), aside(step.get("state"))])
        lines += entry(joined([title, step.get("detail")], ": "), width, f"{index}. ")
    return lines


def _stat(props: Props, width: int) -> list[str]:
    change = ""
    if (delta := number(props.get("delta"))) is not None:
        verdict = "" if not delta else "better" if (delta > 0) != bool(props.get("inverse")) else "worse"
        change = joined([format_number(delta, "change"), verdict])
    trend = " ".join(map(value_text, props.get("trend", ())))
    notes = aside(change, props.get("detail"), tone_word(props), trend and f"trend {trend}")
    return fact(props.get("label"), joined([props.get("value"), notes]), width)


def _meter(props: Props, width: int) -> list[str]:
    def percent(value: Any) -> str:
        return value_text((number(value) or 0) * 100, "percent")

    parts = joined(
        (joined([part.get("label"), percent(part.get("value"))]) for part in props.get("parts", ())), ", "
    )
    amount = level_text({name: value for name, value in props.items() if name != "detail"})
    marks = (
        f"{words(mark.get('title')) or 'mark'} at {percent(mark.get('at'))}"
        for mark in props.get("marks", ())
    )
    detail = props.get("detail") if props.get("detail") != amount else None
    notes = aside(detail, tone_word(props), *marks)
    return fact(props.get("label"), joined([joined([amount, parts], ", ") or "in progress", notes]), width)


def _flow(props: Props, width: int) -> list[str]:
    return edge_lines(props.get("edges", []), width)


def _mermaid(props: Props, width: int) -> list[str]:
    return mermaid_lines(str(props.get("source", "")), width)


def _paged(props: Props, rows: list[str], width: int) -> list[str]:
    place = page_text(props)
    ending = paragraph(joined([props.get("status"), aside(place and f"rows {place}")]), width)
    body = rows + ([] if props.get("rows") else paragraph(props.get("empty", "No rows"), width))
    return paragraph(props.get("label"), width) + body + ending


def _table(props: Props, width: int) -> list[str]:
    cols, rows = props.get("cols", []), props.get("rows", [])
    heads = [words(col.get("head")) if props.get("head") else "" for col in cols]
    sort = props.get("sort", {})
    if props.get("head") and sort.get("column") in range(len(heads)):
        heads[int(sort["column"])] += " (descending)" if sort.get("order") == "desc" else " (ascending)"
    folds = any("fold" in row for row in rows)
    body = []
    for row in rows:
        first, *rest = row.get("cells") or [""]
        lead = "  " * min(int(row.get("depth", 0)), width // 6)
        lead += _FOLDS.get(row.get("fold"), "  " * folds) + _TICKS.get(row.get("tick"), "")
        body.append([lead + joined([first, aside(tone_word(row))]), *rest])
    return _paged(props, columns(heads, body, [col.get("align", "") for col in cols], width), width)


def _listing(props: Props, width: int) -> list[str]:
    rows = props.get("rows", [])
    is_diff = any(row.get("type") in ("add", "del", "hunk") for row in rows)
    digits = max((len(str(row[side])) for row in rows for side in ("old", "new") if side in row), default=0)
    lines: list[str] = []
    heads, body = list[Any](), list[Any]()
    for row, after in zip(rows, [*rows[1:], dict[str, Any]()], strict=False):
        kind = row.get("type", "line")
        if kind in ("line", "add", "del"):
            gutter = f"{row.get('new', row.get('old', '')):>{digits}} " if digits else ""
            lines += _verbatim(
                gutter + (_SIGNS.get(kind, " ") + " " if is_diff else ""), row.get("text"), width
            )
        elif "cells" in row:
            # A table is set once its rows end, or a comment comes between them.
            lines += [""] * bool(row.get("gap"))
            heads, body = (row["cells"], []) if row.get("head") else (heads, [*body, row["cells"]])
            if "cells" not in after or after.get("head"):
                lines += columns(heads, body, [col["align"] for col in row["cols"]], width)
                body = []
        elif kind == "prose":
            indent = "  " * min(int(row.get("depth", 0)), width // 4)
            drawn = _markdown(parse_markdown(row.get("text", "")), width - len(indent))
            lines += [""] * bool(row.get("gap")) + [indent + line for line in drawn]
        else:
            quote = row.get("quote") and f"was: {row['quote']}"
            text = joined([row.get("text"), aside(row.get("detail"), quote, row.get("verdict"))])
            lines += fact("Comment" if kind == "comment" else "", text, width)
    return _paged(props, lines, width)


def _tabs(props: Props, width: int) -> list[str]:
    items = props.get("items", ())
    names = (
        joined([item.get("label"), "(shown)" * (item.get("id") == props.get("active"))]) for item in items
    )
    return fact("Tabs", joined(names, ", "), width)


def _button(props: Props, width: int) -> list[str]:
    return entry(
        joined([f"[{words(props.get('text'))}]", aside(props.get("href"), _availability(props))]), width
    )


def _field(props: Props, value: Any, width: int, *notes: Any) -> list[str]:
    error = props.get("error") and f"error: {props['error']}"
    remarks = aside(*notes, props.get("hint"), error, _availability(props))
    return fact(props.get("label"), joined([value, remarks]), width)


def _input(props: Props, width: int) -> list[str]:
    text = props.get("display") or props.get("text")
    return _field(props, text, width, *(() if text else ("empty", props.get("placeholder"))))


def _checkbox(props: Props, width: int) -> list[str]:
    label = joined([props.get("label"), aside(props.get("hint"), _availability(props))])
    return entry(label, width, _TICKS["on" if props.get("checked") else "off"])


def _select(props: Props, width: int) -> list[str]:
    options, value = props.get("options", []), props.get("value")
    if props.get("variant") != "radio":
        return _field(props, value or "none", width, "options: " + joined(options, ", "))
    picks = [
        entry(
            joined([option, option_description(props, at)], ": "),
            width,
            "(x) " if option == value else "( ) ",
        )
        for at, option in enumerate(options)
    ]
    return _field(props, None if value in options else value, width) + _each(picks)


def _slider(props: Props, width: int) -> list[str]:
    reach = f"{value_text(props.get('min', 0))} to {value_text(props.get('max', 100))}"
    return _field(props, slider_text(props), width, reach)


LEAVES: dict[str, Callable[[Props, int], list[str]]] = {
    "text": _text,
    "shimmer": _text,
    "md": lambda props, width: _markdown(parse_markdown(props.get("text", "")), width),
    "code": _code,
    "ansi": _ansi,
    "math": _math,
    "image": _image,
    "notice": _notice,
    "rule": _rule,
    "spacer": lambda props, width: [],
    "skeleton": lambda props, width: ["…"],
    "badge": lambda props, width: paragraph(aside(props.get("text"), tone_word(props)), width),
    "kbd": lambda props, width: paragraph(joined(props.get("keys", ()), "+"), width),
    "icon": lambda props, width: paragraph(aside(props.get("aria") or props.get("name")), width),
    "kv": lambda props, width: _each(
        [fact(at.get("k"), at.get("v"), width) for at in props.get("items", ())]
    ),
    "item": _item,
    "steps": _steps,
    "stat": _stat,
    "progress": _meter,
    "meter": _meter,
    "flow": _flow,
    "mermaid": _mermaid,
    "table": _table,
    "listing": _listing,
    "tabs": _tabs,
    "button": _button,
    "input": _input,
    "checkbox": _checkbox,
    "select": _select,
    "slider": _slider,
    "spinner": lambda props, width: paragraph(joined([props.get("label"), "(working)"]), width),
    "elapsed": lambda props, width: paragraph(elapsed_text(props), width),
    "rate": lambda props, width: paragraph(rate_text(props), width),
    "effort": lambda props, width: fact("Effort", props.get("level", "off"), width),
}
