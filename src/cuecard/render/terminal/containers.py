"""The kinds that hold others."""

from __future__ import annotations

from cuecard.nodes import Branch
from cuecard.render.charts import number
from cuecard.render.symbols import FOLDS, POINTER, STATUSES, spinner_frame
from cuecard.render.terminal.blocks import BLANK_ROW, NOTHING, Block, Lines, Mapped, Spot, Stack, edged
from cuecard.render.terminal.layout import BATCH, batched, cell_gap, in_columns, side_by_side, stacked
from cuecard.render.terminal.lines import (
    BLANK,
    SPACE,
    Line,
    Span,
    crop,
    hang,
    ink,
    join,
    pad,
    restyle,
    styled,
    wrap,
)
from cuecard.render.terminal.painter import Drawing, Job

_GRID_GAP = 2
# Below this, boxes inside boxes would leave no room for what they hold.
LEAST_BOX = 14


def draw_root(job: Job) -> Block:
    return stacked(job, job.width, "auto")


def draw_col(job: Job) -> Block:
    return stacked(job, job.width, job.props.get("gap"), job.props.get("align"))


def draw_row(job: Job) -> Block:
    props = job.props
    wraps, justify, align = bool(props.get("wrap")), props.get("justify"), props.get("align")
    gap = cell_gap(props.get("gap"))

    def lay(row: list[Branch], _: Branch | None) -> Block:
        return side_by_side(job.painter, row, job.width, gap, wrap=wraps, justify=justify, align=align)

    return batched(job, 4 * BATCH, (gap, wraps, justify, align), lay)


def draw_grid(job: Job) -> Block:
    children = job.branch.children
    count = len(children) if len(children) > BATCH else sum(map(job.painter.shows, children))
    least = max(1, int(number(job.props.get("min")) or 30))
    columns = max(1, min(count, (job.width + _GRID_GAP) // (least + _GRID_GAP)))
    if columns < count <= BATCH:
        # Even rows: four tiles that do not fit in one stand two by two, not three and one.
        columns = -(-count // -(-count // columns))
    cells = (job.width + _GRID_GAP) // columns - _GRID_GAP

    def lay(batch: list[Branch], before: Branch | None) -> Block:
        blocks: list[Block] = []
        for start in range(0, len(batch), columns):
            if start or before:
                blocks.append(BLANK_ROW)
            row = batch[start : start + columns]
            if columns == 1:
                blocks.append(job.painter.drawn(row[0], cells))
            else:
                blocks.append(in_columns(job.painter, row, cells, _GRID_GAP))
        return Stack(blocks)

    return batched(job, columns * -(-BATCH // columns), columns, lay)


def _heading(job: Job) -> Line:
    """A card's or a section's head, which takes the focus and the click if it folds."""
    props = job.props
    parts = []
    if props.get("collapsible"):
        parts.append(ink(FOLDS["closed" if props.get("collapsed") else "open"], "accent"))
        job.spot = Spot(0, 1, 0)
    if (status := props.get("status")) in STATUSES:
        symbol, tone = STATUSES[status]
        parts.append(ink(spinner_frame(job.now()) if status == "running" and not job.inert else symbol, tone))
    parts.append(styled(props.get("head"), f"strong {job.tone()}"))
    hit = job.hit("toggle") if props.get("collapsible") else None
    return restyle(join(parts, SPACE), "reverse" if job.focused and hit else "", hit)


def _folded(job: Job) -> bool:
    return bool(job.props.get("collapsed"))


def draw_card(job: Job) -> Block:
    props = job.props
    head, meta = _heading(job), styled(props.get("meta"), "muted")
    gap = None if props.get("dense") else "auto"
    if props.get("variant") == "bare" or job.width < LEAST_BOX:
        pointer = ink(POINTER, "accent") if job.focused or props.get("selected") else BLANK
        title = join([pointer, head, meta], SPACE)
        body = NOTHING if _folded(job) else stacked(job, job.width, gap)
        block: Block = Stack([Lines([crop(title, job.width)] if title.width else []), body])
    else:
        marked = job.focused or props.get("selected")
        border = "accent" if marked or job.hovered else job.tone("border")
        body = NOTHING if _folded(job) else stacked(job, job.width - 4, gap)
        if props.get("role") == "preview":
            # A card that stands on a prompt grows upwards, which would move the options under the mouse.
            panes = (
                job.painter.drawn(one, job.width - 4) for pane in job.branch.children for one in pane.children
            )
            body = Stack(
                [body, Lines([BLANK] * (max((pane.height for pane in panes), default=0) - body.height))]
            )
        block = boxed(body, job.width, head, meta, border, heavy=bool(marked))
    if props.get("pressable"):
        hit = job.hit("press")
        return Mapped(block, lambda line: restyle(line, "", hit))
    return block


def boxed(body: Block, width: int, head: Line, meta: Line, border: str, heavy: bool = False) -> Block:
    """A frame of `width` cells around a body that is four cells narrower."""
    top_left, top_right, low_left, low_right, across, down = "┏┓┗┛━┃" if heavy else "╭╮╰╯─│"
    head = crop(head, width - 6)
    meta = crop(meta, width - 9 - head.width) if width - head.width > 12 else BLANK
    left, right = (SPACE + part + SPACE if part.width else BLANK for part in (head, meta))
    between = ink(across * (width - 4 - left.width - right.width), border)
    top = join([ink(top_left + across, border), left, between, right, ink(across + top_right, border)])
    bottom = ink(low_left + across * (width - 2) + low_right, border)
    sides = edged(body, Span(down + " ", border), width - 4, Span(" " + down, border))
    return Stack([Lines([top]), sides, Lines([bottom])])


def draw_section(job: Job) -> Block:
    head = _heading(job)
    lines = []
    if head.width:
        spare = job.width - head.width - 1
        lines = [head + ink(" " + "─" * spare, "border")] if spare > 1 else wrap(head, job.width)
    if _folded(job):
        return Lines(lines)
    if job.props.get("description"):
        lines += wrap(job.props["description"], job.width, "muted")
    return Stack([Lines(lines), stacked(job, job.width, "auto")])


def draw_list(job: Job) -> Drawing:
    if not job.branch.children:
        lead = ink(POINTER + " ", "accent") if job.focused else BLANK
        return hang(lead, job.props.get("empty", "Nothing here"), job.width, "muted")
    selected = job.props.get("selected")
    width = job.width - 2
    if width < 1:
        return stacked(job, job.width, None)

    def entry(child: Branch) -> Block:
        chosen = child.id == selected
        style = "cursor" if chosen and job.focused else ""
        hit = None if child.props.get("disabled") else job.hit("activate" if chosen else "select", child.id)
        lead = ink((POINTER if job.focused else "›") + " ", "accent") if chosen else ink("  ")
        block = Mapped(
            job.painter.drawn(child, width), lambda line: restyle(lead + pad(line, width), style, hit)
        )
        if chosen and job.focused:
            block.focus = Spot(0, block.height, 0)
        return block

    key = (selected, job.focused, job.inert)
    block = batched(job, BATCH, key, lambda batch, _: Stack([entry(child) for child in batch]))
    job.spot = block.focus.row if block.focus else 0
    return block
