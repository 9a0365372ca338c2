"""A page shows all that a press would send, also what only a model could read."""

import pytest

from cuecard.card import Card
from cuecard.nodes import Reply
from cuecard.render.html import HtmlViewer
from cuecard.render.html.markup import Setting

HIDDEN = "Go\U000e0041"


@pytest.mark.parametrize("label", ["Send", HIDDEN])
def test_invisible_characters_are_spelled_out_before_they_are_sent(label):
    card = Card()
    card.feed(f'root = Surface([Button("{label}", reply("{HIDDEN}"))])')
    card.close()
    button = next(node for node in card.tree().walk() if node.kind == "button")
    press = {"type": "press", "node": Setting("").handle(button.id)}
    session = HtmlViewer(card)
    assert session.receive({**press, "seen": session.frame()["n"]}).effects == []
    frame = session.frame()
    assert "Go&lt;U+E0041&gt;" in str(frame)
    assert session.receive({**press, "seen": frame["n"]}).effects == [Reply(HIDDEN)]
