"""Mermaid diagrams and flows."""

from __future__ import annotations

from zlib import crc32

from cuecard.nodes import Branch
from cuecard.render.flow import edge_list
from cuecard.render.html.markup import AGAIN, FIT, SLOT, Drawing, Pen, attr, escape, opening, part
from cuecard.render.html.widths import fitted
from cuecard.render.html.zoom import zoomable

# A diagram shrinks to fit until its text would be smaller than this much of its size, and then it scrolls.
_SMALLEST = 0.72
_SMALLEST_ACROSS = 0.9
_PLAIN_COLUMNS = 110


def flow(node: Branch, pen: Pen) -> Drawing:
    """A picture, and a list of its edges for screen readers, which shows if the picture is far too wide."""
    from cuecard.render.svg.canvas import picture
    from cuecard.render.svg.diagram import diagram
    from cuecard.render.svg.palette import PAGE

    edges = node.props.get("edges", [])
    lines = "".join(
        f"<li>{escape(source)}{'' if target is None else f' → {escape(target)}'} "
        f"{part('detail', escape(label))}</li>"
        for source, target, label in edge_list(edges)
    )

    def draw(width: int) -> list[str]:
        drawn = diagram(edges, PAGE, width / _SMALLEST_ACROSS)
        if drawn is None or drawn.width > 2 * width:
            return [part("edges", lines, "ul")]
        return [
            _scrolling(picture(*drawn), drawn.width, "Flow diagram"),
            part("edges cc-unseen", lines, "ul"),
        ]

    return Drawing(opening(node, pen, more=SLOT + FIT), fitted(pen, draw), "</div>")


def _scrolling(svg: str, width: float, name: str) -> str:
    sizes = f"--cc-wide:{width:.0f}px;--cc-least:{width * _SMALLEST:.0f}px"
    spoken = ' role="img"' + attr("aria-label", name)
    return f'<div class="cc-diagram cc-scroll" tabindex="0"{spoken} style="{sizes}">{svg}</div>'


def mermaid(node: Branch, pen: Pen) -> Drawing:
    return Drawing(
        opening(node, pen, more=SLOT), [diagram_markup(str(node.props.get("source", "")), pen)], "</div>"
    )


def diagram_markup(source: str, pen: Pen) -> str:
    """One element. The SVG is sanitised, and stands in the page so that it has the page's colours."""
    from cuecard.diagrams import Cells, Picture, as_cells, as_picture
    from cuecard.render.diagrams import WAITING, refusal_text

    drawn = as_picture(source, wait=pen.card.inert)
    if isinstance(drawn, Picture):
        picture = _scrolling(drawn.svg, drawn.width, f"Diagram. {source[:2000]}")
        return zoomable(f"{pen.handle}-{crc32(drawn.svg.encode()):x}", picture)
    # Where the library for pictures is missing, the one for terminals still draws.
    plain = drawn and as_cells(source, _PLAIN_COLUMNS, wait=pen.card.inert)
    if plain is None:
        return f'<p class="cc-empty"{AGAIN}>{WAITING}</p>'
    if isinstance(plain, Cells):
        text = "\n".join("".join(text for text, _ in line) for line in plain.lines)
        return f'<pre class="cc-verbatim" tabindex="0">{escape(text)}</pre>'
    code = f'<pre class="cc-verbatim" tabindex="0">{escape(source.strip())}</pre>'
    return part("undrawn", code + part("description", escape(refusal_text(plain)), "p"), "div")
