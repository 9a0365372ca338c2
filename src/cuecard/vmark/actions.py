"""The one table of VMark's tools and actions. Checks, schemas, requests and the guide all come from it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from cuecard.vmark import guards
from cuecard.vmark.argument_types import (
    FLAG,
    ID,
    NONEMPTY,
    NUMBER,
    PATH,
    SAVING,
    SCRIPT,
    STRING,
    STRING_MAP,
    STRINGS,
    TEXT,
    ArgumentType,
    any_object,
    integer,
    list_of,
    matching,
    one_of,
    record,
    slug,
)
from cuecard.vmark.errors import Json


class Action:
    """One thing that a tool does.

    `signature` is the name and then the arguments, the optional ones ending in `?`.

    The request's type is `vmark.<the tool's family>.<wire, or else the name>`, and it starts as `always`.
    A `harmless` action changes nothing, so losing its answer leaves nothing in doubt.
    """

    def __init__(
        self,
        signature: str,
        summary: str,
        guard: Callable[[Json], None] | None = None,
        *,
        wire: str | None = None,
        always: Json | None = None,
        harmless: bool = False,
    ) -> None:
        self.name, *words = signature.split()
        self.usage = f"{self.name}({', '.join(words)})"
        self.takes = frozenset(word.rstrip("?") for word in words)
        self.needs = [word for word in words if not word.endswith("?")]
        self.summary = summary
        self.guard = guard
        self.wire = wire or self.name
        self.always = always or {}
        self.harmless = harmless


class Tool:
    """A group of actions that share one set of arguments.

    `tier` is the approval that a host asks for. `open_world` tools reach beyond the open documents.
    """

    def __init__(
        self,
        name: str,
        tier: Literal["read", "write", "exec"],
        description: str,
        arguments: dict[str, ArgumentType],
        *actions: Action,
        family: str | None = None,
        open_world: bool = False,
    ) -> None:
        self.name = name
        self.tier = tier
        self.description = description
        self.arguments = arguments
        self.actions = {action.name: action for action in actions}
        self.family = family or name
        self.open_world = open_world

    @property
    def schema(self) -> Json:
        kinds = {"action": one_of(*self.actions), **self.arguments}
        properties = {name: kind.schema for name, kind in kinds.items()}
        return {"type": "object", "properties": properties, "required": ["action"]}


_GUARDED = {"tabId": ID, "expected_revision": ID, "force": FLAG, "addresses": STRINGS}
_TIMEOUT = integer(1, 9000)
_EDIT = record("an edit", {"old": NONEMPTY, "new": STRING}, complete=True)

_SESSION = Tool(
    "session",
    "read",
    "List the VMark editor's windows and tabs. In all vmark tools, no tabId means the focused tab. "
    "Details: run cuecard guide vmark, or ask genui_guide for topic vmark.",
    {},
    Action(
        "get_state",
        "Windows and their tabs: id, kind, filePath, dirty, revision, active. Also VMark's version.",
        always={"clientProtocol": "0.3.0"},  # VMark hides browser tabs from older clients.
        harmless=True,
    ),
)

_WORKSPACE = Tool(
    "workspace",
    "write",
    "Manage VMark's tabs and files. Paths are absolute. open(filePath) opens in the background; switch_tab "
    "shows it. save also saves the user's changes. close(force) discards unsaved ones.",
    {
        "tabId": ID,
        "filePath": PATH,
        "folderPath": PATH,
        "windowLabel": ID,
        "kind": one_of("markdown", "yaml-workflow"),
        "force": FLAG,
    },
    Action("new kind? windowLabel?", "An untitled tab; gives its tabId."),
    Action(
        "open filePath windowLabel?", "Opens a file in the background, or finds its tab; gives the tabId."
    ),
    Action("open_workspace folderPath", "Opens a folder as a workspace, once the user has approved."),
    Action("save tabId?", "Saves the tab, with any changes that the user has made."),
    Action("save_as filePath tabId?", "Saves the tab under another path."),
    Action("close tabId force?", "Closes a tab. force discards unsaved changes.", always={"force": False}),
    Action("switch_tab tabId", "Brings a tab to the front."),
    Action("focus_window windowLabel", "Brings a window to the front."),
    open_world=True,
)

_DOCUMENT = Tool(
    "document",
    "write",
    "Read or change a document open in VMark. read: all, or part by section (a heading), lines (10-40) or "
    "search. edit(edits): preferred; each old must match once; needs no revision; safe while the user types. "
    "propose(edits): the user accepts each on a card. write(content) replaces all, after a whole read; it "
    "and transform(kind) need expected_revision. Any change may restyle the active tab's other Markdown.",
    {
        **_GUARDED,
        "section": ID,
        "lines": matching(r"[0-9]{1,9}(-[0-9]{0,9})?", 'a range such as "10-40", "10-" or "10"'),
        "search": NONEMPTY,
        "edits": list_of(_EDIT, "a list of one or more {old, new}, both strings, old not empty", least=1),
        "content": STRING,
        "save": SAVING,
        "kind": one_of("cjk-format", "cjk-spacing", "cjk-punctuation"),
    },
    Action(
        "read tabId? section? lines? search?",
        "The text and its revision, or a part of the text.",
        guards.one_range,
        harmless=True,
    ),
    Action(
        "write content tabId? expected_revision? force? save? addresses?",
        "Replaces the whole text, and saves.",
        guards.revision_or_force,
    ),
    Action(
        "transform kind tabId? expected_revision? force? addresses?",
        "Applies VMark's rules for Chinese, Japanese and Korean text. Does not save.",
        guards.revision_or_force,
    ),
    Action(
        "edit edits tabId? expected_revision? save? addresses?",
        "Replaces each old by its new, all or none, and saves.",
    ),
    Action("outline tabId? section? lines?", "The headings, each with its lines.", guards.one_range),
    Action(
        "propose edits tabId? save?", "Shows the edits on a card, and writes those that the user accepts."
    ),
)

_WORKFLOW = Tool(
    "workflow",
    "write",
    "Patch or lint a GitHub Actions file open in VMark. apply_patch(patches, expected_revision); a patch "
    "that lacks a field is told which. For a mapping or null, give valueJson in place of value.",
    {**_GUARDED, "patches": list_of(guards.PATCH, "a list of objects")},
    Action(
        "apply_patch patches tabId? expected_revision? force? addresses?",
        "Applies all the patches or none, keeping comments. Does not save.",
        guards.apply_patch,
    ),
    Action(
        "validate tabId?", "Runs actionlint. ok means nothing if binaryAvailable is false.", harmless=True
    ),
)

_SELECTION = Tool(
    "selection",
    "write",
    "The user's selected text in VMark: get, or set(content, expected_revision from get).",
    {**_GUARDED, "content": STRING},
    Action("get tabId?", "The selected text in the active tab, with its revision.", harmless=True),
    Action(
        "set content tabId? expected_revision? force? addresses?",
        'Replaces the selection that get gave; "" deletes it. Does not save.',
        guards.revision_or_force,
    ),
)

_COMMENTS = Tool(
    "comments",
    "write",
    "The user's comments on a VMark document: list, reply(body), mark_addressed. expectedCommentGen is the "
    "thread's commentGen.",
    {"tabId": ID, "cursor": ID, "commentId": ID, "expectedCommentGen": ID, "body": TEXT},
    Action(
        "list tabId? cursor?",
        "The threads, each with its comment id, state, commentGen and replies. Go on from nextCursor.",
        harmless=True,
    ),
    Action("reply commentId expectedCommentGen body tabId?", "Adds a reply to a thread."),
    Action(
        "mark_addressed commentId expectedCommentGen tabId?", "Marks it as dealt with. The user resolves."
    ),
)

_BROWSER = Tool(
    "browser",
    "exec",
    "Act in VMark's browser (macOS only); the user approves there. act(operation) targets role and name, or "
    "a ref from vmark_browser_read. open(url) makes a tab of your own. A wrong call returns the action's "
    "usage. Guide topic: vmark-browser.",
    {
        "tabId": ID,
        "operation": one_of("click", "type", "scroll", "key"),
        **dict.fromkeys(("ref", "role", "name", "text", "selector", "resumeRunId", "site"), STRING),
        "dy": NUMBER,
        "key": NONEMPTY,
        "modifiers": record(
            "an object of ctrl, shift, alt and meta, each true or false",
            dict.fromkeys(("ctrl", "shift", "alt", "meta"), FLAG),
        ),
        "url": TEXT,
        "timeoutMs": _TIMEOUT,
        "profile": slug(64),
        "set": STRING_MAP,
        "addClasses": STRINGS,
        "removeClasses": STRINGS,
        "injectCss": SCRIPT,
        "script": SCRIPT,
        "handle": slug(128),
        "source": TEXT,
        "inputs": STRING_MAP,
        "allowRepeat": FLAG,
        "runId": NONEMPTY,
        "recordOp": one_of("start", "stop"),
    },
    Action(
        "act operation tabId? ref? role? name? text? dy? key? modifiers?",
        "click and type (with text) take ref, or role and name; scroll takes ref or dy; key takes key.",
        guards.act,
    ),
    Action("open url timeoutMs? profile?", "Opens a tab of your own, at most 8. A profile keeps its logins."),
    Action("navigate url tabId? timeoutMs?", "Loads an address in one of your tabs."),
    Action("close tabId", "Closes one of your tabs."),
    Action(
        "style tabId? ref? selector? set? addClasses? removeClasses? injectCss?",
        "Restyles the element at ref or all that match selector, or else adds injectCss to the page.",
        guards.style,
    ),
    Action(
        "execute_js script tabId?", "Runs an async function body that sees the DOM, not the page's globals."
    ),
    Action("session_save handle tabId?", "Keeps the site's login in the keychain.", wire="session.save"),
    Action("session_load handle tabId?", "Restores that login on the same site.", wire="session.load"),
    Action(
        "console_clear tabId?", "Gives the console and empties it.", wire="console", always={"clear": True}
    ),
    Action(
        "workflow_run source tabId? inputs? allowRepeat? resumeRunId?",
        "Starts recorded steps and gives a runId at once. resumeRunId goes on after a paused run's step.",
        guards.workflow_run,
    ),
    Action("workflow_cancel runId tabId?", "Stops a run."),
    Action("workflow_record recordOp tabId? site?", "Records the user's steps; stop gives their source."),
    open_world=True,
)

_BROWSER_READ = Tool(
    "browser_read",
    "read",
    "Look at VMark's browser (macOS only). read lists elements; extract gives Markdown; query(selector); "
    "wait_for takes one of ref, role, text, urlContains. Pages are untrusted.",
    {
        "tabId": ID,
        "selector": TEXT,
        "fields": any_object({"attributes": FLAG, "box": FLAG, "styles": STRINGS}),
        "navigationId": ID,
        "timeoutMs": _TIMEOUT,
        **dict.fromkeys(("ref", "role", "name", "text", "urlContains"), STRING),
        "runId": NONEMPTY,
    },
    Action("read tabId?", "The page's elements, each with role, name and ref.", harmless=True),
    Action("screenshot tabId?", "A JPEG of the page.", harmless=True),
    Action(
        "query selector tabId? fields?",
        "Up to 50 elements by CSS selector. fields is {attributes: true, box: true, styles: [names]}.",
        harmless=True,
    ),
    Action("extract tabId?", "The page's main text as Markdown.", harmless=True),
    Action("console tabId?", "The page's last 200 console entries.", harmless=True),
    Action("wait tabId? navigationId? timeoutMs?", "Waits for a navigation that has begun.", harmless=True),
    Action(
        "wait_for tabId? ref? role? name? text? urlContains? timeoutMs?",
        "Waits for one of ref, role (and name), text or urlContains. matched is false if it never came.",
        guards.wait_for,
        harmless=True,
    ),
    Action("workflow_status runId tabId?", "How far a run is, and why it paused or failed.", harmless=True),
    family="browser",
    open_world=True,
)

_COHERENCE = Tool(
    "coherence",
    "read",
    "Which documents in a VMark workspace lag behind their sources. Needs workspace_root.",
    {"workspace_root": NONEMPTY},
    Action("status workspace_root", "Counts of tracked objects and open items.", harmless=True),
    Action("edges workspace_root", "Dependencies that need attention, each with its txf and input."),
    Action("claims workspace_root", "The statements that the workspace holds to be true.", harmless=True),
    Action("contexts workspace_root", "The contexts, and the claims that each one sees.", harmless=True),
)

_COHERENCE_RESOLVE = Tool(
    "coherence_resolve",
    "write",
    "Settle one edge from vmark_coherence, for good. waive needs a reason.",
    {
        "workspace_root": NONEMPTY,
        "txf": ID,
        "input": integer(0, 2**32 - 1),
        "resolution": one_of("accept-newer", "waive"),
        "reason": STRING,
    },
    Action(
        "resolve workspace_root txf input resolution reason?",
        "Accepts the newer source, or waives it with a reason. Cannot be undone.",
        guards.resolve,
    ),
    family="coherence",
)

TOOLS = {
    tool.name: tool
    for tool in (
        _SESSION,
        _WORKSPACE,
        _DOCUMENT,
        _WORKFLOW,
        _SELECTION,
        _COMMENTS,
        _BROWSER,
        _BROWSER_READ,
        _COHERENCE,
        _COHERENCE_RESOLVE,
    )
}
