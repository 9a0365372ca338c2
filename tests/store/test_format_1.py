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
