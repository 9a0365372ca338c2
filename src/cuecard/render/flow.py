"""A flow diagram in layers, so that arrows run one way and cross as little as is easy to arrange."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple


class Bend(NamedTuple):
    """The place where a long edge passes through a layer."""

    edge: int
    layer: int


Stop = str | Bend


class Edge(NamedTuple):
    """An arrow between two boxes.

    `path` has one stop in each layer, earliest first. A `back` edge points at the first of them.
    """

    source: str
    target: str
    label: str
    back: bool
    path: list[Stop]


class Flow(NamedTuple):
    """A diagram's boxes in layers, and the arrows between them."""

    layers: list[list[Stop]]
    edges: list[Edge]


def edge_list(edges: Sequence[Sequence[Any]]) -> list[tuple[str, str | None, str]]:
    """The distinct edges as (from, to, label). One whose end has not arrived is a lone box."""
    found = (
        (str(edge[0]), str(edge[1]) if len(edge) > 1 else None, str(edge[2] or "") if len(edge) > 2 else "")
        for edge in edges
        if edge
    )
    return list(dict.fromkeys(found))


def layout_flow(edges: Sequence[Sequence[Any]]) -> Flow:
    """The layers of a diagram. There can be a bend for each edge and layer, so callers limit the edges."""
    listed = edge_list(edges)
    targets: dict[str, list[str]] = {}
    for source, target, _ in listed:
        targets.setdefault(source, [])
        if target is not None:
            targets[source].append(target)
            targets.setdefault(target, [])
    depth = _depths(targets)
    layers: list[list[Stop]] = [[] for _ in range(max(depth.values(), default=-1) + 1)]
    for name in targets:
        layers[depth[name]].append(name)
    placed: list[Edge] = []
    for source, target, label in listed:
        if target is None:
            continue
        back = depth[target] < depth[source]
        upper, lower = (target, source) if back else (source, target)
        bends = [Bend(len(placed), layer) for layer in range(depth[upper] + 1, depth[lower])]
        for bend in bends:
            layers[bend.layer].append(bend)
        placed.append(
            Edge(source, target, label, back, [upper] if upper == lower else [upper, *bends, lower])
        )
    _untangle(layers, placed)
    return Flow(layers, placed)


def _depths(targets: dict[str, list[str]]) -> dict[str, int]:
    """Each box's longest way from a start, leaving out the edges that close a cycle."""
    finished: list[str] = []
    seen: set[str] = set()
    for start in targets:
        trail = [] if start in seen else [(start, iter(targets[start]))]
        seen.add(start)
        while trail:
            following = next((name for name in trail[-1][1] if name not in seen), None)
            if following is None:
                finished.append(trail.pop()[0])
            else:
                seen.add(following)
                trail.append((following, iter(targets[following])))
    order = {name: place for place, name in enumerate(reversed(finished))}
    onward = {name: [target for target in targets[name] if order[target] > order[name]] for name in order}
    depth = dict.fromkeys(order, 0)
    for name in order:
        for target in onward[name]:
            depth[target] = max(depth[target], depth[name] + 1)
    for name in order:
        if not depth[name] and onward[name]:
            depth[name] = min(depth[target] for target in onward[name]) - 1
    return depth


def _untangle(layers: list[list[Stop]], edges: list[Edge]) -> None:
    """Sort each layer by where its neighbours lie: downwards, upwards, and downwards again."""
    above: dict[Stop, list[Stop]] = {}
    below: dict[Stop, list[Stop]] = {}
    for edge in edges:
        for upper, lower in pairwise(edge.path):
            above.setdefault(lower, []).append(upper)
            below.setdefault(upper, []).append(lower)
    for sweep, neighbours in ((layers, above), (layers[::-1], below), (layers, above)):
        for fixed, moving in pairwise(sweep):
            place = {stop: (index + 0.5) / len(fixed) for index, stop in enumerate(fixed)}
            pull = {stop: (index + 0.5) / len(moving) for index, stop in enumerate(moving)}
            for stop in moving:
                if near := neighbours.get(stop):
                    pull[stop] = sum(place[other] for other in near) / len(near)
            moving.sort(key=pull.__getitem__)
