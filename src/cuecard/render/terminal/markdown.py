"""Markdown, in styled lines."""

from __future__ import annotations

import re

from cuecard.nodes.markdown import Fence, Grid, Item, Items, Paragraph, Part, Quote, parse_markdown
from cuecard.nodes.text import plain
from cuecard.render.terminal.blocks import BLANK_ROW, Block, Lines, Stack, edged
from cuecard.render.terminal.code import code_block
from cuecard.render.terminal.fields import tick_box
from cuecard.render.terminal.lines import SPACE, Line, Span, ink, wrap
from cuecard.render.terminal.painter import Drawing, Job
from cuecard.render.terminal.prose import formula

_HEADINGS = {1: "strong accent underline", 2: "strong accent"}
_FENCE = re.compile(r"^ *(```+|~~~+).*", re.MULTILINE)
_LEAST_WIDTH = 8
_LEAST_PIECE = 200
_LONGEST_PIECE = 1200
_PIECES_A_STACK = 32


def draw_md(job: Job) -> Drawing:
    text = str(job.props.get("text", ""))
    if job.preview:
        return job.kept(job.tone(), _Arriving).update(job, text)
    return _drawn(job, parse_markdown(text), job.width)


class _Arriving:
    """Markdown that is still growing, parsed a piece at a time. It is parsed as a whole once it is live."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self.finished = ""
        self.fence = ""
        """The line that opened the code in which the finished text ends, if it does."""
        self.stacks: list[Block] = []
        self.pieces: list[Block] = []

    def update(self, job: Job, text: str) -> Block:
        if not text.startswith(self.finished):
            self._start()
        done = len(self.finished)
        while length := self._piece_length(text[done : done + _LONGEST_PIECE]):
            piece = text[done : done + length]
            self.pieces.append(self._draw(job, piece))
            self.fence = _open_fence(self.fence + piece)
            if piece.endswith("\n\n") and not self.fence:
                self.pieces.append(BLANK_ROW)
            if len(self.pieces) >= _PIECES_A_STACK:
                self.stacks.append(Stack(self.pieces))
                self.pieces = []
            done += length
        if done > len(self.finished):
            self.finished = text[:done]
        return Stack([*self.stacks, *self.pieces, self._draw(job, text[done:])])

    def _draw(self, job: Job, piece: str) -> Block:
        return _drawn(job, parse_markdown(self.fence + piece), job.width)

    def _piece_length(self, ahead: str) -> int:
        """Where to cut: between blocks if possible, else at a line or a word. 0 while there is no need."""
        gap = ahead.find("\n\n", _LEAST_PIECE)
        if gap >= 0 and gap + 2 < len(ahead):
            return gap + 2
        if len(ahead) < _LONGEST_PIECE:
            return 0
        return max(0, ahead.rfind("\n", _LEAST_PIECE) + 1 or ahead.rfind(" ", _LEAST_PIECE) + 1) or len(ahead)


def _open_fence(text: str) -> str:
    opener = None
    for found in _FENCE.finditer(text):
        if opener is None:
            opener = found
        elif found[1].startswith(opener[1]) and found[0].strip() == found[1]:
            opener = None
    return opener[0].strip()[:80] + "\n" if opener else ""


def _drawn(job: Job, parts: list[Part], width: int, spaced: bool = True) -> Block:
    blocks: list[Block] = []
    for index, part in enumerate(parts):
        before = parts[index - 1]
        if index and spaced and not (isinstance(before, Paragraph) and before.level):
            blocks.append(BLANK_ROW)
        blocks.append(_part(job, part, width))
    return Stack(blocks)


def _part(job: Job, part: Part, width: int) -> Block:
    match part:
        case Paragraph(spans, level):
            return Lines(wrap(spans, width, _HEADINGS.get(level, "strong") if level else job.tone()))
        case Fence(code, "math"):
            return Lines(formula(code, width, display=True))
        case Fence(code, "mermaid") if not job.preview:
            from cuecard.render.terminal.mermaid import diagram_block

            return diagram_block(job, code, width)
        case Fence(code, lang):
            return code_block(job, code, lang, width)
        case Quote(parts, tone):
            return _quote(job, parts, tone, width)
        case Items(items):
            widest = len(items[-1].label)
            return Stack([_item(job, item, _bullet(item, widest), width) for item in items])
        case Grid(rows, aligns):
            cols = [
                {"head": plain(head), "align": align} for head, align in zip(rows[0], aligns, strict=True)
            ]
            return job.painter.aside(
                "table",
                {"head": True, "cols": cols, "rows": [{"cells": row} for row in rows[1:]], "empty": ""},
                width,
            )
    return Lines([ink("─" * width, "border")])


def _quote(job: Job, parts: list[Part], tone: str, width: int) -> Block:
    if width < _LEAST_WIDTH:
        return _drawn(job, parts, width)
    title = parts[:1] if tone else []
    inside = Stack([_drawn(job, title, width - 2), _drawn(job, parts[len(title) :], width - 2)])
    return edged(inside, Span("▎ ", tone or "border"), width - 2)


def _bullet(item: Item, widest: int) -> Line:
    label = ink(f"{item.label:>{widest}} " if item.label else "• ", "accent")
    if item.done is None:
        return label
    box = tick_box("on" if item.done else "off") + SPACE
    return label + box if item.label else box


def _item(job: Job, item: Item, bullet: Line, width: int) -> Block:
    parts = item.parts
    if width - bullet.width < _LEAST_WIDTH:
        return _drawn(job, parts, width, spaced=False)
    lines = _drawn(job, parts, width - bullet.width, spaced=False).rows()
    indent = ink(" " * bullet.width)
    return Lines([(indent if index else bullet) + line for index, line in enumerate(lines)] or [bullet])
