"""Finding VMark, staying connected to it, and saying what went wrong."""

import json
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from rigs.tmux import until
from rigs.vmark import Double, failure
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from cuecard.vmark import VMarkError, bridge, discovery, installed


def test_the_port_file_follows_each_platforms_rule(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "APPDATA", "VMARK_APP_IDENTIFIER"):
        monkeypatch.setenv(name, "")
    assert discovery.port_file("linux") == tmp_path / ".local/share/app.vmark/mcp-port"
    assert discovery.port_file("win32") == tmp_path / "AppData/Roaming/app.vmark/mcp-port"
    assert not installed()
    discovery.port_file().parent.mkdir(parents=True)
    assert installed()
    monkeypatch.setenv("XDG_DATA_HOME", "relative")
    assert installed()
    for name, value in {"XDG_DATA_HOME": "/x", "APPDATA": "/a", "VMARK_APP_IDENTIFIER": "dev"}.items():
        monkeypatch.setenv(name, value)
    assert discovery.port_file("linux") == Path("/x/dev/mcp-port")
    assert discovery.port_file("win32") == Path("/a/dev/mcp-port")
    assert discovery.port_file("darwin") == tmp_path / "Library/Application Support/dev/mcp-port"


@pytest.mark.parametrize("text", ["", "9223", "0:secret", "70000:secret", "９２:secret", "secret", "12:"])
def test_a_bad_port_file_is_named_but_not_quoted(tmp_path, text):
    (tmp_path / "port").write_text(text, "utf-8")
    error = failure(discovery.read_address, tmp_path / "port")
    assert error["error"] == "BAD_PORT_FILE" and "secret" not in error["message"].replace(str(tmp_path), "")


def test_one_client_outlives_vmarks_absence_start_and_restart(tmp_path):
    double = Double(tmp_path, virtual=True)
    double.app.add("text")
    vmark = double.client()
    assert failure(vmark.call, "document", "read")["error"] == "NOT_RUNNING"
    with double:
        for _ in range(3):
            assert vmark.call("document", "read")["content"] == "text"
            assert vmark.call("session", "get_state")["windows"]
            double.restart()
    assert [hello["type"] for hello in double.hellos] == ["auth", "identify"] * 3
    assert len({hello["payload"].get("token") for hello in double.hellos[::2]}) == 3


def test_a_port_file_left_by_a_crash_means_not_running(double):
    double.stop(crash=True)
    assert failure(double.client().call, "session", "get_state")["error"] == "NOT_RUNNING"


def test_a_web_server_that_has_taken_the_port_is_not_followed(double):
    def redirect():
        with listener.accept()[0] as stream:
            stream.recv(4096)
            stream.sendall(f"HTTP/1.1 302 Found\r\nLocation: ws://127.0.0.1:{double.port}/\r\n\r\n".encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        double.port_file.write_text(f"{listener.getsockname()[1]}:{double.token}")
        threading.Thread(target=redirect, daemon=True).start()
        assert failure(double.client().call, "session", "get_state")["error"] == "CONNECT_FAILED"
    assert double.hellos == []


def connected(vmark):
    """A short timeout is for the request that gets no answer. On a busy machine, others may miss it too."""

    def answers():
        with suppress(VMarkError):
            return vmark.call("session", "get_state")["windows"]

    return until(answers)


def test_sending_to_a_frozen_vmark_gives_up(double):
    vmark = double.client(timeout=2)
    connected(vmark)
    with double.frozen():
        error = failure(vmark.call, "workspace", "open", filePath="/x" * 8_000_000)
    assert error["error"] == "OUTCOME_UNKNOWN" and "in 2 s" in error["message"]
    assert connected(vmark)


def test_a_call_interrupted_between_fragments_does_not_spoil_the_next(double, monkeypatch):
    def interrupted(message):
        yield message[:5]
        raise KeyboardInterrupt

    vmark = double.client()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bridge, "_fragments", interrupted)
        vmark.call("session", "get_state")
    assert vmark.call("session", "get_state")["windows"]


@pytest.mark.parametrize(
    "said",
    [
        "Request timeout after 20s (including retry with webview wake)",
        "window 'doc-1': Response channel closed on retry",
        "Target window 'doc-1' was closed during retry",
        "Failed to re-emit to window 'main' on retry: gone",
    ],
)
def test_a_request_that_vmark_gave_up_on_is_in_doubt_unless_it_only_reads(double, said):
    vmark = double.client()
    double.intercept = lambda _: {"success": False, "error": said}
    assert failure(vmark.call, "workspace", "new")["error"] == "OUTCOME_UNKNOWN"
    assert failure(vmark.call, "document", "edit", edits=[{"old": "a", "new": "b"}])["error"] == "NO_ANSWER"


def test_the_token_stays_out_of_errors_and_logs(double, caplog):
    caplog.set_level(logging.DEBUG)
    double.intercept = lambda _: {
        "success": False,
        "error": f"bad {double.token}",
        "data": {"a": [double.token]},
    }
    errors = [failure(double.client().call, "session", "get_state")]
    double.port_file.write_text(f"{double.port}:{double.token}0")
    errors.append(failure(double.client().call, "session", "get_state"))
    assert [error["error"] for error in errors] == ["FAILED", "AUTH_FAILED"]
    assert double.token[:12] not in json.dumps(errors) + caplog.text


def test_resolving_takes_the_clients_token_from_the_environment(double, monkeypatch):
    edge = {"workspace_root": "/notes", "txf": "t", "input": 0, "resolution": "accept-newer"}
    monkeypatch.delenv("VMARK_MCP_TOKEN", raising=False)
    assert (
        "VMARK_MCP_TOKEN" in failure(double.client().call, "coherence_resolve", "resolve", **edge)["message"]
    )
    monkeypatch.setenv("VMARK_MCP_TOKEN", double.app.client_token)
    assert double.client().call("coherence_resolve", "resolve", **edge) == {"entryId": "e1"}


@pytest.mark.parametrize("fault", ["drop", "apply-and-drop", "silence"])
def test_a_request_without_an_answer_is_never_sent_again(double, fault):
    vmark = double.client(timeout=2 if fault == "silence" else 25)
    double.intercept = lambda request: None if request["type"] == "vmark.session.get_state" else fault
    for tool, action, code in (("workspace", "new", "OUTCOME_UNKNOWN"), ("document", "read", "NO_ANSWER")):
        connected(vmark)
        assert failure(vmark.call, tool, action)["error"] == code
    assert connected(vmark)
    assert len(until(lambda: double.sent("workspace.new"))) == 1


def test_threads_share_one_connection_and_get_their_own_answers(double):
    tabs = [double.app.add(str(number)) for number in range(40)]
    vmark = double.client()
    with ThreadPoolExecutor(8) as pool:
        texts = pool.map(lambda tab: vmark.call("document", "read", tabId=tab.id)["content"], tabs)
    assert list(texts) == [tab.store for tab in tabs]
    assert len(double.hellos) == 2


def test_large_text_goes_in_fragments_and_too_large_text_is_refused(double):
    tab, vmark = double.app.add(""), double.client()
    text = "语" * 2_000_000
    vmark.call("document", "write", content=text, force=True)
    assert vmark.call("document", "read")["content"] == tab.disk == text
    assert failure(vmark.call, "document", "write", content=text * 3, force=True)["error"] == "TOO_LARGE"
    assert tab.editor == text


@pytest.mark.parametrize(
    ("error", "data", "code", "said"),
    [
        ('{"error":"READ_ONLY","message":"Locked"}', None, "READ_ONLY", "Locked"),
        ("TAB_LIMIT: eight are open", {"token": "TAB_LIMIT"}, "TAB_LIMIT", "eight are open"),
        ("TIMEOUT", {"navigationId": "n1"}, "TIMEOUT", "wait on"),
        ("NEW_IN_A_LATER_VERSION", None, "NEW_IN_A_LATER_VERSION", "New in a later version"),
        ("no active browser tab", None, "FAILED", "no active browser tab"),
        ("EVAL_TIMEOUT: no result", {"token": "EVAL_TIMEOUT"}, "EVAL_TIMEOUT", "may or may not"),
        ("ATTACHMENT_REQUIRED", {"needsApproval": True}, "ATTACHMENT_REQUIRED", "their own browser tab"),
        (
            "needs consent",
            {"needsApproval": True, "retry": {"tabId": "b"}},
            "APPROVAL_REQUIRED",
            "data.retry",
        ),
    ],
)
def test_vmarks_forms_of_error_come_out_in_one_shape(double, error, data, code, said):
    double.intercept = lambda _: {"success": False, "error": error, "data": data}
    found = failure(double.client().call, "browser", "navigate", url="https://example.test/")
    assert (found["error"], found.get("data")) == (code, data)
    assert said in found["message"]


def test_an_approval_says_what_the_user_must_do_and_the_repeat_succeeds(double):
    double.app.add("text")
    vmark = double.client()
    error = failure(vmark.call, "workspace", "open_workspace", folderPath="/book")
    assert error["error"] == "APPROVAL_REQUIRED" and "approve opening /book" in error["message"]
    double.app.approve()
    assert vmark.call("workspace", "open_workspace", folderPath="/book")["opened"]
    assert "Auto-approve" in failure(vmark.call, "workspace", "save_as", filePath="/notes/b.md")["message"]


def test_refusals_that_vmark_calls_successes_are_failures(double):
    tab, vmark = double.app.add("text"), double.client()
    tab.disk = "older"
    error = failure(vmark.call, "workspace", "close", tabId=tab.id)
    assert (error["error"], error["closed"], error["reason"]) == ("CLOSE_REFUSED", False, "DIRTY")
    assert failure(vmark.call, "browser", "style", ref="e9", addClasses=["a"])["error"] == "NOT_STYLED"
    double.intercept = lambda _: {"success": True, "data": {"activated": False, "image": ""}}
    assert failure(vmark.call, "workspace", "switch_tab", tabId=tab.id)["error"] == "NOT_ACTIVATED"
    assert failure(vmark.call, "browser_read", "screenshot")["error"] == "NO_IMAGE"


def test_the_browser_off_macos_is_not_worth_a_retry(double):
    double.app.platform = "linux"
    error = failure(double.client().call, "browser_read", "read")
    assert error["error"] == "UNSUPPORTED_PLATFORM" and "Do not retry" in error["message"]


def test_the_double_is_as_strict_and_as_lax_as_vmark(double):
    tab, address = double.app.add("text"), f"ws://127.0.0.1:{double.port}/"
    with pytest.raises(InvalidStatus, match="403"), connect(address, origin="null", proxy=None):
        pass
    with connect(address, proxy=None) as link:
        write = {"type": "vmark.document.write", "content": "gone", "expected_revision": None}
        link.send(json.dumps({"id": "auth", "type": "auth", "payload": {"token": double.token}}))
        link.send(json.dumps({"id": 1, "type": "request", "payload": write}))
        link.send(json.dumps({"id": "2", "type": "request", "payload": write}))
        assert [json.loads(link.recv())["id"] for _ in range(3)] == ["system", "auth", "2"]
        assert tab.disk == "gone"
        with pytest.raises(ConnectionClosed):
            link.send("x" * (4 * 2**20 + 1))
            link.recv()
