"""A page behind a link that is slow, stalls or breaks says so, and keeps input in order and on target."""

import json
import re
import time
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest
from playwright.sync_api import expect
from rigs.browser import Visit
from rigs.proxy import Proxy
from rigs.pty import CUECARD

from cuecard.nodes import Reply

HUNKS = "".join(f"--- a/f{n}.py\\n+++ b/f{n}.py\\n@@ -1 +1 @@\\n-old {n}\\n+new {n}\\n" for n in range(8))
REVIEW = f'root = Surface([Diff("{HUNKS}", "v"), Button("Send")])'
NOTE = 'root = Surface([Input("n", "Note"), Text("Said: " + $n), Button("Go"), Button("Abort")])'


@pytest.fixture
def far(visit, host, context):
    """Gives a tab beside the server, and one behind a proxy, which has that as `link`."""
    with ExitStack() as stack:

        def open_both(program, delay=0.0):
            near = visit(program)
            link = stack.enter_context(Proxy(host.origin + near.board.path, delay))
            tab = Visit(context, link.url)
            stack.callback(lambda: (tab.page.close(), tab.errors == [] or pytest.fail(str(tab.errors))))
            tab.link, tab.notice = link, tab.page.get_by_role("status")
            return near, tab

        yield open_both


def test_a_stall_shows_within_two_seconds_and_a_press_in_it_sends_nothing(far):
    near, tab = far(NOTE)
    with tab.link.stalled("up"):
        # By the page's own timers, which a busy machine slows as much as it does the notice.
        shows = """async () => {
          for (let turn = 0; turn < 20; turn++) await new Promise((resume) => setTimeout(resume, 100));
          return document.querySelector("[role=status]").textContent;
        }"""
        tab.page.get_by_label("Note").fill("kept")
        tab.button("Go").click()
        pressed = time.monotonic()
        assert "stalled" in tab.page.evaluate(shows)
        expect(tab.button("Go")).not_to_contain_text("Sent")
        time.sleep(max(0, pressed + 2.1 - time.monotonic()))
    expect(tab.page.get_by_text("it sent nothing")).to_be_visible()
    expect(tab.notice).to_be_empty()
    assert (near.effects, near.card.state["n"]) == ([], "kept")
    tab.press("Go")
    assert near.effects == [Reply("Go")]


def test_keys_on_a_slow_link_keep_their_order_and_their_target(far):
    near, tab = far(REVIEW, delay=0.1)
    tab.keys("Tab")
    tab.page.keyboard.type("ynyny")
    tab.page.keyboard.type("cnot yet", delay=40)
    for key in ("Enter", "n", "Tab"):
        tab.page.keyboard.press(key)
    tab.settle()
    review = near.card.state["v"]
    assert [len(review[name]) for name in ("accepted", "rejected")] == [3, 3]
    assert [comment["text"] for comment in review["comments"]] == ["not yet"]
    assert near.effects == []


def test_what_is_done_while_cut_off_is_done_once_and_in_order(far):
    near, tab = far(
        'root = Surface([Choice("c", "Pick", ["A", "B"], other=true), Checklist("t", "Ticks", ["p", "q"])])'
    )
    # The server hears of this tick, and its answer is lost.
    tab.link.stall("down")
    tab.page.get_by_role("checkbox", name="p").click()
    expect(near.page.get_by_role("checkbox", name="p")).to_be_checked()
    with tab.link.cut_off():
        expect(tab.notice).to_contain_text("Disconnected")
        tab.page.get_by_role("radio", name="A").click()
        tab.page.get_by_label("Other").fill("mine")
        tab.page.get_by_role("radio", name="B").click()
        tab.page.get_by_role("checkbox", name="q").click()
    expect(tab.page.get_by_role("checkbox", name="q")).to_be_checked()
    assert near.card.state == {"c": "B", "t": ["p", "q"]}


def test_text_typed_while_cut_off_never_replaces_newer_text(far):
    near, tab = far(NOTE)
    with tab.link.cut_off():
        tab.page.get_by_label("Note").press_sequentially("older")
        near.page.get_by_label("Note").fill("newer")
        near.settle()
    expect(tab.page.get_by_text("You had typed: older")).to_be_visible()
    expect(tab.page.get_by_label("Note")).to_have_value("newer")
    assert near.card.state["n"] == "newer"


def test_a_key_meant_for_one_hunk_never_decides_another(far):
    near, tab = far(REVIEW)
    tab.keys("Tab")
    with tab.link.cut_off():
        tab.page.keyboard.type("nn")
        near.keys("Tab", "y")
    expect(tab.page.get_by_text("was not kept")).to_be_visible()
    assert [len(near.card.state["v"][name]) for name in ("accepted", "rejected")] == [1, 0]


def test_a_tab_that_was_cut_off_hears_that_the_card_has_ended(far, host):
    near, tab = far(NOTE)
    with tab.link.cut_off():
        host.call(host.app.close, near.board, "Answered elsewhere.")
    expect(tab.notice).to_have_text("Answered elsewhere.")
    expect(tab.page.get_by_label("Note")).to_be_disabled()


def test_of_two_tabs_that_answer_at_once_only_one_says_sent(tmp_path, context):
    (tmp_path / "a.genui").write_text(NOTE)
    command, env = [*CUECARD, "show", "a.genui", "--web"], {"CUECARD_HOME": str(tmp_path / "home")}
    with (
        Popen(command, cwd=tmp_path, env=env, stdout=PIPE, stderr=PIPE, text=True) as show,
        ExitStack() as stack,
    ):
        stack.callback(show.kill)
        url = re.search(r"http\S+", show.stderr.readline())[0]
        link = stack.enter_context(Proxy(url))
        near, tab = Visit(context, url), Visit(context, link.url)
        with link.stalled("up"):
            tab.button("Abort").click()
            near.button("Go").click()
            expect(near.page.get_by_role("status")).to_contain_text("Sent")
        expect(tab.page.get_by_role("status")).to_contain_text("another tab")
        assert "Sent" not in tab.button("Abort").inner_text()
        assert json.loads(show.stdout.readline())["reply"] == "Go"


def test_a_tab_whose_server_has_gone_stops_looking_alive(far):
    _, tab = far(NOTE)
    with tab.link.cut_off():
        expect(tab.notice).to_contain_text("Disconnected")
        tab.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 20_000; }")
        expect(tab.notice).to_contain_text("may have been answered")
        expect(tab.page.get_by_label("Note")).to_be_disabled()
    expect(tab.page.get_by_label("Note")).to_be_enabled()
