"""Progress bars and meters."""

from __future__ import annotations

from cuecard.nodes.formats import format_number
from cuecard.render.readings import block_count, blocks_lit, level, level_text
from cuecard.render.symbols import TONE_MARKS
from cuecard.render.terminal.layout import label_room
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, ink, join, pad, styled, wrap
from cuecard.render.terminal.marks import from_cells, packed, series_fill, series_style, split_cells, swatch
from cuecard.render.terminal.painter import Drawing, Job, tone_of

_LEAST_BAR = 10
_LONGEST_BAR = 60


def draw_meter(job: Job) -> Drawing:
    props = job.props
    label, reading = styled(props.get("label")), styled(level_text(props), "muted")
    if not job.theme.colors and job.tone() in ("success", "warning", "error"):
        reading = join([ink(TONE_MARKS[job.tone()]), reading], SPACE)
    column = max(job.column, label.width)
    lead = pad(label, column + 2) if column else BLANK
    # Neighbours' bars come out the same length unless a reading is unusually long.
    after = max(reading.width + 2, min(18, job.width // 4)) if reading.width else 0
    if props.get("style") == "ring":
        lines = wrap(
            lead + ink("○◔◑◕●"[round(level(props.get("value")) * 4)], job.tone("accent")) + GAP + reading,
            job.width,
        )
    elif label.width <= label_room(job.width) and job.width - lead.width - after >= _LEAST_BAR:
        lines = [lead + join([_bar(job, min(_LONGEST_BAR, job.width - lead.width - after)), reading], GAP)]
    else:
        heading = join([label, reading], GAP)
        lines = [
            *(wrap(heading, job.width) if heading.width else ()),
            _bar(job, min(_LONGEST_BAR, job.width)),
        ]
    indent = ink(" " * lead.width if len(lines) == 1 else "")
    return lines + [indent + line for line in packed(_legend(job), job.width - indent.width)]


draw_progress = draw_meter


def _bar(job: Job, width: int) -> Line:
    props, tone = job.props, job.tone("accent")
    value = level(props.get("value"))
    cells = [("━" if job.theme.shaded else "─", "border")] * width
    if props.get("style") == "blocks":
        steps = block_count(props)
        gap = " " if 2 * steps <= width else ""
        filled = blocks_lit(props)
        return ink(("●" + gap) * filled, tone) + ink(gap.join("○" * (steps - filled)), "border")
    if parts := props.get("parts"):
        filled_cells = [
            (
                "━" if job.theme.colors else series_fill(job.theme, index),
                tone_of(parts[index], series_style(index)),
            )
            for index, count in enumerate(split_cells([level(part.get("value")) for part in parts], width))
            for _ in range(count)
        ]
        cells[: len(filled_cells)] = filled_cells
    elif props.get("style") == "gauge":
        cells = [("├", "border"), *[("─", "border")] * (width - 2), ("┤", "border")]
        for quarter in (1, 2, 3):
            cells[round(quarter / 4 * (width - 1))] = ("┼", "border")
        cells[round(value * (width - 1))] = ("◆", f"strong {tone}")
    elif "value" in props:
        whole, half = divmod(max(int(value * width * 2), value > 0), 2)
        cells[: whole + half] = [("━", tone)] * whole + [("╸", tone)] * half
    elif job.branch.kind == "progress" and not job.inert:
        start = int(job.now() * 20) % (width + 8) - 8
        cells = [("━", tone) if start <= at < start + 8 else cell for at, cell in enumerate(cells)]
    for mark in props.get("marks", ()):
        cells[round(level(mark.get("at")) * (width - 1))] = ("┃", tone_of(mark))
    return from_cells(cells)


def _legend(job: Job) -> list[Line]:
    entries = [
        swatch(job.theme, index, tone_of(part))
        + styled(f" {part['label']} ")
        + ink(format_number(level(part.get("value")) * 100, "percent"), "muted")
        for index, part in enumerate(job.props.get("parts", ()))
        if part.get("label")
    ]
    marks = job.props.get("marks", ())
    return entries + [ink("┃ ", tone_of(m)) + styled(m["title"], "muted") for m in marks if m.get("title")]
