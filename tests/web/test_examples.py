"""Every example, operated in Chromium once by mouse and once by keyboard alone."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from rigs.browser import serious_findings

from cuecard.cli.loading import load_card
from cuecard.nodes import Open

EXAMPLES = Path(__file__).parents[2] / "examples"
WAYS = {}


class Person:
    """Does each thing with the mouse, or with the keys given."""

    def __init__(self, tab, by_mouse):
        self.tab, self.page, self.by_mouse = tab, tab.page, by_mouse

    def use(self, target, *keys, within=None):
        if self.by_mouse:
            self.tab.click(target)
        else:
            self.tab.tab_to(within or target)
            self.tab.keys(*keys)

    def press(self, name):
        self.use(self.tab.button(name).last, "Enter")

    def confirm(self):
        """A script's message is known only after the press."""
        assert self.tab.effects == []
        expect(self.tab.button("Confirm")).to_be_focused()
        self.press("Confirm")

    def pick(self, option, *keys):
        self.use(
            self.page.get_by_label(option, exact=True), *keys, within=self.page.get_by_role("radio").first
        )

    def write(self, label, text):
        self.use(self.page.get_by_label(label))
        self.tab.keys("ControlOrMeta+a")
        self.tab.type(text)

    def in_rows(self, target, *keys):
        self.use(target, *keys, within=self.page.locator(".cc-paged [data-cc-keys]").first)

    def hinted(self, meaning, key):
        self.in_rows(self.page.locator(".cc-hints button", has_text=meaning).first, key)

    def tick(self, name, *keys):
        self.in_rows(self.page.get_by_role("checkbox", name=name).first, *keys, "Space")

    def filter(self, query):
        self.hinted("filter", "/")
        self.tab.type(query)
        self.tab.keys("Enter")

    def slide(self, label, key):
        """To one end: `Home` or `End`."""
        slider = self.page.get_by_label(label)
        if self.by_mouse:
            slider.click(position={"x": 2 if key == "Home" else slider.bounding_box()["width"] - 2, "y": 12})
            self.tab.settle()
        else:
            self.use(slider, key)

    def open_tab(self, name, key="ArrowRight"):
        tabs = self.page.get_by_role("tab")
        self.use(tabs.filter(has_text=name), key, within=self.page.get_by_role("tab", selected=True))
        expect(self.page.get_by_role("tab", selected=True)).to_have_text(name)

    def sees(self, text):
        expect(self.page.locator(".sf-root")).to_contain_text(text, use_inner_text=True)

    def sent(self):
        (reply,) = self.tab.effects
        text, _, data = reply.text.partition("\n")
        return (text, json.loads(data)) if data else text


def way(name):
    return lambda function: WAYS.setdefault(name, function)


@way("benchmarks.genui")
def _(person):
    heading = person.page.get_by_role("columnheader", name="now")
    person.in_rows(heading, "ArrowRight", "s")
    expect(heading).to_have_attribute("aria-sort", "ascending")


@way("bike.genui")
def _(person):
    assert person.page.get_by_alt_text("Side view").evaluate("picture => picture.naturalWidth") > 0
    person.open_tab("Gears")
    person.slide("Gear", "End")
    person.open_tab("Parts", "ArrowLeft")
    person.open_tab("Gears")
    person.sees("6.6 m")


@way("bulk-change.genui")
def _(person):
    person.tick("fix/b", "ArrowDown")
    person.press("Delete 1")
    person.press("Delete 1")
    assert person.sent() == ("Delete only these branches", ["fix/a"])


@way("comments.genui")
def _(person):
    person.in_rows(person.page.get_by_text("## Goal"), "ArrowDown", "ArrowDown")
    person.hinted("range", "v")
    person.in_rows(person.page.get_by_text("A payment that fails"), "ArrowDown")
    person.hinted("comment", "c")
    person.tab.type("Say how often")
    person.tab.keys("Enter")
    person.sees("Say how often")
    person.press("Send")
    quote = "## Goal\nA payment that fails for a passing reason is tried again without the buyer noticing."
    (reply,) = person.tab.effects
    assert reply.text == f"Revise PLAN.md.\n\nLines 3-4\n```\n{quote}\n```\nSay how often"


@way("explain.genui")
def _(person):
    expect(person.page.locator(".sf-flow svg").first).to_contain_text("more")
    person.sees("statement")
    person.in_rows(person.page.locator(".cc-twist").first, "Enter")
    expect(person.page.get_by_role("row")).to_have_count(1)


@way("explore.genui")
def _(person):
    calls = [json.loads(line) for line in Path("calls.jsonl").read_text().splitlines()]
    slow = sorted(call["ms"] for call in calls if call["ms"] > 200)
    person.filter("ms>200")
    person.sees(f"{len(slow)} of {len(calls)}")
    person.in_rows(person.page.get_by_role("columnheader", name="ms"), *["ArrowRight"] * 3, "s")
    expect(person.page.locator("tbody tr").first.locator("td").nth(3)).to_have_text(str(slow[0]))


@way("failing-tests.genui")
def _(person):
    person.tick("test_cart", "Home")
    person.hinted("zoom", "z")
    person.hinted("back", "z")
    person.press("Fix")
    text, ids = person.sent()
    assert text == "Fix these tests"
    assert ids and all(id.startswith("tests.test_cart::") for id in ids)


@way("findings.genui")
def _(person):
    person.filter("level=high")
    person.hinted("all", "a")
    person.in_rows(person.page.get_by_role("gridcell", name="SQL injection"), "Home", "ArrowDown")
    person.hinted("open", "o")
    assert person.tab.effects.pop() == Open("db.py:42")
    person.press("Fix")
    assert person.sent() == ("Fix", ["SQL injection", "Unsalted password hash"])


@way("hakone.genui")
def _(person):
    person.sees("11:00")
    person.tick("Museum")
    person.sees("¥1,700")
    expect(person.page.locator(".sf-steps")).to_have_text("Lake Ashi09:00")


@way("hunks.genui")
@way("review.genui")
def _(person):
    headings = person.page.locator(".cc-row-hunk")
    person.in_rows(headings.get_by_role("button", name="Accept").first, "y")
    person.in_rows(headings.get_by_role("button", name="Reject").first, "n")
    person.press("Send")
    (reply,) = person.tab.effects
    assert "Hunks: 1 accepted, 1 rejected" in reply.text


@way("long-task.genui")
def _(person):
    with open("build.log", "a") as log:
        log.write("needle arrived\n")
    expect(person.page.get_by_text("needle arrived")).to_be_visible(timeout=30_000)
    person.filter("needle")
    expect(person.page.locator(".cc-row")).to_have_count(1)


@way("plans.genui")
def _(person):
    expect(person.tab.button("Go")).to_be_disabled()
    person.pick("Rewrite", "ArrowDown", "Space")
    person.write("Note", "by Friday")
    person.press("Go")
    assert person.sent() == ("Plan: Rewrite", "by Friday")


@way("questions.genui")
def _(person):
    person.press("Next")
    person.tick("Mac", "ArrowDown")
    person.press("Next")
    expect(person.page.get_by_label("Else?")).to_be_focused()
    person.press("Review")
    person.press("Go")
    assert person.sent() == ("Go", {"db": None, "os": ["Mac"], "note": ""})


@way("savings.genui")
@way("savings.ts")
def _(person):
    person.sees("$77,641.14")
    person.slide("Interest", "Home")
    person.sees("$60,000.00")
    person.write("Monthly", "100")
    person.sees("$12,000.00")


@way("tune.genui")
def _(person):
    slider = person.page.get_by_label("Factor")
    person.slide("Factor", "End")
    expect(person.page.get_by_role("img")).to_have_accessible_name(re.compile("2: Wait 1.6 s"))
    person.press("Reset")
    expect(slider).to_have_attribute("aria-valuetext", "2")
    assert float(slider.input_value()) == 2
    slider.focus()
    person.tab.type("3.5")
    person.press("Use")
    assert person.sent() == "Back off by 3.5"


@way("bike.ts")
def _(person):
    person.open_tab(person.page.get_by_role("tab").nth(1).inner_text())
    before = person.tab.text()
    person.press("Harder")
    assert person.tab.text() != before
    person.press("Easier")
    assert person.tab.text() == before


@way("day-trip.ts")
def _(person):
    box = person.page.get_by_role("checkbox", checked=True).first
    stop = box.evaluate("box => box.labels[0].innerText")
    person.use(box, "Space")
    person.press("Find trains")
    person.confirm()
    assert stop not in person.sent()


@way("quiz.ts")
def _(person):
    for answer in ("git revert", "git blame", "git bisect"):
        person.press(answer)
        expect(person.tab.button("Next")).to_be_focused()
        person.press("Next")
    person.press("Send my score")
    person.confirm()
    assert person.sent() == "I scored 2 of 3 on the Git quiz."


@way("regex-tester.ts")
def _(person):
    person.write("Pattern", "(")
    expect(person.page.get_by_label("Pattern")).to_have_value("(")
    person.tab.type("Up)")
    expect(person.page.locator(".sf-t-mark")).to_have_text("Up")


@way("snake.ts")
def _(person):
    person.use(person.page.locator(".field"), within=person.page.locator(".sf-root"))
    person.tab.keys("ArrowRight")
    # The next food falls at random, and may lie straight ahead.
    expect(person.page.get_by_text(re.compile("Score [1-9]"))).to_be_visible(timeout=30_000)
    person.tab.keys("Space")
    person.sees("Paused")


@way("tic-tac-toe.ts")
def _(person):
    cells = person.page.locator(".board button")
    for cell in (0, 8, 6, 7):
        person.use(cells.nth(cell), "Space")
    person.sees("You win")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))


def leave_two_changes():
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *command], check=True)
    for name in ("db.py", "PLAN.md"):
        Path(name).write_text("# Changed\n" + Path(name).read_text())


@pytest.mark.parametrize("device", ["mouse", "keyboard"])
@pytest.mark.parametrize(
    "name", sorted(path.name for path in EXAMPLES.iterdir() if path.suffix in (".genui", ".ts"))
)
def test_example(visit, folder, name, device):
    if name == "hunks.genui":
        leave_two_changes()
    tab = visit(load_card(name))
    WAYS[name](Person(tab, device == "mouse"))
    if device == "keyboard":
        assert serious_findings(tab.page) == []
