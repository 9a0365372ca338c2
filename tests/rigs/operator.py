"""A person at an 80x24 terminal, operating one card by keys."""

import json
from pathlib import Path

from rigs.pace import unhurried

from cuecard.card import Card
from cuecard.nodes import Reply
from cuecard.render.text import plain_text
from cuecard.render.viewer import Viewer, card_rows
from cuecard.sources import Files

EXAMPLES = Path(__file__).parents[2] / "examples"


def committed(program, folder=EXAMPLES, reader=None):
    card = Card(reader=reader or Files(folder))
    card.feed(program)
    card.close()
    return card


class Operator:
    def __init__(self, card, width=80):
        self.card, self.width = card, width
        self.viewer = Viewer(card, clock=unhurried())
        self.effects = []
        self.look()
        self.viewer.enter()
        self.look()

    @classmethod
    def of(cls, program, folder=EXAMPLES, reader=None, **options):
        """`program` is its text, or the name of an example. It must check clean."""
        if program.endswith(".genui"):
            program = (EXAMPLES / program).read_text(encoding="utf-8")
        card = committed(program, folder, reader)
        assert card.problems == []
        return cls(card, **options)

    def look(self):
        lines = self.viewer.draw(self.width, card_rows(24)).lines
        assert len(lines) <= 18
        assert all(line.width <= self.width for line in lines)
        self.screen = "\n".join(line.text for line in lines)
        return self.screen

    def keys(self, *names):
        for name in names:
            self.effects += self.viewer.key(name)
            self.look()
        return self.screen

    def type(self, text):
        return self.keys(*("space" if character == " " else character for character in text))

    def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        self.effects += self.viewer.mouse("press", line.index(text), y)
        return self.look()

    def tab_to(self, label):
        for _ in range(20):
            if label in (self.focused.get("text"), self.focused.get("label")):
                return self.screen
            self.keys("tab")
        raise AssertionError(f"Tab never reaches {label}:\n{self.screen}")

    def press(self, label):
        self.tab_to(label)
        self.keys("enter")
        if self.viewer.controller.asking:
            self.keys("enter")

    def apply(self, patches):
        self.viewer.apply(patches)
        return self.look()

    def edit(self, statements):
        self.apply(self.card.revise(edit=True) or [])
        self.apply(self.card.feed(statements))
        return self.apply(self.card.close())

    def text(self):
        return plain_text(self.card.tree(static=True), self.width)

    def order(self, *texts):
        """The texts, as they come on the screen."""
        return sorted(texts, key=self.screen.index)

    @property
    def focused(self):
        return self.viewer.controller.control.props

    @property
    def replies(self):
        return [effect.text for effect in self.effects if isinstance(effect, Reply)]

    @property
    def answer(self):
        """The text and the data of the one reply."""
        (reply,) = self.replies
        text, data = reply.split("\n", 1)
        return text, json.loads(data)
