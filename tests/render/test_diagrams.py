"""Mermaid on every surface, by the real libraries in their own processes."""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from xml.etree import ElementTree

import pytest
from rigs.cards import card_of, codes
from rigs.diagrams import DIAGRAMS, EVERYDAY, UNREADABLE, graph_source, wide_source
from rigs.gallery import card, texts
from rigs.pace import unhurried

from cuecard import diagrams
from cuecard.card import ProgrammedCard
from cuecard.diagrams.cells import draw_cells
from cuecard.nodes import node
from cuecard.render.html import HtmlViewer, export_html
from cuecard.render.svg.palette import DARK, in_colors
from cuecard.render.terminal import ansi_text, cell_width
from cuecard.render.text import plain_text
from cuecard.render.tsp import NEWEST, TspViewer, check, document
from cuecard.render.viewer import Viewer


def program(source, fenced=False):
    text = f"Before\n\n```mermaid\n{source}\n```\n\nAfter" if fenced else source
    return f"root = Surface([{'Markdown' if fenced else 'Mermaid'}({json.dumps(text)})])"


def screen(viewer, width=60):
    return "\n".join(line.text for line in viewer.draw(width, 200, now=time.monotonic()).lines)


@pytest.mark.parametrize("fenced", [False, True])
@pytest.mark.parametrize("kind", DIAGRAMS)
def test_each_kind_is_a_diagram_on_every_surface(kind, fenced):
    source, words = DIAGRAMS[kind]
    shown = card_of(program(source, fenced), 7)
    assert codes(shown) == []
    page = export_html(shown.tree())
    drawn = "".join(ElementTree.fromstring(re.search("<svg.*</svg>", page, re.DOTALL)[0]).itertext())
    for text in (screen(Viewer(shown), 100), plain_text(shown.tree(), 80), drawn):
        assert all(word in text for word in words) and source.split()[0] not in text
    native = document(shown)
    assert [blob["mime"] for blob in native["blobs"].values()] == ["image/png"]
    assert not check(native["main"], NEWEST)


@pytest.mark.parametrize("kind", DIAGRAMS)
def test_a_picture_has_only_the_cards_colours_and_tints_of_others(kind):
    svg = diagrams.as_picture(DIAGRAMS[kind][0], wait=True).svg
    fills = set(re.findall(' fill="([^"]*)"', svg)) - {"none", "transparent", "currentColor"}
    assert fills and all(re.fullmatch(r"var\(--\w+\)|color-mix\(.*,var\(--card\)\)", fill) for fill in fills)
    assert not re.search(r"var\(|color-mix", in_colors(svg, DARK))


@pytest.mark.parametrize("fenced", [False, True])
@pytest.mark.parametrize("source", UNREADABLE, ids=lambda source: source[:20])
def test_what_cannot_be_read_shows_its_source_and_is_reported(source, fenced):
    shown = card_of(program(source, fenced))
    assert [problem.code for problem in shown.model_problems] == ["bad-diagram"]
    for text in (
        "\n".join(texts(*shown.tree().children)),
        plain_text(shown.tree(), 80),
        export_html(shown.tree()),
    ):
        assert source.split()[0] in text and "This diagram is not drawn" in text


def test_a_diagram_can_neither_run_nor_load_nor_link():
    source = """%%{init: {"securityLevel": "loose", "themeCSS": "a{background:url(/x)}"}}%%
    flowchart LR
      a["<img src=/x onerror=alert(1)> \x1b[2J"] --> b
      click a "javascript:alert(1)"
      click b href "https://example.com"
    """
    shown = card_of(program(source))
    page = re.search('<div class="cc-diagram.*?(<svg.*</svg>)', export_html(shown.tree()), re.DOTALL)[1]
    assert not re.search(r"<(img|a|image|script|style|foreignObject)\b| href=|url\([^#]", page)
    assert "\x1b" not in screen(Viewer(shown)) + plain_text(shown.tree(), 80)


def test_a_graph_that_is_too_wide_across_runs_down():
    chain = node("mermaid", source="flowchart LR\n" + " --> ".join(f"stage{at}" for at in range(9)))
    assert len(texts(chain, width=200)) == 3
    assert "".join(texts(chain, width=40)).count("▼") == 8


def drawing(source, width, height):
    cells = diagrams.as_cells(source, width, height, wait=True)
    return ["".join(text for text, _ in line) for line in cells.lines]


@pytest.mark.parametrize("source", EVERYDAY, ids=lambda source: source[:30])
def test_an_everyday_diagram_fits_a_small_terminal_with_all_its_words(source):
    roomy, thin = drawing(source, 200, None), drawing(source, 76, 10)
    assert len(thin) <= 20 and max(map(cell_width, thin)) <= 76
    words = [Counter(re.findall(r"\w\w+|[0-9*]", " ".join(lines))) for lines in (roomy, thin)]
    assert words[0] == words[1]
    assert drawing(source, 200, 100) == roomy


STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}
BACK = dict(zip("udlr", "durl", strict=True))
WAYS = {"│": "ud", "─": "lr", "╭": "dr", "╮": "dl", "╰": "ur", "╯": "ul", "├": "udr", "┤": "udl", "┬": "dlr"}
WAYS |= {"┴": "ulr", "┼": "udlr"}
HEADS = {"▼": "d", "▲": "u", "►": "r", "◄": "l"}


def traced(cells):
    """The arrows that someone can follow with a finger, between boxes that are called `Step N`."""
    grid, boxes = {}, {}
    for y, line in enumerate(cells.lines):
        glyphs = [(glyph, role) for text, role in line for glyph in text]
        grid |= {(y, x): glyph for x, (glyph, role) in enumerate(glyphs) if role in ("edge", "arrow")}
        text = "".join(glyph if role in ("node", "label") else " " for glyph, role in glyphs)
        for box in re.finditer(r"([\[┌└│├┤]) *(Step \d+|n0)? *[\]┐┘│├┤]", text):
            above = boxes.get((y - 1, box.start())) if box[1] not in "[┌" else None
            names = [] if above is None else above
            names += filter(None, [box[2]])
            boxes |= {(y, x): names for x in range(*box.span())}

    def step(place, way):
        return place[0] + STEPS[way][0], place[1] + STEPS[way][1]

    for head, glyph in grid.items():
        if glyph in HEADS:
            (end,) = boxes[step(head, HEADS[glyph])]
            todo, seen = [(head, way) for way in "udlr" if way != HEADS[glyph]], set()
            while todo:
                place, way = todo.pop()
                to = step(place, way)
                if to in boxes and (place != head or way == BACK[HEADS[glyph]]):
                    yield boxes[to][0], end
                elif (to, way) not in seen and BACK[way] in (ways := WAYS.get(grid.get(to), "")):
                    seen.add((to, way))
                    todo += [(to, on) for on in ways if on != BACK[way]]


@pytest.mark.parametrize("direction", ["TD", "LR", "BT", "RL"])
def test_every_arrow_of_a_thin_diagram_still_joins_its_boxes(direction):
    for seed in range(25):
        source = graph_source(4 + seed % 10, seed % 5, 4, seed).replace("TD", direction)
        name = {"0": "n0"}.get
        edges = {(name(a, f"Step {a}"), f"Step {b}") for a, b in re.findall(r"n(\d+) --> n(\d+)", source)}
        cells = diagrams.Cells(*draw_cells(source, {"gap": 3, "padding_x": 2, "thin": True}))
        assert edges <= set(traced(cells)), source


def test_a_card_opens_at_the_top_of_a_tall_diagram_and_says_how_to_go_on():
    chain = "flowchart TD\n" + " --> ".join(f"stage{at}" for at in range(20))
    diagrams.as_cells(chain, 76, 10, wait=True)
    shown = card_of(
        f'root = Surface([Mermaid({json.dumps(chain)}), Choice("way", "Which?", ["One", "Two"])])'
    )
    viewer = Viewer(shown, clock=unhurried())

    def frame():
        return "\n".join(line.text for line in viewer.draw(80, 18).lines)

    viewer.enter()
    assert "[ stage0 ]" in frame() and "↑↓ scroll" in frame() and "tab to operate" in frame()
    viewer.key("down")
    assert "stage0" not in frame() and "stage1 " in frame()
    viewer.key("tab")
    assert "Which?" in frame() and "shift+↑↓ scroll" in frame()
    for _ in range(3):
        viewer.key("shift+pageup")
    assert "stage0" in frame()


@pytest.mark.parametrize("name", ["", ', "notes"'])
def test_a_wide_diagram_scrolls_sideways(name):
    source = "sequenceDiagram\n" + "\n".join(f"participant leaf{at}" for at in range(12))
    assert diagrams.as_cells(source, 56, 120, wait=True).width > 56
    viewer = Viewer(card_of(program(source, fenced=True).replace(")])", f"{name})])")), clock=unhurried())
    assert "alt+g to" in screen(viewer)
    viewer.enter()
    seen = set()
    for key in ["shift+left"] * 8 + ["shift+right"] * 14:
        seen.update(re.findall(r"leaf\d+\b", screen(viewer)))
        viewer.key(key)
    assert seen >= {f"leaf{at}" for at in range(12)}
    assert "more →" not in screen(viewer) and (name or "shift+←→" in screen(viewer))
    viewer.key("shift+left")
    assert "more →" in screen(viewer)


def test_where_nothing_scrolls_a_wide_diagram_is_still_all_there():
    talk = "sequenceDiagram\n" + "\n".join(f"数据{at}->>数据{at + 1}: call{at}" for at in range(9))
    for source, word in ((wide_source(9), "leaf"), (talk, "call")):
        for lines in (
            texts(node("mermaid", source=source), width=44),
            plain_text(card(node("mermaid", source=source)), 44).split("\n"),
        ):
            assert max(map(cell_width, lines)) <= 44
            assert all(f"{word}{at}" in "\n".join(lines) for at in range(9))


def test_a_slow_diagram_holds_up_neither_its_card_nor_another(monkeypatch):
    with diagrams._slow.lock:  # Until this is let go, what was too slow for a quick answer cannot finish.
        with monkeypatch.context() as patch:
            patch.setattr(diagrams, "_QUICK_SECONDS", 1e-4)
            slow = card_of(program(source := graph_source(60, 10, 6, seed=2)))
        viewer, native = Viewer(slow), TspViewer(Viewer(slow).controller, NEWEST)
        assert "Drawing the diagram" in screen(viewer) and viewer.draw(60).interval
        assert "Drawing the diagram" in str(native.tree()) and native.interval
        assert "quick" in screen(Viewer(card_of(program("flowchart LR\n quick --> one"))))
    assert "Step 59" in plain_text(slow.tree(), 56)
    assert all(diagrams.as_cells(source, 56, height, wait=True).lines for height in (None, 120))
    assert "Step" in screen(viewer) and not viewer.draw(60).interval
    assert document(slow)["blobs"]
    assert "image" in str(native.tree()) and not native.interval


def test_a_large_diagram_is_laid_out_once_or_twice_and_outlasts_a_form_that_fails(monkeypatch):
    ask, asked = diagrams._ask, []

    def refusing_thin(key, wait):
        asked.extend(filter(None, key[1:]))
        return diagrams.Refusal("too slow", False) if "thin" in dict(key[1] or ()) else ask(key, wait)

    monkeypatch.setattr(diagrams, "_ask", refusing_thin)
    for messages, layouts in ((150, 2), (600, 1)):
        asked.clear()
        source = "sequenceDiagram\n" + f"One->>Two: {'word ' * 9}\n" * messages
        assert "".join(drawing(source, 76, 10)).count("►") == messages and len(asked) == layouts


def test_a_diagram_past_the_limit_of_time_is_refused(monkeypatch):
    monkeypatch.setattr(diagrams, "_QUICK_SECONDS", 1e-4)
    monkeypatch.setattr(diagrams, "_SLOW_SECONDS", 1e-4)
    assert "takes too long" in diagrams.as_picture(graph_source(60, 10, 6, seed=3), wait=True).reason


def test_a_card_without_a_diagram_loads_nothing_for_one():
    code = (
        "import sys, cuecard\n"
        "card = cuecard.Card()\n"
        'card.feed(\'root = Surface([Markdown("```py\\\\nx\\\\n```"), Flow([["a", "b"]])])\')\n'
        "card.close(), card.text()\n"
        "from cuecard.render.html import export_html\n"
        "from cuecard.render.terminal import ansi_text\n"
        "export_html(card.tree()), ansi_text(card.tree(), 80)\n"
        "assert not {'cuecard.diagrams', 'mmdr', 'termaid'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_fence_is_its_source_while_it_arrives_and_then_a_diagram():
    source = program("flowchart LR\n  first --> second", fenced=True)
    arriving = ProgrammedCard()
    page, sent = HtmlViewer(arriving), ""
    for start in range(0, len(source) - 8, 4):
        page.apply(arriving.feed(source[start : start + 4]))
        sent += str(page.frame())
    assert "second" in sent and "<svg" not in sent
    assert "flowchart LR" in ansi_text(arriving.tree(), 60)
    page.apply([*arriving.feed(source[start + 4 :]), *arriving.close()])
    assert "<svg" in str(page.frame())
