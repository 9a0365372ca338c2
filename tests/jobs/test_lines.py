"""Logs, traces and long values: all of each can be read, in its colours."""

import json

import pytest
from rigs.operator import Operator

from cuecard.card.views.details import Detail
from cuecard.card.views.lines import line_rows
from cuecard.card.views.log import _Search
from cuecard.card.views.outline import Item, Matches
from cuecard.card.views.query import parse
from cuecard.lines import Lines
from cuecard.nodes import Copy, Event
from cuecard.render.terminal import Theme, ansi_text
from cuecard.sources import Files, obvious_program


def shown(component, value, more=""):
    return Operator.of(f"root = Surface([{component}({json.dumps(value)}{more})])")


def page(person, kind):
    return next(node for node in person.card.tree().walk() if node.kind == kind)


NAME = "tests/checkout/test_payments.py::test_a_declined_card_is_tried_again_with_the_middle_part"
RUN = "".join(f"{NAME}[{at}] {'FAILED' if at % 40 == 7 else 'PASSED'} [{at:3}%]\n" for at in range(100))


def test_a_log_keeps_the_ends_of_its_lines_and_wraps_or_scrolls_to_the_rest():
    person = shown("Log", RUN)
    assert "PASSED [ 99%]" in person.screen
    assert "the_middle" not in person.screen
    assert "the_middle" in person.keys("right", "right")
    assert "the_middle" not in person.keys("left", "left")
    assert "_part[99] PASSED" in person.keys("w")


def test_a_match_leads_to_its_place_and_on_to_the_next():
    person = shown("Log", RUN)
    person.type("/failed")
    assert "[ 46%]" not in person.keys("enter", "up")
    assert all(text in person.keys("enter") for text in ("[ 46%]", "[ 48%]", "match 2 of 3"))
    assert "[ 86%]" in person.keys("n")
    assert "match 1 of 3" in person.keys("n")
    person.type("/failed")
    assert "[ 46%]" in person.keys("enter", "up", "escape")
    assert "[ 99%]" in person.keys("end")


def test_a_filter_looks_only_at_what_was_appended():
    ended, search = ["hit", "miss"], _Search()
    assert search.found(Lines(ended, "hi"), "hit") == [0]
    ended[1] = "hit, were it looked at again"
    ended += ["hit"]
    assert search.found(Lines(ended, "hit"), "hit") == [0, 2, 3]


def test_a_colour_lasts_over_lines_and_sideways():
    rows = line_rows(["\x1b[31mred", "still red\x1b[0m", "plain"], [1, 2], shift=2)
    assert [(row["text"], row.get("ansi")) for row in rows] == [
        ("…ill red", "…\x1b[31mill red\x1b[0m"),
        ("…ain", None),
    ]


def test_a_report_s_trace_keeps_its_colours_and_its_value_has_none(tmp_path):
    report = tmp_path / "junit.xml"
    report.write_text("<testsuite><testcase><failure>got\n#x1B[35m3#x1B[0m</failure></testcase></testsuite>")
    files = Files(tmp_path)
    assert files.load("read", {"path": "junit.xml"}).value[0]["output"] == "got\n3"
    person = Operator.of(obvious_program(report), reader=files)
    assert page(person, "listing").props["rows"][1]["ansi"] == "\x1b[35m3\x1b[0m"
    assert "35m3" in ansi_text(person.card.tree(), 80, Theme()).replace("38;5;5m", "35m")


@pytest.mark.parametrize(
    "trace",
    [
        "def test():\n    raise_or(ValueError: 1)\n>   f()\nE   KeyError: here\nE   more\n\nt.py:3: KeyError",
        'Traceback:\n  File "a"\nOSError: first\n\nDuring handling of the above exception:\n\nKeyError: here',
        "TypeError: here\n    at f (a.js:1)\nError: printed later",
        "\n\njava.lang.IllegalStateException: here\n\tat A.b(A.java:1)",
        "=== RUN TestTax\npanic: here",
    ],
)
def test_the_error_of_a_trace(trace):
    detail = Detail("", "", trace)
    assert "here" in detail.lines[detail.error]


TRACE = "\n".join([*(f"    frame {at}." for at in range(60)), "E   KeyError: 'cart'", *["printed"] * 6])
FAILED = [{"name": f"test_{at}", "output": TRACE} for at in range(20)]


def test_at_80x24_a_trace_opens_at_its_error():
    person = shown("Data", FAILED, ', name="pick", detail="output"')
    assert all(text in person.screen for text in ("test_3", "frame 59.", "KeyError: 'cart'"))
    assert len(person.keys("z").split("frame")) > 4
    assert "frame 0." in person.keys("home")
    assert "KeyError" in person.keys("right")
    person.keys("c")
    assert person.effects == [Copy(TRACE)]


def test_the_pager_of_a_trace_turns_its_page_and_that_of_a_zoomed_table_its_row():
    person = shown("Data", FAILED, ', detail="output"')
    person.apply(person.card.handle(Event(page(person, "listing").id, "scroll", -100)).patches)
    assert all(text in person.screen for text in ("frame 0.", "test_3"))
    person.keys("z")
    assert "test_1 " in person.apply(person.card.handle(Event(page(person, "table").id, "scroll", 1)).patches)


LONG = " ".join(f"w{at}." for at in range(1500))


@pytest.mark.parametrize(
    ("component", "value", "more", "keys"),
    [
        ("Tree", {"text": LONG}, "", ["enter"]),
        ("Data", [{"out": f"first\n{LONG}", "id": 1}], ', detail="out"', ["z"]),
        ("Data", [{"out": "short", "message": LONG}], ', detail="out"', ["Z"]),
    ],
)
def test_a_long_value_can_be_read_whole(component, value, more, keys):
    person = shown(component, value, more)
    seen = set(person.keys(*keys).split())
    for _ in range(20):
        seen.update(person.keys("pagedown").split())
    assert seen >= set(LONG.split())


RECORDS = [{"name": f"user {at}", "meta": {"note": 'Say "É"' if at == 777 else "-"}} for at in range(3000)]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("2999", ["/2999", "/2999/name"]),
        ('note "say ""é"', ["/777", "/777/meta", "/777/meta/note"]),
        ('"name: user 1234"', ["/1234", "/1234/name"]),
        ("name note", []),
    ],
)
def test_a_tree_s_filter_passes_over_no_match(query, ids):
    matches = Matches(Item("", -1, None, RECORDS), False, parse(query))
    assert [item.id for item in matches.first(100)] == ids


def test_a_tree_s_filter_finds_more_as_it_is_read():
    person = shown("Tree", RECORDS)
    assert "2,000 lines, and more" in person.type("/u")
    assert "user 2999" in person.keys("enter", *["end"] * 6)
    assert "6,000 lines" in person.screen
