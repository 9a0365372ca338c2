"""Charts of coloured cells: heatmaps and status strips."""

from __future__ import annotations

from collections import Counter

from cuecard.render.charts import heat_scale
from cuecard.render.readings import value_text
from cuecard.render.terminal.lines import BLANK, SPACE, Line, crop, ink, join, pad, spread, styled
from cuecard.render.terminal.marks import packed
from cuecard.render.terminal.painter import tone_of
from cuecard.render.terminal.plots.chart import Chart, short

_WORST_FIRST = ("error", "warning", "info", "accent", "user", "success", "pending", "muted")
_STRIP_MARKS = {"error": "✗", "warning": "▲", "success": "▇", "info": "▒", "accent": "▓", "user": "▓"}
_MOST_NAMED = 4
_SHADES = "░▒▓█"
_WIDEST_CELL = 9


def draw_strip(chart: Chart) -> list[Line]:
    items, width = chart.items, chart.width
    tones = [tone_of(item, "muted") for item in items]
    count = min(len(tones), width)
    pitch = min(4, (width + 1) // max(1, count))

    def mark(tone: str, cells: int = 1) -> Line:
        return ink(("▇" if chart.theme.colors else _STRIP_MARKS.get(tone, "░")) * cells, tone)

    # Where several share a cell, the worst of them shows.
    shared = (tones[at * len(tones) // count : (at + 1) * len(tones) // count] for at in range(count))
    worst = (min(group, key=_WORST_FIRST.index) for group in shared)
    strip = join((mark(tone, max(1, pitch - 1)) for tone in worst), SPACE if pitch > 1 else BLANK)
    start, end = short(chart.props.get("start"), "muted"), short(chart.props.get("end"), "muted")
    lines = [strip]
    if start.width or end.width:
        lines.append(spread(start, end, min(width, max(strip.width, start.width + end.width + 2))))
    usual = max(Counter(tones).items(), key=lambda pair: pair[1], default=("", 0))[0]
    unusual = [(item, tone) for item, tone in zip(items, tones, strict=True) if tone != usual]
    unusual.sort(key=lambda pair: _WORST_FIRST.index(pair[1]))
    entries = [
        mark(tone) + SPACE + short(item.get("label"))
        for item, tone in unusual[:_MOST_NAMED]
        if item.get("label")
    ]
    if entries and len(unusual) > _MOST_NAMED:
        entries.append(ink(f"and {len(unusual) - _MOST_NAMED:,} more", "muted"))
    return lines + packed(entries, width)


def draw_heatmap(chart: Chart) -> list[Line]:
    cells, labels = chart.cells, chart.labels
    scale = heat_scale(chart.props | {"cells": cells})
    names = [crop(short(name, "muted"), chart.width // 3) for name in chart.rows]
    margin = max((name.width + 1 for name in names), default=0)
    count = max([1, len(labels), *map(len, cells)])
    columns = max(1, min(count, chart.width - margin))
    room = (chart.width - margin) // columns
    # Cells that run from exactly 0 to 1 are shades, and their numbers would say nothing more.
    shades = (chart.props.get("min"), chart.props.get("max")) == (0, 1) and not chart.format
    numbered = columns == count and room >= 3 and not shades
    longest = (
        max((len(value_text(v, chart.format)) for row in cells for v in row), default=1) if numbered else 0
    )
    heads = [
        short(labels[at] if at < len(labels) else "", "muted")
        for at in (c * count // columns for c in range(columns))
    ]
    size = max(1, min(room, max(2, longest + 2, min(_WIDEST_CELL, max(head.width for head in heads) + 1))))
    lines = [ink(" " * margin) + _heads(heads, size)] if labels else []
    for index, row in enumerate(cells):
        line = pad(names[index] if index < len(names) else BLANK, margin)
        parts = (row[at * count // columns : (at + 1) * count // columns] for at in range(columns))
        highest = (max((value for value in part if value is not None), default=None) for part in parts)
        lines.append(
            line
            + join(
                _heat(
                    chart,
                    value,
                    None if value is None else scale.at(value),
                    size,
                    numbered and longest < size,
                )
                for value in highest
            )
        )
    ramp = join(_heat(chart, 0, step / 7, 1, False) for step in range(8))
    low, high = (styled(value_text(end, chart.format), "muted") for end in scale.ticks)
    key = join([low, ramp, high], SPACE)
    return [*lines, ink(" " * min(margin, chart.width - key.width)) + key]


def _heads(heads: list[Line], size: int) -> Line:
    """Column labels: each over its cells, or every few where they are wider than that."""
    widest = max(head.width for head in heads)
    if widest < size or size > 5:
        return join(pad(crop(head, size - 1), size, "center") for head in heads)
    stride = -(-(min(widest, 12) + 1) // size)
    return join(
        pad(crop(head, stride * size - 1), stride * size)
        for head in heads[: len(heads) - stride // 2 : stride]
    )


def _heat(chart: Chart, value: float | None, level: float | None, size: int, numbered: bool) -> Line:
    if level is None:
        return pad(ink("·", "border"), size, "center")
    text = styled(value_text(value, chart.format)) if numbered else BLANK
    if chart.theme.colors >= 256:
        return styled(pad(text, size, "center").text, chart.theme.heat(round(level * 24) / 24))
    shade = _SHADES[min(3, int(level * 4))]
    return ink(shade, "accent") + pad(text, size - 1) if numbered else ink(shade * size, "accent")
