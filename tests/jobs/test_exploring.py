"""The example cards that show data, or work something out from it."""

import json

import pytest
from rigs.operator import EXAMPLES, Operator, committed
from rigs.repository import Repository

from cuecard.sources import Files, obvious_program


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.genui")), ids=lambda path: path.name)
def test_every_example_checks_clean(path, tmp_path):
    folder = Repository(tmp_path).folder if path.name == "hunks.genui" else EXAMPLES
    assert committed(path.read_text(encoding="utf-8"), folder).problems == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("calls.jsonl", "/checkout"),
        ("new.csv", "stream"),
        ("junit.xml", "test_rounds_to_cents"),
        ("retry.patch", "ATTEMPTS = 5"),
        ("build.log", "Bundling"),
        ("PLAN.md", "retry failed payments"),
        ("bike.svg", "bike.svg"),
    ],
)
def test_a_file_from_anywhere_has_an_obvious_card(name, text, tmp_path):
    path = EXAMPLES / name
    assert text in Operator.of(obvious_program(path), reader=Files(tmp_path, allow=[path])).text()


def test_100_000_rows_sort_filter_and_scroll_both_ways(tmp_path):
    wide = {f"field{number}": "some long text" for number in range(6)} | {"last": "far right"}
    rows = ({"ms": number * 7 % 100_003, "name": f"call-{number}"} for number in range(100_000))
    (tmp_path / "calls.jsonl").write_text("".join(json.dumps(row | wide) + "\n" for row in rows))
    person = Operator.of("explore.genui", tmp_path)
    assert "100,000 records: ms, name" in person.card.shapes[0]
    assert "call-99999" in person.keys("end")
    assert "100002" in person.keys("s", "s")
    person.keys("/")
    person.viewer.paste("ms>200 ms<210")
    assert "9 of 100,000" in person.keys("enter")
    assert person.order(" 201 ", " 209 ") == [" 209 ", " 201 "]
    person.keys("escape", "/")
    person.viewer.paste("CALL-31415")
    assert "1 of 100,000" in person.keys("enter")
    assert "far right" not in person.screen
    assert "far right" in person.keys(*["right"] * 8)


def test_the_chart_follows_each_key_and_reset_gives_2():
    person = Operator.of("tune.genui")

    def waits():
        return next(node.props["values"] for node in person.card.tree().walk() if node.kind == "series")

    screens = {person.screen, person.keys("right"), person.keys("right")}
    assert (len(screens), waits()[:3]) == (3, [100, 300, 900])
    person.press("Reset")
    person.press("Use")
    assert (waits()[:3], person.replies) == ([100, 200, 400], ["Back off by 2"])


def test_a_log_follows_its_file_and_an_edit_keeps_focus(tmp_path):
    log = tmp_path / "build.log"
    log.write_text("".join(f"step {number}.\n" for number in range(100)))
    person = Operator.of("long-task.genui", tmp_path)
    assert "step 99." in person.screen
    assert person.card.interval
    assert person.card.tree().props["following"]

    def grow(line):
        with log.open("a") as file:
            file.write(line)
        return person.apply(person.card.tick().patches)

    assert "linking" in grow("linking")
    assert "linking done" in grow(" done\n")
    person.keys("pageup")
    assert "packing" not in grow("packing\n")
    assert "packing" in person.keys("end")

    focus = person.viewer.controller.focus
    assert "50%" in person.edit("done = 4")
    assert person.viewer.controller.focus == focus is not None


def test_benchmarks_share_a_scale_and_sort_by_raw_value():
    person = Operator.of("benchmarks.genui")
    (chart,) = (node for node in person.card.tree().walk() if node.kind == "chart")
    assert [series.props["values"][-1] for series in chart.children] == [None, 150]
    person.keys("right", "s")
    assert [row["cells"] for row in person.focused["rows"]][:2] == [
        ["stream", "150 ms", ""],
        ["export", "345 ms", "+15%"],
    ]
    table = person.text().split("change")[1]
    assert table.index("900 ms") < table.index("1.2 s")


def test_a_flow_with_a_cycle_and_a_tree_read_as_plain_text():
    person = Operator.of("explain.genui")
    text = person.text()
    assert all(word in text for word in ("lex → parse", "parse → lex", "more", "statement", "value"))
    assert "statement" not in person.keys("enter")


def test_savings_keep_their_total_in_view():
    person = Operator.of("savings.genui")
    assert "$77,641.14" in person.screen
    assert "$60,000.00" in person.keys("tab", "0")
    assert "$66,000.00" in person.keys("tab", "right")


def test_the_gear_survives_a_change_of_tab():
    person = Operator.of("bike.genui")
    assert "6.6 m" in person.keys("right", "tab", "7")
    assert "6.6 m" not in person.keys("shift+tab", "left")
    assert "6.6 m" in person.keys("right")


def test_unticking_the_museum_moves_the_lake_and_the_cost():
    person = Operator.of("hakone.genui")
    assert "11:00" in person.screen
    assert "¥3,700" in person.screen
    person.keys("space")
    (steps,) = (node for node in person.card.tree().walk() if node.kind == "steps")
    assert [(item["title"], item["detail"]) for item in steps.props["items"]] == [("Lake Ashi", "09:00")]
    assert "¥1,700" in person.screen


def test_the_obvious_card_of_a_patch_or_a_text_replies_in_words(tmp_path):
    (tmp_path / "x.patch").write_text("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+new\n")
    (tmp_path / "a.py").write_text("new\n")
    replies = []
    for name, keys, button in (
        ("x.patch", ["n"], "Send review"),
        ("a.py", ["c", *"why", "enter"], "Send comments"),
    ):
        card = Operator.of(obvious_program(tmp_path / name), reader=Files(tmp_path))
        card.keys(*keys)
        card.press(button)
        replies += card.replies
    assert replies == [
        "My review of x.patch:\n\nRejected a.py:1\n```diff\n-old\n+new\n```\n\nHunks: 1 rejected.",
        "My comments on a.py:\n\nLine 1\n```\nnew\n```\nwhy",
    ]
