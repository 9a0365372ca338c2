"""The example cards that review something: hunks, a plan, failing tests and findings."""

import json
import shutil

import pytest
from rigs.operator import EXAMPLES, Operator
from rigs.repository import Repository, numbered

from cuecard.card import Card
from cuecard.nodes import Open
from cuecard.sources import Files
from cuecard.store import Store


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"a.py": numbered(60), "b.png": b"\0one"})
    repository.write({"a.py": numbered(60, n4="line four", n43="x", n49="y"), "b.png": b"\0two"})
    return repository


def test_hunks_come_back_as_verdicts(repository):
    person = Operator.of("hunks.genui", repository.folder)
    assert "line four" in person.screen
    person.keys("y", "n")
    person.press("Send")
    (reply,) = person.replies
    assert reply.startswith("Revert rejected hunks.\n\nRejected a.py:40-52\n```diff\n-line 43\n+x\n")
    assert reply.endswith("\n\nHunks: 1 accepted, 1 rejected, 1 undecided.")


def test_a_file_that_changed_under_a_review_is_named_before_and_in_the_reply(repository):
    person = Operator.of("hunks.genui", repository.folder)
    person.keys("y", "y", "y")
    repository.write({"b.png": b"\0three"})
    assert "Changed since this card was made: b.png" in person.tab_to("Send")
    assert person.replies == []
    person.press("Send")
    (reply,) = person.replies
    assert reply.endswith("\nChanged since this card was made: b.png")


def test_a_comment_on_a_diff_names_its_file_and_side(repository):
    person = Operator.of("hunks.genui", repository.folder)
    person.keys(*["down"] * 5, "c")
    person.type("Why?")
    person.keys("enter", "down", "v", "down", "c")
    person.type("Use digits")
    assert "Use digits" in person.keys("enter")
    person.press("Send")
    assert person.replies[0].split("\n\n")[1:3] == [
        "a.py:4-5\n```\nline four\nline 5\n```\nUse digits",
        "a.py:4 (old lines)\n```\nline 4\n```\nWhy?",
    ]


def test_a_patch_is_reviewed_a_file_at_a_time():
    person = Operator.of("review.genui")
    person.keys("Y", "N")
    person.press("Send review")
    (reply,) = person.replies
    assert "Rejected settings.toml:1-3\n" in reply and "Hunks: 2 accepted, 1 rejected" in reply


def test_comments_survive_a_resume_and_can_be_reopened_or_emptied(tmp_path):
    shutil.copy(EXAMPLES / "PLAN.md", tmp_path)
    store = Store(tmp_path / "home").snapshots
    files = Files(tmp_path, store)
    person = Operator.of("comments.genui", reader=files)
    person.keys("c")
    person.type("Drop")
    person.keys("enter", *["down"] * 6, "v", "down", "down", "c")
    person.type("Too many")

    saved, manifest = json.loads(json.dumps([person.card.save(), files.manifest()]))
    person = Operator(Card.restore(saved, reader=Files(tmp_path, store, manifest=manifest)))
    assert "Too many" in person.screen
    person.keys("e")
    person.type(" steps")
    person.keys("enter", "home", "c", *["backspace"] * 4, "enter")
    person.press("Send")
    steps = "\n".join((tmp_path / "PLAN.md").read_text().split("\n")[6:9])
    assert person.replies == [f"Revise PLAN.md.\n\nLines 7-9\n```\n{steps}\n```\nToo many steps"]


def test_failing_tests_tick_by_group_and_their_output_follows_the_cursor():
    person = Operator.of("failing-tests.genui")
    assert "test_empty_cart" not in person.screen
    assert "test_cart.py:9: in" in person.keys("space", "down")
    assert "E   KeyError: 'SPRING'" in person.keys("down")
    assert "test_cart.py:9: in" not in person.screen
    person.press("Fix")
    ids = ["tests.test_cart::test_rounds_to_cents", "tests.test_cart::test_unknown_code_is_ignored"]
    assert person.answer == ("Fix these tests", ids)


def test_findings_keep_the_ticks_that_a_filter_hides_and_open_their_file():
    person = Operator.of("findings.genui")
    person.keys("end", "space")
    person.type("/level=high")
    person.keys("enter", "down", "space")
    assert "Query in a loop" not in person.screen
    assert "1 hidden" in person.screen
    assert "select * from users" in person.screen
    person.keys("o")
    assert person.effects == [Open("db.py:42")]
    person.press("Fix")
    assert person.answer == ("Fix", ["SQL injection", "Query in a loop"])


def test_an_excerpt_is_highlighted_as_the_file_that_it_came_from():
    person = Operator.of("findings.genui")
    (excerpt,) = (node for node in person.card.tree().walk() if node.kind == "listing")
    assert [(row["new"], row["lang"]) for row in excerpt.props["rows"]][:2] == [(40, "db.py"), (41, "db.py")]
