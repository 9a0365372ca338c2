"""Verdicts that act, through a card, and the commands that start a review."""

import subprocess

import pytest
from rigs.operator import Operator
from rigs.pty import CUECARD, Pty
from rigs.repository import Repository, numbered

from cuecard.sources.built_in import review_card

CHANGED = numbered(60, n4="four", n43="forty-three")
CARD = """\
d = gitDiff()
$presses = 0
go = Button("Go", [{first}{verb}($v), set($presses, 1), reply("Yours")])
root = Surface([Diff({hunks}, "v"), go])
"""


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.commit({"a.py": numbered(60)})
    repository.write({"a.py": CHANGED, "new.txt": "mine\n"})
    return repository


def operate(repository, verb="revert", hunks="d", first="", more=""):
    return Operator.of(CARD.format(verb=verb, hunks=hunks, first=first) + more, repository.folder, width=110)


def is_untouched(repository):
    status = repository.git("status", "--porcelain")
    return status == b" M a.py\n?? new.txt\n" and (repository.folder / "a.py").read_text() == CHANGED


@pytest.mark.parametrize("is_staged", [False, True])
def test_the_frame_says_what_a_revert_will_do_and_the_reply_what_it_did(repository, is_staged):
    person = operate(repository)
    person.keys("y", "n", "n")
    assert "Takes 2 rejected hunks out of a.py, new.txt. Deletes new.txt." in person.tab_to("Go")
    assert is_untouched(repository)
    if is_staged:
        repository.git("add", ".")
    person.press("Go")
    assert person.replies == [
        "Yours\n\nI have reverted 2 rejected hunks in a.py, new.txt. "
        "Those changes are now in neither the working folder nor the index."
    ]
    assert repository.git("ls-files") == b"a.py\n"
    assert repository.git("show", ":a.py").decode() == (
        numbered(60, n4="four") if is_staged else numbered(60)
    )
    assert (repository.folder / "a.py").read_text() == numbered(60, n4="four")
    assert not (repository.folder / "new.txt").exists()
    assert person.card.state["v"]["rejected"] == []
    assert person.card.state["v"]["accepted"] == ["a.py:1-7"]


def test_one_press_can_stage_and_revert(repository):
    person = operate(repository, first="stage($v), ")
    person.keys("y", "n")
    person.press("Go")
    assert repository.git("status", "--porcelain") == b"M  a.py\n?? new.txt\n"
    assert repository.git("show", ":a.py").decode() == numbered(60, n4="four")


def test_a_changed_hunk_stops_every_step_of_the_press(repository):
    person = operate(repository, first="stage($v), ")
    person.keys("y", "y", "n")
    person.tab_to("Go")
    repository.write({"a.py": CHANGED.replace("four", "later")})
    person.press("Go")
    assert "a.py:1-7 changed since this card was made" in person.screen
    assert (person.replies, person.card.state["presses"]) == ([], 0)
    assert repository.git("status", "--porcelain") == b" M a.py\n?? new.txt\n"


@pytest.mark.parametrize(
    "forgery",
    [
        {"more": '$v = {rejected: ["a.py:1-7"]}'},
        {"first": 'set($v, {rejected: ["a.py:1-7"]}), '},
        {"more": '$v = {verdicts: {"a.py:1-7": ["rejected", 0]}}'},
    ],
)
def test_a_verdict_that_a_program_gave_counts_for_nothing(repository, forgery):
    person = operate(repository, **forgery)
    person.press("Go")
    assert is_untouched(repository)
    assert person.replies == []


def test_a_verdict_given_while_whitespace_was_hidden_is_refused(repository):
    repository.write({"a.py": numbered(60, n4="four", n5="  line 5")})
    person = operate(repository)
    person.keys("w", "n")
    person.press("Go")
    assert "while whitespace was hidden" in person.screen
    assert "four" in (repository.folder / "a.py").read_text()


def test_a_verdict_on_a_hunk_that_a_formula_rewrote_counts_for_nothing(repository):
    person = operate(repository, hunks='map(d, h => {id: h.id, file: h.file, text: "-junk"})')
    person.keys("n")
    person.press("Go")
    assert "as git gave them" in person.screen
    assert is_untouched(repository)


@pytest.mark.parametrize(
    ("ref", "buttons"), [(None, "Send Revert Stage"), ("main", "Send Revert"), ("main...HEAD", "Send")]
)
def test_the_review_card_has_the_buttons_that_apply(repository, ref, buttons):
    repository.git("switch", "-c", "work")
    repository.commit({})
    card = Operator.of(review_card(repository.folder, ref).program, repository.folder).card
    labels = [node.props["text"] for node in card.tree().walk() if node.kind == "button"]
    assert [label.split()[0] for label in labels] == buttons.split()


def run(repository, *words, folder="", **options):
    env = {"CUECARD_HOME": str(repository.folder.parent / "home")}
    return Pty(*CUECARD, *words, cwd=repository.folder / folder, env=env, columns=110, rows=50, **options)


def press(terminal, tabs, seen):
    terminal.keys(*["tab"] * tabs)
    terminal.see(seen)
    terminal.keys("enter")
    return terminal.outcome()


def test_a_review_reverts_goes_on_and_is_undone(repository):
    (repository.folder / "sub").mkdir()
    with run(repository, "review", "--", "../a.py", folder="sub") as terminal:
        assert "new.txt" not in terminal.see("forty-three")
        terminal.keys("y", "n")
        outcome = press(terminal, 2, "Takes 1 rejected hunk")
    assert "+forty-three" in outcome["reply"]
    assert "I have reverted 1 rejected hunk in a.py" in outcome["reply"]
    assert (repository.folder / "a.py").read_text() == numbered(60, n4="four")

    with run(repository, "review", "--timeout", "0", "--", "a.py") as terminal:
        assert terminal.outcome()["state"]["review"]["accepted"] == ["a.py:1-7"]

    undone = [subprocess.run([*CUECARD, "undo"], cwd=repository.folder, capture_output=True) for _ in "12"]
    assert [(one.returncode, one.stdout) for one in undone] == [(0, b"Put back a.py.\n"), (1, b"")]
    assert is_untouched(repository)


def test_a_verdict_of_the_last_round_acts_where_its_hunk_now_stands(repository):
    with run(repository, "review") as terminal:
        terminal.see("forty-three")
        terminal.keys("y", "n")
        press(terminal, 1, "Sends")
    repository.write({"a.py": numbered(60, n4="four", n20="one\nmore", n43="forty-three")})
    with run(repository, "review") as terminal:
        terminal.see("more")
        press(terminal, 2, "Takes 1 rejected hunk")
    assert (repository.folder / "a.py").read_text() == numbered(60, n4="four", n20="one\nmore")


def test_a_piped_patch_is_reviewed(repository):
    with run(repository, "review", "-", feeding=True) as terminal:
        terminal.feed(repository.git("diff").decode(), last=True)
        assert "Revert" not in terminal.see("forty-three")
        terminal.keys("n")
        assert press(terminal, 1, "Sends")["state"]["review"]["rejected"] == ["a.py:1-7"]


def test_a_plan_is_approved_with_its_comments(repository, tmp_path):
    (tmp_path / "plan.md").write_text("Ship on **Friday**.\n")
    with run(repository, "annotate", "../plan.md") as terminal:
        terminal.see("Ship on Friday.")
        terminal.keys("c", *"Monday", "enter")
        reply = press(terminal, 2, "I approve")["reply"]
    assert reply.startswith("I approve ../plan.md.")
    assert "Monday" in reply


@pytest.mark.parametrize(("word", "told"), [("nowhere", "no such commit"), ("a.py", "-- a.py")])
def test_a_wrong_ref_is_told_without_a_card(repository, word, told):
    done = subprocess.run([*CUECARD, "review", word], cwd=repository.folder, capture_output=True, text=True)
    assert done.returncode == 2
    assert told in done.stderr
