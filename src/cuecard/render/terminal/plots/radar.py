"""Radar charts."""

from __future__ import annotations

import math

from cuecard.render.charts.radar import Place, Radar
from cuecard.render.terminal.canvas import GUIDE, Canvas
from cuecard.render.terminal.lines import Line, ink
from cuecard.render.terminal.marks import series_point
from cuecard.render.terminal.plots.legend import legend_lines, style_of
from cuecard.render.terminal.theme import Theme


def draw_radar(plan: Radar, theme: Theme, width: int) -> list[Line]:
    left, top, right, bottom = plan.box
    # The centre is the middle of a cell.
    across, down = math.ceil(-left - 0.51) + 0.5, math.ceil(-top - 0.51) + 0.5
    canvas = Canvas(math.ceil(across + right - 0.01), math.ceil(down + bottom - 0.01))

    def dots(places: list[Place]) -> list[Place]:
        return [(2 * (across + x) - 0.5, 4 * (down + y) - 0.5) for x, y in places]

    canvas.path(dots([*plan.rim, plan.rim[0]]), f"border {GUIDE}")
    for end in plan.rim:
        canvas.path(dots([(0, 0), end]), f"border {GUIDE}", dashed=True)
    for paint, corners in reversed(plan.shapes):
        canvas.path(dots([*corners, *corners[:1]]), style_of(paint))
        for x, y in corners:
            canvas.put(int(across + x), int(down + y), series_point(theme, paint.place), style_of(paint))
    for name in plan.names:
        for row, text in enumerate(map(ink, name.lines), round(down + name.top)):
            spare = (name.width - text.width) * {"start": 0, "middle": 0.5, "end": 1}[name.side]
            canvas.write(round(across + name.left) + int(spare), row, text, "")
    return canvas.lines() + legend_lines(plan.legend, theme, width, marked=True)
