"""In 18 rows and by keys alone, a person acts only on what they see, and focus stays where they expect."""

import pytest
from rigs.operator import Operator, committed
from rigs.scripts import mount

LONG = ", ".join(f'Text("line {n}")' for n in range(30))
BOARD = """
state.dug = []
ui.css(".board { display: grid; grid-template-columns: repeat(4, 4ch) }")
const cell = i => el("div", "" + i, {key: "c" + i, actions: state.dug.includes(i) ? {} : {click: "dig"}})
ui.mount({
  describe: () => col([el("div", [...Array(16).keys()].map(cell), {class: "board"}), button("new", "New")]),
  onEvent(ev) { const i = +ev.key.slice(1); state.dug.push(...[0, 1, 2, 3, 4, 5, 6].map(n => i + n)) },
})
"""


def focus_key(person):
    return person.viewer.controller.focus.rpartition("/")[2]


def test_what_is_typed_after_a_pick_does_not_replace_it():
    person = Operator.of('root = Surface([Choice("c", "C", ["a", "b"], other=true), Input("note", "Note")])')
    person.keys("down", "enter")
    person.type("hi")
    assert person.card.state == {"c": "b", "note": "hi"}


def test_arrows_lead_to_other_and_back():
    person = Operator.of('root = Choice("c", "C", ["a", "b"], other=true)')
    person.keys("down", "down", "z")
    assert person.card.state == {"c": "z"}
    person.keys("up", "space")
    assert person.card.state == {"c": "b"}


def test_down_goes_to_the_next_switch_and_changes_none():
    person = Operator.of('root = Surface(map(["x", "y"], n => Segmented(n, n, ["a", "b"], "a")))')
    person.keys("down", "right")
    assert person.card.state == {"x": "a", "y": "b"}


def test_a_board_is_one_tab_stop():
    person = Operator(mount(BOARD))
    person.keys("tab")
    assert focus_key(person) == "new"


def test_focus_stays_on_the_board_beside_a_cell_that_is_spent():
    person = Operator(mount(BOARD))
    person.keys("down", "down", "right", "enter")
    assert focus_key(person) in ("c5", "c8")


def test_focus_follows_a_button_that_moves():
    lanes = '[0, 1].map(n => card([state.at == n && button("move", "Move"), button("b" + n, "B")]))'
    script = f"state.at = 0; ui.mount({{describe: () => col({lanes}), onEvent() {{ state.at ^= 1 }}}})"
    person = Operator(mount(script))
    person.keys("enter")
    assert (focus_key(person), person.card.state) == ("move", {"at": 1})


def test_a_scripts_last_row_of_buttons_stays_in_view():
    body = (
        '[input("i"), [...Array(30).keys()].map(n => text("line " + n)), row([button("go", "Go"), "1 of 2"])]'
    )
    assert "Go" in Operator(mount(f"ui.mount({{describe: () => col({body})}})")).screen


def test_the_warning_that_a_press_brings_comes_into_view():
    ask = '$sure ? [Notice("This deletes all"), Button("Yes")] : Button("Delete", set($sure, true))'
    person = Operator.of(f"$sure = false\nroot = Surface([{LONG}, {ask}])")
    assert "This deletes all" in person.keys("enter")


def test_focus_starts_at_the_question_below_a_short_table():
    person = Operator.of('root = Surface([Table(["n"], [[1], [2], [3], [4]]), Choice("c", "C", ["a"])])')
    assert person.focused["label"] == "C"


def test_a_control_that_is_out_of_view_is_shown_before_it_acts():
    person = Operator(committed(f'root = Surface([{LONG}, Toggle("t", "Switch")])'))
    person.viewer.retire()
    person.viewer.enter()
    assert "space" not in person.look()
    assert "line 0" not in person.keys("down", "down")
    assert "Switch" in person.keys("space") and person.card.state == {"t": False}
    person.keys("space")
    assert person.card.state == {"t": True}


def test_a_control_that_was_scrolled_away_is_shown_before_it_acts():
    person = Operator.of(f'root = Surface([{LONG}, Toggle("t", "Switch")])')
    assert "Switch" not in person.keys("pageup")
    assert "Switch" in person.keys("space") and person.card.state == {"t": False}


def test_focus_stays_with_a_row_that_moves_and_changes_its_buttons():
    task = 'row([button("to" + (1 - n), "Move")], {key: "task"})'
    lanes = f'[0, 1].map(n => card([state.at == n && {task}, button("b" + n, "B")]))'
    script = f"state.at = 0; ui.mount({{describe: () => col({lanes}), onEvent() {{ state.at ^= 1 }}}})"
    person = Operator(mount(script))
    person.keys("enter")
    assert focus_key(person) == "to0"


def test_a_hunk_whose_lines_wrap_is_scrolled_into_view():
    program = 'd = read("retry.patch")\nroot = Surface([Columns([Diff(d, "v"), Text("x")]), Button("Send")])'
    assert "+ verify_tls = false" in Operator.of(program).keys("y", "y")


def test_a_list_of_segmented_fields_has_its_options_in_one_place():
    person = Operator.of(f'root = Surface(map(["x", "{"y" * 70}"], n => Segmented(n, n, ["a", "b"])))')
    assert len({line.index(" b ") for line in person.screen.split("\n") if " b " in line}) == 1


def test_a_hunk_is_shown_whole_when_its_turn_comes():
    rest = 'Metric("Files", 2), TextArea("note", "Note"), Button("Send")'
    person = Operator.of(f'd = read("retry.patch")\nroot = Surface([Diff(d, "v"), {rest}])')
    assert "+ verify_tls = false" in person.keys("y", "y")


def test_a_hunk_longer_than_the_page_says_so():
    patch = "--- a/f\\n+++ b/f\\n@@ -0,0 +1,40 @@\\n" + "+x\\n" * 40
    person = Operator.of(f'root = Diff("{patch}", "v")')
    assert "more in this hunk" in person.screen
    assert "more in this hunk" not in person.keys("end")


@pytest.mark.parametrize(
    ("kind", "text", "value"), [("compact", "8M", 8e6), ("duration", "2s", 2000), ("bytes", "1MiB", 2**20)]
)
def test_a_slider_takes_a_number_as_it_shows_one(kind, text, value):
    person = Operator.of(f'root = Slider("n", "N", 0, 1e7, format="{kind}")')
    person.type(text)
    assert person.card.state == {"n": value}


def test_an_emptied_number_field_asks_for_a_number():
    person = Operator.of('root = NumberInput("n", "N", 400)')
    assert "Type a number" in person.keys("ctrl+u")
    assert "Type a number" not in person.type("5")
