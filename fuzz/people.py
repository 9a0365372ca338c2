"""What comes of a person's work: typed numbers, a page's messages, and two saved states made one."""

import json
import math

from inputs import CLICKS, PROGRAMS, WORDS
from rigs.operator import EXAMPLES, committed
from shared import data, soup

from cuecard.card import Card
from cuecard.catalog.typed import read_typed
from cuecard.language.values import to_text
from cuecard.live.merging import merged
from cuecard.render.html import HtmlViewer
from cuecard.render.html.markup import Setting
from cuecard.render.viewer import Viewer
from cuecard.sources import Files

FORMATS = [None, "number", "compact", "percent", "change", "currency", "EUR", "clock", "duration", "bytes"]
TYPED = [*"0011259.,,' _-+−eE:%$€kMx²٣\n", "000", "999", "min", "s", "h", "ns", "GiB", "pm", "USD", "9" * 20]
MESSAGES = [
    "point",
    "focus",
    "height",
    "width",
    "again",
    "look",
    "lost",
    "answer",
    "paste",
    "change",
    "press",
]
MESSAGES += ["key", "click", "range"] * 4
EXTRAS = ["seq", "at", "seen", "painted", "late", "follows", "over", "scrolled", "comments", "option", "came"]
KEYS = ["tab", "down", "down", "right", "space", "enter", "backspace", *"ynucCvsa/1x"]
PROSE = ["we", "should", "not", "drop", "this", "table,", "before", "it", "has", "a", "backup."]


def numbers(rng):
    while True:
        text, format = soup(rng, TYPED, 7), rng.choice(FORMATS)
        yield text, format
        try:
            number = read_typed(text, format)
        except ValueError as error:
            assert str(error).startswith(("Type ", "That is more digits"))
            continue
        assert math.isfinite(number)
        assert format == "clock" or read_typed(to_text(number), format) == number


def message(rng, nodes):
    kind = rng.choice(MESSAGES)
    likely = {
        "key": rng.choice(KEYS),
        "click": [[rng.choice(CLICKS), data(rng, 1, WORDS)]],
        "range": [rng.randrange(-1, 9), rng.randrange(-1, 9)],
        "look": [rng.randrange(-1, 99) for _ in range(rng.randrange(4))],
    }
    value = likely[kind] if kind in likely and rng.random() < 0.7 else data(rng, 2, WORDS)
    extras = {name: data(rng, 1, WORDS) for name in rng.sample(EXTRAS, rng.randrange(3))}
    return {"type": kind, "node": Setting("").handle(rng.choice(nodes).id), "value": value, **extras}


def pages(rng):
    viewer, history = HtmlViewer(card := committed(program := rng.choice(PROGRAMS))), []
    while True:
        if len(history) % 10 == 0:
            json.dumps([viewer.frame(), card.save()], allow_nan=False)
            assert viewer.controller.tree.root.to_node() == card.tree()
            nodes = list(card.tree().walk())
            nodes += [node for node in nodes if node.kind in ("table", "listing", "input", "slider")] * 20
        history.append(message(rng, nodes))
        yield program[:60], history[::-1]
        viewer.receive(history[-1])


def operated(state, keys):
    viewer = Viewer(card := Card.restore(json.loads(state)["card"], reader=Files(EXAMPLES)))
    viewer.draw(80, 18)
    for key in keys:
        if not viewer.focused:
            viewer.enter()
        viewer.key(key)
    return json.dumps({"card": card.save()})


def merges(rng):
    """Two people go on from one state. The merge opens, and holds each mark that either of them added."""
    program = rng.choice(PROGRAMS)
    base = operated(json.dumps({"card": committed(program).save()}), first := rng.choices(KEYS, k=12))
    keys = [rng.choices(KEYS, k=8) for _ in range(8)]
    sides = [operated(base, some) for some in keys]
    while True:
        mine, theirs = rng.randrange(8), rng.randrange(8)
        yield program[:60], first, keys[mine], keys[theirs]
        both = merged(base, sides[mine], sides[theirs])
        assert mine != theirs or json.loads(both) == json.loads(sides[mine])
        assert marks(both) >= (marks(sides[mine]) | marks(sides[theirs])) - marks(base)
        operated(both, rng.choices(KEYS, k=2))
        check_prose(rng)


def check_prose(rng):
    """Words that two sides changed far apart in one text are each changed once."""
    words = rng.choices(PROSE, k=rng.choice([40, 300]))
    mine, theirs = {rng.randrange(10): "one", 10: "two"}, {rng.randrange(30, len(words)): "three"}
    *sides, both = (
        json.dumps({"card": {"text": " ".join(edits.get(at, word) for at, word in enumerate(words))}})
        for edits in ({}, mine, theirs, mine | theirs)
    )
    assert merged(*sides) == both, sides


def marks(state):
    return {
        (name, kind, json.dumps(mark))
        for name, kinds in json.loads(state)["card"].get("marks", {}).items()
        for kind, held in kinds.items()
        if isinstance(held, list | dict)
        for mark in held
    }
