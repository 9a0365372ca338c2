"""Tern's kinds that keep something of their own: what they show, and what the script hears."""

import json
from pathlib import Path

import pytest
from rigs.scripts import drawn, find, mount, press, send, words

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import Copy, Open, Reply
from cuecard.nodes.kinds import COMMON_PROPS, KINDS
from cuecard.script import Kernel
from cuecard.sources import Files

ALL = (Path(__file__).parent / "tern-kinds.ts").read_text(encoding="utf-8")


def showing(kind, reader=None):
    card = mount(ALL.replace("Object.values(kinds).map(draw => draw())", f"kinds.{kind}()"), reader=reader)
    assert not card.problems
    return card


def resumed(card):
    return ScriptedCard.restore(json.loads(json.dumps(card.save())), Kernel())


def heard(card):
    return [" ".join(map(str, event.values())) for event in card.state["heard"]]


def click(card, **props):
    found = (node for node in card.tree().walk() if props.items() <= node.props.items())
    return send(card, next(found), "press")


def test_each_is_made_of_primitives():
    card = mount(ALL)
    assert not card.problems
    for node in (*card.tree().walk(), *card.tree(static=True).walk()):
        assert set(node.props) <= {*COMMON_PROPS, *KINDS[node.kind].props}, node.kind


def test_questions_tell_of_each_answer_and_step_and_submit_all():
    card = showing("questions")
    press(card, "Next")
    assert "Question 1 of 3" in words(card) and not heard(card)
    send(card, find(card, "select"), "change", "Redis")
    press(card, "Next")
    send(card, find(card, "table"), "tick", "Fuzzing")
    card = resumed(card)
    press(card, "Next"), press(card, "Review")
    assert heard(card) == [
        "change plan store redis",
        "action plan next store",
        "change plan checks ['Fuzzing']",
        "action plan next checks",
        "action plan skip why",
    ]
    assert card.press("Send").effects == [Reply('{"store":"redis","checks":["Fuzzing"]}')]
    assert not card.press("Send").effects


def test_a_script_that_counts_the_steps_reaches_the_review():
    card = mount("""state.step = 1
    ui.mount({describe: () => n("questions", {step: state.step, items: [{id: "a"}, {id: "b"}]}),
      onEvent(ev) { state.step += ev.act === "back" ? -1 : 1 }})""")
    assert "Question 2 of 2" in words(card)
    press(card, "Back"), press(card, "Next"), press(card, "Review")
    assert find(card, "button", text="Submit")


def test_submit_waits_for_a_required_answer():
    card = drawn("n('questions', {variant: 'list', items: [{id: 'a', prompt: 'Name', required: true}]})")
    assert find(card, "button", text="Submit").props["disabled"] and "Needs an answer: Name" in words(card)
    send(card, find(card, "input"), "change", "Ada")
    assert "disabled" not in find(card, "button", text="Submit").props


@pytest.mark.parametrize("mirror", ["", "state.answers[ev.item] = ev.value"])
def test_an_answer_stays_as_typed_until_the_script_gives_another(mirror):
    card = mount(f"""state.answers = {{q: ["b"]}}
    ui.mount({{describe: () => [button("reset", "Reset"), n("questions", {{answers: state.answers,
        items: [{{id: "q", choices: ["a", "b"], multi: true, other: true}}]}})],
      onEvent(ev) {{
        if (ev.act === "reset") state.answers = {{q: ["a"]}}
        else if (ev.act === "submit") ui.post(ev.value.q.join())
        else {{ {mirror} }}
      }}}})""")
    for text in ("a", "a ", "a c"):
        send(card, find(card, "input"), "change", text)
        assert find(card, "input").props["text"] == text
    card = resumed(card)
    assert card.press("Submit").effects == [Reply("b,a c")]
    press(card, "Reset")
    assert card.press("Submit").effects == [Reply("a")]


def test_a_range_takes_two_days_in_any_order_and_across_months():
    card = showing("dates")
    assert find(card, "el", aria="October 2, 2026").props["disabled"]
    assert find(card, "button", aria="September 2026").props["disabled"]
    click(card, aria="November 2026"), click(card, aria="November 3, 2026")
    card = resumed(card)
    assert "Nov 3, 2026 – …" in words(card)
    click(card, aria="October 2026"), click(card, aria="October 28, 2026")
    assert heard(card) == [
        "action trip month 2026-11",
        "action trip month 2026-10",
        "change trip ['2026-10-28', '2026-11-03']",
    ]


@pytest.mark.parametrize(("start", "blanks"), [("mon", 1), ("sun", 2)])
def test_a_day_stands_under_its_weekday(start, blanks):
    card = drawn(f"n('calendar', {{month: '2028-02', weekStart: '{start}'}})")
    cells = [cell.props["text"].strip() for cell in find(card, "el", role="days").children]
    assert cells[blanks] == "Tu" and cells[7:] == [""] * blanks + [str(day) for day in range(1, 30)]


def test_a_date_field_opens_takes_a_day_and_has_the_focus_again():
    card = showing("dates")
    press(card, "Due date ▾")
    day = next(node for node in card.tree().walk() if "/due/" in node.id and node.id.endswith("10-09"))
    update = send(card, day, "press")
    assert update.focus == find(card, "button", text="Oct 9, 2026 ▾").id
    assert heard(card) == ["toggle due False True", "toggle due True False", "change due 2026-10-09"]


def test_a_page_is_the_persons_until_the_script_changes_it():
    card = mount("""state.page = 1
    ui.mount({describe: () => [n("pager", {page: state.page, total: 25, size: 10}), button("b", "Last")],
      onEvent(ev) { if (ev.key === "b") state.page = 3; else state.last = [ev.type, ev.value] }})""")
    click(card, aria="Next page")
    assert "11–20 of 25" in words(resumed(card)) and card.state["last"] == ["change", 2]
    press(card, "Last")
    assert "21–25 of 25" in words(card) and find(card, "button", aria="Next page").props["disabled"]


@pytest.mark.parametrize(
    ("page", "pages", "shown"),
    [(1, 3, "1 2 3"), (4, 26, "1 2 3 4 5 … 26"), (9, 26, "1 … 8 9 10 … 26"), (99, 8, "1 … 4 5 6 7 8")],
)
def test_numbered_pages_keep_to_seven_places(page, pages, shown):
    card = drawn(f"n('pager', {{variant: 'pages', page: {page}, pages: {pages}}})")
    assert " ".join(node.props["text"] for node in find(card, "row").children[1:-1]) == shown


def test_more_slides_and_a_code():
    card = showing("pages")
    press(card, "Show 50 more commits"), click(card, aria="Previous slide"), click(card, aria="One-time code")
    assert "Now 40 s" in words(card) and "Builds take" not in words(card)
    assert heard(card) == ["action more more", "change slides 1", "action code focus"]
    assert "4" not in words(drawn("n('otp', {text: '44', mask: true})"))


def test_a_menu_keeps_its_checks_and_closes_on_a_pick():
    card = showing("menus")
    click(card, label="○ Dark")
    assert "Dark" not in words(card)
    press(card, "View ▾")
    assert "○ Light" in words(card) and "◉ Dark" in words(card)
    click(card, label="▸ Zoom"), click(card, label="\u2003Larger"), press(card, "Remove")
    assert [event for event in heard(card) if event.startswith("action")] == [
        "action bar dark view True",
        "action bar in view",
        "action plan remove",
    ]
    assert press(card, "Open").effects == [Open("https://example.com/plan.pdf")]


def test_a_pick_may_post():
    card = mount("""ui.mount({describe: () => n("menu", {open: true, items: [{id: "ship"}]}),
      onEvent(ev) { if (ev.act) ui.post(ev.act) }})""")
    assert card.press("ship").effects == [Reply("ship")]


def test_a_step_folds_what_has_its_id():
    card = showing("work")
    assert "package.json" in words(card) and "Searched" not in words(card)
    for fold in [node for node in card.tree().walk() if node.kind == "text" and node.props.get("pressable")]:
        send(card, fold, "press")
    assert "package.json" not in words(card) and "Searched" in words(card)
    assert heard(card) == ["toggle steps False diff", "toggle past True"]


def test_a_frame_opens_its_file_and_the_library_unfolds(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/index.ts").touch()
    card = showing("stack", Files(tmp_path))
    frames = find(card, "list")
    send(card, frames, "activate", frames.children[1].id)
    assert "route.js:149" in words(card) and "users.get" not in words(card)
    assert send(card, frames, "activate", frames.children[2].id).effects == [Open("src/index.ts:8")]
    assert heard(card) == ["select crash 1", "activate crash 3"]
    [copy] = card.preview(find(card, "button", text="Copy").id)
    assert isinstance(copy, Copy) and "\n    at resolveUser (src/session.ts:42:13)\n" in copy.text
