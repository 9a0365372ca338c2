"""What makes a tall card fit: a window that follows focus, pinned buttons, and the size of a page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from cuecard.nodes import Branch, Insert, Patch, Props, Replace
from cuecard.nodes.focus import is_hidden

_LOOK_AHEAD = 4  # Rows kept in view below a field, since that is where its result tends to be.
_LAST_BLOCKS = 8
_SMALLEST_PAGE = 4
_USUAL_HUNK = 10  # A file's line, a heading, and a change with three lines on each side.
_FEW_ROWS = 8
_ROUND_A_PAGE = 4  # A paged node's label, heading and status.


class Window:
    """The part of a tall card that is in view: `shown` lines from `start`, out of `total`."""

    def __init__(self) -> None:
        self.start = self.shown = self.total = 0

    @property
    def hidden(self) -> int:
        return max(0, self.total - self.shown)

    def resize(self, shown: int, total: int) -> None:
        self.shown, self.total = shown, total
        self.scroll(0)

    def scroll(self, rows: int) -> None:
        self.start = min(self.hidden, max(0, self.start + rows))

    def shows(self, row: int) -> bool:
        return self.start <= row < self.start + self.shown

    def can_scroll(self, rows: int) -> bool:
        return self.start > 0 if rows < 0 else self.start < self.hidden

    def reveal(self, top: int, bottom: int, row: int, span: int) -> None:
        """Show as much as fits of the lines from `top` to `bottom`, but first the `span` from `row`."""
        in_hand = (row, row + min(span, max(1, self.shown)))
        for first, stop in ((top - 1, bottom + _LOOK_AHEAD), (top, bottom), in_hand):
            if stop - first <= self.shown:
                self.start = min(first, max(self.start, stop - self.shown))
            elif first == top and not first <= self.start <= stop - self.shown:
                self.start = first
        self.scroll(0)

    def key(self, name: str) -> None:
        page = max(1, self.shown - 1)
        rows = {
            "up": -1,
            "down": 1,
            "pageup": -page,
            "pagedown": page,
            "home": -self.total,
            "end": self.total,
        }
        self.scroll(rows.get(name.removeprefix("shift+"), 0))


def new_notice(patches: Sequence[Patch]) -> str | None:
    """The first notice that these patches bring, such as the warning that goes with a last question."""
    arrivals = (patch.node for patch in patches if isinstance(patch, Insert | Replace))
    return next((node.id for arrival in arrivals for node in arrival.walk() if node.kind == "notice"), None)


def last_buttons(root: Branch) -> tuple[list[Branch], bool]:
    """The last run of buttons near the end of the card, and whether it is the card's own last row."""
    found: list[Branch] = []
    at_end = True
    for block in islice(_blocks_backwards(root), _LAST_BLOCKS):
        if block.kind == "button" or (block.kind == "row" and block.props.get("role") == "actions"):
            found.insert(0, block)
        elif found:
            break
        elif block.kind == "row" and {child.kind for child in block.children} - {"text"} == {"button"}:
            return [block], False
        else:
            at_end = False
        if found and block.kind != "button":
            break
    return found, at_end


def _blocks_backwards(parent: Branch) -> Iterator[Branch]:
    for child in reversed(parent.children):
        if is_hidden(child):
            continue
        if child.kind in ("col", "section") and not child.props.get("collapsible"):
            yield from _blocks_backwards(child)
        else:
            yield child


def wrapping_pages(pages: Sequence[Branch]) -> list[Branch]:
    """The logs among these, and the details below them, whose lines are set to wrap."""
    below = (node for page in pages if page.parent for node in page.parent.children[-1].children)
    return [node for node in (*pages, *below) if node.kind == "listing" and node.props.get("wrap")]


def smallest_page(pages: Sequence[Branch]) -> int:
    """Rather than cut a hunk that is up for a verdict, or a table of a few rows, the card scrolls."""

    def least(props: Props) -> int:
        total: int = props.get("total", 0)
        if any("verdict" in row for row in props.get("rows", ())):
            return min(total, _USUAL_HUNK)
        return total if total <= _FEW_ROWS else 0

    return max(_SMALLEST_PAGE, *(least(page.props) for page in pages))


def largest_page(smallest: int, room: int, height_with: Callable[[int], int]) -> tuple[int, bool]:
    """The most rows a page can hold with the body still within `room`, and whether any can.

    If none can, the body scrolls anyway, and a page is what fills the window when it has focus.
    """
    low, high = min(smallest, room), room
    if (excess := height_with(high) - room) <= 0:
        return high, True
    # Most pages take a line for each row, which saves the search.
    if high - excess >= low and height_with(high - excess) == room:
        return high - excess, True
    if height_with(low) > room:
        return max(low, room - _ROUND_A_PAGE), False
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if height_with(middle) <= room else (low, middle)
    return low, True
