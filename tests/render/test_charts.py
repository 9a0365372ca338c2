import math
import random
from itertools import pairwise

import pytest
from rigs.gallery import chart, series
from rigs.operator import committed

from cuecard.nodes import node
from cuecard.render.charts import (
    Series,
    heat_scale,
    nice_scale,
    series_of,
    shares,
    stack,
    thin,
    tick_labels,
    value_scale,
)
from cuecard.render.flow import Bend, edge_list, layout_flow
from cuecard.render.highlight import highlight
from cuecard.render.tex import display_math, inline_math


@pytest.mark.parametrize(
    ("values", "format", "labels"),
    [
        ([0, 77_641], "USD", ["$0", "$20k", "$40k", "$60k", "$80k"]),
        ([-3, 9], None, ["-5", "0", "5", "10"]),
        ([0, 100_000], "duration", ["0 ms", "30 s", "1 min", "1 min 30 s", "2 min"]),
        ([0, 5e6], "bytes", ["0 B", "2 MiB", "4 MiB", "6 MiB"]),
        ([10_001, 10_004], None, ["10,001", "10,002", "10,003", "10,004"]),
    ],
)
def test_ticks_are_round_in_their_own_unit(values, format, labels):
    assert tick_labels(nice_scale(values, format=format), format) == labels


def test_any_values_get_a_scale_that_holds_them_with_distinct_ticks():
    rng = random.Random(1)
    for _ in range(2000):
        size = 10 ** rng.uniform(-12, 18)
        values = [rng.choice([0, size * 100]) + rng.uniform(-1, 1) * size for _ in range(rng.randint(0, 3))]
        format = rng.choice([None, "bytes", "duration", "compact", "percent", "USD", "clock"])
        scale = nice_scale(values, format=format)
        assert scale.low < scale.high and 2 <= len(scale.ticks) <= 5
        slack = (scale.high - scale.low) * 1e-6
        assert all(scale.low - slack <= value <= scale.high + slack for value in values)
        assert len(set(tick_labels(scale, format))) == len(scale.ticks)


def test_what_is_no_number_is_a_gap_and_other_children_are_ignored():
    found = series_of(chart("line", node("text"), series("a", [1, None, math.nan, math.inf, "2", True])))
    assert found == [Series("a", [1, None, None, None, None, None], [])]


def test_the_largest_numbers_still_have_a_scale():
    found = series_of(chart("bar", series("a", [1.7e308, -(10**400)]), series("b", [1.7e308])))
    scale = value_scale({"stacked": True}, found)
    assert math.isfinite(scale.high - scale.low)


def test_negative_values_stack_downwards():
    stacks = stack([Series("a", [2, -1], []), Series("b", [None, -3], []), Series("c", [5, 4], [])])
    assert stacks == [[(0, 2), (0, -1)], [None, (-1, -4)], [(2, 7), (0, 4)]]


def test_bars_start_at_zero_and_lines_need_not():
    values = [Series("a", [100, 110], [])]
    assert value_scale({"kind": "bar"}, values).low == 0
    assert value_scale({"kind": "line"}, values).low == 100
    assert value_scale({"kind": "line", "marks": [{"value": 200}]}, values).high >= 200
    assert value_scale({"kind": "line", "min": 90, "max": 113}, values)[:2] == (90, 113)


def test_thinning_keeps_spikes_and_gaps():
    values = [1.0] * 10_000
    values[4321], values[7000:8000] = 99.0, [None] * 1000
    kept = dict(thin(values, 50))
    assert len(kept) <= 102 and kept[4321] == 99 and None in kept.values()


def test_shares_and_heat():
    assert shares([{"value": 3}, {"value": -2}, {}, {"value": 1}]) == [0.75, 0, 0, 0.25]
    assert shares([{"value": 0}]) == [0]
    assert heat_scale({"cells": [[2, None], [6]]}).at(5) == 0.75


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
    assert value_scale(radar.props, series_of(radar), 6)[:2] == (0, rim)
