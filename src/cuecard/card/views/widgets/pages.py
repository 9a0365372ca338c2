"""Tern's `pager` and `carousel`: one of several places, and the way to the others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from cuecard.card.views.widgets.widget import Widget, muted, strip
from cuecard.nodes import Node, node

_SLOTS = 7
_MOST_DOTS = 12


class _Turning(Widget):
    """A widget whose `prop` is the number of a place."""

    prop = ""

    def turn(self, key: str, text: str, to: int | None, **props: Any) -> Node:
        return self.button(key, text, None if to is None else partial(self._go, to), **props)

    def _go(self, to: int) -> None:
        self.choose(self.prop, to)
        self.emit("change", value=to)


class PagerView(_Turning):
    """A range with arrows, numbered pages, or a button that asks for more. Its count may be unknown."""

    prop = "page"

    def parts(self, source: Node) -> list[Any]:
        props = self.props
        total, size = props.get("total"), props.get("size")
        pages = props.get("pages") or (max(1, -(-total // size)) if size and total is not None else None)
        size = size or (-(-total // pages) if total and pages else None)
        page = max(1, min(self.current("page", 1), pages) if pages else self.current("page", 1))
        busy = node("spinner", key="busy") if props.get("loading") else None
        if props.get("variant") == "more":
            return [strip("pager", *self._more(page, pages, size), busy)]
        before = self.turn("before", "‹", page - 1 or None, aria="Previous page")
        after = self.turn("after", "›", None if page == pages else page + 1, aria="Next page")
        if props.get("variant") == "pages":
            return [strip("pager", before, *self._numbers(page, pages or page), after, busy, gap="xs")]
        if total and size and (page - 1) * size < total:
            where = self._of(f"{(page - 1) * size + 1:,}–{min(page * size, total):,} of {total:,}")
        else:
            where = self._of("No") if total == 0 and props.get("label") else f"Page {page:,}"
            where += f" of {pages:,}" if pages and total != 0 else ""
        return [strip("pager", before, after, muted("where", where), busy)]

    def _of(self, count: str) -> str:
        return f"{count} {self.props.get('label', '')}".strip()

    def _numbers(self, page: int, pages: int) -> Iterator[Node | None]:
        first = max(1, min(page - _SLOTS // 2, pages - _SLOTS + 1))
        shown = [*range(first, min(pages, first + _SLOTS - 1) + 1)]
        for at, number in enumerate(shown):
            if (at == 1 and first > 1) or (at == _SLOTS - 2 and shown[-1] < pages):
                yield muted(f"gap{at}", "…")
                continue
            number = 1 if at == 0 else pages if number == shown[-1] else number
            look = {"variant": "primary", "aria": f"Page {number}, current"} if number == page else {}
            yield self.turn(f"page{number}", str(number), number, **{"variant": "quiet"} | look)

    def _more(self, page: int, pages: int | None, size: int | None) -> list[Node | None]:
        total = self.props.get("total")
        if page == pages:
            return [muted("where", self._of(f"All {total:,}" if total else "All") + " shown")]
        left = max(0, total - page * size) if total and size else None
        label = self._of(f"Show {min(size, left or size):,} more" if size else "Show more")
        ask = None if self.props.get("loading") else partial(self.emit, "action", act="more")
        rest = f"{left:,} left" if left else pages and f"{pages - page:,} pages left"
        return [self.button("more", label, ask), muted("where", rest or None)]


class CarouselView(_Turning):
    """One of its children at a time. A drawing that nobody can operate has them all."""

    prop = "index"

    def parts(self, source: Node) -> list[Any]:
        slides = [*blocks_in(source.children)]
        if len(slides) < 2 or self.place.static:
            return slides
        count = len(slides)
        index = min(self.current("index", 0), count - 1)
        before, after = (
            to % count if self.props.get("loop") or 0 <= to < count else None for to in (index - 1, index + 1)
        )
        caption = slides[index].props.get("title") if isinstance(slides[index], Node) else None
        dots = [{"t": "●", "s": "accent"} if at == index else {"t": "○", "s": "dim"} for at in range(count)]
        head = strip(
            "head",
            self.turn("before", "‹", before, aria="Previous slide"),
            self.turn("after", "›", after, aria="Next slide"),
            node("text", key="dots", spans=dots) if count <= _MOST_DOTS else None,
            muted("where", " · ".join(filter(None, [f"{index + 1} of {count}", caption]))),
        )
        # Above the slide, the buttons stay under the pointer whatever its height.
        return [head, node("col", [slides[index]], key=f"slide{index}")]


def blocks_in(children: Sequence[Any]) -> Iterator[Any]:
    for child in children:
        if isinstance(child, list):
            yield from blocks_in(child)
        elif child is not None:
            yield child
