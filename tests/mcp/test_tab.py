"""Without Apps or tmux: one browser tab, and `genui_wait`."""

import re
import signal

import pytest
from playwright.sync_api import expect
from rigs.mcp import Client, Desktop, text_of
from rigs.pace import CLICK, Pace
from rigs.pty import CUECARD, Pty
from rigs.samples import APPROVALS, NOTICE, YES
from rigs.tmux import PATIENCE, until


@pytest.fixture
def desktop(tmp_path):
    return Desktop(tmp_path)


@pytest.fixture
def client(tmp_path, desktop):
    with Client(tmp_path, "--wait", "80", env=desktop.env) as client:
        yield client


def test_the_answer_comes_through_wait_with_progress(client, desktop, page):
    told = text_of(client.render(APPROVALS))
    assert "genui_wait" in told
    assert "http" not in told
    page.goto(desktop.opened()[0])
    page.get_by_role("button", name="Approve next").click()
    expect(page.get_by_text("1 of 4")).to_be_visible()
    answer = client.waiting()
    assert until(lambda: client.notices)[0]["params"]["progressToken"] == "p"
    page.get_by_role("button", name="Apply").hover()
    expect(page.get_by_text("Apply 1 changes")).to_be_visible()
    page.get_by_role("button", name="Apply").click()
    assert text_of(answer.result(PATIENCE)) == "answered: the user's message is\nApply 1 changes"


def test_cards_share_one_tab_and_an_edit_keeps_state(client, desktop, page):
    client.render(APPROVALS)
    assert "genui_wait" not in text_of(client.render(NOTICE, "ui_b"))
    assert client.wait("ui_b").startswith("closed")
    page.goto(desktop.opened()[0])
    page.get_by_role("button", name="Approve next").click()
    expect(page.get_by_text("1 of 4")).to_be_visible()
    client.render('counts = Text($done + " so far")', edit=True)
    expect(page.get_by_text("1 so far")).to_be_visible()
    expect(page.locator(".cc")).to_have_count(2)
    assert len(desktop.opened()) == 1


def test_an_answer_after_a_cancelled_wait_is_kept_for_the_next(client, desktop, page):
    client.render(YES)
    page.goto(desktop.opened()[0])
    cancelled = client.waiting()
    until(lambda: client.notices)
    client.notify("notifications/cancelled", requestId=cancelled.id)
    client.request("ping")
    page.get_by_role("button", name="Yes, ship").click()
    expect(page.get_by_text("Kept for the agent")).to_be_visible()
    assert client.wait().endswith("\nYes, ship")
    expect(page.get_by_text("The agent has your answer")).to_be_visible()


def test_without_a_queue_an_answer_too_long_for_codex_comes_in_parts(client, desktop, page):
    answer = "".join(f"語 {number}\n" for number in range(3000)) + "end"
    (client.work / "long.txt").write_text(answer)
    client.meta = {"threadId": "t", "x-codex-turn-metadata": {"turn_id": "1"}}
    client.render('root = Surface([Button("Go", reply(read("long.txt")))])')
    page.goto(desktop.opened()[0])
    page.get_by_role("button", name="Go").hover()
    page.locator(".cc-message").wait_for()
    Pace().before(CLICK)
    page.get_by_role("button", name="Go").click()
    results = [client.wait() for _ in range(3)]
    assert [each.partition(":")[0] for each in results] == ["answered", "continued", "continued"]
    assert max(len(each.encode()) for each in results) <= 10_000
    assert "".join(each.partition("\n")[2].partition("\n(The message goes")[0] for each in results) == answer
    expect(page.get_by_text("The agent has your answer")).to_be_visible()


def test_dismissed(client, desktop, page):
    client.render(YES)
    page.goto(desktop.opened()[0])
    page.get_by_role("button", name="Dismiss").click()
    assert client.wait().startswith("dismissed")


def test_a_wait_for_no_card_names_the_latest_only_to_their_own_chat(client):
    client.render(YES)
    for unknown in "ui_typo", "", None:
        assert re.fullmatch(r"There is no card with this surfaceID\. [^_]*", client.wait(unknown))
    client.meta = {"threadId": "one"}
    client.render(YES, "ui_b")
    assert client.wait("ui_typo").endswith("The latest are ui_b.")


def test_not_shown_then_timed_out_then_answered_once(tmp_path, page):
    with Client(tmp_path, "--wait", "0.3", elicits="accept") as client:
        assert "http" not in text_of(client.render(YES))
        (address,) = client.offered
        assert re.match(r"not_shown: .*cuecard show \w+$", client.wait())
        page.goto(address)
        expect(page.get_by_text("Ship it?")).to_be_visible()
        assert client.wait().startswith("timed_out")
        page.get_by_role("button", name="Yes, ship").click()
        until(lambda: client.wait().startswith("answered"))
        assert client.wait().startswith("timed_out")


def test_an_answer_outlives_the_server_in_a_named_conversation(tmp_path, desktop, page):
    env = {**desktop.env, "CLAUDE_CODE_SESSION_ID": "one"}
    with Client(tmp_path, env=env) as client:
        client.render(YES)
        page.goto(desktop.opened()[0])
        page.get_by_role("button", name="Yes, ship").click()
        expect(page.get_by_text("Kept for the agent")).to_be_visible()
    with Client(tmp_path, env={**env, "CLAUDE_CODE_SESSION_ID": "other"}) as client:
        assert "There is no card" in client.wait()
    with Client(tmp_path, env=env) as client:
        assert client.wait().endswith("\nYes, ship")


def test_an_answer_outlives_the_server_by_its_full_id_where_chats_have_no_names(tmp_path, desktop, page):
    with Client(tmp_path, env=desktop.env) as client:
        own = re.search(r"surfaceID (\w+)", text_of(client.render(YES)))[1]
        page.goto(desktop.opened()[0])
        page.get_by_role("button", name="Yes, ship").click()
        expect(page.get_by_text("Kept for the agent")).to_be_visible()
    with Client(tmp_path, env=desktop.env) as client:
        assert client.wait("ui_a").startswith("There is no card")
        client.meta = {"threadId": "another"}
        assert client.wait(own).startswith("There is no card")
        client.meta = {}
        assert client.wait(own) == "answered: the user's message is\nYes, ship"
        assert own in text_of(client.render('root = Surface([Text("And now?"), Button("Tag it")])', own))
        page.goto(desktop.opened(2)[1])
        page.get_by_role("button", name="Tag it").click()
        expect(page.get_by_text("Kept for the agent")).to_be_visible()
    with Client(tmp_path, "--wait", "0.3") as client:
        assert client.wait(own) == "answered: the user's message is\nTag it"
        assert client.wait(own).startswith("not_shown")


def test_an_answer_to_an_earlier_version_is_not_taken_for_the_present_ones(client, desktop, page):
    client.render(YES)
    page.goto(desktop.opened()[0])
    page.get_by_role("button", name="Yes, ship").click()
    expect(page.get_by_text("Kept for the agent")).to_be_visible()
    client.render('root = Surface([Text("Drop the table?"), Button("Drop it")])')
    assert re.fullmatch(r"answered_earlier: .*\nYes, ship", client.wait())
    Pace().before(CLICK)
    page.get_by_role("button", name="Drop it").click()
    assert client.wait() == "answered: the user's message is\nDrop it"


def test_half_a_character_in_a_title_never_reaches_a_progress_report(client):
    with pytest.raises(LookupError, match="Parse error"):
        client.call("genui_render", title="cut\ud83d", surfaceID="ui_a", code=YES)
    client.call("genui_render", title="😀" * 200, surfaceID="ui_a", code=YES)
    client.waiting()
    assert until(lambda: client.notices)[0]["params"]["message"].endswith("😀”")


@pytest.mark.parametrize("by", [None, signal.SIGINT, signal.SIGTERM], ids=["input", "SIGINT", "SIGTERM"])
def test_the_tab_is_told_when_the_server_ends(client, desktop, page, by):
    client.render(YES)
    page.goto(desktop.opened()[0])
    expect(page.get_by_text("Ship it?")).to_be_visible()
    client.waiting()
    until(lambda: client.notices)
    client.process.send_signal(by) if by else client.close()
    expect(page.get_by_text("The agent has ended.")).to_be_visible()
    assert client.process.wait(PATIENCE) == -(by or 0)


@pytest.mark.parametrize("elicits", [None, "decline"])
def test_without_a_browser_the_model_gets_no_address_but_a_command_that_answers(tmp_path, elicits):
    with Client(tmp_path, "--wait", "80", elicits=elicits) as client:
        told = text_of(client.render(YES))
        assert "http" not in told
        answer, home = client.waiting(), tmp_path / "home/.local/share/cuecard"
        command = (*CUECARD, "show", re.search(r"cuecard show (\w+)", told)[1])
        with Pty(*command, cwd=tmp_path, env={"CUECARD_HOME": str(home)}) as terminal:
            terminal.see("Ship it?")
            terminal.keys("enter")
            terminal.wait()
        assert text_of(answer.result(PATIENCE)).endswith("\nYes, ship")
