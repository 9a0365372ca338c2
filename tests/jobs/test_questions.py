"""Answering an agent's questions, by keys at 80x24."""

import json

import pytest
from rigs import scripts
from rigs.operator import Operator

from cuecard.card import ProgrammedCard
from cuecard.nodes import ROOT

ONE = """Choice("db", "Store?", [
  {label: "Postgres", value: "pg", description: "Already in the stack", preview: "create table\\n  sessions"},
  {label: "Redis", description: "One more service", preview: Text("SETEX")}], other=true)"""
ANY = 'Checklist("os", "Targets?", [{label: "Linux", description: "And ARM"}, "Mac"], other=true)'


def asked(*fields, steps=True, action="null"):
    form = f'Form([{", ".join(fields)}], [Button("Go", {action})], steps={json.dumps(steps)})'
    return Operator.of(f"root = Surface([{form}])")


def answers(person):
    [reply] = person.replies
    return json.loads(reply.split("\n")[1])


def test_five_questions_take_six_keys_and_one_to_reach_the_card():
    kinds = ["Choice", "Select", "Segmented", "Choice", "Choice"]
    person = asked(*(f'{kind}("q{at}", "Question", ["a", "b", "c"])' for at, kind in enumerate(kinds)))
    assert "2. b" in person.screen
    person.keys("2", "3", "1", "1", "2", "enter")
    assert answers(person) == {"q0": "b", "q1": "c", "q2": "a", "q3": "a", "q4": "b"}


def test_among_numbers_a_digit_picks_that_number():
    person = asked('Choice("n", "Replicas?", [4, 2, 1, 16])')
    person.keys("3", "1", "enter")
    assert answers(person) == {"n": 1}


@pytest.mark.parametrize("steps", [True, False])
def test_enter_picks_the_option_under_the_pointer_and_tab_skips(steps):
    person = asked(ONE, 'Choice("b", "B?", ["x", "y"])', steps=steps)
    assert "❯ ○" in person.screen
    person.keys("enter")
    person.press("Review" if steps else "Go")
    person.keys("enter") if steps else None
    assert answers(person) == {"db": "pg", "b": None}


def test_descriptions_stand_under_their_options_and_the_preview_follows_the_cursor():
    person = asked(ONE)
    assert person.order("Postgres", "Already in the stack", "Redis", "One more service")[1].startswith(
        "Already"
    )
    assert "create table" in person.screen and "SETEX" not in person.screen
    person.keys("down")
    assert "SETEX" in person.screen and "create table" not in person.screen
    assert person.card.state == {"db": None}


def test_a_card_keeps_its_height_whichever_preview_shows():
    person = asked(ONE.replace("create table", "line\\n" * 6))
    assert person.screen.count("\n") == person.keys("down").count("\n")


def test_other_text_is_appended_to_after_going_back_and_a_blank_is_no_answer():
    person = asked(ONE, 'Input("x", "More?")')
    person.keys("3", "space")
    assert person.card.state["db"] is None
    (
        person.keys("backspace"),
        person.type("MySQL"),
        person.keys("enter"),
        person.press("Back"),
        person.type(" 16"),
    )
    assert person.card.state["db"] == "MySQL 16"
    assert "❯" not in person.keys("shift+tab")
    person.keys("space", "enter", "enter", "enter")
    assert answers(person) == {"db": "MySQL 16", "x": ""}


def test_a_checklist_takes_digits_and_other():
    person = asked(ANY)
    assert "And ARM" in person.screen
    person.keys("2", "down"), person.type("BSD 14"), person.keys("enter")
    assert "Mac, BSD 14" in person.screen
    person.keys("enter")
    assert answers(person) == {"os": ["Mac", "BSD 14"]}


@pytest.mark.parametrize("steps", [True, False])
@pytest.mark.parametrize("field", [ONE, ANY, 'Slider("s", "S", 0, 9)', 'Toggle("t", "T")'])
def test_a_note_goes_with_the_answer_whatever_the_button_sends(field, steps):
    person = asked(field, steps=steps, action='reply("Done")')
    person.keys("n"), person.type("not on Fridays"), person.keys("escape")
    assert "not on Fridays" in person.screen
    if steps:
        person.press("Review")
        assert "Note: not on Fridays" in person.screen
    person.press("Go")
    assert person.replies == [f"Done\nNote on {field.split(chr(34))[1]}: not on Fridays"]


def notable(card):
    fields = (node.props for node in card.tree().walk())
    return [props["name"] for props in fields if props.get("notable")]


@pytest.mark.parametrize(
    ("blocks", "names"),
    [
        ('Text("" + $n * 2), Button("Reset", reset()), Button("More", set($n, $n + 1))', []),
        ('Button("Go", reply("Use " + $n))', ["n"]),
        ('Button("Use " + twice)', ["n"]),
        ('Tabs([Section("A", [Text("a")]), Section("B", [Button("Go", reply("Go", $q))])])', ["q"]),
        ('$n < 5 ? Button("Use " + $n) : null', ["n"]),
        ('Data(filter(rows, r => r.a != $q), name="p"), Button("Go", reply("Take", $p))', []),
        ("map(filter(rows, r => r.a != $q), r => Button(r.a, reply(r.a + $n)))", ["n"]),
    ],
)
def test_outside_a_form_only_a_field_that_a_message_reads_takes_a_note(blocks, names):
    lead = 'rows = [{a: "x"}]\n' * ("rows" in blocks) + "twice = $n * 2\n" * ("twice" in blocks)
    person = Operator.of(f'{lead}root = Surface([Slider("n", "N", 0, 9), Input("q", "Find"), {blocks}])')
    assert notable(person.card) == names and ("n note" in person.screen) == ("n" in names)


def test_a_field_takes_a_note_from_when_a_button_reads_it():
    person = Operator.of('root = Surface([Slider("n", "N", 0, 9), go])\ngo = Button("Go", reply("" + $n))')
    person.edit('go = $n > 0 ? Button("Go", reply("" + $n)) : null')
    assert notable(person.card) == []
    assert "n note" in person.keys("right")


def test_a_note_goes_once_and_again_only_if_it_is_edited_or_did_not_arrive():
    def resumed(person):
        return Operator(ProgrammedCard.restore(json.loads(json.dumps(person.card.save()))))

    def button():
        return next(node for node in person.card.tree().walk() if node.kind == "button")

    def message():
        return [effect.text for effect in person.card.preview(button().id)]

    person = Operator.of('root = Surface([Slider("n", "N", 0, 9), Button("Go", reply("Use " + $n))])')
    person.keys("n"), person.type("for now"), person.keys("escape")
    person.edit('root = Surface([Slider("n", "N", 0, 8), Button("Go", reply("Take " + $n))])')
    person = resumed(person)
    person.press("Go")
    assert person.replies == ["Take 0\nNote on n: for now"] and button().props["sent"]
    person = resumed(person)
    assert "Sent note" in person.screen and button().props["sent"]
    person.apply(person.card.track(button().id, "unconfirmed"))
    assert message() == ["Take 0\nNote on n: for now"] and "Sent note" not in person.screen
    person.apply(person.card.track(button().id, "sent"))
    person.keys("right"), person.press("Go")
    person.apply(person.card.track(button().id, "unconfirmed"))
    assert message() == ["Take 1"]
    person.apply(person.card.track(button().id, "sent"))
    person.viewer.enter(), person.keys("n", "!")
    assert message() == ["Take 1\nNote on n: for now!"]


def test_a_scripts_note_goes_once_and_leaves_it_its_keys():
    card = scripts.mount("""ui.mount({keys: true,
      describe: () => col([Toggle("on", "On"), text("Heard " + state.key), button("go", "Go")]),
      onEvent(event) { if (event.type === "key") state.key = event.key; else ui.post("Done") }})""")
    person = Operator(card)
    person.tab_to("On")
    assert "Heard n" in person.keys("n") and "alt+n note" in person.screen
    person.keys("alt+n"), person.type("soon"), person.press("Go")
    assert person.replies == ["Done\nNote on on: soon"]
    assert scripts.press(card, "Go").confirm == ()
    scripts.send(card, scripts.find(card, "input"), "change", "later")
    assert not scripts.find(card, "button").props.get("sent")
    scripts.press(card, "Go")
    assert [one.text for one in scripts.send(card, ROOT, "confirm").effects] == ["Done\nNote on on: later"]
    card.release()


def test_a_script_that_cannot_send_takes_no_notes():
    card = scripts.drawn('Slider("n", "N", 0, 9)')
    assert notable(card) == []
    card.release()


def test_enter_in_a_note_does_not_skip_its_question():
    person = asked(ONE)
    person.keys("n"), person.type("or Redis"), person.keys("enter", "1", "enter")
    assert person.replies == ['Go\n{"db": "pg"}\nNote on db: or Redis']


def test_a_note_on_a_number_has_a_button_and_a_blank_one_closes():
    person = asked('NumberInput("n", "N", 3)')
    person.press("Add a note")
    assert "Sent with your answer" in person.screen and "Sent with" not in person.keys("escape")


def test_the_review_has_each_answer_whole_and_in_its_format():
    long = " ".join(f"word{at}" for at in range(40))
    person = asked(
        f'Input("a", "Why?", null, "{long}")',
        'NumberInput("at", "When?", 510, "clock")',
        'NumberInput("ms", "How long?", 3723000, "duration")',
    )
    person.keys("enter")
    assert "08:30" in person.screen
    person.keys("x", "enter")
    assert "Question 2" in person.screen and "Type a time" in person.screen
    person.keys("backspace", "enter", "enter")
    review = " ".join(person.text().split())
    assert long in review and "08:30" in review and "1 h 2 min 3 s" in review
