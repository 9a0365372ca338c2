import json
import re
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from rigs.scripts import drawn, find, press, send, tick, words
from rigs.tmux import Pane

from cuecard import show_card, ui
from cuecard.hosts.python_card import python_card
from cuecard.nodes import Reply


def test_python_draws_what_a_script_draws():
    def describe(state):
        cells = (ui.el("b", n, class_="cell") for n in range(2))
        return ui.Surface([ui.row(cells, gap="sm"), ui.Slider("k", "K", 1, 4, step=0.5), ui.kv({"a": 1})])

    script = drawn(
        """Surface([row([0, 1].map(n => el("b", n, {class: "cell"})), {gap: "sm"}),
        Slider("k", "K", 1, 4, {step: 0.5}), kv({a: 1})])"""
    )
    card = python_card(describe)
    assert not card.problems and card.tree().to_json() == script.tree().to_json()


def test_events_fields_ticks_and_rollback():
    async def on_event(state, event):
        state["log"].append(event.type)
        if event.key == "bad":
            raise OSError("no disk")
        if event.key == "go":
            ui.every(100)
            ui.post(f"{state['n']} workers")

    log = []
    state = {"log": log, "n": 2, "unlike_data": object()}
    nodes = [ui.button("go", "Go"), ui.button("bad", "Bad"), ui.Slider("n", "N", 1, 9)]
    card = python_card(lambda state: nodes, on_event, state=state)
    send(card, find(card, "slider"), "change", 7)
    press(card, "Bad")
    assert "OSError: no disk" in words(card)
    assert card.problems[0].line == on_event.__code__.co_firstlineno + 3
    assert card.press("Go").effects == [Reply("7 workers")]
    tick(card)
    assert state["log"] is log and log == ["change", "action", "tick"]
    assert type(state["n"]) is int


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="Did you mean button"):
        show_card(lambda state: ui.buton("a"))
    with pytest.raises(RuntimeError, match="only inside"):
        ui.post("a")


def test_the_manuals_card_is_shown_by_one_call(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
    program = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "ask.py").write_text(program + "import json; json.dump(outcome.to_json(), open('out', 'w'))")
    pane = Pane([sys.executable, "ask.py"], cwd=tmp_path)
    try:
        pane.see("Start 4")
        pane.keys("Right")
        pane.see("Start 5")
        pane.keys("Tab", "Enter")
        pane.see("Start 5 workers")
        pane.keys("Enter")
        pane.until(lambda: pane.ended)
    finally:
        pane.close()
    outcome = json.loads((tmp_path / "out").read_text())
    assert (outcome["status"], outcome["reply"], outcome["state"]) == (
        "answered",
        "Start 5 workers",
        {"workers": 5},
    )


def test_state_may_hold_what_json_cannot():
    state = {"board": {(0, 1): "x"}, "big": 2**70, "name": "caf\udce9", "turns": iter("ab")}
    card = python_card(
        lambda state: [ui.text(state["big"]), state["name"], ui.progress(Decimal("0.5"))], state=state
    )
    assert not card.problems and f"{2**70}" in words(card) and "caf?" in words(card)
    assert card.state["board"] == {"[0, 1]": "x"} and find(card, "progress").props["value"] == 0.5
    assert next(state["turns"]) == "a"
