"""A component of a loaded catalog, as a box with its name and all its data."""

from __future__ import annotations

from cuecard.render.readings import arguments_of, data_text
from cuecard.render.terminal.blocks import Lines, Stack
from cuecard.render.terminal.containers import LEAST_BOX, boxed
from cuecard.render.terminal.facts import named_values
from cuecard.render.terminal.layout import stacked
from cuecard.render.terminal.lines import BLANK, crop, styled, wrap
from cuecard.render.terminal.painter import Drawing, Job

_PREVIEW_CHARACTERS = 600


def draw_box(job: Job) -> Drawing:
    name = styled(job.props.get("component"), "strong accent")
    width = job.width if job.width < LEAST_BOX else job.width - 4
    most = _PREVIEW_CHARACTERS if job.preview else None
    pairs = [(label, data_text(value, most)) for label, value in arguments_of(job.props)]
    facts = [crop(line, width) for line in named_values(pairs, width)]
    body = Stack([Lines(facts), stacked(job, width, None)])
    if job.width < LEAST_BOX:
        return Stack([Lines(wrap(name, width)), body])
    return boxed(body, job.width, name, BLANK, "border")
