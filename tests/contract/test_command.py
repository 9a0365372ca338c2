"""`/card` in each real agent: the person starts a card, and no model is asked until they answer."""

import pytest
from rigs.mcp_clients import ClaudeWithMod
from rigs.model import Call, Say
from rigs.omp import Omp
from rigs.opencode import OpenCode
from rigs.pi import Pi
from rigs.repository import Repository
from rigs.samples import YES
from rigs.tmux import until


@pytest.fixture(params=[Pi, Omp, OpenCode, ClaudeWithMod])
def host(request, tmp_path):
    with request.param(tmp_path) as sandbox:
        yield sandbox


def comment(terminal, text):
    terminal.keys("c")
    terminal.see("Comment on")
    terminal.type(text)
    terminal.see(text)
    terminal.keys("Enter")
    terminal.see("1 comment")


def send(host, request):
    """Gives the message that the model got."""
    host.terminal.keys("Tab")
    host.terminal.see("Sends")
    host.terminal.keys("Enter")
    host.terminal.see(f"Noted {request}.")
    return host.model.said("user", request)[-1]


def test_a_review_a_comment_on_the_last_answer_and_a_file(host):
    repository = Repository(host.work)
    repository.commit({"a.py": "retries = 1\n"})
    (host.work / "a.py").write_text("retries = 5\n")
    terminal = host.start()

    host.ask("/card review")
    terminal.see("retries = 5")
    comment(terminal, "Too many")
    assert host.model.requests == []
    said = send(host, 1)
    assert "a.py" in said and "Too many" in said

    host.model.script(Say("# Plan\n\nDrop the table."))
    host.ask("What now")
    terminal.see("Drop the table.")
    host.ask("/card annotate")
    terminal.see("Approve")
    comment(terminal, "Keep a backup")
    said = send(host, 3)
    assert "your answer" in said and "Keep a backup" in said

    host.ask("/card show missing.csv")
    terminal.see("missing.csv is no file")
    (host.work / "my rows.csv").write_text("name,ms\nlexer,2\n")
    host.ask("/card show my rows.csv")
    terminal.see("lexer")
    assert len(host.model.requests) == 3


def test_verdicts_are_staged_and_reverted_from_inside_the_agent(host):
    repository = Repository(host.work)
    repository.commit({"a.py": "retries = 1\n", "b.py": "wait = 1\n"})
    repository.write({"a.py": "retries = 5\n", "b.py": "wait = 9\n"})
    terminal = host.start()

    def press(tabs, heading, request):
        terminal.keys(*["Tab"] * tabs)
        terminal.see(heading)
        terminal.keys("Enter")
        terminal.see(f"Noted {request}.")
        return host.model.said("user", request)[-1]

    host.ask("/card review")
    terminal.see("retries = 5")
    terminal.keys("y", "n")
    terminal.see("1 accepted · 1 rejected")
    assert "reverted 1 rejected hunk in b.py" in press(2, "Reverts", 1)
    assert repository.git("status", "--short") == b" M a.py\n"

    host.ask("/card review")
    terminal.see("Nothing needs another look")
    assert "staged 1 accepted hunk in a.py" in press(3, "Stages", 2)
    assert repository.git("status", "--short") == b"M  a.py\n"


def test_where_option_is_not_alt_the_frame_names_the_command_and_a_card_that_asks_rings(host):
    host.env["TERM_PROGRAM"] = "Apple_Terminal"
    host.model.script(Call("genui_render", {"title": "Ship", "code": YES}), Say("Over to you."))
    terminal = host.start()
    terminal.tmux("set-hook", "-g", "alert-bell", "set -g @rang 1")
    host.ask("Ask me")
    terminal.see("Over to you.")
    assert "alt+g" not in terminal.see("/card to operate")
    until(lambda: terminal.tmux("show", "-gqv", "@rang").strip())
    host.ask("/card")
    if isinstance(host, OpenCode):
        terminal.lose("Focus the newest")  # Its first Enter only completes a command that takes arguments.
        terminal.keys("Enter")
    terminal.see("esc leave")
    if not isinstance(host, ClaudeWithMod):  # There the command opens the full screen itself.
        terminal.type("©")
        terminal.lose(host.READY)
    terminal.keys("Enter")
    terminal.see("Noted 3.")
    assert host.model.said("user")[-1] == "Yes, ship"
