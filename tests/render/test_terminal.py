"""What holds for every kind: it fits, its text stays text, and a fault stays in it."""

import random
import re

import pyte
import pytest
from rigs.gallery import SAMPLES, card, drawn, lines_of, texts

from cuecard.nodes import Node, node
from cuecard.nodes.kinds import KINDS
from cuecard.render.terminal import TRUE_COLOR, Theme, ansi_text, cell_width, clusters, crop, styled, wrap
from cuecard.render.terminal.theme import rgb
from cuecard.render.text import plain_text

THEMES = [Theme(side, colors) for side in ("dark", "light", None) for colors in (0, 16, 256, TRUE_COLOR)]
SGR = re.compile("\x1b\\[[0-9;]*m")
# These props are names that renderers look up, and not text that they show.
NAMES = {"kind", "tone", "type", "variant", "style", "state", "status", "tick", "fold", "order", "level"}
NAMES |= {"layout", "tag", "svg", "align", "verdict", "gap", "size", "role", "format", "format2", "s"}


def with_text(tree, change):
    def rewritten(value):
        if isinstance(value, dict):
            return {name: held if name in NAMES else rewritten(held) for name, held in value.items()}
        if isinstance(value, list):
            return [rewritten(item) for item in value]
        return change(value) if isinstance(value, str) else value

    return Node(
        tree.kind, rewritten(tree.props), [with_text(child, change) for child in tree.children], tree.key
    )


def assert_sound(sample, width, theme, focus=None):
    for line in drawn(sample, width=width, theme=theme, focus=focus).rows():
        assert cell_width(line.text) <= line.width <= width, line.text
        assert not re.search("✗ This \\w+ c", line.text), line.text


def test_the_gallery_has_every_kind():
    assert {found.kind for found in card(*SAMPLES.values()).walk()} == set(KINDS)


@pytest.mark.parametrize("name", SAMPLES)
def test_it_fits_any_width_with_any_script(name):
    rng = random.Random(name)
    wide = with_text(SAMPLES[name], lambda text: text + " 日本語のテキスト👩‍👩‍👧❤️🇯🇵 क्षि\tx")
    focusable = [found.key for found in SAMPLES[name].walk() if found.key] or [None]
    for width in (20, 21, 200, *rng.sample(range(22, 200), 5), *rng.sample(range(22, 50), 4)):
        for sample in (SAMPLES[name], wide):
            assert_sound(sample, width, rng.choice(THEMES), rng.choice(focusable))


@pytest.mark.parametrize("name", SAMPLES)
def test_it_survives_the_narrow_room_of_deep_nesting(name):
    for width in range(1, 20):
        assert_sound(SAMPLES[name], width, THEMES[width % len(THEMES)])


@pytest.mark.parametrize("name", SAMPLES)
def test_it_draws_whatever_part_of_its_props_has_arrived(name):
    rng = random.Random(name)

    def partly(value):
        if isinstance(value, dict):
            return {
                key: partly(held) for key, held in value.items() if key in ("t", "kind") or rng.random() < 0.8
            }
        return (
            [partly(item) for item in value[: rng.randint(0, len(value))]]
            if isinstance(value, list)
            else value
        )

    def begun(tree):
        return Node(tree.kind, partly(tree.props), [begun(child) for child in tree.children])

    for _ in range(12):
        sample = begun(SAMPLES[name])
        assert_sound(sample, rng.choice([24, 80]), rng.choice(THEMES))
        assert "could not be" not in plain_text(card(sample), 80)


@pytest.mark.parametrize("kind", KINDS)
def test_a_node_with_no_props_is_no_fault(kind):
    assert_sound(node(kind, key="it"), 40, Theme(), "it")


@pytest.mark.parametrize("name", SAMPLES)
def test_no_escape_sequence_leaves_a_node(name):
    hostile = card(
        with_text(SAMPLES[name], lambda text: f"\x1b]52;c;eA==\x07\x1b[2J\x9b1m\r\u202e{text}&#27;")
    )
    for shown in (SGR.sub("", ansi_text(hostile, 90)), plain_text(hostile, 90)):
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)


def test_a_fault_stays_in_its_node():
    broken = [node("table", rows=7), node("hologram"), node("code", text="x", start="one")]
    shown = texts(
        node("card", [node("text", text="before"), *broken, node("text", text="after")], dense=True)
    )
    assert [line.strip("│ ") for line in shown[1:-1]] == [
        "before",
        "✗ This table could not be drawn",
        "✗ This part could not be drawn",
        "✗ This code could not be drawn",
        "after",
    ]


@pytest.mark.parametrize("kind", ["card", "row", "grid", "section", "box", "el", "list"])
def test_the_deepest_nesting_still_shows_its_text(kind):
    tree = node("text", text="core")
    for _ in range(63):
        tree = node(kind, [tree])
    assert "core" in "".join(line.strip("│ ") for line in texts(tree, width=40))


def test_a_terminal_shows_the_lines_that_were_drawn_and_keeps_no_style():
    tree = card(*(SAMPLES[name] for name in ("form", "listing", "bar", "meters", "flow")))
    theme = Theme("dark")
    expected = [line.text.rstrip() for line in lines_of(tree, 70, theme)]
    screen = pyte.Screen(70, len(expected) + 1)
    pyte.Stream(screen).feed(ansi_text(tree, 70, theme).replace("\n", "\r\n") + "\r\n")
    assert [line.rstrip() for line in screen.display[:-1]] == expected
    assert screen.cursor.attrs == screen.default_char


@pytest.mark.parametrize(("colors", "allowed"), [(0, "[0-9]"), (16, "[0-9]|[349][0-7]|10[0-7]")])
def test_few_colours_mean_few_codes(colors, allowed):
    shown = ansi_text(card(*SAMPLES.values()), 80, Theme("dark", colors))
    codes = {code for sequence in SGR.findall(shown) for code in sequence[2:-1].split(";")}
    assert all(re.fullmatch(allowed, code) for code in codes)


def test_256_colours_need_no_more():
    shown = ansi_text(card(*SAMPLES.values()), 80, Theme("light", 256))
    assert "38;5;" in shown and not re.search("[\\[;][34]8;2;", shown)


def contrast(*colors):
    def luminance(color):
        linear = [((part / 255 + 0.055) / 1.055) ** 2.4 if part > 10 else part / 3295 for part in rgb(color)]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    low, high = sorted(map(luminance, colors))
    return high / low


@pytest.mark.parametrize(
    ("side", "papers", "least"),
    [("dark", ["#000000", "#282c34"], 4.5), ("light", ["#ffffff"], 4.5), (None, ["#1e1e1e", "#ffffff"], 3.8)],
)
def test_text_colours_read_on_their_backgrounds(side, papers, least):
    for tone in ("accent", "info", "success", "warning", "error", "user", "muted"):
        assert min(contrast(Theme(side).look(tone).color, paper) for paper in papers) >= least, tone
        assert contrast(*Theme(side).look(f"on:{tone}")[:2]) >= least, tone


@pytest.mark.parametrize(
    ("environ", "theme"),
    [
        ({"TERM": "xterm"}, Theme(None, 16)),
        ({"TERM": "xterm-256color", "COLORFGBG": "0;15"}, Theme("light", 256)),
        ({"COLORTERM": "truecolor", "COLORFGBG": "15;default;0"}, Theme("dark", TRUE_COLOR)),
        ({"COLORTERM": "truecolor", "NO_COLOR": "1"}, Theme(None, 0)),
    ],
)
def test_the_environment_picks_the_theme(environ, theme):
    assert Theme.from_environment(environ) == theme


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        *(
            ("日本語", 6),
            ("e\u0301", 1),
            ("👩‍👩‍👧", 2),
            ("❤️", 2),
            ("1️⃣", 2),
            ("🇯🇵", 2),
            ("👍🏽", 2),
            ("🏳️‍🌈", 2),
        ),
        # pi measures these as wider than Unicode's tables alone would.
        *(("\U0001f1ef", 2), ("कि", 2), ("🔥\ufe0f🏽", 4), ("a\u200db", 2)),
    ],
)
def test_cells(text, cells):
    assert cell_width(text) == cells
    assert "".join(cluster for cluster, _ in clusters(text)) == text


def test_wrapping_loses_nothing_and_splits_no_character():
    rng = random.Random(3)
    pieces = ["word", "a", " ", " ", "日本", "。", "👩‍👩‍👧", "e\u0301", "\n", "unbreakable" * 4]
    for _ in range(400):
        text, width = "".join(rng.choices(pieces, k=rng.randint(0, 30))), rng.randint(2, 30)
        lines = wrap(text, width)
        assert all(line.width <= width for line in lines)
        kept = [cluster for line in lines for cluster, _ in clusters(line.text) if cluster != " "]
        assert kept == [cluster for cluster, _ in clusters(text) if not cluster.isspace()]


def test_cropping_never_halves_a_wide_character():
    assert [crop(styled("日本語"), width).text for width in range(7)] == [
        "",
        "…",
        "…",
        "日…",
        "日…",
        "日本…",
        "日本語",
    ]
