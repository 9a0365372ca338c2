"""What each kind looks like, and what a click on it means."""

import base64
import io
import random
import re

import pytest
from PIL import Image
from rigs.gallery import BIKE, MONTHS, SAMPLES, TWO, button, card, chart, drawn, rows, series, texts

from cuecard.nodes import Event, Tree, node
from cuecard.render.terminal import Hit, Painter, Theme, ViewState, ansi_text, caret_at, cell_width, hit_at


def click(block, words, nudge=0):
    line = next(line for line in block.rows() if words in line.text)
    return hit_at(line, cell_width(line.text[: line.text.index(words)]) + nudge)


def looks(block, theme):
    return [
        [(char, theme.look(span.style)) for span in line.spans for char in span.text] for line in block.rows()
    ]


@pytest.mark.parametrize(
    ("name", "focus"),
    [
        (name, found.key)
        for name, sample in SAMPLES.items()
        for found in sample.walk()
        if found.key not in (None, "one")
    ],
)
def test_focus_shows_without_colour_and_moves_nothing(name, focus):
    theme = Theme(colors=0)
    before, after = drawn(SAMPLES[name]), drawn(SAMPLES[name], focus=focus)
    changed = [
        row
        for row, pair in enumerate(zip(looks(before, theme), looks(after, theme), strict=True))
        if pair[0] != pair[1]
    ]
    assert before.focus is None
    assert after.focus.row in changed and after.focus.top <= min(changed) <= max(changed) < after.focus.bottom


@pytest.mark.parametrize(
    ("name", "words", "events"),
    [
        ("form", "Apply", [Event("button", "press")]),
        ("form", "Gears", [Event("tabs", "select", "b")]),
        ("form", "Notify", [Event("checkbox", "change", False)]),
        ("form", "SQLite", [Event("radio", "change", "SQLite")]),
        ("form", "━━━━━━━━━━━━━━━", [Event("slider", "change", 0)]),
        ("card", "Open the logs", [Event("item", "press")]),
        ("section", "Build", [Event("section", "toggle")]),
        ("list", "Two", [Event("list", "select", "list.1")]),
        ("table", "Time", [Event("table", "sort", 2)]),
        ("table", "timed", [Event("table", "select", "b"), Event("table", "column", 1)]),
        ("table", "[✓]", [Event("table", "tick", "a")]),
        ("table", "▾", [Event("table", "fold", "g")]),
        ("listing", "reject", [Event("listing", "select", "h"), Event("listing", "key", "n")]),
        ("board", "O", [Event("card.0.2", "press")]),
    ],
)
def test_clicks(name, words, events):
    assert click(drawn(SAMPLES[name], width=70), words).events == events


def test_nothing_can_be_clicked_when_it_cannot_act():
    assert click(drawn(SAMPLES["form"]), "Later") is None
    old = drawn(*SAMPLES.values(), phase="superseded")
    assert not [span for line in old.rows() for span in line.spans if span.hit]


def test_a_button_that_has_sent_says_so():
    assert texts(button("Go", sent=True)) == ["( Go ✓ sent )"]


def test_the_caret_stays_in_view_and_a_click_finds_its_index():
    field = node("input", key="in", label="Name", text="old")
    typed = "日本語 and a good deal more than can fit in this field"
    for caret in range(len(typed) + 1):
        lines = drawn(field, width=30, focus="in", draft=typed, caret=caret).rows()
        row, column = caret_at(lines)
        assert column < 30 and hit_at(lines[row], column) == Hit("in", "caret", caret)
    block = drawn(field, focus="in", draft="日本語x")
    assert click(block, "語").value == 2 and click(block, "x", nudge=5).value == 4


def test_a_text_area_scrolls_to_its_caret():
    area = node("input", key="in", label="Notes", multiline=True, text="\n".join(map(str, range(30))))
    block = drawn(area, focus="in")
    assert block.height == 9 and caret_at(block.rows())[0] == block.focus.row == 8
    assert "29" in block.rows()[-1].text


def test_an_open_menu_keeps_its_highlighted_option_in_view():
    menu = node("select", key="it", options=[f"option {at}" for at in range(50)], value="option 1")
    block = drawn(menu, focus="it", menu=True, option=30)
    assert block.height < 10 and block.rows()[block.focus.row].text == "❯ ○ option 30"


def test_the_open_tab_stays_in_view():
    items = [{"id": month, "label": month * 3} for month in MONTHS]
    assert "MayMayMay" in texts(node("tabs", items=items, active="May"), width=24)[0]


def test_a_table_wraps_its_text_and_keeps_its_numbers_whole():
    cols = [{"head": "What"}, {"head": "Bytes", "align": "end"}]
    table = node(
        "table", head=True, cols=cols, rows=rows(["a cell with many words", "1,234,567"], ["b", "8"])
    )
    assert texts(table, width=24) == [
        "What               Bytes",
        "────────────────────────",
        "a cell with    1,234,567",
        "many words",
        "b                      8",
    ]


@pytest.mark.parametrize("width", [20, 40, 80])
def test_a_wide_table_keeps_the_current_column_in_view(width):
    cols, cells = [{"head": f"head{at}"} for at in range(30)], [f"value{at}." for at in range(30)]
    for column in range(30):
        table = node("table", head=True, cols=cols, rows=rows(cells), column=column, focusable=True)
        shown = "\n".join(texts(table, width=width))
        assert f"value{column}." in shown and f"column {column + 1} of 30" in shown


def test_a_wide_table_that_cannot_scroll_shows_all_as_records():
    cols, cells = [{"head": f"head{at}"} for at in range(9)], [f"value{at}" for at in range(9)]
    assert texts(node("table", head=True, cols=cols, rows=rows(cells)), width=30) == [
        f"head{at}  value{at}" for at in range(9)
    ]


def test_a_page_of_rows_keeps_its_height():
    table = node("table", rows=rows(*[["long\ntext " * 40, "x"]] * 5), offset=10, total=99, focusable=True)
    shown = texts(table)
    assert len(shown) == 6 and shown[-1].strip() == "11–15 of 99"


@pytest.mark.parametrize("theme", [Theme("dark"), Theme(), Theme(colors=0)])
def test_changed_words_stand_out(theme):
    line = next(
        line
        for line in looks(drawn(SAMPLES["listing"], theme=theme), theme)
        if "250" in "".join(c for c, _ in line)
    )
    look = dict(line)
    assert (look["5"].background, look["5"].underline) != (look["*"].background, look["*"].underline)


def test_a_diff_can_be_split_and_wraps_rather_than_hides():
    change = [
        {"type": "del", "text": "old words", "old": 1},
        {"type": "add", "text": "new " * 30 + "END", "new": 1},
    ]
    shown = texts(node("listing", rows=change, mode="split", total=50, focusable=True), width=80)
    assert "old words" in shown[0] and "new new" in shown[0] and any("END" in line for line in shown)


def test_code_is_highlighted_across_lines_and_numbered_from_its_start():
    code = node("code", text='x = """a\nif"""\nif', lang="python", numbers=True, start=9)
    lines = drawn(code, theme=Theme()).rows()
    assert [line.text.split()[0] for line in lines] == ["9", "10", "11"]
    assert [line.spans[-1].style for line in lines[1:]] == ["code:string", "code:keyword"]


def test_markdown_keeps_html_as_text_and_shows_where_links_lead():
    shown = "\n".join(texts(SAMPLES["md"], width=100))
    assert "<b>tags</b>" in shown and "link (https://example.com/a)" in shown and "**" not in shown


@pytest.mark.parametrize(("where", "shown"), [("end", "abcd…"), ("start", "…ghij"), ("middle", "ab…ij")])
def test_truncation(where, shown):
    assert texts(node("text", text="abcdefghij", wrap="none", truncate=where), width=5) == [shown]


def test_columns_stack_when_narrow():
    grid = node("grid", [node("text", text="left"), node("text", text="right")], min=30)
    assert texts(grid, width=62) == ["left".ljust(32) + "right"]
    assert texts(grid, width=61) == ["left", "", "right"]


def test_rows_grow_justify_and_wrap():
    a, b = node("text", text="aaaa"), node("text", text="bbbb")
    assert texts(node("row", [a, b], justify="between"), width=12) == ["aaaa    bbbb"]
    assert texts(node("row", [a, b], justify="end"), width=12) == ["   aaaa bbbb"]
    assert texts(node("row", [a, node("rule"), b]), width=32) == ["aaaa " + "─" * 22 + " bbbb"]
    assert texts(node("row", [a, b], wrap=True), width=8) == ["aaaa", "bbbb"]


def test_a_grid_of_small_buttons_is_a_board():
    board = node(
        "el", [button(mark) for mark in ("X", "", "", "O")], layout={"display": "grid", "columns": 2}
    )
    assert texts(board, focus="card.0.3") == ["╭───┬───╮", "│ X │ · │", "├───┼───┤", "│ · │▸O◂│", "╰───┴───╯"]


def test_bars_keep_their_proportions_down_to_an_eighth_of_a_row():
    values = [1, 2, 4, 16, 37, 64]
    plot = [line.partition("│")[2] for line in texts(chart("bar", series("", values), max=64), width=80)]
    heights = [
        sum(" ▁▂▃▄▅▆▇█".find(char) for char in column if "▁" <= char <= "█")
        for column in zip(*(row.ljust(80) for row in plot), strict=True)
    ]
    found = [height for height in dict.fromkeys(heights) if height]
    assert found == [round(value / 64 * found[-1]) for value in values]


def test_negative_bars_hang_below_the_axis():
    shown = texts(chart("bar", series("", [10, -10]), labels=["up", "down"]))
    zero = next(row for row, line in enumerate(shown) if line.lstrip().startswith("0_"))
    assert shown[zero - 1].index("█") + 8 < shown[zero + 1].index("█")


def test_long_labels_turn_bars_on_their_side():
    labels = [f"internationalisation {letter}" for letter in "abcd"]
    shown = texts(chart("bar", series("", [1, 2, 3, 4]), labels=labels))
    assert [line.startswith(label) and line[-1] for line, label in zip(shown, labels, strict=True)] == list(
        "1234"
    )


def test_a_gap_breaks_a_line_and_a_spike_survives_thinning():
    values = [0.0] * 20_000
    values[5000], values[12_000:16_000] = 100, [None] * 4000
    shown = texts(chart("line", series("", values)), width=80)
    assert re.search("[⠁-⣿]", shown[0]) and "─" * 12 in shown[-1]


@pytest.mark.parametrize("kind", ["bar", "line", "area", "radar"])
def test_series_are_told_apart_without_colour(kind):
    *plot, legend = texts(chart(kind, *TWO, labels=MONTHS), width=90)
    keys = re.findall("(\\S) (?:Was|Now)", legend)
    assert len(set(keys)) == 2 and all(key in "".join(plot) for key in keys)


@pytest.mark.parametrize("kind", ["notice", "badge", "meter", "item"])
def test_tones_are_told_apart_without_colour(kind):
    tones = ("success", "warning", "error", "neutral")
    shown = {tuple(texts(node(kind, text="x", label="x", value=0.5, dot=True, tone=tone))) for tone in tones}
    assert len(shown) == len(tones)


def test_a_flow_is_a_chain_a_diagram_or_lines_as_it_fits():
    chain = node("flow", edges=[["lexer", "parser", "tokens"], ["parser", "checker"]])
    assert texts(chain)[1] == "│ lexer │─ tokens ─▸│ parser │──▸│ checker │"
    assert "".join(texts(chain, width=30)).count("▼") == 2
    assert texts(chain, width=24) == ["lexer → parser  tokens", "parser → checker"]


def followed_arrows(lines):
    """The edges that a reader finds by following each arrowhead back to a box."""
    grid = {(x, y): char for y, line in enumerate(lines) for x, char in enumerate(line)}
    turns = {"╮": (-1, 1), "╭": (1, 1), "╯": (-1, -1), "╰": (1, -1)}

    def name(x, y):
        boxes = re.finditer("(?<=│) +(\\w) +(?=│)", lines[y])
        return next(box[1] for box in boxes if box.start() <= x < box.end())

    for (x, y), char in grid.items():
        if char in "▼▲":
            dx, dy = 0, -1 if char == "▼" else 1
            target = name(x, y - 2 * dy)
            while grid[x, y] not in "┬┴":
                if grid[x, y] in turns:
                    dx, dy = (turns[grid[x, y]][0], 0) if dy else (0, turns[grid[x, y]][1])
                x, y = x + dx, y + dy
            yield name(x, y + dy), target


def test_every_arrow_of_a_diagram_leads_where_its_edge_does():
    rng = random.Random(4)
    diagrams = 0
    for _ in range(150):
        edges = {tuple(rng.sample("abcdef", 2)) for _ in range(rng.randint(3, 9))}
        shown = texts(
            node("flow", edges=[[*edge, rng.choice(["", "?!"])] for edge in sorted(edges)]), width=120
        )
        if "▼" in "".join(shown):
            diagrams += 1
            assert sorted(followed_arrows(shown)) == sorted(edges), "\n".join(shown)
    assert diagrams > 130


@pytest.mark.parametrize("theme", [Theme("dark"), Theme(colors=0)])
def test_a_drawing_has_its_labels_as_text_in_their_places(theme):
    shown = texts(SAMPLES["image"], theme=theme)
    saddle, crank = (
        next(row for row, line in enumerate(shown) if word in line) for word in ("Saddle", "Crank")
    )
    assert saddle < 3 and crank > 10 and abs(shown[crank].index("Crank") - 28) <= 1
    assert re.search("[▀▄]" if theme.colors else "[⠁-⣿]", "".join(shown))


def test_black_ink_is_lightened_on_a_dark_terminal():
    ink = node("image", svg='<svg viewBox="0 0 40 10"><path d="M0 5H40" stroke="black"/></svg>')
    theme = Theme("dark")
    colors = {look.color for line in looks(drawn(ink, theme=theme), theme) for _, look in line if look.color}
    assert colors and all(map(theme.reads, colors))


def test_a_bitmap_is_half_blocks_and_a_broken_one_is_its_alt():
    picture, file = Image.new("RGB", (4, 2), "#ff0000"), io.BytesIO()
    picture.save(file, "PNG")
    image = node("image", data=base64.b64encode(file.getvalue()).decode(), mime="image/png")
    assert ansi_text(card(image), 40) == "\x1b[38;2;255;0;0;48;2;255;0;0m▀▀▀▀\x1b[0m"
    assert texts(node("image", data="bm8=", alt="A cat"), node("image", svg="no", alt="A dog")) == [
        "▨ A cat (not drawn: the picture is damaged)",
        "",
        "▨ A dog",
    ]


def test_graphics_are_sent_only_where_allowed_and_hold_the_picture():
    tree = card(node("image", svg=BIKE))
    assert not re.search("\x1b[_\\]]", ansi_text(tree, 40))
    kitty = ansi_text(tree, 40, Theme(graphics="kitty"))
    sent = Image.open(io.BytesIO(base64.b64decode("".join(re.findall("\x1b_G[^;]*;([^\x1b]*)", kitty)))))
    assert kitty.count("a=T") == 1 and kitty.count("\U0010eeee") == 400 and sent.width == 2 * sent.height
    strips = re.findall(
        "\x1b]1337;File=[^:]*width=40;height=1;[^:]*:(.*?)\a", ansi_text(tree, 40, Theme(graphics="iterm2"))
    )
    assert len(strips) == 10 and Image.open(io.BytesIO(base64.b64decode(strips[0]))).width == sent.width


def test_only_what_moves_asks_for_frames():
    assert not Painter(Tree(card(SAMPLES["form"]))).animating
    painter = Painter(Tree(card(node("spinner"), node("elapsed", age=-5000))))

    def at(now):
        return [line.text for line in painter.draw(painter.tree.root, 20, ViewState(now=now)).rows()]

    first, later = at(100.0), at(102.15)
    assert painter.animating and first[0] != later[0] and (first[-1], later[-1]) == ("5s", "2s")
