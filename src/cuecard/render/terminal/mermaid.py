"""Mermaid diagrams in box-drawing characters."""

from __future__ import annotations

from cuecard.diagrams import Cells, Refusal, as_cells
from cuecard.render.diagrams import WAITING, Row, between, refusal_text, rows_of, rows_within
from cuecard.render.terminal.blocks import Block, Lines, Stack
from cuecard.render.terminal.code import code_block
from cuecard.render.terminal.diagram import edge_lines
from cuecard.render.terminal.lines import Line, crop, ink, join, spread, wrap
from cuecard.render.terminal.marks import series_style
from cuecard.render.terminal.painter import Job

_SHORT = 12
_STYLES = {
    **dict.fromkeys(("node", "class", "nodestyle"), "accent"),
    **dict.fromkeys(("edge", "arrow", "edge_label", "linkstyle", "subgraph_label"), "muted"),
    **dict.fromkeys(("subgraph", "subgraphstyle"), "border"),
    "bold_label": "strong",
    "italic_label": "em",
    "part": "muted em",
}


def draw_mermaid(job: Job) -> Block:
    return diagram_block(job, str(job.props.get("source", "")), job.width)


def diagram_block(job: Job, source: str, width: int) -> Block:
    drawn = as_cells(source, width, job.painter.diagram_rows, wait=not job.painter.operated)
    if drawn is None:
        job.now()  # Has it drawn again.
        return Lines(wrap(WAITING, width, "muted"))
    if isinstance(drawn, Refusal):
        return Stack(
            [
                code_block(job, source.strip("\n"), None, width),
                Lines(wrap(refusal_text(drawn), width, "warning")),
            ]
        )
    if drawn.width > width and job.painter.operated:
        return Lines(_panned(job, drawn, width))
    if drawn.width > width and drawn.edges:
        note = wrap(f"As a diagram, this needs {drawn.width} columns.", width, "muted em")
        return Lines([crop(line, width) for line in edge_lines(drawn.edges, width)] + note)
    return Lines(list(map(_line, rows_within(drawn, width))))


def _panned(job: Job, drawn: Cells, width: int) -> list[Line]:
    """As much as fits, at first round the diagram's beginning, under a line that says what is left out."""
    rows, hidden = rows_of(drawn), drawn.width - width
    top = _line(rows[0]).text
    begins = len(top) - len(top.lstrip())
    home = 0 if begins < width // 2 else min(hidden, begins - width // 3)
    start = min(hidden, max(0, home + job.pan(-home, hidden - home)))
    ends = (
        ink(f"← {start} more" if start else "", "muted"),
        ink(f"{hidden - start} more →" if start < hidden else "", "muted"),
    )
    edge = spread(*ends, width)
    return [
        edge,
        *(_line(between(row, start, start + width)) for row in rows),
        *[edge] * (len(rows) > _SHORT),
    ]


def _line(row: Row) -> Line:
    return join(ink(text, _style(role)) for text, role in row)


def _style(role: str) -> str:
    kind, _, rest = role.partition(":")
    if kind in ("section", "sectionfg") and (place := rest.partition(":")[0]).isdigit():
        return series_style(int(place))
    return "" if rest.endswith(":text") else _STYLES.get(kind, "")
