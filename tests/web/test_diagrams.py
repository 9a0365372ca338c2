"""Diagrams and pictures in Chromium: their theme, their room, and full screen."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect
from rigs.browser import serious_findings
from rigs.diagrams import DIAGRAMS, graph_source, wide_source
from rigs.specimens import Still, card_of

from cuecard import diagrams
from cuecard.nodes import node


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 360)])
def test_diagrams_take_the_cards_ink_and_keep_to_its_width(visit, scheme, width):
    sources = [*(source for source, _ in DIAGRAMS.values()), wide_source(30)]
    page = visit(Still(card_of(*(node("mermaid", source=source) for source in sources)))).page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    expect(page.locator(".cc-diagram > svg")).to_have_count(len(sources))
    inks = page.locator(".cc-diagram text").evaluate_all(
        "all => all.map((text) => getComputedStyle(text).fill)"
    )
    assert set(inks) == {page.locator(".cc").evaluate("card => getComputedStyle(card).color")}
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".cc-diagram").last.evaluate("wide => wide.scrollWidth > wide.clientWidth")
    assert page.get_by_text("leaf29").bounding_box()["height"] > 10
    assert serious_findings(page) == []


@pytest.mark.parametrize("name", ["", ', "notes"'])
def test_a_slow_fence_takes_its_place_when_it_is_drawn(visit, monkeypatch, name):
    text = f"Before\n\n```mermaid\n{graph_source(60, 10, 6, seed=4 + len(name))}\n```"
    monkeypatch.setattr(diagrams, "_QUICK_SECONDS", 1e-4)
    with diagrams._slow.lock:
        page = visit(f"root = Surface([Markdown({json.dumps(text)}{name})])").page
        expect(page.get_by_text("Drawing the diagram")).to_be_visible()
    expect(page.locator(".cc-diagram")).to_contain_text("Step 59", timeout=30_000)


def test_a_picture_opens_over_the_window_and_no_sheet_can_see_through_it(visit):
    file = BytesIO()
    Image.new("RGB", (400, 300), "teal").save(file, "PNG")
    shot = node("image", mime="image/png", data=b64encode(file.getvalue()).decode(), alt="Shot")
    tab = visit(Still(card_of(shot, css="div { opacity: 0.5 }")))
    picture = tab.page.get_by_alt_text("Shot")
    assert picture.bounding_box()["width"] == 400
    tab.keys("Tab", "Enter")
    assert picture.bounding_box()["width"] > 900
    expect(tab.page.locator(":popover-open")).to_have_css("opacity", "1")
    tab.keys("Escape")
    assert picture.bounding_box()["width"] == 400
