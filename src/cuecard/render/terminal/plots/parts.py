"""Parts of a whole: a ring or a single bar, with a table of its shares."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import accumulate, zip_longest

from cuecard.render.charts.colors import Paint
from cuecard.render.charts.parts import HOLE, Part, Parts
from cuecard.render.terminal.canvas import Canvas
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, ink, join, pad
from cuecard.render.terminal.marks import packed, series_fill, split_cells, swatch
from cuecard.render.terminal.plots.legend import style_of
from cuecard.render.terminal.theme import Theme

_LONGEST_BAR = 100


def draw_parts(plan: Parts, theme: Theme, width: int) -> list[Line]:
    slices = [(part.paint, part.share) for part in plan.parts if part.paint]
    caption = [ink(line, "strong") for line in plan.caption]
    if not plan.ring and not plan.tabled:
        entries = (
            _name(part, theme)
            + SPACE
            + join([ink(part.value), ink(part.percent, "muted")], ink(" · ", "muted"))
            for part in plan.parts
        )
        return [*caption, _bar(slices, theme, width), *packed(entries, width)]
    names, values, percents = map(int, plan.columns)
    table = [
        join(
            [
                pad(_name(part, theme), names + 2),
                pad(ink(part.value, "" if part.paint else "muted"), values, "end"),
                pad(ink(part.percent, "muted"), percents, "end"),
            ],
            GAP,
        )
        for part in plan.parts
    ]
    if not plan.ring:
        return [*caption, _bar(slices, theme, width), *table]
    rows = int(plan.ring) // 2
    canvas = _ring(slices, theme, rows)
    for row, line in enumerate(plan.center, (rows - len(plan.center)) // 2):
        text = ink(line, "strong")
        canvas.write(rows - (text.width + 1) // 2, row, text, "")
    if not plan.beside:
        return caption + canvas.lines() + table
    pairs = zip_longest(canvas.lines(), [BLANK] * ((rows - len(table)) // 2) + table, fillvalue=BLANK)
    return caption + [pad(ring, 2 * rows + 3) + entry for ring, entry in pairs]


def _name(part: Part, theme: Theme) -> Line:
    if part.paint is None:
        return ink("  " + part.name, "muted")
    return swatch(theme, part.paint.place, style_of(part.paint)) + SPACE + ink(part.name)


def _bar(slices: list[tuple[Paint, float]], theme: Theme, width: int) -> Line:
    counts = split_cells([share for _, share in slices], min(width, _LONGEST_BAR))
    pieces = zip(slices, counts, strict=True)
    bar = join(ink(series_fill(theme, paint.place) * cells, style_of(paint)) for (paint, _), cells in pieces)
    return bar if bar.width else ink("─" * width, "border")


def _ring(slices: list[tuple[Paint, float]], theme: Theme, rows: int) -> Canvas:
    ends = list(accumulate(share for _, share in slices))

    def part_at(x: int, y: int) -> int | None:
        across, down = (x + 0.5 - rows) / rows, (y + 0.5 - rows) / rows
        if not HOLE <= math.hypot(across, down) <= 1:
            return None
        return bisect_right(ends, math.atan2(across, -down) / (2 * math.pi) % 1)

    def style(part: int) -> str:
        return style_of(slices[part][0]) if part < len(slices) else "border"

    canvas = Canvas(2 * rows, rows)
    for y in range(rows):
        for x in range(2 * rows):
            upper, lower = part_at(x, 2 * y), part_at(x, 2 * y + 1)
            part = lower if upper is None else upper
            if part is None:
                continue
            if (fill := series_fill(theme, part)) != "█":
                canvas.put(x, y, fill, style(part))
            elif upper is None or lower is None:
                canvas.put(x, y, "▄" if upper is None else "▀", style(part))
            elif upper == lower or not theme.colors:
                canvas.put(x, y, "█", style(part))
            else:
                canvas.put(x, y, "▀", f"{style(upper)} under:{style(lower)}")
    return canvas
