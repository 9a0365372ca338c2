import json
import sys
import time

import pytest
from rigs.rpc import ALT_G, APPROVALS, ENTER, ESCAPE, SCREEN, TAB, Rpc
from rigs.tmux import until

from cuecard.agent.conversation import Conversation
from cuecard.hosts.tui.placement import Placement
from cuecard.render.terminal import cell_width
from cuecard.store import Store


@pytest.fixture
def rpc(tmp_path):
    with Rpc(tmp_path) as started:
        started.begin()
        yield started


def test_bad_messages_get_errors_and_the_server_goes_on(rpc):
    rpc.process.stdin.write(b"not json\n[]\n")
    rpc.send(id="a", method="nonsense")
    rpc.send(id="b", method="run", params={"wrong": 1})
    errors = []
    while len(errors) < 4:
        errors += [message["error"]["code"]] if "error" in (message := rpc.receive()) else []
    assert errors == [-32700, -32700, -32601, -32603]
    assert rpc.show("one", 'root = Surface([Text("\ud83d \x1b[2J")])', title="\ud83d\x1b]0;x\x07")["shown"]
    assert "\x1b" not in rpc.text("one")


def test_a_preview_is_drawn_at_the_blocks_width_and_takes_no_focus(rpc):
    rpc.request("size", place="one", width=41)
    rpc.request("delta", call="one", tool="genui_render", text=json.dumps({"code": APPROVALS})[:-20])
    rpc.see("one", "Approve next")
    assert max(map(cell_width, rpc.text("one").split("\n"))) == 41
    rpc.click("one", "Approved")
    rpc.input("enter")
    assert not rpc.layout["focus"]


def test_focus_by_key_moves_the_card_to_the_dock_and_back(rpc):
    rpc.show("one")
    rpc.input("enter")
    rpc.keys(ENTER)
    assert rpc.layout["dock"] and "1 of 4" in rpc.text("dock") and "shown below" in rpc.text("one")
    rpc.keys(ESCAPE, "x")
    assert not rpc.layout["dock"] and not rpc.layout["focus"] and "1 of 4" in rpc.text("one")
    assert rpc.said("bounce") == [{"data": "x"}]


def test_a_click_operates_a_card_where_it_is_and_pasted_keys_press_nothing(rpc):
    rpc.show("one")
    rpc.click("one", "Approve next")
    rpc.keys("\x1b[200~\r\t\r\x1b[201~")
    assert "1 of 4" in rpc.text("one") and not rpc.layout["dock"] and rpc.said("reply") == []


def test_an_edit_keeps_the_focus_on_its_control(rpc):
    rpc.show("one", surfaceID="ui_a")
    rpc.input("enter")
    rpc.keys(ENTER, TAB)
    rpc.show("two", 'counts = Text("Going on")', surfaceID="ui_a", edit=True)
    assert "Going on" in rpc.text("dock") and "replaced" in rpc.text("one")
    rpc.keys(ENTER)
    assert [reply["text"] for reply in rpc.said("reply")] == ["Apply the 1 approved changes"]


def test_full_screen_reaches_earlier_cards(rpc):
    rpc.show("one")
    rpc.show("two", 'root = Surface([Text("Second")])')
    rpc.input("enter")
    rpc.keys(ALT_G, "\x1bp", ENTER)
    assert rpc.layout["full"] and len(rpc.frames["full"]["lines"]) == SCREEN["rows"]
    rpc.keys(ESCAPE)
    assert not rpc.layout["full"] and not rpc.layout["focus"] and "1 of 4" in rpc.text("one")


def test_a_card_that_follows_a_file_stays_in_the_dock_until_it_is_left(rpc, tmp_path):
    (tmp_path / "build.log").write_text("first\n")
    rpc.show("one", 'log = read("build.log", watch=true)\nroot = Surface([Log(log)])')
    (tmp_path / "build.log").write_text("first\nsecond\n")
    rpc.see("dock", "second")
    rpc.input("enter")
    rpc.keys(ESCAPE)
    assert not rpc.layout["dock"] and "second" in rpc.text("one")


def test_a_place_opens_in_the_users_editor(tmp_path):
    (tmp_path / "db.py").touch()
    vim = tmp_path / "vim"
    vim.touch(0o700)
    with Rpc(tmp_path, VISUAL=str(vim)) as rpc:
        rpc.begin()
        rpc.show("one", 'root = Surface([Button("See", open("db.py:42"))])')
        rpc.input("enter")
        rpc.keys(ENTER)
    assert rpc.said("edit") == [{"command": [str(vim), "+42", "db.py"], "folder": str(tmp_path)}]


def test_a_link_opens_in_the_users_browser(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen(sys.argv[0] + '.log', 'w').write(sys.argv[1])")
    browser.chmod(0o700)
    with Rpc(tmp_path, BROWSER=str(browser)) as rpc:
        rpc.begin()
        rpc.show("one", 'root = Surface([Link("Docs", "https://example.invalid/a")])')
        rpc.input("enter")
        rpc.keys(ENTER)
        log = tmp_path / "browser.log"
        assert until(lambda: log.exists() and log.read_text()) == "https://example.invalid/a"


def test_a_script_ticks_while_it_is_among_the_newest_and_idle_ones_set_no_timer(tmp_path):
    clock = """ui.every(20)
ui.mount({describe: () => text(`tick ${state.n ?? 0}.`), onEvent() { state.n = (state.n ?? 0) + 1 }})"""
    chat = Conversation(Store(tmp_path), "chat", tmp_path)
    placement = Placement(chat, lambda *_, **__: None)
    chat.run("clock", "ui", {"code": clock})
    placement.show("clock")
    until(
        lambda: (
            placement.idle(time.monotonic()) is not None and chat.cards["clock"].card.state.get("n", 0) >= 3
        )
    )
    assert chat.cards["clock"].record.revision < 3
    for call in "abc":
        chat.run(call, "ui", {"code": 'ui.mount({describe: () => text("idle")})'})
        placement.show(call)
    until(lambda: placement.idle(time.monotonic()) is None)
    chat.close()
    assert Conversation(chat.store, "chat", tmp_path).sync()[0].card.state["n"] >= 3


def test_resuming_200_cards_loads_only_those_drawn(tmp_path):
    store, calls = Store(tmp_path), [f"call{n}" for n in range(200)]
    chat = Conversation(store, "chat", tmp_path)
    for call in calls:
        chat.run(call, "genui_render", {"title": call, "code": APPROVALS})
    resumed, frames = Conversation(store, "chat", tmp_path), {}
    resumed.resume(calls)
    placement = Placement(resumed, lambda _, **said: frames.update(said["frames"]))
    placement.screen(**SCREEN)
    assert placement.idle(time.monotonic()) is None
    whole = [call for call in calls if len(frames[call]["lines"]) > 1]
    assert whole == calls[-4:] == [call for call in calls if resumed.cards[call].loaded]
    assert "call7" in frames["call7"]["lines"][0]


def test_a_new_version_takes_over_the_full_screen(rpc):
    rpc.show("one", surfaceID="ui_a")
    rpc.input("enter")
    rpc.keys(ALT_G, ENTER)
    rpc.show("two", 'counts = Text($approved + " so far")', surfaceID="ui_a", edit=True)
    rpc.keys(ENTER)
    assert "2 so far" in rpc.text("full") and "Replaced" not in rpc.text("full")


def test_a_resize_draws_only_the_newest_cards_again(rpc):
    for call in "abcdefgh":
        rpc.show(call)
    rpc.request("screen", **SCREEN | {"columns": 60})
    rpc.until(lambda: rpc.frames["h"]["width"] == 60)
    assert [call for call in "abcdefgh" if rpc.frames[call]["width"] == 60] == rpc.layout["recent"][::-1]
    assert len(rpc.frames["a"]["brief"]) == 1
