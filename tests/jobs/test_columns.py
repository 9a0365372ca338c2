"""Exploring a table without the model: counts, summaries, hidden columns, copies and widths."""

import json

import pytest
from rigs.operator import Operator, committed

from cuecard.card.views.query import Sheet, exactly
from cuecard.nodes import Copy, Event
from cuecard.spelled import number

CALLS = [
    {"route": route, "ms": ms, "note": note}
    for route, ms, note in [
        ("/cart", 10, "ok"),
        ("/Cart", 20, 'said "no"\ttwice'),
        ("/cart", 30, None),
        ("/pay now", 40, "ok"),
        ("/cart", 100, "slow"),
    ]
]


def table(rows=CALLS, more=""):
    return Operator.of(f"root = Surface([Data({json.dumps(rows)}{more})])")


def cells(person, *columns):
    return [tuple(row["cells"][at] for at in columns) for row in person.focused["rows"]]


def facts(person):
    return {name[0]["t"]: value for name, value in cells(person, 0, 1)}


def test_counts_lead_to_exactly_their_rows_and_follow_the_filter():
    person = table()
    assert "3 values of route" in person.keys("F")
    assert cells(person, 0, 1, 2) == [("/cart", "3", "60%"), ("/Cart", "1", "20%"), ("/pay now", "1", "20%")]
    assert "/cart" in person.text().split("60%")[0]
    person.keys("enter")
    assert cells(person, 1) == [("10",), ("30",), ("100",)]
    assert "3 values of note" in person.keys("F", "right", "right")
    assert "1 of 5" in person.keys("down", "enter")
    assert cells(person, 1) == [("30",)]
    person.keys("escape", "F", "escape")
    assert len(cells(person, 0)) == 5


def test_counts_sort_and_filter_apart_from_the_table():
    person = table()
    person.keys("right", "F", "s", "end")
    assert cells(person, 0)[-1] == ("100",)
    person.type("/10")
    person.keys("enter", "down", "enter")
    assert cells(person, 1) == [("100",)]


@pytest.mark.parametrize("text", ["", "a b", 'say "x"', '"', "two\nlines", "=1", "!a", "A"])
def test_any_cell_can_be_named_exactly(text):
    sheet = Sheet(3, ["a b"], lambda _: [text + "!", text, "a"], [0])
    assert list(sheet.arranged(exactly("a b", text), None)) == [1]


@pytest.mark.parametrize(
    ("values", "query", "found"),
    [
        (["1.1", "1.10", "1.9"], "x=1.10", [1]),
        (["1.1", "1.10", "1.9"], "x>=1.9", [1, 2]),
        ([number("1.1"), number("1.10")], "x=1.10", [1]),
        ([number("434.50"), 434.51], "434.50", [0]),
        ([number("434.50"), 434.51], "x=434.5", [0]),
        (["96M", "9.0G", "512K"], "x>1G", [1]),
        ([900, 2_500_000, 95_000], "x>2MB", [1]),
        ([900, 2_500_000, 95_000], "x<1m30s", [0]),
        ([900, 2_500_000, 95_000], "x>=2.5m", [1]),
        (["2m", "45s", "1h"], "x>90s", [0, 2]),
        (["25/1/2024", "3/2/2024"], "x>=2024-02", [1]),
        (["\x1b[31mdisk\x1b[0m full", "31m"], '"disk full"', [0]),
    ],
)
def test_cells_are_found_as_they_are_spelled_and_compared_as_they_sort(values, query, found):
    assert list(Sheet(len(values), ["x"], lambda _: values, [0]).arranged(query, None)) == found


def test_a_summary_of_numbers_and_of_text():
    person = table(more=', formats={ms: "duration"}')
    assert "Summary of ms" in person.keys("right", "I")
    assert facts(person) == {
        "Filled": "5",
        "Empty": "0",
        "Distinct": "5",
        "Least": "10 ms",
        "Median": "30 ms",
        "Mean": "40 ms",
        "Most": "100 ms",
        "Sum": "200 ms",
    }
    person.keys("right")
    assert facts(person).items() >= {"Empty": "1", "Commonest": "ok (2)", "Last": "slow"}.items()


def test_a_summary_says_what_it_leaves_out():
    person = table([{"size": size} for size in ("2G", "n/a", "900M", "1.5T")])
    person.keys("I")
    assert facts(person).items() >= {"Least": "900M", "Median": "2G", "Most": "1.5T"}.items()
    assert "1 cell of another kind" in person.screen
    assert "Sum " not in person.screen


def test_a_hidden_column_is_neither_drawn_searched_nor_copied():
    person = table()
    assert "1 column hidden" in person.keys("-")
    assert "/cart" not in person.screen
    person.click("note")
    assert cells(person, 0)[:2] == [("10",), ("40",)]
    person.keys("C")
    assert person.effects == [Copy("10\tok")]
    assert "Nothing matches" in person.type("/cart")
    assert "4 of 5" in person.keys("enter", "+")
    person.keys("escape", "-", "-", "-", "-")
    assert len(person.focused["cols"]) == 1


def test_a_copy_is_the_whole_cell_or_a_row_for_a_spreadsheet():
    person = table([*CALLS[:2], {"route": "x" * 5000, "ms": 1, "note": "a\x1b[31m\x00b"}])
    person.click("said")
    person.keys("c", "C", "down", "c", "home", "end", "left", "left")
    assert "5,000 characters" in person.keys("c")
    said = ['said "no"\ttwice', '/Cart\t20\t"said ""no""\ttwice"', "a\ufffdb", "x" * 5000]
    assert person.effects == [*map(Copy, said)]


def test_a_typed_table_is_explored_too():
    person = Operator.of('root = Surface([Table(["a", "a"], [["x", 1], ["y", 1]])])')
    assert "2 of 2" in person.keys("right", "F", "enter")
    person.keys("C")
    assert person.effects == [Copy("x\t1")]


def test_a_button_s_copy_shows_whole_before_it_counts():
    person = Operator.of('copy = "two"\nroot = Surface([Button("Take", copy(join(range(999), " ") + copy))])')
    person.keys("enter")
    assert person.viewer.controller.asking
    assert person.effects == []
    assert "998two" in person.keys("end")
    person.keys("enter")
    assert person.effects == [Copy(" ".join(map(str, range(999))) + "two")]


WIDE = [{f"c{column}": f"value-{row}-{column}" for column in range(60)} for row in range(30)]


def test_every_column_is_in_reach():
    person = table(WIDE)
    assert "column 1 of 60" in person.screen
    assert "column 60 of 60" in person.keys(*["right"] * 60)
    assert "value-0-59" in person.screen
    assert "value-29-59" in person.text()


def test_a_scrolling_viewer_gets_all_columns_and_may_click_on_any_row():
    card = committed(f"root = Surface([Data({json.dumps(WIDE)})])")
    (page,) = (node for node in card.tree().walk() if node.kind == "table")
    rows = card.rows(page.id, 25, 5)["rows"]
    assert len(rows[-1]["cells"]) == 60
    card.handle(Event(page.id, "select", rows[-1]["id"]))
    card.handle(Event(page.id, "column", 59))
    assert card.handle(Event(page.id, "key", "c")).effects == [Copy("value-29-59")]


def test_widths_go_by_need_and_a_path_keeps_its_end():
    subject = "Keep the cursor where it was when a file is read again by a card"
    log = [
        {"date": f"2024-03-{day:02}T10:00:00+01:00", "by": "someone", "subject": subject} for day in range(30)
    ]
    assert subject[:45] in table(log).screen
    deep = "src/main/java/org/example/shop/checkout/payment/providers/card"
    files = [{"file": f"{deep}/Retry{at}.java", "why": subject} for at in range(30)]
    assert "/Retry0.java" in table(files).screen


def test_colours_in_a_cell_are_no_rubbish():
    person = table([{"msg": "\x1b[31mdisk full\x1b[0m"}])
    assert cells(person, 0) == [("disk full",)]
