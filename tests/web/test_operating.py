"""A live card in a real tab: what is shown before it is sent, and what a patch may not disturb."""

import pytest
from playwright.sync_api import expect
from rigs.browser import serious_findings

import cuecard
from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import Open, Reply
from cuecard.script import Kernel

NOTE = 'root = Surface([Text("Said: " + $n), Input("n", "Note"), Button("Go", reply("Note: " + $n))])'
ROWS = "root = Surface([Data(map(range(500), i => {id: i, name: 'row ' + i}), name='picked')])"


def message(tab):
    return tab.page.locator(".cc-panel .cc-message")


def test_pointing_at_a_button_shows_its_message_and_a_click_sends_it_once(visit):
    tab = visit(NOTE)
    tab.page.get_by_label("Note").fill("<b>soon</b>")
    tab.button("Go").hover()
    expect(message(tab)).to_have_text("Note: <b>soon</b>")
    expect(message(tab)).to_be_in_viewport(ratio=1)
    assert serious_findings(tab.page) == []
    tab.press("Go")
    tab.press("Go")
    assert tab.effects == [Reply("Note: <b>soon</b>")]
    expect(tab.button("Go")).to_contain_text("Sent")
    expect(message(tab)).to_have_count(0)


@pytest.mark.parametrize("device", ["mouse", "keyboard"])
def test_a_press_that_outruns_its_message_only_shows_it(visit, device):
    tab = visit(NOTE)
    press = tab.button("Go").click if device == "mouse" else lambda: tab.button("Go").press("Enter")
    with tab.lagging():
        press()
        press()
    assert tab.effects == []
    expect(message(tab)).to_have_text("Note: ")
    # As in a terminal, a key that was typed ahead is asked about.
    press() if device == "mouse" else tab.keys("Enter")
    tab.settle()
    assert tab.effects == [Reply("Note: ")]


def test_a_message_that_changed_under_the_pointer_is_not_sent_unseen(visit, host):
    tab = visit(NOTE)
    tab.button("Go").hover()
    expect(message(tab)).to_have_text("Note: ")
    with tab.lagging():
        host.call(lambda: tab.board.publish("card", tab.card.set("n", "drop it").patches))
        tab.button("Go").click()
    assert tab.effects == []
    expect(message(tab)).to_have_text("Note: drop it")


def test_a_button_that_sends_its_label_needs_no_second_look(visit):
    tab = visit('root = Surface([Button("Ship it")])')
    with tab.lagging():
        tab.button("Ship it").click()
    assert tab.effects == [Reply("Ship it")]


def test_a_long_message_can_be_read_to_its_end_by_keys(visit):
    tab = visit('root = Surface([Button("Go", reply(join(range(30), "\\n")))])')
    tab.keys("Tab", "PageDown", "PageDown", "PageDown")
    unread = "box => box.scrollHeight - box.clientHeight - box.scrollTop"
    assert tab.page.locator(".cc-effects").evaluate(unread) <= 1


def test_a_link_shows_its_address_and_opens_a_new_tab(visit, host):
    tab = visit(f'root = Surface([Link("Docs", "{host.origin}/docs/")])')
    tab.keys("Tab")
    expect(message(tab)).to_have_text(f"{host.origin}/docs/")
    with tab.page.context.expect_page() as opened:
        tab.keys("Enter")
    expect(opened.value).to_have_url(f"{host.origin}/docs/")
    assert tab.effects == [Open(f"{host.origin}/docs/")]
    opened.value.close()


def test_a_card_never_takes_the_focus_and_escape_gives_it_back(visit):
    tab = visit(NOTE)
    expect(tab.page.locator(":focus")).to_have_count(0)
    tab.keys("Tab", "Enter")
    expect(tab.button("Go")).to_be_focused()
    tab.keys("Escape")
    expect(tab.page.locator(":focus")).to_have_count(0)
    assert tab.effects == []


def test_late_frames_undo_no_typing_and_move_no_caret(visit):
    tab = visit(NOTE)
    field = tab.page.get_by_label("Note")
    field.focus()
    tab.type("held")
    field.evaluate("field => (field.marked = true)")
    with tab.lagging():
        for key in ("Home", "w", "i", "t", "h"):
            tab.page.keyboard.press(key)
    tab.type("-")
    expect(field).to_have_value("with-held")
    expect(tab.page.get_by_text("Said: with-held")).to_be_visible()
    assert field.evaluate("field => field.marked")


def test_an_edit_keeps_the_focus_the_scroll_and_text_being_composed(visit, host):
    tab = visit('top = Text("v1")\nroot = Surface([map(range(60), i => Text(i)), top, Input("n", "Note")])')
    field = tab.page.get_by_label("Note")
    field.focus()
    scrolled = tab.page.evaluate("scrollY")
    ime = tab.page.context.new_cdp_session(tab.page)
    ime.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})

    def edit():
        tab.card.revise(True)
        tab.board.publish("card", tab.card.feed('top = Text("v2")\n') + tab.card.close())

    host.call(edit)
    expect(tab.page.get_by_text("v2")).to_be_visible()
    expect(field).to_have_value("にほ")
    ime.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": "日本"})
    tab.settle()
    expect(field).to_be_focused()
    assert tab.card.state["n"] == "日本"
    assert tab.page.evaluate("scrollY") == scrolled > 0


def test_keys_typed_ahead_of_a_prompt_go_into_it(visit):
    tab = visit(ROWS)
    tab.keys("Tab")
    with tab.lagging():
        tab.page.keyboard.type("/name=row 42x")
        tab.page.keyboard.press("Backspace")
    expect(tab.page.get_by_label("Filter")).to_have_value("name=row 42")
    tab.type("0")
    expect(tab.page.get_by_label("Filter")).to_have_value("name=row 420")
    assert tab.card.state["picked"] == []


def test_a_screen_reader_is_told_where_in_all_the_rows_the_cursor_is(visit):
    tab = visit(ROWS)
    grid = tab.page.get_by_role("grid")
    tab.keys("Tab", "ArrowDown")
    earlier = grid.get_attribute("aria-activedescendant")
    tab.keys("End")
    later = grid.get_attribute("aria-activedescendant")
    assert later != earlier
    expect(grid).to_have_attribute("aria-rowcount", "501")
    expect(tab.page.locator(f'[id="{later}"]')).to_have_attribute("aria-rowindex", "501")


def test_a_click_with_no_pointer_before_it_sends_what_is_shown(visit):
    tab = visit(NOTE)
    tab.button("Go").focus()
    expect(message(tab)).to_be_visible()
    tab.button("Go").dispatch_event("click", {"detail": 1})
    tab.settle()
    assert tab.effects == [Reply("Note: ")]


def test_punctuation_typed_with_option_is_a_key(visit):
    tab = visit(ROWS)
    tab.keys("Tab", "Alt+/")
    expect(tab.page.get_by_label("Filter")).to_be_focused()


def test_two_tabs_keep_in_step(visit):
    first = visit(NOTE)
    second = visit(beside=first)
    first.page.get_by_label("Note").fill("one")
    expect(second.page.get_by_label("Note")).to_have_value("one")
    second.press("Go")
    expect(first.button("Go")).to_contain_text("Sent")
    first.press("Go")
    assert first.effects == [Reply("Note: one")]


def test_a_lost_connection_shows_and_costs_no_typing_and_sends_no_press(visit, host):
    tab = visit('root = Surface([Input("n", "Note"), Text("Said: " + $n), Button("Ship it")])')
    host.stop()
    try:
        expect(tab.page.get_by_role("status")).to_contain_text("Disconnected")
        tab.button("Ship it").click()
        tab.page.get_by_label("Note").click()
        tab.page.keyboard.type("offline")
        tab.page.keyboard.press("Home")
    finally:
        host.start()
    expect(tab.page.get_by_text("Said: offline")).to_be_visible(timeout=30_000)
    expect(tab.page.get_by_role("status")).to_be_empty()
    tab.type(">")
    expect(tab.page.get_by_label("Note")).to_have_value(">offline")
    assert tab.effects == []


def test_a_key_that_is_never_answered_holds_up_no_typing_elsewhere(visit):
    tab = visit('root = Surface([Data([{a: 1}, {a: 2}]), Input("n", "Note")])')
    tab.keys("Tab")
    with tab.lagging():
        tab.page.keyboard.press("s")
        tab.page.get_by_label("Note").click()
        tab.page.keyboard.type("kept")
        expect(tab.page.get_by_label("Note")).to_have_value("kept")


def test_a_text_too_long_for_the_socket_is_refused_and_the_connection_stays(visit):
    tab = visit(NOTE)
    field = tab.page.get_by_label("Note")
    field.evaluate(
        """field => {
          field.hidden = true;
          field.value = "x".repeat(5e6);
          field.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
    )
    expect(tab.page.get_by_role("status")).to_contain_text("too long")
    field.evaluate("field => Object.assign(field, { value: '', hidden: false })")
    field.fill("short")
    expect(tab.page.get_by_text("Said: short")).to_be_visible()
    expect(tab.page.get_by_role("status")).to_be_empty()
    assert tab.page.evaluate("wire.sockets.length") == 1


def test_a_card_draws_as_it_arrives_and_sends_nothing_until_it_has(visit, host):
    tab = visit(cuecard.Card())

    def feed(text):
        host.call(lambda: tab.board.publish("card", tab.card.feed(text)))

    feed('root = Surface([Button("Ship it"), later])\nlater = Text("Half a sen')
    expect(tab.page.get_by_text("Half a sen")).to_be_visible()
    expect(tab.page.get_by_text("Arriving")).to_be_visible()
    tab.button("Ship it").click(force=True)
    tab.settle()
    assert tab.effects == []
    feed('tence")')
    host.call(lambda: tab.board.publish("card", tab.card.close()))
    expect(tab.page.get_by_text("Arriving")).to_have_count(0)
    tab.press("Ship it")
    assert tab.effects == [Reply("Ship it")]


def test_cards_are_added_replaced_and_removed_in_one_tab(visit, host):
    tab = visit(NOTE)
    second = cuecard.Card()
    second.feed('root = Surface([Button("Newer")])')
    second.close()
    host.call(tab.board.show, "second", second)
    host.call(lambda: tab.board.publish("card", tab.card.supersede()))
    expect(tab.page.get_by_label("Note")).to_be_disabled()
    tab.press("Newer")
    assert tab.effects == [Reply("Newer")]
    host.call(tab.board.remove, "card")
    expect(tab.page.locator(".cc")).to_have_count(1)


def test_the_bytes_for_a_click_do_not_grow_with_the_card(visit):
    costs = []
    for lines in (5, 2000):
        blocks = f'$on ? Text("First") : null, Toggle("on", "On"), map(range({lines}), i => Text(i))'
        tab = visit(f'root = Surface([{blocks}, $on ? Text("Last") : null])')
        before = tab.page.evaluate("wire.bytes")
        tab.click(tab.page.get_by_role("switch"))
        expect(tab.page.get_by_text("Last")).to_be_attached()
        costs.append(tab.page.evaluate("wire.bytes") - before)
    assert costs[0] == costs[1] < 1500


def script(code):
    card = ScriptedCard(Kernel())
    card.feed(code)
    card.close()
    assert card.problems == []
    return card


POSTING = """state.n = 0;
ui.mount({describe: () => button("go", "Go"), onEvent: () => ui.post("Post " + ++state.n)})"""


def test_a_scripts_message_waits_for_a_yes_that_was_given_after_it_showed(visit):
    tab = visit(script(POSTING))
    tab.keys("Tab", "Enter")
    expect(message(tab)).to_have_text("Post 1")
    tab.keys("Escape")
    expect(tab.button("Go")).to_be_focused()
    with tab.lagging():
        tab.page.keyboard.press("Enter")
        tab.page.keyboard.press("Enter")
    expect(message(tab)).to_have_text("Post 2")
    assert tab.effects == []
    tab.keys("Enter")
    assert tab.effects == [Reply("Post 2")]


def test_a_question_in_one_tab_gives_way_to_a_newer_one_in_another(visit):
    first = visit(script(POSTING))
    second = visit(beside=first)
    first.press("Go")
    second.press("Go")
    expect(first.button("Confirm")).to_have_count(0)
    second.press("Confirm")
    assert first.effects == [Reply("Post 2")]


def test_a_card_that_listens_for_keys_needs_no_click(visit):
    code = """state.last = "none";
    ui.mount({describe: () => text("Key: " + state.last), keys: true, onEvent(ev) { state.last = ev.key }})"""
    tab = visit(script(code))
    tab.keys("ArrowUp")
    expect(tab.page.get_by_text("Key: up")).to_be_visible()


def test_a_click_never_hits_a_button_that_has_just_come_under_the_pointer(visit, host):
    tab = visit('$ask = false\nroot = Surface([$ask ? Button("Drop it") : null, Button("Keep it")])')
    tab.button("Keep it").hover()
    with tab.in_no_time():
        host.call(lambda: tab.board.publish("card", tab.card.set("ask", True).patches))
        tab.button("Drop it").wait_for()
        tab.page.mouse.down()
        tab.page.mouse.up()
    assert tab.effects == []


def test_a_scripts_list_and_input_take_their_keys(visit):
    code = """state.log = [];
    ui.mount({
      describe: () => col([
        list([item("main", {key: "main"}), item("next", {key: "next"})], {key: "branches"}),
        input("say", {placeholder: "Say"}),
        text("Log: " + state.log.join(", ")),
      ]),
      onEvent(ev) { if (ev.type === "activate" || ev.type === "send") state.log.push(ev.text ?? ev.type) },
    })"""
    tab = visit(script(code))
    tab.keys("Tab", "End")
    expect(tab.page.get_by_role("option", selected=True)).to_have_text("next")
    tab.keys("Enter")
    tab.click(tab.page.get_by_role("option", name="main"))
    expect(tab.page.get_by_role("option", selected=True)).to_have_text("main")
    tab.keys("Tab", "h", "i", "Enter")
    expect(tab.page.get_by_text("Log: activate, hi")).to_be_visible()


def test_a_card_that_fails_on_an_event_says_so_and_stays(visit, monkeypatch):
    tab = visit(NOTE)
    with monkeypatch.context() as broken:
        broken.setattr(tab.card, "hold", lambda name, value: 1 / 0)
        tab.page.get_by_label("Note").fill("first")
        expect(tab.page.get_by_text("The card could not do that")).to_be_visible()
        # The change is answered, or the page would send it again with each new drawing.
        expect(tab.page.get_by_label("Note")).to_have_value("")
    tab.page.get_by_label("Note").fill("again")
    expect(tab.page.get_by_text("Said: again")).to_be_visible()
