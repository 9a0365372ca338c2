"""SVG that only draws: shapes and text, styled by attributes, referring to nothing but its own parts."""

from __future__ import annotations

import math
import re
import zlib
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import nh3

from cuecard.nodes.sanitise.cascade import Styled, cascade
from cuecard.nodes.sanitise.css import read_sheet
from cuecard.nodes.text import clean

SVG_LIMIT = 2_000_000
_ELEMENT_LIMIT = 50_000
_DEPTH_LIMIT = 64


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TAGS = _names(
    """svg g defs symbol use path rect circle ellipse line polyline polygon text tspan textPath title desc
    linearGradient radialGradient stop pattern clipPath mask marker style"""
)
_PRESENTATION = _names(
    """fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin
    stroke-dasharray stroke-dashoffset stroke-miterlimit opacity color display visibility font-family
    font-size font-style font-weight text-anchor text-decoration dominant-baseline alignment-baseline
    letter-spacing stop-color stop-opacity clip-path clip-rule mask marker-start marker-mid marker-end
    paint-order vector-effect shape-rendering"""
)
_ATTRIBUTES = _PRESENTATION | _names(
    """id class style href viewBox preserveAspectRatio width height x y x1 y1 x2 y2 cx cy r rx ry fx fy dx dy
    d points transform rotate offset startOffset textLength pathLength gradientUnits gradientTransform
    spreadMethod patternUnits patternContentUnits patternTransform clipPathUnits maskUnits markerUnits
    markerWidth markerHeight refX refY orient"""
)
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script", "foreignObject", "metadata", "filter"},
    attributes={"*": _ATTRIBUTES},
    attribute_filter=lambda _tag, _name, value: None if "<" in value or "\\" in value else value,
    link_rel=None,
)
_REFERENCE = re.compile(r"""url\(\s*["']?#([\w.:-]+)["']?\s*\)""")
_CALL = re.compile(r"([\w-]*)\s*\(")
_CALLS = _names("rgb rgba hsl hsla matrix translate scale rotate skewX skewY")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_FONT = re.compile(r"(?<!\S)([\d.]+(?:px|pt|em|%))(?:/\S+)?\s+(.+)")
_SALT = re.compile(r"s[0-9a-f]{8}-")


@lru_cache(maxsize=32)
def clean_svg(text: str) -> str:
    """Well-formed, harmless SVG with a `viewBox`. Raises `ValueError`, saying why, if there is none."""
    if len(text) > SVG_LIMIT:
        raise ValueError(f"the SVG is past the limit of {SVG_LIMIT:,} characters")
    # An HTML parser takes time by the square of the depth, so depth is bounded first.
    _check_depth(text)
    # Read as HTML, which forgives a bare "&" and a missing namespace, and written back as XML.
    repaired = _CLEANER.clean(clean(text).replace("xlink:href", "href")).replace("&nbsp;", "\xa0")
    try:
        root = ElementTree.fromstring(f"<all>{repaired}</all>").find("svg")
    except ElementTree.ParseError:
        raise ValueError("the SVG holds characters that XML does not allow") from None
    if root is None:
        raise ValueError("there is no <svg> element")
    sheet = read_sheet("\n".join(style.text or "" for style in root.iter("style")), local_urls=True)
    _restyle(root, cascade(sheet), f"s{zlib.crc32(repaired.encode()):08x}-", 0)
    _weigh(root, {element.get("id"): element for element in root.iter()}, {}, 0)
    root.attrib = {"xmlns": "http://www.w3.org/2000/svg", **root.attrib, "viewBox": _view_box(root)}
    root.attrib.setdefault("font-family", "sans-serif")
    root.tail = None
    return ElementTree.tostring(root, "unicode")


def _check_depth(text: str) -> None:
    depth = 0
    for closing, empty in re.findall(r"<(/?)[A-Za-z][^<>]*?(/?)>", text):
        depth = max(0, depth + (-1 if closing else not empty))
        if depth > 8 * _DEPTH_LIMIT:
            raise ValueError(f"the SVG is nested past the limit of {_DEPTH_LIMIT}")


def _restyle(element: Element, parent: Styled, salt: str, depth: int) -> None:
    """Turn styles into attributes, and make ids unique among the pictures of a page."""
    if depth > _DEPTH_LIMIT:
        raise ValueError(f"the SVG is nested past the limit of {_DEPTH_LIMIT}")
    attrs = element.attrib
    styled = parent.child(element.tag, {name: attrs[name] for name in ("id", "class") if name in attrs})
    style = dict(styled.style)
    if "style" in attrs:
        own = read_sheet(f"a{{{attrs['style']}}}", local_urls=True).rules
        style.update((name, value) for rule in own[:1] for name, value, _ in rule.declarations)
    if font := _FONT.search(style.get("font", "")[:200]):
        attrs.update({"font-size": font[1], "font-family": font[2]})
        attrs.update({"font-weight": "bold"} if "bold" in style["font"] else {})
    attrs.update((name, value) for name, value in style.items() if name in _PRESENTATION)
    values = ((name, _value(name, value, style, salt)) for name, value in attrs.items())
    element.attrib = {name: value for name, value in values if value is not None}
    element[:] = [child for child in element if child.tag != "style"]
    for child in element:
        _restyle(child, styled, salt, depth + 1)


def _value(name: str, value: str, style: dict[str, str], salt: str) -> str | None:
    def salted(id: str) -> str:
        return id if _SALT.match(id) else salt + id

    if name in ("style", "class"):
        return None
    if name == "id":
        return salted(value)
    if name == "href":
        return "#" + salted(value[1:]) if value.startswith("#") else None
    if "(" not in value:
        return value
    if len(value) > 1000:
        return None
    value = _VARIABLE.sub(lambda use: style.get(use[1]) or (use[2] or "currentColor").strip(), value)
    if reference := _REFERENCE.fullmatch(value.strip()):
        return f"url(#{salted(reference[1])})"
    return (
        value
        if "\\" not in value and _CALLS.issuperset(_CALL.findall(value[:1000])) and len(value) <= 1000
        else None
    )


def _weigh(element: Element, by_id: dict[str | None, Element], known: dict[Element, int], depth: int) -> int:
    """How many elements drawing this one takes. References multiply, so a short text can ask for billions."""
    if element not in known:
        if depth > 2 * _DEPTH_LIMIT:
            raise ValueError("the SVG refers to itself")
        ids = [found[1] for value in element.attrib.values() if (found := _REFERENCE.fullmatch(value))]
        used = [by_id[id] for id in (*ids, element.get("href", "")[1:]) if id in by_id]
        known[element] = 1 + sum(_weigh(part, by_id, known, depth + 1) for part in (*element, *used))
        if known[element] > _ELEMENT_LIMIT:
            raise ValueError(f"the SVG is past the limit of {_ELEMENT_LIMIT:,} elements")
    return known[element]


def _view_box(root: Element) -> str:
    sizes = f"0 0 {root.get('width')} {root.get('height')}".replace("px", "").replace("pt", "")
    for text in (root.get("viewBox", ""), sizes):
        try:
            box = [float(number) for number in text.replace(",", " ").split()]
        except ValueError:
            continue
        if len(box) == 4 and all(map(math.isfinite, box)) and min(box[2:]) > 0:
            return " ".join(f"{number:g}" for number in box)
    raise ValueError('the <svg> needs a viewBox, such as viewBox="0 0 400 240"')
