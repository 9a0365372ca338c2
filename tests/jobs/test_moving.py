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
