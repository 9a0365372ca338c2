"""The colours of a drawing: a page's variables, or fixed ones where there is no style sheet."""

from __future__ import annotations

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
