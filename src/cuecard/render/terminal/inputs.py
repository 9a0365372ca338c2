"""Text fields, with their caret."""

from __future__ import annotations

from cuecard.nodes.text import clean
from cuecard.render.symbols import POINTER
from cuecard.render.terminal.cells import breaks, cell_width, clusters, fit
from cuecard.render.terminal.fields import field, tick_box, well_edge
from cuecard.render.terminal.lines import BLANK, GAP, SPACE, Line, crop, ink, join, restyle, styled, wrap
from cuecard.render.terminal.painter import Drawing, Job

_WIDEST = 60
_NUMBER_WIDTH = 16
_LEAST_ROWS = 3
_MOST_ROWS = 8


def draw_input(job: Job) -> Drawing:
    props, state = job.props, job.painter.state
    raw = state.draft if job.focused and state.draft is not None else str(props.get("text", ""))
    # One character for each one typed, so that the caret's index holds.
    text = clean(raw.replace("\r", " ").replace("\t", " "))
    caret = (len(text) if state.caret is None else min(state.caret, len(text))) if job.focused else None
    if props.get("multiline"):
        return field(job, lambda width: _rows(job, text, caret, width - 1), beside=False)
    lead = _other_lead(job, bool(text.strip())) if props.get("role") == "other" else BLANK
    line = text.replace("\n", "↵")
    return field(job, lambda width: [lead + _single(job, line, caret, max(1, width - lead.width))])


def _other_lead(job: Job, answered: bool) -> Line:
    """The box for other text is drawn as the last of the options that it follows."""
    parent, digit = job.branch.parent, job.props.get("digit")
    if parent and parent.children[0].kind == "table":
        mark = tick_box("on" if answered else "off") + SPACE
    else:
        mark = ink("◉ ", "accent") if answered else ink("○ ", "muted")
    lead = (
        ink(POINTER + " " if job.focused else "  ", "strong accent")
        + mark
        + ink(f"{digit}. " if digit else "", "muted")
    )
    return restyle(lead, "", job.hit("focus")) if job.width > 2 * lead.width else BLANK


def _single(job: Job, text: str, caret: int | None, width: int) -> Line:
    numeric = job.props.get("numeric")
    display = styled(job.props.get("display"), "muted")
    if display.text == text or width - display.width - 2 < cell_width(text) + 3:
        display = BLANK
    width -= display.width + 2 * bool(display.width)
    room = min(width, max(_NUMBER_WIDTH if numeric else _WIDEST, cell_width(text) + 2)) - 1
    start = 0
    if caret is not None and (over := cell_width(text[:caret]) + 2 - room) > 0 and cell_width(text) >= room:
        start = min(caret, fit(text, over + 1))
    shown = text[start:] if caret is None else text[start : start + fit(text[start:], room)]
    return join([_row(job, shown, start, caret, room, styled(job.props.get("placeholder"))), display], GAP)


def _rows(job: Job, text: str, caret: int | None, room: int) -> list[Line]:
    if not text:
        hints = wrap(job.props.get("placeholder"), room - 1)[:_LEAST_ROWS]
        hints += [BLANK] * (_LEAST_ROWS - len(hints))
        return [_row(job, "", 0, None if at else caret, room, hint) for at, hint in enumerate(hints)]
    ranges = breaks(text, room - 1)
    current = max(index for index, (start, _) in enumerate(ranges) if start <= (caret or 0))
    top = max(0, current - _MOST_ROWS + 1)
    job.spot = current - top
    lines = []
    for index, (start, stop) in enumerate(ranges[top : top + _MOST_ROWS], top):
        at = min(caret, stop) if caret is not None and index == current else None
        more = "…" if index == top + _MOST_ROWS - 1 < len(ranges) - 1 and at is None else ""
        lines.append(_row(job, text[start:stop] + more, start, at, room))
    return lines + [_row(job, "", len(text), None, room)] * (_LEAST_ROWS - len(lines))


def _row(job: Job, text: str, start: int, caret: int | None, room: int, hint: Line = BLANK) -> Line:
    """One row of a well, which shows the text from index `start`, or `hint` if there is none."""
    style = "well muted" if job.inert else "well"
    end = start + len(text)
    if not text and not start:
        text, style = hint.text, "well muted filler"
    if caret is None:
        line = ink(text, style, job.hit("caret", start))
    else:
        split = caret - start
        under = clusters(text[split : split + 32])[0][0] if split < len(text) else " "
        after = split + len(under)
        line = (
            ink(text[:split], style, job.hit("caret", start))
            + ink(under, "filler caret", job.hit("caret", caret))
            + ink(text[after:], style, job.hit("caret", min(end, start + after)))
        )
    line = crop(line, room) if room > 0 else BLANK
    filler = "well filler" if job.theme.shaded else "well border filler"
    return well_edge(job) + line + ink(" " * (room - line.width), filler, job.hit("caret", end))
