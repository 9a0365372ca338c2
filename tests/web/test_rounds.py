"""A branch and a plan are reviewed over two rounds, on each surface."""

import json
import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from rigs.browser import Visit
from rigs.cards import card_of
from rigs.pty import CUECARD, Pty
from rigs.repository import Repository, numbered
from rigs.surfaces import Browser, Terminal, Tern

CHANGES = {"n5": "kept", "n30": "unwanted", "n60": "tmp = 2"}


@pytest.fixture
def branch(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"a.py": numbered(90)})
    repository.git("switch", "--quiet", "--create", "topic")
    repository.commit({"a.py": numbered(90, **CHANGES)})
    return repository


def check_first_round(branch, reply):
    assert "a.py:60\n```\ntmp = 2\n```\nName it better" in reply
    assert "Rejected a.py:27-33" in reply and "reverted" in reply
    assert (branch.folder / "a.py").read_text() == numbered(90, n5="kept", n60="tmp = 2")
    # The agent edits that line, and above it.
    branch.commit({"a.py": numbered(90, n5="kept", n59="# Tries\nline 59", n60="retries = 2")})


def check_second_round(screen):
    texts = ["# Tries", "retries = 2", "outdated", "tmp = 2", "Name it better"]
    assert all(text in screen for text in texts)
    assert screen.index("retries = 2") < screen.index("Name it better")
    assert "kept" not in screen and "unwanted" not in screen and "1 unchanged hidden" in screen


@pytest.mark.parametrize("first_hunk", ["y", "right"], ids=["accepted", "passed over"])
def test_two_rounds_in_a_terminal(branch, tmp_path, first_hunk):
    def review():
        env = {"CUECARD_HOME": str(tmp_path / "home")}
        return Pty(*CUECARD, "review", "main", cwd=branch.folder, env=env, columns=110, rows=40)

    with review() as terminal:
        terminal.see("hunk 1 of 3")
        terminal.keys(first_hunk, "n", *["down"] * 5, "c")
        terminal.see("Comment on line 60")
        terminal.keys("Name it better", "enter", "tab", "right")
        terminal.see("Reverts")
        terminal.keys("enter")
        terminal.until(lambda: terminal.process.poll() is not None or "Revert this?" in terminal.screen)
        terminal.keys("enter")
        check_first_round(branch, terminal.outcome()["reply"])
    with review() as terminal:
        check_second_round(terminal.see("esc close"))
        terminal.keys("y", "tab")
        terminal.see("Hunks:")
        terminal.keys("enter")
        assert "Name it better" not in terminal.outcome()["reply"]


def test_two_rounds_in_a_browser(branch, tmp_path, context):
    @contextmanager
    def review():
        env = os.environ | {"CUECARD_HOME": str(tmp_path / "home"), "BROWSER": "true"}
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            [*CUECARD, "review", "main", "--web"], cwd=branch.folder, env=env, text=True, **pipes
        ) as process:
            try:
                tab = Visit(context, re.search(r"http\S+", process.stderr.readline())[0])
                yield tab, process
                tab.page.close()
            finally:
                process.kill()

    with review() as (tab, process):
        for lines, verdict in (("lines 2-8", "Accept"), ("lines 27-33", "Reject")):
            tab.click(tab.page.locator(".cc-row-hunk", has_text=lines).get_by_role("button", name=verdict))
        tab.click(tab.page.locator(".cc-row-add", has_text="tmp = 2"))
        tab.keys("c")
        tab.type("Name it better")
        tab.keys("Enter")
        tab.press("Revert rejected")
        if (confirm := tab.page.get_by_role("dialog").get_by_role("button", name="Revert")).count():
            tab.click(confirm)
        check_first_round(branch, json.loads(process.communicate(timeout=30)[0])["reply"])
    with review() as (tab, _):
        expect(tab.page.locator(".cc-row-hunk")).to_have_count(1)
        check_second_round(tab.text())


PLAN = 'plan = "# Plan\\n\\nKeep the **{}**.\\n\\n## Later\\n\\nMore."\n'
ANNOTATE = 'root = Surface([Markdown(plan, "c"), Button("Send", reply(feedback($c)))])'


@pytest.mark.parametrize("surface", [Terminal, Tern, Browser])
def test_a_plan_is_searched_commented_on_and_revised_on_each_surface(surface, visit, host):
    card = card_of(PLAN.format("cache") + ANNOTATE)
    person = Browser(card, visit, host) if surface is Browser else surface(card)
    person.keys("t", "l", "enter", "/", "k", "e", "enter", "escape", "c", *"Why", "escape")
    assert "Why" in person.text()
    person.change(lambda card: card.press("Send").patches)
    person.change(lambda card: card.revise(edit=True) or card.feed(PLAN.format("queue")) + card.close())
    assert all(text in person.text() for text in ("queue", "sent · outdated", "Keep the **cache**.", "Why"))
