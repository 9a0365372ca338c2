"""A drawing in cells, redrawn for little room: boxes of one line, labels in their lines, and no slack.

termaid's boxes have three rows and it keeps rows free for routing, so that six nodes overflow a terminal.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from termaid.utils import iter_cells

from cuecard.diagrams.seams import EMPTY, SLACK, SOLID, SPARE, take_in

Line = list[tuple[str, str]]
"""Text with its role: runs of it, or in a grid one cell each, with no text in a wide character's second."""

_BLANK, _PADDING, _GLUE = (" ", "default"), (" ", "padding"), (" ", "label")
_UPRIGHT, _LEVEL = frozenset("│┆┊┃║"), frozenset("─┄┈━═")
_JOINS_DOWN, _JOINS_UP = _UPRIGHT | set("╭╮┌┐├┤┬┼"), _UPRIGHT | set("╰╯└┘├┤┴┼")
_JOINS_LEFT, _JOINS_RIGHT = _LEVEL | set("╮╯┐┘┤┬┴┼"), _LEVEL | set("╭╰┌└├┬┴┼")
_LID = re.compile(r"[┌╭/\\][─┬┴◇◯]+[┐╮/\\]")
_BASE = re.compile(r"[└╰/\\][─┬┴◇◯]+[┘╯/\\]")


class _Box(NamedTuple):
    """The rows and columns of a box's borders."""

    top: int
    bottom: int
    left: int
    right: int


def thinned(lines: list[Line], timed: bool) -> list[Line]:
    """In a drawing that is `timed`, a row is a moment, so nothing may move up past anything else."""
    grid = _grid(lines)
    for box in list(_boxes(grid)):
        _flatten(grid, box)
    for y, start, stop in list(_labels(grid)):
        _place(grid, y, start, stop, timed)
    for row in grid:
        for x in range(1, len(row) - 1):
            if row[x] == _BLANK and "edge_label" in (row[x - 1][1], row[x + 1][1]):
                row[x] = _GLUE  # A label stays by its line.
    columns = [list(column) for column in zip(*grid, strict=True)]
    take_in(columns, _in_a_sequence if timed else _in_a_column, _BLANK, jumps=not timed)
    rows = [list(row) for row in zip(*columns, strict=True)]
    if timed:
        rows = _close_lifelines(rows)
    else:
        take_in(rows, _in_a_row, _BLANK, jumps=True)
    return [
        [("".join(text for text, _ in run), role) for role, run in groupby(row, lambda cell: cell[1])]
        for row in rows
    ]


def _grid(lines: list[Line]) -> list[Line]:
    """With a blank rim, so that every drawn cell has neighbours."""
    rows: list[Line] = [[]]
    for line in lines:
        rows.append([_BLANK])
        for text, role in line:
            for glyph, width in iter_cells(text):
                cell = _BLANK if glyph == " " and not _is_text((glyph, role)) else (glyph, role)
                rows[-1] += [cell, *[("", role)] * (width - 1)]
    width = max(map(len, rows)) + 1
    return [row + [_BLANK] * (width - len(row)) for row in (*rows, [])]


def _is_text(cell: tuple[str, str]) -> bool:
    return cell[1].endswith(("label", ":text"))


def _is_edge(cell: tuple[str, str]) -> bool:
    return cell[1].startswith(("edge", "arrow", "linkstyle")) and not _is_text(cell)


def _drawn(row: Line) -> str:
    """A character for each cell, with text blotted out."""
    return "".join("?" if _is_text(cell) else cell[0][:1] or "?" for cell in row)


# Boxes


def _boxes(grid: list[Line]) -> Iterator[_Box]:
    drawn = [_drawn(row) for row in grid]
    for top, text in enumerate(drawn):
        for lid in _LID.finditer(text):
            left, right = lid.start(), lid.end() - 1
            if not grid[top][left][1].startswith(("node", "class")):
                continue
            for bottom in range(top + 1, len(grid)):
                if bottom > top + 1 and _BASE.fullmatch(drawn[bottom], left, right + 1):
                    yield _Box(top, bottom, left, right)
                    break
                if drawn[bottom][left] == " " or any(map(_is_edge, grid[bottom][left + 1 : right])):
                    break  # A frame round messages.


def _flatten(grid: list[Line], box: _Box) -> None:
    top, bottom, left, right = box
    role, inside = grid[top][left][1], range(left + 1, right)
    rows = range(top + 1, bottom)
    written = [y for y in rows if any(_is_text(grid[y][x]) for x in inside)]
    rules = [y for y in rows if grid[y][left][0] == "├" and grid[y][left + 1] == ("─", role)]
    joined = [
        y
        for y in range(top, bottom + 1)
        if any(_is_edge(grid[y][x]) and grid[y][x][0] not in _UPRIGHT for x in (left - 1, right + 1))
        or (y not in rules and (grid[y][left][0] == "┤" or grid[y][right][0] == "├"))
    ]
    for y in rows:
        for x in inside:
            if y not in rules and not _is_text(grid[y][x]):
                grid[y][x] = _PADDING
    if not written or top in joined or bottom in joined:
        return
    first, last = min(written + joined), max(written + joined)
    lid = _drawn(grid[top][left : right + 1])
    if rules:
        # The name goes into the border, and takes the place of the rule below it if no edge is in the way.
        name, last = grid[first][left + 1 : right], bottom
        first += first + 1 in rules and first not in joined
        grid[first][left + 1 : right] = _ruled(name, role)
    ends = {first: "╭╮", last: "╰╯"} if lid[0] == "╭" else {first: "┌┐", last: "└┘"}
    if first == last:
        ends = {first: "◇◇" if "◇" in lid or _is_decision(grid, box) else "()" if lid[0] == "╭" else "[]"}
    for y, pair in ends.items():
        grid[y][left], grid[y][right] = (pair[0], role), (pair[1], role)
    for x in (left - 1, right + 1):
        if rules and first in joined and grid[first][x][0] in _LEVEL:
            grid[first][max(left, min(right, x))] = ("┬", role)
    _pull_in(grid, box, range(top, first))
    _pull_in(grid, box, range(bottom, last, -1))


def _is_decision(grid: list[Line], box: _Box) -> bool:
    return "◇" in _drawn(grid[box.bottom][box.left : box.right])


def _ruled(name: Line, role: str) -> Line:
    near = {x + step for x, cell in enumerate(name) if _is_text(cell) for step in (-1, 0, 1)}
    return [cell if x in near else ("─", role) for x, cell in enumerate(name)]


def _pull_in(grid: list[Line], box: _Box, rows: range) -> None:
    """Clear these rows of a box, from its border inwards, and bring the edges that met the border along."""
    if not rows:
        return
    outside, joins = rows[0] - rows.step, _JOINS_DOWN if rows.step > 0 else _JOINS_UP
    for x in range(box.left, box.right + 1):
        met, fill = grid[outside][x], _BLANK
        is_head = met[1].startswith("arrow") and met[0] not in "►◄"
        if is_head or (_is_edge(met) and met[0] in joins) or grid[rows[0]][x][0] in ("┬", "┴"):
            line = grid[outside - rows.step][x] if is_head else met
            fill = line if _is_edge(line) and line[0] in _UPRIGHT else ("│", "edge")
        for y in rows:
            grid[y][x] = fill
        if is_head:
            grid[outside][x], grid[rows[-1]][x] = _joint(grid, outside, x, rows.step) or fill, met


def _joint(grid: list[Line], y: int, x: int, step: int) -> tuple[str, str] | None:
    """What takes the place of an arrowhead that stood where its line turns."""
    before, after, behind = grid[y][x - 1], grid[y][x + 1], grid[y - step][x]
    ways = (_is_edge(before) and before[0] in _JOINS_RIGHT) + 2 * (
        _is_edge(after) and after[0] in _JOINS_LEFT
    )
    if behind[0] in (_JOINS_DOWN if step > 0 else _JOINS_UP):
        return ("┤├┼"[ways - 1], "edge") if ways else None
    return (("╮╭┬" if step > 0 else "╯╰┴")[ways - 1], "edge") if ways else None


# Labels


def _labels(grid: list[Line]) -> Iterator[tuple[int, int, int]]:
    """The row and columns of each label of an edge, a message or a group that is on one line."""
    for y, row in enumerate(grid):
        start = 0
        for role, run in groupby(row, lambda cell: cell[1]):
            stop = start + len(list(run))
            is_label = role in ("edge_label", "subgraph_label") or re.fullmatch("subgraph.*:text", role)
            if is_label and not any(_is_wrapped(grid, y, x, role) for x in range(start, stop)):
                yield y, start, stop
            start = stop


def _is_wrapped(grid: list[Line], y: int, x: int, role: str) -> bool:
    if _frames(grid[y], x):
        return False
    return any(grid[near][x][1] == role and not _frames(grid[near], x) for near in (y - 1, y + 1))


def _frames(row: Line, x: int) -> bool:
    """Whether the label there heads a frame round messages."""
    while _is_text(row[x]):
        x -= 1
    return row[x][1] == "node" and row[x + 1][0] == "["


def _place(grid: list[Line], y: int, start: int, stop: int, timed: bool) -> None:
    label = grid[y][start:stop]
    if label[0][1] != "edge_label" or (timed and _frames(grid[y], start)):
        moved = _write_in_line(grid[y - 1], start, [_GLUE, *label, _GLUE])
    elif timed and _is_edge(grid[y + 1][start]):
        _join_lifeline(grid, y + 1, start)
        moved = _write_in_line(grid[y + 1], start, label)
    else:
        _write_by_head(grid, y, start, stop)
        return
    if moved:
        grid[y][start:stop] = [_BLANK] * len(label)


def _write_in_line(row: Line, near: int, label: Line) -> bool:
    """Into the first stretch of the line there that is long enough."""
    drawn = _drawn(row)
    if drawn[near] not in _LEVEL and drawn[near] != "┼":
        return False
    line = next(found for found in re.finditer("[─┄┈━═┼]+", drawn) if found.end() > near)
    found = re.compile(f"[^┼]{{{len(label) + 2},}}").search(drawn, *line.span())
    if found:
        row[found.start() + 1 : found.start() + 1 + len(label)] = label
    return bool(found)


def _join_lifeline(grid: list[Line], y: int, near: int) -> None:
    """The rows that showed where a message starts, and whether its sender is active, are about to go."""
    row = grid[y]
    for step, plain, active in ((-1, "├", "╟"), (1, "┤", "╢")):
        x = near
        while row[x][0] in _LEVEL:
            x += step
        if x != near and row[x] == _BLANK:
            row[x - step] = (active if grid[y - 1][x - step][0] == "║" else plain, "edge")


def _write_by_head(grid: list[Line], y: int, start: int, stop: int) -> None:
    """Move a label that interrupts a line on its way down to the side of that line's arrowhead."""
    below = [x for x in range(start, stop) if grid[y + 1][x] != _BLANK]
    if len(below) != 1 or _is_edge(grid[y][start - 1]) or _is_edge(grid[y][stop]):
        return
    x, head, label = below[0], y + 1, grid[y][start:stop]
    while _is_edge(grid[head][x]) and grid[head][x][0] in _UPRIGHT:
        head += 1
    if grid[head][x][0] != "▼" or grid[y - 1][x][0] not in _JOINS_DOWN:
        return
    if grid[head][x + 1 : x + len(label) + 4] == [_BLANK] * (len(label) + 3):
        grid[head][x + 2 : x + len(label) + 2] = label
        grid[y][start:stop] = [_BLANK] * len(label)
        grid[y][x] = grid[y + 1][x] if head > y + 1 else ("│", "edge")


# Slack


def _in_a_column(above: tuple[str, str], cell: tuple[str, str], below: tuple[str, str]) -> str:
    if cell == _BLANK:
        return SPARE
    if cell[0] not in _UPRIGHT or _is_text(cell):
        return SOLID
    if not _is_edge(cell):
        return SLACK if cell[1].startswith("subgraph") else SOLID
    # An edge keeps something of itself, and a dotted or thick one a stroke that shows it.
    goes_on = cell in (above, below) or (cell[0] == "│" and (_is_edge(above) or _is_edge(below)))
    return SLACK if goes_on else SOLID


def _in_a_sequence(_above: tuple[str, str], cell: tuple[str, str], _below: tuple[str, str]) -> str:
    return SLACK if cell == _BLANK or (cell[0] in _UPRIGHT and not _is_text(cell)) else SOLID


def _in_a_row(before: tuple[str, str], cell: tuple[str, str], after: tuple[str, str]) -> str:
    repeats = cell in (before, after)
    if cell == _BLANK:
        return SPARE if repeats else EMPTY
    return SLACK if repeats and (cell == _PADDING or (cell[0] in _LEVEL and not _is_text(cell))) else SOLID


def _close_lifelines(rows: list[Line]) -> list[Line]:
    """Between two upright lines, each row can give up its slack wherever it has some."""
    upright = {x for row in rows for x, glyph in enumerate(_drawn(row)) if glyph in _JOINS_DOWN | _JOINS_UP}
    lanes = [[(cell, x in upright) for x, cell in enumerate(row)] for row in rows]

    def judge(*near: tuple[tuple[str, str], bool]) -> str:
        is_slack = _in_a_row(*(cell for cell, _ in near)) in (SLACK, SPARE)
        return SOLID if near[1][1] else SPARE if is_slack else EMPTY

    take_in(lanes, judge, (_BLANK, False), jumps=True)
    return [[cell for cell, _ in lane] for lane in lanes]
