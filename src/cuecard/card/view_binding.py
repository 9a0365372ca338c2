"""Gives the mounted nodes their behaviour: views, buttons, and the limits on what is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuecard.card.mounted import Mounted, Slots
from cuecard.card.phase import Phase
from cuecard.card.reconciler import Reconciler
from cuecard.card.view import Reader
from cuecard.card.views import VIEWS, view_for
from cuecard.card.weight import Weigher
from cuecard.contained import contained
from cuecard.language import limits
from cuecard.language.problems import suggest
from cuecard.nodes import Effect, Node, Props, node
from cuecard.nodes.kinds import KINDS

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_DEFAULT_PAGE = 20
_UNWEIGHED_NODES = 2500


class UnknownKindError(ValueError):
    """A component returned a node that neither a view nor a renderer knows."""


class ViewBinding:
    """`faults` holds what only drawing can find, as (element, code, message), by its node."""

    def __init__(self, card: BaseCard, props: Props, static: bool = False) -> None:
        self.card = card
        self.static = static
        self.page = _DEFAULT_PAGE
        self.faults: dict[object, tuple[object, str, str]] = {}
        self.buttons: dict[Mounted, None] = {}
        self.followers: dict[object, dict[Mounted, None]] = {}
        """The views to draw again when a field, the page size or the reader changes."""
        self.reconciler = Reconciler(self, props)
        self.reconciler.credit = self._heaviest = float(_UNWEIGHED_NODES)

    def bind(self, mounted: Mounted, source: Node) -> Node:
        """What is visible of a node that has a view or an action, or that had one."""
        if mounted.source is not None and mounted.source.kind != source.kind:
            self.unbind(mounted)
        if source.kind and source.kind not in KINDS and source.kind not in VIEWS:
            raise UnknownKindError(
                f"There is no kind of node {source.kind!r}. {suggest(source.kind, KINDS, '')}"
            )
        self.faults.pop(mounted, None)
        mounted.source = shown = source
        if source.kind in VIEWS:
            if mounted.view is None:
                mounted.view = view_for(source.kind)(BoundPlace(self, mounted))
            shown = mounted.view.draw(source)
        mounted.action = shown.props.get("action")
        if mounted.action is None:
            self.buttons.pop(mounted, None)
            return shown
        self.buttons[mounted] = None
        props = {name: value for name, value in shown.props.items() if name != "action"}
        return Node(shown.kind, props | self.card.button_props(mounted), shown.children)

    def failed(self, mounted: Mounted, error: Exception) -> Node:
        element = mounted.element()
        kind = contained(error, f"drawing {element.noun() if element else 'a node'}")
        why = f". {error}" if isinstance(error, UnknownKindError) else f" ({kind}). Check its arguments."
        self.unbind(mounted)
        self.faults[mounted] = (element, "draw-failed", f"This could not be drawn{why}".strip())
        mounted.source = node("notice", tone="error", head="This part could not be drawn.")
        return mounted.source

    def unbind(self, mounted: Mounted) -> None:
        if mounted.source is not None:
            self.faults.pop(mounted, None)
            self.buttons.pop(mounted, None)
            if mounted.view is not None and isinstance(place := mounted.view.place, BoundPlace):
                for topic in place.topics:
                    del self.followers[topic][mounted]
            mounted.source = mounted.view = mounted.action = None

    def wake(self, topic: object) -> None:
        for mounted in self.followers.get(topic, ()):
            mounted.changed()

    def reveal(self, label: str) -> bool:
        """Have the first view that hides a button with this label show it. Returns whether one did."""
        for mounted in self.reconciler.root.walk():
            if mounted.view and mounted.source and mounted.view.reveal(mounted.source, label):
                mounted.changed()
                return True
        return False

    def too_deep(self, slots: Slots) -> None:
        message = (
            f"Blocks may nest {limits.NESTING} deep, and the deeper ones were left out. Flatten the card."
        )
        self.faults["depth"] = (slots.owner and slots.owner.element(), "limit", message)

    def may_be_too_heavy(self) -> bool:
        return bool(self.reconciler.refused) or self._heaviest > limits.NODES

    def weigh(self) -> bool:
        """Refuse what would pass the limits. Returns whether that changes what is refused."""
        reconciler = self.reconciler
        weigher = Weigher(*self.card.allowance())
        items = reconciler.body.items
        weight = weigher.weigh(items)
        blamed = weigher.blame(items)
        reconciler.credit = 2 * min(weight, weigher.most_nodes) + _UNWEIGHED_NODES
        self._heaviest = weight + reconciler.credit
        self.faults.pop("size", None)
        if blamed is not None:
            message = (
                f"A card may draw {limits.NODES:,} nodes and {limits.TEXT_CHARS // 10**6} MB of text. "
                "This part is larger, and was left out. Show less, or use Data."
            )
            self.faults["size"] = (weigher.nearest_element, "limit", message)
        refused = {id(item): item for item in blamed or ()}
        changed = refused.keys() != reconciler.refused.keys()
        reconciler.refused = refused
        return changed


class BoundPlace:
    """The place of one view."""

    def __init__(self, views: ViewBinding, mounted: Mounted) -> None:
        self._views = views
        self._card = views.card
        self._mounted = mounted
        self._memory_key = f"{mounted.source.kind if mounted.source else ''}:{mounted.id}"
        self.topics: set[object] = set()

    def _follow(self, topic: object) -> None:
        if topic not in self.topics:
            self.topics.add(topic)
            self._views.followers.setdefault(topic, {})[self._mounted] = None

    @property
    def memory(self) -> dict[str, Any]:
        return self._card.memory.setdefault(self._memory_key, {})

    @property
    def page(self) -> int:
        self._follow(PAGE)
        return self._views.page

    @property
    def static(self) -> bool:
        return self._views.static

    @property
    def reader(self) -> Reader | None:
        self._follow(READER)
        return self._card.reader if self._card.phase is not Phase.PREVIEW else None

    def held(self, name: str) -> Any:
        self._follow(name)
        return self._card.held(name)

    def hold(self, name: str, value: Any) -> None:
        self._card.hold(name, value)

    def focus(self, *keys: str) -> None:
        self._card.focus = "/".join((self._mounted.id, *keys))

    def perform(self, effect: Effect) -> None:
        self._card.effects.append(effect)

    def report(self, code: str, message: str) -> None:
        self._views.faults[self._mounted] = (self._mounted.element(), code, message)

    def bound(self, name: str) -> Any:
        """`$name` as a program reads it."""
        self._follow(name)
        return self._card.bound(name)

    def is_set(self, name: str) -> bool:
        """Whether the person has given the field a value."""
        return name in self._card.values


PAGE, READER = object(), object()
