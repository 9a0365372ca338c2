"""What style tokens look like, on each background and with each number of colours."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from cuecard.render.charts.colors import ON_DARK, ON_EITHER, ON_LIGHT

TRUE_COLOR = 1 << 24

# Each colour on dark, on light and on an unknown background, then as one of the terminal's own sixteen.
_COLORS: dict[str, tuple[str, str, str, int | None]] = {
    "accent": ("#8aa9ff", "#3558d4", "#5577e6", 4),
    "info": ("#62c8e8", "#0b7496", "#1b8aab", 6),
    "success": ("#7ccf8a", "#1a7f3c", "#2a914f", 2),
    "warning": ("#e8b85c", "#946200", "#ad7610", 3),
    "error": ("#f2798a", "#cf2440", "#dc4a5a", 1),
    "user": ("#c59bf5", "#8040c8", "#9a62dc", 5),
    "muted": ("#9097a8", "#646c7e", "#7a8191", None),
    "border": ("#4c5263", "#bfc4cf", "#767c8a", None),
    **{
        f"series{at}": (ON_DARK[at], ON_LIGHT[at], ON_EITHER[at], own)
        for at, own in enumerate((4, 3, 2, 1, 6, 5, 11, 8))
    },
}
# Backgrounds for the text's own colour, which can only be chosen when that is known: dark, then light.
_SHADES = {
    "well": ("#2a2e3a", "#edeff4"),
    "cursor": ("#2f3a58", "#dde6fc"),
    "added": ("#1b3226", "#e2f7e6"),
    "removed": ("#3b2128", "#fde8ea"),
    "added-word": ("#27583a", "#b0ebbd"),
    "removed-word": ("#6b2e39", "#f9bdc4"),
    "mark": ("#54461f", "#fdeeb0"),
}
# The same in 256 colours, which has no faint tints near these.
_SHADES_256 = {
    "well": (236, 255),
    "cursor": (238, 189),
    "added": (235, 194),
    "removed": (235, 224),
    "added-word": (22, 157),
    "removed-word": (52, 217),
    "mark": (58, 229),
}
_WITHOUT_SHADES = {
    "well": "underline",
    "cursor": "strong",
    "added-word": "strong underline",
    "removed-word": "strong underline",
    "mark": "reverse",
}
_NEUTRAL_FILL = (("#e8eaf0", "#3b4152"), ("#1f2430", "#dfe2e9"), ("#ffffff", "#5b6272"))
_ON_FILL = ("#14161c", "#ffffff", "#ffffff")
_ATTRIBUTES = {
    "strong": "bold",
    "faint": "dim",
    "em": "italic",
    "underline": "underline",
    "strike": "strike",
    "reverse": "reverse",
    "caret": "reverse",
}
_ALIASES = {
    "dim": "muted",
    "pending": "muted",
    "title": "strong",
    "code": "user",
    "path": "info",
    "key": "strong accent",
    "link": "accent underline",
    "num": "info",
    "ins": "success",
    "del": "error strike",
    "code:keyword": "user",
    "code:string": "success",
    "code:number": "warning",
    "code:comment": "muted em",
    "code:function": "accent",
    "code:type": "info",
    "code:added": "success",
    "code:removed": "error",
}
_WITHOUT_COLOR = {"error": "bold", "warning": "italic"}
_CODES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_SIXTEEN = (
    *("#000000", "#cd3131", "#0dbc79", "#c9b910", "#2472c8", "#bc3fbc", "#11a8cd", "#cccccc"),
    *("#666666", "#f14c4c", "#23d18b", "#f5f543", "#3b8eea", "#d670d6", "#29b8db", "#ffffff"),
)
_CUBE = (0, 95, 135, 175, 215, 255)


class Look(NamedTuple):
    """A style, resolved. Colours are `#rrggbb`."""

    color: str | None = None
    background: str | None = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    reverse: bool = False


class Theme(NamedTuple):
    """What a terminal can show. Without a known `background`, the colours read on dark and on light."""

    background: str | None = None
    colors: int = TRUE_COLOR
    graphics: str | None = None

    @classmethod
    def from_environment(
        cls, environ: Mapping[str, str], background: str | None = None, graphics: str | None = None
    ) -> Theme:
        term = environ.get("TERM", "")
        if environ.get("NO_COLOR") or term == "dumb":
            colors = 0
        elif environ.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in environ:
            colors = TRUE_COLOR
        else:
            colors = 256 if any(name in term for name in ("256", "direct", "kitty", "ghostty")) else 16
        behind = environ.get("COLORFGBG", "").rpartition(";")[2]
        if background is None and behind.isdigit():
            background = "light" if behind in ("7", "15") else "dark"
        return cls(background, colors, graphics)

    @property
    def shaded(self) -> bool:
        """Whether faint backgrounds can be drawn behind ordinary text."""
        return self.background is not None and self.colors >= 256

    def look(self, style: str) -> Look:
        found = dict(_resolve(self, style))
        for side in ("color", "background"):
            if isinstance(found.get(side), int):
                found[side] = _indexed(found[side])
        return Look(**found)

    def sgr(self, style: str) -> str:
        """The parameters of the escape sequence that sets a style."""
        return _sgr(self, style)

    def reads(self, color: str) -> bool:
        """Whether marks of this colour stand out from the background."""
        level = brightness(color)
        return (level > 0.28 or self.background == "light") and (level < 0.72 or self.background == "dark")

    def heat(self, level: float) -> str:
        """A token that fills a cell by its level, from 0 to 1, with text that reads on it."""
        cold, hot = ("#232a3f", "#8aa9ff") if self.background == "dark" else ("#e4ebfc", "#2c4cc4")
        mixed = [round(a + (b - a) * level) for a, b in zip(rgb(cold), rgb(hot), strict=True)]
        return "fill:#{:02x}{:02x}{:02x}".format(*mixed)


def rgb(color: str) -> tuple[int, int, int]:
    return int(color[1:3], 16), int(color[3:5], 16), int(color[5:7], 16)


def brightness(color: str) -> float:
    red, green, blue = rgb(color)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


@lru_cache(maxsize=4096)
def _resolve(theme: Theme, style: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for token in style.split():
        found |= _token(theme, token)
    return found


def _token(theme: Theme, token: str) -> dict[str, Any]:
    side = 2 if theme.background is None else int(theme.background == "light")
    role, _, name = token.rpartition(":")
    if token in _ATTRIBUTES:
        return {_ATTRIBUTES[token]: True}
    if token in _ALIASES:
        return _resolve(theme, _ALIASES[token]) if theme.colors or not role else {}
    if token in _SHADES:
        if theme.shaded:
            return {"background": (_SHADES_256 if theme.colors == 256 else _SHADES)[token][side]}
        return _resolve(theme, _WITHOUT_SHADES.get(token, ""))
    if name in _COLORS or name in ("neutral", "pending"):
        return _named(theme, side, role, name)
    color = name if len(name) == 7 and name[0] == "#" else int(name) if name.isdigit() else None
    if color is None or not theme.colors:
        return {}
    if role == "fill":
        return {"background": color, "color": "#14161c" if brightness(name) > 0.55 else "#ffffff"}
    return {"background" if role else "color": color}


def _named(theme: Theme, side: int, role: str, name: str) -> dict[str, Any]:
    """A palette colour: for text, `on:` as a fill with text that reads on it, or `under:` half a cell."""
    entry = _COLORS.get(name)
    if theme.colors >= 256:
        if role == "on" and (entry is None or name == "muted"):
            return dict(zip(("color", "background"), _NEUTRAL_FILL[side], strict=True))
        if entry is None:
            return {}
        if role:
            return {"background": entry[side]} | ({"color": _ON_FILL[side]} if role == "on" else {})
        return {"color": entry[side]}
    index = entry[3] if entry and theme.colors else None
    # Plain blue is too dark to read on the black of many terminals.
    index = 12 if index == 4 and theme.background != "light" else index
    if role == "under":
        return {} if index is None else {"background": index}
    found: dict[str, Any] = {"reverse": True} if role else {}
    if index is not None:
        return found | {"color": index, "dim": False}
    if name in ("muted", "border") and not role:
        return {"dim": True, "color": None}
    return found | ({_WITHOUT_COLOR[name]: True} if name in _WITHOUT_COLOR else {})


@lru_cache(maxsize=4096)
def _sgr(theme: Theme, style: str) -> str:
    found = _resolve(theme, style)
    codes = [code for name, code in _CODES.items() if found.get(name)]
    for side, base in (("color", 30), ("background", 40)):
        color = found.get(side)
        if color is None:
            continue
        if isinstance(color, str) and theme.colors > 256:
            codes.append("{};2;{};{};{}".format(base + 8, *rgb(color)))
            continue
        if isinstance(color, str) or color >= theme.colors:
            color = _nearest(color if isinstance(color, str) else _indexed(color), theme.colors)
        codes.append(f"{base + 8};5;{color}" if color > 15 else str(base + color + 52 * (color > 7)))
    return ";".join(codes)


def _indexed(index: int) -> str:
    if index < 16:
        return _SIXTEEN[index]
    if index >= 232:
        return "#" + f"{8 + 10 * (min(index, 255) - 232):02x}" * 3
    return "#" + "".join(f"{_CUBE[(index - 16) // step % 6]:02x}" for step in (36, 6, 1))


def _nearest(color: str, colors: int) -> int:
    wanted = rgb(color)
    candidates: Any = range(16)
    if colors > 16:
        red, green, blue = (min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in wanted)
        candidates = (16 + 36 * red + 6 * green + blue, 232 + min(23, max(0, (sum(wanted) // 3 - 3) // 10)))

    def distance(index: int) -> int:
        return sum((a - b) ** 2 for a, b in zip(rgb(_indexed(index)), wanted, strict=True))

    return int(min(candidates, key=distance))
