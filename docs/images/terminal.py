"""Takes the README's picture: a real `cuecard demo` in a terminal, whose cells Chromium then paints."""

import html
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests"))
from rigs.browser import chromium  # noqa: E402
from rigs.tmux import Pane  # noqa: E402

THEME = TerminalTheme((22, 24, 30), (222, 225, 232), [(128, 128, 128)] * 8)
PAGE = """<body style="margin:0"><div style="display:inline-block;padding:18px 20px;background:#16181e;
color:#dee1e8;font:15px/18px 'DejaVu Sans Mono';white-space:pre">{}</div>"""


def screen():
    terminal = ["env", "-u", "NO_COLOR", "COLORTERM=truecolor", "COLORFGBG=15;0"]
    with tempfile.TemporaryDirectory() as folder:
        command = [*terminal, sys.executable, "-m", "cuecard", "demo", "review"]
        pane = Pane(command, cwd=folder, columns=92, rows=27)
        try:
            pane.see("y accept")
            pane.keys("y")
            pane.see("1 accepted")
            return pane.screen(colours=True).rstrip("\n")
        finally:
            pane.close()


def cells(ansi):
    for text, style, _ in Text.from_ansi(ansi).render(Console()):
        css = style.get_html_style(THEME) if style else ""
        for character in text:
            box = f"display:inline-block;width:{9 * cell_len(character)}px;{css}"
            yield "\n" if character == "\n" else f'<span style="{box}">{html.escape(character)}</span>'


if __name__ == "__main__":
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=2)
        page.set_content(PAGE.format("".join(cells(screen()))))
        shot = page.locator("div").screenshot()
    Image.open(io.BytesIO(shot)).save(HERE / "terminal.webp", lossless=True, method=6)
