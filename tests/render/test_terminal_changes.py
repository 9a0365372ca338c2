"""Drawing again after a change gives what a fresh drawing would, and costs only the change."""

import itertools
import random
import sys

import pytest
from rigs.gallery import MARKDOWN, SAMPLES, card, identified

from cuecard.nodes import ROOT, Append, Insert, Move, Remove, Replace, SetProps, Tree, node
from cuecard.render.terminal import Painter, Theme, ViewState, to_ansi

THEME = Theme("dark")


def assert_fresh(painter, width, state=None):
    block = painter.draw(painter.tree.root, width, state)
    other = Painter(Tree(painter.tree.root.to_node()), THEME)
    fresh = other.draw(other.tree.root, width, state)
    middle = fresh.height // 2
    assert block.rows(middle, middle + 7) == fresh.rows()[middle : middle + 7]
    assert (block.rows(), block.focus) == (fresh.rows(), fresh.focus)


@pytest.mark.parametrize(
    "holder",
    [node("col", gap="auto"), node("grid", min=20), node("row", wrap=True), node("list"), node("card")],
    ids=lambda holder: holder.kind,
)
def test_any_patches_and_focus_draw_as_a_fresh_tree_would(holder):
    rng, serial = random.Random(holder.kind), itertools.count()

    def leaf(id=None):
        words = "word " * rng.randint(0, 12)
        kind = rng.choice(["text", "button", "slider", "item", "skeleton"])
        return identified(node(kind, text=words, label=words[:14], pressable=True), id or f"n{next(serial)}")

    tree = Tree(card(holder))
    tree.apply([Insert("card.0", None, leaf()) for _ in range(70)])
    painter, width = Painter(tree, THEME), 60
    for _ in range(60):
        ids = [child.id for child in tree.by_id["card.0"].children]
        one, other = rng.choice([ids[31], ids[32], ids[-1], rng.choice(ids)]), rng.choice(ids)
        patches = [
            Insert("card.0", ids[-1], leaf()),
            Insert("card.0", one, leaf()),
            Remove(one),
            Replace(one, leaf(one)),
            Move(one, other if other != one else None),
            SetProps(one, {"hidden": rng.choice([True, None])}),
            Append(one, "text", "more " * 9),
        ]
        tree.apply([rng.choice(patches)])
        width = width if rng.random() < 0.9 else rng.randint(30, 90)
        state = ViewState(focus=rng.choice(ids), hover=rng.choice(ids), omit=frozenset(rng.sample(ids, 1)))
        assert_fresh(painter, width, state)


@pytest.mark.parametrize("kind", ["text", "md", "code"])
def test_a_growing_string_draws_as_a_fresh_one_would(kind):
    rng = random.Random(kind)
    source = (
        MARKDOWN * 2 + "```py\n" + "x = 1\r\n\n" * 170 + "```\n" + "👩‍👩‍👧 ❤️日本語\tlong" * 40 + "y" * 1300
    )
    tree = Tree(card(node(kind, key="it", text="", lang="python", numbers=True), phase="preview"))
    painter, done = Painter(tree, THEME), 0
    while done < len(source):
        size = rng.choice([1, 2, 7, 60])
        tree.apply([Append("it", "text", source[done : done + size])])
        done += size
        block = painter.draw(tree.root, 37)
        block.rows(block.height - 5)
        if rng.random() < 0.06:
            assert_fresh(painter, 37)
    assert_fresh(painter, 37)
    for patch in (SetProps("it", {"text": "other " * 90}), SetProps(ROOT, {"phase": "live"})):
        tree.apply([patch])
        assert_fresh(painter, 37)


def test_a_long_column_can_grow_and_shrink_across_its_batches():
    tree = Tree(card(node("col", [node("text", text=str(at)) for at in range(1023)], key="it")))
    painter = Painter(tree, THEME)
    for at in range(1023, 1026):
        assert_fresh(painter, 20)
        tree.apply([Insert("it", f"it.{at - 1}", identified(node("text", text=str(at)), f"it.{at}"))])
    for gone in ([1025], [1024], [0], range(1, 1024)):
        tree.apply([Remove(f"it.{at}") for at in gone])
        assert_fresh(painter, 20)


def test_a_preview_of_a_long_list_says_what_it_leaves_out_and_the_live_card_has_all():
    tree = Tree(card(node("steps", items=[{"title": str(at)} for at in range(100)]), phase="preview"))
    painter = Painter(tree)
    assert painter.draw(tree.root, 40).rows()[-1].text == "… 40 more"
    tree.apply([SetProps(ROOT, {"phase": "live"})])
    assert painter.draw(tree.root, 40).height == 100


def test_a_new_theme_and_a_second_painter_get_drawings_of_their_own():
    tree = Tree(card(SAMPLES["form"], SAMPLES["bar"]))
    first, second = Painter(tree, Theme(colors=0)), Painter(tree, THEME)
    first.draw(tree.root, 60, ViewState(focus="button"))
    assert_fresh(second, 60)
    first.theme = THEME
    assert_fresh(first, 60)


def steps_of_a_frame(tree, patch):
    """How many lines of Python one more frame runs, which unlike time is the same on any machine."""
    painter, count = Painter(tree, THEME), itertools.count()

    def frame():
        block = painter.draw(tree.root, 80)
        to_ansi(block.rows(block.height - 18), THEME)

    def trace(*_):
        next(count)
        return trace

    frame()
    tree.apply([patch])
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        frame()
    finally:
        sys.settrace(before)
    return next(count)


GROWING = {
    "children": lambda n: (
        node("col", [node("text", text="leaf")] * n, key="it"),
        Append("it.5", "text", "!"),
    ),
    "text": lambda n: (node("text", key="it", text="some words " * n), Append("it", "text", "more")),
    "md": lambda n: (node("md", key="it", text="- **some** words\n" * n), Append("it", "text", "more")),
    "code": lambda n: (node("code", key="it", lang="py", text=f"x = {n}\n" * n), Append("it", "text", "y")),
    "box": lambda n: (node("box", key="it", **{".rows": [[1, "a"]] * n}), Append("it", ".rows", [[2, "b"]])),
    "chart": lambda n: (
        node("chart", [node("series", key="it", values=[1, 2] * n)]),
        Append("it", "values", [3]),
    ),
}


@pytest.mark.parametrize("shape", GROWING)
def test_a_frame_of_a_long_stream_costs_about_what_one_of_a_short_stream_does(shape):
    costs = []
    for size in (500, 8000):
        grown, patch = GROWING[shape](size)
        costs.append(steps_of_a_frame(Tree(card(grown, phase="preview")), patch))
    assert costs[1] < 3 * costs[0]
