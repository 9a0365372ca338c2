"""Diffs, documents, tables and logs scroll as a web page does, and the mouse can do all that keys can."""

import re

import pytest
from playwright.sync_api import expect
from rigs.browser import Visit, serious_findings
from rigs.cards import card_of
from rigs.firefox import ENTER, Firefox
from rigs.tmux import until

from cuecard.sources import Files

ROWS = "root = Surface([Data(map(range(20000), i => {id: i, name: 'row ' + i}), name='picked')])"
REVIEW = 'root = Surface([Diff(read("a.patch"), "v"), Button("Send", reply(feedback($v)))])'
PATCH = "".join(
    f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1,12 +1,12 @@\n"
    + "".join(f" kept_{n}_{line} = 1\n" for line in range(10))
    + f"-old_{n} = 1\n+new_{n} = 1\n last_{n} = 1\n"
    for n in range(50)
    for path in [f"src/part{n // 10}/file{n:02}.py"]
)
PLAN = "".join(f"## Step {n}\n\nOpening {n}. {'Some more words. ' * 60}\n\n" for n in range(40))


@pytest.fixture
def card(tmp_path):
    (tmp_path / "a.patch").write_text(PATCH)
    (tmp_path / "plan.md").write_text(PLAN)
    return lambda program: card_of(program, reader=Files(tmp_path))


def line(tab, text):
    return tab.page.locator(".cc-t", has_text=re.compile(rf"^{text}\b"))


def scroll_to(tab, share):
    """As the bar does."""
    tab.page.locator(".cc-window").first.evaluate(f"box => (box.scrollTop = box.scrollHeight * {share})")


def comments(tab):
    return [(one["file"], one["lines"], one["text"]) for one in tab.card.state["v"]["comments"]]


def test_a_table_scrolls_by_wheel_and_bar_and_holds_only_rows_near_the_screen(visit):
    tab = visit(ROWS)
    rows = tab.page.locator("tbody tr")
    rows.first.hover()
    height = rows.nth(1).bounding_box()["height"]
    for _ in range(10):
        tab.page.mouse.wheel(0, 10 * height)
        tab.page.evaluate("new Promise(requestAnimationFrame)")
        tab.settle()
    expect(tab.page.locator(".cc-status")).to_contain_text(re.compile(r"10[0-2]–\d+ of 20,000"))
    scroll_to(tab, 1)
    expect(tab.page.get_by_text("row 19999")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_role("columnheader", name="name")).to_be_in_viewport()
    tab.click(tab.page.get_by_role("checkbox").last)
    assert rows.count() <= 100 and [row["id"] for row in tab.card.state["picked"]] == [19999]
    expect(tab.page.locator(".cc-status")).to_contain_text("–20,000 of 20,000")
    tab.keys("Home")
    expect(tab.page.get_by_text("row 0", exact=True)).to_be_in_viewport(ratio=1)


def test_all_columns_of_a_wide_table_are_there(visit):
    record = ", ".join(f"c{n}: {n}" for n in range(60))
    tab = visit(f"root = Surface([Data([{{{record}}}])])")
    expect(tab.page.get_by_role("columnheader")).to_have_count(60)


def test_a_smaller_tab_changes_nothing_in_the_first(visit):
    first = visit(ROWS)
    status = first.page.locator(".cc-status")
    expect(status).to_contain_text(" of ")
    before = status.inner_text()
    second = visit(beside=first)
    second.page.set_viewport_size({"width": 500, "height": 400})
    second.keys("Tab", "End")
    first.caught_up()
    assert status.inner_text() == before


def test_a_diff_scrolls_to_its_last_line_and_keys_act_on_what_is_in_sight(visit, card):
    tab = visit(card(REVIEW))
    tab.keys("Tab")
    scroll_to(tab, 1)
    expect(line(tab, "last_49")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".cc-cursor")).to_be_in_viewport()
    current = tab.page.locator(".cc-entry[aria-current]")
    expect(current).to_be_in_viewport()
    name = current.get_attribute("title")
    tab.keys("n")
    assert [one.partition(":")[0] for one in tab.card.state["v"]["rejected"]] == [name]


def test_the_tree_leads_to_a_file_and_shows_progress(visit, card):
    tab = visit(card(REVIEW))
    entry = tab.page.get_by_role("navigation").get_by_role("button", name="file31.py")
    tab.click(entry)
    expect(line(tab, "new_31")).to_be_in_viewport()
    tab.keys("y")
    expect(entry).to_contain_text("✓")
    assert tab.page.locator(".cc").bounding_box()["width"] > 950
    assert serious_findings(tab.page) == []


def test_the_mouse_comments_on_a_line_a_range_and_selected_text(visit, card):
    tab = visit(card(REVIEW))
    mouse, path = tab.page.mouse, "src/part0/file00.py"

    def write(text, button="Save"):
        tab.settle()
        tab.type(text)
        tab.press(button)

    def drag(first, last, x):
        for text, act in ((first, mouse.down), (last, mouse.up)):
            box = line(tab, text).bounding_box()
            mouse.move(box["x"] + x, box["y"] + 10, steps=2)
            act()
        tab.settle()

    line(tab, "kept_0_8").hover()
    tab.click(tab.page.locator(".cc-row:hover").get_by_role("button", name="Comment"))
    write("one")
    drag("kept_0_4", "kept_0_6", -30)
    write("numbers")
    drag("kept_0_0", "kept_0_1", 20)
    tab.click(tab.page.locator(".cc-cursor").get_by_role("button", name="Comment"))
    write("text")
    tab.click(line(tab, "kept_0_2"))
    line(tab, "kept_0_3").click(modifiers=["Shift"])
    tab.keys("c")
    write("shift")
    tab.click(tab.page.locator(".cc-row-comment", has_text="shift").get_by_role("button", name="Edit"))
    write(" and more", "Cancel")
    expected = [("1-2", "text"), ("3-4", "shift"), ("5-7", "numbers"), ("9", "one")]
    assert sorted(comments(tab)) == [(path, *one) for one in expected]


def test_a_comment_takes_the_typing_after_a_scroll_and_after_a_reload(visit, card):
    tab = visit(card(REVIEW))
    tab.keys("Tab", "ArrowDown", "ArrowDown", "c")
    tab.type("say")
    scroll_to(tab, 0.5)
    expect(line(tab, "kept_0_0")).to_have_count(0)
    tab.type(" no")
    tab.page.reload()
    tab.page.locator("textarea").wait_for()
    tab.keys("Tab")
    tab.type(" yet")
    review = tab.card.state["v"]
    assert [one["text"] for one in review["comments"]] == ["say no yet"]
    assert review["accepted"] == review["rejected"] == []


def test_every_key_is_a_button_too(visit, card):
    tab = visit(card(REVIEW))
    tab.press("all keys")
    tab.click(tab.page.locator(".cc-panel button", has=tab.page.get_by_text("Y", exact=True)))
    assert len(tab.card.state["v"]["accepted"]) == 1
    expect(tab.page.locator(".cc-panel")).to_be_empty()


def test_page_down_passes_over_no_paragraph(visit, card):
    tab = visit(card('root = Surface([Markdown(read("plan.md"), "v")])'))
    in_sight = """box => [...box.querySelectorAll("p")].filter((p) => {
      const [{ top }, frame] = [p.getBoundingClientRect(), box.getBoundingClientRect()];
      return top >= frame.top - 2 && top + 20 <= frame.bottom;
    }).map((p) => p.textContent.split(".")[0])"""
    box, seen = tab.page.locator(".cc-window"), set()
    tab.keys("Tab")
    for _ in range(40):
        if "Opening 39" in (seen := seen | set(box.evaluate(in_sight))):
            break
        tab.keys("PageDown")
    assert len(seen) == 40
    tab.keys("c")
    expect(tab.page.locator(".cc-cursor")).to_be_in_viewport()


def test_a_log_stays_at_its_end_only_while_it_is_scrolled_there(visit, host):
    text = "".join(f"entry {n}.\n" for n in range(500))
    tab = visit('$t = ""\nroot = Surface([Log($t)])')

    def grow(more):
        host.call(lambda: tab.board.publish("card", tab.card.set("t", text + more).patches))
        tab.caught_up()

    grow("")
    expect(line(tab, "entry 499")).to_be_in_viewport()
    grow("more\n" * 90 + "newest\n")
    expect(line(tab, "newest")).to_be_in_viewport()
    scroll_to(tab, 0)
    expect(line(tab, "entry 0")).to_be_in_viewport()
    grow("more\n" * 200)
    expect(line(tab, "entry 0")).to_be_in_viewport()
    tab.keys("Tab", "End")
    expect(tab.page.locator(".cc-status")).to_contain_text("–700 of 700")


def test_a_trace_scrolls_by_itself_also_while_zoomed(visit):
    trace = "".join(f"frame {n}\\n" for n in range(200))
    records = f'[{{name: "a", trace: "{trace}"}}, {{name: "b", trace: "only\\nthis"}}]'
    tab = visit(f'root = Surface([Data({records}, detail="trace")])')
    scroll_to(tab, 0.5)
    expect(line(tab, "frame 105")).to_be_in_viewport()
    expect(tab.page.get_by_role("gridcell", name="b", exact=True)).to_be_visible()
    tab.keys("Tab", "z", "End")
    expect(line(tab, "frame 199")).to_be_in_viewport()
    tab.press("all keys")
    tab.click(tab.page.locator(".cc-panel button", has_text="→"))
    expect(line(tab, "only")).to_be_in_viewport()


def test_a_last_binary_file_can_be_decided(visit, card, tmp_path):
    binary = "diff --git a/z.png b/z.png\nBinary files a/z.png and b/z.png differ\n"
    (tmp_path / "a.patch").write_text(PATCH + binary)
    tab = visit(card(REVIEW))
    scroll_to(tab, 1)
    expect(line(tab, "z.png")).to_be_in_viewport(ratio=1)
    tab.click(tab.page.locator(".cc-row").get_by_role("button", name="Reject").last)
    assert [one.partition(":")[0] for one in tab.card.state["v"]["rejected"]] == ["z.png"]


def test_a_key_copies_to_the_clipboard(visit, context):
    context.grant_permissions(["clipboard-read"])
    tab = visit('root = Surface([Data([{name: "Ada"}])])')
    tab.keys("Tab", "c")
    assert until(lambda: tab.page.evaluate("navigator.clipboard.readText()"), timeout=10) == "Ada"


def test_a_finger_scrolls_comments_and_sends_at_360_px(browser, host, card):
    phone = browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    effects, board = [], host.app.page(on_update=lambda key, card, update: effects.extend(update.effects))
    host.call(board.show, "card", card(REVIEW))
    tab = Visit(phone, host.origin + board.path)
    touches = phone.new_cdp_session(tab.page)
    for kind, y in (("touchStart", 450), *(("touchMove", y) for y in range(430, 90, -20))):
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    touches.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    expect(line(tab, "kept_0_0")).not_to_be_in_viewport()
    for target in (line(tab, "new_1"), tab.page.locator(".cc-cursor").get_by_role("button", name="Comment")):
        target.tap()
        tab.settle()
    tab.page.locator("textarea").fill("Why?")
    for name in ("Save", "Send", "Send"):
        assert effects == []
        tab.button(name).tap()
        tab.settle()
    assert "file01.py" in effects[0].text and "Why?" in effects[0].text
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360 and tab.errors == []
    phone.close()


def test_long_options_stay_on_a_narrow_screen(visit):
    options = f'["{"a_very_long_word" * 8}", "{"several words " * 20}"]'
    tab = visit(f'root = Surface([Choice("a", "A", {options}), Checklist("b", "B", {options})])')
    tab.page.set_viewport_size({"width": 360, "height": 700})
    wider = "all => all.filter((one) => one.getBoundingClientRect().right > 360).length"
    assert tab.page.locator(".cc *").evaluate_all(wider) == 0


def test_firefox_scrolls_decides_comments_and_sends(host, card, tmp_path):
    effects, board = [], host.app.page(on_update=lambda key, card, update: effects.extend(update.effects))
    host.call(board.show, "card", card(REVIEW))
    with Firefox(host.origin + board.path, tmp_path / "profile") as firefox:
        firefox.wheel(".cc-t", "kept_0_3", 300)
        firefox.find(".cc-t", "new_1")
        firefox.evaluate("document.querySelector('.cc-window').scrollTop = 1e9")
        firefox.find(".cc-t", "last_49")
        firefox.point(".cc-t", "new_49")
        firefox.click()
        firefox.type(f"cWhy?{ENTER}n")
        firefox.find(".cc-status", "1 rejected")
        firefox.point("button", "Send")
        until(lambda: firefox.evaluate("document.querySelector('.cc-message')?.textContent"))
        firefox.click()
        (reply,) = until(lambda: effects)
    assert "file49.py" in reply.text and "Why?" in reply.text
