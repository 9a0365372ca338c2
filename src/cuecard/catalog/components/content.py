"""Layout and text."""

from typing import Annotated, Any

from cuecard.catalog.declare import Blocks, Name, Prose, blocks_of, builtin
from cuecard.catalog.diagrams import readable_fences
from cuecard.catalog.fields import CHOSEN_TAB
from cuecard.catalog.marks.bindings import PROSE_COMMENTS
from cuecard.catalog.terms import Tone, tone_of
from cuecard.nodes import Node, node


@builtin()
def Surface(children: Blocks) -> Node:
    return Node("col", {"gap": "auto"}, children)


@builtin()
def Section(title: Prose, children: Blocks, description: Prose | None = None) -> Node:
    return node("section", children, head=title, description=description)


@builtin()
def Columns(children: Blocks) -> Node:
    return Node("grid", {"min": 30}, children)


@builtin(binding=CHOSEN_TAB)
def Tabs(
    sections: Annotated[list[Any], blocks_of("Section", strict=True, read=True)], name: Name | None = None
) -> Node:
    panels = [(s.arg("title") or "", s.args.get("children", ()), s.arg("description")) for s in sections]
    return node("panels", panels=panels, name=name)


@builtin()
def Text(text: Prose, muted: bool = False) -> Node:
    return Node("text", {"text": text, "tone": "muted"} if muted else {"text": text})


@builtin(binding=PROSE_COMMENTS, check=readable_fences)
def Markdown(text: Prose, name: Name | None = None) -> Node:
    """$name is the user's comments"""
    if name is not None and type(text) is str:
        return Node("prose", {"text": text, "name": name})
    return Node("md", {"text": text})


@builtin()
def Divider() -> Node:
    return Node("rule", {})


@builtin()
def Notice(title: Prose, description: Prose | None = None, tone: Tone = "neutral") -> Node:
    return node("notice", head=title, text=description, tone=tone_of(tone))


@builtin()
def Status(label: Prose, tone: Tone, detail: Prose | None = None) -> Node:
    return node("item", label=label, value=detail, tone=tone_of(tone), dot=True)
