"""The Python client."""

from __future__ import annotations

import copy
import threading
import time
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from cuecard.vmark.calls import Call, check
from cuecard.vmark.errors import Json, VMarkError

if TYPE_CHECKING:
    from cuecard.vmark.documents import Clock
    from cuecard.vmark.proposals import Proposal


class VMark:
    """A client of the VMark that is running, or that starts later. Calls block, and threads take turns.

    `port_file` replaces the one that VMark publishes, and `timeout` is the seconds that a request may take.
    `read_limit` cuts a read's text to so many bytes of JSON. `memory` is a file that remembers between
    processes how much of each revision has been read.
    """

    def __init__(
        self,
        port_file: Path | str | None = None,
        *,
        timeout: float = 25.0,
        read_limit: int | None = None,
        memory: Path | None = None,
        clock: Clock = time,
    ) -> None:
        # Listing the tools should not pay for loading websockets.
        from cuecard.vmark.bridge import Bridge
        from cuecard.vmark.documents import Documents
        from cuecard.vmark.revisions import Revisions

        self._turn = threading.Lock()
        self._bridge = Bridge(Path(port_file) if port_file else None, timeout)
        self._documents = Documents(self._bridge, Revisions(memory), clock, read_limit)

    def twin(self) -> Self:
        """A client on the same connection that has read nothing yet."""
        twin = copy.copy(self)
        twin._documents = self._documents.unread()
        return twin

    def limited(self, read_limit: int) -> Self:
        """The same reader, with another limit."""
        same = copy.copy(self)
        same._documents = self._documents.limited(read_limit)
        return same

    def call(self, tool: str, action: str, /, **arguments: Any) -> Any:
        """Run one action and return its result. Every refusal and failure is a `VMarkError`."""
        call = check(tool, action, arguments)
        if call.type == "vmark.document.propose":
            raise self.propose(**arguments).unshown()
        with self._turn:
            return self._run(call)

    def propose(self, /, **arguments: Any) -> Proposal:
        """The hunks that the arguments of `propose` would make. Writes nothing."""
        from cuecard.vmark.proposals import draft

        given = check("document", "propose", arguments).arguments
        with self._turn:
            return draft(self._documents, given)

    def accept(self, proposal: Proposal, ids: Collection[str]) -> Json:
        """Write the hunks with those ids. The result lists them as `written`, or as `void` if overtaken."""
        from cuecard.vmark.proposals import apply

        with self._turn:
            return apply(self._documents, proposal, set(ids))

    def close(self) -> None:
        """Hang up. The next call connects again."""
        with self._turn:
            self._bridge.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, call: Call) -> Any:
        if call.type == "vmark.document.read":
            return self._documents.read(call.arguments)
        if call.type == "vmark.document.outline":
            return self._documents.outline(call.arguments)
        if call.type == "vmark.document.edit":
            return self._documents.edit(call.arguments)
        if call.type == "vmark.comments.list":
            return self._documents.comments(call)
        if call.type == "vmark.selection.get":
            return self._documents.selection(call)
        if call.type in ("vmark.workspace.save", "vmark.workspace.save_as", "vmark.workspace.close"):
            self._documents.prepare(call)
        if "expected_revision" in call.action.takes:
            return self._documents.mutate(call)
        result = self._bridge.request(call.payload, harmless=call.action.harmless)
        _raise_if_refused(call.type, result if isinstance(result, dict) else {})
        return result


def _raise_if_refused(request: str, result: Json) -> None:
    """VMark reports these failures as successes."""
    if request == "vmark.workspace.close" and result.get("closed") is False:
        advice = " It has unsaved changes: ask the user whether to save or discard them."
        message = "VMark kept the tab open." + advice * (result.get("reason") == "DIRTY")
        raise VMarkError("CLOSE_REFUSED", message, **result)
    if request == "vmark.workspace.switch_tab" and result.get("activated") is False:
        raise VMarkError("NOT_ACTIVATED", "VMark did not bring the tab to the front.", **result)
    styling = result.get("result") if request == "vmark.browser.style" else None
    if isinstance(styling, dict) and styling.get("styled") is False:
        raise VMarkError("NOT_STYLED", "No element matches. Read the page again.", **result)
    if request == "vmark.browser.screenshot" and not (
        result.get("image") and isinstance(result["image"], str)
    ):
        raise VMarkError("NO_IMAGE", "VMark returned no picture of the page.")
