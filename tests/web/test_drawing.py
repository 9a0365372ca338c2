"""Every kind of node in real Chromium: that it is drawn, can be read, fits, and keeps text as text."""

import re

import pytest
from playwright.sync_api import expect
from rigs.browser import serious_findings
from rigs.specimens import Still, card_of, specimens

from cuecard.nodes import Event, node
from cuecard.nodes.kinds import KINDS
from cuecard.render.html import export_html
from cuecard.render.html.dispatch import DRAW

MARKUP = (
    "'\"></textarea></style></svg></title><img src=/x onerror=alert(1) id=out><script>alert(1)</script>&lt;"
)
HOSTILE = [
    MARKUP,
    '" onmouseover="alert(1)" id="out',
    "javascript:alert(1)",
    "[a](javascript:alert(1)) ![b](/x) <a id=out href=/x>c</a>",
    r"\text{<img src=/x id=out>}\href{javascript:alert(1)}{a}\style{background:url(/x)}{b}",
    "\x00\x1b[2J\u202e\ud83d\r\n",
]


def everything(t=str, **props):
    return card_of(*(each for group in specimens(t).values() for each in group), **props)


def test_every_kind_has_a_drawing_and_a_specimen():
    assert set(DRAW) == set(KINDS) == {each.kind for each in everything().walk()}


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 360)])
def test_every_kind_fits_and_has_no_serious_accessibility_finding(visit, scheme, width):
    page = visit(Still(everything(head="All"))).page
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    expect(page.locator(".cc-fault")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_findings(page) == []


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text_in_every_slot(visit, text):
    tab = visit(Still(everything(lambda _: text, head=text, note=text, css=text)))
    escaped = tab.page.evaluate(
        """() => [...document.querySelectorAll("main *")].filter((element) =>
          element.matches("#out, script, iframe, img:not([src^='data:']), [href]:not([href^='https://'])")
          || element.getAttributeNames().some((name) => name.startsWith("on"))
          || /url\\(/.test(element.getAttribute("style"))).map((element) => element.outerHTML)"""
    )
    assert escaped == []
    assert [url for url in tab.requests if url.endswith("/x")] == []
    expect(tab.page.locator(".cc-fault")).to_have_count(0)
    expect(tab.page.locator(".sf-root")).to_have_count(1)
    expect(tab.page.locator(".sf-root .sf-listing")).to_have_count(1)
    assert not any(control in tab.text() for control in "\x00\x1b\u202e")


def test_an_export_keeps_text_as_text(context):
    page = context.new_page()
    page.set_content(export_html(everything(lambda _: MARKUP, head=MARKUP), [MARKUP]))
    expect(page.locator("#out, script")).to_have_count(0)
    expect(page.locator(".cc-sources li")).to_have_text(MARKUP)
    assert page.title() == MARKUP


def test_options_and_ids_come_back_exactly_as_they_are(visit):
    odd = "a'\"<&amp;\r\x00\u202e b"
    tabs = node("tabs", items=[{"id": "x", "label": "First"}, {"id": odd, "label": "Odd"}])
    tab = visit(Still(card_of(tabs, node("select", options=["x", odd], variant="radio"))))
    tab.click(tab.page.get_by_role("tab", name="Odd"))
    tab.click(tab.page.get_by_role("radio").last)
    assert tab.card.events[-2:] == [Event("card/0/0", "select", odd), Event("card/0/1", "change", odd)]


def test_a_kind_with_no_props_or_senseless_ones_spoils_no_other(visit):
    kinds = [kind for kind in KINDS if kind != "root"]
    bare = visit(Still(card_of(*map(node, kinds))))
    expect(bare.page.locator(".cc-fault")).to_have_count(0)
    for junk in ("x", -1, 1e308, [None], [[{}]], {"a": 1}, True):
        nodes = [node(kind, **dict.fromkeys(KINDS[kind].props, junk)) for kind in kinds]
        assert "Still here" in export_html(card_of(*nodes, node("text", text="Still here")))


def test_pointing_at_a_chart_shows_its_values(visit):
    series = node("series", name="Wait", values=[900, 1200])
    page = visit(
        Still(card_of(node("chart", [series], kind="bar", labels=["a", "b"], format="duration")))
    ).page
    expect(page.locator(".cc-tip:visible")).to_have_count(0)
    page.locator(".cc-plot").hover(position={"x": 600, "y": 40})
    expect(page.locator(".cc-tip:visible")).to_have_text("bWait1.2 s")
    expect(page.get_by_role("img")).to_have_accessible_name("Bar chart. a: Wait 900 ms; b: Wait 1.2 s")


def test_a_charts_values_reach_past_its_block_and_over_the_next(visit):
    series = [node("series", name=f"Series {index}", values=[1, 2]) for index in range(14)]
    chart = node("chart", series, kind="line", labels=["a", "b"], size="sm")
    page = visit(Still(card_of(chart, node("md", text="Words\n\n" * 20)))).page
    page.locator(".cc-plot").first.hover(position={"x": 20, "y": 40})
    on_top = """tip => {
      tip.style.pointerEvents = "auto";
      const { left, bottom } = tip.getBoundingClientRect();
      const past = bottom - 10 > tip.closest(".sf-chart").nextSibling.getBoundingClientRect().top;
      return [past, tip.contains(document.elementFromPoint(left + 20, bottom - 10))];
    }"""
    assert page.locator(".cc-tip:visible").evaluate(on_top) == [True, True]


def test_a_narrow_card_breaks_no_number_and_hides_no_column_of_a_few(visit):
    tab = visit(
        'root = Surface([Metrics([Metric("A", "$1,681.92"), Metric("B", 2)]), Comparison(["One", "Two"], '
        '[ComparisonRow("Dependency upgrades", ["Once, all together", "Each at its own pace"])])])'
    )
    tab.page.set_viewport_size({"width": 380, "height": 800})
    numbers = tab.page.locator(".cc-number")
    assert numbers.first.bounding_box()["height"] == numbers.last.bounding_box()["height"]
    assert tab.page.locator(".cc-scroll").evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_a_scatter_chart_names_the_points_that_have_room(visit):
    items = [{"label": name, "x": x, "y": x} for name, x in (("low", 0), ("twin", 0), ("high", 10))]
    page = visit(Still(card_of(node("chart", kind="scatter", items=items)))).page
    expect(page.locator("svg text:visible", has_text=re.compile("[a-z]"))).to_have_text(
        ["low", "twin", "high"]
    )


def test_a_diff_is_side_by_side_only_where_there_is_room(visit):
    page = visit(Still(card_of(*specimens()["paged"]))).page
    removed, added = page.locator(".cc-row-del"), page.locator(".cc-row-add").first
    page.set_viewport_size({"width": 1400, "height": 800})
    assert removed.bounding_box()["y"] == added.bounding_box()["y"]
    assert removed.bounding_box()["x"] < added.bounding_box()["x"]
    expect(added.locator("mark")).to_have_text("* 2 **")
    expect(page.locator(".cc-t .cc-keyword-token")).to_have_text("def")
    page.set_viewport_size({"width": 600, "height": 800})
    assert removed.bounding_box()["y"] < added.bounding_box()["y"]


def test_a_formula_is_mathml_and_a_broken_one_its_source(visit):
    page = visit(Still(card_of(node("math", text=r"\frac{a}{b}"), node("math", text=r"\left(x^")))).page
    expect(page.locator("math mfrac")).to_have_text("ab")
    expect(page.locator(".cc-tex")).to_have_text(r"\left(x^")


def test_a_cards_sheet_reaches_neither_the_page_nor_the_next_card(visit, host):
    sheet = "* { color: rgb(255, 0, 0) } .big { position: absolute; inset: -999px; background: blue }"
    styled = card_of(node("text", text="Mine"), node("el", **{"class": "big"}), css=sheet, head="Title")
    tab = visit(Still(styled))
    host.call(tab.board.show, "next", Still(card_of(node("button", text="Theirs", pressable=True))))
    expect(tab.page.get_by_text("Mine")).to_have_css("color", "rgb(255, 0, 0)")
    for outside in ("Title", "Theirs"):
        expect(tab.page.get_by_text(outside)).not_to_have_css("color", "rgb(255, 0, 0)")
        tab.page.get_by_text(outside).click(timeout=10_000)


def test_a_running_time_runs(visit):
    page = visit(Still(card_of(node("elapsed", age=59_000, format="clock")))).page
    expect(page.locator(".sf-elapsed")).to_contain_text("1:0")
