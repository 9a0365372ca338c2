"""Buttons, tabs, and the fields that are picked or slid. Focus always shows in the characters, too."""

from __future__ import annotations

from cuecard.render.charts import number
from cuecard.render.readings import option_description, option_digit, sent_text, slider_text, value_text
from cuecard.render.symbols import POINTER
from cuecard.render.terminal.fields import field, label_style, notes, tick_box, well_edge
from cuecard.render.terminal.lines import (
    BLANK,
    SPACE,
    Line,
    Span,
    crop,
    hang,
    ink,
    pad,
    restyle,
    styled,
    wrap,
)
from cuecard.render.terminal.marks import packed
from cuecard.render.terminal.painter import Drawing, Job

WIDEST_TILE = 4
_MENU_ROWS = 7
_LONGEST_TRACK = 48
_FILLS = {"primary": "accent", "danger": "error"}


def draw_button(job: Job) -> Drawing:
    if is_tile(job):
        return [tile(job, styled(job.props.get("text")), job.tone("muted" if job.inert else ""))]
    return button(job, styled(job.props.get("text")), job.props.get("variant", "default"))


def is_tile(job: Job) -> bool:
    return job.fill and not job.branch.children and job.width <= WIDEST_TILE + 2


def tile(job: Job, text: Line, style: str) -> Line:
    """A square of a board."""
    text = text if text.width else ink("·", "border")
    if job.focused and text.width + 2 <= job.width:
        text = ink("▸") + pad(text, job.width - 2, "center") + ink("◂")
    style += " reverse" if job.focused else " cursor" if job.hovered else ""
    hit = job.hit("press") if job.props.get("pressable") else None
    return restyle(pad(crop(text, job.width, ""), job.width, "center"), style, hit)


def button(job: Job, label: Line, variant: str) -> list[Line]:
    acts = bool(job.props.get("pressable")) and not job.inert
    sent = job.props.get("sent")
    if sent:
        label += ink(f" {sent_text(job.props)}")
    if variant == "link":
        label = restyle(label, "underline") + ink(" ↗")
    if not acts or sent:
        style, edges = "success" if sent else "muted", "()"
    elif variant == "link":
        style, edges = "accent", "  "
    elif job.theme.colors >= 256 and variant != "quiet":
        style, edges = f"on:{_FILLS.get(variant) or job.tone('neutral')}", "  "
    else:
        style, edges = _FILLS.get(variant) or job.tone(), "[]"
    if variant == "primary" and acts:
        style += " strong"
    # Without colour, brackets alone are too little to tell that a button is off.
    inside = "--" if job.props.get("disabled") and not job.theme.colors else "  "
    if job.focused and job.inert:
        style, edges, inside = "muted", "▸◂", "()"
    elif job.focused:
        lit = "on:error" if variant == "danger" else "on:accent"
        style, edges = f"{lit if acts and not sent else 'on:neutral'} strong", "▸◂"
    elif job.hovered:
        label = restyle(label, "underline")
    room = job.width - 4
    if room < 1:
        return [tile(job, label, style)]
    rows = wrap(label, room)
    cells = room if job.fill else max(row.width for row in rows)
    left, right = ink(edges[0] + inside[0]), ink(inside[1] + edges[1])
    hit = job.hit("press") if acts else None
    return [restyle(left + pad(row, cells, "center") + right, style, hit) for row in rows]


def draw_tabs(job: Job) -> Drawing:
    items = job.props.get("items", [])
    active = next((at for at, item in enumerate(items) if item.get("id") == job.props.get("active")), None)
    labels = [crop(styled(item.get("label")), max(1, job.width - 6)) for item in items]
    widths = [label.width + 3 for label in labels]
    first = last = active or 0
    room = job.width + 1 - (4 if sum(widths) > job.width + 1 else 0)
    while first > 0 and sum(widths[first - 1 : last + 1]) <= room:
        first -= 1
    while last < len(items) - 1 and sum(widths[first : last + 2]) <= room:
        last += 1
    strip = ink("‹ ", "muted", job.hit("select", items[first - 1].get("id"))) if first else BLANK
    rule = ink("─" * strip.width, "border")
    for index, label in enumerate(labels[first : last + 1], first):
        chosen, hit = index == active, job.hit("select", items[index].get("id"))
        lit = job.focused and index == (active or 0)
        style = "on:accent strong" if lit else "accent strong" if chosen else "muted"
        tab = restyle(ink("▸" if lit else " ") + label + ink("◂" if lit else " "), style, hit)
        strip += (SPACE if index > first else BLANK) + tab
        rule += ink("─" * (index > first), "border")
        rule += ink(("━" if chosen else "─") * tab.width, "accent" if chosen else "border", hit)
    if last < len(items) - 1:
        strip += ink(" ›", "muted", job.hit("select", items[last + 1].get("id")))
    return [strip, rule + ink("─" * (job.width - rule.width), "border")]


def draw_checkbox(job: Job) -> Drawing:
    checked = bool(job.props.get("checked"))
    if job.props.get("variant") == "switch":
        lead = ink("━━●", "success") if checked else ink("○──", "muted")
        lead += ink("◂" if job.focused else " ", "strong accent")
    else:
        lead = tick_box("on" if checked else "off", job.focused) + SPACE
    lines = hang(lead, job.props.get("label"), job.width, label_style(job))
    hit = job.hit("change", not checked)
    return [restyle(line, "", hit) for line in lines] + notes(job, ink(" " * lead.width))


def draw_select(job: Job) -> Drawing:
    options = job.props.get("options", [])
    value = job.props.get("value")
    chosen = options.index(value) if value in options else None
    option = job.painter.state.option
    current = (chosen or 0 if option is None else option) if job.focused else None
    variant = job.props.get("variant", "menu")
    if variant == "radio":
        return field(
            job, lambda width: _radio(job, range(len(options)), chosen, current, width), beside=False
        )
    if variant == "segmented":
        segments = [_segment(job, at, at == chosen, at == current) for at in range(len(options))]
        about = "" if chosen is None else option_description(job.props, chosen)
        return field(
            job,
            lambda width: (
                (packed(segments, width, 0) or [BLANK]) + (wrap(about, width, "muted") if about else [])
            ),
            wants=sum(segment.width for segment in segments),
        )
    return field(job, lambda width: _menu(job, chosen, current, width))


def _radio(job: Job, shown: range, chosen: int | None, current: int | None, width: int) -> list[Line]:
    lines: list[Line] = []
    for index in shown:
        option = job.props["options"][index]
        if index == current:
            job.spot = len(lines)
        lead = ink(POINTER + " " if index == current else "  ", "strong accent")
        lead += ink("◉ ", "accent") if index == chosen else ink("○ ", "muted")
        lead += ink(option_digit(job.props, index), "muted")
        style = "muted" if job.inert else "accent" if index == current else ""
        rows = hang(lead, option, width, f"{style} strong" if index == chosen else style)
        if description := option_description(job.props, index):
            rows += hang(ink(" " * lead.width), description, width, "muted")
        lines += [restyle(row, "", job.hit("change", option)) for row in rows]
    return lines or [ink(POINTER if job.focused else "–", "muted")]


def _segment(job: Job, index: int, chosen: bool, current: bool) -> Line:
    option = job.props["options"][index]
    edges = "▸◂" if current else "[]" if chosen and job.theme.colors < 256 else "  "
    if chosen:
        style = "on:neutral" if job.inert else "on:accent strong"
    else:
        style = "well" if job.theme.shaded else "" if current else "muted"
    return restyle(
        ink(edges[0]) + styled(option_digit(job.props, index) + option) + ink(edges[1]),
        style,
        job.hit("change", option),
    )


def _menu(job: Job, chosen: int | None, current: int | None, width: int) -> list[Line]:
    options = job.props.get("options", [])
    opened = job.focused and job.painter.state.menu
    shown = styled(job.props.get("value"))
    widest = max([12, shown.width, *(styled(option).width for option in options[:200])])
    text = pad(shown if shown.width else ink("Choose…", "muted"), min(widest, width - 4))
    closed = well_edge(job) + restyle(
        text + ink(" ▴ " if opened else " ▾ ", "muted"), "well", job.hit("menu")
    )
    if not opened:
        return [closed]
    first = max(0, min(max(current or 0, 0) - _MENU_ROWS // 2, len(options) - _MENU_ROWS))
    rows = _radio(job, range(first, min(len(options), first + _MENU_ROWS)), chosen, current, width)
    if isinstance(job.spot, int):
        job.spot += 1
    if len(options) > _MENU_ROWS:
        rows.append(ink(f"  {(current or 0) + 1:,} of {len(options):,}", "muted"))
    return [closed, *rows]


def draw_slider(job: Job) -> Drawing:
    props = job.props
    low = number(props.get("min")) or 0.0
    high = number(props.get("max"))
    high = low + 100 if high is None else max(low, high)
    value, step = number(props.get("value", low)) or 0.0, abs(number(props.get("step")) or 1.0)
    reading = styled(slider_text(props), "muted" if job.inert else "strong")
    if job.focused and job.painter.state.draft is not None:
        reading = styled(job.painter.state.draft, "well") + ink(" ", "caret")
    reading = ink(" ‹ ", "accent") + reading + ink(" ›", "accent") if job.focused else ink("   ") + reading
    # Room for any value, so that the track keeps its length while the knob moves.
    after = max(12, len(value_text(high)) + 8, len(value_text(low)) + 8, reading.width)

    def track(width: int) -> list[Line]:
        cells = max(3, min(_LONGEST_TRACK, width - after))
        knob = round(min(1, max(0, (value - low) / (high - low))) * (cells - 1)) if high > low else 0
        tone = "muted" if job.inert else job.tone("accent")
        spans = []
        for cell in range(cells):
            stop = low + round((high - low) * cell / (cells - 1) / step, 0) * step
            hit = job.hit("change", high if cell == cells - 1 else min(high, float(f"{stop:.12g}")))
            if cell == knob:
                spans.append(Span("◉" if job.focused else "●", f"strong {tone}", job.hit("focus")))
            else:
                spans.append(Span("━", tone, hit) if cell < knob else Span("─", "border", hit))
        return [Line(spans, cells) + reading]

    return field(job, track)
