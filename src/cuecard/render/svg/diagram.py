"""A flow diagram as boxes and arrows, running across if that fits and else down."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

from cuecard.render.charts.room import one_line
from cuecard.render.flow import Edge, Flow, Stop, edge_list, layout_flow
from cuecard.render.svg.canvas import Point, label, pixels, polyline, short, text_width
from cuecard.render.svg.palette import Palette

_MOST_EDGES = 120
_NAME_SIZE, _BOX_HEIGHT, _PADDING = 13, 34, 14
_LANE = 22
_MARGIN = 6
_LOOP = 26
_NUDGE = 4.25


class Diagram(NamedTuple):
    """Markup for a picture of that size."""

    shapes: str
    width: float
    height: float


def diagram(edges: Sequence[Sequence[Any]], palette: Palette, width: float) -> Diagram | None:
    """The shapes, or `None` where a list of the edges would read better."""
    if not 0 < len(edge_list(edges)) <= _MOST_EDGES:
        return None
    flow = layout_flow(edges)
    if (across := _Layout(flow, palette, down=False).draw()).width <= width:
        return across
    return min(_Layout(flow, palette, down=True).draw(), across, key=lambda drawn: drawn.width)


def _name(stop: str) -> str:
    return pixels(0).cut(one_line(stop), 220)


def _caption(edge: Edge) -> str:
    return pixels(0).cut(one_line(edge.label), 150)


class _Layout:
    """Places are (along the flow, across it), and are turned into x and y only when written."""

    def __init__(self, flow: Flow, palette: Palette, *, down: bool) -> None:
        self.flow, self.palette, self.down = flow, palette, down
        self.centers: dict[Stop, Point] = {}
        self.reach: dict[Stop, float] = {}
        self.shapes: list[str] = []
        self.captions: list[str] = []
        self.corners: list[Point] = []
        self.taken: list[tuple[Point, Point]] = []
        self.links = [edge for edge in flow.edges if len(edge.path) > 1]
        self.loops = {edge.source: edge for edge in flow.edges if len(edge.path) == 1}
        self.twins: dict[tuple[Stop, Stop], list[Edge]] = {}
        for edge in self.links:
            self.twins.setdefault((edge.path[0], edge.path[1]), []).append(edge)

    def _turned(self, point: Point) -> Point:
        return (point[1], point[0]) if self.down else point

    def _size(self, stop: Stop) -> Point:
        if not isinstance(stop, str):
            return 0, 8
        return self._turned((max(text_width(_name(stop), _NAME_SIZE) + 2 * _PADDING, 56), _BOX_HEIGHT))

    def _caption_size(self, edge: Edge) -> Point:
        return self._turned((text_width(_caption(edge)) + 8, 16)) if edge.label else (0, 0)

    def _place(self) -> None:
        along = 0.0
        for layer in self.flow.layers:
            thickness = max(self._size(stop)[0] for stop in layer)
            rooms = [self._room(stop) for stop in layer]
            across = -sum(rooms) / 2
            for stop, room in zip(layer, rooms, strict=True):
                self.centers[stop] = (along + thickness / 2, across + room / 2)
                self.reach[stop] = thickness / 2
                across += room
            captions = [self._caption_size(edge)[0] for edge in self.links if edge.path[0] in layer]
            along += thickness + max(captions, default=0) + (40 if self.down else 44)

    def _room(self, stop: Stop) -> float:
        """What a stop takes across the flow: itself, its loop, and the captions of edges that end on it."""
        room = self._size(stop)[1]
        if isinstance(stop, str) and stop in self.loops:
            room += 2 * (_LOOP + self._caption_size(self.loops[stop])[1])
        captions = sum(self._caption_size(edge)[1] for edge in self.links if edge.path[1] == stop)
        return max(room, min(captions, 2 * room + 100)) + _LANE

    def draw(self) -> Diagram:
        self._place()
        # Drawn twice: the first time finds the corner that the second moves to the origin.
        self._paint()
        least = [min(corner[axis] for corner in self.corners) - _MARGIN for axis in (0, 1)]
        self.centers = {stop: (a - least[0], b - least[1]) for stop, (a, b) in self.centers.items()}
        self._paint()
        along, across = (max(corner[axis] for corner in self.corners) + _MARGIN for axis in (0, 1))
        return Diagram("".join(self.shapes + self.captions), *self._turned((along, across)))

    def _paint(self) -> None:
        self.shapes, self.captions, self.corners = [], [], []
        self.taken = [
            (center, self._size(stop)) for stop, center in self.centers.items() if isinstance(stop, str)
        ]
        for edge in self.links:
            self._link(edge)
        for edge in self.loops.values():
            self._loop(edge)
        for stop, center in self.centers.items():
            if isinstance(stop, str):
                paint = (
                    f'rx="8" fill="{self.palette.well}" stroke="{self.palette.muted}" stroke-opacity=".45"'
                )
                self.shapes.append(self._box(center, self._size(stop), paint, _name(stop), _NAME_SIZE))

    def _box(self, center: Point, size: Point, paint: str, words: str, font: int) -> str:
        self.corners += [(center[0] + side * size[0], center[1] + side * size[1]) for side in (-0.5, 0.5)]
        (x, y), (width, height) = self._turned(center), self._turned(size)
        color = self.palette.ink if font == _NAME_SIZE else self.palette.muted
        return (
            f'<rect x="{short(x - width / 2)}" y="{short(y - height / 2)}" width="{short(width)}"'
            f' height="{short(height)}" {paint}/>' + label(f'x="{short(x)}"', y, words, "middle", color, font)
        )

    def _port(self, edge: Edge, end: int) -> Point:
        """Where an edge meets its first (0) or last (-1) box. Those on one side are ordered not to cross."""
        box, neighbour = edge.path[end], 1 if end == 0 else -2
        sharing = [other for other in self.links if other.path[end] == box]
        sharing.sort(key=lambda other: self.centers[other.path[neighbour]][1])
        (along, across), (length, breadth) = self.centers[box], self._size(box)
        spacing = min(breadth / (len(sharing) + 0.5), 18)
        offset = (sharing.index(edge) - (len(sharing) - 1) / 2) * spacing
        return along + (length if end == 0 else -length) / 2, across + offset

    def _link(self, edge: Edge) -> None:
        start, end = self._port(edge, 0), self._port(edge, -1)
        lanes = [start[1], *(self.centers[stop][1] for stop in edge.path[1:-1]), end[1]]
        twins = self.twins[edge.path[0], edge.path[1]]
        spread = max(self._caption_size(twin)[1] for twin in twins) * (
            twins.index(edge) - (len(twins) - 1) / 2
        )
        outline = "M" + self._at(start)
        for step, ((upper, lower), (first, second)) in enumerate(
            zip(pairwise(edge.path), pairwise(lanes), strict=True)
        ):
            leave = self.centers[upper][0] + self.reach[upper] + 4
            arrive = self.centers[lower][0] - self.reach[lower] - 8
            middle = (leave + arrive) / 2
            outline += (
                f"L{self._at((leave, first))}C{self._at((middle, first))} {self._at((middle, second))} "
            )
            outline += self._at((arrive, second))
            self.corners.append((arrive, second))
            if not step and len(edge.path) > 2:
                # A long edge's caption goes on its first bend, where `_room` keeps a place for it.
                self._write(edge, self.centers[lower])
            elif not step:
                self._write(edge, (middle - 2, (first + second) / 2 + spread * (0.8 if self.down else 0.3)))
        self._stroke(outline + "L" + self._at(end), dashed=edge.back)
        self._arrow(start if edge.back else end, (-1 if edge.back else 1, 0))

    def _loop(self, edge: Edge) -> None:
        along, across = self.centers[edge.source]
        side = across + self._size(edge.source)[1] / 2
        bends = " ".join(self._at((along + offset, side + _LOOP * 1.2)) for offset in (-12, 12))
        self._stroke(
            f"M{self._at((along - 9, side))}C{bends} {self._at((along + 9, side + 4))}", dashed=False
        )
        self._arrow((along + 9, side), (0, -1))
        self.corners.append((along, side + _LOOP))
        self._write(edge, (along, side + _LOOP + self._caption_size(edge)[1] / 2))

    def _write(self, edge: Edge, center: Point) -> None:
        if edge.label:
            center = self._clear(center, self._caption_size(edge))
            paint = f'rx="4" fill="{self.palette.paper}"'
            self.captions.append(self._box(center, self._caption_size(edge), paint, _caption(edge), 12))

    def _clear(self, center: Point, size: Point) -> Point:
        """The nearest place to `center` where a caption covers no box and no other caption."""
        for steps in count():
            for right, down in ((0, steps), (0, -steps), (steps, 0), (-steps, 0)):
                along, across = self._turned((_NUDGE * right, _NUDGE * down))
                place = center[0] + along, center[1] + across
                if all(
                    any(abs(place[axis] - other[axis]) >= (size[axis] + room[axis]) / 2 for axis in (0, 1))
                    for other, room in self.taken
                ):
                    self.taken.append((place, size))
                    return place
        raise AssertionError

    def _stroke(self, outline: str, *, dashed: bool) -> None:
        dashes = ' stroke-dasharray="4 3"' if dashed else ""
        self.shapes.append(
            f'<path d="{outline}" fill="none" stroke="{self.palette.muted}" stroke-width="1.25"{dashes}/>'
        )

    def _arrow(self, tip: Point, heading: Point) -> None:
        (a, b), (da, db) = tip, heading
        wings = [(a - 7 * da + side * db, b - 7 * db + side * da) for side in (-3.5, 3.5)]
        outline = polyline([self._turned(point) for point in (tip, *wings)])
        self.shapes.append(f'<path d="{outline}Z" fill="{self.palette.muted}"/>')

    def _at(self, point: Point) -> str:
        return " ".join(map(short, self._turned(point)))
