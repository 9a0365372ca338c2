import json
import random

import pytest
from rigs.scripts import drawn, find, key, mirrored, mount, press, send, tick, words

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import ROOT, Reply, Tree
from cuecard.script import Kernel


def resumed(card):
    return ScriptedCard.restore(json.loads(json.dumps(card.save())), Kernel())


def listening(expression, more=""):
    """A card that keeps the last event that it heard."""
    return mount(f"ui.mount({{describe: () => {expression}, onEvent(ev) {{ state.ev = ev; {more} }}}})")


def test_the_code_previews_and_runs_only_when_it_is_complete():
    program = "state.ran = true\nui.mount({describe: () => text('Hello' + '!')})"
    card = ScriptedCard(Kernel(), title="Greeting")
    copy = Tree(card.tree())
    for start in range(0, len(program), 7):
        copy.apply(card.feed(program[start : start + 7]))
        assert copy.root.to_node().to_json() == card.tree().to_json()
    assert (card.phase, card.state) == ("preview", {})
    assert find(card, "code").props["text"] == program
    copy.apply(card.close())
    assert copy.root.to_node().to_json() == card.tree().to_json()
    assert card.phase == "live" and card.has_content
    assert "Hello!" in words(card) and "ui.mount" not in words(card)


def test_a_fenced_program_runs_with_its_own_line_numbers():
    assert "ok" in words(mount("```ts\nui.mount({describe: () => 'ok'})\n```\n"))
    assert mount("```ts\n1\nnull.x\n```").problems[0].line == 3


def test_a_card_that_fails_to_mount_says_why():
    card = mount("const a: number = 1\nui.mount({describe: () => buton('a')})")
    [problem] = card.problems
    assert not card.has_content and (problem.severity, problem.line) == ("error", 2)
    assert "Did you mean button?" in problem.message and "Did you mean button?" in words(card)


def test_a_describe_that_forgets_to_return_is_a_problem():
    assert "returned nothing" in drawn("{ text('a') }").problems[0].message


def test_what_each_control_sends():
    card = listening(
        """[button("b", "B"), checkbox("c", "C"), tabs("t", ["x", "y"]), input("i"),
        list([item("One", {key: "one"}), item("Two", {key: "two"})], {key: "l"}),
        badge("D", {key: "d", actions: {click: "set=4"}}), n("slider", {value: 1, max: 5}, null, "s"),
        table([{id: "r1", cells: ["a"]}, {id: "r2", cells: ["b"]}], {key: "rows", selectable: true})]"""
    )

    def heard(node, *event):
        send(card, node, *event)
        return {name: value for name, value in card.state["ev"].items() if name != "values"}

    assert heard(find(card, "button"), "press") == {"type": "action", "key": "b", "act": "b"}
    assert heard(find(card, "badge"), "press") == {"type": "action", "key": "d", "act": "set", "value": "4"}
    assert heard(find(card, "checkbox"), "change", True)["checked"] is True
    assert heard(find(card, "tabs"), "select", "y") == {
        "type": "select",
        "key": "t",
        "item": "y",
        "value": "y",
    }
    assert heard(find(card, "input"), "send", "hi") == {"type": "send", "key": "i", "text": "hi"}
    assert heard(find(card, "slider"), "change", 9) == {"type": "change", "key": "s", "value": 5}
    two = find(card, "item", label="Two")
    assert heard(find(card, "list"), "select", two.id)["item"] == "two"
    assert [heard(find(card, "table"), "key", "down")["item"] for _ in range(3)] == ["r1", "r2", "r2"]
    # The script gave these no value, so each keeps the person's.
    assert find(card, "checkbox").props["checked"] and find(card, "tabs").props["active"] == "y"
    assert find(card, "list").props["selected"] == two.id


def test_a_control_with_a_value_follows_the_script():
    card = listening("[checkbox('c', 'C', false), tabs('t', ['x', 'y'], 'x')]")
    send(card, find(card, "checkbox"), "change", True), send(card, find(card, "tabs"), "select", "y")
    assert not find(card, "checkbox").props["checked"] and find(card, "tabs").props["active"] == "x"


def test_events_that_make_no_sense_are_not_heard():
    card = listening(
        "[tabs('t', ['x']), button('b', {disabled: true}), text('a'), checkbox('c'), input('i')]"
    )
    for kind in ("tabs", "button", "text", "checkbox", "input", "root"):
        for event in (
            ("press",),
            ("select", "z"),
            ("change", [1]),
            ("send", None),
            ("key", "a"),
            ("confirm",),
        ):
            assert not send(card, find(card, kind), *event).patches
    send(card, "gone", "press")
    assert card.state == {}


def test_an_input_keeps_its_draft_until_it_is_sent():
    card = listening("[input('i'), button('b', 'B')]", "if (ev.text === 'bad') throw new Error('no')")
    send(card, find(card, "input"), "change", "dra")
    assert card.state == {}
    press(card, "B")
    assert card.state["ev"]["values"] == {"i": "dra"}
    assert find(resumed(card), "input").props["text"] == "dra"
    send(card, find(card, "input"), "send", "bad")
    assert find(card, "input").props["text"] == "bad"
    send(card, find(card, "input"), "send", "good")
    assert not find(card, "input").props.get("text")


def test_a_field_and_state_follow_each_other():
    card = mount(
        """ui.mount({describe: () => Surface([Slider("k", "K", 1, 9, 3), Text("k=" + state.k),
          button("r", "Max")]),
        onEvent(ev) { if (ev.key === "r") state.k = 9 }})"""
    )
    assert "k=3" in words(card)
    send(card, find(card, "slider"), "change", 5)
    assert "k=5" in words(card) and card.state == {"k": 5}
    press(card, "Max")
    assert find(card, "slider").props["value"] == 9
    mirrored(card, lambda: card.set("k", 2))
    assert "k=2" in words(resumed(card))
    with pytest.raises(KeyError):
        card.set("other", 1)


def test_emptying_state_resets_a_field():
    card = mount(
        "ui.mount({describe: () => [Slider('k', 'K', 1, 9, 3), button('r', 'Reset')],"
        "onEvent(ev) { if (ev.key === 'r') state = {} }})"
    )
    card.set("k", 7)
    press(card, "Reset")
    assert card.state == {"k": 3} and find(card, "slider").props["value"] == 3


def test_a_table_field_gives_the_script_its_records():
    card = drawn(
        "[Data([{id: 'a', n: 1}, {id: 'b', n: 2}], {name: 'picked'}), 'sum=' + state.picked?.map(r => r.n)]"
    )
    card.set("picked", ["b"])
    assert "sum=2" in words(card) and card.state == {"picked": [{"id": "b", "n": 2}]}
    assert "sum=2" in words(resumed(card))


def test_components_send_their_messages_without_asking_twice():
    card = drawn("Surface([Button('Go', reply('Go with', {n: 1})), Link('Site', 'https://example.com')])")
    assert not card.problems
    message = card.preview(find(card, "button", text="Go").id)
    assert message[0].text.startswith("Go with\n") and json.loads(message[0].text[8:]) == {"n": 1}
    assert press(card, "Go").effects == message
    assert not press(card, "Go").effects


POSTER = """state.n = 0
ui.mount({describe: () => [button("send", "Send"), button("add", "Add")],
  onEvent(ev) { ev.key === "add" ? state.n++ : ui.post("n is " + state.n) }})"""


def test_a_post_is_shown_then_sent_once():
    card = mount(POSTER)
    update = press(card, "Send")
    assert (update.effects, update.confirm) == ([], (Reply("n is 0"),))
    assert send(card, ROOT, "confirm").effects == [Reply("n is 0")]
    assert not send(card, ROOT, "confirm").effects
    for again in (card, resumed(card)):
        assert find(again, "button", text="Send").props["sent"]
        assert not press(again, "Send").confirm
    press(card, "Add")
    assert not find(card, "button", text="Send").props.get("sent")
    assert card.press("Send").effects == [Reply("n is 1")]


def test_a_post_that_is_cancelled_or_overtaken_is_never_sent():
    card = mount(POSTER)
    for between in (lambda: send(card, ROOT, "cancel"), lambda: press(card, "Add")):
        assert press(card, "Send").confirm
        between()
        assert not send(card, ROOT, "confirm").effects
    assert press(card, "Send").confirm
    assert not send(resumed(card), ROOT, "confirm").effects
    card.supersede()
    assert not send(card, ROOT, "confirm").effects


def test_nothing_is_posted_without_a_press():
    card = mount(
        """ui.post("mount"); ui.every(50)
        ui.mount({describe: () => Input("a", "A"), onEvent(ev) { ui.post(ev.type) }})"""
    )
    for update in (
        tick(card),
        send(card, find(card, "input"), "change", "pasted\n"),
        send(card, ROOT, "confirm"),
    ):
        assert not update.effects and not update.confirm
    assert [problem.code for problem in card.problems] == ["post-without-press"]


def test_a_failed_event_rolls_state_back_in_place():
    card = mount(
        """const game = state.game = {moves: [], seen: new Set()}
        ui.mount({describe: () => [button("ok", "Ok"), button("bad", "Bad"),
            `${game.moves} ${game.seen.size}.`],
          onEvent(ev) {
            game.moves.push(ev.key); game.seen.add(game.moves.length)
            if (ev.key === "bad") { state.extra = 1; ui.every(20); ui.css("a{top:0}"); null.x }
          }})"""
    )
    press(card, "Ok"), press(card, "Bad")
    assert "line 6" in words(card) and "TypeError" in words(card)
    press(card, "Ok")
    assert "ok,ok 2." in words(card) and "TypeError" not in words(card)
    assert list(card.state) == ["game"] and card.interval is None and "css" not in card.tree().props


def test_five_failures_in_a_row_disable_the_card_and_the_model_hears_once():
    card = listening(
        "[button('ok', 'Ok'), button('bad', 'Bad')]", "if (ev.key === 'bad') throw new Error('boom')"
    )
    for label in ["Bad"] * 4 + ["Ok"] + ["Bad"] * 4:
        press(card, label)
    assert card.phase == "live" and not card.take_notes()
    press(card, "Bad")
    [note] = card.take_notes()
    assert "disabled" in note and "boom" not in note and not card.take_notes()
    for dead in (card, resumed(card)):
        assert dead.phase == "disabled" and "boom" in dead.tree().props["note"]
        assert not press(dead, "Ok").patches


def test_a_later_problem_is_told_in_full_only_until_the_person_has_had_a_hand_in_it():
    program = """ui.every(50)
    ui.mount({describe: () => [Input("a", "A"), state.n && text("a", {wrapp: 1}),
        text("b", {tone: state.a || null})],
      onEvent() { state.n = 1 }})"""
    card = mount(program)
    tick(card), tick(card)
    [note] = card.take_notes()
    assert "Did you mean wrap?" in note
    for typed in ("secret", "secrets"):
        card.set("a", typed)
        assert typed in card.tree().props["note"]
    [note] = card.take_notes()
    assert "problem arose" in note and "secret" not in note

    card = resumed(card)
    card.revise()
    card.feed(program.replace('text("b"', 'buton("b"'))
    card.close()
    assert "Did you mean button?" in card.model_problems[0].message
    card.revise()
    card.feed(program.replace("ui.every(50)", "").replace("state.n &&", "state.a && JSON.parse(state.a) &&"))
    card.close()
    assert ["earlier version" in problem.message for problem in card.model_problems] == [True]


def test_ticks_and_keys_come_only_when_asked_for():
    card = mount(
        """state.log = []
        ui.mount({describe: () => state.log.join(), onEvent(ev) {
          state.log.push(ev.key || ev.type)
          if (ev.type === "key") ui.every(ev.key === "space" ? 40 : 0)
        }})"""
    )
    assert card.interval is None and card.tree().props["keys"]
    tick(card), key(card, "space")
    assert card.interval == resumed(card).interval == 0.04 and "following" not in card.tree().props
    tick(card), key(card, "x"), tick(card)
    assert card.state["log"] == ["space", "tick", "x"]
    assert not drawn("'a'").tree().props.get("keys")


def test_resume_repeats_the_programs_chance_and_goes_on_from_there():
    card = mount(
        """const deck = [Math.random(), Math.random()]
        class Purse { constructor(public coins: number) {} add() { this.coins++ } }
        const QUESTIONS = [{q: "first"}, {q: "second"}]
        const tally = state.tally = {n: 0}
        Object.assign(state, {purse: new Purse(1), at: QUESTIONS[0], rolls: [], when: new Date(5),
          best: -Infinity,
          by: new Map([[1, new Set("a")]]), big: 2n ** 70n, bytes: new Uint8Array(2), odd: {$type: "x"}})
        ui.mount({
          describe: () => [button("roll", "Roll"), deck.join(), state.rolls.join(), tally.n, QUESTIONS[0].q,
            [state.purse.coins, state.at.q, +state.when, state.best, [...state.by.get(1)], state.big + 1n,
             state.bytes, state.odd.$type].join(" ")],
          onEvent() {
            state.rolls.push(Math.random()); state.purse = new Purse(state.purse.coins); state.purse.add()
            state.at = QUESTIONS[1]; tally.n++; state.bytes[0]++
          }})"""
    )
    press(card, "Roll")
    again = resumed(card)
    assert words(again) == words(card)
    press(card, "Roll"), press(again, "Roll")
    assert words(again) == words(card)
    assert "first" in words(again) and "3 second 5 -Infinity a 1180591620717411303425 2,0 x" in words(again)
    assert len(set(again.state["rolls"])) == 2


def test_a_new_version_keeps_state_and_adds_its_own():
    card = mount(POSTER)
    press(card, "Add")
    card.revise(False)
    card.feed("state.n = 0; state.m = 7; ui.mount({describe: () => `${state.n} and ${state.m}`})")
    card.close()
    assert "1 and 7" in words(card)


def test_a_control_keeps_its_id_when_things_come_and_go_before_it():
    card = listening("col([state.ev && text('new'), row([button('b', 'B')])])")
    before = find(card, "button").id
    assert len(press(card, "B").patches) == 1
    assert find(card, "button").id == before


@pytest.mark.parametrize("seed", range(5))
def test_reused_nodes_draw_what_a_fresh_card_draws(seed):
    card = mount(
        """const pick = xs => xs[Math.floor(Math.random() * xs.length)]
        const grow = depth => ({kind: pick([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]),
          key: pick([null, null, "a", "b", "0", "a/b"]),
          value: pick([1, true, "x", 0]),
          kids: depth ? [grow(depth - 1), grow(depth - 1), grow(depth - 1)] : []})
        const draw = ({kind, key, value, kids}) => [
          () => col(kids.map(draw), {key}), () => el("div", kids.map(draw), {key, class: "c" + value}),
          () => Section("S", kids.map(draw)), () => kids.map(draw), () => text(value, {key}), () => false,
          () => card(kids.map(draw), {key, head: value}), () => badge(`${value}`, {key, title: value}),
          () => button("k", `${value}`), () => el("b", value === 1 ? [`${value}`] : `${value}`)][kind]()
        state.top = [grow(3), grow(3)]
        ui.every(20)
        ui.mount({describe: () => state.top.map(draw), onEvent() {
          let kids = state.top
          while (Math.random() < 0.7 && kids[0].kids.length) kids = pick(kids).kids
          pick([() => kids.reverse(), () => Object.assign(kids[0], grow(0), {kids: kids[0].kids}),
            () => kids[1].value = pick([1, true]),
            () => ui.css(pick(["", ".c1 .cx {color: red}", "div {color: blue}"]))])()
        }})""".replace(
            "const pick",
            f"let s = {seed}; Math.random = () => (s = (s * 75 + 74) % 65537) / 65537; const pick",
        )
    )
    for step in range(60):
        tick(card)
        if random.Random(step).random() < 0.3:
            assert resumed(card).tree().to_json() == card.tree().to_json()
    assert not card.problems


def test_a_long_game_stays_the_same_size():
    card = mount("state.n = 1000; ui.every(33); ui.mount({describe: () => state.n, onEvent() { state.n++ }})")
    size = len(json.dumps(card.save()))
    for _ in range(2000):
        card.tick()
    assert "3000" in words(card) and len(json.dumps(card.save())) == size


def test_work_that_a_handler_does_not_await_is_drawn_and_may_post():
    card = mount(
        """const later = async () => { await 0; await 0; state.done = "yes"; ui.post("Done") }
        ui.mount({describe: () => [button("b", "B"), state.done], onEvent() { later() }})"""
    )
    assert press(card, "B").confirm == (Reply("Done"),) and "yes" in words(card)


def test_a_button_inside_a_fold_is_the_scripts():
    card = listening("card([button('b', 'B')], {head: 'More', collapsible: true, collapsed: true})")
    assert "button" not in [node.kind for node in card.tree().walk()]
    send(card, find(card, "card"), "toggle")
    press(card, "B")
    assert card.state["ev"]["key"] == "b" and not find(card, "card").props["collapsed"]


def test_a_post_that_never_arrived_can_be_sent_again():
    card = mount(POSTER)
    card.press("Send")
    card = resumed(card)
    card.track(ROOT, "unconfirmed")
    assert card.press("Send").effects == [Reply("n is 0")]


def test_any_change_to_a_tree_draws_as_a_fresh_card_does():
    card = mount("""
let seed = 1
const pick = (...all) => all[(seed = seed * 48271 % 2147483647) % all.length]
const leaf = () => pick(text("a"), text("b"), text("a"), text("b", {key: "k"}),
  text("c", {tone: "muted"}), "d", null, [text("e")], badge("f"), json(1), json(true), button("g", "G"),
  input("h"), Text("i"))
const box = () => row([leaf(), text(pick("x", "y"))])
state.rows = [box(), box(), box()]
ui.every(100)
ui.mount({describe: () => col([...state.rows, state.rows[0]]),
  onEvent() { state.rows[pick(0, 1, 2)] = box() }})
""")
    for _ in range(150):
        tick(card)
        assert card.tree() == resumed(card).tree()


def test_a_field_gives_up_a_choice_that_it_no_longer_offers():
    card = mount("""
    Object.assign(state, {land: "FR", city: "Paris", area: "Marais", n: 9})
    const within = {FR: ["Paris"], JP: ["Kyoto"], Paris: ["Marais"]}
    ui.mount({describe: () => [
      Select("land", "Land", ["FR", "JP"]), Select("city", "City", within[state.land]),
      Select("area", "Area", within[state.city] ?? ["Any"]), Slider("n", "N", 1, state.land === "FR" ? 9 : 3),
      `in ${state.city} ${state.area} ${state.n}`,
    ]})""")
    mirrored(card, lambda: card.set("land", "JP"))
    assert card.state == {"land": "JP", "city": None, "area": None, "n": 3}
    assert "in null null 3" in words(card) and not card.problems


@pytest.mark.parametrize(
    ("control", "kind", "event", "left"),
    [
        ('select("c", items)', "select", ("change", "b"), {}),
        ('tabs("c", items)', "tabs", ("select", "b"), {}),
        ('list(items, {key: "c"})', "list", ("select", "card/c/b"), {}),
        ('table(items.map(id => ({id})), {key: "c", selectable: true})', "table", ("select", "b"), {}),
        ('slider("c", {max: items.length})', "slider", ("change", 2), {"c": 1}),
    ],
)
def test_a_control_gives_up_a_choice_that_it_no_longer_offers(control, kind, event, left):
    card = mount(f"""
    const items = ["a", "b"]
    ui.mount({{
      describe: () => [{control}, button("cut", "Cut"), button("read", "Read")],
      onEvent(ev) {{ state.values = ev.values; if (ev.key === "cut") items.pop() }},
    }})""")
    send(card, find(card, kind), *event)
    press(card, "Cut")
    assert "c" in card.state["values"]
    press(card, "Read")
    assert card.state["values"] == left and not card.problems


def test_set_refuses_what_a_field_does_not_have():
    with pytest.raises(ValueError, match="ticks"):
        drawn('Checklist("ticks", "Steps", ["a"])').set("ticks", ["b"])


def test_the_languages_state_actions_point_to_what_a_script_does_instead():
    assert "assign to state in onEvent" in drawn('Button("Again", reset())').problems[0].message
