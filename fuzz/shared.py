"""Ways to make and spoil inputs, and what must hold for every card."""

import json
import re

from rigs.tern import Document

from cuecard.card.view_binding import ViewBinding
from cuecard.render.html import export_html
from cuecard.render.terminal import Theme, ansi_text, cell_width
from cuecard.render.text import plain_text
from cuecard.render.tsp import Hello
from cuecard.render.tsp.hello import NEWEST
from cuecard.render.tsp.viewer import document

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
OWN_CODES = re.compile(r"\x1b\[[0-9;:]*m|\x1b\]8;[^\x00-\x1f]*\x1b\\")
TEXTS = [
    "",
    " ",
    "a",
    "b",
    "0",
    "1",
    "日本語",
    "👩‍👩‍👧 e\u0301",
    "x\ny",
    "\t",
    "\x1b[2J",
    "\x9b",
    "<xss>",
    "a/b",
    "a " * 60,
]
NUMBERS = [0, 1, 2, 3, -1, 0.5, 7, 100, -2.5, 1e-320, 10**6, 2**53, 1e308, -1e308]


def _raise(views, mounted, error):
    raise error


# A card keeps a fault inside its node. Here it is a finding.
ViewBinding.failed = _raise


def soup(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(1, most)))


def mutated(rng, text, pieces):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randint(0, len(text)), rng.randint(0, len(text))
        match rng.randrange(6):
            case 0:
                text = text[:at] + text[at + rng.randint(1, 6) :]
            case 1:
                text = text[:at] + text[other : other + rng.randint(1, 20)] + text[at:]
            case 2:
                text = text[: max(at, other)]
            case _:
                text = text[:at] + rng.choice(pieces) + text[at:]
    return text


def chunks(rng, text, most=4):
    cuts = sorted(int(rng.random() * (len(text) + 1)) for _ in range(rng.randint(1, most)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def data(rng, depth=2, texts=TEXTS):
    """Any JSON value."""
    roll = rng.random() * (1 if depth else 0.75)
    if roll < 0.75:
        return rng.choice(texts if roll < 0.35 else NUMBERS if roll < 0.65 else (None, True, False))
    items = [data(rng, depth - 1, texts) for _ in range(rng.randrange(4))]
    return items if roll < 0.9 else {rng.choice(texts): item for item in items}


def check_lines(text, width):
    assert not CONTROLS.search(text), text
    assert all(cell_width(line) <= width for line in text.split("\n")), (width, text)


def check_drawings(rng, card):
    """Every renderer draws the card within its width, and text stays text."""
    width, tree, static = rng.choice([8, 20, 41, 80]), card.tree(), card.tree(static=True)
    check_lines(OWN_CODES.sub("", ansi_text(tree, width, Theme())), width)
    check_lines(plain_text(static, width), width)
    assert b"<xss" not in export_html(static).encode()
    hello = rng.choice([NEWEST, Hello(NEWEST.kinds - {"button", "select", "switch", "slider", "stats"})])
    sent = json.loads(json.dumps(document(card, hello), allow_nan=False))
    Document("surface", hello.kinds).apply(["add", "main", "surface", None, sent["main"]])
