"""What tables and listings share: a label above a page of rows, and where that page lies below it."""

from __future__ import annotations

from typing import Any

from cuecard.render.readings import page_text
from cuecard.render.symbols import POINTER
from cuecard.render.terminal.fields import label_style
from cuecard.render.terminal.lines import (
    BLANK,
    SPACE,
    Line,
    crop,
    hang,
    ink,
    join,
    restyle,
    spread,
    styled,
    wrap,
)
from cuecard.render.terminal.painter import Job


def operable(job: Job) -> bool:
    return bool(job.props.get("focusable"))


def pointer(job: Job, here: bool) -> Line:
    """The margin of a row, which marks the cursor's."""
    if not operable(job):
        return BLANK
    return ink(POINTER + " " if here and job.focused else "  ", "strong accent")


def _title(job: Job) -> Line:
    """A rule with a detail's name and its place, which saves the line of a status."""
    place = page_text(job.props)
    end = ink(f" {place} ", "muted") + ink("──", "border") if place and job.width > 40 else BLANK
    name = crop(styled(job.props.get("label"), "muted"), job.width - end.width - 6)
    start = ink("── ", "border") + name + SPACE if name.width else BLANK
    return start + ink("─" * (job.width - start.width - end.width), "border") + end


def _on_one_line(status: Any, width: int) -> Line:
    """A page of a set height has one line for its status, where the quietest parts give way to warnings."""
    parts = status[::2] if isinstance(status, list) else [{"t": status or ""}]
    for quiet in (None, "muted", "success", "error"):
        parts = [part for part in parts if quiet is None or part.get("s") != quiet]
        line = join((styled([part], "muted") for part in parts), ink(" · ", "muted"))
        if line.width <= width:
            break
    return crop(line, width)


def page(job: Job, head: list[Line], rows: list[Line], cursor: int, place: str = "") -> list[Line]:
    """A whole paged node. `cursor` is the line of `rows` that is in hand; `place` adds to the page's own."""
    props = job.props
    if props.get("role") == "detail":
        lines = [_title(job), *(rows or wrap(props.get("empty", ""), job.width, "muted"))]
        return [restyle(line, "", job.hit("scroll", 0)) for line in lines]
    lines = wrap(props["label"], job.width, label_style(job)) if props.get("label") else []
    lines += head
    job.spot = len(lines) + cursor
    lines += rows or hang(pointer(job, True), props.get("empty", "No rows"), job.width, "muted")
    status = styled(props.get("status"), "muted")
    where = join([ink(place, "muted"), ink(page_text(props), "muted")], ink(" · ", "muted"))
    margin = pointer(job, False)
    if margin.width + status.width + where.width + 2 > job.width and "height" in props:
        status, where = _on_one_line(props.get("status"), job.width - margin.width), BLANK
    elif margin.width + status.width + where.width + 2 > job.width and status.width:
        lines += hang(margin, status, job.width)
        status = BLANK
    if status.width or where.width:
        lines.append(spread(margin + status, where, job.width) if status.width else margin + where)
    hit = job.hit("focus") if operable(job) else None
    return [restyle(line, "", hit) for line in lines]
