"""Pages of a table or a listing. Tern's own kinds have no cursor, ticks or folds, so these are composed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from cuecard.nodes import Props
from cuecard.nodes.text import Span, clean, plain
from cuecard.render.columns import GAP, column_index, column_text, in_view
from cuecard.render.highlight import Run, highlight
from cuecard.render.readings import page_text
from cuecard.render.symbols import FOLDS
from cuecard.render.tsp.content import markdown_of
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import Job, button, el, on_click, optional, part, text, tone_of

_MARGIN, _NARROWEST, _WIDEST = 10, 14, 48
_TICKS = {"on": "☑", "off": "☐", "some": "⊟"}
_ORDERS = {"asc": " ↑", "desc": " ↓"}
_SIGNS = {"add": "+", "del": "−"}
_VERDICTS = {"accepted": "success", "rejected": "error", "undecided": "muted"}
_COLOURS = ("muted", "error", "success", "warning", "info", "accent", "info", "")
_TOKENS = {
    "keyword": "accent",
    "string": "success",
    "number": "num",
    "comment": "muted",
    "function": "info",
    "type": "warning",
    "added": "ins",
    "removed": "del",
}


def table(job: Job) -> Wire:
    """Never Tern's own, which cuts long cells and hides the columns that do not fit."""
    props = job.props
    shown = _columns(job)
    head = el("tr", "", [_heading(job, x) for x in shown], part="head") if props.get("head") else None
    body = [_table_row(job, row, shown) for row in props.get("rows", [])]
    across: list[Wire] = []
    if len(shown) < len(props.get("cols", ())) or "beside" in props:
        left, right = (
            button(job.hello, sign, None, small=True, actions=on_click(("key", key)))
            for sign, key in (("‹", "left"), ("›", "right"))
        )
        across = [left, text(column_text(props), "muted"), right]
    return _page(job, el("table", "table", [head, *body], part="rows"), across)


def _columns(job: Job) -> list[int]:
    """Those that fit. Tern cannot scroll sideways, so the others come with the current column."""
    props, room = job.props, job.hello.cols - _MARGIN
    rows = [row["cells"] for row in props.get("rows", ()) if len(row["cells"]) > 1]
    heads = [col.get("head", "") for col in props.get("cols", ())]
    count = max([len(heads), *map(len, rows), 1])
    if "column" not in props:
        return list(range(count))
    columns = zip_longest(heads, *rows, fillvalue="")
    least = [min(_WIDEST, max(map(_longest_word, column))) for column in columns]
    fits = sum(least) + GAP * count <= room
    return list(range(count)) if fits else in_view(least, min(int(props["column"]), count - 1), room)


def _longest_word(cell: str | list[Span]) -> int:
    """A cell wraps between its words."""
    words = plain(cell)
    return max(min(len(words), _NARROWEST), *map(len, words.split(" ")))


def _heading(job: Job, index: int) -> Wire:
    props = job.props
    col, sort = props["cols"][index], props.get("sort", {})
    arrow = _ORDERS.get(sort.get("order"), "") if sort.get("column") == index else ""
    classes = col.get("align", "") + " current" * (job.focused and props.get("column") == index)
    actions = on_click(("sort", column_index(props, index))) if props.get("sortable") else None
    return el("th", classes, text=clean(col.get("head", "")) + arrow, actions=actions)


def _table_row(job: Job, row: Props, shown: list[int]) -> Wire:
    cols, id = job.props.get("cols", []), row["id"]
    marks = [
        el("span", "handle", text=symbols[row[name]], part=name, actions=on_click((name, id)))
        for name, symbols in (("fold", FOLDS), ("tick", _TICKS))
        if row.get(name) in symbols
    ]
    if row.get("depth"):
        marks.insert(0, el("span", "", text="\u2003" * min(32, int(row["depth"])), part="indent"))
    cells: list[Wire] = []
    for x, cell in enumerate(row["cells"]):
        if len(row["cells"]) > 1 and x not in shown:
            continue
        content = text(cell, part="text")
        inside = (
            part("row", [*marks, content], gap="sm", align="baseline") if marks and not cells else content
        )
        span = {"colspan": len(cols)} if len(row["cells"]) == 1 < len(cols) else None
        cells.append(
            el("td", cols[x].get("align", "") if x < len(cols) and not span else "", [inside], attrs=span)
        )
    return el(
        "tr", _row_classes(job, row), cells, part=f":{id}", tone=tone_of(row), actions=_selects(job, row)
    )


def listing(job: Job) -> Wire:
    rows = job.props.get("rows", [])
    sides = [side for side in ("old", "new") if any(side in row for row in rows)]
    lines: list[Wire] = []
    for (is_code, lang), grouped in groupby(
        rows, lambda row: (row.get("type") in (*_SIGNS, "line"), row.get("lang"))
    ):
        run = list(grouped)
        if is_code:
            source = "\n".join(
                clean(row.get("text", "").removesuffix("\r")).replace("\n", " ") for row in run
            )
            lines += [_code_row(job, *pair, sides) for pair in zip(run, highlight(source, lang), strict=True)]
        else:
            lines += [(_prose_row if row.get("type") == "prose" else _heading_row)(job, row) for row in run]
    return _page(
        job, el("div", "listing" + " unwrapped" * (job.props.get("wrap") is False), lines, part="rows")
    )


def _code_row(job: Job, row: Props, runs: list[Run], sides: list[str]) -> Wire:
    cells = [el("span", "gutter", text=str(row.get(side, ""))) for side in sides]
    cells.append(el("span", "sign", text=_SIGNS.get(row["type"], " ")))
    spans = _own_colours(row["ansi"]) if row.get("ansi") else _coloured(runs, row.get("words", ()))
    long = {"wrap": "none", "truncate": "middle"} if job.props.get("wrap") is False else {"wrap": "char"}
    cells.append(part("text", spans=spans, grow=1, **long))
    classes = f"line {row['type'] if row['type'] in _SIGNS else ''} {_row_classes(job, row)}"
    return el("div", classes, cells, part=f":{row['id']}", tone=tone_of(row), actions=_selects(job, row))


def _own_colours(line: str) -> list[Span]:
    """A program's colours as the theme's, since a span has no others."""
    from cuecard.nodes.sanitise.ansi import ansi_runs

    spans: list[Span] = []
    for words, look in ansi_runs(line):
        colour = _COLOURS[look.color % 8] if isinstance(look.color, int) and look.color < 16 else ""
        style = f"mono {colour} {'strong' * look.bold} {'dim' * look.dim} {'em' * look.italic}"
        spans.append({"t": words, "s": " ".join(style.split())})
    return spans or [{"t": " ", "s": "mono"}]


def _coloured(runs: list[Run], words: list[list[int]]) -> list[Span]:
    """The runs as spans, cut where the changed words start and end."""
    spans: list[Span] = []
    start = 0
    for content, name in runs:
        end = start + len(content)
        edges = sorted({start, end, *(edge for word in words for edge in word if start < edge < end)})
        for low, high in pairwise(edges):
            changed = any(first <= low < last for first, last in words)
            style = f"mono {_TOKENS.get(name, '')} {'mark' * changed}"
            spans.append({"t": content[low - start : high - start], "s": " ".join(style.split())})
        start = end
    return spans or [{"t": " ", "s": "mono"}]


def _prose_row(job: Job, row: Props) -> Wire:
    cells = [
        el("span", "gutter", text=str(row.get("new", ""))),
        el(
            "span",
            "sign",
            text=("+" if row.get("added") else " ") + "\u2003" * min(8, int(row.get("depth", 0))),
        ),
        _table_cells(row) if "cells" in row else part("col", [markdown_of(job, row.get("text", ""))], grow=1),
    ]
    classes = f"line {'add' * bool(row.get('added'))} {_row_classes(job, row)}"
    return el("div", classes, cells, part=f":{row['id']}", actions=_selects(job, row))


def _table_cells(row: Props) -> Wire:
    cells = [
        part("col", [text(cell, "strong" * bool(row.get("head")))], grow=col["width"] + 2, basis=0)
        for cell, col in zip(row["cells"], row["cols"], strict=True)
    ]
    return part("row", cells, gap="sm", grow=1)


def _heading_row(job: Job, row: Props) -> Wire:
    kind, verdict = row.get("type", "note"), row.get("verdict")
    cells = [
        text(row.get("text"), {"file": "strong", "comment": "", "hunk": "info"}.get(kind, "muted")),
        text(row.get("detail"), "muted", grow=1),
        optional(row.get("quote") and f"was: {row['quote']}", "muted em", part="quote"),
        *(
            button(
                job.hello, label, "quiet", small=True, actions=on_click(("select", row["id"]), ("key", key))
            )
            for key, label in row.get("keys", [])
        ),
        part("badge", text=verdict, tone=_VERDICTS[verdict]) if verdict in _VERDICTS else None,
    ]
    classes = f"line heading {'comment' * (kind == 'comment')} {_row_classes(job, row)}"
    return el("div", classes, cells, part=f":{row['id']}", tone=tone_of(row), actions=_selects(job, row))


def _row_classes(job: Job, row: Props) -> str:
    at_cursor = row["id"] == job.props.get("cursor") and job.props.get("focusable")
    return "current " * bool(at_cursor) + "held" * bool(row.get("selected") or row.get("current"))


def _selects(job: Job, row: Props) -> dict[str, str] | None:
    return on_click(("select", row["id"])) if job.props.get("focusable") else None


def _page(job: Job, rows: Wire, across: Sequence[Wire] = ()) -> Wire:
    """Tern reports no wheel, so a page has buttons that turn it."""
    props = job.props
    shown, above = len(props.get("rows", [])), props.get("offset", 0)
    foot = [text(props.get("status"), "muted", grow=1), *across]
    if place := page_text(props):
        turns = (("↑", -shown, above), ("↓", shown, props["total"] - above - shown))
        foot.append(text(place, "muted"))
        foot += [
            button(job.hello, sign, None, small=True, disabled=left <= 0, actions=on_click(("scroll", by)))
            for sign, by, left in turns
        ]
    return part(
        "col",
        [
            optional(props.get("label"), "strong", part="label"),
            rows,
            None if shown else optional(props.get("empty"), "muted", part="empty"),
            part("row", foot, gap="sm", part="foot") if place or across or props.get("status") else None,
        ],
        gap="xs",
    )
