"""Takes the gallery's pictures in Chromium: python docs/images/remake.py [NAME...]"""

import io
import os
import sys
from pathlib import Path

from PIL import Image

from cuecard.cli.loading import load_card

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests"))
from rigs.browser import Host, Visit, chromium  # noqa: E402

# The picture's name: its card, title, colour scheme, width, and the keys pressed first.
PICTURES = {
    "dashboard": (HERE / "dashboard.genui", "This week", "light", 900, ["Tab"]),
    "catalog": (HERE / "catalog.genui", "", "dark", 900, []),
    "charts": (HERE / "charts.genui", "", "light", 900, []),
    "review": ("review.genui", "Retry failed payments", "light", 1400, ["Tab", "y", "ArrowLeft"]),
    "findings": ("findings.genui", "Review of db.py", "dark", 760, ["Tab", "ArrowDown", "Space"]),
    "savings": ("savings.ts", "Savings", "light", 360, []),
    "questions": ("questions.genui", "Before I start", "dark", 360, ["Tab", "Space"]),
}


def take(browser, host, name, source, title, scheme, width, keys):
    card, board = load_card(str(source)), host.app.page()
    card.retitle(title)
    host.call(board.show, name, card)
    context = browser.new_context(viewport={"width": width, "height": 860}, color_scheme=scheme)
    tab = Visit(context, host.origin + board.path)
    tab.page.wait_for_timeout(300)  # Charts are planned again once the page has said how wide they are.
    tab.keys(*keys)
    boxes = [each.bounding_box() for each in tab.page.locator(".sf-root, .cc-panel:not(:empty)").all()]
    height = max(box["y"] + box["height"] for box in boxes) + boxes[0]["y"]
    shot = tab.page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height})
    Image.open(io.BytesIO(shot)).save(HERE / f"{name}.webp", lossless=True, method=6)
    context.close()
    host.call(card.release)


if __name__ == "__main__":
    os.chdir(HERE.parents[1] / "examples")
    with Host() as host, chromium() as browser:
        for name, how in PICTURES.items():
            if name in (sys.argv[1:] or PICTURES):
                take(browser, host, name, *how)
