"""In tmux, a card gets a pane beside the agent's."""

import pytest
from rigs.mcp import Client, text_of
from rigs.samples import APPROVALS, NOTICE, YES
from rigs.tmux import PATIENCE, Pane


@pytest.fixture
def terminal(tmp_path):
    terminal = Pane(["cat"], cwd=tmp_path, columns=100, rows=50)
    yield terminal
    terminal.close()


@pytest.fixture
def client(tmp_path, terminal):
    env = {"TMUX": terminal.tmux("display", "-p", "#{socket_path},#{pid},0").strip(), "TMUX_PANE": "%0"}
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


def test_without_room_the_card_goes_to_the_browser(client, terminal):
    terminal.resize(80, 12)
    assert "http://127.0.0.1" in text_of(client.render(YES))
