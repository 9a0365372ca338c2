"""Rules that span several arguments. Each takes an action's arguments and leaves in them what is sent.

VMark reads a wrong argument as an absent one and goes ahead, so these are the only protection.
"""

from __future__ import annotations

import json

from cuecard.vmark.argument_types import NONEMPTY, STRING, STRINGS, VALUE, any_object, integer, one_of, trim
from cuecard.vmark.errors import Json, VMarkError, refusal

_OPERATION_ARGUMENTS = {
    "click": ("ref", "role", "name"),
    "type": ("ref", "role", "name", "text"),
    "scroll": ("ref", "dy"),
    "key": ("ref", "key", "modifiers"),
}
_JOB = {"jobId": NONEMPTY}
_STEP = {**_JOB, "stepIndex": integer(0, 9999)}
_SETTING = {"path": NONEMPTY, "value": VALUE}
PATCH_FIELDS = {
    "workflow.set": _SETTING,
    "job.set": {**_JOB, **_SETTING},
    "step.set": {**_STEP, **_SETTING},
    "with.set": {**_STEP, "key": NONEMPTY, "value": VALUE},
    "with.remove": {**_STEP, "key": NONEMPTY},
    "needs.add": {**_JOB, "ref": NONEMPTY},
    "needs.remove": {**_JOB, "ref": NONEMPTY},
    "trigger.setFilters": {"event": NONEMPTY, "filter": NONEMPTY, "value": STRINGS},
}
PATCH = any_object(
    {
        "kind": one_of(*PATCH_FIELDS),
        **{name: kind for fields in PATCH_FIELDS.values() for name, kind in fields.items()},
        "value": VALUE,
        "valueJson": STRING,
    },
    "kind",
)


def revision_or_force(given: Json) -> None:
    if "expected_revision" not in given and not given.get("force"):
        raise VMarkError(
            "REVISION_REQUIRED",
            "Give expected_revision from a read, so that the user's typing cannot be overwritten. "
            "force: true goes ahead without one.",
        )


def apply_patch(given: Json) -> None:
    """VMark checks only a patch's kind. One without its value would empty the field."""
    revision_or_force(given)
    given["patches"] = [_patch(number, patch) for number, patch in enumerate(given["patches"], 1)]


def _patch(number: int, patch: Json) -> Json:
    fields = PATCH_FIELDS.get(str(patch.get("kind")))
    if fields is None:
        return patch
    if patch.get("valueJson"):
        try:
            patch = {**patch, "value": json.loads(patch["valueJson"])}
        except (TypeError, ValueError, RecursionError):
            raise refusal(f"Patch {number}: valueJson must be JSON in a string.") from None
    for name, kind in fields.items():
        if name not in patch or not kind.fits(patch[name]):
            raise refusal(f"Patch {number}: {patch['kind']} needs {name}: {kind.wanted}.")
    return {name: patch[name] for name in ("kind", *fields)}


def one_range(given: Json) -> None:
    if "section" in given and "lines" in given:
        raise refusal("Give section or lines, not both.")


def act(given: Json) -> None:
    operation = given["operation"]
    for name in given.keys() - {"tabId", "operation", *_OPERATION_ARGUMENTS[operation]}:
        del given[name]
    _drop_blank(given, "ref", "role", "name")
    if operation == "scroll":
        if "ref" in given:
            _drop_empty(given, "dy")
        if ("ref" in given) == ("dy" in given):
            raise refusal("scroll takes exactly one of ref and dy.")
    elif operation == "key":
        if "key" not in given:
            raise refusal('The key operation needs key, such as "Enter".')
    elif given.keys() & {"ref", "role", "name"} not in ({"ref"}, {"role", "name"}):
        raise refusal(f"{operation} takes either ref, or both role and name.")
    elif operation == "type" and "text" not in given:
        raise refusal('type needs text; "" clears the field.')


def style(given: Json) -> None:
    _drop_blank(given, "ref", "selector")
    if not given.keys() & {"set", "addClasses", "removeClasses", "injectCss"}:
        raise refusal("style needs one of set, addClasses, removeClasses and injectCss.")


def workflow_run(given: Json) -> None:
    _drop_empty(given, "allowRepeat", "resumeRunId")


def wait_for(given: Json) -> None:
    _drop_blank(given, "ref", "role")
    _drop_empty(given, "text", "urlContains")
    if len(given.keys() & {"ref", "role", "text", "urlContains"}) != 1:
        raise refusal("wait_for takes exactly one of ref, role, text and urlContains.")
    if "name" in given and "role" not in given:
        raise refusal("name goes only with role.")


def resolve(given: Json) -> None:
    if given["resolution"] == "waive" and not trim(given.get("reason", "")):
        raise refusal("waive needs a reason.")


def _drop_blank(given: Json, *names: str) -> None:
    for name in names:
        if not trim(given.get(name, "")):
            given.pop(name, None)


def _drop_empty(given: Json, *names: str) -> None:
    for name in names:
        if not given.get(name):
            given.pop(name, None)
