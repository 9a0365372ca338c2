"""Radar charts."""

from __future__ import annotations

import math

from cuecard.render.charts import tick_labels, value_scale
from cuecard.render.terminal.canvas import GUIDE, Canvas
from cuecard.render.terminal.lines import Line, crop, styled
from cuecard.render.terminal.marks import series_point
from cuecard.render.terminal.plots.bars import sideways
from cuecard.render.terminal.plots.chart import Chart
from cuecard.render.terminal.plots.curves import line_key

_RADIUS_ROWS = {"sm": 4, "md": 5, "lg": 7}
_MOST_AXES = 12


def draw_radar(chart: Chart) -> list[Line]:
    rows = _RADIUS_ROWS.get(chart.props.get("size", ""), 5)
    room = (chart.width - 4 * rows - 5) // 2
    widest = max((chart.label(axis).width for axis in range(min(chart.count, _MOST_AXES))), default=0)
    if not 3 <= chart.count <= _MOST_AXES or room < min(widest, 12):
        return sideways(chart)
    margin = min(room, widest) + 2
    canvas = Canvas(4 * rows + 1 + 2 * margin, 2 * rows + 3)
    scale = value_scale(chart.props, chart.series, 6)

    def point(axis: int, reach: float) -> tuple[float, float]:
        angle = 2 * math.pi * axis / chart.count
        radius = 4 * rows * reach
        return 2 * (margin + 2 * rows) + 0.5 + radius * math.sin(angle), 4 * rows + 5.5 - radius * math.cos(
            angle
        )

    axes = range(chart.count)
    canvas.path([point(axis, 1) for axis in (*axes, 0)], f"border {GUIDE}")
    for axis in axes:
        canvas.path([point(axis, 0), point(axis, 1)], f"border {GUIDE}", dashed=True)
    for series in reversed(range(len(chart.series))):
        values = enumerate(chart.series[series].values)
        corners = [point(axis, scale.at(value)) for axis, value in values if value is not None]
        canvas.path([*corners, *corners[:1]], chart.style(series))
        for x, y in corners:
            canvas.put(round(x) // 2, round(y) // 4, series_point(chart.theme, series), chart.style(series))
    for axis in axes:
        label = crop(chart.label(axis, ""), margin - 2)
        x, y = point(axis, 1)
        side = round(x) // 2 - margin - 2 * rows
        left = round(x) // 2 + (2 if side > 1 else -1 - label.width if side < -1 else -(label.width // 2))
        row = round(y) // 4 + (0 if abs(side) > 1 else 1 if axis else -1)
        any(canvas.write(left, row + step, label, under) for step, under in ((0, " "), (1, " "), (0, "")))
    lines = canvas.lines()
    while lines and not lines[-1].width:
        lines.pop()
    ticks = tick_labels(scale, chart.format)
    keys = [line_key(chart, series) for series in range(len(chart.series))]
    return lines + chart.legend(keys, styled(f"{ticks[0]} at the centre, {ticks[-1]} at the rim", "muted"))
