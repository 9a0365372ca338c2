"""Every action's request, and the calls that never reach VMark."""

from contextlib import suppress

import pytest
from rigs.model import filled
from rigs.vmark import failure

from cuecard.vmark import VMarkError
from cuecard.vmark.actions import TOOLS
from cuecard.vmark.calls import check
from cuecard.vmark.guide import TOPICS, guide

URL = {"url": "https://example.test/"}
ROOT = {"workspace_root": "/notes"}
EDGE = {**ROOT, "txf": "x", "input": 1, "resolution": "waive"}
PATCH = {"kind": "step.set", "jobId": "build", "stepIndex": 0, "path": "if", "value": None}
THREAD = {"commentId": "c1", "expectedCommentGen": "1"}
FILTER = {"kind": "trigger.setFilters", "event": "push", "filter": "branches"}
AS_GIVEN = [
    ("workspace new", {"kind": "markdown", "windowLabel": "main"}),
    ("workspace open", {"filePath": " /notes/x.md "}),
    ("workspace open_workspace", {"folderPath": "/other"}),
    ("workspace save", {}),
    ("workspace save_as", {"tabId": "t1", "filePath": "/notes/y.md"}),
    ("workspace close", {"tabId": "t9", "force": True}),
    ("workspace switch_tab", {"tabId": "t1"}),
    ("workspace focus_window", {"windowLabel": "main"}),
    ("document read", {}),
    ("document read", {"tabId": "\x85t1"}),
    ("document write", {"tabId": "t9", "content": "", "expected_revision": "r", "save": False}),
    ("document transform", {"kind": "cjk-spacing", "expected_revision": "r"}),
    ("workflow apply_patch", {"patches": [PATCH], "expected_revision": "r"}),
    ("workflow validate", {"tabId": "t1"}),
    ("selection get", {}),
    ("selection set", {"content": "", "expected_revision": "r", "addresses": ["c1"]}),
    ("comments list", {}),
    ("comments reply", {**THREAD, "body": "Done"}),
    ("comments mark_addressed", THREAD),
    ("selection set", {"content": " 语 🙂", "expected_revision": "r"}),
    ("browser act", {"operation": "click", "role": "link", "name": " Next "}),
    ("browser act", {"operation": "type", "ref": "e1", "text": ""}),
    ("browser act", {"operation": "scroll", "dy": 0}),
    ("browser act", {"operation": "key", "key": " ", "modifiers": {"alt": True}}),
    ("browser open", {**URL, "timeoutMs": 9000, "profile": "a.b"}),
    ("browser navigate", {**URL, "tabId": "b1"}),
    ("browser close", {"tabId": "b1"}),
    ("browser style", {"ref": "e1", "set": {"color": "red"}, "removeClasses": ["a"]}),
    ("browser execute_js", {"script": "é" * 32768}),
    (
        "browser workflow_run",
        {"source": "s", "inputs": {"item": ""}, "allowRepeat": True, "resumeRunId": "r"},
    ),
    ("browser workflow_cancel", {"runId": "r"}),
    ("browser workflow_record", {"recordOp": "start"}),
    ("browser_read read", {}),
    ("browser_read screenshot", {"tabId": "b1"}),
    ("browser_read query", {"selector": "p", "fields": {"styles": ["top"]}}),
    ("browser_read extract", {}),
    ("browser_read console", {}),
    ("browser_read wait", {"navigationId": "n", "timeoutMs": 1}),
    ("browser_read wait_for", {"role": "alert", "name": "Saved"}),
    ("browser_read workflow_status", {"runId": "r"}),
    ("coherence status", ROOT),
    ("coherence edges", ROOT),
    ("coherence claims", ROOT),
    ("coherence contexts", ROOT),
    ("coherence_resolve resolve", {**EDGE, "reason": "meant"}),
]
CHANGED = [
    ("session get_state", {}, {"clientProtocol": "0.3.0"}),
    ("workspace close", {"tabId": "\ufeff t9 "}, {"tabId": "t9", "force": False}),
    ("workspace open_workspace", {"folderPath": "/o", "windowLabel": "main"}, {"folderPath": "/o"}),
    ("document write", {"content": "x", "force": True, "save": True}, {"content": "x"}),
    ("document write", {"content": "", "force": True, "save": "never"}, {"content": "", "save": False}),
    ("browser style", {"set": [{"name": "top", "value": "0"}]}, {"set": {"top": "0"}}),
    (
        "workflow apply_patch",
        {"patches": [{**PATCH, "key": "", "value": "", "valueJson": '{"a": 1}'}], "force": True},
        {"patches": [{**PATCH, "value": {"a": 1}}]},
    ),
    ("document transform", {"kind": "cjk-format", "force": True}, {"kind": "cjk-format"}),
    ("workflow apply_patch", {"patches": [], "force": True}, {"patches": []}),
    ("selection set", {"content": "", "force": True}, {"content": ""}),
    ("browser open", {**URL, "tabId": "b1", "timeoutMs": 250.0}, {**URL, "timeoutMs": 250}),
    (
        "browser act",
        {"operation": "scroll", "ref": " ", "dy": -2.5, "key": "a"},
        {"operation": "scroll", "dy": -2.5},
    ),
    ("browser style", {"selector": "", "injectCss": "p{}"}, {"injectCss": "p{}"}),
    ("browser session_save", {"handle": " h "}, {"type": "vmark.browser.session.save", "handle": "h"}),
    ("browser session_load", {"handle": "h"}, {"type": "vmark.browser.session.load", "handle": "h"}),
    ("browser console_clear", {}, {"type": "vmark.browser.console", "clear": True}),
    ("browser workflow_run", {"source": "s", "allowRepeat": False, "resumeRunId": ""}, {"source": "s"}),
    ("browser_read wait_for", {"ref": "", "text": " ", "urlContains": ""}, {"text": " "}),
]
CASES = [(call, given, given) for call, given in AS_GIVEN] + CHANGED
REFUSED = [
    ("editor read", {}, "no tool"),
    ("document delete", {}, "no action"),
    ("document write", {"content": "x", "expectedRevision": "r"}, "expected_revision"),
    ("document write", {"content": None, "expected_revision": "r"}, "content must"),
    ("document write", {"content": "x", "force": True, "save": 0}, "save must"),
    ("document write", {"content": "x", "force": True, "tabId": None}, "tabId"),
    ("workspace open", {"filePath": "notes/a.md"}, "absolute"),
    ("document write", {"content": "x", "expected_revision": 7}, "expected_revision must"),
    ("document write", {"content": "x", "expected_revision": " "}, "not blank"),
    ("document write", {"content": "x", "force": "true"}, "true or false"),
    ("document write", {"content": "x", "force": True, "tabId": ""}, "tabId"),
    ("document write", {"content": "x", "force": True, "section": "Intro"}, "section"),
    ("document write", {"force": True}, "needs content"),
    ("document read", {"save": 1}, "save must"),
    ("document read", {"lines": "٣"}, "range"),
    ("document read", {"lines": "1", "section": "A"}, "not both"),
    ("document edit", {"edits": []}, "one or more"),
    ("document edit", {"edits": [{"old": "", "new": "x"}]}, "old not empty"),
    ("document edit", {"edits": [{"old": "a"}]}, "{old, new}"),
    ("document edit", {"edits": [{"old": "a", "new": "b", "all": True}]}, "{old, new}"),
    ("document propose", {"edits": [{"old": "a", "new": "\ud83d"}]}, "JSON"),
    ("document transform", {"kind": ["cjk-format"], "force": True}, "one of"),
    ("workflow apply_patch", {"patches": [{"value": float("nan")}], "force": True}, "list of objects"),
    ("workflow apply_patch", {"patches": [PATCH, FILTER], "force": True}, "Patch 2"),
    ("workflow apply_patch", {"patches": [{**FILTER, "value": "main"}], "force": True}, "list of strings"),
    ("workflow apply_patch", {"patches": [{**PATCH, "stepIndex": -1}], "force": True}, "needs stepIndex"),
    ("workspace save", {"filePath": "/notes/b.md"}, "filePath"),
    ("workspace open", {"filePath": "/\ud800"}, "JSON"),
    ("workspace close", {}, "needs tabId"),
    ("browser close", {}, "needs tabId"),
    ("browser act", {"operation": "click", "role": "link"}, "both role and name"),
    ("browser act", {"operation": "click", "ref": "e1", "name": "Go"}, "either ref"),
    ("browser act", {"operation": "type", "ref": "e1"}, "needs text"),
    ("browser act", {"operation": "scroll"}, "exactly one"),
    ("browser act", {"operation": "scroll", "dy": True}, "number"),
    ("browser act", {"operation": "scroll", "dy": float("inf")}, "finite"),
    ("browser act", {"operation": "key"}, "needs key"),
    ("browser act", {"operation": "key", "key": "a", "modifiers": {"cmd": True}}, "ctrl"),
    ("browser open", {**URL, "timeoutMs": 9001}, "1 to 9000"),
    ("browser open", {**URL, "timeoutMs": 1.5}, "whole"),
    ("browser open", {**URL, "profile": "a/b"}, "profile"),
    ("browser style", {"ref": "e1"}, "needs one of"),
    ("browser execute_js", {"script": "é" * 32769}, "65,536"),
    ("browser session_save", {"handle": "h" * 129}, "128"),
    ("browser_read console", {"clear": True}, "clear"),
    ("browser_read wait_for", {"ref": "e1", "text": "a"}, "exactly one"),
    ("browser_read wait_for", {"text": "a", "name": "n"}, "only with role"),
    ("coherence status", {"workspace_root": ""}, "not empty"),
    ("coherence_resolve resolve", {**EDGE, "reason": " "}, "reason"),
    ("coherence_resolve resolve", {**EDGE, "reason": "r", "input": -1}, "input"),
]


def test_each_call_sends_its_request_once(double):
    double.app.add("text\n")
    vmark = double.client()
    for call, given, wire in CASES:
        tool, action = call.split()
        double.requests.clear()
        with suppress(VMarkError):
            vmark.call(tool, action, **given)
        expected = {"type": f"vmark.{tool.split('_')[0]}.{action}", **wire}
        assert [each for each in double.requests if each["type"] == expected["type"]] == [expected]


@pytest.mark.parametrize("nulls", [False, True])
def test_a_call_with_every_argument_filled_in_means_the_same(nulls):
    edits = {"edits": [{"old": "a", "new": ""}]}
    ours = [("document edit", edits), ("document propose", edits), ("document outline", {})]
    ours += [("document read", {"section": "A"}), ("browser act", {"operation": "scroll", "ref": "e1"})]
    for call, given in [*AS_GIVEN, *ours]:
        tool, action = call.split()
        schema = TOOLS[tool].schema
        given = {name: value for name, value in given.items() if name not in ("set", "inputs", "fields")}
        blanks = dict.fromkeys(schema["properties"]) if nulls else filled(schema)
        del blanks["action"]
        plain, full = (check(tool, action, arguments).arguments for arguments in (given, blanks | given))
        assert {name: value for name, value in full.items() if name in plain or value is not False} == plain


def test_the_cases_cover_all_44_actions():
    offered = {f"{name} {action}" for name, tool in TOOLS.items() for action in tool.actions}
    covered = {call for call, _, _ in CASES}
    assert len(covered) == 44
    assert offered - covered == {"document edit", "document outline", "document propose"}


def test_a_wrong_call_is_refused_with_its_reason_and_sends_nothing(double):
    vmark = double.client()
    for call, given, reason in REFUSED:
        error = failure(vmark.call, *call.split(), **given)
        assert error["error"] == "INVALID_ARGUMENTS" and reason in error["message"], (call, given)
    assert double.requests == []


@pytest.mark.parametrize("force", [{}, {"force": False}])
def test_the_four_mutations_need_a_revision(double, force):
    vmark = double.client()
    for call, given in [
        ("document write", {"content": ""}),
        ("document transform", {"kind": "cjk-format"}),
        ("workflow apply_patch", {"patches": []}),
        ("selection set", {"content": ""}),
    ]:
        error = failure(vmark.call, *call.split(), **given, **force)
        assert error["error"] == "REVISION_REQUIRED" and "expected_revision?" in error["usage"]
    assert double.requests == []


def test_every_argument_is_declared_used_and_in_the_guide():
    whole = "".join(map(guide, TOPICS))
    for tool in TOOLS.values():
        assert set().union(*(action.takes for action in tool.actions.values())) == set(tool.arguments)
        assert all(action.usage in whole for action in tool.actions.values())
