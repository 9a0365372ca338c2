"""The surfaces' contract: the same keys and clicks do the same in a terminal, in Tern and in a browser."""

import pytest
from rigs.cards import card_of
from rigs.surfaces import Browser, Terminal, Tern

from cuecard.card.scripted import ScriptedCard
from cuecard.script import Kernel

PATCH = "".join(
    f"--- a/f{n}.py\\n+++ b/f{n}.py\\n@@ -1,9 +1,9 @@\\n" + " same\\n" * 8 + f"-old {n}\\n+new {n}\\n"
    for n in range(8)
)
STEPS = """root = Surface([Form([Choice("a", "First", ["x", "y"]), Choice("b", "Second", ["x", "y"])],
  [Button("Submit")], steps=true)])"""
POSTING = 'ui.mount({describe: () => button("go", "Post it"), onEvent: () => ui.post("Posted")})'


def made(program):
    if "ui.mount" not in program:
        card = card_of(program if "root" in program else f"root = Surface([{program}])")
    else:
        card = ScriptedCard(Kernel())
        card.feed(program)
        card.close()
    assert card.problems == []
    return card


@pytest.fixture(params=["terminal", "tern", "browser"])
def before(request):
    cards = []

    def sit(program):
        cards.append(card := made(program))
        if request.param == "browser":
            return Browser(card, request.getfixturevalue("visit"), request.getfixturevalue("host"))
        return {"terminal": Terminal, "tern": Tern}[request.param](card)

    yield sit
    for card in cards:
        card.release()


def test_each_key_has_one_meaning(before):
    person = before(
        """Slider("n", "Size", 0, 9e6), Slider("m", "More", 0, 100, value=50), Toggle("on", "On"),
        Choice("c", "Pick", ["a", "b", "c"]), Segmented("s", "Side", ["l", "r"]),
        Tabs([Section("One", [Text("first panel")]), Section("Two", [Text("second panel")])])"""
    )
    person.keys("8", "M", "enter", "shift+right", "left", "enter", "enter", "tab")
    person.keys("up", "down", "down", "down", "up")
    assert person.card.state["c"] is None
    person.keys("enter", "right", "right", "tab", "left")
    assert person.card.state == {"n": 8e6, "m": 59, "on": True, "c": "b", "s": "r"}
    assert "first panel" in person.text()
    person.keys("right", "right")
    assert "second panel" in person.text()


def test_a_question_mark_lists_the_keys_but_is_typed_in_a_field(before):
    person = before('Slider("n", "Size", 0, 9), Input("t", "Text")')
    person.keys("?")
    assert "ten steps" in person.text()
    person.keys("escape")
    assert "ten steps" not in person.text() and person.has_keyboard
    person.keys("tab", "?")
    assert person.card.state["t"] == "?"


def test_a_reply_gives_the_keyboard_back(before):
    person = before('$n = 1\nroot = Surface([Button("Next", [reply("Run " + $n), set($n, $n + 1)])])')
    person.keys("enter", "o", "k", "space", "enter")
    assert person.replies == ["Run 1"] and not person.has_keyboard


@pytest.mark.parametrize("program", ['Input("t", "T"), Button("Post it", reply("Posted"))', POSTING])
def test_a_double_click_only_shows_the_message(before, program):
    person = before(program)
    person.click("Post it", 2)
    assert person.replies == [] and "Posted" in person.text()
    person.keys("enter")
    assert person.replies == ["Posted"]


def test_a_bouncing_key_confirms_nothing(before):
    person = before(POSTING)
    person.burst("enter", "enter", "y")
    assert person.replies == []
    person.keys("y")
    assert person.replies == ["Posted"]


def test_a_double_click_takes_one_step_of_a_form(before):
    person = before(STEPS)
    person.click("Next", 2)
    assert "Question 2 of 2" in person.text()
    person.click("Review", 2)
    assert "Submit" in person.text() and person.replies == []


def test_a_double_click_decides_one_hunk(before):
    person = before(f'Diff("{PATCH}", "v")')
    person.click("Accept", 2)
    assert "1 accepted" in person.text() and "7 undecided" in person.text()


def test_a_double_click_counts_twice_where_nothing_has_moved(before):
    person = before('$n = 0\nroot = Surface([Button("More", set($n, $n + 1)), Text($n)])')
    person.click("More", 2)
    assert person.card.state["n"] == 2


def test_a_label_is_the_message_only_where_no_sheet_can_change_it(before):
    person = before('Input("t", "T"), Button("Approve all")')
    person.click("Approve all")
    assert person.replies == ["Approve all"]
    styled = (
        'ui.css(".x { color: red }"); ui.mount({describe: () => col([input("t"), Button("Approve all")])})'
    )
    person = before(styled)
    person.click("Approve all")
    assert person.replies == []


def test_a_message_that_has_just_changed_is_not_sent(before):
    person = before('$what = "keep"\nroot = Surface([Button("Go", reply($what))])')
    person.change(lambda card: card.set("what", "drop").patches)
    person.at_once("enter")
    assert person.replies == []
    person.keys("enter")
    assert person.replies == ["drop"]


def test_a_click_never_sends_a_label_that_has_just_changed(before):
    person = before('$what = "Keep it"\nroot = Surface([Button($what)])')
    person.keys("escape")
    press = person.aim("Keep it")
    person.change(lambda card: card.set("what", "Drop it").patches)
    person.effects += press()
    assert person.replies == [] and "Drop it" in person.text()
    person.click("Drop it")
    assert person.replies == ["Drop it"]


def test_a_refused_message_leaves_its_text_in_the_field(before):
    person = before('ui.mount({describe: () => input("say"), onEvent: (ev) => ui.post(ev.text)})')
    person.keys("h", "i", "enter", "escape", "!", "enter", "enter")
    assert person.replies == ["hi!"]


def test_a_new_version_keeps_the_focus_and_the_caret(before):
    fields = 'a = Input("a", "A")\nb = Input("b", "B", value="{}")\nroot = Surface([{}a, b])'
    person = before(fields.format("", ""))
    person.keys("tab", "a", "c", "left")
    person.replace(made(fields.format("ac", 'Text("New"), ')))
    person.keys("b")
    assert person.card.state == {"a": "", "b": "abc"}


def test_a_value_has_one_reading(before):
    person = before(
        """ui.mount({describe: () => col([elapsed({stopped: 7384000}), rate(1234, {unit: "tok/s"}),
        meter(0.5, {style: "blocks", steps: 5})])})"""
    )
    assert "3/5" in person.text()
    if not isinstance(person, Tern):  # It words these two itself.
        assert "2h 03m" in person.text() and "1,234 tok/s" in person.text()


def test_questions_are_answered_by_digits_with_other_text_and_a_note(before):
    person = before("""Form([
      Choice("a", "First", [{label: "x", description: "About x", preview: "Seen x"},
        {label: "y", preview: "Seen y"}]),
      Select("b", "Second", ["x", "y"]), Checklist("c", "Third", ["x", "y"], other=true),
      NumberInput("d", "Fourth", 5), Segmented("e", "Fifth", [2, 4])], [Button("Submit")], steps=true)""")
    assert "About x" in person.text() and "Seen x" in person.text()
    person.keys("down")
    assert "Seen y" in person.text()
    person.keys("1", "n", "o", "k", "escape", "2", "1", "3", "z", "enter", "enter", "4", "enter")
    assert person.replies == ['Submit\n{"a": "x", "b": "y", "c": ["x", "z"], "d": 5, "e": 4}\nNote on b: ok']


@pytest.mark.parametrize(
    ("field", "key"),
    [
        ('Choice("a", "A", ["x", "y"])', "n"),
        ('Checklist("a", "A", ["x", "y"])', "n"),
        ('Toggle("a", "A")', "n"),
        ('NumberInput("a", "A")', "alt+n"),
        ('Input("a", "A")', "ctrl+n"),
        ('TextArea("a", "A")', "alt+n"),
    ],
)
def test_any_field_that_a_message_reads_takes_a_note(before, field, key):
    person = before(f'{field}, Button("Go", reply("Done" + ($a == 1 ? "!" : "")))')
    person.keys(key, "n", "o", "enter", "tab", "tab", "enter")
    assert person.replies == ["Done\nNote on a: no"]


@pytest.mark.parametrize("kind", ["Choice", "Checklist"])
def test_a_preview_follows_the_mouse_and_then_the_keys_again(before, kind):
    options = ", ".join(f'{{label: "Pick {name}", preview: "Seen {name}"}}' for name in "xyz")
    person = before(f'{kind}("a", "A", [{options}])')
    if not isinstance(person, Tern):  # It tells of no movement.
        person.hover("Pick z")
        assert "Seen z" in person.text() and "Seen x" not in person.text() and not person.card.state["a"]
    person.keys("down")
    assert "Seen y" in person.text() and "Seen z" not in person.text()


def test_a_pointer_adds_a_note_in_a_page(visit):
    tab = visit('root = Surface([Form([Select("a", "First", ["x", "y"], "x")], [Button("Submit")])])')
    tab.press("Add a note")
    tab.type("later")
    tab.press("Submit")
    assert [effect.text for effect in tab.effects] == ['Submit\n{"a": "x"}\nNote on a: later']
