"""In tmux, a card gets a pane beside the agent's."""

import re
import signal
import sqlite3
from contextlib import closing

import pytest
from rigs.mcp import Client, text_of
from rigs.samples import APPROVALS, NOTICE, YES
from rigs.tmux import PATIENCE, Pane, until
from rigs.vmark import Double

from cuecard.store import Store


@pytest.fixture
def terminal(tmp_path):
    terminal = Pane(["cat"], cwd=tmp_path, columns=100, rows=50)
    yield terminal
    terminal.close()


@pytest.fixture
def env(terminal):
    return {"TMUX": terminal.tmux("display", "-p", "#{socket_path},#{pid},0").strip(), "TMUX_PANE": "%0"}


@pytest.fixture
def client(tmp_path, env):
    with Client(tmp_path, "--wait", "80", env=env) as client:
        yield client


def panes(terminal):
    return terminal.tmux("list-panes", "-F", "#{pane_id}#{?pane_active,*,}").split()


def test_a_pane_opens_without_focus_and_closes_with_its_answer(client, terminal):
    assert "tmux pane" in text_of(client.render(APPROVALS))
    assert panes(terminal) == ["%0*", "%1"]
    answer = client.waiting()
    terminal.tmux("select-pane", "-t", "%1")
    terminal.click("Approve next")
    terminal.see("1 of 4")
    terminal.keys("Tab")
    terminal.see("Apply 1 changes")
    terminal.keys("Enter")
    assert text_of(answer.result(PATIENCE)).endswith("\nApply 1 changes")
    terminal.until(lambda: panes(terminal) == ["%0*"])
    assert client.wait().startswith("closed")


@pytest.mark.parametrize("leave", [("send-keys", "Escape"), ("kill-pane",)])
def test_leaving_the_pane_is_a_dismissal(client, terminal, leave):
    client.render(YES)
    terminal.tmux("select-pane", "-t", "%1")
    terminal.see("Ship it?")
    terminal.tmux(*leave)
    assert client.wait().startswith("dismissed")


def test_panes_are_reused_and_end_with_the_server(client, terminal):
    client.render(NOTICE, "ui_b")
    client.render(APPROVALS)
    terminal.tmux("select-pane", "-t", "%1")
    terminal.click("Approve next")
    terminal.see("1 of 4")
    client.render('counts = Text($done + " so far")', edit=True)
    terminal.see("1 so far")
    assert len(panes(terminal)) == 2
    client.close()
    assert panes(terminal) == ["%0*"]


def test_a_terminated_server_closes_its_panes(client, terminal):
    client.render(YES)
    client.process.terminate()
    assert client.process.wait(PATIENCE) == -signal.SIGTERM
    assert panes(terminal) == ["%0*"]


def test_a_pane_that_is_no_longer_ours_is_left_alone(client, terminal):
    client.render(YES)
    terminal.tmux("respawn-pane", "-k", "-t", "%1", "cat")
    client.close()
    assert panes(terminal) == ["%0*", "%1"]


def test_a_folders_name_means_nothing_to_tmux(tmp_path, env, terminal):
    (folder := tmp_path / "é #S;").mkdir()
    with Client(tmp_path, env=env, cwd=folder) as client:
        assert "tmux pane" in text_of(client.render(YES))
        until(lambda: terminal.tmux("display", "-p", "-t", "%1", "#{pane_current_path}") == f"{folder}\n")


def test_a_codex_that_is_not_in_this_tmux_gets_the_browser(client):
    call = {"name": "genui_render", "arguments": {"code": YES}, "_meta": {"x-codex-turn-metadata": {}}}
    assert "No browser tab has opened" in text_of(client.request("tools/call", **call))


def test_a_vmark_proposal_is_written_when_its_answer_is_waited_for(tmp_path, env, terminal):
    with Double(tmp_path / "home") as double, Client(tmp_path, env=env | double.env) as client:
        tab = double.app.add("The ferry leaves at nine.\n")
        told = client.call("vmark_document", action="propose", edits=[{"old": "nine", "new": "ten"}])
        answer = client.waiting(re.search(r"surfaceID (\w+)", text_of(told))[1])
        terminal.tmux("select-pane", "-t", "%1")
        terminal.see("leaves at ten.")
        terminal.keys("y", "Tab")
        terminal.see("Write the accepted edits")
        terminal.keys("Enter")
        assert re.match(r'answered: .*"written": \[1\]', text_of(answer.result(PATIENCE)), re.DOTALL)
        assert tab.disk == "The ferry leaves at ten.\n"


def test_without_room_the_card_goes_to_the_browser(client, terminal):
    terminal.resize(80, 12)
    assert "No browser tab has opened" in text_of(client.render(YES))


def test_a_pane_that_cannot_save_hands_its_answer_to_the_server(client, terminal, tmp_path):
    client.render(APPROVALS)
    terminal.tmux("select-pane", "-t", "%1")
    terminal.see("0 of 4")
    home = tmp_path / "home/.local/share/cuecard"
    with closing(sqlite3.connect(home / "cards.sqlite", isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        terminal.keys("Enter", "Tab")
        terminal.see("Apply 1 changes")
        terminal.keys("Enter")
        assert client.wait().endswith("\nApply 1 changes")
        terminal.until(lambda: panes(terminal) == ["%0*"])
    store = Store(home)
    until(lambda: [posted.status for posted in store.outbox.of_card(store.records()[0].id)] == ["sent"])


def test_an_answer_is_sent_only_once_its_result_is_written(tmp_path, env, terminal):
    """The client stops reading, so the result of a long answer sticks in the pipe."""
    env |= {"CLAUDE_CODE_SESSION_ID": "chat"}
    with Client(tmp_path, "--wait", "80", env=env) as client:
        client.render(f'root = Surface([Button("Go", reply("{"word " * 60_000}"))])')
        terminal.tmux("select-pane", "-t", "%1")
        terminal.see("Sends")
        store = Store(tmp_path / "home/.local/share/cuecard")
        (card,) = store.records()
        # The press that confirms counts only once the question has stood for a moment.
        until(lambda: terminal.keys("Enter") or store.outbox.of_card(card.id))
        client.reading.clear()
        client.waiting()
        until(lambda: store.outbox.of_card(card.id)[0].status != "pending")
        client.process.kill()
        client.reading.set()
    with Client(tmp_path, env=env) as client:
        client.waiting()
        terminal.until(lambda: len(panes(terminal)) == 2)
        terminal.tmux("select-pane", "-t", "{bottom}")
        terminal.see("may not have reached")


def test_the_next_server_takes_a_panes_answer_by_the_cards_full_id(tmp_path, terminal, env):
    with Client(tmp_path, env=env) as client:
        own = re.search(r"surfaceID (\w+)", text_of(client.render(YES)))[1]
        terminal.tmux("select-pane", "-t", "%1")
        terminal.see("Ship it?")
        client.process.kill()
    with Client(tmp_path, env=env) as client:
        answer = client.waiting(own)
        until(lambda: client.notices)
        terminal.keys("Enter")
        assert text_of(answer.result(PATIENCE)) == "answered: the user's message is\nYes, ship"
        terminal.until(lambda: panes(terminal) == ["%0*"])
