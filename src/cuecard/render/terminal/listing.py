"""A page of a diff, of code or of a log."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest
from typing import Any

from cuecard.nodes import Props
from cuecard.nodes.text import clean
from cuecard.render.columns import widths_by_need
from cuecard.render.highlight import highlight
from cuecard.render.symbols import POINTER, TONE_MARKS
from cuecard.render.terminal.blocks import Spot
from cuecard.render.terminal.code import code_spans
from cuecard.render.terminal.lines import (
    BLANK,
    GAP,
    SPACE,
    TAB,
    Line,
    Span,
    crop,
    cut,
    hang,
    ink,
    join,
    last_cells,
    pad,
    restyle,
    spans_of,
    styled,
    wrap,
)
from cuecard.render.terminal.paged import operable, page
from cuecard.render.terminal.painter import Drawing, Job, tone_of
from cuecard.render.terminal.prose import coloured_spans

_CODE = ("line", "add", "del")
_CHANGES = {"add": ("+", "success", "added"), "del": ("-", "error", "removed")}
_VERDICTS = {
    "accepted": ("✓ accepted", "strong success"),
    "rejected": ("✗ rejected", "strong error"),
    "undecided": ("○ undecided", "muted"),
}
_SPLIT_FROM = {"split": 70, "auto": 140}
_LONGEST_LINE = 20_000
_TALLEST = 500


def draw_listing(job: Job) -> Drawing:
    return _Listing(job).draw()


class _Listing:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.rows: list[Props] = job.props.get("rows", [])
        self.is_diff = any(row.get("type") in ("add", "del", "hunk") for row in self.rows)
        self.width = job.width - operable(job)
        self.split = self.is_diff and job.width >= _SPLIT_FROM.get(job.props.get("mode", ""), 1 << 30)
        numbers = [int(row[side]) for row in self.rows for side in ("old", "new") if side in row]
        self.digits = max(3, len(str(max(numbers)))) if numbers and job.width >= 30 else 0
        has_old = any("old" in row or row.get("type") == "hunk" for row in self.rows)
        both = self.is_diff and has_old and job.width >= 60
        self.sides: tuple[str, ...] = ("old", "new") if both else ("",)
        self.has_prose = any(row.get("type") == "prose" for row in self.rows)
        self.crops = job.props.get("wrap") is False
        self.texts = self._highlighted()

    def draw(self) -> list[Line]:
        job = self.job
        lines: list[Line] = []
        cursor = current_end = 0
        for indexes in self._abreast():
            rows = [self.rows[index] for index in indexes if index is not None]
            here = operable(job) and any(row.get("id") == job.props.get("cursor", ()) for row in rows)
            lines += [self._margin(rows[0], False)] * bool(rows[0].get("gap"))
            cursor = len(lines) if here else cursor
            drawn = self._lines(indexes, rows[0], here)
            lines += [self._margin(rows[0], here and not at) + line for at, line in enumerate(drawn)]
            current_end = len(lines) if rows[0].get("current") else current_end
        lines += [BLANK] * (min(int(job.props.get("height", 0)), _TALLEST) - len(lines))
        whole = page(job, [], lines, cursor)
        if current_end > cursor and isinstance(job.spot, int):
            # The rest of the hunk that is up for a verdict, and the status if that follows it.
            end = len(whole) if current_end == len(lines) else job.spot + current_end - cursor
            job.spot = Spot(0, len(whole), job.spot, end - job.spot)
        return whole

    def _abreast(self) -> list[tuple[int | None, ...]]:
        """The rows that share a line: each alone, or in a split diff the old beside the new."""
        if not self.split:
            return [(index,) for index in range(len(self.rows))]
        pairs: list[tuple[int | None, ...]] = []
        types = [row.get("type", "line") for row in self.rows]
        for changed, run in groupby(range(len(types)), lambda index: types[index] in _CHANGES):
            indexes = list(run)
            if changed:
                pairs += zip_longest(
                    *([at for at in indexes if types[at] == side] for side in ("del", "add"))
                )
            else:
                pairs += [(at, at) if types[at] == "line" else (at,) for at in indexes]
        return pairs

    def _highlighted(self) -> dict[int, Line]:
        """The text of each line of code. Each side of a run of lines is highlighted as one piece."""
        texts = {}
        runs = groupby(
            enumerate(self.rows), lambda at: (at[1].get("type", "line") in _CODE, at[1].get("lang"))
        )
        for (is_code, lang), run in runs:
            rows = list(run) if is_code else []
            sides = ("add", "del") if any(row.get("type") == "del" for _, row in rows) else ("del",)
            for other in sides:
                side = [(index, row) for index, row in rows if row.get("type") != other]
                source = "\n".join(_one_line(row.get("text", "")) for _, row in side)
                for (index, row), found in zip(side, highlight(source, lang), strict=False):
                    own = row.get("ansi") and self.job.theme.colors
                    texts[index] = (
                        Line(coloured_spans(row["ansi"])) if own else self._marked(row, code_spans(found))
                    )
        return texts

    def _marked(self, row: Props, spans: list[Span]) -> Line:
        """A line with its changed words picked out. Without backgrounds, plain text takes its colour."""
        _, tone, shade = _CHANGES.get(row.get("type", ""), ("", tone_of(row), ""))
        text = "".join(span.text for span in spans)
        if row.get("type") == "del" and self.has_prose:
            spans = [Span(text, "del")]
        elif tone and not shade:
            spans = [Span(text, tone)]
        elif tone and not self.job.theme.shaded:
            spans = [Span(span.text, span.style or tone) for span in spans]
        edges = [0]
        for start, stop in sorted(_pairs(row.get("words", ()))):
            edges += [max(edges[-1], int(start)), max(edges[-1], int(start), int(stop))]
        pieces = cut(spans, zip(edges, [*edges[1:], len(text)], strict=True))
        word = f"{shade}-word" if shade else "mark"
        line = join(restyle(piece, word if index % 2 else "") for index, piece in enumerate(pieces))
        return Line([Span(s.text.replace("\t", TAB), s.style) for s in line.spans]) if "\t" in text else line

    def _margin(self, row: Props, here: bool) -> Line:
        if not operable(self.job):
            return BLANK
        if here and self.job.focused:
            return ink(POINTER, "strong accent")
        if row.get("selected"):
            return ink("┃", "warning")
        return ink("▎", "accent" if self.job.focused else "border") if row.get("current") else SPACE

    def _lines(self, indexes: tuple[int | None, ...], row: Props, here: bool) -> list[Line]:
        if row.get("type") == "prose":
            return self._prose(row, here)
        if row.get("type", "line") not in _CODE:
            style = "cursor" if here and self.job.focused else "well" if self._banded(row) else ""
            return [self._finished(line, row, self.width, style) for line in self._heading(row)]
        if len(indexes) == 1:
            return self._code(indexes[0], self.sides, self.width, here)
        half = (self.width - 1) // 2
        old, new = self._code(indexes[0], ("old",), half, here), self._code(indexes[1], ("new",), half, here)
        pairs = zip_longest(old, new, fillvalue=BLANK)
        return [pad(left, half) + ink("│", "border") + right for left, right in pairs]

    def _prose(self, row: Props, here: bool) -> list[Line]:
        job, source = self.job, row.get("text", "")
        number = ink(f"{int(row.get('new', 0)):>{self.digits}} " if self.digits else "", "muted")
        sign = ink("+ ", "strong success") if row.get("added") else ink("  " if self.is_diff else " ")
        lead = number + sign + ink("  " * min(int(row.get("depth", 0)), self.width // 8))
        room = max(1, self.width - lead.width)
        if "cells" in row:
            lines = _table_lines(row, room)
        else:
            lines = job.painter.aside("md", {"text": source}, room, job.branch.id).rows() or [BLANK]
        found = {source[int(start) : int(stop)] for start, stop in _pairs(row.get("words", ()))}
        marked = row.get("selected") or (here and job.focused)
        style = "cursor" if marked else "added" if row.get("added") else ""
        leads = [lead, *[ink(" " * lead.width)] * len(lines)]
        return [
            self._finished(first + _with_marks(line, found), row, self.width, style)
            for first, line in zip(leads, lines, strict=False)
        ]

    def _comment(self, row: Props, keys: Line, width: int) -> list[Line]:
        """Its keys show only at the cursor, and only where they take no line of their own."""
        head = [crop(styled(row["detail"], "muted"), width)] if row.get("detail") else []
        quoted = row["quote"].split("\n") if row.get("quote") else []
        quote = [
            crop(styled(f"was: {line}" if not at else f"     {line}", "muted em"), width)
            for at, line in enumerate(quoted)
        ]
        lines = [*head, *quote, *wrap(row.get("text"), width)] or [BLANK]
        is_in_hand = str(row.get("at")) == self.job.props.get("cursor") or "at" not in row
        if is_in_hand and keys.width and lines[0].width + keys.width + 2 <= width:
            lines[0] = pad(lines[0], width - keys.width) + keys
        return lines

    def _banded(self, row: Props) -> bool:
        return self.job.theme.shaded and row.get("type") == "file"

    def _finished(self, line: Line, row: Props, width: int, style: str) -> Line:
        hit = self.job.hit("select", row.get("id")) if operable(self.job) else None
        return restyle(pad(line, width), style, hit) if style or hit else line

    def _code(self, index: int | None, sides: tuple[str, ...], width: int, here: bool) -> list[Line]:
        if index is None:
            return [BLANK]
        row, job = self.rows[index], self.job
        sign, tone, shade = _CHANGES.get(row.get("type", ""), (" ", "", ""))
        numbers = [row.get(side) if side else row.get("new", row.get("old")) for side in sides]
        gutter = (
            "".join(f"{'' if n is None else int(n):>{self.digits}} " for n in numbers) if self.digits else ""
        )
        lead = ink(gutter, "muted")
        if self.is_diff:
            lead += ink(sign + " ", f"strong {tone}")
        elif not job.theme.colors and row.get("tone") in ("warning", "error"):
            lead += ink(TONE_MARKS[row["tone"]] + " ")
        elif gutter or operable(job):
            lead += SPACE
        text, room = self.texts[index], width - lead.width
        first, *rest = [_both_ends(text, room)] if self.crops else wrap(text, room)
        lines = [
            lead + first,
            *(pad(ink("↪ "[: lead.width], "border"), lead.width, "end") + line for line in rest),
        ]
        marked = row.get("selected") or (here and job.focused)
        style = "cursor" if marked and (not shade or row.get("selected")) else shade
        return [self._finished(line, row, width, style) for line in lines]

    def _heading(self, row: Props) -> list[Line]:
        job, kind, width = self.job, row["type"], self.width
        text, detail = row.get("text"), styled(row.get("detail"), "muted")
        keys = join(
            (
                restyle(
                    styled(key, "key") + SPACE + styled(label, "muted"),
                    "",
                    job.hit("key", key, row.get("id")),
                )
                for key, label in ([] if job.inert else _pairs(row.get("keys", ())))
            ),
            GAP,
        )
        indent = ink(" " * min(width // 4, len(self.sides) * (self.digits + 1) if self.digits else 0))
        if kind == "note":
            return hang(indent, join([styled(text, tone_of(row, "muted")), detail, keys], GAP), width)
        if kind == "comment":
            bar = indent + ink("┃ ", {"muted": "border", "info": "info"}.get(row.get("tone", ""), "user"))
            return [bar + line for line in self._comment(row, keys, width - bar.width)]
        verdict = ink(*_VERDICTS[row["verdict"]]) if row.get("verdict") in _VERDICTS else BLANK
        title = styled(text, tone_of(row, "strong" if kind == "file" else "info"))
        right = join([keys, verdict], GAP)
        wanted = title.width + (detail.width + 2 if kind == "file" else 0)
        is_idle = kind == "file" and not verdict.width and row.get("id") != job.props.get("cursor")
        if is_idle or right.width + wanted + 2 > width:
            right = verdict if verdict.width + 10 <= width else crop(verdict, 1, "")
        if title.width > (room := width - right.width - 1) > 1:
            # A path's end says most.
            title = ink("…", "muted") + last_cells(title, room - 1)
        left = crop(join([title, detail], GAP), width - right.width - 1)
        return [pad(left, width - right.width) + right]


def _table_lines(row: Props, room: int) -> list[Line]:
    from cuecard.render.terminal.table import table_row

    cells = [Line(spans_of(cell, "strong muted" if row.get("head") else "")) for cell in row["cells"]]
    widths = [max(1, int(col["width"])) for col in row["cols"]]
    if sum(widths) + 2 * (len(widths) - 1) > room:  # They were worked out for a wider viewer.
        widths = widths_by_need(widths, [1] * len(widths), widths, room - 2 * (len(widths) - 1))
    lines = table_row(cells, widths, [col["align"] for col in row["cols"]])
    return [restyle(line, "underline") if row.get("head") and line is lines[-1] else line for line in lines]


def _both_ends(line: Line, width: int) -> Line:
    """A line in one row. Its end often has the verdict, so padding gives way first, and then its middle."""
    if line.width <= width:
        return line
    text = line.text
    gaps = [edge for gap in re.finditer(r"(?<=\S  ) +", text) for edge in gap.span()]
    edges = [0, *gaps, len(text.rstrip())]
    line = join(cut(line.spans, zip(edges[::2], edges[1::2], strict=True)))
    if line.width <= width or width < 16:
        return crop(line, width)
    end = last_cells(line, width // 4)
    return crop(line, width - end.width - 1, "") + ink("…", "muted") + end


def _with_marks(line: Line, words: set[str]) -> Line:
    if not (words := words - {""}):
        return line
    found = re.finditer("|".join(map(re.escape, sorted(words))), line.text)
    edges = [0, *(edge for match in found for edge in match.span()), len(line.text)]
    pieces = cut(line.spans, pairwise(edges))
    return join(restyle(piece, "mark" if index % 2 else "") for index, piece in enumerate(pieces))


def _pairs(items: Sequence[Sequence[Any]]) -> list[tuple[Any, Any]]:
    return [(item[0], item[1]) for item in items if len(item) == 2]


def _one_line(text: str) -> str:
    """Clean text whose characters keep their indexes."""
    shown = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"
    return clean(shown.removesuffix("\r").replace("\n", " "))
