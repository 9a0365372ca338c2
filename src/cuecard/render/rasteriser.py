"""The process in which resvg runs. It has no limits of its own: a large pattern tile aborts it, and markers
within markers keep it busy for hours.

A request is a line of JSON, and its answer a PNG in base64, or an empty line for an SVG that resvg refuses.
"""

from __future__ import annotations

import json
from binascii import b2a_base64

import resvg_py

from cuecard.child import limit_memory, serve

_SECONDS = 3.0
# resvg draws no text at all unless it is given the name of a font that is installed.
_FONTS = (
    'text, tspan {font-family: Arial, Helvetica, "Liberation Sans", "Noto Sans", "DejaVu Sans", "Segoe UI"}'
)


def _draw(request: bytes) -> bytes:
    svg, with_text = json.loads(request)
    try:
        # Its default of 0 dots an inch makes nothing of every length in pt, mm or cm.
        png = resvg_py.svg_to_bytes(svg, dpi=96, skip_system_fonts=not with_text, style_sheet=_FONTS)
    except ValueError:
        return b""
    return b2a_base64(png, newline=False)


def main() -> None:
    limit_memory()
    serve(_draw, _SECONDS)
