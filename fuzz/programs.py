"""The language: a program in random chunks must give what it gives in one."""

from rigs.formulas import check_both_ways, formula_program
from rigs.programs import SCRAPS, Writer, random_event
from shared import check_drawings, chunks, mutated, soup

from cuecard.card import Card
from cuecard.catalog import BUILT_IN
from cuecard.nodes import Tree

VALUES = [
    *("a", "b", "root", "$n", "$s", "0", "1", "-1", "2.5", "1e308", "1e-320", "1e999", "true", "null"),
    *(
        '""',
        '"a"',
        '"n"',
        '"日本\\n"',
        '"<xss>"',
        '"\\u001b[2J"',
        "[]",
        "{}",
        "[1, 2]",
        "[0, 0]",
        '["a", "b"]',
    ),
    *("[[1, null], []]", "[1e308, -1e308]", '[{id: 1, label: "a", value: 2}]', "x => x", "x => x.id"),
]
NAMES = list(BUILT_IN.callees)
PIECES = [
    *SCRAPS,
    *VALUES,
    *[", ", ")", "]", "])", " ", "\na = ", "\nb = ", "\n$n = ", "\nroot = ", "==", "&&", "//", "/*"] * 3,
    *(f"{name}(" for name in ("Text", "Surface", "Section", "Button", "Table", "map", "sum", "set", "@Sum")),
    *("*/", "??", "**", "...", "`", "${n}", ".map(", ".toFixed(", "Math.", "() => ", "+=", "|", "[:", "// 2"),
    *(f" {word} " for word in ("not", "in", "is", "if", "else", "for", "lambda", "return", "new", "f")),
    *("text=", "label: ", ".id", "[0]", "\r\n", "\0", "\\u", "０", "²"),
]


def call(rng, depth=1):
    """A known name with arguments of any type."""
    name = rng.choice(NAMES)
    args = [
        rng.choice(["{}", "[{}]"]).format(call(rng, 0))
        if depth and rng.random() < 0.25
        else rng.choice(VALUES)
        for _ in range(rng.randrange(5))
    ]
    if name in BUILT_IN.components and rng.random() < 0.3:
        args.append(f"{rng.choice([*BUILT_IN.components[name].by_name, 'x'])}={rng.choice(VALUES)}")
    return f"{name}({', '.join(args)})"


def program(rng):
    roll = rng.random()
    if roll < 0.5:
        return rng.choice(["", "root = ", "root = Surface([", "root = Text(a)\na = "]) + soup(rng, PIECES, 8)
    if roll < 0.9:
        text = f"root = {call(rng)}" + rng.choice(["", "", f"\na = {rng.choice(VALUES)}"])
    else:
        writer = Writer(rng)
        text = "\n".join([f"root = {writer.block(0)}", *writer.statements[rng.choice([0, 2]) :]])
    return mutated(rng, text, PIECES) if rng.random() < 0.6 else text


def language(rng):
    while True:
        pieces = chunks(rng, program(rng), rng.choice([1, 2, 3, 12]))
        yield pieces
        whole, card = Card(), Card()
        whole.feed("".join(pieces))
        whole.close()
        tree = Tree(card.tree())
        for piece in pieces:
            tree.apply(card.feed(piece))
        tree.apply(card.close())
        expected = whole.tree()
        assert tree.root.to_node() == expected
        assert card.problems == whole.problems
        if expected.children and rng.random() < 0.05:
            for _ in range(3):
                tree.apply(card.handle(random_event(rng, card)).patches)
            # Neither the white space that ends a cut-off string nor the root's passing note is saved.
            if "cut-short" not in [problem.code for problem in card.problems]:
                assert tree.root.to_node().children == Card.restore(card.save()).tree().children
            check_drawings(rng, card)


def formulas(rng):
    while True:
        text = formula_program(rng)
        yield text
        check_both_ways(text)
