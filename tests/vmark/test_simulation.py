"""A person types while an agent edits, and the connection and the app come and go."""

import random
from collections import Counter

import pytest
from rigs.vmark import Double

from cuecard.vmark import VMarkError, documents

RUNS = 1000
BATCHES = 10
SLOTS = 3


class Run:
    """Each keystroke is a character that occurs nowhere else, and each edit's new text contains its old."""

    def __init__(self, double, vmark, seed):
        self.double, self.vmark, self.app = double, vmark, double.app
        self.random = random.Random(seed)
        self.app.tabs.clear()
        filler = "word " * self.random.choice([0, 0, 0, 4100, 4100, 11_000, 21_000])
        bullet = self.random.choice("*-")
        self.original = "".join(f"{bullet} slot{slot};\n" for slot in range(SLOTS)) + filler + "\n"
        self.tab = self.app.add(self.original)
        self.typed = []
        self.outcomes = []

    def play(self):
        moment = 0
        for _ in range(self.random.randrange(1, 25)):
            moment += self.random.choice([0.005, 0.1, 0.1, 0.3, 1, 2.5]) * self.random.uniform(0.5, 1.5)
            self.app.after(moment, self.keystroke)
        self.double.intercept = self.weather
        for slot in range(SLOTS):
            self.double.clock.sleep(self.random.choice([0, 0, 0.2, 2]))
            if self.random.random() < 0.05:
                self.double.restart()
            self.outcomes.append(self.change(slot))
        self.double.clock.sleep(100)

    def keystroke(self):
        self.typed.append(chr(0x4E00 + len(self.typed)))
        at = self.random.choice([None, self.tab.editor.index(";") + 1])
        self.app.type(self.typed[-1], at)

    def weather(self, request):
        self.double.clock.sleep(self.random.choice([0.001, 0.001, 0.02, 0.2]))
        risk = 0.25 if request["type"] == "vmark.document.write" else 0.02
        return self.random.choice(["drop", "apply-and-drop"]) if self.random.random() < risk else None

    def change(self, slot):
        edit = {"old": f"slot{slot}", "new": f"slot{slot}+"}
        way = self.random.choice([self.by_edit, self.by_edit, self.by_write, self.by_proposal])
        try:
            way(edit)
        except VMarkError as error:
            return error.code
        return "done"

    def by_edit(self, edit):
        try:
            self.vmark.call("document", "edit", edits=[edit])
        except VMarkError as error:
            if "expected_revision" not in error.details:
                raise
            try:
                self.vmark.call("document", "edit", edits=[edit], **error.details)
            except VMarkError:
                raise error from None

    def by_write(self, edit):
        """Reads, writes at once, and then writes once more on the revision that it is given."""
        read = self.vmark.call("document", "read")
        content = read["content"].replace(edit["old"], edit["new"])
        result = self.vmark.call("document", "write", content=content, expected_revision=read["revision"])
        try:
            self.vmark.call("document", "write", content=content + ".", expected_revision=result["revision"])
        except VMarkError:
            return

    def by_proposal(self, edit):
        proposal = self.vmark.propose(edits=[edit])
        self.double.clock.sleep(self.random.random())
        if self.vmark.accept(proposal, [proposal.hunks[0].id])["void"]:
            raise VMarkError("VOID", "")

    def faults(self):
        text = self.tab.editor
        found = [f"{key} is there {text.count(key)} times" for key in self.typed if text.count(key) != 1]
        found += [f"{key} was saved" for key in self.typed if key in self.tab.disk]
        for slot, outcome in enumerate(self.outcomes):
            applied = text.split(f"slot{slot}")[1].split(";")[0].count("+")
            if applied not in {"done": [1], "OUTCOME_UNKNOWN": [0, 1]}.get(outcome, [0]):
                found.append(f"edit {slot} ended as {outcome} and was applied {applied} times")
        return found


def simulate(home, seeds, later):
    faults, outcomes = {}, Counter()
    with Double(home, later=later, virtual=True, seed=seeds[0]) as double:
        vmark = double.client()
        for seed in seeds:
            run = Run(double, vmark, seed)
            run.play()
            outcomes.update(run.outcomes)
            double.requests.clear()
            if found := run.faults():
                faults[seed] = found
    return faults, outcomes


@pytest.mark.parametrize("batch", range(BATCHES))
def test_no_keystroke_is_lost_or_saved_and_no_edit_applies_twice(tmp_path, batch):
    faults, outcomes = simulate(tmp_path, range(batch, RUNS, BATCHES), later=batch % 3 == 2)
    assert faults == {}
    assert outcomes["done"] > outcomes.total() / 2
    assert outcomes["OUTCOME_UNKNOWN"] and outcomes["STALE"]


def test_the_simulation_catches_a_client_that_does_not_wait(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "flush_seconds", lambda content: 0)
    faults, _ = simulate(tmp_path, range(40), later=False)
    assert any("0 times" in fault for found in faults.values() for fault in found)
