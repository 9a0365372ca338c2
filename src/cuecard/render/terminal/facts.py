"""Names with their values: lists of facts, steps and headline numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cuecard.nodes.formats import format_number
from cuecard.render.charts import number
from cuecard.render.readings import EFFORTS, rate_text, sent_text
from cuecard.render.symbols import TONE_MARKS, icon
from cuecard.render.terminal.lines import (
    BLANK,
    GAP,
    SPACE,
    Line,
    hang,
    ink,
    join,
    pad,
    restyle,
    spread,
    styled,
    wrap,
)
from cuecard.render.terminal.marks import sparkline
from cuecard.render.terminal.painter import Drawing, Job
from cuecard.render.terminal.prose import key_caps

_STEPS = {
    "done": ("✓", "success", ""),
    "current": ("●", "accent", "strong"),
    "pending": ("○", "muted", ""),
    "failed": ("✗", "error", "error"),
    "dropped": ("⊘", "muted", "muted strike"),
}


def named_values(pairs: Sequence[tuple[Any, Any]], width: int) -> list[Line]:
    """Values in a column behind their names. A name that is too long for it takes its own line."""
    names = [styled(name, "muted") for name, _ in pairs]
    column = max((name.width for name in names if name.width <= width * 2 // 5), default=0)
    lines = []
    for name, (_, value) in zip(names, pairs, strict=True):
        if name.width > column:
            lines += wrap(name, width)
            name = BLANK
        lines += hang(pad(name, column + 2), value, width)
    return lines


def draw_kv(job: Job) -> Drawing:
    pairs = [(item.get("k"), item.get("v")) for item in job.props.get("items", ())]
    if job.props.get("layout") != "inline" or not pairs:
        return named_values(pairs, job.width)
    facts = (join([styled(name, "muted"), styled(value)], SPACE) for name, value in pairs)
    return wrap(join(facts, ink(" · ", "border")), job.width)


def draw_item(job: Job) -> Drawing:
    props, tone = job.props, job.tone()
    acts = bool(props.get("pressable"))
    marks = []
    if props.get("dot"):
        marks.append(ink("●" if job.theme.colors else TONE_MARKS.get(tone, "●"), tone or "muted"))
    if props.get("icon"):
        marks.append(ink(icon(props["icon"]), tone or "muted"))
    lead = join(marks, SPACE) + SPACE if marks else BLANK
    style = "muted" if props.get("disabled") else "" if marks else tone
    label = join([styled(props.get("label"), style), styled(props.get("detail"), "muted")], GAP)
    # Focus shows at the end, where it moves nothing.
    arrow = ink("◂", "strong accent") if job.focused else ink("›", "accent") if acts else BLANK
    ending = join([ink(sent_text(props), "success") if props.get("sent") else BLANK, arrow], SPACE)
    value = styled(props.get("value"), "muted" if props.get("dot") else "")
    right = join([value, key_caps(job, props.get("hint", [])), ending], SPACE)
    if right.width <= job.width // 2 or lead.width + label.width + right.width + 2 <= job.width:
        lines = hang(lead, label, job.width - right.width - 2 * bool(right.width))
        lines[0] = spread(lines[0], right, job.width)
    else:
        lines = hang(lead, label, job.width) + hang(GAP, right, job.width)
    if not acts:
        return lines
    style = "cursor" if job.focused or job.hovered else ""
    return [restyle(pad(line, job.width), style, job.hit("press")) for line in lines]


def draw_steps(job: Job) -> Drawing:
    lines = wrap(job.props["label"], job.width, "strong") if job.props.get("label") else []
    items = job.props.get("items", ())
    for index, item in enumerate(items):
        symbol, tone, style = _STEPS.get(item.get("state"), _STEPS["pending"])
        lead, title = ink(symbol + " ", tone), styled(item.get("title"), style)
        detail = styled(item.get("detail"), "muted")
        if lead.width + title.width + detail.width + 2 <= job.width:
            lines.append(lead + join([title, detail], GAP))
            continue
        first, *rest = wrap(title, job.width - 2)
        rest += wrap(detail, job.width - 2) if detail.width else []
        rail = ink("│ ", "border") if index < len(items) - 1 else GAP
        lines += [lead + first, *(rail + line for line in rest)]
    return lines


def draw_stat(job: Job) -> Drawing:
    props, width = job.props, job.width
    value = styled(props.get("value"), f"strong {job.tone()}")
    change, tone = BLANK, "accent"
    if (delta := number(props.get("delta"))) is not None:
        good = (delta > 0) != bool(props.get("inverse"))
        tone = "muted" if not delta else "success" if good else "error"
        arrow = "▲" if delta > 0 else "▼" if delta else "="
        verdict = "" if job.theme.colors or not delta else " " + TONE_MARKS[tone]
        change = ink(f"{arrow} {format_number(abs(delta), 'percent')}{verdict}", tone)
    lines = wrap(props["label"], width, "muted") if props.get("label") else []
    together = value.width + change.width + 2 <= width or not change.width
    lines += wrap(join([value, change], GAP), width) if together else [*wrap(value, width), change]
    if props.get("detail"):
        lines += wrap(props["detail"], width, "muted")
    if trend := [number(point) for point in props.get("trend", ())]:
        lines.append(ink(sparkline(trend, min(width, 24)), tone))
    return lines


def draw_rate(job: Job) -> Drawing:
    return wrap(rate_text(job.props), job.width, job.tone())


def draw_effort(job: Job) -> Drawing:
    level = job.props.get("level", "off")
    count = EFFORTS.index(level)
    return [ink("▰" * count, job.tone("accent")) + ink("▱" * (6 - count), "border") + ink(" " + level)]
