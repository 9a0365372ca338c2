"""Inside a host that passes on no stylesheet, a cursor and a diff's colours still show in Tern."""

import json

import pytest
from rigs.cards import card_of
from rigs.tern import walk

from cuecard.render.input import Controller
from cuecard.render.tsp import NEWEST, TspViewer, check

PLAIN = NEWEST._replace(features=frozenset({"blobs"}))
DIFF = json.dumps("--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-old\n+new\n same\n")


def viewer_of(block):
    controller = Controller(card_of(f"root = Surface([{block}])"))
    controller.enter()
    return TspViewer(controller, PLAIN)


def pointed(viewer):
    tree = viewer.tree()
    assert not check(tree, PLAIN)
    return [node["id"] for node in walk(tree) if '"❯"' in json.dumps(node.get("p"), ensure_ascii=False)]


@pytest.mark.parametrize(
    "block", ['Choice("c", "C", ["a", "b"])', 'Checklist("c", "C", ["a", "b"])', f'Diff({DIFF}, "v")']
)
def test_a_pointer_moves_with_the_cursor(block):
    viewer = viewer_of(block)
    before = pointed(viewer)
    viewer.controller.key("down")
    assert len(before) == len(pointed(viewer)) == 1 and pointed(viewer) != before


def test_a_diffs_lines_are_rows_in_their_tones():
    rows = [node for node in walk(viewer_of(f"Diff({DIFF})").tree()) if node["k"] == "row"]
    assert [row["p"]["tone"] for row in rows if "tone" in row.get("p", {})] == ["error", "success"]
