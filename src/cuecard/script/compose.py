"""From the calls that `describe` returned to nodes, at a cost that follows what has changed.

A script describes its whole card after every event, as plain data: `text("a")` is `{"$": "text", "a":
["a"]}`. Checking and building all of it each time would cost a game its frame rate, so the composer keeps
a `Built` for each call of the last tree, and tries three ways in turn:

1. The call's JSON is the same as before: its node is used again, with all that is below it.
2. Only texts and leaves inside it differ: the old node is *amended*, and nothing is checked again.
3. Otherwise it is built anew, and its children each try the same three ways.

So when `col([text("Score 4"), board])` follows `col([text("Score 3"), board])`, the column is amended, one
text is made, and the board is the very same object, which the reconciler skips.

The invariant: the result equals what a fresh composer would make of the same calls. It depends on nothing
else, since what the person has entered is drawn by the fields' views.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from orjson import dumps

from cuecard.catalog.script_controls import MARK, Wire, as_field, is_control
from cuecard.language.limits import NESTING, NODES
from cuecard.language.problems import ERROR, WARNING, Problem
from cuecard.language.terms import Action, Element
from cuecard.nodes import Copy, Node, Props
from cuecard.nodes.text import plain
from cuecard.script import components
from cuecard.script.builders import BUILDERS, Builder
from cuecard.script.built import NOTHING, Built, compact
from cuecard.script.typecheck import NoEffect, as_text, described, is_call
from cuecard.script.unknown_kinds import no_such_kind

if TYPE_CHECKING:
    from cuecard.nodes.sanitise.cascade import Styled

TOO_DEEP = f"its tree is nested past the limit of {NESTING}"
_PROBLEM_LIMIT = 20
_TEXT_AT = {
    **dict.fromkeys(("text", "badge", "md", "code", "ansi", "math", "notice"), 0),
    "button": 1,
    "el": 1,
}
"""For the builders that pass a string on as their `text`, and read nothing into it: its place in a call."""
_FORM_LIMIT = 5000
_OF_A_NODE = {"k", "p", "c", "key", "id"}


class TooLargeError(Exception):
    """The tree is past a limit, which the message names."""


class Composer:
    """The pass that turns one version of a script's trees into blocks, and gathers their faults."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.css = ""
        """The card's sheet, sanitised."""
        self._styled: Styled | None = None
        self._last = NOTHING
        self._forms: dict[object, Node] = {}
        """Leaves by all of their call but the text."""
        self._line = 0
        self._left = 0

    def restyle(self, text: str) -> None:
        self.css, self._styled = "", None
        if text:
            from cuecard.nodes.sanitise.cascade import cascade
            from cuecard.nodes.sanitise.css import read_sheet, scoped_css

            sheet = read_sheet(text)
            self.css, self._styled, self._line = scoped_css(text, ""), cascade(sheet), 0
            for dropped in sheet.dropped:
                self.report("css", f"ui.css: {dropped}.")

    def compose(self, tree: Any) -> tuple[list[Any], list[Element]]:
        """The card's top blocks, and its fields. Raises `TooLargeError`."""
        top = Built().as_parent()
        self._left, self._line = NODES, 0
        blocks = self._children(tree if type(tree) is list else [tree], top, self._last, self._styled, 1)
        self._last = top
        return blocks, list(top.fields)

    def report(self, code: str, message: str, severity: str = ERROR) -> None:
        if len(self.problems) < _PROBLEM_LIMIT and all(one.message != message for one in self.problems):
            self.problems.append(Problem(severity, code, None, self._line, 1, message))

    def _children(
        self,
        calls: list[Any],
        parent: Built,
        old: Built,
        styled: Styled | None,
        depth: int,
        path: Any = None,
    ) -> list[Any]:
        """A child that draws nothing keeps its slot, so that those after it keep their ids."""
        if depth > NESTING:
            raise TooLargeError(TOO_DEEP)
        blocks: list[Any] = []
        known, by_text, by_place = old.by_text, parent.by_text, parent.by_place
        for index, call in enumerate(calls):
            place = index if path is None else (path, index)
            if type(call) is not dict:
                if type(call) is list:
                    blocks.append(self._children(call, parent, old, styled, depth + 1, place))
                    continue
                if _is_blank(call):
                    blocks.append(None)
                    continue
            text = compact(dumps(call))
            built = known.get(text) or by_text.get(text)
            if built and built.text == text and built.styled is styled:
                self._left -= built.count
            else:
                self._left -= 1
                built = self._build(call, place, old, styled, depth)
                built.text = text
            if self._left < 0:
                raise TooLargeError(f"its tree is past the limit of {NODES:,} nodes")
            by_text[text] = by_place[built.name or place] = built
            parent.count += built.count
            if built.fields:
                parent.fields = parent.fields or []
                parent.fields += built.fields
            blocks.append(built.block)
        return blocks

    def _build(
        self,
        call: Any,
        place: object,
        siblings: Built,
        styled: Styled | None,
        depth: int,
        part: bool = False,
    ) -> Built:
        name, args = _read(call)
        # Text, spans and `n(…)` have their arguments rewritten, so no place in them can be reused.
        written = type(call) is dict and call.get("a") is args
        at, form = _TEXT_AT.get(name, len(args)), None
        if written and at < len(args) and type(args[at]) is str and type(args[0]) is str:
            form = (name, styled, _rest(args, at))
            if like := self._forms.get(form):
                built = Built(styled)
                built.block, built.name = _with_text(like, args[at]), like.key
                built.builder, built.at, built.rest = name, at, form[2]
                return built
        elif written and (box := self._same_box(call, place, siblings, styled, depth)):
            return box
        built = Built(styled)
        outer_line = self._line
        if type(call) is dict and type(call.get("at")) is int:
            self._line = call["at"]
        if type(call) is dict and "k" in call and (stray := [*call.keys() - _OF_A_NODE]):
            self.report("wrong-prop", f"{name[:40]}: a node has no {min(stray)[:40]}. Its props go in p.")
        if name in BUILDERS:
            self._node(BUILDERS[name], args, built, place, siblings, depth)
            if form and _is_only_text(built.block, args[at]):
                if len(self._forms) > _FORM_LIMIT:
                    self._forms.clear()
                self._forms[form] = _with_text(built.block, "")
                built.builder, built.at, built.rest = name, at, form[2]
            elif not written:
                built.builder = None
        elif name in components.PARTS and not part:
            self.report("wrong-child", components.misplaced(name))
        elif name in components.COMPONENTS:
            self._element(name, args, built.as_parent(), siblings.by_place.get(place, NOTHING), depth)
        elif name == "?" or name in components.ACTIONS:
            self.report("wrong-child", f"{described(call)} cannot be drawn. A child is a node or text.")
        else:
            self.report("unknown-kind", no_such_kind(name))
        self._line = outer_line
        return built

    def _same_box(
        self, call: Props, place: object, siblings: Built, styled: Styled | None, depth: int
    ) -> Built | None:
        """What stood at this key or place before, amended."""
        last = call["a"][-1] if call["a"] else None
        key = last.get("key") if type(last) is dict else None
        old = siblings.by_place.get(place if key is None else as_text(key), NOTHING)
        if old.styled is styled and self._amend(old, call, depth):
            self._left -= old.count - 1
            return old
        return None

    def _amend(self, built: Built, call: Any, depth: int) -> bool:
        """Make `built` stand for this call, if only texts and leaves have changed, as after most events."""
        old, inner = built.block, call
        if built.builder:
            try:
                args = call["a"].copy()
                inner = args.pop(built.at)
                if call["$"] != built.builder or dumps(args) != built.rest:
                    return False
            except (TypeError, AttributeError, LookupError):
                return False
            if not (blocks := old.children):
                if type(inner) is not str:
                    return False
                built.block = _with_text(old, inner)
                return True
        elif built.builder is None:
            return False
        else:
            blocks = old
        before = built.texts
        if type(inner) is not list or len(inner) != len(before):
            return False
        texts, blocks, slots = before.copy(), blocks.copy(), built.slots
        for index, text in enumerate(map(dumps, inner)):
            if text == before[index]:
                continue
            child, texts[index] = slots[index], compact(text)
            if child is None or not self._amend(child, inner[index], depth + 1):
                child = child and self._other_leaf(child, inner[index], depth + 1)
                if child is None:
                    return False
                slots[index] = child
            child.text, blocks[index] = texts[index], child.block
        built.texts = texts
        built.block = blocks if inner is call else Node(old.kind, old.props, blocks, old.key)
        return True

    def _other_leaf(self, old: Built, call: Any, depth: int) -> Built | None:
        """What a call becomes, if it can stand where `old` did without its parent's totals changing."""
        if old.builder == "" or not old.is_leaf() or type(call) is list or _is_blank(call):
            return None
        left = self._left
        built = self._build(call, None, NOTHING, old.styled, depth)
        self._left = left
        return built if built.is_leaf() else None

    def _node(
        self, builder: Builder, args: list[Any], built: Built, place: object, siblings: Built, depth: int
    ) -> None:
        parts = builder.bind(args)
        node = built.block = builder.make(parts)
        props = node.props
        name = built.name = node.key = parts.key
        act = props.pop("actions").get("click") if "actions" in props else None
        is_field = name is not None and is_control(node)
        if act == "copy" and node.kind != "button" and ("text" in props or "spans" in props):
            # In TSP the terminal itself takes this one.
            props["action"] = Action([Copy(plain(props.get("spans") or props.get("text")))])
        elif act and not is_field:
            props["action"] = Wire(name or act.partition("=")[0], act)
        elif act:
            parts.notes.append(NoEffect("actions has no effect on a control, which has events of its own."))
        elif not is_field and is_control(node) and node.kind not in ("list", "table"):
            parts.notes.append("a control needs a key as its first argument, or its events go nowhere.")
        if builder.container:
            styled = built.styled
            if styled and node.kind == "el":
                styled = _lay_out(node, styled)
            if node.children:
                old = siblings.by_place.get(name or place, NOTHING)
                calls = parts.children
                node.children = self._children(calls, built.as_parent(), old, styled, depth + 1)
                at = next((at for at, arg in enumerate(args) if arg is calls), None)
                # An `el` takes an only child that is a string as its own text.
                if at is not None and not is_field and (node.kind != "el" or len(calls) > 1):
                    built.builder, built.at, built.rest = builder.name, at, _rest(args, at)
                    built.remember(calls, node.children, built.by_text)
        if is_field and name is not None:
            built.block, field = as_field(node, name)
            built.fields = [field, *built.fields]
        elif parts.fields:
            built.fields = parts.fields
        for note in parts.notes:
            code, severity = ("no-effect", WARNING) if type(note) is NoEffect else ("wrong-prop", ERROR)
            self.report(code, f"{builder.name}: {note}", severity)

    def _element(self, name: str, args: list[Any], built: Built, old: Built, depth: int) -> None:
        def argument(value: Any, path: Any, depth: int) -> Any:
            if not isinstance(value, list | dict):
                return float(value) if type(value) is int else value
            if depth > NESTING:
                raise TooLargeError(TOO_DEEP)
            if isinstance(value, list):
                return [argument(item, (path, index), depth + 1) for index, item in enumerate(value)]
            if not is_call(value):
                return {field: argument(item, (path, field), depth + 1) for field, item in value.items()}
            if value["$"] in components.ACTIONS:
                return components.action(value["$"], value["a"])
            if value["$"] in components.PARTS:
                return self._build(value, path, NOTHING, built.styled, depth, part=True).block
            before = len(built.fields)
            [block] = self._children([value], built, old, built.styled, depth, path)
            return components.as_block(block, [f for f in built.fields[before:] if f.args["name"][0] != MARK])

        element, notes = components.element(name, [argument(arg, at, depth) for at, arg in enumerate(args)])
        for note in notes:
            self.report(note.code, note.message, note.severity)
        built.block = element
        if element.spec.binding and "name" in element.args and not element.lacking:
            built.fields = [element, *built.fields]


def _is_only_text(node: Node, text: str) -> bool:
    """Whether the same call with other text would give this node with that text."""
    return (
        node.props.get("text") is text and not node.children and type(node.props.get("action")) is not Action
    )


def _with_text(node: Node, text: str) -> Node:
    return Node(node.kind, {**node.props, "text": text}, (), node.key)


def _rest(args: list[Any], at: int) -> bytes:
    return compact(dumps(args[:at] + args[at + 1 :]))


def _is_blank(call: Any) -> bool:
    return call is None or type(call) is bool or call == ""


def _read(call: Any) -> tuple[str, list[Any]]:
    """The builder that a child stands for, and its arguments. Text, spans and TSP's nodes count too."""
    if type(call) is not dict:
        return "text", [as_text(call)]
    name, args = call.get("$"), call.get("a")
    if type(name) is not str or type(args) is not list:
        name = "n" if "k" in call else "span" if "t" in call else "?"
        args = [call.get("k"), call.get("p"), call.get("c"), call.get("key", call.get("id"))]
    if name == "span":
        return "text", [[call]]
    if name != "n":
        return name, args
    kind, props, children, key = [*args, None, None, None, None][:4]
    if type(props) is list:
        props, children, key = None, props, children
    elif props is not None and (type(props) is not dict or is_call(props)):
        # As in `n("badge", "new")`: the builder takes it as it would by position, or says that it cannot.
        props, children = None, [props, children] if children else props
    props = dict(props or {})
    if key is not None:
        props["key"] = key
    return "media" if kind == "image" else as_text(kind), [props, children] if children else [props]


def _lay_out(node: Node, parent: Styled) -> Styled:
    from cuecard.script.styles import layout_of

    props = node.props
    styled = parent.child(props["tag"], {**props.get("attrs", {}), "class": props.get("class", "")})
    if layout := layout_of(tuple(styled.style.items())):
        props["layout"] = layout
    return styled
