"""What a Tern says it can draw, and what it would refuse."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

Wire = dict[str, Any]
"""A node as TSP writes it: `{"id", "k", "p"?, "c"?}`."""

WANTED = (
    *("col", "row", "card", "section", "rule", "spacer", "el", "text", "md", "code", "ansi", "math", "image"),
    *("kv", "badge", "kbd", "icon", "list", "item", "tabs", "checklist", "progress", "meter", "chart"),
    *("spinner", "shimmer", "elapsed", "rate", "effort", "input", "editor", "media"),
    *("button", "select", "switch", "slider", "stats", "skeleton"),
)
"""Every kind that we ever send. Those from `button` on came with Tern 0.9.10."""
FEATURES = ("blobs", "styles", "flow", "scroll")

_MOST_NODES = 200_000
_DEEPEST = 64
_MOST_FAULTS = 5


class Hello(NamedTuple):
    """A Tern's answer to the greeting: its kinds, features, width and limits."""

    kinds: frozenset[str]
    features: frozenset[str] = frozenset()
    cols: int = 80
    dark: bool = True
    apc: int = 65536
    credits: int = 2

    @classmethod
    def from_reply(cls, reply: Mapping[str, Any]) -> Hello:
        """A field that is missing or makes no sense keeps its default."""

        def names(field: str) -> frozenset[str]:
            value = reply.get(field)
            return frozenset(map(str, value)) if isinstance(value, list) else frozenset()

        hello = cls(names("kinds"), names("features"), dark=reply.get("dark") is not False)
        least = {"cols": 1, "apc": 16, "credits": 1}
        sizes = {
            name: reply[name] for name in least if type(reply.get(name)) is int and reply[name] >= least[name]
        }
        return hello._replace(**sizes)


NEWEST = Hello(frozenset(WANTED), frozenset(FEATURES))


def check(tree: Wire, hello: Hello) -> list[str]:
    """Why Tern would reject this tree: a line for each of the first few faults."""
    faults: dict[str, None] = {}
    ids: set[str] = set()
    level, depth = [tree], 2  # The region that holds the tree counts too.
    while level:
        if depth > _DEEPEST:
            faults[f"it is nested past Tern's limit of {_DEEPEST}"] = None
        for node in level:
            if node["k"] not in hello.kinds:
                faults[f"this Tern has no kind `{node['k']}`"] = None
            if node["id"] in ids:
                faults[f"the id `{node['id']}` is used twice"] = None
            ids.add(node["id"])
        level, depth = [child for node in level for child in node.get("c", ())], depth + 1
    if len(ids) > _MOST_NODES:
        faults[f"its {len(ids):,} nodes are past Tern's limit of {_MOST_NODES:,}"] = None
    return list(faults)[:_MOST_FAULTS]
