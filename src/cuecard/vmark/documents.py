"""Reading and changing a document that a person may be typing in.

VMark's bridge serves a copy of the text that trails the editor. A keystroke changes the revision at once,
but reaches the copy only after a delay, which changes the revision again. In between, a read pairs the new
revision with the old text, and a write based on it passes VMark's check and erases the keystroke. So we
write only on a *settled* revision: one that has outlasted the delay, and so has no keystroke behind it.

A write takes the same road, so the revision that VMark returns for it is soon replaced. We read back and
return the replacement, but only if the text is what we wrote: otherwise it might stand for someone's typing.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from cuecard.vmark import comments, edits, files, patches
from cuecard.vmark.bridge import Bridge, check_size, encode
from cuecard.vmark.calls import Call, check
from cuecard.vmark.errors import BUSY, Json, VMarkError, stale
from cuecard.vmark.excerpts import Text, fitting, json_size
from cuecard.vmark.revisions import WHOLE, Revisions, Seen

# VMark's delay in seconds for a document of more than so many characters. Below these it is one frame.
_FLUSH_DELAYS = ((1_000_000, 5.0), (500_000, 2.0), (100_000, 1.0), (50_000, 0.5), (20_000, 0.3))
_PATIENCE_SECONDS = 12.0
_ATTEMPTS = 3
_BUSY_SECONDS = 0.25
_GET_STATE = check("session", "get_state", {}).payload
_GET_SELECTION = check("selection", "get", {}).payload
_LIST_COMMENTS = check("comments", "list", {}).payload
_LINE_ENDS = (
    "this version of VMark would drop the file's CRLF line ends or byte order mark. The user can save it in "
    "VMark, which keeps them."
)


class Clock(Protocol):
    """The time, and a way to wait. The `time` module is one."""

    def time(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Tab(NamedTuple):
    """A tab, pinned so that a move of focus cannot change the target. Without an id, VMark chooses."""

    id: str | None

    @property
    def target(self) -> Json:
        return {"tabId": self.id} if self.id else {}


class Snapshot(NamedTuple):
    """A document as one read gave it, and when that read was `asked` for."""

    content: str
    revision: str
    dirty: bool
    facts: Json
    """All that VMark said but the content."""
    asked: float


_NO_DOCUMENT = Snapshot("", "", False, {}, 0)


def flush_seconds(content: str) -> float:
    """How long VMark may hold a keystroke back, with room for a late timer.

    VMark sizes the editor's tree, which for lists and tables is somewhat larger than their Markdown.
    """
    size = _utf16_length(content) + 4 * content.count("\n") + 4 * content.count("|")
    return next((delay for least, delay in _FLUSH_DELAYS if size > least), 0.1) * 1.1 + 0.05


def check_edited_size(content: str, planned: list[Json]) -> None:
    """An edit is sent as the whole text. One that is too large is refused before any search or wait."""
    new, old = (len(encode("", "", {"": [edit[side] for edit in planned]})) for side in ("new", "old"))
    check_size(json_size(content) + new - old)


class Documents:
    """The open documents, as one reader knows them.

    `room` is the most bytes of JSON that a read may give its text, or None for no limit.
    """

    def __init__(self, bridge: Bridge, revisions: Revisions, clock: Clock, room: int | None) -> None:
        self._bridge = bridge
        self._revisions = revisions
        self._clock = clock
        self._room = room

    def unread(self) -> Documents:
        return Documents(self._bridge, Revisions(None), self._clock, self._room)

    def limited(self, room: int) -> Documents:
        return Documents(self._bridge, self._revisions, self._clock, room)

    def tabs(self) -> list[Json]:
        """Every tab, first those of the window that VMark sends a request to."""
        windows = _record(self._bridge.request(_GET_STATE, harmless=True)).get("windows", [])
        windows.sort(key=lambda window: (not window.get("focused"), window.get("label") != "main"))
        return [tab for window in windows for tab in window.get("tabs", [])]

    def pin(self, id: str | None) -> Tab:
        """The tab of that id, or else the focused one. Listing the tabs fails if any one window hangs."""
        if id:
            return Tab(id)
        try:
            return Tab(next((tab.get("id") for tab in self.tabs() if tab.get("active")), None))
        except VMarkError as error:
            if not error.message.startswith("window '"):
                raise
        return Tab(_record(self._bridge.request(_GET_SELECTION, harmless=True)).get("tabId"))

    def fetch(self, tab: Tab) -> Snapshot:
        asked = self._clock.time()
        facts = _record(self._bridge.request({"type": "vmark.document.read", **tab.target}, harmless=True))
        content = facts.pop("content", "")
        return Snapshot(content, facts.get("revision", ""), bool(facts.get("dirty")), facts, asked)

    def read(self, given: Json) -> Json:
        in_part = bool(given.keys() - {"tabId"})
        tab = self.pin(given.get("tabId")) if in_part else Tab(given.get("tabId"))
        now = self.fetch(tab)
        if not in_part and fitting(now.content, self._room) == len(now.content):
            self._note(now, WHOLE)
            return {**now.facts, "content": now.content}
        text = Text(now.content)
        first, last = text.choose(given.get("section"), given.get("lines"))
        read_to = 0
        if "search" in given:
            part = text.search(given["search"], first, last)
        else:
            part, stop = text.page(first, last, self._room)
            # Pages read in order from the top add up to the whole. Any other part starts the count again.
            if text.span(first, last)[0] in (0, self._revisions.read_to(now.revision)):
                read_to = WHOLE if stop == len(now.content) else stop
        self._note(now, read_to)
        return {**now.facts, **tab.target, "partial": True, "total_lines": text.line_count, **part}

    def outline(self, given: Json) -> Json:
        tab = self.pin(given.get("tabId"))
        now = self.fetch(tab)
        self._note(now)
        text = Text(now.content)
        outline = text.outline(*text.choose(given.get("section"), given.get("lines")), self._room)
        return {**now.facts, **tab.target, "partial": True, "total_lines": text.line_count, **outline}

    def comments(self, call: Call) -> Json:
        payload = call.payload
        cursor = payload.pop("cursor", None)
        return comments.page(_record(self._bridge.request(payload, harmless=True)), cursor, self._room)

    def selection(self, call: Call) -> Json:
        found = _record(self._bridge.request(call.payload, harmless=True))
        text = found.get("text", "")
        fits = fitting(text, self._room)
        digest = _digest(found) if fits == len(text) else ""
        self._revisions.note(found.get("revision", ""), self._clock.time(), selection=digest)
        if digest:
            return found
        note = "This is only the start of the selection, so set is refused. Use the document's read and edit."
        return {**found, "text": text[:fits], "partial": True, "note": note}

    def prepare(self, call: Call) -> None:
        """Before a save or a close: let typing arrive, and refuse what would spoil a file."""
        if call.arguments.get("force"):
            return
        tab = Tab(call.arguments.get("tabId"))
        try:
            own = self._wait_for_typing(tab, self.fetch(tab), None).facts.get("filePath")
        except VMarkError as error:
            if error.code != "INVALID_TAB":
                raise
            return  # VMark will refuse too, or it is a browser's tab.
        if (path := call.arguments.get("filePath")) and files.is_another_file(path, own):
            raise VMarkError("FILE_EXISTS", f"Not saved: that would replace {path}. Choose another name.")
        if call.type != "vmark.workspace.close" and self._saving_spoils(own):
            raise VMarkError("LINE_ENDS", f"Not saved: {_LINE_ENDS}")

    def mutate(self, call: Call) -> Json:
        """One of VMark's own four mutations, sent once."""
        given = call.arguments
        replaces = call.type == "vmark.document.write"
        expected = given.get("expected_revision")
        tab = self.pin(given.get("tabId"))
        payload = {name: value for name, value in call.payload.items() if name not in ("force", "save")}
        try:
            before = self.fetch(tab)
        except VMarkError as error:
            if error.code != "INVALID_TAB":
                raise
            before = _NO_DOCUMENT  # VMark will refuse the change too, and may have a better reason.
        if expected == before.revision:
            if replaces and not given.get("force") and not self._is_known(before):
                raise VMarkError(
                    "PARTIAL_READ",
                    "write replaces the whole document, so it needs the revision of a whole read. "
                    "Use edit, or read the whole document first.",
                )
            before = self._wait_for_typing(tab, before, expected)
        if replaces:
            return self._write(tab, before, payload, given.get("save"), known=True)
        is_current = expected in (None, before.revision)
        if "patches" in given and is_current and before.facts.get("kind") == "yaml-workflow":
            patches.check_places(before.content, given["patches"])
        if call.type == "vmark.selection.set" and is_current and not given.get("force"):
            return self._set_selection(tab, before, payload)
        return self._change(tab, before, payload)

    def edit(self, given: Json) -> Json:
        def revised(text: str) -> str:
            return edits.splice(text, edits.locate(text, given["edits"]))

        tab = self.pin(given.get("tabId"))
        return self.revise(
            tab,
            revised,
            given.get("save"),
            given.get("expected_revision"),
            given.get("addresses"),
            given["edits"],
        )

    def revise(
        self,
        tab: Tab,
        revised: Callable[[str], str],
        save: bool | None,
        expected: str | None = None,
        addresses: list[str] | None = None,
        planned: list[Json] | None = None,
    ) -> Json:
        """Write `revised(text)` over the settled text, starting again if the user types in between."""
        attempts, patience = _ATTEMPTS, self._clock.time() + _PATIENCE_SECONDS
        while attempts:
            before = self.fetch(tab)
            if planned:
                check_edited_size(before.content, planned)
            before = self._wait_for_typing(tab, before, expected)
            if expected not in (None, before.revision):
                raise stale(before.revision)
            content = revised(before.content)
            named = {**tab.target, "filePath": before.facts.get("filePath")}
            if content == before.content:
                return {**named, "revision": before.revision, "changed": False, "dirty": before.dirty}
            payload = {"content": content, "expected_revision": before.revision, **tab.target}
            payload |= {"addresses": addresses} if addresses else {}
            try:
                written = self._write(
                    tab, before, {"type": "vmark.document.write", **payload}, save, self._is_known(before)
                )
            except VMarkError as error:
                if _is_busy(error) and self._clock.time() < patience:
                    self._clock.sleep(_BUSY_SECONDS)
                elif expected or not _overtaken(error):
                    raise
                else:
                    attempts -= 1
            else:
                return {**named, **written}
        raise _busy()

    def _change(self, tab: Tab, before: Snapshot, payload: Json) -> Json:
        """A mutation whose text VMark works out."""
        result = _record(self._bridge.request(payload))
        if result.get("revision") == before.revision:
            return {**result, "changed": False, "dirty": before.dirty}
        return self._confirm(tab, before, result, None, self._is_known(before))

    def _set_selection(self, tab: Tab, before: Snapshot, payload: Json) -> Json:
        """VMark replaces whatever is selected by then, and a move of the cursor changes no revision."""
        now = _record(self._bridge.request({**_GET_SELECTION, **tab.target}, harmless=True))
        if now.get("revision") != before.revision:
            raise stale(now.get("revision", ""))
        read = self._revisions.selection(before.revision)
        if not read:
            raise VMarkError("PARTIAL_READ", "set needs the revision of a get that gave the whole selection.")
        if read != _digest(now):
            message = (
                "The user has moved the selection since get. Nothing was changed. Use the document's edit."
            )
            raise VMarkError("SELECTION_MOVED", message)
        result = self._change(tab, before, payload)
        if result.get("replaced_chars", length := _utf16_length(now.get("text", ""))) != length:
            result["replaced"] = edits.difference(before.content, self.fetch(tab).content)
            _remark(result, "The selection moved at the last moment (see replaced). Tell the user to undo.")
        return result

    def _saving_spoils(self, path: str | None) -> bool:
        """Older versions write a client's text to disk as it is. They are those that have no comments."""
        try:
            if files.has_crlf_or_bom(path):
                self._bridge.request(_LIST_COMMENTS, harmless=True)
        except VMarkError as error:
            if error.code == "NO_ANSWER":
                raise
            return error.code == "UNSUPPORTED"
        return False

    def _is_in_editor(self, tab: Tab) -> bool:
        return next((each.get("active", True) for each in self.tabs() if each.get("id") == tab.id), True)

    def _note(self, snapshot: Snapshot, read_to: int | None = None, *, ours: bool = False) -> Seen:
        return self._revisions.note(snapshot.revision, self._clock.time(), read_to, ours=ours)

    def _is_known(self, snapshot: Snapshot) -> bool:
        return self._revisions.read_to(snapshot.revision) == WHOLE or not snapshot.content.strip()

    def _holds_users_changes(self, snapshot: Snapshot) -> bool:
        return snapshot.dirty and not self._revisions.is_ours(snapshot.revision)

    def _wait_for_typing(self, tab: Tab, now: Snapshot, expected: str | None) -> Snapshot:
        """Read until a revision has settled, or is no longer the expected one."""
        start = self._clock.time()
        while True:
            since, delay = self._note(now).since, flush_seconds(now.content)
            # A revision must have been old enough when this read was asked for, not just when it came.
            if now.asked >= since + delay or expected not in (None, now.revision):
                return now
            if self._clock.time() - start > _PATIENCE_SECONDS:
                raise _busy()
            self._clock.sleep(min(delay, max(0, since + delay - self._clock.time())))
            earlier, now = now, self.fetch(tab)
            if now.revision == earlier.revision:
                return now

    def _write(self, tab: Tab, before: Snapshot, payload: Json, save: bool | None, known: bool) -> Json:
        withheld = save is None and self._holds_users_changes(before) and before.facts.get("filePath")
        spoils = not withheld and save is not False and self._saving_spoils(before.facts.get("filePath"))
        if withheld or spoils or save is False:
            payload["save"] = False
        try:
            result = _record(self._bridge.request(payload))
        except VMarkError as error:
            if error.code != "OUTCOME_UNKNOWN":
                raise
            result = self._recover(tab, before, payload, error)
        result = self._confirm(tab, before, result, _as_held(payload["content"]), known)
        if withheld:
            result["save_skipped"] = "unsaved_changes"
            _remark(result, "Not saved: the tab had unsaved changes. Save only if the user wants them saved.")
        if spoils:
            result["save_skipped"] = "line_ends"
            _remark(result, f"Not saved: {_LINE_ENDS}")
        if "save_error" in result:
            message = f"The text was changed in VMark, but not saved: {result['save_error']}. Do not redo it."
            raise VMarkError("SAVE_FAILED", message, **result)
        return result

    def _recover(self, tab: Tab, before: Snapshot, payload: Json, unknown: VMarkError) -> Json:
        """The result of a write whose answer was lost, if a read shows that it landed."""
        try:
            now = self.fetch(tab)
        except VMarkError:
            now = before
        if now.content == _as_held(payload["content"]) != before.content:
            result = {"revision": now.revision, "saved": not now.dirty}
            return _remark(result, "VMark's answer was lost, but a read shows that the change was made.")
        if "expected_revision" not in payload:
            raise unknown
        message = f"{unknown.message} A repeat with this expected_revision cannot apply twice."
        raise VMarkError(unknown.code, message, expected_revision=payload["expected_revision"])

    def _confirm(self, tab: Tab, before: Snapshot, result: Json, written: str | None, known: bool) -> Json:
        """Put in `result` a revision that the next change can use, or else say what differs.

        `written` is the new text, unless VMark worked it out. `known` says that the caller knew all the old.
        """
        if "revision" not in result:
            return result
        try:
            if written is None:
                first = self.fetch(tab)
                written, known = first.content, known and first.revision == result["revision"]
            # Only the tab in the editor goes on changing, and not in the versions that report `applied`.
            if "applied" not in result and self._is_in_editor(tab):
                self._clock.sleep(flush_seconds(written))
            after = self.fetch(tab)
            trusted = after.content == written or after.revision == result["revision"]
            ours = trusted and not self._holds_users_changes(before)
            self._note(after, WHOLE if trusted and known else None, ours=ours)
        except VMarkError as error:
            return _remark(
                result, f"It was changed, but reading it back failed ({error.code}). Read it again."
            )
        result["dirty"] = after.dirty
        if after.content != written:
            result["differs"] = edits.difference(written, after.content)
            result["differing_lines"] = edits.differing_lines(written, after.content)
        if not trusted:
            return _remark(
                result,
                "The text has since been reformatted by VMark or changed by the user (see differs), so this "
                "revision is stale. edit needs none; for write, read again.",
            )
        result["revision"] = after.revision
        if "differs" in result:
            _remark(result, "VMark also restyled other lines (see differs). Tell the user.")
        return result if known else _remark(result, "A whole write needs a whole read first.")


def _record(data: Any) -> Json:
    return data if isinstance(data, dict) else {}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _digest(selection: Json) -> str:
    """Of a selection's place. At one revision, that settles its text."""
    return hashlib.sha256(ascii([selection.get(name) for name in ("mode", "range")]).encode()).hexdigest()[
        :16
    ]


def _as_held(content: str) -> str:
    """VMark holds text without a byte order mark, and with line feeds alone."""
    return content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _overtaken(error: VMarkError) -> bool:
    """Whether nothing was written because the user typed: before VMark's check, or just after it."""
    return error.code in ("STALE", "STALE_PARENT") or _reason(error) in ("edited", "selection")


def _is_busy(error: VMarkError) -> bool:
    return error.code in BUSY or _reason(error) == "composing"


def _reason(error: VMarkError) -> Any:
    return error.code == "ABORTED" and error.details.get("reason")


def _remark(result: Json, note: str) -> Json:
    result["note"] = f"{result['note']} {note}" if "note" in result else note
    return result


def _busy() -> VMarkError:
    return VMarkError("BUSY", "The user is typing in this document. Nothing was changed. Try again shortly.")
