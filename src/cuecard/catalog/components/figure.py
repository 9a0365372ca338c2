"""Pictures and diagrams."""

from cuecard.catalog.declare import Prose, builtin
from cuecard.catalog.diagrams import readable_diagram
from cuecard.nodes import Node, node


@builtin()
def Figure(source: str, alt: Prose) -> Node:
    """SVG text with a viewBox, or an image's path"""
    return node("picture", source=source, alt=alt)


@builtin(check=readable_diagram)
def Mermaid(source: str) -> Node:
    return Node("mermaid", {"source": source})
