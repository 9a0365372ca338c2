"""A number keeps its digits, and a format keeps values apart."""

import json
import random

import pytest
from rigs.cards import card_of, nodes, replies, value_of

from cuecard.nodes.formats import FORMATS, format_apart, format_number
from cuecard.sources import Files


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("0.0000005", "5e-7"),
        ("0.0000015", "0.0000015"),
        ("3.14159265358979", "3.14159265358979"),
        ("1700000000.000001", "1700000000.000001"),
        ("1700000000.000002 - 1700000000.000001", "0.000001"),
        ("1e20", "100000000000000000000"),
        ("1 / 3", "0.3333333333333333"),
        ("0.1 + 0.2", "0.3"),
        ("0.1 + 0.2 - 0.3", "0"),
        ("100.1 - 100", "0.1"),
        ("1.1 * 1.1", "1.21"),
        ("sum([0.1, 0.2, -0.3])", "0"),
        ("sum(map(range(1000), i => 0.1))", "100"),
        ("map(range(40), i => 1234.56 - 1234.5 + i * 0)[39]", "0.06"),
    ],
)
def test_only_binary_noise_goes(expression, text):
    assert value_of(f'"" + ({expression})') == text


def test_what_is_set_is_what_is_sent():
    rng = random.Random(1)
    card = card_of('root = Surface([NumberInput("n", "N", 1), Button("Go", reply("" + $n, [$n]))])')
    for _ in range(200):
        typed = float(f"{rng.randrange(1, 10 ** rng.randint(1, 15))}e{rng.randint(-30, 5)}")
        card.set("n", typed)
        text, data = replies(card.press("Go"))[0].split("\n")
        assert float(text) == float(data[1:-1]) == typed


def test_steps_do_not_gather_noise():
    card = card_of('$x = 0\nroot = Surface([Button("Up", set($x, $x + 0.1))])')
    for _ in range(100):
        card.press("Up")
    assert card.state["x"] == 10


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (99.95, "percent", "99.95%"),
        (99.99, "percent", "99.99%"),
        (99.99912, "percent", "99.99912%"),
        (100 / 3, "percent", "33.3%"),
        (0.00004, "percent", "0.00004%"),
        (0.004, "USD", "$0.004"),
        (2.5e-15, "number", "2.5e-15"),
        (1234.5678, None, "1,234.5678"),
        (5e11, "bytes", "465.7 GiB"),
    ],
)
def test_a_format_is_true(value, kind, text):
    assert format_number(value, kind) == text


@pytest.mark.parametrize("kind", [*FORMATS, "JPY", None])
def test_no_value_reads_as_0_or_as_its_neighbour(kind):
    rng = random.Random(2)
    for _ in range(100):
        start = rng.uniform(1, 10) * 10.0 ** rng.randint(
            -1 if kind == "clock" else -12, 2 if kind == "clock" else 9
        )
        values = [start * (1 + step * 10.0 ** -rng.randint(1, 6)) for step in range(3)]
        assert len(set(format_apart(values, kind))) == len(set(values)), values
        assert kind == "clock" or format_number(start, kind) != format_number(0, kind)


@pytest.mark.parametrize(
    ("expression", "sent"),
    [
        ("rows.v", '[3.1, 3.10, "+49", 1E5, 2]'),
        ('"v" + rows[1].v', '"v3.10"'),
        ("join(rows.v)", '"3.1, 3.10, +49, 1E5, 2"'),
        ("rows[1].v * 2", "6.2"),
        ("count(unique(rows.v))", "5"),
        ('filter(rows, r => r.v == "3.10").v', "[3.10]"),
        ('[find(rows, "v", "3.10").v, find(rows, "v", "2").v, find(rows, "v", 100000).v]', "[3.10, 2, 1E5]"),
        (
            '[2 == "2", "2.0" == 2, 1 == true, [2] == ["2"], contains([2], "2")]',
            "[true, false, false, true, true]",
        ),
        ("[keys(rows[0]), entries(rows[1])]", '[["v"], [{"key": "v", "value": 3.10}]]'),
    ],
)
def test_a_cell_keeps_its_spelling(expression, sent, tmp_path):
    (tmp_path / "a.csv").write_text("v\n3.1\n3.10\n+49\n1E5\n2\n")
    program = f'rows = read("a.csv")\nroot = Surface([Button("Go", reply("Take", {expression}))])'
    assert replies(card_of(program, reader=Files(tmp_path)).press("Go")) == [f"Take\n{sent}"]


def test_a_spelling_that_was_set_outlasts_a_resume(tmp_path):
    (tmp_path / "a.csv").write_text("v\n3.1\n3.10\n+49\n1E5\n2\n")
    card = card_of(
        'root = Surface([Button("Pick", [set($one, rows[1].v), set($all, rows)]), go])\n'
        'go = Button("Go", reply("Take " + $one, $all.v))\n$one = 0\n$all = []\nrows = read("a.csv")',
        reader=Files(tmp_path),
    )
    card.press("Pick")
    resumed = type(card).restore(json.loads(json.dumps(card.save())), reader=Files(tmp_path))
    assert replies(resumed.press("Go")) == ['Take 3.10\n[3.1, 3.10, "+49", 1E5, 2]']


def test_a_short_tables_format_keeps_its_values_apart():
    card = card_of('root = Surface([Data([{n: 1210}, {n: 1240}], formats={n: "compact"})])')
    assert [row["cells"] for row in nodes(card, "table")[0].props["rows"]] == [["1.21k"], ["1.24k"]]


def test_a_column_of_numbers_has_its_decimals_in_line():
    card = card_of('root = Surface([Data([{n: 284.6}, {n: 1298.85}, {n: -3}], formats={n: "number"})])')
    cells = [row["cells"] for row in nodes(card, "table")[0].props["rows"]]
    assert cells == [["284.60"], ["1,298.85"], ["-3.00"]]
