"""Containers as plain text, and the way to each other kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial

from cuecard.contained import contained
from cuecard.nodes import Node
from cuecard.render.readings import arguments_of, data_text, element_display
from cuecard.render.terminal.cells import cell_width
from cuecard.render.text.charts import chart_lines
from cuecard.render.text.leaves import LEAVES, tone_word
from cuecard.render.text.setting import aside, behind, columns, entry, fact, joined, paragraph, spaced, words

# Neighbours of these kinds read as one list.
_LISTED = frozenset({"item", "stat", "progress", "meter", "input", "slider", "checkbox", "select", "button"})


def lines_of(node: Node, width: int) -> list[str]:
    """Any node. Whatever goes wrong in it stays in it."""
    try:
        if _hidden(node):
            return []
        return (
            _HOLDERS[node.kind](node, width)
            if node.kind in _HOLDERS
            else LEAVES[node.kind](node.props, width)
        )
    except Exception as error:
        contained(error, f"drawing a {node.kind} as text")
        return paragraph("(This part could not be shown.)", width)


def _hidden(node: Node) -> bool:
    gone = node.kind == "el" and node.props.get("layout", {}).get("display") == "none"
    return bool(node.props.get("hidden") or gone or node.kind == "series")


def _children(node: Node, width: int, apart: bool) -> list[str]:
    lines: list[str] = []
    listing = False
    for child in node.children:
        if own := lines_of(child, width):
            listed = child.kind in _LISTED and child.props.get("variant") != "radio"
            lines += [""] * (apart and bool(lines) and not (listed and listing)) + own
            listing = listed
    return lines


def _root(node: Node, width: int) -> list[str]:
    heading = paragraph(node.props.get("head"), width) + paragraph(aside(node.props.get("note")), width)
    return spaced([heading, _children(node, width, apart=True)])


def _col(node: Node, width: int) -> list[str]:
    return _children(node, width, node.props.get("gap") in ("auto", "md", "lg"))


def _row(node: Node, width: int) -> list[str]:
    """Children of one line each share a line while they fit."""
    lines: list[str] = []
    open_line = False
    for own in filter(None, (lines_of(child, width) for child in node.children)):
        if open_line and len(own) == 1 and cell_width(lines[-1]) + 2 + cell_width(own[0]) <= width:
            lines[-1] += "  " + own[0]
        else:
            lines += own
        open_line = len(own) == 1
    return lines


def _headed(node: Node, width: int) -> list[str]:
    props = node.props
    notes = aside(
        props.get("status"),
        props.get("meta"),
        tone_word(props),
        "selected" if props.get("selected") else "",
        "folded" if props.get("collapsed") else "",
    )
    heading = paragraph(joined([props.get("head"), notes]), width) + paragraph(
        props.get("description"), width
    )
    indent = "  " if heading and node.kind == "card" else ""
    return heading + behind(indent, width, lambda room: _children(node, room, not props.get("dense")))


def _list(node: Node, width: int) -> list[str]:
    lines = []
    for child in (child for child in node.children if not _hidden(child)):
        lead = "> " if child.id == node.props.get("selected") else "- "
        lines += behind(lead, width, partial(lines_of, child))
    return lines or paragraph(node.props.get("empty"), width)


def _box(node: Node, width: int) -> list[str]:
    def body(room: int) -> list[str]:
        facts = (fact(name, data_text(value) or '""', room) for name, value in arguments_of(node.props))
        return [line for lines in facts for line in lines] + _children(node, room, apart=False)

    return paragraph(node.props.get("component"), width) + behind("  ", width, body)


def _running(node: Node) -> str:
    """All the text in an element, as one line."""
    if node.kind != "el" or _hidden(node):
        return " ".join(lines_of(node, 1000))
    return words(node.props.get("text")) + "".join(map(_running, node.children))


def _element(node: Node, width: int) -> list[str]:
    props, children = node.props, [child for child in node.children if not _hidden(child)]
    display, tag = element_display(props), props.get("tag")
    own = paragraph(props.get("text"), width)
    if tag == "button":
        return entry(f"[{_running(node)}]", width)
    if tag == "tr":
        return entry(joined(map(_running, children), " | "), width)
    if display == "grid" and all(not child.children for child in children):
        count = max(1, int(props.get("layout", {}).get("columns", 1)))
        cells = _squares(children)
        return own + columns([], [cells[at : at + count] for at in range(0, len(cells), count)], [], width)
    if tag in ("ul", "ol"):
        leads = (f"{at}. " if tag == "ol" else "- " for at in range(1, len(children) + 1))
        items = (
            behind(lead, width, partial(lines_of, child)) for lead, child in zip(leads, children, strict=True)
        )
        return [line for item in items for line in item]
    if all(child.kind == "el" and element_display(child.props) == "inline" for child in children):
        return paragraph(_running(node), width)
    return own + (_row(node, width) if display == "flex" else _children(node, width, apart=False))


def _squares(board: list[Node]) -> list[str]:
    """A grid's cells. An empty one has a mark for its colour, from `.` for the commonest."""
    colors = [square.props.get("layout", {}).get("background") for square in board]
    by_use = (color for color, _ in Counter(colors).most_common())
    mark_of = dict(zip(by_use, ".#o*+x@%", strict=False))
    marks = ("." if color is None else mark_of.get(color, "?") for color in colors)
    return [_running(square) or mark for square, mark in zip(board, marks, strict=True)]


_HOLDERS: dict[str, Callable[[Node, int], list[str]]] = {
    "root": _root,
    "col": _col,
    "row": _row,
    "grid": lambda node, width: _children(node, width, apart=True),
    "card": _headed,
    "section": _headed,
    "list": _list,
    "box": _box,
    "el": _element,
    "chart": chart_lines,
}
