"""A card in its frame, operated as a person does."""

import random
from pathlib import Path

import pytest
from rigs.cards import card_of
from rigs.pace import unhurried

from cuecard.card import Card
from cuecard.nodes import Open, Reply, Tree
from cuecard.render.input.ring import Ring
from cuecard.render.terminal import Theme
from cuecard.render.viewer import Gallery, Viewer, card_rows
from cuecard.sources import Files

EXAMPLES = Path(__file__).parents[2] / "examples"
LONG = ", ".join(f'Text("line {n}")' for n in range(40))


class Person:
    def __init__(self, program, folder=EXAMPLES, size=(80, 18), enter=True):
        self.card = Card(title="Title", reader=Files(folder))
        self.card.feed(program if "root" in program else f"root = Surface([{program}])")
        self.card.close()
        self.viewer, self.size = Viewer(self.card, clock=unhurried()), size
        if enter:
            self.viewer.enter()

    @property
    def lines(self):
        return [line.text for line in self.viewer.draw(*self.size).lines]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def keys(self, names):
        return [effect for name in names.split() if self.lines for effect in self.viewer.key(name)]

    def find(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    def point(self, action, text):
        return self.viewer.mouse(action, *self.find(text))


def ids(ring):
    return [branch.id for branch in (*ring.controls, *ring.pages)]


def example(name, **options):
    return Person((EXAMPLES / f"{name}.genui").read_text(), **options)


def test_a_card_takes_no_focus_until_asked_and_escape_gives_it_back():
    person = Person('Button("Go")', enter=False)
    assert "alt+g to operate" in person.screen and not person.viewer.focused
    person.viewer.feed("\x1bg")
    assert person.viewer.focused and "esc leave" in person.screen
    person.viewer.feed("\x1b")
    assert not person.viewer.focused


def test_the_message_shows_before_it_is_sent_and_goes_once():
    person = Person('Input("n", "Name"), Button("Go", reply("Hello " + $n))')
    assert person.keys("A l enter") == []
    assert "Sends" in person.screen and "Hello Al" in person.screen
    assert person.keys("enter enter") == [Reply("Hello Al")]


def test_a_message_too_long_for_the_foot_is_read_whole_first():
    text = " ".join(f"word{n}" for n in range(400))
    person = Person(f'Button("Go", "{text}")')
    assert "enter shows it all" in person.screen
    assert person.keys("enter") == [] and "word399" not in person.screen
    assert person.keys("end") == [] and "word399" in person.screen and len(person.lines) == 18
    assert person.keys("escape") == [] and person.viewer.focused
    assert person.keys("enter enter") == [Reply(text)]


def test_invisible_characters_in_a_message_are_spelled_out():
    assert "ok<U+E0041>" in Person('Button("Go", "ok\U000e0041")').screen


def test_a_caution_that_arises_after_the_preview_is_shown_before_sending(tmp_path):
    (tmp_path / "a.patch").write_text((EXAMPLES / "retry.patch").read_text())
    person = Person(
        'd = read("a.patch")\nroot = Surface([Diff(d, "v"), Button("Go", reply("x", $v))])', tmp_path
    )
    person.keys("tab")
    assert "Sends" in person.screen
    (tmp_path / "a.patch").write_text("changed")
    assert person.keys("enter") == []
    assert "⚠" in person.screen and "a.patch" in person.screen
    assert person.keys("enter")[0].caution


def test_pasted_bytes_press_nothing():
    person = Person('Button("Go"), Input("n", "Name")')
    assert person.viewer.feed("\x1b[200~\r \r\x1b[201~") == []
    assert person.viewer.feed("\t\x1b[200~a\rb\t\r\x1b[201~") == []
    assert person.card.state["n"] == "a b " and not person.card.sent.messages


def test_a_click_sends_only_what_is_on_screen():
    person = Person(
        'Actions([Button("Same"), Button("Other", "Drop it"), Link("Docs", "https://a.example/")])',
        enter=False,
    )
    assert person.point("press", "Same") == [Reply("Same")]
    assert person.point("press", "Other") == [] and "Drop it" in person.screen
    assert person.point("press", "Other") == [Reply("Drop it")]
    person.point("move", "Docs")
    assert "https://a.example/" in person.lines[-1]
    assert person.point("press", "Docs") == [Open("https://a.example/")]


def test_a_clicked_button_stays_under_the_pointer():
    person = example("review", enter=False)
    place = person.find("Send review")
    assert person.viewer.mouse("press", *place) == []
    assert "undecided" in person.screen and person.find("Send review")[1] == place[1]
    assert len(person.viewer.mouse("press", *place)) == 1


def test_a_tall_card_scrolls_with_focus_and_keeps_its_buttons():
    person = Person(f'Input("a", "First"), {LONG}, Input("b", "Last"), Button("Go")')
    assert (
        len(person.lines) == card_rows(24) == 18 and "Go" in person.lines[-2] and "more" in person.lines[-1]
    )
    person.keys("tab")
    assert "Last" in person.screen and "First" not in person.screen and "Go" in person.lines[-2]
    person.keys("pageup")
    assert "Last" not in person.screen
    person.keys("x")
    assert "Last" in person.screen


def test_the_wheel_scrolls_a_table_or_the_body_and_says_when_it_cannot():
    person = example("explore", enter=False)
    assert not person.viewer.can_scroll("up", *person.find("/checkout"))
    person.point("down", "/checkout")
    assert "4–" in person.screen and not person.viewer.focused
    person = Person(LONG, enter=False)
    person.point("down", "line 0")
    assert "line 0" not in person.screen and person.viewer.can_scroll("up", 5, 5)


def test_the_savings_total_stays_in_view():
    person = example("savings")
    assert "$77,641.14" in person.screen
    person.keys("tab 0")
    assert "$60,000.00" in person.screen
    person.keys("tab right")
    assert "$66,000.00" in person.screen


@pytest.mark.parametrize("rows", [12, 18, 40])
def test_a_page_fills_the_card_without_overflowing(rows):
    lines = example("explore", size=(80, rows)).lines
    assert len(lines) == rows and "of 240" in lines[-2]


def test_fields():
    person = Person(
        'Slider("s", "S", 5, 20, 5, 0.1), Choice("c", "C", ["a", "b"]), Select("m", "M", ["a", "b"]),'
        'Segmented("g", "G", ["a", "b"], "a"), Toggle("t", "T"), NumberInput("n", "N")'
    )
    person.keys("right right right")
    assert person.card.state["s"] == 5.3
    person.keys("1 2 enter enter down enter right tab space tab ctrl+u 1 . 5")
    assert person.card.state == {"s": 12, "c": "a", "m": "b", "g": "b", "t": True, "n": 1.5}


def test_focus_and_caret_outlast_an_edit():
    person = Person('root = Surface([a, b])\na = Text("one")\nb = Input("n", "Name")')
    person.keys("a c left")
    person.card.revise(edit=True)
    person.viewer.apply(person.card.feed('a = Input("other", "Other")') + person.card.close())
    person.keys("b")
    assert person.card.state["n"] == "abc"


def test_a_held_enter_does_not_run_on_into_the_next_button():
    program = '$n = 0\nroot = Surface([%s, Button("Go")])'
    person = Person(program % 'Button("More", set($n, $n + 1), disabled=$n > 0)')
    assert person.keys("enter enter enter") == []
    person = Person(program % '$n ? Text("Done") : Button("More", set($n, 1))')
    assert person.keys("enter enter") == [] and "Send this message?" in person.screen


def test_the_caret_is_placed_for_an_input_method():
    person = Person('Input("n", "Name")')
    person.keys("日 本 left")
    frame = person.viewer.draw(80, 18)
    x, y = frame.caret
    assert x == person.lines[y].index("日") + 2
    before, after = frame.ansi("<mark>")[y].split("<mark>")
    assert "日" in before and "本" in after
    assert "".join(span["text"] for span in frame.spans()[y]) == person.lines[y]


def test_full_screen_reaches_earlier_cards_and_loads_only_those():
    loaded = []

    def viewer_at(index):
        loaded.append(index)
        return Person(f'Button("Card {index}")', enter=False).viewer

    gallery = Gallery(200, viewer_at, 199)
    gallery.feed("\x1bp")
    lines = gallery.draw(80, 24).lines
    assert len(lines) == 24 and "Card 199 of 200" in lines[-1].text and loaded == [199, 198]
    assert gallery.feed("\r") == [Reply("Card 198")]
    gallery.feed("\x1b")
    assert gallery.closed


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.genui")), ids=lambda path: path.stem)
def test_any_input_at_any_size_keeps_the_frame_whole_and_the_tree_true(path):
    chance = random.Random(path.stem)
    person = Person(path.read_text())
    names = [
        "tab",
        "tab",
        "shift+tab",
        "enter",
        "space",
        "up",
        "down",
        "left",
        "right",
        "pagedown",
        "end",
        "escape",
        "y",
        "n",
        "c",
        "v",
        "z",
        "/",
        "s",
        "a",
        "3",
        "日",
    ]
    for _ in range(120):
        width, rows = chance.choice([(80, 18), (80, 18), (20, 6), (33, 10), (200, 50), (5, 2)])
        lines = person.viewer.draw(width, rows).lines
        assert len(lines) <= rows and {line.width for line in lines} == {width}
        assert ids(person.viewer.controller.ring) == ids(Ring(Tree(person.card.tree())))
        if chance.random() < 0.7:
            person.viewer.key(chance.choice(names))
        else:
            action = chance.choice(["press", "press", "move", "drag", "up", "down"])
            person.viewer.mouse(action, chance.randrange(-1, width), chance.randrange(-1, rows))
    assert person.viewer.tree.root.to_node() == person.card.tree()


def test_without_colour_a_disabled_button_is_struck_out():
    person = Person('Input("a", "A"), Actions([Button("Off", disabled=true), Button("On")])')
    person.viewer.theme = Theme.from_environment({"NO_COLOR": "1"}, None)
    assert "(-Off-) [ On ]" in person.screen


def test_a_click_never_hits_a_button_that_has_just_come_under_the_pointer():
    card = card_of('$ask = false\nroot = Surface([$ask ? Button("Drop it") : null, Text("End")])')
    now = 0
    viewer = Viewer(card, clock=lambda: now)
    viewer.draw(80)
    viewer.apply(card.set("ask", True).patches)
    assert "Drop it" in viewer.draw(80).lines[1].text
    assert viewer.mouse("press", 6, 1) == []
    now = 1
    assert viewer.mouse("press", 6, 1) == [Reply("Drop it")]


def test_letters_meant_for_a_field_that_has_gone_are_no_commands():
    person = Person('$ask = true\nroot = Surface([$ask ? Input("a", "A") : null, Toggle("t", "T")])')
    person.keys("a")
    person.viewer.apply(person.card.set("ask", False).patches)
    person.keys("space b enter")
    assert person.card.state["t"] is False
    person.keys("tab space")
    assert person.card.state["t"] is True
