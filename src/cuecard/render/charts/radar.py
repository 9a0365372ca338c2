"""The plan of a radar chart. Places are in the room's units, from the centre of its web."""

from __future__ import annotations

import math
from itertools import combinations
from typing import NamedTuple

from cuecard.render.charts.bars import Bars, can_lie, plan_bars
from cuecard.render.charts.colors import Paint
from cuecard.render.charts.data import Chart, Key
from cuecard.render.charts.plot import Plot, plan_lines
from cuecard.render.charts.room import Room
from cuecard.render.charts.scales import tick_labels

_RADIUS_ROWS = {"sm": 4, "md": 5, "lg": 7}
_MOST_AXES = 12

Place = tuple[float, float]


class Name(NamedTuple):
    """An axis' name in a box. Its lines keep to the `side` of the box that is nearest the web."""

    lines: tuple[str, ...]
    left: float
    top: float
    width: float
    height: float
    side: str


class Radar(NamedTuple):
    """The plan of a radar chart.

    `rim` has the end of each axis, `rings` are parts of the way there, and `box` holds all but the
    legend: its left, top, right and bottom.
    """

    rim: list[Place]
    rings: list[float]
    shapes: list[tuple[Paint, list[Place]]]
    names: list[Name]
    box: tuple[float, float, float, float]
    legend: list[Key]


def plan_radar(chart: Chart, room: Room) -> Radar | Bars | Plot:
    """The largest web whose names are whole and apart. Without one, the scores are bars."""
    rows = _RADIUS_ROWS.get(chart.props.get("size", ""), 5)
    for radius in (rows * room.row, (rows - 1) * room.row, (rows - 2) * room.row):
        turns = (math.tau * axis / chart.count for axis in range(min(chart.count, _MOST_AXES)))
        rim = [(radius * room.aspect * math.sin(turn), -radius * math.cos(turn)) for turn in turns]
        roomy = 3 <= chart.count <= _MOST_AXES and 3 * room.row <= radius < room.width / room.aspect / 2 - 1
        if roomy and (names := _names(chart, room, rim)) is not None:
            break
    else:
        return plan_bars(chart, room) if can_lie(chart) else plan_lines(chart, room)
    scale = chart.scale(6)
    shapes = []
    for at, one in enumerate(chart.series):
        known = ((x, y, value) for (x, y), value in zip(rim, one.values, strict=False) if value is not None)
        shapes.append((chart.paint(at), [(x * scale.at(to), y * scale.at(to)) for x, y, to in known]))
    edge = 0.5 if room.cells else 4
    boxes = [(x - edge, y - edge, x + edge, y + edge) for x, y in rim]
    boxes += [(one.left, one.top, one.left + one.width, one.top + one.height) for one in names]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    low, high = tick_labels([scale.low, scale.high], chart.format)
    ends = f"{low} at the centre, {high} at the rim"
    remarks = [ends] if room.measure(ends) <= room.width else ends.split(", ")
    legend = chart.legend(room, ["line"] * len(shapes), *remarks)
    box = (min(lefts), min(tops), max(rights), max(bottoms))
    return Radar(rim, [scale.at(tick) for tick in scale.ticks], shapes, names, box, legend)


def _names(chart: Chart, room: Room, rim: list[Place]) -> list[Name] | None:
    half, names = room.snap(room.width / 2) - room.cells, []
    for axis, (x, y) in enumerate(rim):
        # In cells, the centre is the middle of one, and a box starts at the edge of one.
        x, y = (round(x), round(y)) if room.cells else (x, y)
        side = "middle" if abs(x) < room.letter else "start" if x > 0 else "end"
        near = abs(x) + 1.5 * room.letter
        lines = room.wrap(chart.label(axis), room.snap(half if side == "middle" else half - near), 2)
        if lines is None:
            return None
        width, height = room.widest(lines), len(lines) * room.line
        if side == "middle":
            left = room.snap(-width / 2 + room.cells / 2) - room.cells / 2
            top = y + room.line / 2 if y > 0 else y - room.line / 2 - height
        else:
            left = near if x > 0 else -near - width
            top = y - room.line / 2 - (height - room.line if y < 0 else 0)
        names.append(Name(lines, left, top, width, height, side))
    apart = all(
        a.left + a.width + room.letter <= b.left
        or b.left + b.width + room.letter <= a.left
        or a.top + a.height <= b.top
        or b.top + b.height <= a.top
        for a, b in combinations(names, 2)
    )
    return names if apart else None
