"""The colours of a drawing: a page's variables, or fixed ones where there is no style sheet."""

from __future__ import annotations

import re
from typing import NamedTuple

from cuecard.render.charts.colors import COLORS, ON_DARK, ON_LIGHT, Paint


class Palette(NamedTuple):
    """The colours of one theme."""

    ink: str
    muted: str
    line: str
    paper: str
    well: str
    series: tuple[str, ...]
    tones: dict[str, str]

    def color(self, paint: Paint) -> str:
        return self.tones.get(str(paint.tone)) or self.series[paint.place % COLORS]


def _palette(colors: str, series: tuple[str, ...]) -> Palette:
    ink, muted, line, paper, well, accent, success, warning, error = colors.split()
    tones = dict.fromkeys(("neutral", "muted", "pending"), muted) | dict.fromkeys(
        ("accent", "info", "user"), accent
    )
    tones |= {"success": success, "warning": warning, "error": error}
    return Palette(ink, muted, line, paper, well, series, tones)


LIGHT = _palette(
    "#1b1c20 #62656e #e3e4e8 #ffffff #f4f5f7 #3d6fff #1f9d63 #d98a0b #e5484d",
    ON_LIGHT,
)
DARK = _palette(
    "#ededed #a0a1a9 #2e2f35 #161619 #212226 #5a8cff #3ecf8e #f5a524 #ff6166",
    ON_DARK,
)
PAGE = _palette(
    " ".join(f"var(--{name})" for name in ("t1", "t3", "l1", "card", "well", "accent", "ok", "warn", "bad")),
    tuple(f"var(--c{index})" for index in range(COLORS)),
)


def in_colors(svg: str, palette: Palette) -> str:
    """A drawing that was made for a page, with fixed colours in place of its variables and tints."""
    fixed = dict(zip(PAGE[:5], palette[:5], strict=True)) | dict(
        zip(PAGE.series, palette.series, strict=True)
    )
    fixed |= {"var(--l2)": palette.line, "var(--accent)": palette.tones["accent"]}

    def tinted(found: re.Match[str]) -> str:
        share, pairs = int(found[2]) / 100, zip(bytes.fromhex(found[1]), bytes.fromhex(found[3]), strict=True)
        return '="#' + bytes(round(own * share + paper * (1 - share)) for own, paper in pairs).hex()

    svg = re.sub(
        r"""(?:(?<==")|(?<=srgb,)|(?<=%,))var\(--\w+\)""", lambda name: fixed.get(name[0], name[0]), svg
    )
    return re.sub(r'="color-mix\(in srgb,#(\w{6}) (\d+)%,#(\w{6})\)', tinted, svg)
