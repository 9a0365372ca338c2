"""Exploring a table and a log in Chromium, by mouse alone."""

import json

from playwright.sync_api import expect


def use(tab, does):
    button = tab.page.locator("button.cc-mini", has_text=does).first
    if not button.count():
        tab.click(tab.page.locator("button", has_text="all keys"))
    tab.click(button)


def cell(tab, text):
    return tab.page.locator("td").get_by_text(text, exact=True).first


def test_a_column_is_counted_drilled_into_summed_up_and_hidden(visit):
    rows = [{"ms": ms, "route": route} for ms, route in ((10, "/cart"), (20, "/pay"), (40, "/cart"))]
    tab = visit(f"root = Surface([Data({json.dumps(rows)})])")
    tab.click(cell(tab, "/pay"))
    use(tab, "counts")
    expect(cell(tab, "66.7%")).to_be_visible()
    use(tab, "show its rows")
    expect(cell(tab, "/pay")).to_have_count(0)
    tab.click(cell(tab, "40"))
    use(tab, "summary")
    expect(tab.page.locator("tr", has_text="Sum")).to_contain_text("50")
    use(tab, "back")
    use(tab, "hide column")
    expect(cell(tab, "40")).to_have_count(0)
    use(tab, "show all columns")
    use(tab, "clear filter")
    expect(cell(tab, "20")).to_be_visible()


def test_the_last_of_60_columns_is_in_reach(visit):
    rows = [{f"c{column}": f"v{row}x{column}" for column in range(60)} for row in range(3)]
    tab = visit(f"root = Surface([Data({json.dumps(rows)})])")
    if tab.page.get_by_text("more columns").count():
        use(tab, "more columns")
    tab.click(cell(tab, "v1x59"))
    use(tab, "counts")
    expect(tab.page.get_by_text("3 values of c59")).to_be_visible()


def test_a_log_has_its_colours_and_leads_from_a_match_to_its_place(visit):
    lines = [f"step {at}." if at != 40 else "\x1b[31mbroke\x1b[0m here" for at in range(400)]
    tab = visit(f"root = Surface([Log({json.dumps(chr(10).join(lines))})])")
    use(tab, "filter")
    tab.type("broke")
    expect(tab.page.locator(".cc-t span[style*=ansi1]")).to_have_text("broke")
    use(tab, "go there")
    expect(tab.page.get_by_text("step 41.")).to_be_in_viewport()


def test_rows_over_a_detail_take_a_line_each_and_fit_the_card(visit):
    rows = [{"name": "test_" + "x" * 70, "message": "It is not what it should be. " * 6, "log": "E"}] * 9
    tab = visit(f'root = Surface([Data({json.dumps(rows)}, ["name", "message"], detail="log")])')
    assert tab.page.locator("tbody tr").first.bounding_box()["height"] < 40
    assert tab.page.locator(".sf-table .cc-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
