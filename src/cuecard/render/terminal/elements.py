"""Plain HTML elements, as far as a terminal can follow them: blocks, running text, rows and grids."""

from __future__ import annotations

import re
from itertools import groupby

from cuecard.nodes import Branch
from cuecard.nodes.kinds import TONES
from cuecard.render.readings import element_display
from cuecard.render.terminal.blocks import NOTHING, Beside, Block, Lines, Mapped, Placed, Spot, Stack, edged
from cuecard.render.terminal.controls import WIDEST_TILE, button, is_tile, tile
from cuecard.render.terminal.layout import batched, children_width, in_columns, natural_width, side_by_side
from cuecard.render.terminal.lines import BLANK, Line, Span, ink, join, pad, restyle, styled, wrap
from cuecard.render.terminal.painter import Drawing, Job, Painter, pressable

_TAG_STYLES = {
    **dict.fromkeys(("b", "strong", "th", "dt", "summary", "h3", "h4", "h5", "h6"), "strong"),
    **dict.fromkeys(("h1", "h2"), "strong accent"),
    **dict.fromkeys(("i", "em"), "em"),
    **dict.fromkeys(("code", "kbd", "samp"), "code"),
    **dict.fromkeys(("small", "figcaption", "caption"), "muted"),
    **dict.fromkeys(("s", "del"), "strike"),
    **dict.fromkeys(("u", "ins", "a"), "underline"),
    "mark": "mark",
}
_COLOR = re.compile("#[0-9a-fA-F]{6}")
_TONE_SHADES = {"success": "█", "error": "╳", "warning": "▒", "accent": "▓", "info": "░", "user": "▚"}
_MOST_RULED, _MOST_NUMBERED = 81, 36
_MOST_COLUMNS = 200


def _style(job: Job) -> str:
    layout = job.props.get("layout", {})
    tokens = [_TAG_STYLES.get(job.props.get("tag", ""), ""), "strong" * bool(layout.get("bold")), job.tone()]
    color, background = str(layout.get("color", "")), str(layout.get("background", ""))
    if background in TONES or _COLOR.fullmatch(background):
        tokens.append(("on:" if background in TONES else "fill:") + background)
    # A colour chosen for an unseen page may not read on this terminal, unless its background comes too.
    if color in TONES or (_COLOR.fullmatch(color) and (background or job.theme.reads(color))):
        tokens.append(color)
    return " ".join(filter(None, tokens))


def _columns(branch: Branch) -> int:
    count = branch.props.get("layout", {}).get("columns")
    default = len(branch.children) if branch.props.get("tag") == "tr" else 1
    return min(_MOST_COLUMNS, max(1, int(count or default)))


def element_width(painter: Painter, branch: Branch) -> int | None:
    props, display = branch.props, element_display(branch.props)
    if props.get("tag") == "hr" or props.get("tag") == "tr":
        return None
    if display == "grid" and branch.children:
        cells, ruled = _board(painter, branch)
        return None if cells is None else _grid_width(_columns(branch), cells, ruled)
    own = max(line.width for line in wrap(props.get("text"), 120)) + 4 * (props.get("tag") == "button")
    if not branch.children:
        return max(1, own)
    inline = all(element_display(child.props) == "inline" for child in branch.children)
    inner = children_width(painter, branch, 1 if display == "flex" else 0 if inline else None)
    bullets = 4 * (props.get("tag") in ("ul", "ol", "blockquote"))
    return None if inner is None else inner + own if inline else max(inner + bullets, own)


def draw_el(job: Job) -> Drawing:
    props, display = job.props, element_display(job.props)
    tag, style = props.get("tag", "div"), _style(job)
    if display == "none":
        return NOTHING
    if tag in ("hr", "br"):
        return [ink("─" * job.width, "border") if tag == "hr" else BLANK]
    if is_tile(job):
        pattern = _pattern(job)
        return [tile(job, pattern, "") if pattern else tile(job, _square(job), style)]
    if tag == "button" and not job.branch.children:
        return button(job, styled(props.get("text")), "default")
    block = _content(job, display)
    layout = props.get("layout", {})
    if (layout.get("center") or layout.get("background")) and display == "block":
        align = "center" if layout.get("center") else "start"
        block = Mapped(block if block.height else Lines([BLANK]), lambda line: pad(line, job.width, align))
    if style:
        block = Mapped(block, lambda line: restyle(line, style))
    return pressable(job, block) if props.get("pressable") else block


def _square(job: Job) -> Line:
    text = styled(job.props.get("text"))
    return text if text.width or not job.props.get("layout", {}).get("background") else ink(" ")


def _pattern(job: Job) -> Line | None:
    """Without colour, what stands for an empty square's own. It takes no style: reversed, █ is a blank."""
    background = job.props.get("layout", {}).get("background")
    if job.theme.colors or not background or styled(job.props.get("text")).width:
        return None
    shade = _TONE_SHADES.get(background) or "·░▒▓█"[int(_lightness(background) * 5)]
    return ink(shade if shade == "·" else shade * job.width)


def _lightness(color: str) -> float:
    """By its strongest channel, squared so that a dark ground stays faint."""
    return (max(bytes.fromhex(color[1:])) / 256) ** 2 if _COLOR.fullmatch(color) else 0.0


def _content(job: Job, display: str) -> Block:
    painter, width, tag = job.painter, job.width, job.props.get("tag")
    children = [
        child
        for child in job.branch.children
        if painter.shows(child) and element_display(child.props) != "none"
    ]
    text = job.props.get("text")
    if display in ("flex", "grid") and children:
        body = side_by_side(painter, children, width, 1) if display == "flex" else _grid(job)
        return Stack([Lines(wrap(text, width) if text else []), body])
    if tag in ("ul", "ol") and width > 8:
        return Stack(
            [
                _bulleted(job, child, f"{at}. " if tag == "ol" else "• ")
                for at, child in enumerate(children, 1)
            ]
        )
    quoted = tag == "blockquote" and width > 4
    width -= 2 * quoted
    blocks: list[Block] = []
    lead = wrap(text, 1 << 30) if text else []
    for inline, group in groupby(
        children, lambda child: child.kind == "el" and element_display(child.props) == "inline"
    ):
        drawn = [painter.drawn(child, 1000 if inline else width) for child in group]
        if inline:
            running = join([*lead[-1:], *(line for block in drawn for line in block.rows())])
            lines = [row for line in (*lead[:-1], running) for row in wrap(line, width)]
            focused = any(block.focus for block in drawn)
            blocks.append(Lines(lines, Spot(0, len(lines), 0) if focused else None))
        else:
            blocks += [Lines([row for line in lead for row in wrap(line, width)]), *drawn]
        lead = []
    blocks.append(Lines([row for line in lead for row in wrap(line, width, words=tag != "pre")]))
    return edged(Stack(blocks), Span("▎ ", "border"), width) if quoted else Stack(blocks)


def _bulleted(job: Job, child: Branch, bullet: str) -> Block:
    room = job.width - len(bullet)
    return Beside(
        [
            Placed(Lines([ink(bullet, "accent")]), 0, len(bullet)),
            Placed(job.painter.drawn(child, room), 0, room),
        ]
    )


def _board(painter: Painter, branch: Branch) -> tuple[int | None, bool]:
    """The width that a grid's cells want, and whether lines should be ruled between them."""
    widths = [natural_width(painter, child) for child in branch.children]
    widest = max((width for width in widths if width is not None), default=1)
    if None in widths or branch.props.get("tag") == "tr":
        return None, False
    labels = [styled(child.props.get("text")).width for child in branch.children]
    plain = all(child.kind in ("el", "button") and not child.children for child in branch.children)
    if not plain or max(labels) > WIDEST_TILE:
        # Only tiles touch. Text of two cells would run into its neighbour's.
        return max(widest, 3), False
    widest = max(1, *labels)
    texts = [child.props.get("text", "") for child in branch.children]
    if len(texts) <= _MOST_RULED and any(child.props.get("pressable") for child in branch.children):
        return widest + 2, 2 * -(-len(texts) // _columns(branch)) + 1 <= painter.tallest
    if len(texts) <= _MOST_NUMBERED and any(text.isdigit() for text in texts):
        return WIDEST_TILE + 2, False  # So that the board keeps its size as its numbers grow.
    return max(widest, 3 if any(len(text) == 2 and text.isalnum() for text in texts) else 2), False


def _grid_width(columns: int, cells: int, ruled: bool) -> int:
    return columns * (cells + 1) + 1 if ruled else columns * (cells + _gap(cells)) - _gap(cells)


def _gap(cells: int) -> int:
    return 0 if cells <= 2 else 1


def _grid(job: Job) -> Block:
    painter, columns = job.painter, _columns(job.branch)
    wanted, ruled = _board(painter, job.branch)
    if ruled and wanted and _grid_width(columns, wanted, ruled) <= job.width:
        return _ruled(job, columns, wanted)
    columns = min(columns, job.width)
    cells = min(wanted or job.width, job.width // columns)
    while _grid_width(columns, cells, False) > job.width:
        cells -= 1
    fill = wanted is not None

    def lay(row: list[Branch], _: Branch | None) -> Block:
        return in_columns(painter, row, cells, _gap(cells), fill)

    return batched(job, columns, (cells, fill), lay)


def _ruled(job: Job, columns: int, cells: int) -> Block:
    def rule(ends: str) -> Block:
        return Lines([ink(ends[0] + ends[1].join(["─" * cells] * columns) + ends[2], "border")])

    side = Placed(Lines([ink("│", "border")]), 0, 1)
    children = job.branch.children
    blocks = []
    for start in range(0, len(children), columns):
        squares = [job.painter.drawn(child, cells, fill=True) for child in children[start : start + columns]]
        squares += [NOTHING] * (columns - len(squares))
        parts = [part for square in squares for part in (side, Placed(square, 0, cells))]
        blocks += [rule("├┼┤" if start else "╭┬╮"), Beside([*parts, side])]
    return Stack([*blocks, rule("╰┴╯")])
