"""A strict stand-in for Tern. It rejects what Tern's documents say it rejects, and notes each breach."""

import base64
import copy
import hashlib
import json
import re
from functools import cached_property

from rigs.pace import CLICK
from rigs.pty import Pty
from tern_sdk import wire

_names = str.split
_FIRST = _names("""
    col row card section rule spacer text md code diff ansi math image kv table tree badge kbd icon
    spinner shimmer elapsed progress rate list item tabs editor input status seg overlay toast rows
    picker prefs tool checklist agent chart meter block effort el
""")
_LATER = _names("""
    stats button select switch slider field otp buttons avatar avatars breadcrumb pager empty skeleton
    calendar date menu menubar nav split scroll carousel message attachment trace stacktrace suggestions
    questions
""")
_FEATURES = ["blobs", "settle", "adopt", "dock", "reduce-motion", "aside", "scroll", "styles", "flow"]
PROFILES = {
    "0.6.2": {"kinds": _FIRST, "features": [*_FEATURES, "program-palette"]},
    "0.9.8": {"kinds": [*_FIRST, "json", "media"], "features": _FEATURES},
    "0.9.10": {"kinds": [*_FIRST, "json", "media", *_LATER], "features": [*_FEATURES, "font"]},
}
TEXT_KINDS = {"text", "md", "code", "ansi", "math", "editor", "input", "shimmer", "el"}
SVG_TAGS = {"svg", "g", "defs", "linearGradient", "stop", "path", "circle", "line", "rect", "mask", "text"}
_TAGS = _names("""
    div span p section header footer nav aside main article figure blockquote ul ol li dl dt dd h1 h2 h3
    h4 pre code kbd strong b em i del mark hr table thead tbody tr th td label button form input
""")
_CONTAINERS = {"col", "row", "card", "section", "el", "list"}
_STRING = re.compile(rb"\x1b_tsp;(.*?)\x1b\\|\x1b\[c", re.DOTALL)


class Rejected(Exception):
    pass


def walk(node):
    yield node
    for child in node.get("c", ()):
        yield from walk(child)


def words(node):
    """All the text that a node shows by itself."""
    props = node.get("p", {})
    parts = [props.get(name, "") for name in ("head", "label", "text", "spans")]
    return "".join(part if isinstance(part, str) else "".join(span["t"] for span in part) for part in parts)


def click_event(node):
    act, _, value = node["p"]["actions"]["click"].partition("=")
    return {"ev": "action", "id": node["id"], "act": act, "value": value}


class Document:
    """One surface's nodes."""

    def __init__(self, id, kinds):
        self.kinds = set(kinds)
        self.root = {"id": id, "k": "col", "c": []}
        self.nodes = {id: self.root}
        self.parents = {}
        self.caret = None

    @property
    def main(self):
        def tidy(node):
            children = [tidy(child) for child in node["c"]]
            return {name: value for name, value in (node | {"c": children}).items() if value}

        return tidy(self.nodes["main"]) if "main" in self.nodes else None

    @cached_property
    def text(self):
        return "\n".join(filter(None, map(words, walk(self.root))))

    def clickable(self, text):
        """The innermost node with a click action round this text."""
        node = next(node for node in walk(self.root) if words(node) == text)
        while "actions" not in node.get("p", {}):
            node = self.parents[node["id"]]
        return node

    def apply(self, op):
        vars(self).pop("text", None)
        getattr(self, f"_{op[0]}")(*copy.deepcopy(op[1:]))

    def _node(self, id):
        if id not in self.nodes:
            raise Rejected(f"unknown id {id}")
        return self.nodes[id]

    def _place(self, parent, before):
        if before is None:
            return len(parent["c"])
        if self.parents.get(before) is not parent:
            raise Rejected(f"{before} is no child of {parent['id']}")
        return [child["id"] for child in parent["c"]].index(before)

    def _add(self, id, parent_id, before, node):
        parent = self._node(parent_id)
        at, ids = self._place(parent, before), [one["id"] for one in walk(node)]
        if id != node["id"] or len(set(ids)) < len(ids) or self.nodes.keys() & set(ids):
            raise Rejected(f"duplicate or wrong id in {id}")
        self._judge(node, self._depth(parent) + 1)
        parent["c"].insert(at, node)
        self.parents[id] = parent
        for one in walk(node):
            self.nodes[one["id"]] = one
            self.parents.update((child["id"], one) for child in one.setdefault("c", []))

    def _depth(self, node):
        return 0 if node is self.root else 1 + self._depth(self.parents[node["id"]])

    def _judge(self, node, depth):
        if node["k"] not in self.kinds:
            raise Rejected(f"unknown kind {node['k']}")
        if depth > 64:
            raise Rejected("too deep")
        assert node.keys() <= {"id", "k", "p", "c"} and node["id"], node
        assert node["k"] in _CONTAINERS or not node.get("c"), node
        assert node["k"] != "el" or node["p"]["tag"] in _TAGS, node
        for child in node.get("c", ()):
            self._judge(child, depth + 1)

    def _set(self, id, props):
        node = self._node(id)
        node["p"] = {name: value for name, value in (node.get("p", {}) | props).items() if value is not None}

    def _text(self, id, how, text):
        node = self._node(id)
        if node["k"] not in TEXT_KINDS:
            raise Rejected(f"{id} is not a text kind")
        self._set(id, {"text": (node.get("p", {}).get("text", "") if how == "append" else "") + text})

    def _move(self, id, parent_id, before):
        node, parent = self._node(id), self._node(parent_id)
        self._place(parent, before)
        if before == id or any(one is parent for one in walk(node)):
            raise Rejected(f"cannot move {id} there")
        self.parents[id]["c"].remove(node)
        parent["c"].insert(self._place(parent, before), node)
        self.parents[id] = parent

    def _del(self, id):
        node = self._node(id)
        self.parents[id]["c"].remove(node)
        for one in walk(node):
            del self.nodes[one["id"]], self.parents[one["id"]]
            self.caret = None if self.caret == one["id"] else self.caret

    def _focus(self, id):
        assert id is None or self._node(id)["k"] in ("input", "editor")
        self.caret = id

    def _reveal(self, id, _where):
        self._node(id)

    _scroll = _reveal


class Tern:
    """The terminal's side, without I/O: `feed` takes output, and answers go to `send`.

    `refuse` is given each op, and may name a reason to reject it. With `acking` off, frames go unanswered.
    """

    def __init__(self, send, profile="0.9.10", **hello):
        self.hello = {"r": "hello", "v": 1, "term": "tern", "ver": profile, "apc": 65536, "credits": 2}
        self.hello |= {"cols": 80, "dark": True} | PROFILES[profile] | hello
        self.send = send
        self.acking = True
        self.refuse = lambda op: None
        self.messages, self.rejected = [], []
        self.blobs, self.sheets = {}, {}
        self.document = self.live = None
        self.sequence = self.acknowledged = 0
        self._held, self._chunks = b"", []

    def sent(self, verb):
        return [body for name, body in self.messages if name == verb]

    def event(self, **fields):
        self.send(f"\x1b_tsp;e;{json.dumps({'sf': self.live} | fields, ensure_ascii=False)}\x1b\\")

    def ack(self):
        self.acknowledged = self.sequence
        self.event(ev="ack", s=self.sequence)

    def feed(self, data):
        """Gives the output that is not Tern's own business."""
        data, rest, at = self._held + data, b"", 0
        for match in _STRING.finditer(data):
            if b"\x1b_" in data[at : match.start()]:
                break
            rest, at = rest + data[at : match.start()], match.end()
            if match[1] is None:
                self.send("\x1b[?62;52;c")
            else:
                self._chunk(wire.split(match[1]))
        unfinished = re.search(rb"\x1b_|\x1b\[?\Z", data[at:])
        cut = at + unfinished.start() if unfinished else len(data)
        self._held = data[cut:]
        return rest + data[at:cut]

    def _chunk(self, message):
        params = dict(message.params)
        assert len(message.body) <= self.hello["apc"] or message.verb == "q"
        assert not self._chunks or (message.verb, params["c"]) == self._chunks[0][:2]
        self._chunks.append((message.verb, params.get("c"), params, message.body))
        if params.get("m") != "1":
            params, body = self._chunks[0][2], b"".join(chunk[3] for chunk in self._chunks)
            self._chunks = []
            body = base64.b64decode(body, validate=True) if message.verb == "b" else json.loads(body)
            self.messages.append((message.verb, body))
            getattr(self, f"_on_{message.verb}")(body, params)

    def _on_q(self, body, _):
        assert body["q"] == "hello" and 1 in body["v"]
        self.send(f"\x1b_tsp;r;{json.dumps(self.hello)}\x1b\\")

    def _on_o(self, body, _):
        assert body.get("mode") != "flow" or "flow" in self.hello["features"]
        self.live, self.document = body["id"], Document(body["id"], self.hello["kinds"])
        self.sequence = self.acknowledged = 0

    def _on_x(self, body, _):
        assert body["id"] == self.live
        self.live = None

    def _on_s(self, body, _):
        assert "styles" in self.hello["features"] and len(body["css"]) <= 256 * 1024
        self.sheets[body["name"]] = body["css"]

    def _on_b(self, data, params):
        assert "blobs" in self.hello["features"]
        if params["mime"] == "image/svg+xml":
            assert SVG_TAGS.issuperset(re.findall(r"<(\w+)", data.decode())) and len(data) <= 256 * 1024
        self.blobs[hashlib.sha256(data).hexdigest()] = (params["mime"], data)

    def _on_f(self, body, _):
        assert body["sf"] == self.live and body["ops"]
        self.sequence = body["s"]
        for at, op in enumerate(body["ops"]):
            try:
                if reason := self.refuse(op):
                    raise Rejected(reason)
                self.document.apply(op)
            except Rejected as error:
                self.rejected.append(str(error))
                self.event(ev="error", s=body["s"], op=at, msg=str(error))
        for node in walk(self.document.root):
            assert node["k"] != "image" or node["p"]["blob"] in self.blobs
        if self.acking:
            self.ack()


class TernPty(Pty):
    """A program on a real pty, with `Tern` at the other end."""

    def __init__(self, *argv, profile="0.9.10", hello=(), env=(), **options):
        self.tern = Tern(self.send, profile, **dict(hello))
        super().__init__(*argv, env={"TERM_PROGRAM": "tern"} | dict(env), **options)

    def take(self, data):
        super().take(self.tern.feed(data))

    def shows(self, text):
        self.until(lambda: self.tern.document and text in self.tern.document.text)

    def press(self, text):
        self.shows(text)
        self._pace.before(CLICK)
        self.tern.event(**click_event(self.tern.document.clickable(text)))
