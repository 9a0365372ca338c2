"""Highlighted code and terminal output."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from cuecard.nodes import Branch
from cuecard.nodes.sanitise.ansi import Color, Look, ansi_runs
from cuecard.nodes.text import clean
from cuecard.render.highlight import Run, highlight
from cuecard.render.html.markup import SLOT, Drawing, Pen, escape, flag, opening, tone

Ranges = Sequence[Sequence[int]]

_WEIGHTS = {
    "bold": "font-weight:600",
    "dim": "opacity:.75",
    "italic": "font-style:italic",
    "underline": "text-decoration:underline",
    "strike": "text-decoration:line-through",
}


def highlighted_lines(lines: Sequence[str], lang: str | None, words: Sequence[Ranges] = ()) -> list[str]:
    """The markup of each line. `words` holds the ranges to mark in each."""
    runs = highlight(
        clean("\n".join(line.removesuffix("\r").replace("\n", " ") for line in lines)), lang or None
    )
    marks = words or [()] * len(lines)
    return [
        _marked(line, ranges) if ranges else _line(line) for line, ranges in zip(runs, marks, strict=False)
    ]


def _line(runs: Sequence[Run]) -> str:
    return "".join(
        f'<span class="cc-{name}-token">{escape(text)}</span>' if name else escape(text)
        for text, name in runs
    )


def _marked(runs: Sequence[Run], ranges: Ranges) -> str:
    edges = [0, *(int(edge) for pair in sorted(map(tuple, ranges)) for edge in pair[:2])]
    edges.append(sum(len(text) for text, _ in runs))
    pieces = []
    for index, (start, end) in enumerate(pairwise(edges)):
        inside, at = [], 0
        for text, name in runs:
            if piece := text[max(start - at, 0) : max(end - at, 0)]:
                inside.append((piece, name))
            at += len(text)
        pieces.append(f"<mark>{_line(inside)}</mark>" if index % 2 else _line(inside))
    return "".join(pieces)


def code(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    text, lang = props.get("text", ""), props.get("lang") or props.get("path")
    # While code arrives, its finished lines keep the colours that they had without what followed.
    done_text, done = pen.memo if pen.arriving and pen.memo and text.startswith(pen.memo[0]) else ("", [])
    fresh = highlighted_lines(text[len(done_text) :].split("\n"), lang)
    lines = done + [f"<div>{line}</div>" for line in fresh]
    pen.sketched = pen.arriving
    pen.memo = (text[: text.rfind("\n") + 1], lines[:-1]) if pen.sketched else None
    if len(lines) > 1 and not fresh[-1]:
        lines.pop()
    start = int(props.get("start", 1))
    for mark in props.get("marks", ()):
        if 0 <= (index := int(mark["line"]) - start) < len(lines) and lines[index].startswith("<div>"):
            lines[index] = f'<div class="cc-marked"{tone(mark.get("tone"))}>{lines[index][5:]}'
    classes = flag("numbered", props.get("numbers")) + flag("wrap", props.get("wrap"))
    style = (
        f"--cc-digits:{len(str(start + len(lines)))};--cc-start:{start - 1};" if props.get("numbers") else ""
    )
    name = f'<div class="cc-path">{escape(props["path"])}</div>' if props.get("path") else ""
    return Drawing(
        f'{opening(node, pen, "div", classes, style=style)}{name}<div class="cc-source"{SLOT}>',
        lines,
        "</div></div>",
    )


def ansi(node: Branch, pen: Pen) -> Drawing:
    return Drawing(opening(node, pen, more=SLOT), coloured(node.props.get("text", "")), "</div>")


def coloured(output: str) -> str:
    """A program's output in its own colours."""
    return "".join(
        f'<span style="{style}">{escape(text)}</span>' if (style := _style(look)) else escape(text)
        for text, look in ansi_runs(output)
    )


def _style(look: Look) -> str:
    ink, paper = _color(look.color), _color(look.background)
    if look.inverse:
        ink, paper = paper or "var(--card)", ink or "var(--t1)"
    rules = [rule for name, rule in _WEIGHTS.items() if getattr(look, name)]
    return ";".join(
        rules + [f"{name}:{value}" for name, value in (("color", ink), ("background", paper)) if value]
    )


def _color(color: Color) -> str:
    if not isinstance(color, int):
        return color or ""
    if color < 16:
        return f"var(--ansi{color % 8})"
    from rich.color import Color as Indexed

    return Indexed.from_ansi(color).get_truecolor().hex
