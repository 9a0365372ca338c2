"""`format-1/` was written by release 0.1. Every later release must open it, so it is never written again."""

import shutil
from pathlib import Path

from cuecard.agent.conversation import Conversation
from cuecard.render.text import plain_text
from cuecard.store import Store


def test_a_store_of_format_1_opens_with_all_that_it_held(tmp_path):
    store = Store(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "home"))
    chat = Conversation(store, "chat", tmp_path)
    first, edited, table, script = chat.sync()
    chat.replies.recover()

    assert first.superseded and "1 of 4" in plain_text(first.tree(), 80)
    assert edited.card.state == {"approved": 2, "note": "draft"}
    assert edited.card.press("Apply").effects == [] and edited.warning is None

    drawn = plain_text(table.tree(), 80)
    assert drawn.index("lex") < drawn.index("draw") < drawn.index("parse")
    assert table.card.state["slow"] == [{"id": "lex", "ms": 10}]
    assert "may not have reached" in table.warning and store.outbox.claim("chat") is None

    script.card.press("Up")
    assert script.card.state == {"n": 3}
    assert chat.take_notes() == "A note for the next turn."
    assert store.trouble is None
    chat.close()


def test_marks_that_were_saved_by_position_open_whole_and_then_follow_their_things(tmp_path, monkeypatch):
    """`format-1-marks/` has ticks on rows without ids, a filtered review, and a half-typed comment."""
    store = Store(shutil.copytree(Path(__file__).with_name("format-1-marks"), tmp_path / "home"))
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path)
    chat = Conversation(store, "chat", tmp_path)
    branches, review, plan = chat.sync()

    assert [row["branch"] for row in branches.card.state["p"]] == ["old-spike", "release"]
    assert review.card.bound("v") == {
        "accepted": ["a.py:1-7", "b.py:6-12"],
        "rejected": ["a.py:27-33"],
        "undecided": [],
        "comments": [
            {"file": "a.py", "side": "old", "lines": "50", "quote": "line 50", "text": "Why remove it?"}
        ],
    }
    review.card.set("f", "a.py")
    assert "Sent already (lines 30-31 · sent)" in plain_text(review.card.tree(static=True), 80)
    assert plan.card.state["c"] == [
        {"lines": "3-4", "quote": "Add an index.\nDrop the cache.", "text": "Half typ"}
    ]

    (tmp_path / "branches.csv").write_text("branch,version\nmain,3.1\nrelease,4\n")
    arguments = {
        "title": "Branches",
        "surfaceID": "ui_branches",
        "code": "".join(branches.card.save()["statements"]),
    }
    chat.run("again", "genui_render", arguments)
    assert [row["branch"] for row in chat.cards["again"].card.state["p"]] == ["release"]
    chat.close()
