"""Parts of a whole: a ring or a single bar, with a table of its shares."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import accumulate, zip_longest

from cuecard.nodes import Props
from cuecard.nodes.formats import format_number
from cuecard.render.charts import number, shares
from cuecard.render.readings import item_text
from cuecard.render.terminal.canvas import Canvas
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, crop, ink, join, pad, wrap
from cuecard.render.terminal.marks import packed, series_fill, series_style, split_cells, swatch
from cuecard.render.terminal.painter import tone_of
from cuecard.render.terminal.plots.chart import Chart, short

_RING_ROWS = {"sm": 6, "md": 8, "lg": 11}
_HOLE = 0.6
_MOST_PARTS = 16


def _parts(chart: Chart) -> list[Props]:
    """The items, with any beyond those that can be told apart as one."""
    if len(chart.items) <= _MOST_PARTS:
        return chart.items
    kept, rest = chart.items[: _MOST_PARTS - 1], chart.items[_MOST_PARTS - 1 :]
    total = sum(max(0.0, number(item.get("value")) or 0.0) for item in rest)
    return [*kept, {"label": f"{len(rest):,} more", "value": total, "tone": "muted"}]


def _columns(chart: Chart, items: list[Props]) -> list[tuple[Line, Line, Line]]:
    """Each part's name behind its key, its value and its share."""
    return [
        (
            swatch(chart.theme, index, tone_of(item)) + SPACE + short(item.get("label")),
            short(item_text(item, chart.format)),
            BLANK if chart.format == "percent" else ink(format_number(share * 100, "percent"), "muted"),
        )
        for index, (item, share) in enumerate(zip(items, shares(items), strict=True))
    ]


def draw_share(chart: Chart) -> list[Line]:
    items = _parts(chart)
    counts = split_cells(shares(items), min(chart.width, 100))
    pieces = zip(items, counts, strict=True)
    bar = join(
        ink(series_fill(chart.theme, at) * cells, tone_of(item, series_style(at)))
        for at, (item, cells) in enumerate(pieces)
    )
    entries = [
        name + SPACE + join([value, part], ink(" · ", "muted"))
        for name, value, part in _columns(chart, items)
    ]
    legend = packed([row for entry in entries for row in wrap(entry, chart.width)], chart.width)
    return [bar if bar.width else ink("─" * chart.width, "border"), *legend]


def draw_donut(chart: Chart) -> list[Line]:
    items = _parts(chart)
    rows = _RING_ROWS.get(chart.props.get("size", ""), 8)
    center = short(chart.props.get("center"), "strong")
    if chart.width < 2 * rows:
        return [center] * bool(center.width) + draw_share(chart)
    canvas = _ring(chart, items, rows)
    inside = wrap(center, int(2 * rows * _HOLE) - 1)
    fits = len(inside) <= 2 and all(
        word in "\n".join(row.text for row in inside) for word in center.text.split()
    )
    for index, row in enumerate(inside if fits else ()):
        canvas.write(rows - (row.width + 1) // 2, (rows - len(inside)) // 2 + index, row, "")
    columns = _columns(chart, items)
    names, values, parts = (max((entry[at].width for entry in columns), default=0) for at in range(3))
    beside = chart.width - 2 * rows - 3 >= min(names, 14) + values + parts + 4
    names = max(3, min(names, chart.width - values - parts - 4 - (2 * rows + 3) * beside))
    legend = [] if fits else [center]
    legend += [
        join([pad(name, names), pad(value, values, "end"), pad(part, parts, "end")], GAP)
        for name, value, part in columns
    ]
    if not beside:
        return canvas.lines() + legend
    legend = [BLANK] * ((rows - len(legend)) // 2) + legend
    pairs = zip_longest(canvas.lines(), legend, fillvalue=BLANK)
    return [crop(pad(ring, 2 * rows + 3) + entry, chart.width) for ring, entry in pairs]


def _ring(chart: Chart, items: list[Props], rows: int) -> Canvas:
    ends = list(accumulate(shares(items)))

    def part_at(x: int, y: int) -> int | None:
        across, down = (x + 0.5 - rows) / rows, (y + 0.5 - rows) / rows
        if not _HOLE <= math.hypot(across, down) <= 1:
            return None
        return bisect_right(ends, math.atan2(across, -down) / (2 * math.pi) % 1)

    def style(part: int) -> str:
        return tone_of(items[part], series_style(part)) if part < len(items) else "border"

    canvas = Canvas(2 * rows, rows)
    for y in range(rows):
        for x in range(2 * rows):
            upper, lower = part_at(x, 2 * y), part_at(x, 2 * y + 1)
            part = lower if upper is None else upper
            if part is None:
                continue
            if (fill := series_fill(chart.theme, part)) != "█":
                canvas.put(x, y, fill, style(part))
            elif upper is None or lower is None:
                canvas.put(x, y, "▄" if upper is None else "▀", style(part))
            elif upper == lower or not chart.theme.colors:
                canvas.put(x, y, "█", style(part))
            else:
                canvas.put(x, y, "▀", f"{style(upper)} under:{style(lower)}")
    return canvas
