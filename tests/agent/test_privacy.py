"""Nothing reaches a model but the reply and the shape: what it is told is the same whatever the values."""

import json
import random

import pytest
from rigs.cards import card_of

from cuecard.agent import report
from cuecard.render.text import plain_text
from cuecard.sources import Files

SECRETS = [
    "rows[0].pay",
    "rows[1].name",
    "sum(rows.pay)",
    "$typed",
    "entries(table)[0].key",
    "keys(table)[1]",
]
WRAPPERS = [
    "{}",
    "{} > 5",
    "count('' + {})",
    "({} > 5 ? 0 : 'a')",
    "split('' + {}, '')",
    "({} > 5 ? rows : null)",
]
PROBES = [
    "BarChart(range({}), [Series('a', [1])])",
    "Text(1 / ({}))",
    "Text(sqrt(5 - ({})))",
    "Text(count(range(({}) * 1e6)))",
    "Data(rows, ['' + {}])",
    "Data({}, ['nope'])",
    "Text(table[{}].x)",
    "Input('' + {}, 'Name'), Text($nam)",
    "Image('' + {}, 'alt')",
    "({}) ? Image('none.png', 'alt') : null",
    "({}) ? Button('Go', open('none.txt')) : null",
    "Link('Go', '' + {})",
    "Status('a', {})",
    "Code('a', null, '' + {})",
    "Table(['a'], [{}])",
    "Slider('s', 'S', {}, 5), Button('Go', reply('' + $s))",
    "Select('o', 'O', rows.name, {})",
    "Progress('a', {})",
]


def shown(program, folder, rng):
    """The card over files of one shape, as a new version after the person has typed."""
    word = lambda: "CANARY" + "".join(rng.choices("abcdefgh", k=rng.randint(1, 6)))  # noqa: E731
    rows = "".join(f"{word()},{rng.choice([0, 3, 7, 4242])}\n" for _ in range(3))
    (folder / "pay.csv").write_text("name,pay\n" + rows)
    (folder / "table.json").write_text(
        json.dumps({word() + str(n): rng.choice([1, word()]) for n in range(2)})
    )
    card = card_of('root = Surface([Input("typed", "Say")])', reader=Files(folder))
    card.set("typed", rng.choice([word(), "0", "9"]))
    card.revise()
    card.feed(program)
    card.close()
    return card


@pytest.mark.parametrize("seed", range(6))
def test_what_a_model_is_told_does_not_depend_on_values(seed, tmp_path):
    rng = random.Random(seed)
    for _ in range(15):
        probes = [
            rng.choice(PROBES).format(rng.choice(WRAPPERS).format(rng.choice(SECRETS))) for _ in range(3)
        ]
        program = (
            f'root = Surface([Input("typed", "Say"), {probes[0]}, {probes[1]}])\nloose = [{probes[2]}]\n'
            'rows = read("pay.csv")\ntable = read("table.json")'
        )
        cards = [shown(program, tmp_path, rng) for _ in range(3)]
        told = {(report.shown(card, "a"), card.has_content) for card in cards}
        assert len(told) == 1 and "CANARY" not in str(told), program


@pytest.mark.parametrize(
    ("block", "codes"),
    [
        ("Text(sum(rows.pya))", ["no-such-field"]),
        ('Data(sort(filter(rows, r => r.pay > 5 && !r.name), "pay"), ["nmae"])', ["no-such-field"]),
        ('Text(map(group(rows, "name"), g => sum(g.items.pya))[2])', ["no-such-field"]),
        ("Text(rows)", ["wrong-type"]),
        ('Status(rows[0].name, "sucess")', ["bad-choice"]),
        ('Progress("a", rows[2].pay / (count(rows) - 1))', []),
        ('BarChart(rows.name, [Series("a", [1, 2, 3]), Series("b", rows.pay)])', []),
        (
            'Select("o", "O", unique(rows.pay), 7), Button("Go", reply($o, find(rows, "pay", $o).name))',
            [],
        ),
        ('map(rows, r => Link(r.name, "https://example.com/" + r.name))', []),
    ],
)
def test_a_model_is_told_what_the_shape_shows_and_no_more(block, codes, tmp_path):
    (tmp_path / "pay.csv").write_text("name,pay\nann,3\nbo,7\ncy,9\n")
    card = card_of(f'root = Surface([{block}])\nrows = read("pay.csv")', reader=Files(tmp_path))
    assert [problem.code for problem in card.model_problems] == codes


def test_the_person_sees_an_error_that_values_give_while_it_stands():
    card = card_of('root = Surface([Slider("n", "N", 0, 9, 2), each])\neach = Text(10 / $n)')
    card.set("n", 0)
    assert "each: Division by zero gives null." in plain_text(card.tree(), 80)
    assert card.model_problems == []
    card.set("n", 5)
    assert "Division" not in plain_text(card.tree(), 80)


def test_a_name_reaches_a_model_without_its_controls(tmp_path):
    (tmp_path / "t.csv").write_text("name,ms\x1b]0;x\x07\nann,1\nbo,2\n")
    card = card_of('t = read("t.csv")\nroot = Surface([Text(t.nope)])', reader=Files(tmp_path))
    assert "ms" in report.shown(card, "a") and "\x1b" not in report.shown(card, "a")


def test_a_query_tells_a_model_nothing_of_the_values(tmp_path):
    queries = [
        "select * from rows where pay > 5",
        "select cast(name as int) n from rows where pay > 5",
        "select case when pay > 5 then error(name) end e from rows",
    ]
    program = 'rows = read("pay.csv")\nroot = Surface([Data(q0), Text(sum(q1.n)), Data(q2, ["e"])])\n'
    program += "\n".join(f'q{n} = sql("{query}")' for n, query in enumerate(queries))
    told = set()
    for pay in (1, 9):
        (tmp_path / "pay.csv").write_text(f"name,pay\nCANARY,{pay}\nbo,2\n")
        told.add(report.shown(card_of(program, reader=Files(tmp_path)), "a"))
    assert len(told) == 1 and "CANARY" not in str(told), told


def test_a_failed_press_stays_private_after_the_fields_are_cleared():
    card = card_of(
        'root = Surface([Input("f", "F"), go, Button("C", reset())])\n'
        'go = Button("Go", reply(sum(map([{a: "x"}], $f || "b"))))'
    )
    card.set("f", "a")
    card.press("Go")
    card.press("C")
    assert card.problems and card.model_problems == []
