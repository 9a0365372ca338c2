"""What a script's kernel returns, and the sanitisers for the text inside it."""

import json
import re
from xml.etree import ElementTree

from rigs.programs import random_event
from shared import CONTROLS, NUMBERS, OWN_CODES, TEXTS, check_drawings, data, mutated, soup

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import Tree
from cuecard.nodes.sanitise.ansi import safe_ansi, strip_ansi
from cuecard.nodes.sanitise.css import scoped_css
from cuecard.nodes.sanitise.svg import clean_svg
from cuecard.nodes.text import safe_href
from cuecard.script import Kernel
from cuecard.script.builders import BUILDERS
from cuecard.script.components import COMPONENTS
from cuecard.script.kernel import global_names

NAMES = [*dict.fromkeys([*global_names(), *BUILDERS])]
ODD = ["\ud83d", "2026-10-31", "1000-01-01", "8999-12"]
TYPES = {name: " ".join(builder.types.values()) for name, builder in BUILDERS.items()}
WORDS = {name: [*re.findall(r'"(\w+)"', types), *TEXTS, *ODD] for name, types in TYPES.items()}
SHEET = ".a { display: grid; grid-template-columns: repeat(3, 1fr) } .b { background: red }"


def typed(rng, name, type, depth=2):
    """A value that often has about the right shape for a prop of this type."""
    roll, words = rng.random(), WORDS[name]
    if roll < 0.15 or not depth:
        return data(rng, 1, words)
    type = rng.choice(type.split(" | ")) if "{" not in type else type
    if type.endswith("[]"):
        return [typed(rng, name, type[:-2], depth - (roll < 0.3)) for _ in range(rng.randrange(4))]
    if "{" in type:
        fields = re.findall(r"(\w+)(\??): ([\w\[\]]+|\{)?", type)
        chosen = [field for field in fields if not field[1]][: rng.randint(1, 3)] + rng.choices(fields)
        return {field: typed(rng, name, inner.replace("{", type), depth - 1) for field, _, inner in chosen}
    if type.startswith(("number", "Count", "Amount", "Share", "(number")):
        return rng.choice(NUMBERS)
    return rng.random() < 0.5 if type == "boolean" else type.strip('"') if '"' in type else rng.choice(words)


def call(rng, depth=1):
    name = rng.choice(NAMES)
    if rng.random() < 0.03:
        return data(rng, 2, ["$", "a", "k", "p", "c", "t", "key", "at", "text", "col", "?", "n", "span"])
    children = lambda: [call(rng, depth - 1) for _ in range(rng.randrange(3) if depth else 0)]  # noqa: E731
    if name in BUILDERS:
        builder = BUILDERS[name]
        names = rng.choices([*builder.props, "key", "actions", "tone"], k=rng.randrange(3))
        props = {prop: typed(rng, name, builder.types[prop]) for prop in names}
        main = [
            children() if one == "children" else typed(rng, name, builder.types[one])
            for one in builder.params
        ]
        return (
            {"$": name, "a": [*main, props]}
            if rng.random() < 0.8
            else {"k": name, "p": props, "c": children()}
        )
    args = [children() if rng.random() < 0.25 else data(rng) for _ in range(rng.randrange(4))]
    if name in COMPONENTS and rng.random() < 0.3:
        args.append({rng.choice([*COMPONENTS[name].by_name, "x"]): data(rng)})
    return {"$": name, "a": [rng.choice(NAMES), *args] if name == "n" else args}


class Answering:
    """Stands where the worker does, and gives one answer to everything."""

    answer = b""

    def enrol(self):
        return 1

    def holds(self, card):
        return True

    def run(self, card, request):
        return self.answer

    def drop(self, card):
        pass


def answer(tree, css):
    return json.dumps({"tree": tree, "saved": {"state": {}, "every": 1, "css": css}, "posts": []})


def box(rng, depth=2):
    """Plain boxes and text from so few parts that the next one is much the same, as after a real event."""
    props = [{"key": rng.choice("ab")}] if rng.random() < 0.1 else []
    if depth and rng.random() < 0.9:
        return {"$": "row", "a": [[box(rng, depth - 1), box(rng, 0)], *props]}
    if rng.random() < 0.7:
        return {"$": "text", "a": [rng.choice("ab"), *props]}
    name = rng.choice(["badge", "input", "button", "json"])
    return rng.choice([None, "a", ["b"], {"$": name, "a": [rng.choice(["a", 1, True])]}])


def trees(rng):
    """One card is given tree after tree. Its patches must keep a viewer's copy right."""
    worker, css, tree = Answering(), rng.choice(["", SHEET]), []
    worker.answer = answer(tree, css).encode()
    card = ScriptedCard(kernel := Kernel(worker))
    card.close()
    copy, make = Tree(card.tree()), rng.choice([call, call, call, call, box])
    while card.phase == "live":
        before, tree = tree, make(rng)
        text = answer(tree, css)
        if spoilt := rng.random() < 0.03:
            text = mutated(rng, text, [*'"[]{},', "null", "1e999", "9" * 30])
        worker.answer = text.encode()
        yield text, before
        kernel.problems.clear()
        copy.apply(card.tick().patches)
        assert copy.root.to_node() == card.tree()
        if not spoilt and rng.random() < (0.01 if make is call else 0.1):
            fresh = ScriptedCard.restore(json.loads(json.dumps(card.save())), Kernel(worker))
            # A note on a problem is shown only as it arises.
            assert fresh.tree().children == card.tree().children
            copy.apply(card.handle(random_event(rng, card)).patches)
            if make is call:
                check_drawings(rng, card)
    yield from trees(rng)


ANSI = [
    *"\x1b\x1b[[];:m\r\n\b\t\x07\x9b\x9c\\a日²",
    "\x1b[",
    "\x1b]8;;",
    "38",
    "48",
    ";5;",
    ";2;",
    "1",
    "0",
    "9" * 9,
]
CSS = [
    *"{}{};;::()[],>*&\"'\\\n<",
    *(".a", "b", ":root", "body", ":is(", "color:red", "color:", "position:", "fixed", "background:", "--x:"),
    *(
        "url(",
        "u\\72l(",
        "image-set(",
        "var(--x)",
        "//x",
        "@import ",
        "@media x",
        "@keyframes k",
        "animation:k",
    ),
    *("/*", "*/", "</style>", "!important", "1e999", "content:", "\0"),
]
SVG = [
    *('<g id="a">', "</g>", '<use href="#a"/>', '<use href="//x"/>', "<text>a</text>", "<script>a</script>"),
    *('<rect onload="a" fill="url(//x)"/>', '<g style="fill:url(#a);font-size:1e999px"/>', "<image/>"),
    *("<style>g{fill:red}</style>", "<![CDATA[<script>]]>", "<!--a-->", "&#27;", "&lt;", "<svg/>", "<?a?>"),
]
SIZES = [
    "",
    ' viewBox="0 0 9 9"',
    ' viewBox="0 0 nan 0"',
    ' width="1e999" height="5%"',
    ' width="." height="2"',
]
ADDRESS = ["http", "https", "javascript", "://", ":", "/", "a.b", "@", "[", "]", *" \n\t\x1b\\é"]


def check_ansi(text):
    safe = safe_ansi(text)
    assert not CONTROLS.search(OWN_CODES.sub("", safe).replace("\t", ""))
    assert strip_ansi(safe) == strip_ansi(text)


def check_css(text):
    import tinycss2

    safe = scoped_css(text, "#card")
    assert "<" not in safe
    for rule in tinycss2.parse_stylesheet(safe, skip_whitespace=True):
        if rule.type == "at-rule":
            assert rule.lower_at_keyword in ("media", "keyframes", "container", "supports")
        else:
            assert tinycss2.serialize(rule.prelude).startswith("#card")
        tokens = list(rule.content)
        for token in tokens:
            assert token.type != "url" and getattr(token, "lower_name", "") not in ("url", "image-set")
            tokens += getattr(token, "arguments", None) or getattr(token, "content", None) or ()


def check_svg(text):
    try:
        safe = clean_svg(text)
    except ValueError:
        return
    assert clean_svg(safe) == safe
    for element in ElementTree.fromstring(safe).iter():
        assert element.tag.partition("}")[2] not in ("script", "image", "style")
        for name, value in element.items():
            assert not name.startswith("on") and name != "style"
            assert value[0] == "#" if name.endswith("href") else not re.search(r"url\((?!#)", value)


def check_address(text):
    if safe := safe_href(text):
        assert re.match("https?://", safe) and not CONTROLS.search(safe) and "\n" not in safe


def sanitisers(rng):
    while True:
        roll = rng.random()
        if roll < 0.35:
            check, text = check_ansi, soup(rng, ANSI, 12)
        elif roll < 0.7:
            check, text = check_css, rng.choice(["", ".a{", ".a{color:"]) + soup(rng, CSS, 8)
        elif roll < 0.9:
            check, text = check_svg, f"<svg{rng.choice(SIZES)}>{soup(rng, SVG, 3)}</svg>"
            text = mutated(rng, text, CSS) if rng.random() < 0.3 else text
        else:
            check, text = check_address, soup(rng, ADDRESS, 6)
        yield text
        check(text)
