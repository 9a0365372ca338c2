"""Tables, trees and checklists: columns shrink, cells wrap, and what still does not fit scrolls sideways."""

from __future__ import annotations

import math
from typing import Any

from cuecard.nodes import Props
from cuecard.patterns import pattern
from cuecard.render.columns import column_index, column_text, in_view, widths_by_need
from cuecard.render.readings import page_text
from cuecard.render.symbols import FOLDS, TONE_MARKS
from cuecard.render.terminal.facts import named_values
from cuecard.render.terminal.fields import tick_box
from cuecard.render.terminal.lines import (
    BLANK,
    GAP,
    SPACE,
    Line,
    crop,
    ink,
    join,
    last_cells,
    pad,
    restyle,
    spans_of,
    styled,
    wrap,
)
from cuecard.render.terminal.paged import operable, page, pointer
from cuecard.render.terminal.painter import PREVIEW_CHARACTERS, Drawing, Job, tone_of

_LEAST_TEXT = 10
_LEAST_SCROLLING = 14
_LEAST_STAMP = 11
_WIDEST_NUMBER = 20
_MOST_LINES = 6
_STAMP = pattern(r"[0-9a-f-]{20}|\d{4}-\d\d-\d\d[T ]\d|\w{3},? \w{1,3} +\w{1,3} [\d:]{4}")
_FLAGGED = ("success", "warning", "error")


def draw_table(job: Job) -> Drawing:
    return _Table(job).draw()


def _cell_line(value: Any, style: str = "", most: int | None = None) -> Line:
    """A cell as one long line that may hold newlines, which `wrap` obeys."""
    return Line(spans_of(value[:most] if isinstance(value, str) else value, style))


def table_row(cells: list[Line], widths: list[int], aligns: list[str], most: int | None = None) -> list[Line]:
    """Cells side by side, each wrapped to at most `most` lines."""
    columns = []
    for cell, width in zip(cells, widths, strict=True):
        lines = wrap(crop(cell, 2 * most * width + 2, "") if most else cell, width, words=most != 1)
        if most and len(lines) > most:
            lines[most - 1 :] = [crop(lines[most - 1], width - 1, "") + ink("…", "muted")]
        columns.append(lines)
    return [
        join(
            (
                pad(lines[row] if row < len(lines) else BLANK, width, align)
                for lines, width, align in zip(columns, widths, aligns, strict=True)
            ),
            GAP,
        )
        for row in range(max(map(len, columns), default=0))
    ]


def _longest_line(cell: Line) -> int:
    """The width of a cell's longest line."""
    return max(line.width for line in wrap(cell, 1000)) if "\n" in cell.text else cell.width


def _least_width(cells: list[Line], wanted: int, align: str, text: int) -> int:
    """How far a column may shrink: a number stays whole, and text keeps `text` cells."""
    if align == "end":
        return min(wanted, max([6, *(min(cell.width, _WIDEST_NUMBER) for cell in cells)]))
    return min(wanted, text)


class _Table:
    def __init__(self, job: Job) -> None:
        self.job = job
        props = job.props
        self.rows: list[Props] = props.get("rows", [])
        count = max([1, len(props.get("cols", ())), *(len(row.get("cells", ())) for row in self.rows)])
        self.cols: list[Props] = (props.get("cols", []) + [{}] * count)[:count]
        self.aligns = [col.get("align", "start") for col in self.cols]
        self.paged = bool(page_text(props)) and operable(job)
        self.current = min(count - 1, max(0, int(props.get("column", 0))))
        self.folds = any("fold" in row for row in self.rows)
        self.flags = not job.theme.colors and any(row.get("tone") in _FLAGGED for row in self.rows)
        most = PREVIEW_CHARACTERS if job.preview or operable(job) else None
        self.cells = [[_cell_line(c, tone_of(row), most) for c in row.get("cells", ())] for row in self.rows]
        self.leads = [self._lead(row) for row in self.rows]
        self.heads = [self._head(index) for index in range(count)]
        self.room = job.width - pointer(job, False).width

    def draw(self) -> list[Line]:
        job, count = self.job, len(self.cols)
        wanted, least = self._measure()
        shown = list(range(count))
        if sum(least) + 2 * (count - 1) > self.room:
            if not operable(job) and count > 1:
                return page(job, [], self._records(), 0)
            least = [max(low, min(want, _LEAST_SCROLLING)) for want, low in zip(wanted, least, strict=True)]
            shown = in_view(least, self.current, self.room)
        room = self.room - 2 * (len(shown) - 1)
        lows, needs = [min(least[at], room) for at in shown], [self._need(at, wanted[at]) for at in shown]
        widths = widths_by_need([wanted[at] for at in shown], lows, needs, room)
        if growing := [place for place, at in enumerate(shown) if self.cols[at].get("grow")]:
            widths[growing[0]] += room - sum(widths)
        span = sum(widths) + 2 * (len(shown) - 1)
        lines: list[Line] = []
        cursor = 0
        for row, cells, lead in zip(self.rows, self.cells, self.leads, strict=True):
            here = row.get("id") == job.props.get("cursor") and "id" in row
            cursor = len(lines) if here else cursor
            lines += self._row(row, cells, lead, shown, widths, here)
        hidden = f"‹ {column_text(job.props)} ›" if len(shown) < count or "beside" in job.props else ""
        return page(job, self._heading(shown, widths, span), lines, cursor, hidden)

    def _spans(self, cells: list[Line]) -> bool:
        return len(cells) == 1 < len(self.cols)

    def _lead(self, row: Props) -> Line:
        """What stands before a row's first cell: its depth, fold, tick and, without colour, its tone."""
        job, id = self.job, row.get("id")
        lead = ink(" " * min(2 * max(0, int(row.get("depth", 0))), job.width // 3))
        if "fold" in row:
            lead += ink(FOLDS[row["fold"]] + " ", "accent", job.hit("fold", id))
        elif self.folds:
            lead += GAP
        if "tick" in row:
            lead += restyle(tick_box(row["tick"]) + SPACE, "", job.hit("tick", id))
        if self.flags:
            lead += ink(TONE_MARKS[row["tone"]] + " ") if row.get("tone") in _FLAGGED else GAP
        return lead

    def _head(self, index: int) -> Line:
        props = self.job.props
        if not props.get("head"):
            return BLANK
        in_hand = self.job.focused and "column" in props and index == self.current
        head = styled(self.cols[index].get("head"), "strong accent underline" if in_hand else "strong muted")
        sort = props.get("sort", {})
        return (
            head + ink(" ↓" if sort.get("order") == "desc" else " ↑", "accent")
            if sort.get("column") == index
            else head
        )

    def _measure(self) -> tuple[list[int], list[int]]:
        """The width that each column wants, and the least that it can do with."""
        body = [
            (cells, lead)
            for cells, lead in zip(self.cells, self.leads, strict=True)
            if not self._spans(cells)
        ]
        self.indent = min((lead.width for _, lead in body), default=0)
        wanted, least = [], []
        for index, head in enumerate(self.heads):
            column = [
                (cells[index], 0 if index else lead.width) for cells, lead in body if index < len(cells)
            ]
            before = max((lead for _, lead in column), default=0)
            sizes = [_longest_line(cell) + lead for cell, lead in column]
            wanted.append(min(self.room, max([1, head.width + (0 if index else self.indent), *sizes])))
            text = _LEAST_SCROLLING if self.paged else _LEAST_TEXT
            text = min(text, _LEAST_STAMP) if self._is_stamps(index) else text
            low = _least_width([cell for cell, _ in column], wanted[-1], self.aligns[index], text)
            least.append(min(wanted[-1], max(low + before, min(head.width, text))))
        if self.paged:
            # Columns only widen as pages go by, so that they do not jump at every step.
            seen = self.job.kept([col.get("head") for col in self.cols], lambda: list(wanted))
            seen[:] = wanted = list(map(max, seen, wanted))
        return wanted, least

    def _need(self, index: int, wanted: int) -> float:
        """Long text needs more than short, if not in proportion."""
        return math.sqrt(wanted) / (3 if self._is_stamps(index) else 1)

    def _is_stamps(self, index: int) -> bool:
        """Whether a column is hashes or timestamps, of which the start will do."""
        column = [cells[index] for cells in self.cells[:3] if index < len(cells) and not self._spans(cells)]
        return bool(column) and all(cell.width > _LEAST_STAMP and _STAMP.match(cell.text) for cell in column)

    def _heading(self, shown: list[int], widths: list[int], span: int) -> list[Line]:
        job = self.job
        if not any(head.width for head in self.heads):
            return []
        sorts = job.props.get("sortable")
        heads = [
            restyle(self.heads[at], "", job.hit("sort", column_index(job.props, at)) if sorts else None)
            for at in shown
        ]
        if shown[0] == 0 and heads[0].width + self.indent <= widths[0]:
            heads[0] = ink(" " * self.indent) + heads[0]
        margin = pointer(job, False)
        lines = table_row(heads, widths, [self.aligns[at] for at in shown], 1 if self.paged else 3)
        return [margin + line for line in (*lines, ink("─" * span, "accent" if job.focused else "border"))]

    def _row(
        self, row: Props, cells: list[Line], lead: Line, shown: list[int], widths: list[int], here: bool
    ) -> list[Line]:
        job = self.job
        most = 1 if self.paged or job.props.get("terse") else _MOST_LINES if operable(job) else None
        if self._spans(cells):
            cells, widths, aligns = (
                [restyle(cells[0], "strong" if "fold" in row else "")],
                [self.room],
                ["start"],
            )
        else:
            cells = [cells[at] if at < len(cells) else BLANK for at in shown]
            for place, at in enumerate(shown):
                room = widths[place] - (0 if place else lead.width)
                if most == 1 and self.cols[at].get("keeps") == "end" and cells[place].width > room > 1:
                    cells[place] = ink("…", "muted") + last_cells(cells[place], room - 1)
                if "column" in job.props:
                    chosen = job.hit("column", column_index(job.props, at), row.get("id"))
                    cells[place] = restyle(cells[place], "", chosen)
            aligns = [self.aligns[at] for at in shown]
        lead = crop(lead, widths[0] - 1, "")
        lines = table_row(cells, [widths[0] - lead.width, *widths[1:]], aligns, most)
        style = "cursor" if here and job.focused else ""
        hit = job.hit("select", row.get("id")) if operable(job) else None
        first, later = pointer(job, here) + lead, pointer(job, False) + ink(" " * lead.width)
        lines = [(later if index else first) + line for index, line in enumerate(lines)]
        return [restyle(pad(line, job.width), style, hit) for line in lines] if hit or style else lines

    def _records(self) -> list[Line]:
        """Each row as names and values, for a table that is too wide and that nobody can scroll."""
        lines: list[Line] = []
        for cells, lead in zip(self.cells, self.leads, strict=True):
            lines += [BLANK] if lines else []
            names = [col.get("head") for col in self.cols]
            values = [lead + cell if not at else cell for at, cell in enumerate(cells)]
            spanning = self._spans(cells)
            lines += (
                wrap(values[0], self.room, "strong")
                if spanning
                else named_values(list(zip(names, values, strict=False)), self.room)
            )
        return lines
