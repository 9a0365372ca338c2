"""The colours of a drawing: a page's variables, or fixed ones where there is no style sheet."""

from __future__ import annotations

from typing import NamedTuple


class Palette(NamedTuple):
    ink: str
    muted: str
    line: str
    paper: str
    well: str
    series: tuple[str, ...]
    tones: dict[str, str]

    def color(self, index: int, tone: object = None) -> str:
        """The colour of a tone, else that of the series at `index`."""
        return self.tones.get(str(tone)) or self.series[index % len(self.series)]


def _palette(colors: str, series: str) -> Palette:
    ink, muted, line, paper, well, accent, success, warning, error = colors.split()
    tones = dict.fromkeys(("neutral", "muted", "pending"), muted) | dict.fromkeys(
        ("accent", "info", "user"), accent
    )
    tones |= {"success": success, "warning": warning, "error": error}
    return Palette(ink, muted, line, paper, well, tuple(series.split()), tones)


LIGHT = _palette(
    "#1b1c20 #62656e #e3e4e8 #ffffff #f4f5f7 #3d6fff #1f9d63 #d98a0b #e5484d",
    "#3d6fff #f08c2e #14a38b #a35ae0 #e2528b #2aa9d6 #b59a12 #7d8496",
)
DARK = _palette(
    "#ededed #a0a1a9 #2e2f35 #161619 #212226 #5a8cff #3ecf8e #f5a524 #ff6166",
    "#5a8cff #f5a04c #35c4a8 #b984ee #f075a5 #52c2e8 #d9c04a #9aa1b2",
)
PAGE = _palette(
    " ".join(f"var(--{name})" for name in ("t1", "t3", "l1", "card", "well", "accent", "ok", "warn", "bad")),
    " ".join(f"var(--c{index})" for index in range(len(LIGHT.series))),
)
