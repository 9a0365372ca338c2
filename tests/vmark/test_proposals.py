"""Edits as hunks, and which accepted hunks are written."""

import json
import random
from itertools import pairwise

import pytest
from rigs.vmark import failure
from unidiff import PatchSet

from cuecard.vmark.edits import locate, splice
from cuecard.vmark.proposals import Proposal

TEXT = "".join(f"line {number}.\n" for number in range(1, 21))
EDITS = [{"old": f"line {number}.", "new": f"line {number}.\nadded"} for number in (2, 10, 18)]


def proposed(double, text=TEXT, edits=EDITS):
    tab, vmark = double.app.add(text), double.client()
    proposal = Proposal.from_json(json.loads(json.dumps(vmark.propose(edits=edits).as_json())))
    assert double.sent("document.write") == []
    return tab, vmark, proposal, [hunk.id for hunk in proposal.hunks]


def test_only_accepted_hunks_are_written(either):
    tab, vmark, proposal, ids = proposed(either)
    assert ids == ["a.md:1-4", "a.md:8-12", "a.md:16-20"]
    assert vmark.accept(proposal, []) == {"written": [], "void": []}
    assert vmark.accept(proposal, [ids[2], ids[0], "other"])["written"] == [ids[0], ids[2]]
    assert tab.disk == splice(TEXT, locate(TEXT, EDITS[::2]))


def test_a_hunk_is_void_if_its_line_changed_but_not_if_it_only_moved(either):
    tab, vmark, proposal, ids = proposed(either)
    either.app.retype("new top\n" + TEXT.replace("line 10.", "line 10. Mine.") + "line 18.\n")
    result = vmark.accept(proposal, ids)
    assert (result["written"], result["void"], result["saved"]) == (ids[:1], ids[1:], False)
    assert tab.editor.count("added") == 1 and "line 10. Mine.\nline 11" in tab.editor


@pytest.mark.parametrize("old", ["top\n", "mid\n", "end"])
@pytest.mark.parametrize("shape", ["{}\nadded\n", "added\n{}", "\n{}", "{}\n\n"])
def test_a_hunk_that_only_inserts_is_not_written_twice(double, old, shape):
    edits = [{"old": old, "new": shape.format(old)}]
    tab, vmark, proposal, ids = proposed(double, "top\n\nmid\n\nend", edits)
    assert vmark.accept(proposal, ids)["written"] == ids
    once = tab.editor
    assert (vmark.accept(proposal, ids)["void"], tab.editor) == (ids, once)


def test_edits_on_one_line_share_a_hunk(double):
    edits = [{"old": "c", "new": "C"}, {"old": "d", "new": "D"}, {"old": "a", "new": "A"}]
    proposal = proposed(double, "a b c\nd", edits)[2]
    assert [(hunk.edits, hunk.new) for hunk in proposal.hunks] == [([1, 3], "A b C\n"), ([2], "D")]


def test_a_proposal_finds_its_file_after_a_restart_and_no_other_file(double):
    tab, vmark, proposal, ids = proposed(double)
    twin = double.app.add(TEXT, "/notes/twin.md")
    double.restart()
    assert vmark.accept(proposal, ids[:1])["written"] == ids[:1]
    vmark.call("workspace", "close", tabId=tab.id)
    assert failure(vmark.accept, proposal, ids[1:])["error"] == "INVALID_TAB"
    assert failure(vmark.accept, proposal._replace(tab=twin.id), ids[1:])["error"] == "INVALID_TAB"
    assert twin.editor == TEXT


def test_without_a_card_the_diff_is_returned_and_nothing_is_written(double):
    tab = double.app.add(TEXT)
    error = failure(double.client().call, "document", "propose", edits=EDITS)
    assert error["error"] == "NOT_SHOWN" and error["diff"].count("+added\n") == 3 and tab.editor == TEXT


def test_what_the_hunks_show_is_what_is_written(double):
    vmark = double.client()
    for seed in range(300):
        chance = random.Random(seed)
        text = "".join(chr(0x4E00 + at) + chance.choice(["", "\n", "\n"]) for at in range(14))
        cuts = sorted(chance.sample(range(len(text) + 1), 6))
        olds = [text[start:end] for start, end in pairwise(cuts)]
        edits = [
            {"old": old, "new": chance.choice(["", "x", "x\n", "\ny", "\n"])}
            for old in olds
            if old.strip() and chance.random() < 0.6
        ]
        if not edits:
            continue
        double.app.tabs.clear()
        tab = double.app.add(text)
        proposal = vmark.propose(edits=edits)
        chosen = [hunk for hunk in proposal.hunks if chance.random() < 0.7]
        assert vmark.accept(proposal, [hunk.id for hunk in chosen])["void"] == []
        assert tab.editor == splice(text, locate(text, [edits[n - 1] for hunk in chosen for n in hunk.edits]))
        lines = text.removesuffix("\n").split("\n")
        for hunk, shown in reversed(list(zip(proposal.hunks, PatchSet(proposal.diff)[0], strict=True))):
            if hunk in chosen:
                start = shown.source_start - 1
                new = [line.value.removesuffix("\n") for line in shown.target_lines()]
                lines[start : start + shown.source_length] = new
        assert "\n".join(lines).rstrip("\n") == tab.editor.rstrip("\n"), seed


@pytest.mark.parametrize(
    "refusals",
    [
        [("BUSY", {})] * 20,
        [("JOURNAL_BUSY", {}), ("ABORTED", {"reason": "composing"})] * 4,
        [("STALE_PARENT", {}), ("ABORTED", {"reason": "selection"})],
    ],
)
def test_a_refusal_that_passes_does_not_use_up_the_write(either, refusals):
    tab, vmark, proposal, ids = proposed(either)
    either.app.refusals = list(refusals)
    assert vmark.accept(proposal, ids)["written"] == ids and tab.disk.count("added") == 3


def test_an_editor_that_stays_busy_is_given_up_on(either):
    tab, vmark, proposal, ids = proposed(either)
    either.app.refusals = [("JOURNAL_BUSY", {})] * 1000
    assert "Nothing was changed" in failure(vmark.accept, proposal, ids)["message"] and tab.editor == TEXT


def test_a_hung_window_holds_up_no_change_in_another(double):
    double.app.later, double.app.hung_window = True, "doc-2"
    tab, vmark, proposal, ids = proposed(double)
    double.requests.clear()
    vmark.accept(proposal, ids)
    result = vmark.call("document", "edit", tabId=tab.id, edits=[{"old": "line 5.", "new": "five"}])
    assert result["saved"] and tab.disk.count("added") == 3 and double.sent("session.get_state") == []
