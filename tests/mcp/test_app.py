"""Cards inline, in Chromium behind the official AppBridge."""

import json

import pytest
from playwright.sync_api import expect
from rigs.app_host import AppHost
from rigs.mcp import Client, Desktop, text_of
from rigs.pace import CLICK, Pace
from rigs.samples import APPROVALS, YES
from rigs.tmux import until


@pytest.fixture
def client(tmp_path):
    with Client(tmp_path, apps=True) as client:
        yield client


def test_a_card_streams_counts_and_replies_once(page, client):
    host = AppHost(page, client)
    host.stream(title="Review", code=APPROVALS[: APPROVALS.index("actions =")])
    expect(host.view.get_by_text("0 of 4")).to_be_visible()
    expect(host.view.get_by_role("button", name="Apply")).to_have_count(0)
    host.stream(title="Review", code=APPROVALS)
    expect(host.view.get_by_role("button", name="Apply")).to_be_visible()
    host.finish(title="Review", code=APPROVALS)
    for done in (1, 2):
        host.view.get_by_role("button", name="Approve next").click()
        expect(host.view.get_by_text(f"{done} of 4")).to_be_visible()
    host.press("Apply")
    assert host.messages(1) == ["Apply 2 changes"]
    host.view.get_by_role("button", name="Apply").click(force=True)
    host.view.get_by_role("button", name="Approve next").click()
    expect(host.view.get_by_text("3 of 4")).to_be_visible()
    assert host.messages(1) == ["Apply 2 changes"]
    assert host.faults == []


def test_a_partial_may_split_a_character_or_change_its_mind(page, client):
    host = AppHost(page, client)
    page.evaluate("""bridge.sendToolInputPartial({arguments: {code: 'root = Surface([Text("one \\ud83d'}})""")
    expect(host.view.get_by_text("one")).to_be_visible()
    host.stream(code='root = Surface([Text("one 😀 two')
    expect(host.view.get_by_text("one 😀 two")).to_be_visible()
    host.stream(code='root = Surface([Text("other')
    expect(host.view.get_by_text("other", exact=True)).to_be_visible()
    host.send("sendToolCancelled", {})
    page.wait_for_function("document.querySelector('iframe').style.height === '0px'")


def test_it_follows_the_hosts_theme_and_reports_its_height(page, client):
    host = AppHost(page, client, theme="light")
    host.finish(title="Review", code=APPROVALS)
    card = host.view.locator(".cc")
    expect(card).to_have_css("color-scheme", "light")
    styles = {"variables": {"--color-text-primary": "rgb(1, 2, 3)"}}
    host.send("sendHostContextChange", {"theme": "dark", "styles": styles})
    expect(card).to_have_css("color-scheme", "dark")
    expect(card).to_have_css("color", "rgb(1, 2, 3)")
    expect(host.view.get_by_role("button", name="Apply")).to_be_in_viewport(ratio=1)
    assert page.locator("iframe").bounding_box()["height"] < card.bounding_box()["height"] + 30


def test_a_tall_card_scrolls_in_the_room_that_the_host_gives(page, client):
    host = AppHost(page, client)
    lines = ", ".join(f'Text("Line {number}.")' for number in range(300))
    host.finish(title="Long", code=f'root = Surface([{lines}, Button("Done")])')
    expect(page.locator("iframe")).to_have_css("height", "3000px")
    host.send("sendHostContextChange", {"containerDimensions": {"maxHeight": 400}})
    expect(page.locator("iframe")).to_have_css("height", "400px")
    host.view.get_by_role("button", name="Done").click()
    assert host.messages(1) == ["Done"]


def test_the_whole_input_completes_a_preview(page, client):
    host = AppHost(page, client)
    host.stream(code=APPROVALS[: APPROVALS.index("actions =")])
    host.send("sendToolInput", {"arguments": {"code": APPROVALS}})
    expect(host.view.get_by_role("button", name="Apply")).to_be_visible()


def test_a_link_that_the_host_refuses_is_spelt_out(page, client):
    host = AppHost(page, client)
    host.finish(title="Docs", code='root = Surface([Link("Docs", "https://example.org/")])')
    page.evaluate("refusing = true")
    host.press("Docs")
    expect(host.view.get_by_role("alert")).to_contain_text("did not open https://example.org/")
    expect(host.view.get_by_role("button", name="Try again")).to_have_count(0)


def test_a_variable_that_the_host_leaves_undefined_is_not_set(page, client):
    host = AppHost(page, client, theme="light")
    host.finish(title="Review", code=APPROVALS)
    expect(host.view.locator(".cc")).to_be_visible()
    page.evaluate(
        """() => bridge.sendHostContextChange(
            {styles: {variables: {"--font-sans": undefined, "--color-text-primary": "rgb(1, 2, 3)"}}})"""
    )
    expect(host.view.locator(".cc")).to_have_css("color", "rgb(1, 2, 3)")
    assert host.view.locator("html").evaluate("html => html.style.getPropertyValue('--font-sans')") == ""


def test_a_reopened_view_has_its_state_after_a_restart_and_sends_nothing(page, tmp_path):
    with Client(tmp_path, apps=True) as client:
        host = AppHost(page, client)
        result = host.finish(title="Review", code=APPROVALS)
        host.view.get_by_role("button", name="Approve next").click()
        expect(host.view.get_by_text("1 of 4")).to_be_visible()
        host.press("Apply")
        host.messages(1)
        host.send("teardownResource", {})
    with Client(tmp_path, apps=True) as client:
        host = AppHost(page.context.new_page(), client)
        host.send("sendToolResult", result)
        expect(host.view.get_by_text("1 of 4")).to_be_visible()
        expect(host.view.get_by_text("may not have reached")).to_have_count(0)
        assert host.messages(0) == []


def test_a_refused_message_is_told_and_can_be_sent_again(page, client):
    host = AppHost(page, client)
    host.finish(title="Ship", code=YES)
    page.evaluate("refusing = true")
    host.view.get_by_role("button", name="Yes, ship").click()
    expect(host.view.get_by_text("may not have reached")).to_be_visible()
    page.evaluate("refusing = false")
    Pace().before(CLICK)
    host.view.get_by_role("button", name="Yes, ship").click()
    assert host.messages(1) == ["Yes, ship"]


def test_without_server_tools_the_card_is_static_and_says_so(page, client):
    host = AppHost(page, client, abilities={})
    host.stream(code=APPROVALS)
    host.finish(title="Review", code=APPROVALS)
    expect(host.view.get_by_text("cannot be operated")).to_be_visible()
    expect(host.view.get_by_role("button", name="Apply")).to_be_disabled()
    assert host.calls == []


def test_typing_links_and_a_watched_file(page, client):
    log = client.work / "build.log"
    log.write_text("first line\n")
    host = AppHost(page, client)
    host.finish(
        title="Build",
        code='log = read("build.log", watch=true)\n'
        'root = Surface([Log(log), Input("who", "Name"), Text("Hello " + $who),'
        ' Link("Docs", "https://example.org/")])',
    )
    host.view.get_by_label("Name").press_sequentially("Ada Lovelace")
    expect(host.view.get_by_text("Hello Ada Lovelace")).to_be_visible()
    log.write_text("first line\nsecond line\n")
    expect(host.view.get_by_text("second line")).to_be_visible()
    host.press("Docs")
    page.wait_for_function("links[0] === 'https://example.org/'")
    assert host.faults == []


def test_a_script_card_runs_inline(page, client):
    host = AppHost(page, client)
    host.finish(
        "ui",
        code='ui.mount({describe: () => Surface([Input("a", "Word"),'
        ' Text(`${(state.a ?? "").length} letters`)])})',
    )
    host.view.get_by_label("Word").fill("four")
    expect(host.view.get_by_text("4 letters")).to_be_visible()


def test_a_scripts_failure_reaches_the_model_with_its_next_result(page, client):
    host = AppHost(page, client)
    code = 'ui.mount({describe: () => button("go", "Go"), onEvent() { throw new Error("out of cheese") }})'
    host.finish("ui", code=code)
    for _ in range(5):
        host.view.get_by_role("button", name="Go").click()
    expect(host.view.get_by_text("disabled after five")).to_be_visible()
    note = client.render(YES)["content"][-1]["text"]
    assert "disabled" in note and "out of cheese" not in note


def test_a_card_works_in_a_host_that_drops_meta(page, client):
    host = AppHost(page, client, lost=["_meta"])
    result = host.finish(title="Ship", code=YES)
    host.view.get_by_role("button", name="Yes, ship").click()
    assert host.messages(1) == ["Yes, ship"] and "The user can see it" in text_of(client.render(YES))
    # What the model is told admits nobody.
    reference = result["content"][1]["text"].split()[-1]
    assert client.call("cuecard_view", token=reference, view="v")["isError"]
    assert client.call("cuecard_preview", token="", reference=reference, view="v")["isError"]


def test_a_card_that_the_host_has_lost_says_so(page, client):
    host = AppHost(page, client, lost=["_meta", "content"])
    host.finish(title="Ship", code=YES)
    expect(host.view.get_by_role("alert")).to_contain_text("cannot show this card")
    expect(host.view.get_by_role("alert")).to_be_in_viewport()


def test_a_large_card_has_a_small_result(page, client):
    lines = ", ".join(f'Text("Line {number}. {"word " * 100}")' for number in range(400))
    host = AppHost(page, client)
    assert len(json.dumps(host.finish(title="Long", code=f"root = Surface([{lines}])"))) < 2000
    expect(host.view.get_by_text("Line 0.")).to_be_visible()


def test_where_no_view_is_ever_mounted_the_model_is_told_and_a_tab_opens(page, tmp_path):
    desktop = Desktop(tmp_path)
    with Client(tmp_path, "--wait", "0.2", apps=True, env=desktop.env) as client:
        assert "genui_wait" not in client.tools()
        assert "If the user cannot see it" in text_of(client.render(YES))
        until(lambda: "none of the earlier cards" in text_of(client.render(YES)))
        page.goto(desktop.opened()[0])
        page.get_by_role("button", name="Yes, ship").click()
        until(lambda: "Yes, ship" in client.wait())
        until(lambda: "notifications/tools/list_changed" in [notice["method"] for notice in client.notices])
        assert "genui_wait" in client.tools()


def test_vs_code_only_fills_its_box_so_the_card_can_be_pressed_again(page, client):
    host = AppHost(page, client, name="Visual Studio Code")
    host.finish(title="Ship", code=YES)
    button = host.view.get_by_role("button", name="Yes, ship")
    button.click()
    expect(host.view.get_by_text("Press Enter there")).to_be_visible()
    expect(host.view.get_by_text("may not have reached")).to_be_visible()
    assert page.evaluate("[box, box = '']") == ["Yes, ship", ""]
    button.press("Enter")
    page.wait_for_function("box === 'Yes, ship'")


def test_a_shell_that_the_host_has_kept_streams_after_a_restart(page, tmp_path):
    with Client(tmp_path, apps=True) as client:
        shell = AppHost(page, client).shell
    with Client(tmp_path, apps=True) as client:
        host = AppHost(page.context.new_page(), client, shell=shell)
        host.stream(code=APPROVALS)
        expect(host.view.get_by_text("0 of 4")).to_be_visible()


def test_a_frame_never_takes_the_keyboard_back_from_the_clients_prompt(page, client):
    host = AppHost(page, client)
    code = """state.n = 0; ui.every(100);
    ui.mount({describe: () => col([input("say"), text("Tick " + state.n + ".")]), onEvent() { state.n++ }})"""
    host.finish("ui", title="Clock", code=code)
    page.evaluate("document.body.prepend(document.createElement('textarea'))")
    host.view.get_by_role("textbox").click()
    ticks = host.view.get_by_text("Tick")
    for _ in range(2):
        expect(ticks).not_to_have_text(ticks.inner_text())
        page.locator("textarea").click()
    expect(ticks).not_to_have_text(ticks.inner_text())
    expect(page.locator("textarea")).to_be_focused()
