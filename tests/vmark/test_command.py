"""`cuecard vmark`, each call in a process of its own."""

import json
import subprocess
import sys

import pytest
from rigs.tmux import Pane

COMMAND = [sys.executable, "-m", "cuecard", "vmark"]
TEXT = "# Title\n\nThe cat sat.\n\n## More\n\n语言 🙂\n"
CAT = [{"old": "cat", "new": "fat cat"}]


def cuecard(*words, **arguments):
    done = subprocess.run(
        [*COMMAND, *words, "--args", "-"],
        input=json.dumps(arguments, ensure_ascii=False).encode(),
        capture_output=True,
        start_new_session=True,
    )
    assert done.stderr == b""
    return done.returncode, json.loads(done.stdout)


def test_a_read_is_printed_whole_and_its_revision_chains_across_processes(pointed):
    tab = pointed.app.add(TEXT + "long " * 16_000, active=False)
    status, read = cuecard("document", "read", tabId=tab.id)
    assert (status, read["content"]) == (0, tab.store)
    _, written = cuecard(
        "vmark_document", "write", tabId=tab.id, content=TEXT, expected_revision=read["revision"]
    )
    assert (
        cuecard("document", "write", tabId=tab.id, content="语", expected_revision=written["revision"])[0]
        == 0
    )
    assert tab.disk == "语"


def test_a_partial_read_is_remembered_across_processes(pointed):
    tab = pointed.app.add(TEXT)
    _, part = cuecard("document", "read", section="More")
    status, error = cuecard("document", "write", content=part["content"], expected_revision=part["revision"])
    assert (status, error["error"], tab.editor) == (1, "PARTIAL_READ", TEXT)


def test_every_kind_of_failure_exits_1_with_its_code(pointed):
    tab = pointed.app.add(TEXT)
    pointed.app.disk_full = True
    found = [
        cuecard("document", "edit", edits=CAT),
        cuecard("workspace", "close", tabId=tab.id),
        cuecard("document", "read", colour="red"),
        cuecard("document", "propose", edits=CAT),
    ]
    pointed.stop()
    found.append(cuecard("session", "get_state"))
    codes = ["SAVE_FAILED", "CLOSE_REFUSED", "INVALID_ARGUMENTS", "NOT_SHOWN", "NOT_RUNNING"]
    assert [(status, error["error"]) for status, error in found] == [(1, code) for code in codes]


@pytest.mark.parametrize("text", ["{", "[]"])
def test_arguments_that_are_no_json_object_are_a_wrong_call(pointed, text):
    done = subprocess.run([*COMMAND, "session", "get_state", "--args", text], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "") and "--args" in done.stderr


@pytest.mark.parametrize(
    ("keys", "said"), [(["y", "Tab", "Enter"], '"written"'), (["y", "Escape"], "DISMISSED")]
)
def test_a_proposal_is_judged_on_the_terminal(pointed, tmp_path, keys, said):
    tab = pointed.app.add(TEXT)
    settings = [f"{name}={value}" for name, value in {**pointed.env, "CUECARD_HOME": tmp_path}.items()]
    call = [*COMMAND, "document", "propose", "--args", json.dumps({"edits": CAT})]
    pane = Pane(["env", *settings, *call], cwd=tmp_path, rows=60)
    try:
        pane.see("The fat cat sat.")
        pane.keys(*keys)
        pane.see(said)
    finally:
        pane.close()
    assert ("fat" in tab.disk) == ("Enter" in keys)


def test_a_workspace_is_approved_on_the_connection_that_asked(pointed, tmp_path):
    pointed.app.later = True
    assert "in a terminal" in cuecard("workspace", "open_workspace", folderPath="/other")[1]["message"]
    settings = [f"{name}={value}" for name, value in {**pointed.env, "CUECARD_HOME": tmp_path}.items()]
    call = [*COMMAND, "workspace", "open_workspace", "--args", '{"folderPath": "/other"}']
    pane = Pane(["env", *settings, *call], cwd=tmp_path)
    try:
        pane.see("press Enter")
        pointed.app.approve()
        pane.keys("Enter")
        pane.see('"opened": true')
    finally:
        pane.close()
