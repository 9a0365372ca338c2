"""Tern's further kinds take the same keys and clicks in a terminal, in Tern and in a browser."""

from pathlib import Path

import pytest
from rigs.scripts import drawn, mount
from rigs.surfaces import Browser, Terminal, Tern
from rigs.tern import walk

from cuecard.render.tsp import NEWEST, document

ALL = (Path(__file__).parents[1] / "script/tern-kinds.ts").read_text(encoding="utf-8")


@pytest.fixture(params=["terminal", "tern", "browser"])
def before(request):
    def sit(kind):
        card = mount(ALL.replace("Object.values(kinds).map(draw => draw())", f"kinds.{kind}()"))
        if request.param == "browser":
            return Browser(card, request.getfixturevalue("visit"), request.getfixturevalue("host"))
        request.addfinalizer(card.release)
        return {"terminal": Terminal, "tern": Tern}[request.param](card)

    return sit


def values(person, type):
    return [
        event.get("value", event.get("item")) for event in person.card.state["heard"] if event["type"] == type
    ]


def test_questions_are_answered_by_digits(before):
    person = before("questions")
    person.keys("2", "1", "3", "enter", "o", "k", "enter", "enter", "enter")
    assert person.replies == ['{"store":"redis","checks":["Lint","Fuzzing"],"why":"ok"}']


def test_arrows_move_among_days(before):
    person = before("dates")
    person.keys("tab", "down", "enter", "left", "down", "enter")
    person.click("Due date")
    assert values(person, "change") == [["2026-10-10", "2026-10-16"]]
    assert person.text().count("October 2026") == 2


def test_a_menu_takes_the_focus_and_gives_it_back(before):
    person = before("menus")
    person.keys("enter", "enter", "enter")
    assert [event.get("act") or event["open"] for event in person.card.state["heard"]] == [
        True,
        False,
        "save",
        True,
    ]


def test_frames_are_walked(before):
    person = before("stack")
    person.keys("down", "enter", "down", "down")
    assert values(person, "select") == [1, 2, 3]


def test_days_stay_in_weeks_where_tern_gets_no_stylesheet():
    hello = NEWEST._replace(features=NEWEST.features - {"styles"})
    tree = document(drawn("n('calendar', {month: '2027-02'})"), hello)["main"]
    weeks = [node["c"] for node in walk(tree) if node.get("p", {}).get("tag") == "tr"]
    assert len(weeks) == 5 and len({*map(len, weeks)}) == 1
