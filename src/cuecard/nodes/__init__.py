"""What every layer speaks: primitive nodes, the patches that change them, and events."""

from cuecard.nodes.events import Copy, Effect, Event, GitAction, Open, Operable, Reply, Update
from cuecard.nodes.node import ROOT, Node, Props, node
from cuecard.nodes.patches import Append, Insert, Move, Patch, Remove, Replace, SetProps
from cuecard.nodes.tree import Branch, Tree

__all__ = [
    "ROOT",
    "Append",
    "Branch",
    "Copy",
    "Effect",
    "Event",
    "GitAction",
    "Insert",
    "Move",
    "Node",
    "Open",
    "Operable",
    "Patch",
    "Props",
    "Remove",
    "Replace",
    "Reply",
    "SetProps",
    "Tree",
    "Update",
    "node",
]
