"""Pictures for viewers that draw only a little of SVG."""

import random
from xml.etree import ElementTree

import pytest
from rigs.specimens import specimens

from cuecard.nodes import node
from cuecard.render.charts.data import Chart
from cuecard.render.charts.plan import plan_chart
from cuecard.render.svg import charts
from cuecard.render.svg.canvas import picture, pixels
from cuecard.render.svg.diagram import diagram
from cuecard.render.svg.palette import DARK

PLAIN_SHAPES = {"svg", "path", "circle", "line", "rect", "text"}


def chart_svg(chart):
    return charts.chart_svg(plan_chart(Chart(chart), pixels(640)), 640, DARK)


def shapes(svg, name=None):
    found = [(each.tag.rpartition("}")[2], each) for each in ElementTree.fromstring(svg).iter()]
    assert {tag for tag, _ in found} <= PLAIN_SHAPES
    assert not any(word in svg for word in ("var(", "style=", "nan", "inf"))
    return [each for tag, each in found if tag == name]


@pytest.mark.parametrize("text", [str, lambda _: "</text><&\x00\ud800\uffff"])
def test_each_chart_is_well_formed_and_plain(text):
    for chart in specimens(text)["charts"]:
        if chart.kind == "chart" and chart.props["kind"] not in ("strip", "heatmap"):
            assert shapes(chart_svg(chart), "svg")[0].get("viewBox")


def test_a_negative_bar_on_its_side_goes_left_from_zero():
    svg = chart_svg(node("chart", kind="ranking", items=[{"value": -100}, {"value": 50}]))
    (left, long), (zero, short) = [
        (float(bar.get("x")), float(bar.get("width"))) for bar in shapes(svg, "rect")
    ]
    assert (left + long, long) == pytest.approx((zero, 2 * short), abs=0.2)


def test_bars_are_in_proportion_and_negative_ones_hang_from_zero():
    svg = chart_svg(node("chart", [node("series", values=[10, 20, -10])], kind="bar"))
    small, large, negative = [(float(bar.get("y")), float(bar.get("height"))) for bar in shapes(svg, "rect")]
    assert large[1] == pytest.approx(2 * small[1], abs=0.2)
    assert sum(small) == pytest.approx(negative[0], abs=0.2) == pytest.approx(sum(large), abs=0.2)


@pytest.mark.parametrize("kind", ["bar", "line", "area", "combo", "projection", "radar", "spark"])
@pytest.mark.parametrize("values", [[0], [5, 5], [None, 1], [1e300, -1e300], list(range(50_000))])
def test_odd_values_give_a_picture_of_bounded_size(kind, values):
    series = [node("series", values=values), node("series", values=values[:1])]
    svg = chart_svg(node("chart", series, kind=kind, labels=[str(value) for value in values]))
    assert shapes(svg, "svg")
    assert len(svg) < 60_000


@pytest.mark.parametrize("seed", range(20))
def test_the_boxes_and_labels_of_a_flow_lie_inside_it_and_apart(seed):
    chance = random.Random(seed)
    names = [f"step {n}" * chance.randint(1, 3) for n in range(8)]
    edges = [
        [*chance.choices(names, k=2), chance.choice(["", "when ready"])] for _ in range(chance.randint(1, 14))
    ]
    drawn = diagram(edges, DARK, chance.choice([300, 2000]))
    rects = shapes(picture(*drawn), "rect")
    boxes = [[float(rect.get(name)) for name in ("x", "y", "width", "height")] for rect in rects]
    assert sum(bool(rect.get("stroke")) for rect in rects) == len(
        {name for edge in edges for name in edge[:2]}
    )
    for index, (x, y, w, h) in enumerate(boxes):
        assert 0 <= x <= drawn.width - w and 0 <= y <= drawn.height - h
        assert all(max(a - x - w, x - a - c, b - y - h, y - b - d) > -0.2 for a, b, c, d in boxes[:index])


def test_a_flow_that_is_too_large_is_left_to_a_list():
    assert diagram([[str(n), str(n + 1)] for n in range(500)], DARK, 780) is None


def test_a_radar_says_what_its_rim_stands_for():
    svg = chart_svg(node("chart", [node("series", values=[7, 9, 4])], kind="radar"))
    assert [text.text for text in shapes(svg, "text")] == ["0 at the centre, 10 at the rim"]
