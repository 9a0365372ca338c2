"""Bar charts: upright, or on their side when their labels need the room."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cuecard.render.charts import Scale, Series, Stacks, nice_scale, number, stack, value_scale
from cuecard.render.readings import item_text, value_text
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, ink, join, pad, styled, wrap
from cuecard.render.terminal.marks import series_fill, series_style, swatch
from cuecard.render.terminal.painter import tone_of
from cuecard.render.terminal.plots.axes import GUIDES, Axes, Piece, tick_count
from cuecard.render.terminal.plots.chart import Chart, short
from cuecard.render.terminal.plots.curves import draw_lines, line_key, trace

_WIDEST_BAR = 8
_LONGEST_BAR = 80
_MOST_SIDEWAYS = 60
# Labels in a sequence can be skipped, and the reader still knows which bar is which.
_IN_SEQUENCE = re.compile(r"\W?\d|\w{1,9} ?\d+$")


def draw_bars(chart: Chart) -> list[Line]:
    scale = value_scale(chart.props, chart.series, tick_count(chart))
    abreast = 1 if chart.props.get("stacked") else max(1, len(chart.series))
    axes = Axes(
        chart, scale, chart.format, most=max(12, chart.count * (abreast * _WIDEST_BAR + 6)), filled=True
    )
    slot = axes.width // max(1, chart.count)
    if 0 < chart.count <= _MOST_SIDEWAYS:
        labels = [chart.label(index) for index in range(chart.count)]
        cramped = any(label.width >= slot for label in labels)
        in_sequence = chart.count > 6 and all(_IN_SEQUENCE.match(label.text) for label in labels)
        if (cramped and not in_sequence and any(label.width for label in labels)) or 1 < abreast >= slot:
            return sideways(chart)
    if abreast > 1 and slot < abreast:
        return draw_lines(chart)
    _stand(chart, axes, chart.series, with_values=True)
    axes.draw_marks()
    return axes.lines() + _legend(chart)


def _legend(chart: Chart) -> list[Line]:
    return chart.legend([swatch(chart.theme, at, chart.style(at)) for at in range(len(chart.series))])


def _bars_at(chart: Chart, series: Sequence[Series], index: int, stacks: Stacks | None) -> list[list[Piece]]:
    """The bars at one label, each as its pieces: one bar if they are stacked, else one for each series."""
    bars: list[list[Piece]] = []
    for at, one in enumerate(series):
        value = one.values[index] if index < len(one.values) else None
        span = None if value is None else stacks[at][index] if stacks else (0.0, value)
        bars.append([(*span, at, chart.style(at, index))] if span else [])
    return [[piece for bar in bars for piece in bar]] if stacks or not bars else bars


def _reading(chart: Chart, bar: list[Piece]) -> Line:
    total = sum(top - base for base, top, _, _ in bar) if bar else None
    return styled(value_text(total, chart.format), "muted")


def _stand(chart: Chart, axes: Axes, series: Sequence[Series], with_values: bool) -> float:
    """Draw upright bars and their labels, and give the cells from one label to the next."""
    count = chart.count
    stacks = stack(series) if chart.props.get("stacked") else None
    if count > axes.width:
        reach = [0.0] * count
        for one in series:
            for index, value in enumerate(one.values):
                reach[index] += abs(value or 0)
        for column in range(axes.width):
            shared = range(column * count // axes.width, (column + 1) * count // axes.width)
            tallest = _bars_at(chart, series, max(shared, key=reach.__getitem__), stacks)
            axes.fill(range(column, column + 1), tallest[0])
        axes.label_columns(count, chart.label, lambda index: (index + 0.5) * axes.width / count)
        return axes.width / count
    slot = axes.width // max(1, count)
    abreast = 1 if stacks else max(1, len(series))
    thick = max(1, min(_WIDEST_BAR, (slot - max(1, slot // 4)) // abreast))
    inset = (slot - thick * abreast + 1) // 2
    tops = []
    for index in range(count):
        for at, bar in enumerate(_bars_at(chart, series, index, stacks)):
            left = index * slot + inset + at * thick
            axes.fill(range(left, left + thick), bar)
            if bar:
                tops.append((left, max(bar, key=lambda piece: abs(piece[1])), _reading(chart, bar)))
    room = slot - 1 if abreast == 1 else thick - 1
    if with_values and all(text.width <= room for _, _, text in tops):
        for left, (_, end, _, style), text in tops:
            eighth = round(8 * axes.depth(end))
            row = (eighth - 1) // 8 + 1 if end < 0 else eighth // 8 - 1
            left += (thick - text.width) // 2
            if not axes.canvas.write(left, row, text, GUIDES) and text.width <= thick:
                inside = row - 2 if end < 0 else row + 2
                axes.canvas.write(left, inside, styled(text.text, f"on:{style}"), "█▒▓░")
    axes.label_columns(count, chart.label, lambda index: index * slot + inset + thick * abreast / 2)
    return slot


def draw_combo(chart: Chart) -> list[Line]:
    if len(chart.series) < 2:
        return draw_bars(chart)
    scale = value_scale(chart.props, chart.series[:1], tick_count(chart))
    steps = max(1, len(scale.ticks) - 1)
    own = nice_scale(chart.series[1].values, steps + 1, format=chart.props.get("format2"))
    step = own.ticks[1] - own.ticks[0]
    ticks = [own.low + step * at for at in range(max(steps + 1, len(own.ticks)))]
    second = Scale(ticks[0], ticks[-1], ticks)
    axes = Axes(
        chart, scale, chart.format, second, most=max(12, chart.count * (_WIDEST_BAR + 6)), filled=True
    )
    slot = _stand(chart, axes, chart.series[:1], with_values=False)
    axes.draw_marks()
    trace(chart, axes, 1, lambda index: (index + 0.5) * slot, second)
    return axes.lines() + chart.legend([swatch(chart.theme, 0), line_key(chart, 1)])


def sideways(chart: Chart) -> list[Line]:
    """Each label with its bars and their values."""
    stacks = stack(chart.series) if chart.props.get("stacked") else None
    rows: list[tuple[Line, list[Piece], Line]] = []
    for index in range(chart.count):
        for at, bar in enumerate(_bars_at(chart, chart.series, index, stacks)):
            rows.append((BLANK if at else chart.label(index, ""), bar, _reading(chart, bar)))
    return _lying(chart, rows) + _legend(chart)


def draw_ranking(chart: Chart) -> list[Line]:
    rows = []
    for item in chart.items:
        value = number(item.get("value"))
        style = tone_of(item, chart.tone or series_style(0))
        pieces: list[Piece] = [] if value is None else [(0.0, value, 0, style)]
        rows.append((short(item.get("label")), pieces, short(item_text(item, chart.format), "muted")))
    return _lying(chart, rows) + chart.legend([])


def _lying(chart: Chart, rows: list[tuple[Line, list[Piece], Line]]) -> list[Line]:
    if not rows:
        return []
    ends = [
        0.0,
        *(top for _, pieces, _ in rows for _, top, _, _ in pieces),
        *(m["value"] for m in chart.marks),
    ]
    low, high = min(ends), max(*ends, number(chart.props.get("max")) or 0.0)
    names = max(name.width for name, _, _ in rows)
    readings = min(chart.width // 2, max(reading.width for _, _, reading in rows))
    beside = chart.width - names - readings - 4 >= max(8, chart.width // 4)
    room = max(1, min(_LONGEST_BAR, chart.width - readings - 2 - (names + 2 if beside else 0)))
    per_unit = (room - (low < 0)) / (high - low) if high > low else 0.0
    zero = round(-low * per_unit)
    lines = []
    for name, pieces, reading in rows:
        below = _segments(chart, [piece for piece in pieces if piece[1] < piece[0]], per_unit)
        above = _segments(chart, [piece for piece in pieces if piece[1] > piece[0]], per_unit)
        bar = pad(join(below[::-1]), zero, "end") + ink("│", "border") if low < 0 else BLANK
        bar += join(above)
        for mark in sorted(chart.marks, key=lambda mark: mark["value"]):
            if (place := min(room - 1, round((mark["value"] - low) * per_unit))) >= bar.width:
                bar = pad(bar, place) + ink("╎", tone_of(mark))
        if name.width and not beside:
            lines += wrap(name, chart.width)
        lines.append(
            (pad(name, names) + GAP if beside else BLANK)
            + pad(bar, room + 1)
            + SPACE
            + pad(reading, readings, "end")
        )
    return lines


def _segments(chart: Chart, pieces: list[Piece], per_unit: float) -> list[Line]:
    """The pieces of one side of a bar. A bar of one piece always shows, however short."""
    segments = []
    for base, top, series, style in pieces:
        cells = abs(top) * per_unit - round(abs(base) * per_unit)
        fill = series_fill(chart.theme, series)
        # Bars that are a little short of their rows do not run into each other.
        segments.append(ink(fill.replace("█", "▆") * max(round(cells), len(pieces) == 1), style))
    return segments
