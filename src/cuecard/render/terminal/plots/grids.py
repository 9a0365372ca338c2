"""Charts of cells: heatmaps, status strips and sparklines."""

from __future__ import annotations

from cuecard.render.charts.grids import Cell, Heatmap, Strip, Trends
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, ink, join, pad, spread
from cuecard.render.terminal.marks import packed, sparkline
from cuecard.render.terminal.plots.legend import label_lines, style_of
from cuecard.render.terminal.theme import Theme

_STRIP_MARKS = {"error": "✗", "warning": "▲", "success": "▇", "info": "▒", "accent": "▓", "user": "▓"}
_SHADES = "░▒▓█"


def draw_strip(plan: Strip, theme: Theme, width: int) -> list[Line]:
    def mark(tone: str, cells: int = 1) -> Line:
        return ink(("▇" if theme.colors else _STRIP_MARKS.get(tone, "░")) * cells, tone)

    pitch = int(plan.pitch)
    strip = join((mark(tone, max(1, pitch - 1)) for tone, _ in plan.periods), SPACE if pitch > 1 else BLANK)
    start, end = ink(plan.start, "muted"), ink(plan.end, "muted")
    lines = [strip]
    if start.width or end.width:
        lines.append(spread(start, end, max(strip.width, start.width + end.width + 2)))
    entries = (
        mark(style_of(key.paint)) + SPACE + ink(key.name) if key.shape else ink(key.name, "muted")
        for key in plan.legend
    )
    return lines + packed(entries, width)


def draw_heatmap(plan: Heatmap, theme: Theme, width: int) -> list[Line]:
    margin, size = int(plan.margin), int(plan.size)
    lines = label_lines(plan.headings, margin)
    for name, cells in plan.rows:
        lines.append(
            pad(ink(name, "muted"), margin) + join(_heat(theme, one, size, plan.numbered) for one in cells)
        )
    ramp = join(_heat(theme, Cell(step / 7, "", ""), 1, False) for step in range(8))
    key = join([ink(plan.ends[0], "muted"), ramp, ink(plan.ends[1], "muted")], SPACE)
    return [*lines, ink(" " * min(margin, width - key.width)) + key]


def _heat(theme: Theme, cell: Cell, size: int, numbered: bool) -> Line:
    if cell.level is None:
        return pad(ink("·", "border"), size, "center")
    text = ink(cell.value) if numbered else BLANK
    if theme.colors >= 256:
        return ink(pad(text, size, "center").text, theme.heat(round(cell.level * 24) / 24))
    shade = _SHADES[min(3, int(cell.level * 4))]
    return ink(shade, "accent") + pad(text, size - 1) if numbered else ink(shade * size, "accent")


def draw_trends(plan: Trends) -> list[Line]:
    return [
        join(
            [
                pad(ink(row.name, "muted"), int(plan.names)),
                ink(sparkline(row.values, int(plan.length), row.low, row.high), style_of(row.paint)),
                ink(row.reading, "muted"),
            ],
            GAP,
        )
        for row in plan.rows
    ]
