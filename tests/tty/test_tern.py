"""`cuecard show` on a real pty with the stand-in for Tern at its other end."""

import json
import os
import sys

import pytest
from rigs.pty import CUECARD, Pty
from rigs.tern import PROFILES, TernPty

from cuecard.agent.conversation import Conversation
from cuecard.store import Store

ASK = """root = Surface([Input("n", "Name"), chart, Button("Go", reply("Hi " + $n))])
chart = BarChart(["a"], [Series("s", [1])])"""


@pytest.fixture
def show(tmp_path):
    (tmp_path / "a.genui").write_text(ASK)
    return lambda rig=TernPty, **options: rig(*CUECARD, "show", "a.genui", cwd=tmp_path, **options)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_card_is_drawn_natively_answered_and_kept(show, profile, tmp_path):
    with show(profile=profile, hello={"apc": 500}, env={"TERN_TSP_RECORD": "log.jsonl"}) as terminal:
        terminal.shows("Name")
        terminal.keys("Zoë")
        terminal.press("Go")
        terminal.shows("Hi Zoë")
        terminal.press("Go")
        outcome, tern = terminal.outcome(), terminal.tern
        assert (outcome["reply"], outcome["problems"], tern.rejected) == ("Hi Zoë", [], [])
        assert tern.sent("o")[0]["mode"] == "flow" and tern.messages[-1] == (
            "x",
            {"id": "cuecard-1", "keep": True},
        )
        assert "sent" in tern.document.text and tern.sheets and tern.blobs
        assert terminal.restored and terminal.screen == ""
    record = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert all(line.keys() == {"t", "dir", "verb", "params", "body"} for line in record)
    assert [line["verb"] for line in record if line["dir"] == "out"] == [verb for verb, _ in tern.messages]
    assert [line["verb"] for line in record if line["dir"] == "in"][:2] == ["r", "e"]


def test_tern_is_greeted_again_after_another_program_had_it(tmp_path):
    (tmp_path / "a.genui").write_text('root = Surface([Button("Edit", open("a.genui"))])')
    with TernPty(*CUECARD, "show", "a.genui", cwd=tmp_path, env={"EDITOR": "true"}) as terminal:
        terminal.shows("Opens")
        terminal.keys("enter")
        terminal.until(lambda: len(terminal.tern.sent("o")) == 2)
        assert [verb for verb, _ in terminal.tern.messages if verb in "qox"] == list("qoxqo")


@pytest.mark.parametrize(
    "env",
    [
        {"TERM_PROGRAM": "Apple_Terminal"},
        {"TERM_PROGRAM": "tern", "TERN_TSP": "0"},
        {"TERM_PROGRAM": "tern", "ZELLIJ": "0"},
        {"TERM_PROGRAM": "tern", "STY": "1.pts"},
    ],
)
def test_no_other_terminal_sees_a_probe(show, env):
    with show(Pty, env=env) as terminal:
        terminal.see("Name")
        assert b"\x1b_" not in terminal.written


@pytest.mark.parametrize("marked", [True, False])
def test_inside_tmux_it_asks_only_where_tern_has_left_its_mark(show, tmp_path, marked):
    (tmp_path / "tmux").write_text(f'#!/bin/sh\necho "$*" >> calls\n{"echo 1" * marked}\n')
    (tmp_path / "tmux").chmod(0o755)
    env = {"TMUX": "none", "TMUX_PANE": "%3", "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    with show(env=env) as terminal:
        (terminal.shows if marked else terminal.see)("Name")
        terminal.keys("escape")
        terminal.wait()
        assert bool(terminal.tern.messages) == marked
    titles = ["set-option -p -t %3 allow-set-title off", "set-option -pu -t %3 allow-set-title"]
    assert (tmp_path / "calls").read_text().splitlines() == ["show-options -qv @tern-tsp", *titles * marked]


def test_a_tern_with_its_protocol_off_gets_lines(show):
    with show() as terminal:
        terminal.tern._on_q = lambda *_: None
        terminal.see("Name")
        assert terminal.tern.sent("q") and not terminal.tern.sent("o")


def test_a_card_that_tern_keeps_rejecting_is_drawn_as_lines_and_the_verdict_is_given(show):
    with show() as terminal:
        terminal.tern.refuse = lambda op: "unknown kind card" if op[0] == "add" else None
        terminal.see("Name")
        terminal.keys("tab", "enter")
        outcome = terminal.outcome()
        assert outcome["status"] == "answered" and terminal.tern.live is None
        assert outcome["problems"][0] == "Tern rejected part of the card: unknown kind card"


def test_a_verdict_on_a_saved_card_waits_for_the_models_next_turn(tmp_path):
    conversation = Conversation(Store(tmp_path / ".cuecard"), "talk", str(tmp_path))
    conversation.run("call", "genui_render", {"title": "Saved", "code": ASK})
    with TernPty(*CUECARD, "show", conversation.cards["call"].id, cwd=tmp_path) as terminal:
        refusals = iter(["unknown op X"])
        terminal.tern.refuse = lambda op: next(refusals, None)
        terminal.shows("Name")
        terminal.keys("escape")
        terminal.wait()
    assert "Tern rejected part of the card: unknown op X" in conversation.take_notes()


def test_a_pasted_event_is_only_text_and_sigterm_closes_the_surface(show):
    with show() as terminal:
        terminal.shows("Name")
        terminal.send('\x1b[200~\x1b_tsp;e;{"ev":"gone"}\x1b\\\x1b[201~')
        terminal.shows("gone")
        terminal.signal("SIGTERM")
        assert terminal.wait() == 143 and terminal.restored
        assert len(terminal.tern.sent("o")) == len(terminal.tern.sent("x")) == 1


def test_the_sdk_itself_is_content_with_the_stand_in(tmp_path):
    code = "import tern_sdk; from tern_sdk import ui; tern_sdk.show(ui.card(ui.text('from the sdk')))"
    with TernPty(sys.executable, "-c", code, cwd=tmp_path, piped=False) as terminal:
        assert terminal.wait() == 0
        assert "from the sdk" in terminal.tern.document.text and not terminal.tern.rejected
