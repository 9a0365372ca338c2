"""Trees, ops and events, against a strict stand-in for Tern that is itself checked against tern-sdk."""

import json
import random
from pathlib import Path

import pytest
from rigs.pace import unhurried
from rigs.tern import PROFILES, Document, Tern, click_event, walk, words
from tern_sdk import wire as sdk_wire
from tern_sdk.input import InputParser
from tern_sdk.reconcile import View

from cuecard.card import Card
from cuecard.nodes import ROOT, Node, Reply, Update
from cuecard.nodes.kinds import KINDS
from cuecard.render.input import Controller, Decoder
from cuecard.render.tsp import NEWEST, Hello, TspViewer, check, document
from cuecard.render.tsp.ops import ops_between
from cuecard.render.tsp.stream import Stream
from cuecard.render.tsp.wire import encode
from cuecard.sources import Files

EXAMPLES = Path(__file__).parents[2] / "examples"
MORE = """
root = Surface([Metrics([Metric("Open", 3, "today", 2, [1, 3, 2])]), Notice("Head", "Text", "warning"),
  Status("Up", "success"), Group([Row("Row", 1, "Pick it")]), Progress("P", 40), Gauge("G", 20),
  Pips("Q", 60), BarList([{label: "a", value: 2}]), ShareBar([{label: "a", value: 2}]),
  DonutChart([{label: "a", value: 2}]), StatusStrip([{label: "a", tone: "danger"}]), Heatmap(["r"],
  ["c"], [[1]]), Table(["a"], [[1], [2]]), RadarChart(["a", "b", "c"], [Series("s", [1, 2, 3])]),
  Code("x = 1", "python"), Divider(), Toggle("t", "T"), Select("m", "M", ["a", "b"]), Segmented("g", "G",
  ["a", "b"]), TextArea("w", "W"), Markdown("- [a](b)\\n> c")])"""


class Pane:
    """A card's stream, joined to the stand-in."""

    def __init__(self, program, profile="0.9.10", close=True, **hello):
        self.card = Card(reader=Files(EXAMPLES))
        self.card.feed(program if "root" in program or not close else f"root = Surface([{program}])")
        if close:
            self.card.close()
        self.answers, self.verdicts = [], []
        self.tern = Tern(self.answers.append, profile, **hello)
        self.surface = TspViewer(Controller(self.card, unhurried()), Hello.from_reply(self.tern.hello))
        self.stream = Stream(self.surface, self.verdicts)
        self.stream.open(full=False)
        self.sync()

    def sync(self):
        effects = []
        while True:
            for verb, body, params in self.stream.update():
                self.tern.feed(encode(verb, body, params, self.tern.hello["apc"]).encode())
            if not self.answers or self.stream.failed:
                return effects
            for message in Decoder().feed(self.answers.pop(0)):
                effects += self.stream.receive(json.loads(message.body))

    def nodes(self, kind, /, **props):
        found = walk(self.tern.document.root)
        return [node for node in found if node["k"] == kind and props.items() <= node.get("p", {}).items()]

    def event(self, node, ev, **fields):
        self.tern.event(ev=ev, id=node["id"], **fields)
        return self.sync()

    def click(self, text):
        self.tern.event(**click_event(self.tern.document.clickable(text)))
        return self.sync()

    def assert_true(self):
        assert not self.tern.rejected
        assert self.tern.document.main["c"] == [self.surface.tree()]
        assert self.tern.document.caret == self.surface.caret


class Fixed:
    def __init__(self, *children):
        self.root = Node("root", {"phase": "live"}, children, id=ROOT)

    def tree(self):
        return self.root

    def handle(self, event):
        return Update([], [])

    def preview(self, id):
        return []


def random_tree(chance, name="main", depth=3):
    keys = chance.sample("abcdefg", chance.randrange(6)) if depth else []
    children = [random_tree(chance, key, depth - 1) for key in keys]
    props = {"key": name, "text": "ab😀c"[: chance.randrange(1, 5)]} | chance.choice([{}, {"tone": "info"}])
    kind = "col" if name == "main" else chance.choice(["el", "el", "el", "col"])
    return {"k": kind, "p": props | {"tag": "div"}} | ({"c": children} if children else {})


def test_the_stand_in_and_our_ops_agree_with_the_sdk():
    chance, kinds = random.Random(3), PROFILES["0.6.2"]["kinds"]
    theirs, ours, view = Document("s", kinds), Document("s", kinds), View()
    for _ in range(150):
        after = View.build({"main": random_tree(chance)})
        goal = after.main.wire()
        for op in view.ops(after, "s"):
            theirs.apply(json.loads(json.dumps(op)))
        for op in ops_between(ours.main, goal) if ours.main else [["add", "main", "s", None, goal]]:
            ours.apply(op)
        assert theirs.main == ours.main == goal
        view = after


def test_the_sdk_reads_the_stand_ins_answers():
    answers = []
    Tern(answers.append, "0.6.2").feed(sdk_wire.hello(app="x").encode() + b"\x1b[c")
    hello, _attributes = InputParser().feed("".join(answers).encode())
    assert len(hello.kinds) == 44 and hello.credits == 2
    assert [len(profile["kinds"]) for profile in PROFILES.values()] == [44, 46, 74]


def test_no_chunk_is_mistaken_for_a_parameter():
    chance = random.Random(4)
    for _ in range(300):
        css = "".join(chance.choices(["a=1;", "m=1;", "x", " ", "é😀", "\x1b\\", "\x07", ";"], k=40))
        tern = Tern(None, apc=chance.randrange(16, 60))
        tern.feed(encode("s", {"name": "n", "css": css}, limit=tern.hello["apc"]).encode())
        assert tern.sheets == {"n": css}


@pytest.mark.parametrize("profile", PROFILES)
def test_every_example_streams_and_is_operated_without_a_rejected_op(profile):
    chance = random.Random(profile)
    for program in [MORE, *(path.read_text() for path in sorted(EXAMPLES.glob("*.genui")))]:
        pane = Pane("", profile, close=False)
        for start in range(0, len(program), 40):
            pane.surface.apply(pane.card.feed(program[start : start + 40]))
            pane.sync()
        pane.surface.apply(pane.card.close())
        for _ in range(25):
            pane.sync()
            pane.assert_true()
            assert not pane.nodes("ansi")
            clickable = [node for node in walk(pane.tern.document.root) if "actions" in node.get("p", {})]
            if clickable and chance.random() < 0.4:
                pane.tern.event(**click_event(chance.choice(clickable)))
            else:
                pane.surface.key(
                    chance.choice(["tab", "down", "right", "space", "enter", "c", "/", "s", "2"])
                )


def test_each_kind_is_chosen_from_the_hello():
    program = 'Slider("s", "S", 0, 9), LineChart([1, 2], [Series("a", [1, 2])]), Button("Go")'
    new, old = Pane(program), Pane(program, "0.6.2")
    assert new.nodes("slider") and new.nodes("image") and new.nodes("button")
    assert old.nodes("meter") and old.nodes("image") and old.nodes("el", tag="button", text="Go")
    old.click("+")
    assert old.card.state == {"s": 1}
    bare = Pane(program, kinds=["col", "row", "card", "text", "ansi"], features=[])
    assert len(bare.nodes("ansi")) == 3
    bare.assert_true()


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"root", "series"}))
def test_every_kind_draws_without_props(kind):
    main = document(Fixed(Node(kind, {}, id="card/a")))["main"]
    assert "card/a" in [node["id"] for node in walk(main)] and not check(main, NEWEST)


def test_the_deepest_card_fits_terns_depth():
    node = Node("text", {"text": "bottom"}, id="card/leaf")
    for depth in range(63):
        node = Node("section", {}, [node], id=f"card/{depth}")
    main = document(Fixed(node))["main"]
    assert not check(main, NEWEST) and any("bottom" in words(node) for node in walk(main))


def test_check_names_what_tern_would_refuse():
    tree = {"id": "a", "k": "col", "c": [{"id": "a", "k": "slider"}]}
    assert check(tree, Hello(frozenset({"col"}))) == [
        "this Tern has no kind `slider`",
        "the id `a` is used twice",
    ]


def test_one_change_is_one_small_op_and_streamed_text_is_appended():
    pane = Pane('root = Surface([Text("first"), Text("sec', close=False)
    pane.surface.apply(pane.card.feed("ond"))
    pane.sync()
    ((verb, _id, how, text),) = pane.tern.sent("f")[-1]["ops"]
    assert (verb, how, text) == ("text", "append", "ond")


def test_frames_wait_for_credit_and_then_one_catches_up():
    pane = Pane('Input("n", "N")')
    pane.tern.acking = False
    for letter in "abcdefgh":
        pane.surface.key(letter)
        pane.sync()
    assert len(pane.tern.sent("f")) == 3
    pane.tern.ack()
    pane.sync()
    assert len(pane.tern.sent("f")) == 4 and pane.nodes("input", text="abcdefgh")


def test_edits_count_utf16_units_and_stale_ones_are_dropped():
    pane = Pane('Input("n", "N", value="😀a😀b")')
    (field,) = pane.nodes("input")
    pane.event(field, "edit", **{"from": 3, "to": 5, "text": "é", "cursor": 4, "len": 6})
    assert (
        pane.card.state["n"] == "😀aéb"
        and field["p"]["cursor"] == 4
        and pane.tern.document.caret == field["id"]
    )
    pane.event(field, "edit", **{"from": 0, "to": 2, "text": "", "cursor": 0, "len": 6})
    pane.surface.key("!")
    assert pane.card.state["n"] == "😀aé!b"
    pane.event(field, "undo")
    assert pane.card.state["n"] == "😀aéb"


def test_native_controls_change_the_card():
    pane = Pane(
        'Toggle("t", "T"), Select("m", "M", ["a", "b"]), Choice("c", "C", ["a", "b"]),'
        'Slider("s", "S", 0, 9), Tabs([Section("One", []), Section("Two", [Text("second")])])'
    )
    pane.event(pane.nodes("switch")[0], "change", value=True)
    pane.event(pane.nodes("select")[0], "change", value="1")
    pane.event(pane.nodes("el", type="radio")[0], "change", value="0", checked=True)
    pane.event(pane.nodes("slider")[0], "change", value=4)
    (tabs,) = pane.nodes("tabs")
    pane.event(tabs, "select", item=tabs["p"]["items"][1]["id"])
    assert pane.card.state == {"t": True, "m": "b", "c": "a", "s": 4} and "second" in pane.tern.document.text


def test_a_value_that_the_card_refuses_is_taken_back_from_tern():
    pane = Pane('Slider("s", "S", 0, 9, 9)')
    (before,) = pane.nodes("slider")
    pane.event(before, "change", value=50)
    (after,) = pane.nodes("slider", value=9)
    assert after["id"] != before["id"]


def test_a_click_shows_the_message_before_it_sends():
    pane = Pane('Button("Go", "Drop the table")')
    assert pane.click("Go") == [] and "Drop the table" in pane.tern.document.text
    assert pane.tern.sent("f")[-1]["ops"][-1][0] == "reveal"
    assert pane.click("Go") == [Reply("Drop the table")]


def test_nonsense_events_change_nothing():
    pane, chance = Pane(MORE), random.Random(5)
    ids = [node["id"] for node in walk(pane.tern.document.root)]
    junk = [None, -1, 1e300, "x", "[[1]]", '[["key",[]]]', '[["sort",{}]]', [], {}]
    names = ["action", "select", "activate", "toggle", "edit", "ack", "resize", "send", 7]
    before = pane.card.state
    for _ in range(1500):
        fields = {name: chance.choice(junk) for name in ("value", "item", "from", "to", "len", "s", "cols")}
        assert not pane.stream.receive(
            {"ev": chance.choice(names), "id": chance.choice(ids), "act": "do"} | fields
        )
    pane.sync()
    pane.assert_true()
    assert pane.card.state == before


def test_a_rejected_op_draws_the_card_afresh_and_is_reported():
    pane = Pane('Input("n", "N")')
    refusals = iter(["unknown id t7"])
    pane.tern.refuse = lambda op: next(refusals, None)
    pane.surface.key("a")
    pane.sync()
    assert pane.verdicts == ["Tern rejected part of the card: unknown id t7"]
    pane.tern.rejected.clear()
    pane.assert_true()


def test_a_cleared_surface_comes_back_and_charts_follow_the_theme():
    pane = Pane('BarChart(["a"], [Series("s", [1])])')
    pane.tern.event(ev="gone", ids=[pane.tern.live])
    pane.tern.event(ev="theme", sf=None, dark=False)
    pane.sync()
    assert len(pane.tern.sent("o")) == 2 and len(pane.tern.blobs) == 2
    pane.assert_true()


def test_nothing_in_a_card_makes_tern_fetch_open_or_run():
    source = "![x](http://a.example/p.png) [file](/etc/passwd) [web](https://b.example/)\n```sh\nls\n```"
    main = document(Fixed(Node("md", {"text": source}, id="card/a")))["main"]
    text = json.dumps(main)
    assert "md" not in [node["k"] for node in walk(main)] and "a.example" not in text and "passwd" not in text
    assert any("web https://b.example/" in words(node) for node in walk(main))


@pytest.mark.parametrize(
    ("kind", "source", "native"),
    [
        ("md", "Run `make`, e.g. with *3.5* and/or $x^2$.", True),
        ("md", "See ../.ssh/id.pub", False),
        ("md", "See `keys.rs:12`", False),
        ("md", "See src&#47;a.rs", False),
        ("md", "Ask al@a.example", False),
        ("math", "x^2", True),
        ("math", "x$$ ![a](/etc/a.png) $$", False),
    ],
)
def test_terns_markdown_gets_nothing_that_it_would_make_a_link_of(kind, source, native):
    main = document(Fixed(Node(kind, {"text": source}, id="card/a")))["main"]
    assert (kind in [node["k"] for node in walk(main)]) == native


def test_long_markdown_is_parsed_whole_only_once_it_has_arrived():
    card = Card()
    surface = TspViewer(Controller(card), NEWEST)
    surface.apply(card.feed('root = Surface([Markdown("' + "See a/b.py\\n\\n" * 400 + '**last**")])\n'))
    assert any(words(node).endswith("**last**") for node in walk(surface.tree()))
    surface.apply(card.close())
    assert "last" in map(words, walk(surface.tree()))


def test_a_wide_table_is_not_left_to_tern_which_would_hide_columns():
    cells = ["x" * 60, "y" * 60]
    table = {"head": True, "cols": [{"head": "a"}, {"head": "b"}], "rows": [{"id": "1", "cells": cells}]}
    for node in (
        Node("table", table, id="card/a"),
        Node("md", {"text": f"a/b.py|b\n-|-\n{'|'.join(cells)}"}, id="card/a"),
    ):
        drawn = [one for one in walk(document(Fixed(node))["main"]) if one.get("p", {}).get("tag") == "td"]
        assert [words(one["c"][0]) for one in drawn] == cells


def test_columns_that_do_not_fit_come_with_the_current_one():
    rows = [{f"c{at}": f"{row}-value-{at}" for at in range(12)} for row in range(3)]
    pane = Pane(f"Data({json.dumps(rows)})", cols=80)

    def heads():
        return [node["p"]["text"] for node in pane.nodes("el", tag="th")]

    assert "c11" not in heads()
    for _ in range(11):
        pane.click("›")
    assert (heads()[0], heads()[-1]) == ("c0", "c11")
    pane.click("c11")
    assert heads()[-1] == "c11 ↑"
    pane.assert_true()


def test_a_log_has_its_colours_as_the_theme_s():
    pane = Pane('Log("\\u001b[32mok\\u001b[0m then\\nmore")')
    (line, _) = pane.nodes("text", wrap="none")
    assert line["p"]["spans"] == [{"t": "ok", "s": "mono success"}, {"t": " then", "s": "mono"}]
    pane.assert_true()


def test_heads_paths_and_gaps_say_to_tern_what_they_mean():
    def props(kind, /, **given):
        main = document(Fixed(Node(kind, given, id="card/a")))["main"]
        return [node["p"] for node in walk(main) if node["k"] == kind][-1]

    assert props("section", head="card/a#0")["head"] == [{"t": "card/a#0"}]
    assert props("code", text="x", path="src/a.py")["path"] == "src/a.py"
    assert props("chart", kind="heatmap", cells=[[1, None, 3]])["cells"] == [[0, None, 1]]


def test_a_drawing_with_elements_that_tern_lacks_goes_as_pixels():
    def mimes(shape):
        picture = Node("image", {"svg": f'<svg viewBox="0 0 9 9">{shape}</svg>'}, id="card/a")
        return [blob["mime"] for blob in document(Fixed(picture))["blobs"].values()]

    assert mimes('<circle r="3"/>') == ["image/svg+xml"]
    assert mimes('<polygon points="0,0 9,0 9,9"/>') == ["image/png"]
