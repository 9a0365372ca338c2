"""Our composed rows, for a host that passes on no stylesheet.

A line of a diff, a table's row and an option are plain elements, which the sheet lays out and colours.
Without it, they must say the same with Tern's own kinds: a row, a tone, and a pointer at the cursor.
"""

from __future__ import annotations

from cuecard.render.symbols import POINTER
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import el, part, text

_TONES = {"cc-add": "success", "cc-del": "error"}
_FIGURE_SPACE = "\u2007"
_GUTTER = 4


def unstyle(node: Wire) -> None:
    """Rewrite a drawing in place. Its children that are drawings of their own have been through this."""
    for child in node.get("c", ()):
        if "id" not in child:
            unstyle(child)
    props = node.get("p", {})
    classes = props.get("class", "").split() if node["k"] == "el" else ()
    if "cc-gutter" in classes or "cc-sign" in classes:
        width = _GUTTER if "cc-gutter" in classes else 1
        words = props.get("text", "").strip(" ").rjust(width, _FIGURE_SPACE)
        node.update(text(words, "mono muted" if "cc-gutter" in classes else "mono"))
    elif "cc-line" in classes:
        tone = next((_TONES[name] for name in classes if name in _TONES), props.get("tone"))
        cells = [_pointer(classes), *node.get("c", ())]
        node.update(part("row", cells, gap="sm", align="baseline", tone=tone, actions=props.get("actions")))
        for span in (span for cell in cells[1:] for span in cell.get("p", {}).get("spans", ())):
            if tone in _TONES.values() and span.get("s") == "mono":
                span["s"] = "mono ins" if tone == "success" else "mono del"
    elif "cc-option" in classes and props.get("tag") == "label":
        # It stays a label, since a click on that is what picks.
        node["c"] = [part("row", [_pointer(classes), *node.get("c", ())], gap="sm")]
    elif props.get("tag") == "tr":
        node["c"] = [el("td", "", [_pointer(classes)], part="pointer"), *node.get("c", ())]


def _pointer(classes: list[str] | tuple[()]) -> Wire:
    sign = POINTER if "cc-current" in classes else "┃" if "cc-held" in classes else _FIGURE_SPACE
    return text(sign, "mono accent", part="pointer")
