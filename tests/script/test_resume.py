"""A resumed script goes on as one that never stopped, or says what it could not keep."""

import json

import pytest
from rigs.scripts import mount, press, words

from cuecard.card.scripted import ScriptedCard
from cuecard.script import Kernel


def resumed(card):
    return ScriptedCard.restore(json.loads(json.dumps(card.save())), Kernel())


def program(top, event, shown):
    return f"""{top}
    ui.mount({{describe: () => [button("go", "Go"), button("bad", "Bad"), `<${{{shown}}}>`],
      onEvent(ev) {{ {event}; if (ev.key === "bad") throw new Error("no") }}}})"""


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
    "one of many constants": (
        "const Q = Array.from({length: 30000}, (_, n) => ({n})); state.at = Q[29000]",
        "state.at = Q[Q.indexOf(state.at) + 1]",
        "state.at.n",
        "29003",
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
}


@pytest.mark.parametrize("story", STORIES)
@pytest.mark.parametrize("between", ["nothing", "a restart", "a failed event", "both"])
def test_a_script_goes_on_where_it_was(story, between):
    *parts, expected = STORIES[story]
    card = mount(program(*parts))
    for _ in range(3):
        if between in ("a failed event", "both"):
            press(card, "Bad")
        press(card, "Go")
        if between in ("a restart", "both"):
            card = resumed(card)
    assert not card.problems
    assert shown(card) == expected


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
    ("made", "used", "what"),
    [
        ("() => 1", "state.it()", "a function"),
        ("new WeakSet([state])", "state.it.has(state)", "a WeakSet"),
        ("new (class { n() { return 1 } })", "state.it.n()", "an object of a class"),
        ("({get n() { return 1 }})", "state.it.n + 0", "a getter"),
    ],
)
def test_what_cannot_be_saved_is_reported_and_fails_by_name_after_a_restart(made, used, what):
    card = mount(program("", f"state.kept = 5; state.it ??= {made}; {used}", "state.kept"))
    press(card, "Go"), press(card, "Go")
    [problem] = card.problems
    assert problem.severity == "warning" and f" is {what}" in problem.message
    card = resumed(resumed(card))
    press(card, "Go")
    assert shown(card) == "5" and f" was {what}" in card.tree().props["note"]


def test_a_variable_that_grows_too_large_to_save_is_reported():
    card = mount(program("const memo = []", "for (let n = 0; n < 30000; n++) memo.push(n)", "memo.length"))
    press(card, "Go"), press(card, "Go")
    assert shown(card) == "60000"
    assert ["memo will start over" in problem.message for problem in card.problems] == [True]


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
