"""Pictures."""

from cuecard.catalog.declare import Prose, builtin
from cuecard.nodes import Node, node


@builtin()
def Figure(source: str, alt: Prose) -> Node:
    """SVG text with a viewBox, or an image's path"""
    return node("picture", source=source, alt=alt)
