"""Drawings that must stay whole, in line and in place on an ordinary terminal."""

import pytest
from rigs.gallery import button, card, chart, series, texts, tile

from cuecard.nodes import Tree, node
from cuecard.render.terminal import Painter, Theme


def height(child, rows):
    painter = Painter(Tree(card(child)))
    painter.rows = rows
    return painter.draw(painter.tree.root, 76).height


def board(cells, columns):
    return node("el", cells, tag="div", layout={"display": "grid", "columns": columns})


def figure(shapes):
    return node("image", svg=f'<svg viewBox="0 0 320 320">{shapes}</svg>')


def test_figures_and_boards_leave_room_in_a_short_card():
    square, mines = figure('<circle cx="160" cy="160" r="150"/>'), board([tile("?") for _ in range(64)], 8)
    assert [height(square, rows) for rows in (18, 50, None)] == [12, 30, 16]
    assert [height(mines, rows) for rows in (18, 50, None)] == [8, 17, 17]


@pytest.mark.parametrize("beside", ["", '<rect width="320" height="90"/>'])
def test_a_hairline_between_two_rows_of_pixels_still_shows(beside):
    lines = texts(figure(beside + '<path d="M0 200H320" stroke="#888"/>'), theme=Theme("dark"))
    assert [len(line) for line in lines[6:] if line] == [32]


def test_a_board_keeps_its_size_as_its_numbers_grow():
    def second_column(first):
        return texts(board([node("el", tag="div", text=text) for text in (first, "4")], 2))[0].index("4", 6)

    assert second_column("2") == second_column("2048")


def test_focus_moves_no_row_and_enables_no_button():
    row, off = (
        node("item", key="a", label="Row", pressable=True),
        node("button", key="a", text="Go", disabled=True),
    )
    assert texts(row, focus="a") == [texts(row)[0].replace("›", "◂")]
    assert texts(off, focus="a") == ["▸(Go)◂"]


def test_segmented_rows_line_up_behind_long_labels():
    fields = [
        node("select", label=label, variant="segmented", options=["on", "off"]) for label in ("a", "b" * 40)
    ]
    first, second = texts(*fields)
    assert first.index("on") == second.index("on")


def test_text_that_grows_gives_way_to_the_buttons_beside_it():
    row = node("row", [button("<"), node("text", text="Fix login bug", grow=1), button(">")])
    assert texts(row, width=20)[0].endswith("[ > ]")


def test_code_and_placeholders_break_where_a_reader_would():
    code = texts(node("code", text="CREATE INDEX orders_status\n  ON orders", lang="sql"), width=20)
    assert [line[2:] for line in code] == ["CREATE INDEX", "orders_status", "  ON orders"]
    field = texts(node("input", multiline=True, placeholder="1. Open\n2. Click"))
    assert [line[1:] for line in field] == ["1. Open", "2. Click", ""]


def test_axes_keep_their_last_label():
    days = chart("line", series("", list(range(11))), labels=[f"Day {n}" for n in range(11)])
    assert texts(days, width=76)[-1].endswith("Day 9 Day 10")
