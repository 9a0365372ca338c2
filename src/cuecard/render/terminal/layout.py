"""Children put under each other or side by side, and how much room each would like."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import Any

from cuecard.contained import contained
from cuecard.nodes import Branch
from cuecard.render.terminal.blocks import BLANK_ROW, Beside, Block, Placed, Stack, edged
from cuecard.render.terminal.cells import share_width
from cuecard.render.terminal.lines import Span, styled
from cuecard.render.terminal.memo import Batches
from cuecard.render.terminal.painter import Job, Painter

BATCH = 32
_WIDEST = 120
_LEAST_TEXT, _LEAST_GROWING = 12, 6
_LEAST_FLEXIBLE = 20
_CELL_GAPS = {"none": 0, "xs": 1, "sm": 1, "md": 2, "lg": 3}
_ROW_GAPS = ("md", "lg")
# These are as wide as their content. Other leaves take whatever room they are given.
_SNUG = frozenset(
    {"text", "md", "math", "badge", "kbd", "icon", "button", "checkbox", "stat", "spinner", "shimmer"}
    | {"elapsed", "rate", "effort", "spacer"}
)
_WRAPPING = frozenset({"text", "md", "col", "row", "el", "card", "section"})
_LABELLED = frozenset({"input", "slider", "select", "progress", "meter"})
_FAMILIES = {
    **dict.fromkeys(("input", "slider", "select", "checkbox"), "field"),
    **dict.fromkeys(("progress", "meter"), "meter"),
    "item": "item",
    "skeleton": "skeleton",
}


def cell_gap(size: Any) -> int:
    return _CELL_GAPS.get(size, 1)


def batched(job: Job, size: int, key: object, lay: Callable[[list[Branch], Branch | None], Block]) -> Block:
    """The job's children, `size` at a time. `key` is whatever else their layout depends on."""
    children = job.branch.children
    batches = job.kept((size, key), lambda: Batches(size))
    return batches.update(children, lambda batch, before: lay(list(filter(job.painter.shows, batch)), before))


def stacked(job: Job, width: int, gap: Any, align: Any = None) -> Block:
    """The job's children, top to bottom."""
    painter = job.painter

    def lay(batch: list[Branch], before: Branch | None) -> Block:
        column = _label_column(batch, width)
        blocks: list[Block] = []
        # Buttons that follow each other belong together, wherever they stand.
        for together, run in groupby(batch, lambda child: gap == "auto" and child.kind == "button"):
            children = list(run)
            for child in children[:1] if together else children:
                if together:
                    block = side_by_side(painter, children, width, 1, wrap=True)
                elif align in ("center", "end"):
                    block = _aligned(painter, child, width, align)
                else:
                    block = painter.drawn(child, width, column if child.kind in _LABELLED else 0)
                if block.height:
                    if before and _apart(before, child, gap):
                        blocks.append(BLANK_ROW)
                    blocks.append(block)
                    before = child
        return Stack(blocks)

    return batched(job, BATCH, (width, gap, align), lay)


def _apart(upper: Branch, lower: Branch, gap: Any) -> bool:
    """Whether a blank row comes between two neighbours."""
    if gap != "auto" or "spacer" in (upper.kind, lower.kind):
        return gap in _ROW_GAPS and "spacer" not in (upper.kind, lower.kind)
    if upper.kind == "tabs" or (lower.kind == "input" and lower.props.get("escapable")):
        return False
    family = _family(upper)
    return family is None or family != _family(lower)


def _family(branch: Branch) -> str | None:
    """Neighbours of one family touch. A field of several rows is in none."""
    props = branch.props
    tall = props.get("multiline") or props.get("variant") == "radio" or props.get("parts")
    return None if tall else _FAMILIES.get(branch.kind)


ABOVE = -1
"""As a column for labels: each stands above its control."""


def _label_column(children: list[Branch], width: int) -> int:
    fields = [child.props for child in children if child.kind in _LABELLED and _family(child)]
    room = label_room(width)
    if fields and all(props.get("variant") == "segmented" for props in fields):
        # These do not stretch, so their labels may have all that they leave.
        options = (props.get("options", [])[:width] for props in fields)
        room = max(room, width - 2 - max(sum(styled(one).width + 2 for one in own) for own in options))
    labels = (props.get("label") for props in fields)
    widths = [styled(label[:_WIDEST]).width for label in labels if isinstance(label, str)]
    if room > label_room(width) and max(widths, default=0) > room:
        return ABOVE  # Options that stood in two places would be hard to match to their labels.
    return max((cells for cells in widths if cells <= room), default=0)


def label_room(width: int) -> int:
    """The widest label that may stand beside its control, and not above it."""
    return min(width * 2 // 5, width - 22)


def _aligned(painter: Painter, child: Branch, width: int, align: str) -> Block:
    own = min(width, natural_width(painter, child) or width)
    indent = (width - own) // (2 if align == "center" else 1)
    return edged(painter.drawn(child, own), Span(" " * indent), own)


def natural_width(painter: Painter, branch: Branch) -> int | None:
    """The width that a node would like, or `None` if it takes whatever there is."""
    held = branch.cache.get("terminal width")
    if held is None or held[0] is not painter.era:
        try:
            held = (painter.era, _measure(painter, branch))
        except Exception as error:
            contained(error, f"measuring a {branch.kind}")
            held = (painter.era, None)
        branch.cache["terminal width"] = held
    width: int | None = held[1]
    return width


def _measure(painter: Painter, branch: Branch) -> int | None:
    kind, props = branch.kind, branch.props
    if kind == "el":
        from cuecard.render.terminal.elements import element_width

        return element_width(painter, branch)
    if kind in ("row", "col"):
        gap = cell_gap(props.get("gap")) if kind == "row" else None
        return children_width(painter, branch, gap)
    if kind not in _SNUG:
        return None
    if kind == "spacer":
        return max(1, cell_gap(props.get("size")))
    if len(str(props.get("text", ""))) > 4 * _WIDEST:
        return _WIDEST
    lines = painter.aside(kind, props, _WIDEST).rows(0, 20)
    # A running time grows without any change to its node.
    return max([7 if kind == "elapsed" else 1, *(line.width for line in lines)])


def children_width(painter: Painter, branch: Branch, gap: int | None) -> int | None:
    """The natural width of children that stand `gap` cells apart, or without one, under each other."""
    widths = []
    for child in branch.children[: 2 * BATCH]:
        if not child.props.get("hidden"):
            width = natural_width(painter, child)
            if width is None or child.props.get("grow"):
                return None
            widths.append(width)
    return max([1, *widths]) if gap is None else max(1, sum(widths) + gap * (len(widths) - 1))


def side_by_side(
    painter: Painter,
    children: list[Branch],
    width: int,
    gap: int,
    *,
    wrap: bool = False,
    justify: Any = None,
    align: Any = None,
) -> Block:
    """Children in a row. They shrink to fit, unless they are to `wrap`, and wrap if they cannot shrink."""
    rows: list[list[tuple[Branch, int, int]]] = [[]]
    used = 0
    for child in children:
        natural = natural_width(painter, child)
        wanted = min(width, natural or _LEAST_FLEXIBLE)
        shrinks = natural and child.kind in _WRAPPING and not wrap
        least = min(wanted, _LEAST_GROWING if child.props.get("grow") else _LEAST_TEXT) if shrinks else wanted
        if rows[-1] and used + least > width:
            rows.append([])
            used = 0
        rows[-1].append((child, wanted, least))
        used += least + gap
    return Stack([_row(painter, row, width, gap, justify, align) for row in rows if row])


def _row(
    painter: Painter, row: list[tuple[Branch, int, int]], width: int, gap: int, justify: Any, align: Any
) -> Block:
    room = width - gap * (len(row) - 1)
    widths = share_width([wanted for _, wanted, _ in row], [least for _, _, least in row], room)
    spare = room - sum(widths)
    growth = [_growth(painter, child) for child, _, _ in row]
    for index, grow in enumerate(growth):
        if grow:
            more = int(spare * grow / sum(growth[index:]))
            widths[index] += more
            spare -= more
    gaps = [0] + [gap] * (len(row) - 1)
    if justify in ("end", "center"):
        gaps[0] = spare // (2 if justify == "center" else 1)
    elif justify == "between":
        for index in range(1, len(row)):
            gaps[index] += spare * index // (len(row) - 1) - spare * (index - 1) // (len(row) - 1)
    blocks = [painter.drawn(child, cells) for (child, _, _), cells in zip(row, widths, strict=True)]
    tallest = max(block.height for block in blocks)
    part = {"center": 0.5, "end": 1}.get(align, 0)
    return Beside(
        [
            Placed(block, before, cells, int((tallest - block.height) * part))
            for block, before, cells in zip(blocks, gaps, widths, strict=True)
        ]
    )


def _growth(painter: Painter, child: Branch) -> float:
    grow = child.props.get("grow")
    if isinstance(grow, int | float) and 0 < grow < 1e6:
        return grow
    return 1 if natural_width(painter, child) is None else 0


def in_columns(painter: Painter, children: list[Branch], cells: int, gap: int, fill: bool = False) -> Block:
    """One row of children of equal width."""
    return Beside(
        [
            Placed(painter.drawn(child, cells, fill=fill), gap if index else 0, cells)
            for index, child in enumerate(children)
        ]
    )
