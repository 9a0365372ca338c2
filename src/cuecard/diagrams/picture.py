"""A diagram as SVG, by mmdr, in the card's theme.

Mermaid is given a stand-in for each of the page's colours, and the sanitised result has them replaced by the
page's variables. So one drawing serves light and dark. Any other colour, Mermaid's own or the source's, keeps
only its hue: as a fill it is a tint, on which the card's ink can be read.
"""

from __future__ import annotations

import colorsys
import json
import re
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import mmdr
from tinycss2.color3 import RGBA, parse_color  # type: ignore[import-untyped]

from cuecard.nodes.sanitise.svg import clean_svg

# The library measures text without a font, and takes it for narrower than even this one. So it is shrunk.
_SHRUNK, _SMALLEST_SHRUNK = 0.85, 14
_FONT = "Arial, Helvetica, Liberation Sans, sans-serif"
_INK, _MUTED, _LINE, _PAPER, _WELL, _BOX = "#1b1c21", "#62656f", "#e3e4e9", "#fffffe", "#f4f5f8", "#e9eefe"
_ACCENT, _DONE, _NOTE, _CRITICAL = "#3d6ffe", "#d0d1d2", "#f5a525", "#e5484e"
_SERIES = [f"#3d70f{at}" for at in range(8)]
_VARIABLES = {_INK: "t1", _MUTED: "t3", _LINE: "l2", _PAPER: "card", _WELL: "well", _ACCENT: "accent"}
_VARIABLES |= {_DONE: "l2"} | {color: f"c{at}" for at, color in enumerate(_SERIES)}
_USES = {
    _INK: "textColor primaryTextColor secondaryTextColor tertiaryTextColor titleColor",
    _MUTED: "lineColor arrowheadColor signalColor transitionColor relationColor specialStateColor "
    "activationBorderColor doneTaskBorderColor labelBoxBorderColor",
    _LINE: "clusterBorder actorLineColor gridColor secondaryBorderColor tertiaryBorderColor compositeBorder",
    _PAPER: "background edgeLabelBackground labelBackgroundColor relationLabelBackground sequenceNumberColor "
    "altSectionBkgColor rowOdd compositeBackground pieStrokeColor pieOuterStrokeColor",
    _WELL: "secondaryColor tertiaryColor clusterBkg activationBkgColor labelBoxBkgColor sectionBkgColor "
    "sectionBkgColor2 excludeBkgColor rowEven altBackground",
    _BOX: "primaryColor mainBkg actorBkg taskBkgColor",
    _ACCENT: "primaryBorderColor nodeBorder actorBorder taskBorderColor activeTaskBorderColor",
    _DONE: "doneTaskBkgColor",
    _NOTE: "noteBkgColor noteBorderColor",
    _CRITICAL: "critBkgColor critBorderColor todayLineColor",
    "#3d6ffd": "activeTaskBkgColor",
}
_THEME: dict[str, Any] = {name: color for color, names in _USES.items() for name in names.split()}
_THEME |= {f"pie{at + 1}": color for at, color in enumerate(_SERIES)}
_THEME |= {f"git{at}": color for at, color in enumerate(_SERIES)}
_THEME |= {"xyChart": {"plotColorPalette": ",".join(_SERIES)}, "fontSize": "16px", "fontFamily": "Arial"}
_SPACING = {"nodeSpacing": 24, "rankSpacing": 36, "padding": 10, "minNodeWidth": 0, "wrappingWidth": 180}
_SETTINGS = {
    "theme": "base",
    "look": "classic",
    "themeVariables": _THEME,
    "flowchart": _SPACING,
    "state": _SPACING,
    "class": {"hideEmptyMembersBox": True},
    "er": {"minEntityHeight": 40, "nodeSpacing": 60, "rankSpacing": 60},
    "sequence": {"mirrorActors": False, "width": 110, "actorMargin": 30, "diagramMarginX": 8},
    "gantt": {
        "axisFormat": "%b %e",
        "useWidth": 760,
        "fontSize": 12,
        "sectionFontSize": 12,
        "rightPadding": 30,
    },
}
_TEXT = ("text", "tspan")


def draw_picture(source: str) -> list[Any]:
    """The fields of a `Picture`. Raises `ValueError`, saying why, for a source that cannot be read."""
    # At the end, the settings leave front matter first, and win over a theme that the source names.
    try:
        svg = mmdr.render(f"{source}\n%%{{init: {json.dumps(_SETTINGS)}}}%%\n").svg()
    except ValueError as error:
        if "resource limit" in str(error):
            raise ValueError("it is too large or too tangled to lay out; split it") from None
        raise
    root = ElementTree.fromstring(clean_svg(svg))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("font-family", None)
        _recolor(element)
        size = re.fullmatch(r"([\d.]+)(?:px)?", element.get("font-size", ""))
        if size and float(size[1]) >= _SMALLEST_SHRUNK:
            element.set("font-size", f"{float(size[1]) * _SHRUNK:.1f}px")
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FONT}
    root.attrib |= {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    return [ElementTree.tostring(root, "unicode"), width, height]


def _recolor(element: Element) -> None:
    looks = element.attrib
    if element.tag in _TEXT:
        on_ink = _parsed(looks.get("fill", "")) == _PAPER
        if element.tag == "text" or "fill" in looks:
            looks["fill"] = "var(--card)" if on_ink else "var(--t1)"
        looks["stroke"] = "none"
        return
    for name in ("fill", "stroke", "color", "stop-color"):
        if (color := _parsed(looks.get(name, ""))) is None:
            continue
        hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(color[1:])))
        if color in _VARIABLES:
            looks[name] = f"var(--{_VARIABLES[color]})"
        elif color == _BOX:
            looks[name] = _tint("var(--accent)", 10)
        elif saturation < 0.12 or not 0.04 < lightness < 0.985:
            pale = "var(--l2)" if name == "stroke" else "var(--card)" if lightness > 0.97 else "var(--well)"
            looks[name] = pale if lightness > 0.75 else "var(--t3)"
        else:
            vivid = "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.52, 0.75)).hex()
            looks[name] = _tint(vivid, 24) if name == "fill" else vivid
    if looks.get("stroke") == "currentColor":  # A Gantt chart's grid.
        looks["stroke"] = "var(--l2)"
    if looks.get("fill") == "var(--card)":
        # The patch behind an edge's label, which Mermaid lets the edge show through.
        looks.pop("opacity", None)


def _tint(color: str, percent: int) -> str:
    return f"color-mix(in srgb,{color} {percent}%,var(--card))"


def _parsed(color: str) -> str | None:
    """A CSS colour as `#rrggbb`, or `None` for one that is clear or is no plain colour."""
    found = parse_color(color)
    if not isinstance(found, RGBA) or not found.alpha:
        return None
    return "#" + bytes(min(255, max(0, round(255 * part))) for part in found[:3]).hex()
