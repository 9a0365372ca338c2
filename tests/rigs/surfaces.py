"""One person before each surface: a terminal, Tern and a browser, all with the same few verbs.

A second passes between any two calls, and none within one.
"""

from rigs.tern import click_event, walk, words

from cuecard.nodes import Reply
from cuecard.render.input import Controller
from cuecard.render.tsp import NEWEST, TspViewer
from cuecard.render.viewer import Viewer


class _Person:
    now = 0.0

    def __init__(self, card):
        self.card, self.effects = card, []
        self.viewer = self.make(card, lambda: self.now)
        self.viewer.enter()
        self.text()

    def keys(self, *names):
        for name in names:
            self.burst(name)

    def burst(self, *names):
        """Keys in quick succession, each after the frame for the one before."""
        self.now += 1
        self.at_once(*names)

    def at_once(self, *names):
        for name in names:
            # A host passes on keys only while the card has the keyboard.
            if self.viewer.focused:
                self.effects += self.viewer.key(name)
                self.text()

    def click(self, text, count=1):
        self.now += 1
        press = self.aim(text)
        for _ in range(count):
            self.effects += press()
            self.text()

    def change(self, function):
        self.viewer.apply(function(self.card))
        self.text()

    def replace(self, card):
        self.card = card
        self.viewer.reload(card)
        self.text()

    @property
    def has_keyboard(self):
        return self.viewer.focused

    @property
    def replies(self):
        return [effect.text for effect in self.effects if isinstance(effect, Reply)]


class Terminal(_Person):
    def make(self, card, clock):
        return Viewer(card, clock=clock)

    def text(self):
        return "\n".join(line.text for line in self.viewer.draw(100, 30).lines)

    def _cell(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.text().split("\n")) if text in line)

    def aim(self, text):
        x, y = self._cell(text)
        return lambda: self.viewer.mouse("press", x, y)

    def hover(self, text):
        self.viewer.mouse("move", *self._cell(text))


class Tern(_Person):
    """It has no layout here, so what moves into a node's place is the node that has its id or its turn."""

    def make(self, card, clock):
        return TspViewer(Controller(card, clock), NEWEST)

    def text(self):
        return "\n".join(filter(None, map(words, walk(self.viewer.tree()))))

    def _clickable(self):
        return [node for node in walk(self.viewer.tree()) if "actions" in node.get("p", {})]

    def aim(self, text):
        holds = [text in " ".join(filter(None, map(words, walk(node)))) for node in self._clickable()]
        turn = holds.index(True)
        while turn + 1 < len(holds) and holds[turn + 1] and self._is_inside(turn + 1, turn):
            turn += 1
        return lambda: self.viewer.event(click_event(self._clickable()[turn]))

    def _is_inside(self, inner, outer):
        nodes = self._clickable()
        return any(node["id"] == nodes[inner]["id"] for node in walk(nodes[outer]))


class Browser(_Person):
    def __init__(self, card, visit, host):
        self.card, self.host, self.tab = card, host, visit(card)
        self.effects = self.tab.effects
        self.tab.keys("Tab")

    def text(self):
        return self.tab.text()

    def _press(self, name):
        names = {"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"}
        *held, base = name.split("+")
        base = names.get(base, base if len(base) == 1 else base.capitalize())
        self.tab.page.keyboard.press(
            "+".join([*({"ctrl": "Control"}.get(one, one.capitalize()) for one in held), base])
        )

    def burst(self, *names):
        with self.tab.in_no_time():
            self.at_once(*names)

    def at_once(self, *names):
        for name in names:
            self._press(name)
            self.tab.answered()

    def hover(self, text):
        self.tab.page.get_by_text(text).hover()
        self.tab.settle()

    def aim(self, text):
        self.hover(text)
        return lambda: self.tab.page.mouse.down() or self.tab.page.mouse.up() or self.tab.answered() or []

    def click(self, text, count=1):
        box = self.tab.page.locator(".cc-body").get_by_text(text).first.bounding_box()
        mouse = self.tab.page.mouse
        with self.tab.in_no_time():
            # As in a terminal that tells of no movement, nothing has been shown when the click begins.
            with self.tab.held_back():
                mouse.click(box["x"] + 8, box["y"] + box["height"] / 2)
            for number in range(2, count + 1):
                self.tab.answered()
                mouse.down(click_count=number)
                mouse.up(click_count=number)

    def change(self, function):
        self.tab.page.evaluate("freeze(true)")
        self.host.call(lambda: self.tab.board.publish("card", function(self.card)))
        self.tab.caught_up()

    def replace(self, card):
        self.card = card
        self.host.call(self.tab.board.show, "card", card)
        self.tab.caught_up()

    @property
    def has_keyboard(self):
        return self.tab.page.locator(".cc :focus").count() > 0
