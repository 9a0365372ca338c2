"""Each Python name that the manual of 0.2 shows, used as it shows it. Programs out there do just this."""

import asyncio
import json
import sys
from typing import Any, Literal, TypedDict

import pytest
from rigs.pty import Pty
from starlette.applications import Starlette
from starlette.routing import Mount

import cuecard
import cuecard.card
from cuecard import ui
from cuecard.agent.arguments import Arguments
from cuecard.hosts.python_card import python_card
from cuecard.hosts.web.app import CardApp
from cuecard.hosts.web.assets import page_script
from cuecard.nodes import Reply
from cuecard.render.html import Session, stylesheet

RATE = 'root = Surface([Slider("rate", "Rate", 0, 9), Button("Apply", reply("Use " + $rate))])'


def closed(card, text):
    card.feed(text)
    card.close()
    return card


def button_of(card):
    return next(one.id for one in cuecard.Tree(card.tree()).by_id.values() if one.kind == "button")


def test_a_card_is_fed_operated_revised_and_restored():
    card = cuecard.Card(catalog=None, title="Rates", reader=None)
    tree = cuecard.Tree(card.tree())
    tree.apply(card.feed(RATE) + card.close())
    assert card.problems == [] and button_of(card) in tree.by_id

    update = card.set("rate", 5)
    assert isinstance(update, cuecard.Update) and update.patches and card.state == {"rate": 5}
    assert card.preview(button_of(card)) == card.press("Apply").effects == [cuecard.Reply("Use 5")]
    card.set("rate", 6)
    assert card.handle(cuecard.Event(button_of(card), "press", None)).effects == [Reply("Use 6")]
    for error, call, arguments in (
        (KeyError, card.set, ("nothing", 1)),
        (KeyError, card.press, ("Nothing",)),
        (ValueError, card.set, ("rate", "fast")),
    ):
        with pytest.raises(error):
            call(*arguments)

    card.revise(edit=False)
    closed(card, RATE.replace('reply("Use " + $rate)', 'open("https://a.example/")'))
    restored = cuecard.Card.restore(json.loads(json.dumps(card.save())))
    assert restored.state == {"rate": 6} and "Rate" in restored.text(width=60)
    assert restored.press("Apply").effects == [cuecard.Open("https://a.example/")]


def test_only_the_top_card_reads_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("From the file")
    text = 'a = read("a.txt")\nroot = Surface([Text(a)])'
    assert "From the file" in closed(cuecard.Card(), text).text()
    blind = closed(cuecard.card.Card(), text)
    assert isinstance(blind.problems[0], cuecard.Problem) and "From the file" not in str(blind.tree())


class Owner(TypedDict):
    name: str


def test_components_are_added_to_a_catalog():
    catalog = cuecard.Catalog()

    @catalog.component
    def Ticket(
        title: cuecard.Prose,
        children: cuecard.Blocks,
        level: Literal["low", "high"] = "low",
        owners: list[Owner] | None = None,
        extra: Any = None,
        on_close: cuecard.OnPress = None,
    ):
        """an issue, with its details below"""
        close = cuecard.node("button", text=f"Close for {owners[0]['name']}", action=on_close)
        return cuecard.node("card", [children, close], head=title, meta=level)

    ticket = 'Ticket("Login fails", [Text("On Safari")], "high", [{name: "QA"}], onClose=reply("Close it"))'
    card = closed(cuecard.Card(catalog), f"root = Surface([{ticket}])")
    assert card.problems == [] and "Login fails" in card.text() and "On Safari" in card.text()
    assert card.press("Close for QA").effects == [Reply("Close it")]


def test_a_catalog_is_loaded_from_signatures(tmp_path):
    file = tmp_path / "signatures.json"
    file.write_text('{"Tag": [{"name": "text", "required": true, "type": "string"}]}')
    card = closed(cuecard.Card(cuecard.Catalog.load(str(file))), 'root = Tag("urgent")')
    assert card.problems == [] and "urgent" in card.text()


def test_a_session_serves_a_transport_of_ones_own():
    assert "mountCards" in page_script() and ".cc-" in stylesheet()
    card = cuecard.Card()
    session = Session(card)
    session.apply(card.feed(RATE))
    session.apply(card.close())
    assert "Apply" in json.dumps(session.frame()) and session.frame() is None
    update = session.receive({"type": "resize", "value": 500})
    assert (update.effects, update.patches) == ([], [])


def test_a_web_app_streams_a_call_into_a_page():
    cards = CardApp(hosts=["app.example.com"])
    Starlette(routes=[Mount("/cards", cards)])

    async def code():
        arguments, call = Arguments("code"), json.dumps({"title": "Rates", "code": RATE})
        for start in range(0, len(call), 4):
            yield arguments.feed(call[start : start + 4])

    async def serve():
        page = cards.page("Scaling", on_update=lambda key, card, update: None, on_dismiss=lambda key: None)
        card = cuecard.Card()
        page.show("call-1", card)
        await page.stream("call-1", code())
        page.publish("call-1", card.set("rate", 3).patches)
        page.tell("call-1", "Got it", "success")
        assert card.problems == [] and card.preview(button_of(card)) == [Reply("Use 3")]
        assert page.path.startswith("/") and (page.viewers, page.was_seen("call-1")) == (0, False)
        page.remove("call-1")
        cards.close(page)

    asyncio.run(serve())


def test_a_python_card_is_made_without_being_shown():
    async def describe(state):
        ui.css(".wide { font-weight: bold }")
        ui.every(1000)
        start = ui.button("go", f"Start {state['workers']}", variant="primary")
        return ui.col(
            [ui.Slider("workers", "Workers", 1, 16), ui.el("div", [start], class_="wide")], gap="md"
        )

    def on_event(state, event):
        if event.key == "go":
            ui.post(f"Start {state['workers']} workers")

    card = python_card(describe, on_event, state={"workers": 4}, title="Build", keys=True)
    assert card.problems == [] and card.press("Start 4").effects == [Reply("Start 4 workers")]


def test_cards_are_shown_on_a_terminal(tmp_path):
    program = """
import cuecard, cuecard.hosts.tty
from cuecard import show_card, ui

@cuecard.component
def Ticket(title: cuecard.Prose):
    "an issue"
    return cuecard.node("card", head=title)

card = cuecard.Card()
card.feed('root = Surface([Ticket("Login fails")])')
card.close()
first = cuecard.hosts.tty.show(card, timeout=None)
second = show_card(lambda state: ui.text("Second"), None, state={"n": 4}, title="Build", timeout=0)
print("Ended", card.problems, first.status, second.status, second.reply, second.state)
"""
    with Pty(sys.executable, "-c", program, cwd=tmp_path, piped=False) as terminal:
        terminal.see("Login fails")
        terminal.send("\x1b")
        terminal.see("Ended [] dismissed timed_out None {'n': 4}")
