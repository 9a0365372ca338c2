"""A card's nodes as Tern's. Each is drawn again only when it, a node below it, or its focus has changed."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import partial

from cuecard.contained import contained
from cuecard.nodes import Branch
from cuecard.nodes.focus import is_hidden
from cuecard.nodes.text import clean
from cuecard.render.input import Controller
from cuecard.render.tsp import content, controls, paged, pictures
from cuecard.render.tsp.hello import Hello, Wire
from cuecard.render.tsp.parts import Job, on_click, part, tone_of
from cuecard.render.tsp.unstyled import unstyle

_SAME = (
    "rule",
    "spacer",
    "code",
    "badge",
    "kbd",
    "icon",
    "kv",
    "spinner",
    "shimmer",
    "elapsed",
    "rate",
    "effort",
)
_DRAWERS: dict[str, Callable[[Job], Wire | None]] = {
    **dict.fromkeys(_SAME, content.same),
    **dict.fromkeys(("col", "row"), content.stack),
    **dict.fromkeys(("card", "section"), content.fold),
    "grid": content.grid,
    "el": content.element,
    "skeleton": content.skeleton,
    "box": content.box,
    "text": content.paragraph,
    "md": content.markdown,
    "math": content.math,
    "ansi": content.ansi,
    "notice": content.notice,
    "list": content.items,
    "item": content.item,
    "steps": content.steps,
    "stat": content.stat,
    "progress": pictures.progress,
    "meter": pictures.meter,
    "chart": pictures.chart,
    "flow": pictures.flow,
    "mermaid": pictures.mermaid,
    "image": pictures.image,
    "table": paged.table,
    "listing": paged.listing,
    "tabs": controls.tabs,
    "button": controls.button,
    "input": controls.text_field,
    "checkbox": controls.checkbox,
    "select": controls.select,
    "slider": controls.slider,
}
_DEEPEST = 24  # A node takes up to two of Tern's 64 levels, and a leaf a few more.
_MARGIN = 6
OWN_ROLE = "cuecard"
"""The start of the roles that our sheet styles, which a card cannot give its nodes."""


def owner_of(wire_id: str) -> str:
    """The id of the card's node that a wire node is, or is a part of."""
    return wire_id.partition("#")[0].replace("%23", "#").replace("%25", "%")


def _escaped(id: str) -> str:
    return id.replace("%", "%25").replace("#", "%23")


def name(node: Wire, id: str, kinds: set[str]) -> Wire:
    """Give a node that id and its parts ids below it, and gather their kinds. Drawn children have theirs."""
    node.pop("part", None)
    node["id"] = id
    kinds.add(node["k"])
    taken: set[str] = set()
    for at, child in enumerate(node.get("c", ())):
        if "id" not in child:
            key = _escaped(child.get("part", str(at)))
            name(child, f"{id}#{key}%_{at}" if key in taken else f"{id}#{key}", kinds)
            taken.add(key)
    return node


class Composer:
    """The maker of Tern's nodes for one viewer, which keeps those that have not changed."""

    def __init__(self, controller: Controller, hello: Hello) -> None:
        self.hello = hello
        self.pictures: dict[str, dict[str, tuple[str, bytes]]] = {}
        """For each node that has any: its blobs' types and bytes, by their ids."""
        self.unfinished: list[Branch] | None = []
        """The nodes that wait for something to be drawn. `None` has drawing wait for it instead."""
        self._controller = controller
        self._key = object()
        self._focus: Branch | None = None
        self._focus_state: object = None
        self._phase: object = None
        self._renewals: dict[str, int] = {}

    def greet(self, hello: Hello) -> None:
        """Draw everything anew for another theme or width."""
        self.hello = hello
        for branch in self._controller.tree.root.walk():
            branch.cache.pop(self._key, None)

    def renew(self, branch: Branch) -> None:
        """Give a node new ids, so that Tern drops a value that the person set and the card refused."""
        self._renewals[branch.id] = self._renewals.get(branch.id, 0) + 1
        self._forget(branch)

    def drawn(self, branch: Branch | None) -> Wire | None:
        """What `body` last gave for a node, unless it lies inside one that was drawn as lines."""
        return None if branch is None else branch.cache.get(self._key)

    def _wire_id(self, id: str) -> str:
        renewals = self._renewals.get(id)
        return _escaped(id) + (f"#v{renewals}" if renewals else "")

    def body(self) -> list[Wire]:
        controller = self._controller
        if (phase := controller.tree.root.props.get("phase")) != self._phase:
            self._phase = phase
            for branch in controller.tree.root.walk():
                if branch.kind == "md":  # It is drawn more roughly while it arrives.
                    self._forget(branch)
        while self.unfinished:
            self._forget(self.unfinished.pop())
        focus = None if controller.asking else controller.control
        state = (focus, *(self._state_of(focus) if focus else ()))
        if state != self._focus_state:
            self._forget(self._focus)
            self._forget(focus)
            self._focus, self._focus_state = focus, state
        children = self._children(controller.tree.root, 0)
        for id in [id for id in self.pictures if id not in controller.tree.by_id]:
            del self.pictures[id]
        return children

    def _state_of(self, focus: Branch) -> tuple[object, ...]:
        controller = self._controller
        if focus.kind == "input":
            editor = controller.editor(focus)
            return editor.text, editor.caret
        if focus.kind == "select":
            return controller.highlight(focus), controller.is_open(focus)
        return (controller.digits(focus),)

    def _forget(self, branch: Branch | None) -> None:
        while branch is not None:
            branch.cache.pop(self._key, None)
            branch = branch.parent

    def _children(self, parent: Branch, depth: int) -> list[Wire]:
        key = self._key
        drawn = [child.cache.get(key) or self._draw(child, depth + 1) for child in parent.children]
        return [node for node in drawn if node is not None]

    def _draw(self, branch: Branch, depth: int) -> Wire | None:
        if branch.kind not in _DRAWERS or is_hidden(branch):
            return None
        self.pictures.pop(branch.id, None)

        def keep(mime: str, data: bytes) -> str:
            digest = hashlib.sha256(data).hexdigest()
            self.pictures.setdefault(branch.id, {})[digest] = mime, data
            return digest

        focused, id = branch is self._focus, self._wire_id(branch.id)
        job = Job(
            branch,
            branch.props,
            self.hello,
            self._controller,
            focused,
            lambda: self._children(branch, depth),
            keep,
            None if self.unfinished is None else partial(self.unfinished.append, branch),
        )
        kinds: set[str] = set()
        try:
            node = _DRAWERS[branch.kind](job) if depth <= _DEEPEST else None
            if node and "styles" not in self.hello.features:
                unstyle(node)
            node = node and name(node, id, kinds)
        except Exception as error:
            contained(error, f"drawing a {branch.kind} for Tern")
            node = None  # A fault stays in its node, which gets the terminal's drawing or its notice.
        if node is None or not kinds <= self.hello.kinds:
            self.pictures.pop(branch.id, None)
            for inner in branch.walk():
                inner.cache.pop(self._key, None)
            node = name(self._as_lines(branch), id, kinds)
        if common := _common(branch, focused):
            node["p"] = node.get("p", {}) | common
        branch.cache[self._key] = node
        return node

    def _as_lines(self, branch: Branch) -> Wire:
        """What a plain terminal would show, for all that this Tern has no way to draw."""
        from cuecard.nodes import Tree
        from cuecard.render.terminal import Painter, Theme, ViewState, to_ansi

        tree, theme = Tree(branch.to_node()), Theme("dark" if self.hello.dark else "light")
        state = ViewState(focus=self._focus.id if self._focus else None)
        lines = Painter(tree, theme).draw(tree.root, max(20, self.hello.cols - _MARGIN), state).rows()
        if "ansi" in self.hello.kinds:
            return part("ansi", text="\n".join(to_ansi(lines, theme)))
        return part("text", spans=[{"t": "\n".join(line.text for line in lines), "s": "mono"}], wrap="none")


def _common(branch: Branch, focused: bool) -> dict[str, object]:
    props = branch.props
    common: dict[str, object] = {
        name: clean(props[name]) for name in ("title", "aria", "role") if props.get(name)
    }
    if str(common.get("role", "")).startswith(OWN_ROLE):
        del common["role"]
    if tone := tone_of(props):
        common["tone"] = tone
    if props.get("grow"):
        common["grow"] = min(1000, max(0, float(props["grow"])))
    if props.get("pressable") and not props.get("disabled"):
        common["actions"] = on_click(("press", None))
    if focused:
        common["mark"] = "pick"
    return common
