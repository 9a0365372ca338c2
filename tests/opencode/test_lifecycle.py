"""Cards while a real OpenCode server undoes, compacts, forks, moves, reloads and restarts a session."""

import re
import subprocess
import sys

import pytest
from rigs import toolchain
from rigs.model import Call, HangUp, Say
from rigs.opencode import fence, render
from rigs.opencode_app import OpenCodeServer
from rigs.pi import EXTENSION
from rigs.samples import APPROVALS, YES
from rigs.tmux import until

from cuecard.live.saved import SavedCard
from cuecard.nodes import Event
from cuecard.store import Store


@pytest.fixture
def server(tmp_path):
    with OpenCodeServer(tmp_path) as server:
        yield server


def told(model, number):
    return "".join(model.said("system", number))


def test_cards_follow_an_undo_a_redo_a_compaction_and_a_fork(server):
    model, session = server.model, server.session()
    terminal = server.attach(session)
    edit = render('counts = Text($done + " so far")', edit=True)
    model.script(render(APPROVALS), Say("Shown."), edit, Say("Edited."))
    server.ask("First")
    terminal.see("Shown.")
    server.ask("Second")
    terminal.see("Edited.")
    terminal.see("0 so far")
    messages = server.api("get", f"/api/session/{session}/context")
    second = next(message["id"] for message in messages if message.get("text") == "Second")
    for _ in range(2):
        server.api("post", f"/api/session/{session}/revert/stage", messageID=second)
        terminal.see("0 of 4")
        server.api("delete", f"/api/session/{session}/revert")
        terminal.see("0 so far")

    model.script(Say("## Objective\nA summary."))
    server.api("post", f"/api/session/{session}/compact")
    until(lambda: server.api("get", f"/api/session/{session}/context")[0].get("status") == "completed")
    assert model.tools(5) == model.tools(4) and told(model, 5) == told(model, 4)
    terminal = server.attach(server.api("post", f"/api/session/{session}/fork")["id"])
    terminal.see("0 so far")
    server.ask("Third")
    assert "```genui fence" in told(model, 6)


def test_an_undone_card_stays_away_after_a_compaction(server):
    model, session = server.model, server.session()
    terminal, path = server.attach(session), f"/api/session/{session}"
    edit = render('counts = Text($done + " so far")', edit=True)
    model.script(render(APPROVALS), Say("Shown."), edit, Say("Edited."), Say("Instead."))
    for prompt, answer in (("First", "Shown."), ("Second", "Edited.")):
        server.ask(prompt)
        terminal.see(answer)
    second = next(each["id"] for each in server.api("get", f"{path}/context") if each.get("text") == "Second")
    server.api("post", f"{path}/revert/stage", messageID=second)
    terminal.see("0 of 4")
    server.ask("Third")
    terminal.see("Instead.")
    model.script(Say("## Objective\nA summary."))
    server.api("post", f"{path}/compact")
    until(lambda: server.api("get", f"{path}/context")[0].get("status") == "completed")
    terminal = server.attach(server.api("post", f"{path}/fork")["id"])
    terminal.see("0 of 4")


def test_cards_outlive_a_reload_a_move_and_a_restart(server):
    model, session = server.model, server.session()
    terminal = server.attach(session)
    model.script(
        [Say(fence(YES), pause_after=("Here it is.", "Yes, ship")), render(APPROVALS)], Say("Shown.")
    )
    server.ask("First")
    terminal.see("Here it is.")
    server.api("post", "/api/location/reload")
    model.resume()
    terminal.see("Ship it?")
    model.resume()
    terminal.see("Shown.")
    assert "genui_render" in model.tools(2)
    terminal.see("Ship it?")
    terminal.lose("root = Surface([Text")
    terminal.see("0 of 4")
    terminal.click("Approve next")
    terminal.see("1 of 4")

    (server.work / "elsewhere").mkdir()
    server.api("post", f"/api/session/{session}/move", directory=str(server.work / "elsewhere"))
    terminal.lose("esc leave")
    terminal.click("Approve next")
    terminal.see("2 of 4")

    server.restart()
    terminal.lose("esc leave")
    other = server.attach(session)
    other.see("2 of 4")
    other.click("Approve next")
    terminal.see("3 of 4")


def test_the_model_learns_when_nobody_sees_its_cards(server):
    model, session = server.model, server.session()
    model.script(render(YES), Say("Shown."))
    server.api("post", f"/api/session/{session}/prompt", text="Hello", metadata={"genui": True})
    assert "has left this session" in model.said("tool", 2)[-1]
    until(lambda: "Shown." in str(server.api("get", f"/api/session/{session}/context")))
    server.restart()
    server.api("post", f"/api/session/{session}/prompt", text="Again")
    assert "genui_render" not in model.tools(3)
    assert "cannot see cards" in told(model, 3) and "```genui fence" not in told(model, 3)


def test_an_interrupted_fence_is_no_card_and_a_nested_one_is_docked(server):
    model, terminal = server.model, server.attach(server.session())
    nested = f"1. Decide:\n\n   ```genui\n   {YES}\n   ```\n\nThe end."
    model.script(Say(fence(APPROVALS), pause_after="actions = "), Say(nested))
    server.ask("First")
    terminal.see("0 of 4")
    terminal.keys("Escape")
    terminal.see("again")
    terminal.keys("Escape")
    terminal.see("actions =")
    server.ask("Second")
    assert any("not closed" in text for text in model.said("user", 2))
    terminal.see("The end.")
    terminal.see("to operate")


def test_a_broken_stream_is_retried_and_leaves_one_card(server):
    model, terminal = server.model, server.attach(server.session())
    cut = fence(APPROVALS).partition("actions = ")[0]
    model.script([Say(cut), HangUp], Say(fence(APPROVALS)))
    server.ask("First")
    terminal.see("Over to you.")
    terminal.click("Approve next")
    assert "0 of 4" not in terminal.see("1 of 4")


def test_a_deleted_folder_is_not_taken_for_a_missing_python(tmp_path):
    code = """const [file, python, cwd] = process.argv.slice(1);
import(file).then(({Client}) => new Client({command: [python], cwd}).request("offer")).catch(console.log)"""
    words = [
        toolchain.node(),
        "-e",
        code,
        EXTENSION.with_name("client.mjs"),
        sys.executable,
        tmp_path / "old",
    ]
    assert f"{tmp_path / 'old'} is gone" in subprocess.check_output(words, text=True)


def test_a_clock_keeps_its_pace_for_two_terminals_and_a_spinner_moves(server):
    session = server.session()
    one, two = server.attach(session), server.attach(session)
    code = """ui.every(100); const began = Date.now()
ui.mount({describe: () => col([spinner(), text(state.pace ?? "counting")]), onEvent() {
  state.n = (state.n ?? 0) + 1
  if (state.n === 20) state.pace = Date.now() - began >= 1900 ? "steady" : "hurried"
}})"""
    server.model.script(Call("ui", {"code": code}), Say("Shown."))
    server.ask("Count")
    for terminal in (one, two):
        terminal.until(lambda: re.search("steady|hurried", terminal.screen()))  # noqa: B023
        assert "steady" in terminal.screen()
    frames = set()
    one.until(lambda: frames.update(re.findall("│ ([⠁-⣿])", one.screen())) or len(frames) > 1)


def test_a_deleted_sessions_cards_are_shut(server):
    """Only an open session takes the answers that are given elsewhere."""
    store, cards = Store(server.home / ".local/share/cuecard"), []
    for session in (server.session(), server.session()):
        terminal = server.attach(session)
        server.model.script(render(YES), Say("Shown."))
        server.ask("Ask")
        terminal.see("Shown.")
        cards.append(SavedCard(store, store.records(session)[0]))
    deleted, kept = cards
    server.api("delete", f"/api/session/{deleted.record.conversation}")
    for live in cards:
        live.handle(Event(next(node.id for node in live.tree().walk() if node.kind == "button"), "press"))
    terminal.see("Noted 5.")
    assert [store.outbox.of_card(live.id)[0].status != "pending" for live in (deleted, kept)] == [False, True]
