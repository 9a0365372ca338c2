"""What all views of many rows share: a window on them, its keys, and a one-line prompt.

Only events write to a view's memory. Drawing brings what it finds there within bounds, so the same
data and memory always give the same picture.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from cuecard.card.view import Place, View
from cuecard.nodes import Copy, Event, Node, Open, Props, node
from cuecard.nodes.kinds import COMMON_PROPS
from cuecard.nodes.text import Span

Row = dict[str, Any]
Hints = list[list[str]]
T = TypeVar("T")

_FEWEST_ROWS = 3
_PROMPT_ROWS = 2
# Nobody can scroll a static drawing, so its page holds every row.
_ALL_ROWS = 10**9


class Kept(Generic[T]):
    """A result that is worked out again only when an input changes. Lists and records count by identity."""

    def __init__(self) -> None:
        self._inputs: tuple[object, ...] | None = None
        self._result: T

    def get(self, make: Callable[[], T], *inputs: object) -> T:
        if self._inputs is None or not all(map(_is_same, inputs, self._inputs)):
            self.put(make(), *inputs)
        return self._result

    def put(self, result: T, *inputs: object) -> None:
        self._result, self._inputs = result, inputs


def _is_same(new: object, old: object) -> bool:
    return new is old or (not isinstance(new, list | dict) and type(new) is type(old) and new == old)


class Key(NamedTuple):
    """A key that works now: its `names` parted by spaces, of which the first is shown, and what it does."""

    names: str
    does: str
    act: Callable[[], object]


class Window(NamedTuple):
    """The rows in view, and the cursor.

    A `scrolling` one is what a viewer with a scroll bar asks for. It needs exactly those rows, with all
    their columns, however much room they take, and its cursor may lie outside it.
    """

    top: int
    cursor: int
    size: int
    total: int
    scrolling: bool = False

    @property
    def positions(self) -> range:
        return range(self.top, min(self.top + self.size, self.total))

    def at(self, cursor: int, top: int | None = None) -> Window:
        """With the cursor there, scrolled no further than it takes to show it."""
        cursor = max(0, min(cursor, self.total - 1))
        top = min(self.top if top is None else top, cursor, self.total - self.size)
        return Window(max(0, top, cursor - self.size + 1), cursor, self.size, self.total)

    def scrolled(self, rows: int) -> Window:
        top = max(0, min(self.top + rows, self.total - self.size))
        return self.at(max(top, min(self.cursor, top + self.size - 1)), top)

    def after(self, key: str) -> Window | None:
        """`None` for a key that is no movement."""
        match key:
            case "down" | "j":
                return self.at(self.cursor + 1)
            case "up" | "k":
                return self.at(self.cursor - 1)
            case "pagedown":
                return self.at(self.cursor + self.size, self.top + self.size)
            case "pageup":
                return self.at(self.cursor - self.size, self.top - self.size)
            case "home" | "g":
                return self.at(0)
            case "end" | "G":
                return self.at(self.total)
        return None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class PagedView(View):
    """Many rows, shown a page at a time.

    Draws a column of the page, keyed `rows`, the prompt while it is open, and whatever `below` adds.
    """

    kind = "table"
    subjects: tuple[str, ...] = ()
    """The props that hold its data. In a preview that has none of them, the data is yet to arrive."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.props: Props = {}
        self._scrolled = Kept[Props]()
        self._asked_for: deque[range] = deque(maxlen=4)

    # What a view defines

    def prepare(self) -> int:
        """Get ready for `self.props`, and say how many rows there are."""
        raise NotImplementedError

    def page(self, window: Window) -> Props:
        """The page's own props, with `focusable` if it has any use for keys."""
        raise NotImplementedError

    def position_of(self, id: str, window: Window) -> int | None:
        """Unless a view has ids of its own, a row's is its position."""
        return int(id) if id.isdecimal() and len(id) < 12 and int(id) < window.total else None

    def bindings(self, window: Window) -> list[Key]:
        """The keys that work now, the most useful first. Each is hinted, and acts before `on_key`."""
        return []

    def hints(self, window: Window) -> Hints:
        """Those of the keys that `on_key` takes."""
        return []

    def outline(self, window: Window) -> list[Row]:
        """The files or headings, for a viewer that has room beside the rows."""
        return []

    def notes(self, window: Window) -> list[Span]:
        """The parts of the status line."""
        return []

    def below(self, window: Window) -> list[Node]:
        return []

    def prompt(self) -> Props:
        raise NotImplementedError

    def on_prompt(self, text: str | None, window: Window) -> None:
        """The prompt's text has changed, or with `None`, the prompt was given up."""
        raise NotImplementedError

    def on_prompt_closed(self) -> None:
        """The prompt has gone, by Enter or Esc, or because the rows were used."""

    def on_key(self, key: str, window: Window) -> None:
        if moved := window.after(key):
            self.move(moved)

    def on_click(self, type: str, value: Any, window: Window) -> None:
        """An event other than a key or a scroll. If it names a row, the cursor is already there."""

    def room(self) -> int:
        if self.place.static:
            return _ALL_ROWS
        return max(_FEWEST_ROWS, self.place.page - (_PROMPT_ROWS if self.is_prompting else 0))

    # The machinery

    @property
    def is_prompting(self) -> bool:
        return "prompt" in self.place.memory and not self.place.static

    def window(self) -> Window:
        total, memory = self.prepare(), self.place.memory
        return Window(memory.get("top", 0), 0, self.room(), total).at(memory.get("cursor", 0))

    def move(self, window: Window) -> None:
        self.place.memory.update(top=window.top, cursor=window.cursor)

    def in_view(self, window: Window) -> Iterator[int]:
        """The positions that a click may be on: the page's, and those that scrolling viewers last had."""
        return (at for at in chain(window.positions, *self._asked_for) if at < window.total)

    def copy(self, text: str) -> None:
        """The status line says what it was, since the screen may have shown only its start."""
        self.place.perform(Copy(text))
        first, lines = shortened(text.partition("\n")[0].replace("\t", " "), 40), text.count("\n") + 1
        more = f", {lines:,} lines" if lines > 1 else f", {len(text):,} characters" * (len(text) > 40)
        self.place.memory["copied"] = f"Copied “{first}”{more}" if text else "Nothing to copy"

    def open_prompt(self, about: Any = True) -> None:
        self.place.memory["prompt"] = about
        self.place.focus("prompt")

    def open_file(self, place: str) -> None:
        """Never an address: the data could hold any, and a key shows no message before it acts."""
        reader = self.place.reader
        if found := reader and reader.locate(place):
            self.place.perform(Open(found))
        else:
            self.place.memory["refusal"] = f"{shortened(place, 40)} is no file that this card may open"

    def draw(self, source: Node) -> Node:
        self.props, self._scrolled = source.props, Kept()
        if self.subjects and self.props.keys().isdisjoint(self.subjects) and self.place.reader is None:
            return Node("skeleton", {})
        window = self.window()
        props = {"offset": window.top, "total": window.total, **self.page(window)}
        if self.place.static or not props.get("focusable"):
            props |= dict.fromkeys(("focusable", "escapable", "cursor", "column", "sortable"))
        else:
            bound = [[key.names.split()[0], key.does] for key in self.bindings(window)]
            props["hints"] = bound + self.hints(window)
        if status := self._status(window):
            props["status"] = status
        children = [node(self.kind, key="rows", **props)]
        if self.is_prompting:
            children.append(node("input", key="prompt", submits=True, escapable=True, **self.prompt()))
        outer = {name: self.props[name] for name in COMMON_PROPS.keys() & self.props.keys()}
        return Node("col", outer, children + self.below(window))

    def _status(self, window: Window) -> list[Span]:
        refusal = self.place.memory.get("refusal")
        notes = [{"t": refusal, "s": "warning"}] if refusal else self.notes(window)
        if copied := self.place.memory.get("copied"):
            notes = [{"t": copied, "s": "success"}]
        return [span for note in notes for span in ({"t": " · "}, note)][1:]

    def rows(self, source: Node, key: str, start: int, count: int) -> Props | None:
        if key != "rows":
            return None
        self.props = source.props
        return self._scrolled.get(lambda: self._scrolled_to(start, count), start, count)

    def _scrolled_to(self, start: int, count: int) -> Props:
        own = self.window()
        window = Window(max(0, min(start, own.total - count)), own.cursor, count, own.total, scrolling=True)
        self._asked_for.appendleft(window.positions)
        props = {"offset": window.top, "shown": len(window.positions), **self.page(window)}
        for name in ("focusable", "escapable", "cursor"):
            props.pop(name, None)
        props["status"] = self._status(own._replace(scrolling=True))
        return props | {"share": min(1.0, self.room() / self.place.page), "outline": self.outline(own)}

    def handle(self, source: Node, key: str, event: Event) -> None:
        self.props = source.props
        window = self.window()
        _, type, value = event
        self.place.memory.pop("refusal", None)
        self.place.memory.pop("copied", None)
        if key == "prompt":
            self._prompted(type, value, window)
        elif type == "scroll" and isinstance(value, int | float) and abs(value) < 1e12:
            self.on_scroll(key, int(value), window)
        elif key != "rows":
            return
        elif type == "key" and isinstance(value, str):
            self._close_prompt()
            if bound := next((one for one in self.bindings(window) if value in one.names.split()), None):
                bound.act()
            else:
                self.on_key(value, window)
        elif type in ("sort", "column"):
            self.on_click(type, value, window)
        elif isinstance(value, str) and (position := self.position_of(value, window)) is not None:
            self._close_prompt()
            self.move(window := window.at(position))
            self.on_click(type, value, window)

    def on_scroll(self, key: str, rows: int, window: Window) -> None:
        self.move(window.scrolled(rows))

    def _close_prompt(self) -> None:
        if self.place.memory.pop("prompt", None) is not None:
            self.on_prompt_closed()

    def _prompted(self, type: str, value: Any, window: Window) -> None:
        is_text = type in ("change", "send") and isinstance(value, str)
        if not self.is_prompting or not (is_text or type == "cancel"):
            return
        self.on_prompt(value if is_text else None, window)
        if type != "change":
            self._close_prompt()
            self.place.focus("rows")


class FilteredView(PagedView):
    """Rows that `/` narrows as the filter is typed. Enter keeps it, and Esc clears it."""

    @property
    def query(self) -> str:
        return str(self.place.memory.get("filter", "")).strip()

    def prompt(self) -> Props:
        return {
            "aria": "Filter",
            "text": self.place.memory.get("filter", ""),
            "placeholder": "Filter by any text",
        }

    def on_prompt(self, text: str | None, window: Window) -> None:
        memory = self.place.memory
        if (text or "") != memory.get("filter", ""):
            memory["filter"] = text or ""
            memory.pop("top", None)
            memory.pop("cursor", None)

    def filter_keys(self) -> list[Key]:
        clear = Key("esc escape", "clear filter", lambda: self.on_prompt(None, self.window()))
        return [Key("/", "filter", self.open_prompt), *[clear] * bool(self.query)]

    def filter_notes(self, found: int, among: int | None = None) -> list[Span]:
        if not self.query:
            return []
        matches = counted(found, "line") if among is None else f"{found:,} of {among:,}"
        return [{"t": f"/{shortened(self.query, 30)}: {matches}", "s": "accent"}]
