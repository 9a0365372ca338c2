"""What all fields share: a label beside or above the control, and a hint under it."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.render.terminal.layout import ABOVE, label_room
from cuecard.render.terminal.lines import BLANK, Line, hang, ink, pad, restyle, styled, wrap
from cuecard.render.terminal.painter import Job


def label_style(job: Job) -> str:
    return "strong accent" if job.focused else "muted" if job.inert or job.props.get("role") == "note" else ""


def field(
    job: Job, control: Callable[[int], list[Line]], *, beside: bool = True, wants: int = 0
) -> list[Line]:
    """A labelled control. `control` draws at a width, and may set `job.spot` to one of its own rows.

    The label stands `beside` it only if that leaves the width that it `wants`.
    """
    label = styled(job.props.get("label"), label_style(job), job.hit("focus"))
    column, beside = max(job.column, label.width) + 2, beside and job.column != ABOVE
    above: list[Line] = []
    if not label.width:
        column = 0
    elif not beside or label.width > max(job.column, label_room(job.width)) or job.width - column < wants:
        above, column = wrap(label, job.width), 0
    indent = ink(" " * column)
    rows = control(job.width - column)
    lines = above + [(indent if index else pad(label, column)) + row for index, row in enumerate(rows)]
    if isinstance(job.spot, int):
        job.spot += len(above)
    return lines + notes(job, indent)


def notes(job: Job, indent: Line = BLANK) -> list[Line]:
    """A field's error, or else its hint."""
    if job.props.get("error"):
        lines = hang(indent + ink("✗ ", "error"), job.props["error"], job.width, "error")
    else:
        lines = hang(indent, job.props["hint"], job.width, "muted") if job.props.get("hint") else []
    return [restyle(line, "", job.hit("focus")) for line in lines]


def well_edge(job: Job) -> Line:
    """The left edge of a field that holds text, heavy while it has the focus."""
    tone = "error" if job.props.get("error") else "accent" if job.focused else "border"
    well = "well" if job.theme.shaded else ""
    return ink("▌" if job.focused else "▏", f"{well} {tone}", job.hit("focus"))


def tick_box(state: str, focused: bool = False) -> Line:
    """A box that is `on`, `off` or has `some` of its rows ticked."""
    mark = {"on": "✓", "some": "–"}.get(state, " ")
    left, right, style = ("▸", "◂", "strong accent") if focused else ("[", "]", "muted")
    return ink(left, style) + ink(mark, "strong success") + ink(right, style)
