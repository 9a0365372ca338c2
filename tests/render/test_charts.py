import math
import random
import re
import string
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from pygments.lexers import find_lexer_class_by_name, get_all_lexers
from rigs.charts import KINDS
from rigs.gallery import card, chart, series, texts
from rigs.operator import committed

from cuecard.nodes import Node, node
from cuecard.render import lexers
from cuecard.render.charts import colors
from cuecard.render.charts.data import Chart
from cuecard.render.charts.grids import heat_scale
from cuecard.render.charts.labels import in_sequence
from cuecard.render.charts.plan import Empty, plan_chart
from cuecard.render.charts.room import Room
from cuecard.render.charts.scales import nice_scale, tick_labels
from cuecard.render.charts.values import Series, series_of, shares, stack, thin
from cuecard.render.flow import Bend, edge_list, layout_flow
from cuecard.render.highlight import highlight
from cuecard.render.html import export_html
from cuecard.render.svg.canvas import pixels
from cuecard.render.terminal import Theme
from cuecard.render.terminal.plots import draw_plan
from cuecard.render.tex import display_math, inline_math
from cuecard.render.text import plain_text


@pytest.mark.parametrize(
    ("values", "format", "labels"),
    [
        ([0, 77_641], "USD", ["$0", "$20k", "$40k", "$60k", "$80k"]),
        ([-3, 9], None, ["-5", "0", "5", "10"]),
        ([0, 100_000], "duration", ["0 ms", "30 s", "1 min", "1 min 30 s", "2 min"]),
        ([0, 5e6], "bytes", ["0 B", "2 MiB", "4 MiB", "6 MiB"]),
        ([10_001, 10_004], None, ["10,001", "10,002", "10,003", "10,004"]),
        ([0, 1.4e12], "bytes", ["0 B", "512 GiB", "1 TiB", "1.5 TiB"]),
        ([1010, 1190], "compact", ["1k", "1.05k", "1.1k", "1.15k", "1.2k"]),
        ([1010, 1190], "duration", ["1 s", "1.05 s", "1.1 s", "1.15 s", "1.2 s"]),
        ([99.91, 99.99], "percent", ["99.9%", "99.925%", "99.95%", "99.975%", "100%"]),
        ([0, 1380], "clock", ["00:00", "06:00", "12:00", "18:00", "24:00"]),
        ([1320, 1560], "clock", ["22:00", "23:00", "00:00 +1 d", "01:00 +1 d", "02:00 +1 d"]),
        ([2019, 2021], None, ["2019", "2020", "2021"]),
        ([1, 2], None, ["1", "2"]),
    ],
)
def test_ticks_are_round_in_their_own_unit(values, format, labels):
    assert tick_labels(nice_scale(values, format=format).ticks, format) == labels


def planned(*children, width=76, **props):
    return plan_chart(Chart(node("chart", children, **props)), Room(width, len))


@pytest.mark.parametrize(
    ("names", "follows"),
    [
        ("Day 1|Day 2|Day 3", True),
        ("November|December|January|February", True),
        ("22:00|23:00|00:00|01:00", True),
        ("Q3 2024|Q4 2024|Q1 2025|Q2 2025", True),
        ("2025-01-06|2025-01-19|2025-03-02|2025-03-03|2025-03-30", True),
        ("200|301|404|500|502|418", False),
        ("#1432|#87|#2210|#9", False),
        ("python3|node22|go1", False),
    ],
)
def test_only_labels_that_a_reader_can_count_through_may_be_left_out(names, follows):
    assert in_sequence(names.split("|")) == follows


def test_a_path_keeps_its_end_and_a_name_its_number():
    room = Room(80, len)
    assert (
        room.cut("packages/frontend/src/components/CheckoutForm.tsx", 30) == "…/components/CheckoutForm.tsx"
    )
    assert room.cut("nightly integration run 12", 16) == "nightly inte… 12"


@pytest.mark.parametrize(
    ("values", "bins", "labels", "counts"),
    [
        ([0, 0.1, 0.3, 0.3, 0.4], 4, ["0 to 0.1", "0.1 to 0.2", "0.2 to 0.3", "0.3 to 0.4"], [1, 1, 0, 3]),
        ([1, 2, None, 2, 4], None, ["1", "2", "3", "4"], [1, 2, 0, 1]),
        ([-30, 5, 49], 2, ["-50 to 0", "0 to 50"], [1, 2]),
        ([2.5, 2.5], -3, ["2.5"], [2]),
    ],
)
def test_a_histogram_counts_each_value_once(values, bins, labels, counts):
    values = str(values).replace("None", "null")
    card = committed(f"root = Surface([Histogram({values}{f', {bins}' if bins else ''})])")
    found = Chart(next(one for one in card.tree().walk() if one.kind == "chart"))
    assert (found.labels, found.series[0].values) == (labels, counts)


@pytest.mark.parametrize("format", [None, "bytes", "duration"])
@pytest.mark.parametrize("bins", [5, 10, 20, 30, 40])
def test_a_histogram_has_as_many_bins_as_were_asked_for(bins, format):
    sizes = f"map(range(240), i => 310 + i * 199), {bins}" + f', "{format}"' * bool(format)
    card = committed(f"root = Surface([Histogram({sizes})])")
    found = Chart(next(one for one in card.tree().walk() if one.kind == "chart"))
    assert len(set(found.labels)) == bins and sum(found.series[0].values) == 240
    assert all(found.series[0].values)


@pytest.mark.parametrize("kind", ["histogram", "bar"])
@pytest.mark.parametrize("count", [10, 13, 20, 30, 40])
def test_the_baseline_ends_with_the_bars(kind, count):
    values = [at + 0.5 for at in range(count)]
    plan = planned(Node("series", {"values": values}), kind=kind, bins=count)
    baseline = next(line.text for line in draw_plan(plan, Theme(), 76) if line.text.lstrip().startswith("0_"))
    assert len(plan.bars) == count and re.fullmatch(r" *0_│_?[^_].*[^_]_?", baseline), baseline


@pytest.mark.parametrize(
    ("title", "target", "format", "after"),
    [
        ("Capacity 600 GB", 600, "number", ""),
        ("Budget $1,500", 1500, "currency", ""),
        ("Goal $1.25m", 1_250_000, "currency", ""),
        ("Limit: 2 s", 2000, "duration", ""),
        ("SLO 99.9%", 99.9, "percent", ""),
        ("Floor -5", -5, "number", ""),
        ("Target", 600, "number", "600"),
        ("p99", 99, "number", "99"),
        ("Was 6000", 600, "number", "600"),
        ("Was 99.9", 99, "number", "99"),
        ("Was -5", 5, "number", "5"),
        ("About 1.2M", 1_234_000, "number", "1,234,000"),
    ],
)
def test_a_target_is_said_once(title, target, format, after):
    arguments = f'["a", "b"], [1, null], [1, 2], {target}, "{format}", "{title}"'
    tree = committed(f"root = Surface([ProjectionChart({arguments})])").tree()
    found = next(one for one in tree.walk() if one.kind == "chart")
    assert plan_chart(Chart(found), Room(76, len)).legend[-1][2:] == (title, after)
    assert plain_text(tree, 76).splitlines()[-1] == (f"{title}: {after}" if after else title)


def test_a_target_that_is_cut_from_its_title_stands_after_it():
    marks = [{"value": 600, "title": "What the disks of the old cluster hold, 600 GB in all"}]
    plan = planned(Node("series", {"values": [1, 2]}), kind="line", marks=marks, width=40)
    assert "600" not in plan.legend[-1].name and plan.legend[-1].value == "600"


def test_parts_past_the_colours_are_one_grey_slice_and_keep_their_names():
    items = [{"label": f"p{at}", "value": value} for at, value in enumerate([9, 8, 1, 7, 6, 5, 2, 4, 10, 3])]
    parts = planned(kind="donut", items=items).parts
    assert [part.paint.place for part in parts if part.paint] == list(range(8))
    assert [(part.name, part.value) for part in parts[7:]] == [
        ("3 smaller", "6"),
        ("p9", "3"),
        ("p6", "2"),
        ("p2", "1"),
    ]


# Linear RGB as usual sight has it, and without each kind of cone (Machado, Oliveira and Fernandes, 2009).
SIGHTS = [
    ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
]
CONES = ((0.412, 0.536, 0.051), (0.212, 0.681, 0.107), (0.088, 0.282, 0.630))
OKLAB = ((0.210, 0.794, -0.004), (1.978, -2.429, 0.451), (0.026, 0.783, -0.809))


@pytest.mark.parametrize("palette", [colors.ON_LIGHT, colors.ON_DARK, colors.ON_EITHER])
def test_colours_stay_apart_for_colour_blind_readers(palette):
    def times(matrix, vector):
        return [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]

    for sight in SIGHTS:
        linear = (
            [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(one[1:])] for one in palette
        )
        seen = ([min(1, max(0, part)) for part in times(sight, one)] for one in linear)
        places = [times(OKLAB, list(map(math.cbrt, times(CONES, one)))) for one in seen]
        assert min(math.dist(a, b) for a, b in combinations(places, 2)) > 0.055


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_chart_says_so_but_not_while_it_arrives(kind):
    empty = chart(kind, series("a", [None]))
    assert planned(*empty.children, kind=kind) == Empty() and texts(empty) == ["No data"]
    assert "No data" in export_html(card(empty))
    for room in (Room(76, len), pixels(700)):
        assert not isinstance(plan_chart(Chart(empty, arriving=True), room), Empty)


def test_a_line_has_its_own_tone():
    plot = planned(series("a", [1, 2]), node("series", values=[2, 1], tone="error"), kind="line")
    assert [curve.paint.tone for curve in plot.curves] == [None, "error"]


def test_a_mark_on_a_scatter_plot_is_within_its_scale():
    plot = planned(kind="scatter", items=[{"x": 1, "y": 1}, {"x": 2, "y": 4}], marks=[{"value": 100}])
    assert plot.depth(100) == 0 < plot.depth(4)


def test_named_columns_without_room_become_a_heatmaps_rows():
    names = [f"service {letter * 3}" for letter in "abcdefghijklmnop"]
    plan = planned(kind="heatmap", rows=["am", "pm"], labels=names, cells=[[1] * 16, [2] * 16])
    assert [name for name, _ in plan.rows] == names and [one.lines for one in plan.headings] == [
        ("am",),
        ("pm",),
    ]


def test_what_is_no_number_is_a_gap_and_other_children_are_ignored():
    found = series_of(chart("line", node("text"), series("a", [1, None, math.nan, math.inf, "2", True])))
    assert found == [Series("a", [1, None, None, None, None, None], [])]


def test_the_largest_numbers_still_have_a_scale():
    scale = Chart(
        chart("bar", series("a", [1.7e308, -(10**400)]), series("b", [1.7e308]), stacked=True)
    ).scale(5)
    assert math.isfinite(scale.high - scale.low)


def test_negative_values_stack_downwards():
    stacks = stack([Series("a", [2, -1], []), Series("b", [None, -3], []), Series("c", [5, 4], [])])
    assert stacks == [[(0, 2), (0, -1)], [None, (-1, -4)], [(2, 7), (0, 4)]]


def test_bars_start_at_zero_and_lines_need_not():
    def scale(kind, **props):
        return Chart(chart(kind, series("a", [100, 110]), **props)).scale(5)

    assert (scale("bar").low, scale("line").low) == (0, 100)
    assert scale("line", marks=[{"value": 200}]).high >= 200
    assert scale("line", min=90, max=113)[:2] == (90, 113)


def test_thinning_keeps_spikes_and_gaps():
    values = [1.0] * 10_000
    values[4321], values[7000:8000] = 99.0, [None] * 1000
    kept = {index: values[index] for index in thin(values, 50)}
    assert len(kept) <= 102 and kept[4321] == 99 and None in kept.values()


def test_shares_and_heat():
    assert shares([{"value": 3}, {"value": -2}, {}, {"value": 1}]) == [0.75, 0, 0, 0.25]
    assert shares([{"value": 0}]) == [0]
    assert heat_scale(Chart(chart("heatmap", cells=[[2, None], [6]]))).at(5) == 0.75


def test_flow_paths_pass_through_each_layer_once_even_with_cycles():
    rng = random.Random(2)
    for _ in range(200):
        edges = [rng.choices("abcdefg", k=2) for _ in range(rng.randint(1, 12))]
        flow = layout_flow(edges)
        layer = {stop: index for index, stops in enumerate(flow.layers) for stop in stops}
        assert len(flow.edges) == len(edge_list(edges)) and all(flow.layers)
        for edge in flow.edges:
            assert all(layer[lower] == layer[upper] + 1 for upper, lower in pairwise(edge.path))
            assert all(isinstance(stop, Bend) for stop in edge.path[1:-1])
            assert edge.path[0 if edge.back else -1] == edge.target


def test_a_long_chain_needs_no_recursion():
    assert len(layout_flow([[str(at), str(at + 1)] for at in range(3000)]).layers) == 3001


@pytest.mark.parametrize("lang", ["python", "Python", "py", "src/a.py", "src\\a.py"])
def test_a_language_is_found_by_name_or_path(lang):
    assert highlight('def f():\n  "s"', lang)[0][0] == ("def", "keyword")


def test_a_lexer_for_ascii_reads_it_as_the_whole_lexer_does():
    code = Path(__file__).read_text("utf-8")[:3000] + "fun f(a_1: $T) = `b c` + 'd' // e\n" + string.printable
    text = code.encode("ascii", "ignore").decode()
    short = set()
    for _, names, _, _ in get_all_lexers(plugins=False):
        whole = find_lexer_class_by_name(names[0]) if names else None
        if whole and lexers._without_unicode_tables(whole) is not whole:
            short.add(names[0])
            ours, theirs = (lexers.lexer_for(names[0], is_ascii) for is_ascii in (True, False))
            assert list(ours.get_tokens(text)) == list(theirs.get_tokens(text)), names[0]
    assert short >= {"python", "javascript", "typescript", "kotlin"}


def test_a_name_beyond_ascii_is_one_name():
    assert ("size", "function") in highlight("def size(): ...", "python")[0]
    assert ("größe", "function") in highlight("def größe(): ...", "python")[0]


@pytest.mark.parametrize("lang", ["python", "diff", "console", "markdown", "json", "nonesuch", None])
def test_runs_give_back_exactly_their_lines(lang):
    text = '\n\nx = """a\n\tb"""  # 日本\n+ $ ls\n' + "y" * 5000 + "\n\n"
    lines = highlight(text, lang)
    assert ["".join(piece for piece, _ in runs) for runs in lines] == text.split("\n")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}", "x = (-b ± √(b²-4ac))/(2a)"),
        (r"\frac{1}{2}x + \frac{a}{b}", "(1/2)x + a/b"),
        (r"e^{i\pi} \le \sum_{k=1}^{n} \alpha_k", "e^(iπ) ≤ ∑ₖ₌₁ⁿ αₖ"),
        (r"O(n \log n)", "O(n log n)"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\text{cost} \in \mathbb{R} \unknown", "cost ∈ ℝ \\unknown"),
    ],
)
def test_inline_math_keeps_its_meaning(tex, text):
    assert inline_math(tex) == text


def test_half_a_formula_is_no_fault():
    tex = r"\left(\frac{\sqrt[3]{x}}{\hat{y}}\right)^2"
    assert all(inline_math(tex[:end]) is not None for end in range(len(tex)))
    assert "x" in inline_math("{" * 5000 + "x")
    assert display_math(r"\frac{a") == () and len(display_math(r"\frac{a}{b}")) == 3


@pytest.mark.parametrize(
    ("scores", "rim"),
    [
        ("0.2, 1, 0.5", 1),
        ("1, 4, 3", 5),
        ("2, 7, 9", 10),
        ("5, 11, 30", 100),
        ("0, 0, 0", 100),
        ("9, 180, 4", 200),
    ],
)
def test_a_radars_rim_is_what_its_scores_are_out_of(scores, rim):
    card = committed(f'root = Surface([RadarChart(["a", "b", "c"], [Series("s", [{scores}])])])')
    radar = next(one for one in card.tree().walk() if one.kind == "chart")
    assert Chart(radar).scale(6)[:2] == (0, rim)
