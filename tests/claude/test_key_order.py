"""In the full pane, Claude Code tells of Tab by one way and of other keys by another.

The real one orders them differently from run to run, so here the mod gets them by a clock of the test's.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from rigs import toolchain

from cuecard.hosts import claude

PLAY = """
import Ear from "./ear.mjs";
import { Screen } from "./screen.mjs";
const [told, timers] = [[], []];
const screen = new Screen({ after: (_, job) => timers.push(job) }, (_, { key }) => told.push(key));
let now = 0;
Date.now = () => now;
performance.now = () => ++now;
const { reads, tabLag, keyCost } = JSON.parse(process.argv[1]);
const tabs = [];
let onKey, posted;
Ear({}, {
  elements: { Box() {} },
  setState() {},
  onPointer() {},
  onKey: (listener) => (onKey = listener),
  post: (data) => (posted = data),
});
for (const read of reads) {
  for (const key of read) {
    now += keyCost;
    if (key === "tab") tabs.push(now + tabLag);
    else onKey({ key });
  }
  await new Promise(setImmediate);
}
for (now of tabs) screen.tab("after");
screen.hear("full", posted);
timers.forEach((job) => job());
console.log(told.join(" "));
"""


def played(folder, script, given):
    for name in ("ear", "screen"):
        shutil.copy(Path(claude.__file__).with_name("hooks") / f"{name}.js", folder / f"{name}.mjs")
    command = [toolchain.node(), "--input-type=module", "-e", script, json.dumps(given)]
    return subprocess.check_output(command, cwd=folder, text=True)


@pytest.mark.parametrize(
    ("typed", "tab_lag", "key_cost"),
    [
        ("a | tab | b", 5, 1),
        ("a | b | tab", 5, 0),
        ("tab one", 5, 0),
        ("one tab", 0, 0),
        ("tab end one", 5, 0),
        ("tab one tab two", 5, 0),
        ("one tab two", 30, 0),
        ("one tab two", 30, 6),
        ("one tab two tab three", 30, 0),
        ("one left tab", 1, 0),
    ],
)
def test_tab_keeps_its_place_also_in_keys_that_are_read_at_once(tmp_path, typed, tab_lag, key_cost):
    """A bar stands between two reads."""
    reads = [read.split() for read in typed.split("|")]
    told = played(tmp_path, PLAY, {"reads": reads, "tabLag": tab_lag, "keyCost": key_cost}).split()
    assert told == [key for read in reads for key in read]


def test_a_change_to_the_hidden_field_becomes_the_keys_that_made_it(tmp_path):
    left, right, erase = "\x1b[D", "\x1b[C", "\x7f"
    changes = {
        ("ab", "abb", 0): ["b", 0],
        ("ab", "a", 0): [erase, 0],
        ("ab", "axb", 0): [left + "x", 1],
        ("ab", "abb", 1): ["b", 1],
        ("on", "n", 0): [left + erase, 1],
        ("axb", "axb😀", 1): [right + "😀", 0],
    }
    script = """import { keysBetween } from "./screen.mjs";
    console.log(JSON.stringify(JSON.parse(process.argv[1]).map((change) => keysBetween(...change))));"""
    assert json.loads(played(tmp_path, script, [*changes])) == [*changes.values()]
