"""A resumed script goes on as one that never stopped."""

import json
from pathlib import Path

import pytest
from rigs.scripts import mount, press, words

from cuecard.card.scripted import ScriptedCard
from cuecard.live.merging import merged
from cuecard.script import Kernel

TANGLE = (Path(__file__).parent / "tangle.ts").read_text()


def resumed(card):
    return ScriptedCard.restore(json.loads(json.dumps(card.save())), Kernel())


def program(top, event, shown):
    return f"""{top}
    ui.mount({{describe: () => [button("go", "Go"), button("bad", "Bad"), `<${{{shown}}}>`],
      onEvent(ev) {{ {event}; if (ev.key === "bad") throw new Error("no") }}}})"""


def has_journal(card):
    return "replay" in card.save()["program"]["memory"]


def shown(card):
    return words(card).partition("<")[2].partition(">")[0]


# The top of a program, what each press does, what it shows, and that after three presses.
STORIES = {
    "private fields": (
        """class Purse { #coins: number[]; constructor({first}) { this.#coins = [first.n] }
          add() { this.#coins.push(2) } get all() { return this.#coins } }""",
        "(state.purse ??= new Purse({first: {n: 1}})).add()",
        "[state.purse?.all, JSON.stringify(state.purse)]",
        "1,2,2,2,{}",
    ),
    "the same private name in a subclass": (
        """class A { #n = 1; constructor(public by: number) {} up() { return this.#n += this.by } }
        class B extends A { #n = 100; constructor() { super(2) }
          both() { return [this.up(), this.#n++] } }""",
        "state.out = (state.b ??= new B).both()",
        "state.out",
        "7,102",
    ),
    "counters in a class": (
        "let made = 0; class T { static #next = 1; static all = 0"
        "; #id = T.#next++; n = ++made; id = () => this.#id }",
        "(state.ts ??= []).push(new T); T.all++",
        "[state.ts?.map(t => t.id() + ':' + t.n), T.all, made]",
        "1:1,2:2,3:3,3,3",
    ),
    "a class inside a function": (
        "const make = (() => { class In { #n = 0; up() { return ++this.#n } } return () => new In })()",
        "state.n = (state.one ??= make()).up()",
        "state.n",
        "3",
    ),
    "two paths to one object": (
        "",
        "state.all ??= [{n: 0}]; state.one ??= state.all[0]; "
        "state.by ??= new Map([[state.one, state.all]]); state.one.n++",
        "[state.all?.[0].n, state.by?.get(state.one) === state.all]",
        "3,true",
    ),
    "a ring of 500": (
        "",
        """if (!state.ring) { state.ring = Array.from({length: 500}, (_, n) => ({n, state}))
          state.ring.forEach((one, n) => one.next = state.ring[(n + 1) % 500]); state.at = state.ring[498] }
        state.at = state.at.next""",
        "[state.ring?.indexOf(state.at), state.at?.state === state]",
        "1,true",
    ),
    "one of the program's constants": (
        "const Q = [{q: 'a'}, {q: 'b'}, {q: 'c'}, {q: 'd'}]; state.at = Q[0]",
        "state.at.seen = true; state.at = Q[Q.indexOf(state.at) + 1]",
        "[state.at.q, Q.map(one => one.q + +!!one.seen)]",
        "d,a1,b1,c1,d0",
    ),
    "a part of state that a closure holds": (
        "state.players = [{n: 0}, {n: 0}]; const up = (me => () => me.n++)(state.players[0])",
        "up(); state.players.reverse()",
        "state.players.map(one => one.n)",
        "0,3",
    ),
    "variables": (
        "let name = 0, [last] = [null]; const {log} = {log: []}, seen = new Set; var both = log",
        "log.push(last = {n: ++name}); seen.add(last)",
        "[name, both.map(one => one.n), seen.has(last), log.at(-1) === last]",
        "3,1,2,3,true,true",
    ),
    "functions and getters of the program": (
        "const OPS = {twice: n => 2 * n}; "
        "const state = {n: 1, op: n => n + 1, get half() { return this.n / 2 }}",
        "state.n = state.op(state.n); state.op = OPS.twice",
        "state.half",
        "4",
    ),
    "what JSON has no word for": (
        "class Bag extends Map { #puts = 0; put(k) { this.set(k, ++this.#puts) } } "
        "class List extends Array {}",
        """state.odd ??= {gap: [undefined, , null], bare: Object.create(null), re: /a/g,
          error: new RangeError("far"), bag: new Bag, list: List.from([1]), when: new Date(NaN),
          none: undefined}
        state.odd.re.exec("aaaa"); state.odd.bag.put(state.odd.bag.size)""",
        """(({gap, bare, re, error, bag, list, when}) => gap && [gap.map(String).join("|"),
          "toString" in bare, re.lastIndex, error, bag.get(2), list instanceof List, list, +when,
          "none" in state.odd])(state.odd ?? {})""",
        "undefined||null,false,3,RangeError: far,3,true,1,NaN,true",
    ),
    "a counter in a closure": (
        "const next = (() => { let n = 0; return () => ++n })()",
        "state.id = next()",
        "state.id",
        "3",
    ),
    "closures that share a variable": (
        """function tally(by, {from: n}) {
          return {up() { n += by }, get n() { return n }, *all() { yield n }} }
        const one = tally(1, {from: 0}); state.ten = tally(10, {from: 5})""",
        "one.up(); state.ten.up()",
        "[one.n, state.ten.n, ...one.all()]",
        "3,35,3",
    ),
    "closures that an event makes": (
        "const tally = (n: number) => ({up: () => n++, get n() { return n }, async later() { return n }})",
        "(state.all ??= []).push(tally(10)); state.all.forEach(one => one.up())",
        "state.all?.map(one => one.n + one.up.name)",
        "13up,12up,11up",
    ),
    "an old and a new closure that share a variable": (
        "const {read, adder} = (() => { var n = 0; "
        "return {read: () => n, adder: k => () => () => n += k} })()",
        "(state.add ??= adder(2))()()",
        "read()",
        "6",
    ),
    "handlers that each drawing makes": (
        """let on = []; const rows = [{n: 0}, {n: 0}]
        function wire() { on = []; for (let at = 0; at < 2; at++) on.push(() => rows[at].n += at + 1) }""",
        "on.forEach(handle => handle())",
        "(wire(), rows.map(one => one.n))",
        "3,6",
    ),
    "a function that ends with a closure": (
        "let calls = 0; const make = n => ++calls && function () { return n }",
        "make()",
        "calls",
        "3",
    ),
    "a closure with optional calls": (
        "let n = 0; const chain = (earlier?: any) => () => (earlier?.(), (earlier as any)?.(), ++n)",
        "(state.last = chain(state.last))()",
        "n",
        "11",
    ),
    "a closure of its own object": (
        "class Cell { constructor() { this.n = 0; this.up = () => ++this.n; "
        "this.by = this.add.bind(this, 10) } add(k) { this.n += k } }",
        "(state.cell ??= new Cell).up(); state.cell.by()",
        "state.cell?.n",
        "33",
    ),
    "a closure that calls itself": (
        "function memo() { const seen = new Map; let calls = 0; function fib(n) { fib.calls = ++calls\n"
        "  return n < 2 ? n : seen.get(n) ?? seen.set(n, fib(n - 1) + fib(n - 2)).get(n) }; return fib }",
        "(state.fib ??= memo())(10)",
        "state.fib?.calls",
        "21",
    ),
    "what a class has captured": (
        "const Id = (() => { let last = 0; return class { n = ++last } })()",
        "state.n = new Id().n",
        "state.n",
        "3",
    ),
    "variables of blocks, and of nothing": (
        "{ let a = 0; state.up = () => ++a }; if (true) { var b = 0 }\n"
        "for (let d of [0]) state.d = () => ++d; c = 0; function Old() {}; Old.prototype.n = 0",
        "state.all = [state.up(), ++b, ++c, state.d(), ++Old.prototype.n, "
        "globalThis.e = (globalThis.e ?? 0) + 1]",
        "state.all",
        "3,3,3,3,3,3",
    ),
    "an object that changed and was then replaced": (
        "let game = {at: {n: 0}}; const first = game",
        "game.also = game.at; game.at.n++; game = {at: {n: 0}, also: {n: 7}}",
        "[first.at.n, first.also === first.at, game.also?.n]",
        "1,true,7",
    ),
    "a private method": (
        "class A { get #face() { return 2 } #twice() { return 2 * this.#face } "
        "n() { return this.#twice() } }",
        "state.n = (state.n ?? 0) + (state.a ??= new A).n()",
        "state.n",
        "12",
    ),
    "a field's first value that the start cannot give": (
        "class Enemy { hp = state.level.hp; #most = state.level.hp; hit = () => [--this.hp, this.#most] }",
        "state.level = {hp: 5}; state.left = (state.enemy ??= new Enemy).hit()",
        "state.left",
        "2,5",
    ),
    "a field's function that is replaced": (
        """class Job { done = () => 0; #undo = () => 0
          constructor(n) { this.#undo = () => -n } undo() { return this.#undo() } }
        const first = new Job(1)""",
        "const n = first.done() + 1; first.done = () => n; state.job = new Job(n)",
        "[first.done(), state.job?.undo()]",
        "3,-3",
    ),
    "a field's function that is held elsewhere": (
        "class W { #n = 0; on = () => this.#n++; off = () => 0 }; const old = new W, held = new Set",
        "for (const w of [old, state.w ??= new W]) held.add(w.on).add(w.off)",
        "held.size",
        "4",
    ),
    "work that an event does not wait for": (
        "state.n = 0; async function later() { await null; state.n++ }",
        "later()",
        "state.n",
        "3",
    ),
    "objects that take no more fields": (
        "state.a = Object.seal({n: 0}); const b = Object.preventExtensions({n: 0}), c = Object.seal([0])",
        "state.a.n++; b.n++; c[0]++; Math.n = ui.n = (ui.n ?? 0) + 1",
        "[state.a.n, b.n, c, Math.n]",
        "3,3,3,3",
    ),
    "an object that an event freezes": (
        "",
        "if (state.at) state.at.n = 100; state.at = Object.freeze({n: (state.at?.n ?? 0) + 1})",
        "state.at?.n",
        "3",
    ),
    "an error's cause": (
        "",
        "state.error ??= new Error('late', {cause: 7})",
        "[state.error?.cause, JSON.stringify(state.error)]",
        "7,{}",
    ),
    "fields of a list": (
        "const path = []",
        "state.found ??= /(?<digit>\\d)/.exec('ab1'); path.cost = (path.cost ?? 0) + 1",
        "[state.found?.index, state.found?.groups.digit, state.found?.length, path.cost]",
        "2,1,2,3",
    ),
}
# What cannot be written down, or not at each step, and so is kept as a journal.
JOURNALS = {
    "a generator": (
        "function* count() { for (let n = 1; ; n++) yield n }; const numbers = count()",
        "state.n = numbers.next().value",
        "state.n",
        "3",
    ),
    "a generator that an event starts": (
        "function* rolls() { for (let all = []; ; ) yield [all.push(Math.random()), all[0]] }",
        "const [n, first] = (state.rolls ??= rolls()).next().value; "
        "state.is = [n, first === (state.first ??= first)]",
        "state.is",
        "3,true",
    ),
    "a WeakMap": (
        "const counts = new WeakMap",
        "counts.set(state, (counts.get(state) ?? 0) + 1)",
        "counts.get(state)",
        "3",
    ),
    "a function that waits": (
        "let wake, n = 0; "
        "(async () => { for (let k = 1; ; k++) { await new Promise(go => wake = go); n = k } })()",
        "wake()",
        "n",
        "3",
    ),
    "a class that an event makes": (
        "",
        "(state.it ??= new (class { #n = 0; up() { return state.n = ++this.#n } })).up()",
        "state.n",
        "3",
    ),
    "a closure over a private field": (
        "class A { #n = 0; upper() { return () => ++this.#n } }",
        "state.n = (state.up ??= new A().upper())()",
        "state.n",
        "3",
    ),
    "a symbol as a key": ("const N = Symbol(), box = {[N]: 0}", "box[N]++", "box[N]", "3"),
    "a symbol that an event makes a key": (
        "const N = Symbol(), box = {}",
        "box[N] = -~box[N]",
        "box[N]",
        "3",
    ),
    "a new prototype": (
        "const it = {}",
        "Object.setPrototypeOf(it, {n: (it.n ?? 0) + 1})",
        "it.n",
        "3",
    ),
    "two views of a buffer": (
        "",
        "state.part ??= (state.all = new Uint8Array(4)).subarray(2); state.part[0]++",
        "state.all",
        "0,0,3,0",
    ),
    "one of many constants": (
        "const Q = Array.from({length: 30000}, (_, n) => ({n})); state.at = Q[29000]",
        "state.at = Q[Q.indexOf(state.at) + 1]",
        "state.at.n",
        "29003",
    ),
    "a variable that grows large": (
        "const memo = []",
        "for (let n = 0; n < 30000; n++) memo.push(n)",
        "memo.length",
        "90000",
    ),
    "large data that changes": (
        "const rows = Array.from({length: 30000}, () => ({n: 0})), bytes = new Uint8Array(1e6)",
        "rows[29999].n++; bytes[999999]++",
        "[rows[29999].n, bytes[999999]]",
        "3,3",
    ),
}


@pytest.mark.parametrize("story", STORIES | JOURNALS)
@pytest.mark.parametrize("between", ["nothing", "a restart", "a failed event", "both"])
def test_a_script_goes_on_where_it_was(story, between):
    *parts, expected = (STORIES | JOURNALS)[story]
    card = mount(program(*parts))
    for _ in range(3):
        if between in ("a failed event", "both"):
            press(card, "Bad")
        press(card, "Go")
        if between in ("a restart", "both"):
            card = resumed(card)
    assert not card.problems
    assert shown(card) == expected
    assert story in JOURNALS or not has_journal(card)


@pytest.mark.parametrize("seed", range(1, 13))
def test_a_tangle_of_objects_and_closures_is_the_same_after_each_restart(seed):
    start = mount(TANGLE).save()
    start["program"]["memory"] = {"state": {}, "seed": seed, "revised": True}
    steady, troubled = (ScriptedCard.restore(start, Kernel()) for _ in range(2))
    for _ in range(20):
        press(troubled, "Bad")
        press(steady, "Go"), press(troubled, "Go")
        troubled = resumed(troubled)
        assert words(troubled, 10_000) == words(steady, 10_000)
    assert not steady.problems and not has_journal(steady)


def test_state_is_still_plain_data_where_it_is_shared():
    card = mount(program("state.all = [{n: 1}]; state.picked = state.all; state.one = state.all[0]", "", "1"))
    assert card.state == {"all": [{"n": 1}], "picked": [{"n": 1}], "one": {"n": 1}}


def test_a_new_version_keeps_private_fields_and_shared_objects():
    top = "class C { #n = 0; up() { return this.#n += STEP } }; const STEP = %d"
    event = "state.b ??= state.a ??= new C; state.n = state.b.up()"
    card = mount(program(top % 1, event, "state.n"))
    press(card, "Go")
    card.revise()
    card.feed(program(top % 10, event, "[state.n, state.a === state.b]"))
    card.close()
    press(card, "Go")
    assert shown(card) == "11,true"


@pytest.mark.parametrize(
    "made",
    [
        "new Proxy({n: 0}, {})",
        "Object.assign(Object.create({}), {n: 0})",
        "new (class { n = 0 })",
        "({n: 0, up() {}, steps: count(), seen: new WeakSet})",
    ],
)
def test_a_new_version_keeps_the_data_of_what_it_cannot_keep_whole(made):
    source = program(
        "function* count() { yield 1 }; state.first = count()",
        f"(state.it ??= {made}).n++; state.first.next()",
        "JSON.stringify(state.it)",
    )
    card = mount(source)
    press(card, "Go")
    card.revise(), card.feed(source), card.close()
    press(card, "Go")
    assert shown(card) == '{"n":2}' and not card.problems


def test_a_new_version_leaves_a_cleared_value_empty_and_fills_one_that_never_had_any():
    card = mount(program("state.pick = 1; state.list = null", "state.pick = null", "1"))
    press(card, "Go")
    for _ in range(2):
        card.revise(), card.feed(program("state.pick = 1; state.list = [2]", "", "1")), card.close()
        assert card.state == {"pick": None, "list": [2]}


def test_a_program_inside_a_function_keeps_its_variables_and_its_mounted_object():
    card = mount("""(function () { "use strict"; let n = 0; const state = {log: []}
      const screen = name => ({presses: 0,
        describe() { return [button("go", "Go"), `<${[name, this.presses, n, state.log]}>`] },
        onEvent() { state.log.push(n++); if (++this.presses === 2) ui.mount(screen(name + "+")) }})
      ui.mount(screen("a")) })()""")
    for _ in range(3):
        press(card, "Go")
        card = resumed(card)
    assert shown(card) == "a+,1,3,0,1,2" and not has_journal(card)


def test_an_error_in_a_closure_that_was_made_again_names_its_line():
    card = mount(program("const make = it =>\n\n() =>\n it.no.such", "state.f?.(); state.f = make({})", "1"))
    press(card, "Go")
    card = resumed(card)
    press(card, "Go")
    assert card.problems[0].line == 4


def test_a_function_shows_its_own_text():
    text = "function (a) { let n = a; class B { constructor() {} } return b => c => n += b + c }"
    card = mount(f"state.texts = [{text}, ({text})(1)].map(String); ui.mount({{describe: () => []}})")
    assert card.state["texts"] == [text, "b => c => n += b + c"]


def test_an_error_has_the_column_that_was_written():
    plain = mount("const a = [1].map(b => [2].map(c => 1 + nothing))")
    capturing = mount("const a = [1].map(b => [2].map(c => b + nothing))")
    assert plain.problems[0].column == capturing.problems[0].column == 41


@pytest.mark.parametrize("sealed", ["", "const seen = new WeakSet"])
def test_times_that_were_read_stay_as_they_were(sealed):
    card = mount(
        program(
            f"const started = [Date.now(), +new Date, performance.now()], laps = []; {sealed}",
            "for (const end = Date.now() + 3; Date.now() < end; ); laps.push(performance.now() - started[2])",
            "[...started, ...laps]",
        )
    )
    for _ in range(2):
        press(card, "Go")
        before, card = shown(card), resumed(card)
        assert shown(card) == before
    first, second = map(float, before.split(",")[3:])
    assert 0 < first < second


def test_a_journal_ends_when_all_can_be_written_down_again():
    card = mount(
        program(
            "let left",
            "if ((left ??= [1, 2].values()).next().done) left = null; state.n = -~state.n",
            "state.n",
        )
    )
    journals = [press(card, "Go") and has_journal(card) for _ in range(4)]
    assert journals == [True, True, False, True] and shown(resumed(card)) == "4"


def test_a_journal_of_large_data_stays_short():
    card = mount(program("const rows = Array(50000).fill(0)", "rows[49999]++", "rows[49999]"))
    for _ in range(600):
        press(card, "Go")
    assert len(card.save()["program"]["memory"].get("replay", {}).get("steps", [])) <= 500
    assert shown(resumed(card)) == "600"


def test_past_the_journals_limit_the_card_runs_on_and_says_what_a_restart_would_undo(monkeypatch):
    monkeypatch.setattr("cuecard.script.journal.REPLAY_LIMIT", 0.01)
    card = mount(program("let n = 0", "n++; (state.seen ??= new WeakSet).add({})", "n"))
    for _ in range(30):
        press(card, "Go")
    press(card, "Bad"), press(card, "Go")
    [problem] = card.problems
    assert problem.message.startswith("state.seen is a WeakSet") and shown(card) == "31"
    assert card.tree().props["note"] == problem.message
    card = resumed(card)
    press(card, "Go")
    assert shown(card) == "31" and "state.seen was a WeakSet" in card.tree().props["note"]


def test_a_journal_that_fails_leaves_the_plain_data():
    card = mount(program("const seen = new WeakSet", "state.n = -~state.n", "state.n"))
    press(card, "Go"), press(card, "Go")
    saved = json.loads(json.dumps(card.save()).replace('\\"go\\"', '\\"bad\\"'))
    card = ScriptedCard.restore(saved, Kernel())
    assert shown(card) == "2" and [problem.code for problem in card.problems] == ["unsaved"]


def test_typing_in_another_process_is_joined_to_a_journal():
    top = "const numbers = (function* () { for (let n = 1; ; n++) yield n })(); state.tags = new Set"
    event = "if (state.note) state.tags.add(1); else state.n = numbers.next().value"
    base = mount(program(top, event, "[state.n, state.note, ...state.tags]"))
    press(base, "Go")
    mine, theirs = resumed(base), resumed(base)
    press(mine, "Go")
    states = [{"card": card.save()} for card in (base, mine, theirs)]
    states[2]["card"]["program"]["memory"]["state"] |= {"note": "hi", "tags": {"$type": "Set", "value": [7]}}
    card = ScriptedCard.restore(json.loads(merged(*map(json.dumps, states)))["card"], Kernel())
    press(card, "Go")
    assert shown(resumed(card)) == "2,hi,7,1"


def test_a_state_that_the_first_release_saved_opens_whole():
    card = mount(
        program(
            """class P { constructor(public n: number) {} } const Q = [{q: "a"}, {q: "b"}]
            const tally = state.tally = {n: 0}; state.game = {at: Q[0]}; state.twice = n => 2 * n""",
            "",
            """state.p ? [state.p instanceof P, state.twice(state.p.n), tally.n, state.game.at.q, Q[0].q,
              +state.when, [...state.by.get(1)], state.big, state.bytes, state.re.test("A"),
              state.odd.$type, state.low] : ''""",
        )
    )
    saved = card.save()
    typed = {
        "p": ("P", {"n": 2}),
        "when": ("Date", 5),
        "by": ("Map", [[1, {"$type": "Set", "value": ["s"]}]]),
        "big": ("BigInt", "7"),
        "bytes": ("Uint8Array", [1, 2]),
        "re": ("RegExp", ["a", "i"]),
        "odd": ("Object", {"$type": "x"}),
        "low": ("Number", "-Infinity"),
    }
    state = {name: {"$type": type, "value": value} for name, (type, value) in typed.items()}
    state |= {"tally": {"n": 3}, "game": {"at": {"q": "b"}}}
    memory = {"state": state, "kept": ["tally", "game"], "random": 1, "every": 0, "seed": 1, "css": ""}
    card = ScriptedCard.restore(saved | {"program": {"memory": memory}}, Kernel())
    assert shown(card) == "true,4,3,b,a,5,s,7,1,2,true,x,-Infinity"
