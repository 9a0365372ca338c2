"""Scripted cards, operated by what they show. Each card's patches are checked against its tree."""

from pathlib import Path

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import ROOT, Event, Tree
from cuecard.render.text import plain_text
from cuecard.script import Kernel
from cuecard.script.process import SHARED

EXAMPLES = Path(__file__).parents[2] / "examples"


def mount(program, worker=SHARED, reader=None):
    card = ScriptedCard(Kernel(worker), reader=reader)
    card.feed(program)
    card.close()
    return card


def drawn(expression, reader=None):
    return mount(f"ui.mount({{describe: () => {expression}}})", reader=reader)


def words(card, width=200):
    return plain_text(card.tree(), width)


def find(card, kind, **props):
    found = (node for node in card.tree().walk() if node.kind == kind)
    return next(node for node in found if all(node.props.get(name) == value for name, value in props.items()))


def mirrored(card, change):
    """What `change` returns, whose patches must turn a viewer's copy into the card's tree."""
    copy = Tree(card.tree())
    update = change()
    copy.apply(update.patches)
    assert copy.root.to_node().to_json() == card.tree().to_json()
    return update


def send(card, node, type, value=None):
    return mirrored(card, lambda: card.handle(Event(getattr(node, "id", node), type, value)))


def press(card, label):
    return send(card, find(card, "button", text=label), "press")


def key(card, name):
    return send(card, ROOT, "key", name)


def tick(card):
    return mirrored(card, card.tick)
