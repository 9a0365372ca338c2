"""Seeded programs for property tests and fuzzing: sound ones, and the same with slips."""

from cuecard.card import Card
from cuecard.nodes import Event, Tree

WORDS = [
    "a",
    "Open",
    "日本語",
    "😀 ok",
    'say \\"hi\\"',
    "x\\ny",
    "\\ud83d\\ude00",
    "94%",
    "primary",
    "\\d+",
    "",
]
SCRAPS = [
    *"()[]{},\"'=?:.\\\n$@#`;-+*/%!<>&|“”",
    "=>",
    "\n```\n",
    "null",
    "b1",
    "\nb1 = ",
    "$n",
    "1e",
    "\ud83d",
    '"""',
]


class Writer:
    def __init__(self, rng):
        self.rng = rng
        self.statements = ["$n = 2", "$on = true"]
        self.named = {"block": [], "number": [], "text": [], "list": [], "blocks": []}

    def pick(self, *makers):
        return self.rng.choice(makers)()

    def maybe_named(self, kind, make):
        roll = self.rng.random()
        if roll < 0.15 and self.named[kind]:
            return self.rng.choice(self.named[kind])
        value = make()
        if roll > 0.45:
            return value
        name = f"{kind[0]}{len(self.statements)}"
        self.statements.append(f"{name} = {value}")
        self.named[kind].append(name)
        return name

    def number(self, depth=2):
        if depth <= 0:
            return self.rng.choice(["1", "20", "3.5", "-4", "$n"])
        inner = lambda: self.number(depth - 1)  # noqa: E731
        return self.maybe_named(
            "number",
            lambda: self.pick(
                inner,
                lambda: "$n",
                lambda: f"{inner()} {self.rng.choice('+-*')} {inner()}",
                lambda: f"($on ? {inner()} : {inner()})",
                lambda: f"sum({self.numbers(depth - 1)})",
                lambda: f"[5, {inner()}][1]",
                lambda: f"{{k: {inner()}}}.k",
            ),
        )

    def numbers(self, depth=2):
        return self.maybe_named(
            "list",
            lambda: self.pick(
                lambda: f"[{', '.join(self.number(depth - 1) for _ in range(3))}]",
                lambda: f"map(range(3), i => i * {self.number(0)})",
            ),
        )

    def text(self):
        word = lambda: f'"{self.rng.choice(WORDS)}"'  # noqa: E731
        return self.maybe_named(
            "text", lambda: self.pick(word, word, lambda: f"{word()} + ({self.number(1)})")
        )

    def blocks(self, depth):
        count = self.rng.randrange(4)
        return self.maybe_named(
            "blocks", lambda: f"[{', '.join(self.block(depth - 1) for _ in range(count))}]"
        )

    def block(self, depth=3):
        text, number, numbers = self.text, self.number, self.numbers
        leaves = [
            lambda: f"Text({text()})",
            lambda: f"Markdown(text={text()})",
            lambda: f"Metric({text()}, {number()}, trend={numbers()})",
            lambda: f"Progress({text()}, {number()})",
            lambda: f'BarChart(["a", "b", "c"], [Series({text()}, {numbers()})])',
            lambda: f'Table(["a", "b", "c"], [{numbers()}, [{text()}, 2, 3]])',
            lambda: f"BarList([{{label: {text()}, value: {number()}}}])",
            lambda: f'Comparison(["a", "b", "c"], [ComparisonRow({text()}, {numbers()}, "higher")])',
            lambda: 'Button("More", set($n, $n + 1))',
            lambda: 'Button("Flip", [set($on, !$on), reset($n)])',
            lambda: f'Button("Send", reply({text()} + "!", {numbers()}))',
            lambda: f'Input("note", {text()})',
            lambda: 'Slider("n", "N", 0, 9)',
            lambda: 'Toggle("on", "On")',
            lambda: 'Choice("pick", "Pick", ["a", "b"], other=true)',
        ]
        containers = [
            lambda: f"Section({text()}, {self.blocks(depth)})",
            lambda: f"Columns([{self.blocks(depth)}, {self.block(depth - 1)}])",
            lambda: f'Tabs([Section("A", {self.blocks(depth)}), Section({text()}, {self.blocks(depth)})])',
            lambda: (
                f'Form({self.blocks(depth)}, Actions([Button("Go")]), {self.rng.choice(["true", "false"])})'
            ),
            lambda: f"($on ? {self.block(depth - 1)} : null)",
            lambda: f"Columns(map(range(min($n, 5)), i => i % 2 ? Text(i) : {self.block(depth - 1)}))",
        ]
        return self.maybe_named("block", self.rng.choice(leaves if depth <= 0 else containers * 3 + leaves))


def sound_program(rng):
    writer = Writer(rng)
    root = f"root = Surface([{', '.join(writer.block() for _ in range(rng.randint(1, 3)))}])"
    statements = [root, *writer.statements]
    rng.choice([list.reverse, rng.shuffle, lambda _: None])(statements)
    return "\n".join(statements)


def spoilt_program(rng):
    text = sound_program(rng)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        text = rng.choice(
            [
                text[:at] + rng.choice(SCRAPS) + text[at:],
                text[:at] + text[at + rng.randint(1, 6) :],
                text[:at] + text[other : other + rng.randint(1, 40)] + text[at:],
                text + "\n" + rng.choice(text.split("\n")),
                text[: max(at, other)],
            ]
        )
    return text


def random_event(rng, card):
    node = rng.choice(list(card.tree().walk()))
    sent = {
        "input": ("change", rng.choice(["x", "7", ""])),
        "slider": ("change", rng.randrange(10)),
        "checkbox": ("change", rng.random() < 0.5),
        "select": ("change", rng.choice("ab")),
        "tabs": ("select", rng.choice("01")),
        "table": ("key", rng.choice(["s", "down", "right"])),
    }
    return Event(node.id, *sent.get(node.kind, ("press", None)))


def check_invariant(rng, text, prefixes=3, events=8):
    """Patches, applied in order, give the tree of a fresh card with the same text and state."""
    card = Card()
    tree, position = Tree(card.tree()), 0
    checkpoints = {rng.randrange(len(text) + 1) for _ in range(prefixes)}
    longest = rng.choice([1, 4, 16, 200])
    while position < len(text):
        start, position = position, position + rng.randint(1, longest)
        tree.apply(card.feed(text[start:position]))
        if any(start <= point < position for point in checkpoints):
            fresh = Card()
            fresh.feed(text[:position])
            assert tree.root.to_node() == card.tree() == fresh.tree(), (
                text[:position],
                card.tree(),
                fresh.tree(),
            )
    tree.apply(card.close())
    fresh = Card()
    fresh.feed(text)
    fresh.close()
    assert tree.root.to_node() == fresh.tree(), (text, tree.root.to_node(), fresh.tree())
    assert card.problems == fresh.problems, text
    assert "draw-failed" not in [problem.code for problem in card.problems], text
    problems = card.problems
    for _ in range(events):
        tree.apply(card.handle(random_event(rng, card)).patches)
    restored = Card.restore(card.save())
    assert tree.root.to_node() == card.tree() == restored.tree(), (text, card.tree(), restored.tree())
    return problems
