"""Where keys take the focus, and what stays open."""

from rigs.operator import Operator
from rigs.scripts import mount

ROWS = """
ui.mount({
  describe: () => col([0, 1, 2].map(r => row([
    text(`Row ${r}`),
    ...["a", "b"].map(c => button(c + r, {text: c + r, disabled: c + r === "b2"})),
  ]))),
})
"""


def test_a_menu_that_is_the_only_control_closes_at_a_pick():
    person = Operator.of('root = Surface([Select("r", "Route", ["all", "cart", "login"]), Text("Of " + $r)])')
    screen = person.keys("down", "enter")
    assert "Of cart" in screen
    assert "login" not in screen
    assert "Of login" in person.keys("down", "enter")


def test_a_menu_that_has_an_answer_opens_only_when_asked():
    menu = 'Select("r", "Route", ["all", "cart", "login"], "cart")'
    person = Operator.of(f'root = Surface([{menu}, Text("Of " + $r), Button("Send")])')
    assert "login" not in person.screen
    assert "login" not in person.keys("tab", "shift+tab")
    assert "login" in person.keys("space")
    assert "login" not in person.keys("space")
    assert "login" in person.keys("up")
    assert "login" not in person.keys("tab", "shift+tab")
    assert "login" in person.click("cart")
    assert "login" not in person.click("cart")
    assert "Of cart" in person.screen


def test_space_picks_at_once_in_a_choice_that_has_an_answer():
    person = Operator.of('root = Surface([Choice("r", "Route", ["all", "cart"], "all"), Text("Of " + $r)])')
    assert "Of cart" in person.keys("down", "space")


def test_up_and_down_keep_their_place_among_rows_of_buttons():
    person = Operator(mount(ROWS))
    visited = []
    for key in ("right", "down", "down", "down", "up", "up", "up"):
        person.keys(key)
        visited.append(person.focused["text"])
    assert visited == ["b0", "b1", "a2", "a2", "a1", "a0", "a0"]


def test_left_and_right_move_among_buttons_that_share_a_line_without_actions():
    person = Operator.of('root = Surface([Button("a"), Button("b"), Text("Or"), Button("c")])')
    visited = []
    for key in ("right", "right", "left", "left"):
        person.keys(key)
        visited.append(person.focused["text"])
    assert visited == ["b", "b", "a", "a"]
