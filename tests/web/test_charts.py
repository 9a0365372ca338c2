"""Every kind of chart, on awkward data, measured in Chromium. `CHART_SEEDS=200` makes a longer run."""

import os
import random

import pytest
from playwright.sync_api import expect
from rigs.charts import KINDS, awkward_chart, read_tick
from rigs.specimens import Still, card_of

from cuecard.nodes import node
from cuecard.render.html import export_html

SEEDS = int(os.environ.get("CHART_SEEDS", 3))

# For each chart: texts that overlap or leave it, and each gridline's label and height.
MEASURE = """() => [...document.querySelectorAll(".sf-chart")].map((chart) => {
  const frame = chart.getBoundingClientRect(), boxes = [], faults = [];
  const walk = document.createTreeWalker(chart, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (walk.nextNode()) {
    range.selectNode(walk.currentNode);
    for (const { left, right, top, bottom, width } of range.getClientRects()) {
      if (width) boxes.push({ left, right, top: top + 1, bottom: bottom - 1, text: walk.currentNode.data });
    }
  }
  boxes.sort((a, b) => a.top - b.top).forEach((a, at) => {
    const out = [frame.left - a.left, a.right - frame.right, frame.top - a.top, a.bottom - frame.bottom];
    if (Math.max(...out) > 1) faults.push(`${a.text} leaves the chart`);
    for (let next = at + 1, b; (b = boxes[next]) && b.top < a.bottom; next++) {
      if (a.left < b.right - 0.5 && b.left < a.right - 0.5) faults.push(`${a.text} overlaps ${b.text}`);
    }
  });
  for (const bars of chart.querySelectorAll(".cc-bars")) {
    if (bars.offsetParent && bars.offsetWidth < 40) faults.push("a bar has no room");
  }
  const ticks = [...chart.querySelectorAll(".cc-plot line:not([stroke-dasharray])")]
    .filter((line) => line.getBoundingClientRect().width)
    .map((line) => [line.nextSibling.textContent, line.getBoundingClientRect().top]);
  return { faults: faults.slice(0, 3), ticks };
})"""


def redrawn(tab):
    """Wait until the page has said how wide its charts are, and has been answered."""
    tab.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tab.settle()


def assert_fit(page, charts, note):
    for chart, found in zip(charts, page.evaluate(MEASURE), strict=True):
        props = chart.props
        assert found["faults"] == [], f"{props['kind']}, {note}"
        format = {"scatter": props.get("format2"), "histogram": None}.get(props["kind"], props.get("format"))
        if ticks := [(read_tick(label, format), top) for label, top in found["ticks"]]:
            (low, foot), (high, head) = ticks[0], ticks[-1]
            heights = [foot + (head - foot) * (value - low) / (high - low) for value, _ in ticks]
            assert heights == pytest.approx([top for _, top in ticks], abs=0.6), f"{props['kind']}, {note}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), note


@pytest.mark.parametrize("seed", range(SEEDS))
def test_nothing_overlaps_is_cut_off_or_says_another_value(visit, seed):
    rng = random.Random(seed)
    charts = [awkward_chart(rng, kind)[0] for kind in KINDS]
    widths = [360, rng.randint(360, 900), 1400]
    tab = visit(Still(card_of(*charts)))
    expect(tab.page.locator(".cc-fault")).to_have_count(0)
    for width in widths:
        tab.page.set_viewport_size({"width": width, "height": 800})
        redrawn(tab)
        assert_fit(tab.page, charts, f"live at {width}")
    tab.page.goto("about:blank")
    tab.page.set_content(export_html(card_of(*charts)))
    for width in widths:
        tab.page.set_viewport_size({"width": width, "height": 800})
        assert_fit(tab.page, charts, f"exported at {width}")


LANGUAGES = [
    "Python",
    "Rust",
    "Go",
    "Java",
    "Kotlin",
    "Swift",
    "Ruby",
    "PHP",
    "C++",
    "C#",
    "Scala",
    "Elixir",
    "Haskell",
    "Zig",
]


def test_a_chart_is_planned_for_its_own_width_and_keeps_every_name(visit):
    def bars():
        return node("chart", [node("series", values=list(range(14)))], kind="bar", labels=LANGUAGES)

    tab = visit(Still(card_of(bars(), node("grid", [bars(), bars()], min=30))))
    redrawn(tab)
    whole, half, _ = tab.page.locator(".sf-chart").all()
    expect(whole.locator(".cc-plot")).to_have_count(1)
    expect(half.locator(".cc-rank > .cc-name")).to_have_text(LANGUAGES)
    assert set(LANGUAGES) <= set(whole.locator("text").all_text_contents())


def test_hover_values_stay_on_a_narrow_page(visit):
    lines = [node("series", name="failed_requests_total_" * 3, values=[1234567.5] * 9)]
    tab = visit(Still(card_of(node("chart", lines, kind="line", labels=list("abcdefghi"), format="USD"))))
    tab.page.set_viewport_size({"width": 360, "height": 800})
    redrawn(tab)
    plot = tab.page.locator(".cc-plot").bounding_box()
    for step in range(9):
        tab.page.mouse.move(plot["x"] + 2 + (plot["width"] - 4) * step / 8, plot["y"] + 50)
        tip = tab.page.locator(".cc-tip:visible").bounding_box()
        assert 0 <= tip["x"] <= 360 - tip["width"]
