"""Turns a terminal's screen into a picture. Chromium paints it, one box for each cell."""

import html
import io

from PIL import Image
from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

DARK = {"COLORTERM": "truecolor", "COLORFGBG": "15;0"}
_COLOURS = [
    (22, 24, 30),
    (240, 113, 120),
    (140, 200, 130),
    (229, 192, 123),
    (110, 168, 254),
    (198, 146, 233),
    (100, 200, 210),
    (222, 225, 232),
]
_THEME = TerminalTheme(_COLOURS[0], _COLOURS[7], _COLOURS, [(128, 132, 144), *_COLOURS[1:]])
_PAGE = """<style>span{{display:inline-block;height:18px;vertical-align:top}}</style>
<body style="margin:0"><div style="display:inline-block;padding:18px 20px;background:#16181e;color:#dee1e8;
font:15px/18px 'DejaVu Sans Mono';white-space:pre;width:{width}px;height:{height}px">{cells}</div>"""


def _cells(ansi):
    for text, style, _ in Text.from_ansi(ansi).render(Console()):
        css = style.get_html_style(_THEME) if style else ""
        for character in text:
            box = f"width:{9 * cell_len(character)}px;{css}"
            yield "\n" if character == "\n" else f'<span style="{box}">{html.escape(character)}</span>'


def paint(page, ansi, columns):
    """`ansi` is what tmux captures, and `page` is Playwright's."""
    height = 18 * len(ansi.splitlines())
    page.set_content(_PAGE.format(width=9 * columns, height=height, cells="".join(_cells(ansi))))
    return Image.open(io.BytesIO(page.locator("div").screenshot())).convert("RGB")
