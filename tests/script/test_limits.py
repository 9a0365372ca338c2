"""Bad scripts cost one event, and nothing else."""

import os
import signal
import subprocess
import sys
import tracemalloc

import pytest
from rigs.scripts import mount, press, words
from rigs.tmux import until

from cuecard import child
from cuecard.script import Kernel
from cuecard.script.process import Worker

COUNTER = """
state.n = 0
let extra = null
ui.mount({
  describe: () => col([`n=${state.n}`, button("add", "Add"), button("bad", "Bad"), extra]),
  async onEvent(ev) {
    state.n++
    extra = null
    if (ev.key === "bad") { ui.post("never"); %s }
  },
})"""

BAD = {
    "endless loop": ("for (;;) try { for (;;); } catch {}", "limit of 1 s"),
    "endless promise chain": ("for (;;) await 0", "limit of 1 s"),
    "detached promise chain": ("const f = () => void Promise.resolve().then(f); f()", "limit of 1 s"),
    "promise that never settles": ("await new Promise(() => {})", "never settles"),
    "runaway regex": ("/(a+)+$/.test('a'.repeat(50) + 'b')", "limit of 1 s"),
    "slow native call": ("'a'.repeat(2e7).indexOf('a'.repeat(1e6) + 'b')", "limit of 1 s"),
    "memory bomb": ("globalThis.a = []; for (;;) a.push(new Uint8Array(1e7))", "128 MB"),
    "many small objects": ("const a = []; for (;;) a.push({a: new Array(30).fill(0)})", "limit of"),
    "recursion": ("(function f() { f() })()", "call stack"),
    "tree that holds itself": ("const c = []; c.push(extra = col(c))", "holds itself"),
    "state that is too deep": ("for (let i = 0; i < 70; i++) state.chain = [state.chain]", "nested past"),
    "deep tree": ("for (let i = 0; i < 100; i++) extra = col([extra])", "limit of 64"),
    "tree too deep to encode": ("for (let i = 0; i < 5000; i++) extra = col([extra])", "limit of 64"),
    "deep data": (
        "let t = []; for (let i = 0; i < 200; i++) t = [{label: 'a', children: t}]; extra = tree(t)",
        "limit of 64",
    ),
    "tree that doubles": ("extra = 'x'; for (let i = 0; i < 40; i++) extra = [extra, extra]", "limit of"),
    "too many nodes": ("extra = Array(200001).fill('x')", "200,000 nodes"),
    "too much text": ("extra = 'x'.repeat(2e7)", "limit of"),
    "garbled answer": ("Object.prototype.toJSON = () => 1", "no plain data"),
}


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop()


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


@pytest.mark.parametrize("name", BAD)
def test_a_bad_event_costs_only_itself(name, worker):
    code, why = BAD[name]
    card, other = mount(COUNTER % code, worker), mount(COUNTER % "", worker)
    press(card, "Add"), press(other, "Add")
    update = press(card, "Bad")
    assert not update.effects and not update.confirm
    assert why in words(card) and card.state == {"n": 1}
    press(card, "Add"), press(other, "Add")
    assert "n=2" in words(card) and why not in words(card)
    assert "n=2" in words(other)


def test_a_worker_killed_while_idle_costs_nothing(worker):
    card = mount(COUNTER % "", worker)
    press(card, "Add")
    pid = worker.pid
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    press(card, "Add")
    assert "n=2" in words(card) and not card.problems


def test_a_worker_that_stops_answering_costs_one_event(worker, monkeypatch):
    card, other = mount(COUNTER % "", worker), mount(COUNTER % "", worker)
    press(card, "Add")
    pid = worker.pid
    os.kill(pid, signal.SIGSTOP)
    os.waitpid(pid, os.WUNTRACED)
    with monkeypatch.context() as patch:
        patch.setattr(child, "_PATIENCE", 0.2)
        press(card, "Add")
    assert card.state == {"n": 1} and not alive(pid)
    press(card, "Add"), press(other, "Add")
    assert (card.state, other.state) == ({"n": 2}, {"n": 1})


def test_the_worker_ends_with_its_last_card(worker):
    first, second = mount(COUNTER % "", worker), mount(COUNTER % "", worker)
    pid = worker.pid
    first.release()
    assert alive(pid)
    second.release()
    assert not alive(pid)
    press(first, "Add")
    assert first.state == {"n": 1}


def test_the_worker_ends_with_a_host_that_is_killed():
    program = """
from cuecard.script import Kernel, process
kernel = Kernel()
kernel.start("ui.mount({describe() {}, onEvent() { for (;;); }})")
print(process.SHARED.pid, flush=True)
while True:
    kernel.step({"type": "tick"}, {})
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as host:
        pid = int(host.stdout.readline())
        assert alive(pid)
        host.kill()
    until(lambda: not alive(pid))


def test_a_script_has_no_way_to_the_host():
    kernel = Kernel()
    program = """
    state.found = ["std", "os", "process", "require", "fetch", "print", "scriptArgs"]
      .filter(name => name in globalThis)
    state.imported = await import("os").then(() => true, () => false)
    ui.mount({describe() {}})"""
    assert not kernel.start(program).fault
    assert kernel.state == {"found": [], "imported": False}


def test_cards_share_no_globals():
    first = mount("globalThis.secret = 1; Array.prototype.flat = null; ui.mount({describe: () => 'a'})")
    second = mount("ui.mount({describe: () => [typeof secret].flat()})")
    assert first.has_content and "undefined" in words(second)


def test_a_program_past_the_limit_is_refused(worker):
    assert "1,000,000 characters" in Kernel(worker).start("//" + "x" * 1_000_000).fault.message
    assert worker.pid is None


def test_a_recursion_may_go_as_deep_as_a_flood_fill_does():
    card = mount("const down = n => n && 1 + down(n - 1); ui.mount({describe: () => `${down(5000)} deep`})")
    assert "5000 deep" in words(card)


def test_the_worker_starts_after_the_working_folder_is_deleted(worker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert mount(COUNTER % "", worker).has_content


def test_a_node_takes_little_memory():
    program = "ui.mount({describe: () => col(Array.from({length: %d}, (_, i) => text('row ' + i)))})"
    mount(program % 1)
    tracemalloc.start()
    try:
        card = mount(program % 2000)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "row 1999" in words(card)
    assert held < 2000 * 3000
