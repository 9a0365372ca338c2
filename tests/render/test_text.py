import re

import pytest
from rigs.cards import card_of
from rigs.gallery import SAMPLES, card, chart, rows, series

from cuecard.nodes import node
from cuecard.nodes.kinds import KINDS
from cuecard.render.html import export_html
from cuecard.render.terminal import cell_width
from cuecard.render.text import plain_text

WHOLE = card(*(sample for name, sample in SAMPLES.items() if name != "dense"), head="Everything")


def text(*children, width=60):
    return plain_text(card(*children), width)


@pytest.mark.parametrize("width", [20, 33, 80, 200])
def test_every_kind_fits_and_is_only_text(width):
    shown = plain_text(WHOLE, width)
    assert max(map(cell_width, shown.split("\n"))) <= width
    assert not re.search("[\x1b\u2500-\u259f\u2800-\u28ff]", shown)
    assert "could not be" not in shown


@pytest.mark.parametrize("kind", KINDS)
def test_a_node_with_no_props_is_no_fault(kind):
    assert "could not be" not in text(node(kind))


def test_a_chart_is_its_values():
    drawn = chart("bar", series("Was", [1200, None]), labels=["lex", "parse"], format="duration")
    assert text(drawn).split("\n") == ["Bar chart", "         Was", "lex    1.2 s", "parse      –"]


def test_a_table_too_wide_for_columns_names_each_cell():
    cols = [{"head": "Name"}, {"head": "Reason"}, {"head": "Time"}]
    table = node("table", head=True, cols=cols, rows=rows(["lex", "a rather long reason", "3 s"]), total=9)
    flat = " ".join(text(table, width=24).split())
    assert flat == "Name; Reason; Time lex; Reason: a rather long reason; Time: 3 s (rows 1–1 of 9)"


def test_a_box_shows_every_argument_however_deep_it_lies():
    arguments = {
        ".rows": [{"id": f"row{at}", "n": [at, None]} for at in range(300)],
        ".on": False,
        ".none": "",
    }
    box = node("box", component="Grid", **arguments)
    for _ in range(50):
        box = node("box", [box], component="Stack")
    flat = " ".join(text(box, width=40).split())
    assert all(f"{{id: row{at}, n: [{at}, null]}}" in flat for at in range(300))
    assert flat.endswith('on: false none: ""')


def test_states_are_said_in_words():
    shown = plain_text(WHOLE, 100)
    for words in ("worker (eu-west): down (error)", "(x) Redis", "[x] Notify me", "[Later] (disabled)"):
        assert words in shown
    for words in ("Parts (shown)", "(accepted)", "+12% worse", "parse → lex (more)", "Labels: Saddle; Crank"):
        assert words in shown


def test_hidden_nodes_are_left_out_and_a_fault_stays_in_its_node():
    shown = text(node("text", text="secret", hidden=True), node("kv", items=3), node("text", text="after"))
    assert shown == "(This part could not be shown.)\n\nafter"


def test_a_link_keeps_its_address_where_nothing_takes_a_press():
    tree = card_of('root = Surface([Link("Docs", "https://example.com/a")])').tree()
    assert plain_text(tree, 80) == "[Docs] (https://example.com/a)"
    assert '<a href="https://example.com/a"' in export_html(tree)
