"""The builders that scripts call. Each takes TSP's props and gives one of our primitives."""

from cuecard.script.builders import charts, content, controls, layout, tern, widgets
from cuecard.script.builders.builder import BUILDERS, COMMON, Builder, Parts

__all__ = [
    "BUILDERS",
    "COMMON",
    "Builder",
    "Parts",
    "charts",
    "content",
    "controls",
    "layout",
    "tern",
    "widgets",
]
