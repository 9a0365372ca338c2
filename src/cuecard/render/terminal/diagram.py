"""Flow diagrams as boxes and arrows: along one line if they can, else downwards, else as a list."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from cuecard.render.flow import Bend, Edge, Flow, Stop, edge_list, layout_flow
from cuecard.render.terminal.canvas import Canvas
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, hang, ink, join, pad, styled, wrap
from cuecard.render.terminal.painter import Drawing, Job

_MOST_EDGES = 60
_LEAST_WIDTH = 30
_SPACING = 3
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─╯╮┤─╰╭├─┴┬┼"


def draw_flow(job: Job) -> Drawing:
    edges = job.props.get("edges", [])
    if 0 < len(edges) <= _MOST_EDGES and job.width >= _LEAST_WIDTH:
        flow = layout_flow(edges)
        if lines := _across(flow, job.width) or _Downwards(flow, job.width).draw():
            return lines
    return edge_lines(edges, job.width)


def edge_lines(edges: list[list[str]], width: int) -> list[Line]:
    lines = []
    for source, target, label in edge_list(edges):
        arrow = BLANK if target is None else ink(" → ", "accent") + styled(target)
        first, *rest = wrap(join([styled(source) + arrow, styled(label, "muted")], GAP), width)
        lines += [first, *(row for line in rest for row in hang(GAP, line, width))]
    return lines


def _box(name: Line, width: int) -> list[Line]:
    side = ink("│", "accent")
    across = "─" * (width - 2)
    return [
        ink(f"╭{across}╮", "accent"),
        side + pad(name, width - 2, "center") + side,
        ink(f"╰{across}╯", "accent"),
    ]


def _across(flow: Flow, width: int) -> list[Line]:
    """A plain chain from left to right, or nothing if it is no such thing or does not fit."""
    chain = all(len(layer) == 1 for layer in flow.layers) and len(flow.edges) == len(flow.layers) - 1
    if not chain:
        return []
    labels = {edge.target: styled(edge.label, "muted") for edge in flow.edges}
    rows = [BLANK] * 3
    for (stop,) in flow.layers:
        if (label := labels.get(str(stop))) is not None:
            arrow = ink("─", "muted") + (SPACE + label + SPACE if label.width else BLANK) + ink("─▸", "muted")
            rows = [rows[0] + ink(" " * arrow.width), rows[1] + arrow, rows[2] + ink(" " * arrow.width)]
        name = styled(stop)
        rows = [row + part for row, part in zip(rows, _box(name, name.width + 4), strict=True)]
    return rows if rows[0].width <= width else []


class _Link(NamedTuple):
    """An edge's way from one layer to the next. The first of an edge's links carries its label."""

    edge: int
    upper: Stop
    lower: Stop
    label: Line


class _Downwards:
    """Every link has ports and a stretch of track of its own, so that lines meet only to cross."""

    def __init__(self, flow: Flow, width: int) -> None:
        self.flow, self.room = flow, width
        order = {stop: index for layer in flow.layers for index, stop in enumerate(layer)}
        self.leaving: dict[Stop, list[_Link]] = {stop: [] for stop in order}
        self.arriving: dict[Stop, list[_Link]] = {stop: [] for stop in order}
        self.loops: dict[Stop, Line] = {}
        for index, edge in enumerate(flow.edges):
            label = styled(edge.label, "muted")
            if len(edge.path) == 1:
                self.loops[edge.source] = join([self.loops.get(edge.source, ink("↺", "muted")), label], SPACE)
            for step, (upper, lower) in enumerate(pairwise(edge.path)):
                link = _Link(index, upper, lower, BLANK if step else label)
                self.leaving[upper].append(link)
                self.arriving[lower].append(link)
        for links in self.leaving.values():
            links.sort(key=lambda link: order[link.lower])
        self.left: dict[Stop, int] = {}
        self.exits: dict[tuple[int, Stop], int] = {}
        self.entries: dict[tuple[int, Stop], int] = {}

    def _ports(self, stop: Stop) -> list[int]:
        """Where links leave a stop, from its left edge, with room for a label behind each."""
        if isinstance(stop, Bend):
            return [0]
        offsets = [0]
        for link in self.leaving[stop][:-1]:
            offsets.append(offsets[-1] + _SPACING + link.label.width)
        start = (self._width(stop) - offsets[-1]) // 2
        return [start + offset for offset in offsets]

    def _width(self, stop: Stop) -> int:
        if isinstance(stop, Bend):
            return 1
        ports = sum(_SPACING + link.label.width for link in self.leaving[stop][:-1]) + 5
        return max(styled(stop).width + 4, ports, 2 * len(self.arriving[stop]) + 3)

    def _extent(self, stop: Stop) -> int:
        """The width of a stop with the words beside it."""
        links = self.leaving[stop]
        label = self._ports(stop)[-1] + 2 + links[-1].label.width if links and links[-1].label.width else 0
        return max(label, self._width(stop) + self.loops.get(stop, BLANK).width)

    def _place(self, layer: list[Stop], span: int) -> bool:
        """Put a layer's stops under the links that reach them, and find each link a free way in."""
        edge = 0
        spare = span - sum(self._extent(stop) + _SPACING for stop in layer) + _SPACING
        for stop in layer:
            above = [self.exits[link.edge, link.upper] for link in self.arriving[stop]]
            wanted = sum(above) // len(above) - self._width(stop) // 2 if above else edge + spare // 2
            self.left[stop] = max(edge, wanted)
            edge, spare = self.left[stop] + self._extent(stop) + _SPACING, 0
        edge = span
        for stop in reversed(layer):
            self.left[stop] = min(self.left[stop], edge - self._extent(stop))
            edge = self.left[stop] - _SPACING
        taken = {self.exits[link.edge, link.upper] for stop in layer for link in self.arriving[stop]}
        for stop in layer:
            if not self._enter(stop, taken):
                return False
            for link, offset in zip(self.leaving[stop], self._ports(stop), strict=False):
                self.exits[link.edge, stop] = self.left[stop] + offset
        return True

    def _enter(self, stop: Stop, taken: set[int]) -> bool:
        left, bend = self.left[stop], isinstance(stop, Bend)
        ways = range(max(0, left - 1), left + 2) if bend else range(left + 1, left + self._width(stop) - 1)
        starts = {self.exits[link.edge, link.upper]: link for link in self.arriving[stop]}
        middle = left + self._width(stop) // 2
        used: list[int] = []
        # Links that can come straight down choose first, then the nearest.
        for start in sorted(starts, key=lambda start: (start not in ways, abs(start - middle))):
            free = [way for way in ways if way == start or way not in taken]
            if not free:
                return False
            beside = middle if not used else min(used) - 2 if start < used[0] else max(used) + 2
            aim = start if start in ways else beside
            way = min(free, key=lambda way: abs(way - aim))
            self.entries[starts[start].edge, stop] = way
            taken.add(way)
            used.append(way)
        if bend:
            self.left[stop] = used[0]
        return True

    def draw(self) -> list[Line]:
        layers = self.flow.layers
        span = max(
            (sum(self._extent(stop) + _SPACING for stop in layer) - _SPACING for layer in layers), default=0
        )
        if span >= self.room:
            return []
        span = min(self.room - 1, span + 12)
        if not all(self._place(layer, span) for layer in layers):
            return []
        shift = min(self.left.values(), default=0)
        lines = []
        for layer in layers:
            lines += self._boxes(layer, shift) + self._channel(
                [link for stop in layer for link in self.leaving[stop]], shift
            )
        return lines

    def _boxes(self, layer: list[Stop], shift: int) -> list[Line]:
        canvas = Canvas(self.room, 3)
        for stop in layer:
            left, width = self.left[stop] - shift, self._width(stop)
            for row, line in enumerate(
                [ink("│", "muted")] * 3 if isinstance(stop, Bend) else _box(styled(stop), width)
            ):
                canvas.write(left, row, line)
            canvas.write(left + width, 1, self.loops.get(stop, BLANK))
            for link in () if isinstance(stop, Bend) else self.leaving[stop]:
                if not self._edge(link).back:
                    canvas.cells[2][self.exits[link.edge, stop] - shift] = ("┬", "accent")
            for link in () if isinstance(stop, Bend) else self.arriving[stop]:
                if self._edge(link).back:
                    canvas.cells[0][self.entries[link.edge, stop] - shift] = ("┴", "accent")
        return canvas.lines()

    def _edge(self, link: _Link) -> Edge:
        return self.flow.edges[link.edge]

    def _channel(self, links: list[_Link], shift: int) -> list[Line]:
        """The rows between two layers: labels and arrows up, a track for each turn, then arrows down."""
        if not links:
            return []
        ends = [
            (self.exits[link.edge, link.upper] - shift, self.entries[link.edge, link.lower] - shift)
            for link in links
        ]
        rising = [self._edge(link).back and not isinstance(link.upper, Bend) for link in links]
        first = int(any(rising) or any(link.label.width for link in links))
        tracks = _tracks(ends)
        height = first + max(tracks.values(), default=-1) + 2
        joints = [[0] * self.room for _ in range(height)]
        for start, stop in ends:
            turn = first + tracks[start, stop] if start != stop else 0
            for row in range(height):
                joints[row][start] |= _UP * (row <= turn) | _DOWN * (row < turn)
                joints[row][stop] |= _UP * (row > turn) | _DOWN * (row >= turn)
            for column in range(min(start, stop), max(start, stop)):
                joints[turn][column] |= _RIGHT
                joints[turn][column + 1] |= _LEFT
        canvas = Canvas(self.room, height)
        canvas.cells = [[(_JOINTS[joint], "muted" if joint else "") for joint in row] for row in joints]
        for link, (start, stop), rises in zip(links, ends, rising, strict=True):
            canvas.write(start + 2, 0, link.label)
            if rises:
                canvas.put(start, 0, "▲", "muted")
            elif not self._edge(link).back and not isinstance(link.lower, Bend):
                canvas.put(stop, height - 1, "▼", "muted")
        return canvas.lines()


def _tracks(ends: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """A row for each turn. Of those that go the same way, the one that starts farthest along turns first."""
    tracks: dict[tuple[int, int], int] = {}
    turns = [(start, stop) for start, stop in ends if start != stop]
    for turn in sorted(turns, key=lambda turn: -turn[0] if turn[1] > turn[0] else turn[0]):
        overlapping = (
            row
            for other, row in tracks.items()
            if min(turn) <= max(other) + 1 and min(other) <= max(turn) + 1
        )
        tracks[turn] = max(overlapping, default=-1) + 1
    return tracks
