"""The data components beyond their example cards."""

import json
import random
import re

import pytest
from rigs.operator import Operator, committed

from cuecard.card import Card
from cuecard.card.base import BaseCard
from cuecard.card.views.changes import changed_words
from cuecard.card.views.query import Column, cell_text
from cuecard.catalog import BUILT_IN
from cuecard.nodes import Event, Tree
from cuecard.nodes.phase import Phase

PEOPLE = """rows = [
  {id: "a", name: "Ann Lee", "p99 ms": 120, day: "2024-03-01", zip: "007", size: "3 MB", hidden: "x"},
  {id: "b", name: "bob", "p99 ms": 1500, day: "2024-02-11", zip: "7", size: "900 KB"},
  {id: "c", name: "Cy", "p99 ms": null, day: null, zip: "", size: "1.5 GB"}
]
root = Surface([Data(rows, ["name", "p99 ms", "day", "zip", "size"], "picked")])
"""
DIFF = "--- a/f.py\n+++ b/f.py\n@@ -1,2 +1,2 @@\n-x = 1\n+x = 2\n y\n@@ -9 +9 @@\n-old\n+new\n"


def surface(*blocks):
    return f"root = Surface([{', '.join(blocks)}])"


def column(person, index=0):
    return [row["cells"][index] for row in person.focused["rows"]]


@pytest.mark.parametrize(
    "cells",
    [
        ["9%", "94%", "100%"],
        ["$80", "$950.50", "$1,200"],
        ["900 ms", "1.2 s", "2 min"],
        ["apple", "Banana", "cherry"],
        ["-3", "20", "n/a"],
    ],
)
def test_a_table_sorts_cells_as_people_read_them(cells):
    typed = [cells[2], "", cells[0], cells[1]]
    person = Operator.of(surface(f'Table(["x"], {json.dumps([[cell] for cell in typed])})'))
    person.keys("s")
    assert column(person) == [*cells, ""]
    person.keys("s")
    assert column(person)[-1] == ""
    assert column(person).index(cells[1]) < column(person).index(cells[0])
    person.keys("s")
    assert column(person) == typed


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("ann", "a"),
        ("!ann", "bc"),
        ('"n l"', "a"),
        ("name=BOB", "b"),
        ("name!=bob", "ac"),
        ("name~y", "c"),
        ("p99 ms > 120", "b"),
        ("p99 ms<=1.5s", "ab"),
        ("day<2024-03", "b"),
        ("zip=007", "a"),
        ('zip=""', "c"),
        ("size>2MB", "ac"),
        ("size>2MB ann", "a"),
        ("hidden=x", "a"),
        ("name=", "abc"),
        ("nothing>1", ""),
    ],
)
def test_filters(query, ids):
    person = Operator.of(PEOPLE)
    person.type("/" + query)
    person.keys("enter", "a")
    assert "".join(row["id"] for row in person.card.state["picked"]) == ids


def test_ticks_follow_ids_through_an_edit_and_come_in_source_order():
    person = Operator.of(PEOPLE)
    person.keys("s", "s", "space", "end", "space")
    assert [row["id"] for row in person.card.state["picked"]] == ["a", "c"]
    person.edit(PEOPLE.split("\nroot")[0].replace("[\n", '[{id: "new"},'))
    assert [row["id"] for row in person.card.state["picked"]] == ["a", "c"]
    person.card.set("picked", ["b"])
    assert [row["name"] for row in person.card.state["picked"]] == ["bob"]


def test_rows_with_the_same_id_or_none_tick_apart():
    person = Operator.of(surface('Data([{id: "x", n: 1}, {id: "x", n: 2}, {n: 3}], name="d")'))
    person.keys("down", "space", "down", "space")
    assert [row["n"] for row in person.card.state["d"]] == [2, 3]


def test_a_field_that_no_record_has_is_an_error_that_lists_the_real_ones():
    card = committed('rows = read("new.csv")\n' + surface('Data(rows, ["name", "millis"])'))
    (problem,) = card.problems
    assert problem.severity == "error"
    assert "millis" in problem.message
    assert "name, ms" in problem.message


def test_a_file_that_cannot_be_read_leaves_a_card_that_says_so():
    person = Operator(committed('rows = read("lost.csv")\n' + surface('Data(rows, ["a"], "d")', "Log(rows)")))
    assert [problem.severity for problem in person.card.problems] == ["error"]
    assert "lost.csv" in person.screen


def test_groups_fold_and_the_detail_takes_the_whole_card():
    output = "\n".join(f"out {number}." for number in range(50))
    rows = [{"g": "one", "name": "first", "out": output}, {"g": "two", "name": "second", "out": "short"}]
    person = Operator.of(surface(f'Data({json.dumps(rows)}, ["name"], detail="out", group="g")'))
    person.keys("enter")
    assert [row["id"] for row in person.focused["rows"]] == ["group:one", "group:two", "row:1"]
    assert "out 9." not in person.keys("enter")
    assert "out 9." in person.keys("z")
    assert "second" not in person.screen
    assert "out 49." in person.keys("end")
    assert "short" in person.keys("right")
    assert "first" in person.keys("escape")


@pytest.mark.parametrize("at", ["../README.md:1", "lost.py:3", "https://example.com/?leak"])
def test_a_row_opens_only_a_file_under_the_path_rule(at):
    person = Operator.of(surface(f'Data([{{at: "{at}"}}])'))
    assert "is no file that this card may open" in person.keys("o")
    assert person.effects == []


def test_without_a_detail_zoom_shows_the_whole_record():
    assert "hidden" in Operator.of(PEOPLE).keys("z")


def test_data_shows_text_as_a_log_and_other_values_as_a_tree():
    card = committed(surface('Data("one\\ntwo")', "Data({a: [1, 2]})", "Data([1, {a: 2}])"))
    roles = [node.props["role"] for node in card.tree().walk() if "rows" in node.props]
    assert roles == ["log", "tree", "tree"]


def test_only_a_table_with_something_to_do_is_a_tab_stop():
    single = 'Table(["a"], [[1]])'
    comparison = 'Comparison(["A", "B"], [ComparisonRow("Time", ["1.2 s", "900 ms"], "lower")])'
    person = Operator.of(surface(single, comparison, 'Button("Go")'))
    assert person.focused["text"] == "Go"
    assert "900 ms ✓" in person.screen


@pytest.mark.parametrize(
    "block",
    [
        'Table(["n"], map(rows, r => [r]))',
        "Data(map(rows, r => {n: r}))",
        'Log(join(rows, "\\n"))',
        'Code(join(rows, "\\n"))',
        "Tree({a: {b: rows}})",
    ],
)
def test_plain_text_has_every_row(block):
    text = Operator.of('rows = map(range(5001), n => "row " + n)\n' + surface(block)).text()
    assert len(re.findall(r"row \d+", text)) == 5001


def test_plain_text_has_the_whole_of_each_cell():
    text = Operator.of(surface('Data([{a: join(range(99)), b: "one\\ntwo", c: {d: ["deep"]}}])')).text()
    assert all(part in text for part in ("98", "two", "deep"))


@pytest.mark.parametrize("event", [("scroll", 0), ("key", "s"), ("key", "end")])
def test_a_table_whose_rows_are_arriving_is_drawn_as_a_fresh_one(event):
    text = 'root = Surface([Table(["a", "b"], [' + "".join(f'["row {n}", {-n}],\n' for n in range(40))
    card = Card()
    tree = Tree(card.tree())
    for count, line in enumerate(text.splitlines(keepends=True), 1):
        tree.apply(card.feed(line))
        fresh = Card()
        fresh.feed("".join(text.splitlines(keepends=True)[:count]))
        if count == 30:
            (table,) = (branch for branch in tree.root.walk() if branch.kind == "table")
            tree.apply(card.handle(Event(table.id, *event)).patches)
        fresh._memory.update(card._memory)
        fresh.handle(Event(tree.root.id, "resize", 3))
        fresh.handle(Event(tree.root.id, "resize", card.views.page))
        assert tree.root.to_node() == fresh.tree()


def test_a_filter_leads_to_a_line_deep_in_a_tree():
    value = {f"key{number}": {"inner": {"leaf": f"value {number}!"}} for number in range(60)}
    person = Operator.of(surface(f"Tree({json.dumps(value)})"))
    person.type("/42!")
    assert "key0" not in person.keys("enter")
    screen = person.keys("end", "enter")
    assert all(text in screen for text in ("key41", "leaf: value 42!", "key43"))
    assert "▸ inner" in person.keys("left", "left")


def test_a_trees_filter_keeps_each_match_under_its_ancestors():
    value = '{a: [1.5, {src: ["x.py", null]}, {n: 15, ok: true}], b: {}, c: "Py"}'

    def lines(query):
        person = Operator.of(surface(f"Tree({value})"))
        person.type(f"/{query}")
        person.keys("enter")
        return [row["id"] for row in person.focused["rows"]]

    assert lines("py") == ["/a", "/a/1/src", "/a/1/src/0", "/c"]
    assert lines("py !x") == ["/c"]
    assert lines("5") == ["/a", "/a/0", "/a/2", "/a/2/n"]
    assert lines("ok: true") == ["/a", "/a/2", "/a/2/ok"]


def test_a_diff_draws_though_another_kind_of_field_has_its_name():
    card = committed(surface('Checklist("v", "Pick", ["a"], ["a"]), Diff("@@\\n-old\\n+new", "v")'))
    assert "listing" in [node.kind for node in card.tree().walk()]


def test_a_log_filters_with_line_numbers():
    person = Operator.of(surface('Log("ok\\nERROR: disk\\nok")'))
    person.type("/error")
    person.keys("enter")
    assert [(row["new"], row["tone"]) for row in person.focused["rows"]] == [(2, "error")]


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("wait(1, slow)", "wait(25, slow)", (["1"], ["25"])),
        ("the red old fox ran far", "the blue new fox ran far off", (["red old"], ["blue new", " off"])),
        ("nothing alike", "wholly different words", ([], [])),
        ("word " * 2000 + "end", "word " * 2000 + "stop", (["end"], ["stop"])),
    ],
)
def test_changed_words(old, new, marked):
    in_old, in_new = changed_words(old, new)
    assert ([old[a:b] for a, b in in_old], [new[a:b] for a, b in in_new]) == marked


def test_a_verdict_is_void_once_its_hunk_has_other_text():
    person = Operator.of(f"d = {json.dumps(DIFF)}\n" + surface('Diff(d, "v")'))
    person.keys("y", "y")
    person.edit(f"d = {json.dumps(DIFF.replace('+new', '+other'))}")
    review = person.card.state["v"]
    assert (review["accepted"], review["undecided"]) == (["f.py:1-2"], ["f.py:9-9"])
    assert "1 undecided" in person.screen


def test_verdicts_can_be_cleared_set_and_clicked():
    person = Operator.of(surface(f'Diff({json.dumps(DIFF)}, "v")'))
    person.keys("N", "u")
    assert person.card.state["v"]["rejected"] == ["f.py:9-9"]
    person.apply(person.card.set("v", {"accepted": ["f.py:9-9"]}).patches)
    person.click("n Reject")
    review = {"accepted": ["f.py:9-9"], "rejected": ["f.py:1-2"], "undecided": [], "comments": []}
    assert person.card.state["v"] == review


@pytest.mark.parametrize("keys", [["home", *["pagedown"] * 12], ["end", *["pageup"] * 12]])
def test_paging_passes_over_no_line_of_a_diff_with_comments(keys):
    text = "@@\n" + "".join(f"+added {number}.\n" for number in range(60))
    person = Operator.of(surface(f'Diff({json.dumps(text)}, "v")'))
    person.keys(*["down", "down", "down", "c", "x", "enter"] * 15)
    seen = "".join(map(person.keys, keys))
    assert all(f"added {number}." in seen for number in range(60))


def test_escape_keeps_what_was_typed_and_discarding_gives_it_up():
    person = Operator.of(surface('Code("a\\nb", name="c")'))
    person.type("cKeep")
    assert "Keep" in person.keys("escape")
    person.keys("c", "backspace", "x")
    person.card.handle(Event(person.viewer.controller.focus, "discard"))
    assert person.card.state["c"] == [{"lines": "1", "quote": "a", "text": "Keep"}]


class Watched(list):
    """Counts how often it is read from end to end."""

    passes = 0

    def __iter__(self):
        self.passes += 1
        return super().__iter__()


@pytest.mark.parametrize(
    ("name", "args", "keys"),
    [
        ("Data", [None, "d"], ["pagedown", "right", "end", "z", "z"]),
        ("Diff", ["v"], ["y", "N", "u", "v", "c"]),
    ],
)
def test_a_key_does_not_go_through_all_the_data(name, args, keys):
    rows = Watched({"id": f"h{n}", "file": f"f{n // 5}", "text": "@@ -1 +1 @@\n-a\n+b"} for n in range(500))
    card = BaseCard()
    card.show([BUILT_IN.element(name, [rows, *args], {})[0]])
    card.enter(Phase.LIVE)
    card.flush()
    person = Operator(card)
    passes, before = rows.passes, person.screen
    assert person.keys(*keys) != before
    assert rows.passes == passes


KEYS = ["up", "down", "left", "right", "pageup", "pagedown", "home", "end", "enter", "space", "escape"]
KEYS += "/sazfoynYuvc[]e1"
BLOCKS = [
    'Data(calls, name="d", group="route", detail="region")',
    "Data(calls)",
    'Table(["a", "b"], map(take(calls, 30), c => [c.route, c.ms]))',
    'Checklist("k", "Routes", calls.route)',
    "Tree(take(calls, 12))",
    "Log(plan)",
    'Code(plan, lines="3-14", name="c")',
    'Diff(patch, "v")',
    'Data([], name="e"), Diff("", "w"), Code("", name="f"), Tree(null), Log(""), Checklist("g", "G", [])',
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("block", BLOCKS)
def test_after_any_events_the_patches_give_what_a_restored_card_draws(block, seed):
    sources = 'calls = read("calls.jsonl")\nplan = read("PLAN.md")\npatch = read("retry.patch")\n'
    card, pick = committed(sources + surface(block)), random.Random(seed)
    tree = Tree(card.tree())
    for _ in range(200):
        target = pick.choice([b for b in tree.root.walk() if b.kind in ("root", "table", "listing", "input")])
        row = pick.choice([*target.props.get("rows", ()), {"id": "gone"}])["id"]
        events = {
            "root": [("resize", pick.randrange(1, 20))],
            "input": [("change", pick.choice(["", "e", "ms>90", '"', " "])), ("send", "a"), ("cancel", None)],
        }.get(target.kind) or [
            *(("key", key) for key in KEYS),
            *((type, row) for type in ("select", "tick", "fold")),
            *((type, value) for type in ("sort", "scroll", "key") for value in (pick.randrange(-9, 9), None)),
        ]
        tree.apply(card.handle(Event(target.id, *pick.choice(events))).patches)
        for page in tree.root.walk():
            ids = [row["id"] for row in page.props.get("rows", ())]
            assert len(set(ids)) == len(ids)
            assert not (ids and "cursor" in page.props) or page.props["cursor"] in ids
    restored = Card.restore(json.loads(json.dumps(card.save())), reader=committed("").reader)
    for each in (card, restored):
        patches = each.handle(Event(tree.root.id, "resize", 7)).patches
        if each is card:
            tree.apply(patches)
    assert tree.root.to_node().to_json() == restored.tree().to_json()
    assert restored.state == card.state


def test_the_place_in_a_diff_counts_its_lines_alone():
    diff = '"@@ -1,0 +1,40 @@\\n" + join(map(range(40), n => "+" + n), "\\n")'
    person = Operator.of(surface(f'Diff({diff}, "v")'))
    person.keys("end")
    last, total = re.search(r"\d+–(\d+) of (\d+)", person.screen).groups()
    assert last == total


@pytest.mark.parametrize(
    ("block", "value", "message"),
    [
        ('Data([{id: "ann"}, {id: "bo"}], name="v")', ["bo", "anne"], "'anne'; the nearest is 'ann'"),
        ('Data([{x: 1}, {x: 2}], name="v")', 2, "no record with the id or position '2'"),
        ('Checklist("v", "Pick", ["one"])', ["two"], "no option 'two'"),
        (f'Diff({json.dumps(DIFF)}, "v")', {"rejected": ["f.py:9"]}, "the nearest is 'f.py:9-9'"),
        (f'Diff({json.dumps(DIFF)}, "v")', {"comments": [{"file": "x", "text": "Why?"}]}, "no file 'x'"),
    ],
)
def test_set_refuses_what_the_card_does_not_show(block, value, message):
    card = Card()
    card.feed(surface(block))
    card.close()
    before = card.state
    with pytest.raises(ValueError, match=message):
        card.set("v", value)
    assert card.state == before


def test_a_saved_tick_on_a_record_that_has_gone_does_not_stop_a_restore():
    card = Card()
    card.feed(PEOPLE)
    card.close()
    saved = card.save() | {"values": {"picked": ["gone", "b"]}}
    assert [record["id"] for record in Card.restore(saved).state["picked"]] == ["b"]


@pytest.mark.parametrize("seed", range(5))
def test_plain_text_finds_the_rows_that_show_it(seed):
    pick = random.Random(seed)
    cells = ["", None, "a\nb", "x\0y", "Straße", "İ1", "1.1.1", True, 10, 2.5, 100.0, -3]
    for values in (cells, cells[2:7], [None, *cells[8:]]):
        values = pick.choices(values, k=pick.randrange(30))
        for word in ("1", "1.1", "0", ".0", "b", "y", "ss", "ul", "-3"):
            expected = [at for at, value in enumerate(values) if word in cell_text(value).casefold()]
            assert list(Column(values).having(word)) == expected


def test_a_long_row_of_like_cells_is_marked_as_one_change_and_prose_by_its_words():
    assert len(changed_words("same " * 200 + "0," * 200 + "1", "same " * 200 + "1," + "0;0," * 100)[1]) == 1
    prose = " ".join(f"word{number}" for number in range(200))
    assert changed_words(f"a {prose} b", f"c {prose} d")[0] == [[0, 1], [len(prose) + 3, len(prose) + 4]]
