"""`cuecard show` keeps the person's work, however it ends."""

import re
import time

import pytest
from rigs.pty import CUECARD, Pty
from rigs.rpc import Rpc

from cuecard.store import Store

ASK = 'root = Surface([Input("n", "Name"), Button("Send", reply("Hello " + $n))])'


@pytest.fixture
def show(tmp_path):
    (tmp_path / "ask.genui").write_text(ASK)
    return lambda *words, **options: Pty(*CUECARD, "show", *words, cwd=tmp_path, **options)


def type_in(terminal, text):
    terminal.see("Name")
    terminal.keys(text)
    terminal.see(text)


def resume(show, said):
    with show(re.search(r"cuecard show (\w+)", said.replace("\n", ""))[1]) as terminal:
        terminal.see("Ada")
        terminal.keys("tab")
        terminal.see("Hello Ada")
        terminal.keys("enter")
        assert terminal.outcome()["reply"] == "Hello Ada" and "cuecard show" not in terminal.screen


def test_after_one_esc_too_many_it_says_how_to_go_on(show, tmp_path):
    with show("ask.genui") as terminal:
        type_in(terminal, "Ada")
        terminal.keys("escape")
        assert terminal.outcome()["status"] == "dismissed"
    resume(show, terminal.screen)
    store = Store(tmp_path / ".cuecard")
    assert [posted.status for posted in store.outbox.of_card(store.records()[0].id)] == ["sent"]


def test_after_a_kill_the_same_command_says_how_to_go_on(show):
    with show("ask.genui") as terminal:
        type_in(terminal, "Ada")
    with show("ask.genui") as terminal:
        said = terminal.see("never sent")
        terminal.keys("escape")
        terminal.wait()
        assert "Ada" not in said and "never sent" in terminal.screen
    resume(show, said)


def test_a_card_that_was_only_looked_at_is_not_saved(show, tmp_path):
    (tmp_path / "rows.csv").write_text("name,ms\nlex,2\nparse,1\n")
    with show("rows.csv") as terminal:
        terminal.see("parse")
        terminal.keys("down", "s", "/", "lex")
        terminal.lose("parse")
        terminal.keys("ctrl+c")
        terminal.wait()
    assert not (tmp_path / ".cuecard").exists()


def test_the_timeout_waits_while_the_person_types_and_then_counts_down(show):
    with show("ask.genui", "--timeout", "3") as terminal:
        terminal.see("Name")
        for _ in range(8):
            terminal.keys("a")
            time.sleep(0.5)
        terminal.see("Closing in")
        outcome = terminal.outcome()
    assert (outcome["status"], outcome["state"]) == ("timed_out", {"n": "a" * 8})


def test_an_agents_card_that_is_answered_here_reaches_the_running_agent(show, tmp_path):
    with Rpc(tmp_path) as rpc:
        rpc.begin()
        rpc.show("one", ASK)
        home = tmp_path / ".home"
        with show(Store(home).records()[0].id, env={"CUECARD_HOME": str(home)}) as terminal:
            type_in(terminal, "Ada")
            terminal.keys("tab")
            terminal.see("Hello Ada")
            terminal.keys("enter")
            terminal.wait()
        rpc.until(lambda: rpc.said("reply"))
    assert [reply["text"] for reply in rpc.said("reply")] == ["Hello Ada"]


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGHUP", 129)])
def test_the_browsers_form_prints_its_outcome_on_a_signal(show, tmp_path, name, status):
    with show("ask.genui", "--web") as terminal:
        terminal.see("Open http")
        terminal.signal(name)
        assert terminal.wait() == status and terminal.outcome()["reason"] == f"stopped by {name}"


def test_a_comment_that_is_still_being_typed_outlasts_a_kill(show, tmp_path):
    (tmp_path / "x.patch").write_text("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+new\n")
    with show("x.patch") as terminal:
        terminal.see("accept")
        terminal.keys("c", "half a thought")
        terminal.see("half a thought")
    with show(Store(tmp_path / ".cuecard").records()[0].id) as terminal:
        terminal.see("half a thought")
