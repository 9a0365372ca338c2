"""Every kind of chart, on awkward data, in any terminal. `CHART_SEEDS=2000` makes a longer run."""

import os
import random
import re
from itertools import pairwise

import pytest
from rigs.charts import FORMATS, IN_SEQUENCE, KINDS, awkward_chart, read_tick

from cuecard.render.charts.bars import Bars
from cuecard.render.charts.data import Chart
from cuecard.render.charts.grids import Heatmap
from cuecard.render.charts.parts import Parts
from cuecard.render.charts.plan import plan_chart
from cuecard.render.charts.plot import Plot
from cuecard.render.charts.radar import Radar
from cuecard.render.charts.room import Room
from cuecard.render.charts.scales import nice_scale, tick_labels
from cuecard.render.terminal import Theme, cell_width
from cuecard.render.terminal.plots import draw_plan

SEEDS = int(os.environ.get("CHART_SEEDS", 25))


def assert_true(ticks, labels, format):
    step = min(high - low for low, high in pairwise(ticks))
    assert [read_tick(label, format) for label in labels] == pytest.approx(ticks, rel=0, abs=step / 1000)


def test_any_values_get_a_scale_that_holds_them_and_ticks_that_say_their_own_value():
    rng = random.Random(1)
    for _ in range(60 * SEEDS):
        size, offset = 10 ** rng.uniform(-12, 22), rng.choice([0, 0, 100, 1e5])
        values = [(offset + rng.uniform(-1, 1)) * size for _ in range(rng.randint(0, 3))]
        format = rng.choice(FORMATS)
        scale = nice_scale(values, format=format)
        assert scale.low < scale.high and 2 <= len(scale.ticks) <= 5
        slack = (scale.high - scale.low) * 1e-6
        assert all(scale.low - slack <= value <= scale.high + slack for value in values)
        assert_true(scale.ticks, tick_labels(scale.ticks, format), format)


def words_of(plan):
    """All that a plan asks to have written."""
    keys = [text for key in getattr(plan, "legend", ()) for text in key[2:]]
    match plan:
        case Plot():
            labels = [*plan.labels, *(dot.name for dot in plan.dots if dot.name)]
            ticks = [*plan.axis.labels, *(plan.second.labels if plan.second else ())]
            return [
                *keys,
                *ticks,
                plan.x_title,
                plan.y_title,
                *(line for one in labels for line in one.lines),
            ]
        case Bars():
            return [*keys, *(text for row in plan.rows for text in (*row.name, row.reading, row.aside))]
        case Parts():
            return [*plan.center, *plan.caption, *(text for one in plan.parts for text in one[1:4])]
        case Radar():
            return [*keys, *(line for name in plan.names for line in name.lines)]
        case Heatmap():
            return [
                *plan.ends,
                *(name for name, _ in plan.rows),
                *(x for one in plan.headings for x in one.lines),
            ]
    return keys


def is_kept(name, lines):
    """Whether lines say a name: all of it, or where it is cut, its start, and a path's end."""
    whole, shown = name.replace(" ", ""), "".join(lines).replace(" ", "")
    start, cut, end = shown.partition("…")
    if not cut:
        return whole == shown or (len(shown) == 3 and whole.startswith(shown))
    return (
        len(shown) > 20 and whole.startswith(start) and (not name.endswith(".py") or end.endswith(name[-5:]))
    )


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_overlaps_is_cut_off_or_says_another_value(kind):
    for seed in range(SEEDS):
        rng = random.Random(f"{kind} {seed}")
        node, sort = awkward_chart(rng, kind)
        width = rng.choice([40, 60, 76, rng.randint(40, 200)])
        chart = Chart(node)
        plan = plan_chart(chart, Room(width, cell_width))
        lines = draw_plan(plan, Theme(colors=rng.choice([0, 1 << 24])), width)
        screen = "\n".join(line.text for line in lines)
        note = f"seed {seed} at {width}\n{screen}"
        assert max(line.width for line in lines) <= width, note
        # A text that another had run into or over would not be found with a blank or a shape on each side.
        for words in set(filter(None, words_of(plan))):
            assert re.search(rf"(?<![^\W_]){re.escape(words)}(?![^\W_])", screen), f"{words!r} {note}"
        if isinstance(plan, Plot):
            upright = (
                None if kind == "histogram" else node.props.get("format2" if kind == "scatter" else "format")
            )
            assert_true(plan.axis.scale.ticks, plan.axis.labels, upright)
            if plan.second:
                assert_true(plan.second.scale.ticks, plan.second.labels, node.props.get("format2"))
            rows = [row for row, line in enumerate(lines) if re.match(r"[^│]*\S[ _][│┤┼]", line.text)]
            assert len(rows) == len(plan.axis.labels), note
            assert len({lower - upper for upper, lower in pairwise(rows)}) == 1, note
        if (
            kind in ("bar", "combo", "ranking")
            and sort not in IN_SEQUENCE
            and chart.count * len(chart.series) <= 1200
        ):
            names = node.props.get("labels") or [item["label"] for item in node.props["items"]]
            shown = (
                [row.name for row in plan.rows if row.name]
                if isinstance(plan, Bars)
                else [x.lines for x in plan.labels]
            )
            assert len(shown) == len(names) and all(map(is_kept, names, shown)), note
