"""The seam for behaviour: a view turns a node with all its data into what is visible, and takes its events.

A component returns a node of a kind that has a view, such as a table with every row. The view keeps
what the person did to it (sort, page, fold), draws primitives, and is drawn again after each of its
events, when its node changes, and when a field that it has read changes. So every surface behaves alike.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from cuecard.card.answers import Draft
from cuecard.language.terms import Element
from cuecard.nodes import Effect, Event, Node, Props

if TYPE_CHECKING:
    from pathlib import PurePath

Wanted = Callable[[Element], bool]


class Loaded(Protocol):
    """A source as it stands. `sources/reading.py` says what each part is."""

    @property
    def value(self) -> Any: ...
    @property
    def shown(self) -> Any: ...
    @property
    def whole(self) -> bool: ...
    @property
    def pending(self) -> bool: ...
    @property
    def progress(self) -> str | None: ...
    @property
    def private(self) -> bool: ...
    @property
    def size(self) -> int:
        """Bytes read, which is what the card's evaluation budget grows by."""

    @property
    def shape(self) -> str:
        """What the model is told of it, such as `120 records: name, ms`."""

    @property
    def error(self) -> str | None: ...
    @property
    def remarks(self) -> list[str]: ...


class Comparison(Protocol):
    """A `gitDiff`, as far as verdicts can act on it."""

    def refusal(self, verb: str, hunks: list[dict[str, Any]]) -> str | None:
        """Why `stage` or `revert` cannot act on these hunks. Reads nothing."""

    def carry_out(self, actions: Mapping[str, list[dict[str, Any]]]) -> str | None:
        """Act on the hunks of each verb, all or nothing. Gives what to tell the person if that failed."""


class Reader(Protocol):
    """A card's way to files, under the path rule. `function` is `read`, `gitDiff` or `picture`."""

    @property
    def folder(self) -> PurePath:
        """The working folder, from which paths count."""

    def load(self, function: str, args: Mapping[str, Any]) -> Loaded:
        """The source, from its snapshot if it has one."""

    def begin(self, function: str, args: Mapping[str, Any], for_formulas: bool) -> Loaded:
        """As `load`, but it may be pending. With `for_formulas`, its plain value is made as it is read."""

    def query(
        self,
        args: Mapping[str, Any],
        tables: Mapping[tuple[str, ...], list[Any]],
        values: Mapping[str, Any],
        for_formulas: bool,
    ) -> Loaded:
        """Run `sql` on these tables, by the parts of their names. It may be pending."""

    def poll(self, function: str, args: Mapping[str, Any], known: object = None) -> Loaded | None:
        """What a pending or followed source has become, unless that is `known` or the last given."""

    def wait(self, seconds: float) -> None:
        """Until something that is pending is done."""

    def changed(self, function: str, args: Mapping[str, Any]) -> list[str]:
        """The files that differ from the snapshot."""

    def forget(self, function: str, args: Mapping[str, Any]) -> None:
        """Drop the snapshot, so that the next `load` reads the file."""

    def origin(self, value: object) -> str | None:
        """The path of the source whose value this very object is."""

    def sides(self, hunk: dict[str, Any]) -> tuple[list[str], list[str]] | None:
        """The old and the new lines of a hunk's whole file, if they can be known."""

    def comparison_of(self, hunks: list[dict[str, Any]]) -> Comparison | None:
        """The `gitDiff` that gave these hunks."""

    def locate(self, place: str) -> str | None:
        """`path` or `path:line` if it may be opened, else `None`."""


class Place(Protocol):
    """What a card does for one view."""

    @property
    def memory(self) -> dict[str, Any]:
        """The view's own plain data. It outlives the node, edits and a restart."""

    @property
    def page(self) -> int:
        """How many rows a page should hold. Reading it has the view drawn again when it changes."""

    @property
    def id(self) -> str:
        """The id of the view's own node."""

    @property
    def form(self) -> Node | None:
        """The source of the form that the view is in."""

    @property
    def static(self) -> bool:
        """True in a drawing that nobody can operate, such as plain text: show all that is reasonable."""

    @property
    def reader(self) -> Reader | None:
        """`None` until the card is live."""

    def held(self, name: str) -> Any:
        """What the field holds: the person's value, else its starting one, else `None`."""

    def bound(self, name: str) -> Any:
        """`$name` as a program reads it, which may be as long as the field's data."""

    def is_set(self, name: str) -> bool:
        """Whether the person has given the field a value."""

    def hold(self, name: str, value: Any, draft: Draft | None = None) -> None:
        """Give the field a new value, which is not changed afterwards, with the text that it was typed as."""

    def draft(self, name: str) -> Draft | None:
        """The text behind the field's value, if that was typed."""

    def fitted(self, name: str, value: Any) -> Any:
        """The nearest value that the other fields of the name take. Raises `ValueError` if there is none."""

    def note(self, name: str) -> str | None:
        """The person's note on the field, if they have opened one."""

    def is_notable(self, name: str) -> bool:
        """Whether the field takes a note: it is in a form, or a message tells of it."""

    def is_note_sent(self, name: str) -> bool:
        """Whether a message has carried the field's note as it stands."""

    def annotate(self, name: str, text: str | None) -> None:
        """Write the field's note, or with `None` close it."""

    def focus_field(self, name: str, key: str = "") -> None:
        """Move the viewer's focus to a field, or to the part of it that has this key."""

    def focus(self, *keys: str) -> None:
        """Move the viewer's focus to the node that these keys lead to, from the view's own."""

    def perform(self, effect: Effect) -> None:
        """Have the host send or open something. An `Open` is dropped unless it passes the path rule."""

    def emit(self, event: Props) -> None:
        """Tell the card's script what the person has just pressed."""

    def report(self, code: str, message: str) -> None:
        """Tell the model of an error that only drawing can find. It stands until the view is drawn again."""


class View:
    """The behaviour of one mounted node. What must outlast the node belongs in `place.memory`."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def draw(self, source: Node) -> Node:
        """The visible form of `source`. Children may be nodes that have views themselves, or blocks."""
        raise NotImplementedError

    def handle(self, source: Node, key: str, event: Event) -> None:
        """Take an event for a node that `draw` made. `key` is that node's key, or empty for the top one."""

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        """The props of the paged node `key` if it showed these rows. Changes nothing."""
        return None

    def reveal(self, source: Node, wanted: Wanted) -> bool:
        """Turn to the hidden part that has a block that is wanted. Returns whether anything changed."""
        return False
