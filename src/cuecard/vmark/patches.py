"""Workflow patches that VMark would get wrong. It skips one whose place is missing, and reports success."""

from __future__ import annotations

from typing import Any

from cuecard.vmark.errors import Json, VMarkError
from cuecard.vmark.guards import PATCH_FIELDS


def check_places(text: str, patches: list[Json]) -> None:
    """Refuse all of the patches if one has no place in the workflow, as those before it leave that."""
    workflow = _outline(text)
    for number, patch in enumerate(patches if isinstance(workflow, dict) else (), 1):
        if patch.get("kind") not in PATCH_FIELDS:
            return
        try:
            _apply(workflow, patch)
        except LookupError as error:
            message = f"Patch {number}: {error.args[0]}. Nothing was changed. Read the file, or use edit."
            raise VMarkError("NO_PLACE", message, patch=number) from None


def _apply(workflow: Json, patch: Json) -> None:
    kind, path = patch["kind"], []
    if "jobId" in patch:
        path += ["jobs", patch["jobId"]]
    if "stepIndex" in patch:
        path += ["steps", int(patch["stepIndex"])]
    if kind == "trigger.setFilters":
        path += ["on", patch["event"]]
    *parents, last = patch.get("path", "").split(".")
    place: Any = workflow
    for depth, key in enumerate(path := [*path, *parents], 1):
        if isinstance(key, int):
            place = place[key] if key < len(place) else None
        else:
            # Only here does VMark make a parent, and it would do so over a list or a text.
            if kind == "workflow.set" and not place.get(key):
                place[key] = {}
            place = place.get(key)
        wanted = list if depth < len(path) and isinstance(path[depth], int) else dict
        if not isinstance(place, wanted):
            problem = (
                "is not there" if place is None else f"is not a {'list' if wanted is list else 'mapping'}"
            )
            raise LookupError(f"{'.'.join(map(str, path[:depth]))} {problem}")
    if "path" in patch:
        # VMark cannot reach into a value that the same call has set.
        place[last] = "set" if patch["value"] is not None else ""
    elif kind == "with.set" and not isinstance(place.get("with"), dict):
        place["with"] = {}


def _outline(text: str) -> Any:
    """The workflow with every scalar as text, or None if VMark must judge it. VMark follows no alias."""
    try:
        import yaml
    except ImportError:
        return None

    class Loader(yaml.BaseLoader):
        def compose_node(self, parent: Any, index: Any) -> Any:
            if self.check_event(yaml.AliasEvent):
                self.get_event()  # type: ignore[no-untyped-call]
                return yaml.ScalarNode("", "alias")
            return super().compose_node(parent, index)

    try:
        return yaml.load(text, Loader)
    except (yaml.YAMLError, RecursionError):
        return None
