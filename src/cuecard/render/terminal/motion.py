"""The kinds that move with the viewer's clock."""

from __future__ import annotations

from cuecard.render.readings import elapsed_text
from cuecard.render.symbols import spinner_frame
from cuecard.render.terminal.cells import fit
from cuecard.render.terminal.lines import Line, cut, hang, ink, join, restyle, wrap
from cuecard.render.terminal.painter import Drawing, Job

_GLINT = 6


def draw_spinner(job: Job) -> Drawing:
    frame = spinner_frame(0 if job.inert else job.now(), job.props.get("style", ""))
    label = job.props.get("label")
    return hang(ink(frame + " " * bool(label), job.tone("accent")), label, job.width)


def draw_shimmer(job: Job) -> Drawing:
    lines = wrap(job.props.get("spans") or job.props.get("text"), job.width)
    if job.inert:
        return [restyle(line, "muted") for line in lines]
    reach = int(job.now() * 20) % (lines[0].width + 3 * _GLINT)
    return [_glint(line, reach) for line in lines]


def _glint(line: Line, reach: int) -> Line:
    text = line.text
    start, stop = fit(text, reach - _GLINT), fit(text, reach)
    before, lit, after = cut(line.spans, [(0, start), (start, stop), (stop, len(text))])
    return join([restyle(before, "muted"), lit, restyle(after, "muted")])


def draw_elapsed(job: Job) -> Drawing:
    since = 0.0
    if "stopped" not in job.props and not job.inert:
        now = job.now()
        since = now - job.painter.first_drawn(job.branch.id, job.props.get("age"))
    return [ink(elapsed_text(job.props, since), job.tone("muted"))]
