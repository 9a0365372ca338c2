"""Short ways to make a card and to ask what it shows."""

from cuecard.card import Card
from cuecard.nodes import Tree

APPROVALS = """\
root = Surface([counts, actions])
$approved = 0
counts = Metrics([Metric("Approved", $approved + " of 4")])
actions = Actions([approve, apply])
approve = Button("Approve next", set($approved, $approved + 1), "primary")
apply = Button("Apply", reply("Apply the " + $approved + " approved changes"))
"""


def card_of(program, size=None, **options):
    """A closed card, fed whole or in chunks, whose patches are checked against its tree."""
    card = Card(**options)
    tree = Tree(card.tree())
    for start in range(0, len(program), size or len(program) or 1):
        tree.apply(card.feed(program[start : start + size] if size else program))
    tree.apply(card.close())
    assert tree.root.to_node() == card.tree()
    return card


def nodes(card, kind):
    return [node for node in card.tree().walk() if node.kind == kind]


def texts(card):
    return [node.props["text"] for node in nodes(card, "text")]


def codes(card):
    return [problem.code for problem in card.problems]


def replies(update):
    return [effect.text for effect in update.effects]


def value_of(expression, *statements):
    card = card_of("\n".join([f"$x = {expression}", "root = Surface([])", *statements]))
    assert [str(p) for p in card.problems if p.code != "unused"] == []
    return card.state["x"]


class Mirror:
    """A viewer of a live card that only keeps a tree."""

    def __init__(self, live, **options):
        self.attachment = live.attach(self, **options)
        self.reload()

    def apply(self, patches):
        self.tree.apply(patches)

    def reload(self):
        self.tree = Tree(self.attachment.tree())
