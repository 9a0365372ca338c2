"""Pictures as pixels, and the words in an SVG with their places."""

from __future__ import annotations

import base64
import io
import json
import math
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, tostring

from defusedxml.ElementTree import fromstring

from cuecard.child import MOST_MEMORY, Child, ChildError
from cuecard.contained import contained
from cuecard.nodes.sanitise.svg import clean_svg

if TYPE_CHECKING:
    from PIL.Image import Image

Matrix = tuple[float, float, float, float, float, float]

_MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_UNDRAWN = frozenset({"defs", "symbol", "clipPath", "mask", "pattern", "marker", "title", "desc"})
_INHERITED = ("font-size", "text-anchor", "dominant-baseline")
_SIZING = re.compile(r' (?:width|height|preserveAspectRatio)="[^"]*"')
_RASTERISER = Child("cuecard.render.rasteriser", MOST_MEMORY)
_UNDRAWABLE: set[int] = set()
"""The hashes of the SVGs that have ended the rasteriser, so that each costs its wait only once."""


class UndrawnError(ValueError):
    """Why a picture has no pixels, in words for the person."""


class Label(NamedTuple):
    """Words in a drawing. `x` and `y` are parts of its size, and `anchor` is the part of the words at `x`."""

    text: str
    x: float
    y: float
    anchor: float


class Drawing(NamedTuple):
    """An SVG: its shape as width over height, its words, and its text with and without them."""

    aspect: float
    labels: list[Label]
    whole: str
    wordless: str


@lru_cache(maxsize=16)
def read_drawing(svg: str) -> Drawing:
    whole = clean_svg(svg)
    root = fromstring(whole)
    left, top, width, height = _numbers(root.get("viewBox", ""))
    view = (1 / width, 0.0, 0.0, 1 / height, -left / width, -top / height)
    labels = list(_labels(root, view, {}, (width, height)))
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _tag(child) != "text"]
    return Drawing(width / height, labels, whole, tostring(root, encoding="unicode"))


def rasterise(svg: str, width: int, height: int, with_text: bool) -> Image:
    from PIL import Image

    return Image.open(io.BytesIO(png_of(svg, width, height, with_text))).convert("RGBA")


def png_of(svg: str, width: int, height: int, with_text: bool = True) -> bytes:
    """A sanitised SVG's `viewBox` at exactly that size. Raises `ValueError` if it cannot be drawn."""
    # resvg would round the SVG's own size to whole units, and keep its shape where the viewBox has another.
    tag, _, rest = svg.partition(">")
    size = f' width="{width}" height="{height}" preserveAspectRatio="none" '
    request = json.dumps([f"{_SIZING.sub('', tag).replace(' ', size, 1)}>{rest}", with_text])
    png = b""
    if hash(svg) not in _UNDRAWABLE:
        with _RASTERISER.lock:
            try:
                if not _RASTERISER.running():
                    _RASTERISER.start()
                png = base64.b64decode(_RASTERISER.exchange(request.encode() + b"\n"))
            except ChildError:
                _UNDRAWABLE.add(hash(svg))
    if not png:
        why = "takes too much time or memory to draw" if hash(svg) in _UNDRAWABLE else "cannot be drawn"
        raise UndrawnError(f"the SVG {why}")
    return png


@lru_cache(maxsize=4)
def read_bitmap(data: str, longest: int) -> Image:
    """A base64 picture, upright and no larger than `longest` pixels either way. Raises `ValueError`."""
    from PIL import Image

    # Pillow warns of large pictures and odd metadata on stderr, which is the host's screen.
    with warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(base64.b64decode(data)), formats=_FORMATS)
            if image.width * image.height <= _MOST_PIXELS:
                return _shrunk(image, longest)
        except Image.DecompressionBombError:
            pass
        except Exception as error:  # Damaged chunks raise SyntaxError, struct.error and others.
            raise UndrawnError("the picture is damaged") from error
    raise UndrawnError(f"the picture has over {_MOST_PIXELS // 10**6} million pixels")


def _shrunk(image: Image, longest: int) -> Image:
    from PIL import ImageOps

    if image.mode == "I;16":
        # Pillow cannot shrink 16-bit grey, and clips it to white when it converts.
        image = image.point(lambda level: level / 257).convert("L")
    elif image.mode in ("1", "P") or "transparency" in image.info:
        # It would shrink these by leaving out pixels, or blend in the colour that stands for clear.
        image = image.convert("RGBA")
    image.thumbnail((longest, longest))
    image = image.convert("RGBA")
    # Metadata that cannot be read, or written back, is no reason to refuse the pixels.
    try:
        ImageOps.exif_transpose(image, in_place=True)
    except Exception as error:
        contained(error, "turning a picture upright", expected=True)
    return image


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _numbers(text: str) -> list[float]:
    return [float(found) for found in _NUMBER.findall(text)]


def _labels(
    element: Element, outer: Matrix, inherited: dict[str, str], size: tuple[float, float]
) -> Iterator[Label]:
    if _tag(element) in _UNDRAWN or element.get("display") == "none":
        return
    matrix = outer
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", element.get("transform", "")):
        matrix = _times(matrix, _transform(name, _numbers(arguments)))
    looks = inherited | {name: element.attrib[name] for name in _INHERITED if name in element.attrib}
    if _tag(element) != "text":
        for child in element:
            yield from _labels(child, matrix, looks, size)
        return
    rows = [child for child in element if {"x", "y", "dy"} & set(child.attrib)]
    x, y = (_length(element.get(axis, ""), extent) for axis, extent in zip("xy", size, strict=True))
    font = _length(looks.get("font-size", ""), 16) or 16.0
    # Text stands on its baseline, and a cell is placed by its middle.
    lift = 0.0 if looks.get("dominant-baseline") in ("middle", "central") else font * 0.35
    anchor = {"middle": 0.5, "end": 1.0}.get(looks.get("text-anchor", ""), 0.0)
    a, b, c, d, e, f = matrix
    for row in [element, *rows]:
        if row is not element:
            x = _length(row.attrib["x"], size[0]) if "x" in row.attrib else x
            y = _length(row.attrib["y"], size[1]) if "y" in row.attrib else y
            y += _length(row.get("dy", ""), size[1]) * (font if row.get("dy", "").endswith("em") else 1)
        pieces = [row.text or ""]
        for child in row:
            pieces += ["" if child in rows else "".join(child.itertext()), child.tail or ""]
        if text := " ".join("".join(pieces).split()):
            yield Label(text, a * x + c * (y - lift) + e, b * x + d * (y - lift) + f, anchor)


def _length(text: str, whole: float) -> float:
    value = (_numbers(text) or [0.0])[0]
    return value * whole / 100 if text.endswith("%") else value


def _transform(name: str, values: list[float]) -> Matrix:
    match name, values:
        case "matrix", [a, b, c, d, e, f]:
            return a, b, c, d, e, f
        case "translate", [x, *rest]:
            return 1, 0, 0, 1, x, rest[0] if rest else 0
        case "scale", [x, *rest]:
            return x, 0, 0, rest[0] if rest else x, 0, 0
        case "rotate", [degrees, *rest] if math.isfinite(degrees):
            x, y = ([*rest, 0.0, 0.0])[:2]
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            return cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y
    return 1, 0, 0, 1, 0, 0


def _times(outer: Matrix, inner: Matrix) -> Matrix:
    a, b, c, d, e, f = outer
    g, h, i, j, k, m = inner
    return a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f
