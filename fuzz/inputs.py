"""What a terminal sends: keys, the mouse, pastes and Tern's events, given to the viewers of real cards."""

import json

from rigs.operator import EXAMPLES, committed
from rigs.tern import Document, click_event, walk
from shared import CONTROLS, TEXTS, chunks, data, mutated, soup

from cuecard.hosts.tty.probe import Link
from cuecard.render.input import Controller, Decoder, Paste
from cuecard.render.tsp import Hello, TspViewer
from cuecard.render.tsp.hello import NEWEST, WANTED
from cuecard.render.tsp.parts import on_click
from cuecard.render.tsp.stream import Stream
from cuecard.render.viewer import Viewer

PROGRAMS = [
    *(path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.genui"))),
    """root = Tabs([Section("A", [Input("a", "A"), NumberInput("n", "N", 1), Slider("s", "S", 0, 9)]),
        Section("B", [Tree({a: [1, {b: 2}], c: "x"}), Select("p", "P", ["a", "b"]), Toggle("t", "T")])])""",
]
PROGRAMS = [program for program in PROGRAMS if "gitDiff" not in program]
KEYS = [
    *(b"\x1b[%c" % final for final in b"ABCDHFZ"),
    *(
        b"\t",
        b"\t",
        b"\r",
        b" ",
        b"\x7f",
        b"\x1b[3~",
        b"\x1b[5~",
        b"\x1b[6~",
        b"\x1b[1;2B",
        b"\x1b[27u",
        b"\x1bg",
    ),
    *(bytes([code]) for code in b"/sacrnvxy?e-.0159>=\x01\x05\x0b\x15\x17\x1a"),
    *(text.encode() for text in ("é", "日", "😀", "\u0301", "\u200d")),
]
SCRAPS = [
    *(bytes([code]) for code in b"\x1b\x1b\x1b[[;;::<?OPMmuR~_]\\\x07\x00\x9b\xff\xc3\xf0"),
    *(b"\x1b[", b"\x1b[<", b"\x1b[200~", b"\x1b[201~", b"\x1b\\", b"\x1b_tsp;e;", b"\x1b]11;rgb:", b"ff/0/"),
    *(b"0", b"1", b"2", b"13", b"27", b"97", b"55296", b"57399", b"1114112", b"9" * 30, b"\r\n"),
]
EVENTS = ["action", "change", "select", "activate", "toggle", "focus", "edit", "undo", "send"]
NOTICES = ["ack", "theme", "resize", "visible", "error", "gone"]
FIELDS = ["value", "item", "checked", "collapsed", "text", "from", "to", "cursor", "len", "s", "cols", "dark"]
CLICKS = ["press", "select", "key", "tick", "fold", "sort", "scroll", "step"]
WORDS = [*TEXTS, "\ud83d", "enter", "down", "left", "s", "/", "tab", "²", "-1"]


def sequence(rng):
    roll = rng.random()
    if roll < 0.25:
        return rng.choice(KEYS)
    if roll < 0.3:
        return b"\x1b[<%d;%d;%dM" % (rng.choice([0, 0, 32, 35, 64, 65]), rng.randrange(82), rng.randrange(22))
    if roll < 0.33:
        return b"\x1b[200~%b\x1b[201~" % soup(rng, TEXTS[:-1], 2).encode()
    start = rng.choice([b"\x1b[", b"\x1b[", b"\x1b", b""])
    return start + b"".join(rng.choices(SCRAPS, k=rng.randint(1, 5))) + rng.choice([b"u", b"~", b"M", b""])


def decoded(pieces):
    decoder = Decoder()
    return [item for piece in pieces for item in decoder.feed(piece)] + decoder.flush()


def keys(rng):
    """Every input is decoded. In one batch of ten, it also goes on to a card."""
    viewer = Viewer(card := committed(rng.choice(PROGRAMS))) if rng.random() < 0.1 else None
    width, rows, history = 80, 18, []
    while True:
        sent = sequence(rng) + (sequence(rng) if rng.random() < 0.5 else b"")
        history.append(sent)
        yield history if viewer else sent
        items = decoded([sent])
        # The last end of a paste in one read counts, and a read that ends in a return is a whole key.
        if sent.count(b"\x1b[201~") < 2 and b"\r\n" not in sent:
            assert decoded(chunks(rng, sent)) == items
        if viewer is None:
            continue
        if not viewer.focused:
            viewer.enter()
        for item in items:
            effects = viewer.take(item)
            assert not (effects and isinstance(item, Paste))
        if rng.random() < 0.02:
            width, rows = rng.choice([1, 9, 30, 80, 200]), rng.choice([1, 5, 18, 50])
        if len(history) % 5 == 1:
            lines = viewer.draw(width, rows).lines
            assert len(lines) <= rows
            assert all(line.width <= width and not CONTROLS.search(line.text) for line in lines)
        if len(history) % 50 == 0:
            assert viewer.tree.root.to_node() == card.tree()
            json.dumps(card.save(), allow_nan=False)


def tern_event(rng, nodes, clickable):
    roll = rng.random()
    if roll < 0.1 and clickable:
        return click_event(rng.choice(clickable))
    node = rng.choice(clickable if roll < 0.5 and clickable else nodes)
    if roll < 0.3:
        forged = on_click((rng.choice(CLICKS), data(rng, 1, WORDS)))
        return click_event({"id": node["id"], "p": {"actions": forged}})
    event = {"ev": rng.choice(NOTICES if roll > 0.99 else EVENTS), "id": node["id"]}
    if event["ev"] == "edit":
        event |= {"from": 0, "to": rng.randrange(3), "len": rng.randrange(3), "text": rng.choice(WORDS)}
    return event | {field: data(rng, 1, WORDS) for field in rng.sample(FIELDS, rng.randrange(4))}


def tsp(rng):
    """Events from the wire to a card, whose frames a strict stand-in for Tern must accept."""
    kinds = WANTED[: rng.choice([WANTED.index("button"), len(WANTED)])]
    reply = {"kinds": list(kinds), "features": list(NEWEST.features), rng.choice(["cols", "apc"]): data(rng)}
    surface = TspViewer(Controller(committed(rng.choice(PROGRAMS))), Hello.from_reply(reply))
    stream, link, history = Stream(surface, []), Link(None, None), []
    stream.open(full=False)
    surface.enter()
    while True:
        if len(history) % 50 == 0:
            for verb, body, _ in stream.update(last=True):
                json.dumps(body, allow_nan=False)
                if verb == "o":
                    drawn = Document(body["id"], kinds)
                for op in body["ops"] if verb == "f" else ():
                    drawn.apply(op)
            nodes = list(walk(drawn.root))
            clickable = [one for one in nodes if "click" in one.get("p", {}).get("actions", ())]
            nodes += [
                one for one in nodes if one["k"] in ("input", "slider", "select", "tabs", "switch")
            ] * 20
        sent = f"\x1b_tsp;e;{json.dumps(tern_event(rng, nodes, clickable))}\x1b\\"
        if rng.random() < 0.3:
            sent = mutated(rng, sent, [*'"\\{}[],;\x1b\x07', "NaN", "1e999", "9" * 400, "m=1;"])
        history.append(sent)
        yield history[::-1]
        for item in decoded(chunks(rng, sent, 2)):
            if event := link.receive(item):
                stream.receive(event)
