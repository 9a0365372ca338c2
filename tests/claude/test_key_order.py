"""In the full pane, Claude Code tells of Tab at once and of other keys a frame later."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from rigs import toolchain

from cuecard.hosts import claude

PLAY = """
import { Screen } from "./screen.mjs";
const [typed, tabs] = JSON.parse(process.argv[1]);
const [told, timers] = [[], []];
const screen = new Screen({ after: (_, job) => timers.push(job) }, (_, { key }) => told.push(key));
for (const at of tabs) (Date.now = () => at), screen.tab("after");
screen.hear("full", { id: 1, events: typed.map(([key, at], place) => ({ key, at, count: place + 1 })) });
timers.forEach((job) => job());
console.log(told.join(" "));
"""


@pytest.mark.parametrize(
    ("typed", "tabs", "order"),
    [
        ([["a", 0], ["b", 9]], [5], "a tab b"),
        ([["a", 0], ["b", 9]], [12], "a b tab"),
        ([["one", 0], ["two", 1]], [2], "one tab two"),
        ([["one", 0], ["two", 0], ["three", 1]], [1, 2], "one tab two tab three"),
        ([["one", 0], ["left", 0]], [1], "one left tab"),
    ],
)
def test_tab_keeps_its_place_also_in_keys_that_are_read_at_once(tmp_path, typed, tabs, order):
    shutil.copy(Path(claude.__file__).with_name("hooks") / "screen.js", tmp_path / "screen.mjs")
    command = [toolchain.node(), "--input-type=module", "-e", PLAY, json.dumps([typed, tabs])]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == order
