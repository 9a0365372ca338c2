"""The example cards that ask for a decision."""

from rigs.operator import Operator


def test_skipped_questions_pick_nothing_and_the_review_leads_back():
    person = Operator.of("questions.genui")
    assert "Store?" in person.screen
    assert "Targets?" not in person.screen
    person.press("Next")
    person.keys("space")
    person.press("Next")
    person.press("Review")
    assert all(text in person.screen for text in ("Store?", "Targets?", "Linux", "Else?"))

    person.tab_to("Targets?")
    person.keys("enter", "space", "down", "space")
    person.press("Review")
    person.press("Go")
    assert person.replies == ['Go\n{"db": null, "os": ["Mac"], "note": ""}']


def test_plans_stand_side_by_side_until_they_would_be_under_30_cells():
    def share_a_line(width):
        lines = Operator.of("plans.genui", width=width).screen.split("\n")
        return any("a day" in line and "a week" in line for line in lines)

    assert share_a_line(80)
    assert not share_a_line(60)


def test_a_plan_must_be_picked_before_it_is_sent():
    person = Operator.of("plans.genui")
    assert person.card.press("Go").effects == []
    person.keys("down", "space", "tab")
    person.type("Soon")
    person.press("Go")
    assert person.answer == ("Plan: Rewrite", "Soon")


def test_a_bulk_change_counts_live_shows_its_message_and_sends_once():
    person = Operator.of("bulk-change.genui")
    assert "Delete 2" in person.screen
    assert "Delete 0" in person.keys("a")
    assert person.card.press("Delete 0").effects == []
    person.keys("down", "space")
    preview = person.tab_to("Delete 1")
    assert "Delete only these branches" in preview
    assert '["fix/b"]' in preview
    person.keys("enter", "enter")
    assert person.answer == ("Delete only these branches", ["fix/b"])
