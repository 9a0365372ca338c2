"""An exception that is kept from its host is logged, and reported where it happened."""

import os
import subprocess
import sys

import pytest
from rigs.cards import card_of, codes

from cuecard import Catalog, node
from cuecard.render.html import export_html
from cuecard.render.terminal import Theme, ansi_text
from cuecard.render.text import plain_text


def card_drawing(result):
    catalog = Catalog()

    @catalog.component
    def Mine(text: str):
        return result

    return card_of('root = Surface([Mine("a"), Text("sound")])', catalog=catalog)


@pytest.mark.parametrize("result", [node("txet"), node("col", [node("txet")])])
def test_an_unknown_kind_is_a_problem_and_a_log_line(result, caplog, monkeypatch):
    monkeypatch.setattr("cuecard.contained._logged", set())
    card = card_drawing(result)
    assert codes(card) == ["draw-failed"] and "Did you mean text?" in card.problems[0].message
    assert "sound" in plain_text(card.tree(), 80)
    assert [record.getMessage() for record in caplog.records] == ["Failed while drawing Mine(…)"]


@pytest.mark.parametrize(
    "draw", [lambda tree: plain_text(tree, 80), lambda tree: ansi_text(tree, 80, Theme()), export_html]
)
def test_a_renderers_fault_is_shown_each_time_and_logged_once(draw, caplog):
    tree = card_drawing(node("kv", items=[7])).tree()
    for _ in range(2):
        assert "could not be" in draw(tree) and "sound" in draw(tree)
    assert len([record for record in caplog.records if "drawing a kv" in record.getMessage()]) == 1


def test_the_command_keeps_its_log_off_the_screen(tmp_path):
    (tmp_path / "card.genui").write_text("root = Surface([Broken()])")
    program = """
import cuecard, cuecard.cli
@cuecard.component
def Broken(): return 1 / 0
cuecard.cli.main(["render", "card.genui"])
"""
    environment = os.environ | {"CUECARD_HOME": str(tmp_path / "home")}
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
    assert b"ZeroDivisionError" in done.stderr and b"Traceback" not in done.stderr
    assert "division by zero" in (tmp_path / "home/errors.log").read_text()
