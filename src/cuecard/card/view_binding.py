"""Gives mounted nodes their behaviour: a view for each kind that has one, and a button for each action."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuecard.card.answers import Draft
from cuecard.card.mounted import Mounted
from cuecard.card.view import Reader
from cuecard.card.views import VIEWS, view_for
from cuecard.contained import contained
from cuecard.language.problems import suggest
from cuecard.language.terms import Element
from cuecard.nodes import Effect, Node, Props, node
from cuecard.nodes.kinds import KINDS
from cuecard.nodes.phase import Phase

if TYPE_CHECKING:
    from cuecard.card.base import BaseCard

_DEFAULT_PAGE = 20
_LARGEST_PAGE = 500


class UnknownKindError(ValueError):
    """A component returned a node that neither a view nor a renderer knows."""


class ViewBinding:
    """The views and buttons of one drawing of a card. In a `static` one, nobody can operate them."""

    def __init__(self, card: BaseCard, static: bool = False) -> None:
        self._card = card
        self.static = static
        self.page = _DEFAULT_PAGE
        self.faults: dict[Mounted, tuple[Element | None, str, str]] = {}
        """What only drawing can find, as (element, code, message)."""
        self.buttons: dict[Mounted, None] = {}
        self._followers: dict[object, dict[Mounted, None]] = {}
        """The views to draw again when a field, the page size, the reader or the messages change."""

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
                mounted.view = view_for(source.kind)(BoundPlace(self._card, self, mounted))
            shown = mounted.view.draw(source)
        mounted.action = shown.props.get("action")
        if mounted.action is None:
            self.buttons.pop(mounted, None)
            return shown
        self.buttons[mounted] = None
        props = {name: value for name, value in shown.props.items() if name != "action"}
        return Node(shown.kind, props | self._card.button_props(mounted), shown.children)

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
                    del self._followers[topic][mounted]
            mounted.source = mounted.view = mounted.action = None

    def report(self, mounted: Mounted, code: str, message: str) -> None:
        self.faults[mounted] = (mounted.element(), code, message)

    def follow(self, mounted: Mounted, topic: object) -> None:
        self._followers.setdefault(topic, {})[mounted] = None

    def wake(self, topic: object) -> None:
        """Have the views that follow a topic drawn again."""
        for mounted in self._followers.get(topic, ()):
            mounted.changed()

    def wake_all(self) -> None:
        for topic in self._followers:
            self.wake(topic)

    def wake_buttons(self) -> None:
        for button in self.buttons:
            button.changed()

    def resize(self, rows: int) -> None:
        if (page := min(max(rows, 1), _LARGEST_PAGE)) != self.page:
            self.page = page
            self.wake(PAGE)


class BoundPlace:
    """The `Place` of one mounted view: it passes requests to the card, and notes what the view has read."""

    def __init__(self, card: BaseCard, views: ViewBinding, mounted: Mounted) -> None:
        self._card = card
        self._views = views
        self._mounted = mounted
        self._memory_key = f"{mounted.source.kind if mounted.source else ''}:{mounted.id}"
        self.topics: set[object] = set()

    def _follow(self, topic: object) -> None:
        if topic not in self.topics:
            self.topics.add(topic)
            self._views.follow(self._mounted, topic)

    @property
    def memory(self) -> dict[str, Any]:
        return self._card.memory_of(self._memory_key)

    @property
    def page(self) -> int:
        self._follow(PAGE)
        return self._views.page

    @property
    def id(self) -> str:
        return self._mounted.id

    @property
    def form(self) -> Node | None:
        return self._mounted.form()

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

    def hold(self, name: str, value: Any, draft: Draft | None = None) -> None:
        self._card.hold(name, value)
        if draft:
            self._card.answers.keep(name, draft)

    def draft(self, name: str) -> Draft | None:
        return self._card.answers.draft(name, self.held(name))

    def fitted(self, name: str, value: Any) -> Any:
        return self._card.fitted(name, value)

    def note(self, name: str) -> str | None:
        self._follow(name)
        return self._card.answers.notes.get(name)

    def is_notable(self, name: str) -> bool:
        if self.form is not None:
            return True
        self._follow(MESSAGES)
        return self._card.is_answer(name)

    def is_note_sent(self, name: str) -> bool:
        return self._card.answers.is_sent(name)

    def annotate(self, name: str, text: str | None) -> None:
        self._card.annotate(name, text)

    def focus_field(self, name: str, key: str = "") -> None:
        self._card.focus_field(name, key)

    def focus(self, *keys: str) -> None:
        self._card.move_focus("/".join((self._mounted.id, *keys)))

    def perform(self, effect: Effect) -> None:
        self._card.perform(effect)

    def emit(self, event: Props) -> None:
        self._card.emit(event)

    def report(self, code: str, message: str) -> None:
        self._views.report(self._mounted, code, message)

    def bound(self, name: str) -> Any:
        self._follow(name)
        return self._card.bound(name)

    def is_set(self, name: str) -> bool:
        return name in self._card.values


PAGE, READER, MESSAGES = object(), object(), object()
