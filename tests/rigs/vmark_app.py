"""What VMark does with a request, modelled on its published source. `rigs.vmark` puts it on a socket."""

import base64
import heapq
import io
import itertools
import json
import random
import re
import string
from pathlib import PurePosixPath

FRAME = 0.016
DELAYS = [(1_000_000, 5), (500_000, 2), (100_000, 1), (50_000, 0.5), (20_000, 0.3), (-1, FRAME)]
BROWSER_ANSWERS = {
    "act": {"result": {"clicked": True}, "generation": 1},
    "open": {"tabId": "b1", "title": "Page", "navigationId": "n1", "loading": False},
    "navigate": {"tabId": "b1", "title": "Page", "navigationId": "n2", "loading": False},
    "wait": {"tabId": "b1", "title": "Page", "navigationId": "n2", "loading": False},
    "close": {"tabId": "b1", "closed": True, "destroyed": True},
    "style": {"result": {"found": True, "styled": True, "count": 1}},
    "execute_js": {"result": 1, "untrusted": True},
    "session.save": {"handle": "shop", "summary": "2 cookies"},
    "session.load": {"handle": "shop", "loaded": True},
    "console": {"entries": []},
    "workflow_run": {"runId": "r1", "steps": 1, "status": "running"},
    "workflow_cancel": {"runId": "r1", "status": "cancelled"},
    "workflow_status": {"runId": "r1", "status": "completed"},
    "workflow_record": {"status": "recording", "tabId": "b1"},
    "read": {"snapshot": [{"role": "button", "name": "Send", "ref": "e1"}]},
    "screenshot": {},
    "query": {"count": 0, "elements": []},
    "extract": {"title": "Page", "markdown": "# Page"},
    "wait_for": {"matched": True},
}
COHERENCE_ANSWERS = {
    "status": {"initialized": True, "objects": 2, "open_items": 1},
    "edges": [{"txf": "t", "input": 0, "state": "version-stale"}],
    "claims": [],
    "contexts": [],
    "resolve": {"entryId": "e1"},
}


class Failure(Exception):
    def __init__(self, error, data=None):
        self.payload = {"success": False, "error": error, **({} if data is None else {"data": data})}


def structured(code, message, data=None, **fields):
    return Failure(json.dumps({"error": code, "message": message, **fields}), data)


def serialised(markdown):
    """The editor writes back what it parsed in its own style."""
    return re.sub(r"(?m)(?:^\|.*\|\n){2,}", _padded, re.sub(r"(?m)^\* ", "- ", markdown))


def _padded(table):
    rows = [[cell.strip() for cell in line[1:-1].split("|")] for line in table[0].splitlines()]
    widths = [max(map(len, column)) for column in itertools.zip_longest(*rows, fillvalue="")]
    cells = [map(str.ljust, row, widths, itertools.repeat(" -"[n == 1])) for n, row in enumerate(rows)]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def jpeg():
    from PIL import Image

    picture = io.BytesIO()
    Image.new("RGB", (64, 48), "teal").save(picture, "JPEG")
    return base64.b64encode(picture.getvalue()).decode()


class Tab:
    """`editor` is what the person sees; `store`, which the bridge reads, trails it; `disk` is the file."""

    def __init__(self, id, text, path, revision):
        self.id, self.path, self.revision = id, path, revision
        self.editor = self.store = self.disk = text
        self.selection = (0, 0)
        self.threads = []
        self.flush_due = None

    @property
    def kind(self):
        return "yaml-workflow" if "/workflows/" in (self.path or "") else "markdown"

    @property
    def dirty(self):
        return self.store != self.disk


class App:
    """`later` is the behaviour of the versions that flush before they read and keep a write's revision."""

    def __init__(self, clock, later, seed):
        self.clock, self.later = clock, later
        self.random = random.Random(seed)
        self.tabs, self.files = {}, {}
        self.active = None
        self.platform = "darwin"
        self.focused = True
        self.read_only = self.disk_full = self.auto_approve = False
        self.asked, self.approved = [], []
        self.typed_while_recording = []
        self.refusals = []
        """The code and fields with which the next writes are refused, as by an input method."""
        self.hung_window = None
        self.connection = None
        self.client_token = "client-secret"
        self._timers = []
        self._numbers = itertools.count(1)

    # What the person and the passing of time do

    def add(self, text, path="/notes/a.md", *, active=True):
        tab = Tab(f"t{next(self._numbers)}", text, path, self._revision())
        self.tabs[tab.id] = tab
        if active:
            self.activate(tab)
        return tab

    def activate(self, tab):
        if self.active:
            self.flush(self.active)
        self.active = tab

    def type(self, text, at=None):
        tab = self.active
        at = len(tab.editor) if at is None else at
        self.retype(tab.editor[:at] + text + tab.editor[at:])

    def retype(self, text):
        tab = self.active
        tab.editor, tab.revision = text, self._revision()
        delay = next(delay for least, delay in DELAYS if len(text) > least)
        due = tab.flush_due = self.clock.time() + delay
        self.after(delay, lambda: tab.flush_due == due and self.flush(tab))

    def flush(self, tab):
        if tab.flush_due is not None:
            tab.flush_due = None
            if tab.store != tab.editor:
                tab.store, tab.revision = tab.editor, self._revision()

    def restyle(self, text):
        """Auto-save has the editor write its tree back. That is no edit, so the revision stays."""
        tab = self.active
        tab.disk = tab.disk if tab.dirty else text
        tab.editor = tab.store = text

    def comment(self, body, replies=()):
        thread = {"comment": f"c{next(self._numbers)}", "state": "open", "commentGen": "1", "body": body}
        self.active.threads.append({**thread, "replies": [{"body": reply} for reply in replies]})
        return self.active.threads[-1]

    def approve(self):
        self.approved.append(self.asked.pop())

    def relaunch(self):
        """Unsaved text survives, under new revisions and tab ids."""
        for tab in self.tabs.values():
            self.flush(tab)
            tab.id, tab.revision = f"t{next(self._numbers)}", self._revision()
        self.tabs = {tab.id: tab for tab in self.tabs.values()}

    def after(self, seconds, job):
        heapq.heappush(self._timers, (self.clock.time() + seconds, next(self._numbers), job))

    def next_timer(self):
        return self._timers[0][0] if self._timers else float("inf")

    def run_timers(self):
        while self.next_timer() <= self.clock.time():
            heapq.heappop(self._timers)[2]()

    # Requests

    def answer(self, request, client_token, connection=None):
        self.connection = connection
        self.run_timers()
        if self.later and self.active:
            self.flush(self.active)
        try:
            if not isinstance(request, dict):
                raise Failure("Request must be an object")
            if not isinstance(request.get("type"), str):
                raise Failure("Request must have a 'type' field")
            family, _, action = request["type"].removeprefix("vmark.").partition(".")
            if family == "browser" and action in BROWSER_ANSWERS:
                data = self._browser(action, request)
            elif family == "coherence" and action in COHERENCE_ANSWERS:
                if action == "resolve" and client_token != self.client_token:
                    raise Failure("resolving needs an identified client")
                data = COHERENCE_ANSWERS[action]
            elif (self.later or family != "comments") and (
                handler := getattr(self, f"on_{family}_{action}", None)
            ):
                data = handler(request)
            else:
                raise Failure(f"Unknown request type: {request['type']}. Update VMark.")
        except Failure as failure:
            return failure.payload
        return {"success": True, "data": data}

    def on_session_get_state(self, request):
        if self.later and self.hung_window:
            raise Failure(f"window '{self.hung_window}': Request timeout after 20s")
        tabs = [
            {"id": tab.id, **self._facts(tab), "active": tab is self.active, "visible": True}
            for tab in self.tabs.values()
        ]
        if request.get("clientProtocol") == "0.3.0" and self.platform == "darwin":
            tabs.append({"id": "b1", "kind": "browser", "active": False, "automationMode": "ai-sandbox"})
        capabilities = {"version": "0.9.120" if self.later else "0.9.66", "mcpProtocol": "0.3.0"}
        return {
            "windows": [{"label": "main", "focused": self.focused, "tabs": tabs}],
            "capabilities": capabilities,
        }

    def on_workspace_new(self, request):
        return {"tabId": self.add("", None).id}

    def on_workspace_open(self, request):
        path = self._reachable(request)
        tab = next((tab for tab in self.tabs.values() if tab.path == path), None)
        if not tab and path not in self.files:
            raise structured("INVALID_PATH", "No such file")
        return {"tabId": (tab or self.add(self.files[path], path, active=False)).id, "alreadyOpen": bool(tab)}

    def on_workspace_open_workspace(self, request):
        folder = {"folderPath": request["folderPath"]}
        if not self._is_approved({**request, "connection": self.later and self.connection}):
            raise structured("APPROVAL_REQUIRED", "Approval needed", {"needsApproval": True, **folder})
        return {"opened": True, **folder}

    def on_workspace_save(self, request):
        tab = self._tab(request)
        if not tab.path:
            raise structured("INVALID_PATH", "Tab has no filePath")
        if self.disk_full:
            raise structured("INTERNAL", "No space left on device")
        tab.disk = tab.store
        return {"filePath": tab.path, "revision": tab.revision}

    def on_workspace_save_as(self, request):
        tab, path = self._tab(request), self._reachable(request)
        if path != tab.path and not self.auto_approve:
            raise structured("APPROVAL_REQUIRED", "Saving to a new location needs approval")
        tab.path, tab.disk = path, tab.store
        return {"revision": tab.revision}

    def on_workspace_close(self, request):
        tab = self._tab(request)
        if tab.dirty and request.get("force") is not True:
            return {"closed": False, "reason": "DIRTY"}
        del self.tabs[tab.id]
        if tab is self.active:
            self.active = next(iter(self.tabs.values()), None)
        return {"closed": True}

    def on_workspace_switch_tab(self, request):
        self.activate(self._tab(request))
        return {"activated": True, "activeTabId": self.active.id}

    def on_workspace_focus_window(self, request):
        if request.get("windowLabel") != "main":
            raise structured("INTERNAL", "Unknown window")
        return {}

    def on_document_read(self, request):
        tab = self._tab(request)
        return {"content": tab.store, **self._facts(tab)}

    def on_document_write(self, request):
        tab = self._writable(request)
        if self.refusals:
            code, fields = self.refusals.pop(0)
            raise structured(code, "Not now", **fields)
        if self.later and self.typed_while_recording:
            self.type(self.typed_while_recording.pop())
            raise structured("ABORTED", "The user edited the document", reason="edited")
        result = self._replace(tab, re.sub(r"\r\n?", "\n", request["content"].removeprefix("\ufeff")))
        if request.get("save") is False or not tab.path:
            return {**result, "saved": False, "save_skipped": "opt_out" if tab.path else "untitled"}
        if self.disk_full:
            return {**result, "saved": False, "save_error": "No space left on device"}
        tab.disk = tab.store
        return {**result, "saved": True}

    def on_document_transform(self, request):
        tab = self._writable(request)
        spaced = re.sub(r"(?<=[一-鿿])(?=[A-Za-z])", " ", tab.store)
        return {"revision": tab.revision} if spaced == tab.store else self._replace(tab, spaced)

    def on_workflow_apply_patch(self, request):
        if any("kind" not in patch for patch in request["patches"]):
            raise structured("INVALID_PATCH", "A patch has no kind")
        self._workflow(request)
        tab = self._writable(request)
        text = tab.store
        for patch in request["patches"]:
            if patch["kind"] == "workflow.set":
                text = re.sub(rf"(?m)^{patch['path']}: .*", f"{patch['path']}: {patch['value']}", text)
        return {"revision": tab.revision} if text == tab.store else self._replace(tab, text)

    def on_workflow_validate(self, request):
        self._workflow(request)
        return {"ok": True, "diagnostics": [], "binaryAvailable": False}

    def on_selection_get(self, request):
        tab = self._selected(self._tab(request))
        start, end = tab.selection
        place = {"range": {"from": start, "to": end}, "mode": "wysiwyg", "tabId": tab.id}
        return {"text": tab.editor[start:end], "isEmpty": start == end, **place, "revision": tab.revision}

    def on_selection_set(self, request):
        tab = self._selected(self._writable(request))
        start, end = tab.selection
        self.retype(tab.editor[:start] + request["content"] + tab.editor[end:])
        self.flush(tab)
        return {"revision": tab.revision, "replaced_chars": end - start}

    def on_comments_list(self, request):
        tab = self._tab(request)
        return {"doc": tab.path, "generation": 1, "threads": tab.threads}

    def on_comments_reply(self, request):
        thread = self._thread(request)
        thread["replies"].append({"body": request["body"]})
        return {"commentGen": thread["commentGen"]}

    def on_comments_mark_addressed(self, request):
        thread = self._thread(request)
        thread["state"] = "addressed"
        return {"commentGen": thread["commentGen"]}

    def _thread(self, request):
        thread = next((t for t in self._tab(request).threads if t["comment"] == request["commentId"]), None)
        if thread is None:
            raise structured("INVALID_COMMENT", "No such comment")
        if thread["commentGen"] != request["expectedCommentGen"]:
            raise structured("STALE_COMMENT", "The thread has changed")
        thread["commentGen"] = str(int(thread["commentGen"]) + 1)
        return thread

    def _browser(self, action, request):
        if self.platform != "darwin":
            if action in ("workflow_status", "workflow_cancel"):
                raise Failure("RUN_NOT_FOUND")
            raise Failure(
                "UNSUPPORTED_PLATFORM: no browser on this system", {"token": "UNSUPPORTED_PLATFORM"}
            )
        page = {"url": "https://example.test/"}
        if action == "execute_js" and not self._is_approved(request):
            asked = {"needsApproval": True, "operation": "eval", **page}
            raise Failure("approval required: 'eval' on https://example.test", asked)
        if action == "style" and request.get("ref", "e1") != "e1":
            return {"result": {"found": False, "styled": False}}
        return {**BROWSER_ANSWERS[action], **page, **({"image": jpeg()} if action == "screenshot" else {})}

    def _replace(self, tab, text):
        live = tab is self.active and tab.kind == "markdown"
        tab.store = tab.editor = serialised(text) if live and self.later else text
        tab.revision, tab.flush_due = self._revision(), None
        if self.later:
            return {"revision": tab.revision, "applied": True, "durable": True}
        if live:
            # The editor takes the text as typing, and then reloads it, which counts as one more change.
            self.retype(serialised(text))
            self.after(FRAME, lambda: setattr(tab, "revision", self._revision()))
        return {"revision": tab.revision}

    def _tab(self, request):
        """Here as everywhere, an argument of the wrong type counts as absent."""
        id = request.get("tabId")
        tab = self.tabs.get(id) if id and isinstance(id, str) else self.active
        if not tab:
            raise structured("INVALID_TAB", "No such tab")
        return tab

    def _writable(self, request):
        if self.read_only:
            raise structured("READ_ONLY", "The document is read-only")
        tab, expected = self._tab(request), request.get("expected_revision")
        if isinstance(expected, str) and expected != tab.revision:
            raise structured("STALE", "The document changed", current_revision=tab.revision)
        return tab

    def _workflow(self, request):
        if self._tab(request).kind != "yaml-workflow":
            raise structured("NOT_WORKFLOW", "The tab is no workflow")

    def _selected(self, tab):
        if tab is not self.active:
            raise structured("INVALID_TAB", "The tab is not active")
        return tab

    def _reachable(self, request):
        path = request["filePath"]
        folders = [PurePosixPath(tab.path).parent for tab in self.tabs.values() if tab.path]
        if not any(PurePosixPath(path).is_relative_to(folder) for folder in folders):
            raise structured("INVALID_PATH", "The path is outside the open folders")
        return path

    def _is_approved(self, request):
        if request in self.approved:
            self.approved.remove(request)
            return True
        self.asked.append(request)
        return False

    def _facts(self, tab):
        return {"revision": tab.revision, "filePath": tab.path, "kind": tab.kind, "dirty": tab.dirty}

    def _revision(self):
        return "rev-" + "".join(self.random.choices(string.ascii_letters + string.digits, k=8))
