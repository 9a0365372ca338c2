"""Meters and images: native where Tern can say all that the node does, else composed, or SVG."""

from __future__ import annotations

import io
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from cuecard.nodes import Props
from cuecard.render.charts import number
from cuecard.render.flow import edge_list
from cuecard.render.readings import block_count, level, level_text
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import Job, Text, optional, part, safe, text, tone_of

if TYPE_CHECKING:
    from concurrent.futures import Future

_TOKENS = ("accent", "success", "warning", "info", "error", "pending", "muted")
_DRAWN_TAGS = frozenset(
    ("svg", "g", "defs", "linearGradient", "stop", "path", "circle", "line", "rect", "mask", "text")
)
_LARGEST_SVG = 256 * 1024
_LONGEST_SIDE, _LONGEST_DIAGRAM = 1600, 2400
_CELL_PIXELS = 8


def _labelled(label: Text, bar: Wire, reading: str, **props: object) -> Wire:
    cells = [
        optional(label, min={"w": "14ch"}),
        part("col", [bar], part="bar", grow=1),
        optional(reading, "num"),
    ]
    return part("row", cells, gap="md", **props)


def progress(job: Job) -> Wire:
    props = job.props
    value = None if number(props.get("value")) is None else level(props["value"])
    return _labelled(
        props.get("label"), part("progress", value=value, tone=tone_of(props)), level_text(props)
    )


def meter(job: Job) -> Wire:
    props = job.props
    style = props.get("style", "bar")
    parts = [
        {"value": level(one.get("value")), "label": one.get("label", ""), "token": _token(one, at)}
        for at, one in enumerate(props.get("parts", []))
    ]
    bar = part(
        "meter",
        value=level(props.get("value")),
        style="bar" if style == "gauge" else style,
        steps=block_count(props) if style == "blocks" else None,
        parts=safe(parts) or None,
        marks=safe(props.get("marks")),
        size=props.get("size", "md"),
        tone=tone_of(props),
    )
    return _labelled(props.get("label"), bar, level_text(props))


def chart(job: Job) -> Wire | None:
    from cuecard.render.tsp.charts import draw_chart

    return draw_chart(job)


def picture_width(job: Job) -> int:
    return min(720, max(240, (job.hello.cols - 6) * _CELL_PIXELS))


def _token(item: Props, index: int) -> str:
    return tone_of(item) or _TOKENS[index % len(_TOKENS)]


def flow(job: Job) -> Wire:
    from cuecard.render.svg import canvas, diagram, palette

    edges = job.props.get("edges", [])
    lines = [
        source + (f" → {target}" if target else "") + (f" ({label})" if label else "")
        for source, target, label in edge_list(edges)
    ]
    drawn = diagram.diagram(edges, palette.DARK if job.hello.dark else palette.LIGHT, picture_width(job))
    svg = drawn and canvas.picture(*drawn)
    return (picture(job, svg, "; ".join(lines)) if svg else None) or text("\n".join(lines))


def mermaid(job: Job) -> Wire | None:
    return diagram_part(job, str(job.props.get("source", "")))


def diagram_part(job: Job, source: str) -> Wire | None:
    """A diagram as a picture, or `None` where a plain terminal's drawing must do."""
    from cuecard.diagrams import Refusal, as_picture
    from cuecard.render.diagrams import WAITING
    from cuecard.render.svg.palette import DARK, LIGHT, in_colors

    drawn = as_picture(source, wait=job.later is None)
    if "blobs" not in job.hello.features or isinstance(drawn, Refusal):
        return None
    if drawn is not None:
        scale = min(2, _LONGEST_DIAGRAM / max(drawn.width, drawn.height))
        size = max(1, round(drawn.width * scale)), max(1, round(drawn.height * scale))
        png = _rasterising(in_colors(drawn.svg, DARK if job.hello.dark else LIGHT), *size)
        if png.done() or job.later is None:
            alt = safe(f"Diagram. {source[:2000]}")
            blob = None if png.exception() else job.blob("image/png", png.result())
            return (
                part("image", blob=blob, alt=alt, w=round(drawn.width), h=round(drawn.height))
                if blob
                else None
            )
    if job.later:
        job.later()
    return text(WAITING, "muted")


@lru_cache(maxsize=64)
def _rasterising(svg: str, width: int, height: int) -> Future[bytes]:
    """Tern draws no markers or `tspan`s, so a diagram goes as pixels. They take too long to wait for."""
    from concurrent.futures import ThreadPoolExecutor

    from cuecard.render.pictures import png_of

    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(png_of, svg, width, height)
    finally:
        thread.shutdown(wait=False)


def image(job: Job) -> Wire:
    props = job.props
    alt = props.get("alt", "")
    try:
        drawn = picture(job, props["svg"], alt, trusted=False) if props.get("svg") else _bitmap(job, alt)
    except ValueError:
        drawn = None
    return part("col", [drawn or text(alt, "muted"), optional(props.get("caption"), "muted")], gap="xs")


def picture(job: Job, svg: str, alt: str, trusted: bool = True) -> Wire | None:
    """Tern leaves out the elements that it does not know, so a picture with any goes as pixels."""
    if "blobs" not in job.hello.features:
        return None
    if not trusted:
        from cuecard.nodes.sanitise.svg import clean_svg

        svg = clean_svg(svg)
    data = svg.encode(errors="replace")
    if len(data) <= _LARGEST_SVG and _DRAWN_TAGS.issuperset(re.findall(r"<(\w+)", svg)):
        return part("image", blob=job.blob("image/svg+xml", data), alt=safe(alt))
    from cuecard.render.pictures import png_of, read_drawing

    drawing = read_drawing(svg)
    width, height = (
        max(1, round(_LONGEST_SIDE * min(1, side))) for side in (drawing.aspect, 1 / drawing.aspect)
    )
    blob = job.blob("image/png", png_of(drawing.whole, width, height))
    return part("image", blob=blob, alt=safe(alt), w=width // 2, h=height // 2)


def _bitmap(job: Job, alt: str) -> Wire | None:
    if "blobs" not in job.hello.features or not job.props.get("data"):
        return None
    from cuecard.render.pictures import read_bitmap

    png = io.BytesIO()
    read_bitmap(job.props["data"], _LONGEST_SIDE).save(png, "PNG", compress_level=1)
    return part("image", blob=job.blob("image/png", png.getvalue()), alt=safe(alt))
