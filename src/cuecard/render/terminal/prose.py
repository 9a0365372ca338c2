"""Paragraphs, callouts and small marks."""

from __future__ import annotations

from cuecard.render.symbols import TONE_MARKS, icon
from cuecard.render.terminal.blocks import Lazy
from cuecard.render.terminal.lines import (
    BLANK,
    GAP,
    SPACE,
    Line,
    Span,
    crop,
    hang,
    ink,
    join,
    last_cells,
    readable,
    spans_of,
    styled,
    wrap,
)
from cuecard.render.terminal.memo import GrowingText
from cuecard.render.terminal.painter import PREVIEW_CHARACTERS, Drawing, Job

_LONG = 400
_ENDLESS = 1 << 30
_RUN_STYLES = {
    "bold": "strong",
    "dim": "faint",
    "italic": "em",
    "underline": "underline",
    "inverse": "reverse",
    "strike": "strike",
}


def draw_text(job: Job) -> Drawing:
    props, width, style = job.props, job.width, job.tone()
    value = props.get("spans") or props.get("text")
    if not value and value != 0:
        return []
    words, most = props.get("wrap") != "char", int(props.get("lines", 0))
    if isinstance(value, str) and len(value) > _LONG and not most and props.get("wrap") != "none":
        text = job.kept(words, lambda: GrowingText(width, words))
        text.update(value)
        return Lazy(len(text.rows), width, lambda index: ink(text.rows[index], style))
    if job.preview and isinstance(value, list):
        value = [span | {"t": span.get("t", "")[:PREVIEW_CHARACTERS]} for span in value[:_LONG]]
    if props.get("wrap") == "none" or most == 1:
        whole = [styled(value, style)] if most == 1 else wrap(value, _ENDLESS, style)
        lines = [_truncate(line, width, props.get("truncate")) for line in whole]
    else:
        lines = wrap(value, width, style, words)
    if 0 < most < len(lines):
        return [*lines[: most - 1], crop(lines[most - 1], width - 1, "") + ink("…", style)]
    return lines


def _truncate(line: Line, width: int, where: str | None) -> Line:
    if line.width <= width or where not in ("start", "middle"):
        return crop(line, width)
    start = crop(line, (width - 1) // 2 if where == "middle" else 0, "")
    return start + ink("…", "muted") + last_cells(line, width - 1 - start.width)


def coloured_spans(output: str) -> list[Span]:
    """A program's output in its own colours."""
    from cuecard.nodes.sanitise.ansi import ansi_runs

    spans = []
    for text, look in ansi_runs(output):
        tokens = [token for name, token in _RUN_STYLES.items() if getattr(look, name)]
        tokens += [] if look.color is None else [str(look.color)]
        tokens += [] if look.background is None else [f"on:{look.background}"]
        spans.append(Span(readable(text), " ".join(tokens)))
    return spans


def draw_ansi(job: Job) -> Drawing:
    spans = coloured_spans(job.props.get("text", "").removesuffix("\n"))
    return wrap(Line(spans), job.width, words=False) if spans else []


def draw_math(job: Job) -> Drawing:
    return formula(job.props.get("text", ""), job.width, bool(job.props.get("display")), job.tone())


def formula(tex: str, width: int, display: bool, style: str = "") -> list[Line]:
    """A formula over several rows if it is for `display` and fits, else as running text."""
    from cuecard.render.tex import display_math, inline_math

    rows = [styled(row, style) for row in (display_math(tex) if display else ())]
    widest = max((row.width for row in rows), default=width + 1)
    if widest > width:
        return wrap(inline_math(tex), width, style) if tex.strip() else []
    return [GAP + row for row in rows] if widest + 2 <= width else rows


def draw_notice(job: Job) -> Drawing:
    tone = job.tone("muted")
    mark = ink(TONE_MARKS.get(job.tone(), "●") + " ", f"strong {tone}")
    head, text = job.props.get("head"), job.props.get("text")
    lines = hang(mark, head or text, job.width - 2, f"strong {job.tone()}" if head else "")
    if head and text:
        lines += hang(GAP, text, job.width - 2)
    return [ink("▎ ", tone) + line for line in lines]


def draw_rule(job: Job) -> Drawing:
    label = crop(styled(job.props.get("label"), job.tone("muted")), job.width - 6)
    start = ink("── ", "border") + label + SPACE if label.width else BLANK
    return [start + ink("─" * (job.width - start.width), job.tone("border"))]


def draw_spacer(job: Job) -> Drawing:
    return [] if job.props.get("size") in ("none", "xs") else [BLANK]


def draw_skeleton(job: Job) -> Drawing:
    return [ink("░" * min(job.width, 24), "border")]


def draw_badge(job: Job) -> Drawing:
    text = crop(styled(job.props.get("text")), job.width - 2).text
    if job.theme.colors:
        return [ink(f" {text} ", f"on:{job.tone('neutral')}")]
    mark = TONE_MARKS.get(job.tone())
    return [ink(f"({mark} {text})" if mark else f"({text})")]


def key_caps(job: Job, keys: list[str]) -> Line:
    if job.theme.colors >= 256:
        return join((Line(spans_of(f" {styled(key).text} ", "on:neutral")) for key in keys), SPACE)
    return join((styled(f"‹{key}›") for key in keys), SPACE)


def draw_kbd(job: Job) -> Drawing:
    return wrap(key_caps(job, job.props.get("keys", [])), job.width)


def draw_icon(job: Job) -> Drawing:
    return [ink(icon(job.props.get("name", "")), job.tone())]
