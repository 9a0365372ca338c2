"""A field holds what was typed whole, or nothing is sent. Programs and scripts follow the same rules."""

import json
import random
from decimal import Decimal

import pytest
from rigs.cards import card_of, codes, nodes, replies
from rigs.scripts import drawn, find, mirrored, mount, press, send

from cuecard.card import ProgrammedCard
from cuecard.card.scripted import ScriptedCard
from cuecard.catalog.typed import read_typed
from cuecard.nodes import ROOT, Event
from cuecard.nodes.formats import format_number
from cuecard.script import Kernel


def program(fields):
    return card_of(f'root = Surface([Form([{fields}], [Button("Go")]), Button("Stop")])')


def script(fields):
    return drawn(f'[Form([{fields}], [Button("Go")]), button("x", "X")]')


both = pytest.mark.parametrize("make", [program, script])


def resumed(card):
    saved = json.loads(json.dumps(card.save()))
    return (
        ScriptedCard.restore(saved, Kernel()) if saved["kind"] == "script" else ProgrammedCard.restore(saved)
    )


def revised(card, text):
    card = resumed(card)
    card.revise()
    card.feed(text)
    card.close()
    return card


def type_into(card, kind, text):
    """As a viewer does: the whole text so far, after each key."""
    for end in range(1, len(text) + 1):
        send(card, find(card, kind), "change", text[:end])


def offered(card):
    """The data that Go would send, or `None`."""
    effects = card.preview(find(card, "button", text="Go").id)
    return json.loads(effects[0].text.split("\n")[1]) if effects else None


@pytest.mark.parametrize(
    ("format", "text", "number"),
    [
        *[
            (None, text, 1000)
            for text in ("1000", "1,000", "1 000", "1\u202f000", "1'000", "1_000", "1k", "1e3")
        ],
        *[(None, text, 12.5) for text in ("12,50", "12.5", " +12.50 ", "$12.50", "12,5 €", "12.5%")],
        (None, "3e-4", 0.0003),
        (None, "0,125", 0.125),
        (None, "1.234,5", 1234.5),
        (None, "1.234.567", 1234567),
        (None, "1,00,000", 100000),
        (None, "−$1.1M", -1100000),
        ("EUR", "€1,200.50", 1200.5),
        ("CHF", "CHF 20", 20),
        ("clock", "09:15", 555),
        ("clock", "12:05 am", 5),
        ("clock", "9pm", 1260),
        ("duration", "1 min 30 s", 90000),
        ("duration", "1h30m", 5400000),
        ("duration", "250", 250),
        ("bytes", "5 MB", 5e6),
        ("bytes", "2gib", 2**31),
        *[
            (None, text, None)
            for text in ("", "-", "3e-", "1 2", "1.2.3", "1,2,3", "5 s", "8m", "nan", "٣", "--1")
        ],
        (None, "1e999", None),
        (None, "12345678901234567890123", None),
        ("EUR", "$5", None),
        ("clock", "930", None),
        ("clock", "9:75", None),
        ("duration", "1 min 30", None),
        ("duration", "30 s 1 min", None),
        ("bytes", "1 GB 2 MB", None),
    ],
)
def test_typed_text_is_read_whole_or_not_at_all(format, text, number):
    if number is None:
        with pytest.raises(ValueError):
            read_typed(text, format)
    else:
        assert read_typed(text, format) == number


def written(rng):
    """A format, a number, and one way in which a person might write it."""
    format = rng.choice([None, None, "percent", "EUR", "clock", "duration", "bytes"])
    if format == "clock":
        minutes = rng.randrange(1440)
        return format, minutes, format_number(minutes, format)
    if format == "duration":
        h, m, s = rng.randrange(30), rng.randrange(60), rng.randrange(60)
        return (
            format,
            ((h * 60 + m) * 60 + s) * 1000,
            rng.choice(["{} h {} min {} s", "{}h{}m{}s"]).format(h, m, s),
        )
    if format == "bytes":
        count, (unit, size) = rng.randrange(999), rng.choice([(" MB", 10**6), ("KiB", 1024), (" b", 1)])
        return format, count * size, f"{count}{unit}"
    exact = Decimal(rng.randrange(-(10**9), 10**9)).scaleb(-rng.choice([0, 1, 2, 4, 12]))
    grouped = f"{exact:,f}"
    forms = [
        f"{exact:f}",
        f"{exact:e}",
        f"{exact / 1000:f}k",
        grouped,
        grouped.replace(",", " ").replace(".", ","),
    ]
    return format, float(exact), rng.choice(forms) + {"percent": "%", "EUR": " €"}.get(format, "")


@both
def test_whatever_is_typed_the_reply_has_that_number_or_there_is_no_reply(make):
    rng, cards = random.Random(1), {}
    for _ in range(150):
        format, number, text = written(rng)
        card = cards[format] = cards.get(format) or make(f'NumberInput("n", "N", 7, {json.dumps(format)})')
        card.set("n", 7)
        type_into(card, "input", text)
        assert offered(card) == {"n": number}, text
        at = rng.randint(0, len(text))
        spoilt = text[:at] + rng.choice(["q", "..", "/", "e e"]) + text[at:]
        type_into(card, "input", spoilt)
        if rng.random() < 0.05:
            card = cards[format] = resumed(card)
        shown = find(card, "input").props
        assert (shown["text"], offered(card), card.state["n"]) == (spoilt, None, 7) and shown["error"]
        assert not card.press("Go").effects


@both
def test_whatever_reaches_a_slider_it_holds_the_nearest_stop(make):
    rng = random.Random(2)
    for _ in range(25):
        step, low = Decimal(rng.choice(["1", "5", "0.1", "0.25", "0.0001"])), Decimal(rng.randrange(-3, 4))
        stops = [low + step * count for count in range(rng.randint(2, 40))]
        card = make(f'Slider("n", "N", {low}, {stops[-1]}, {low}, {step})')
        for _ in range(6):
            wanted = low + step * Decimal(rng.randrange(-500, 4500)) / 100 + step / 1000
            rng.choice(
                [
                    lambda card, text: type_into(card, "slider", text),
                    lambda card, text: send(card, find(card, "slider"), "change", float(text)),
                    lambda card, text: card.set("n", float(text)),
                ]
            )(card, f"{wanted:f}")
            nearest = float(min(stops, key=lambda stop: abs(stop - wanted)))
            assert offered(card) == {"n": nearest} and find(card, "slider").props["value"] == nearest


@pytest.mark.parametrize(
    ("slider", "typed", "held"),
    [
        ("1, 30, 10", "2.5", 3),
        ("0, 1, 0.7", "0.34", 0.3),
        ("1, 100, 50, 5", "56", 55),
        ("0, 10, 0, 3", "10", 10),
    ],
)
def test_a_sliders_stops_follow_the_numbers_that_it_was_given(slider, typed, held):
    card = program(f'Slider("n", "N", {slider})')
    assert card.state["n"] == float(slider.split(",")[2])
    type_into(card, "slider", typed)
    assert card.state["n"] == held


@both
def test_a_slider_takes_back_a_typed_fragment(make):
    card = make('Slider("n", "N", 0, 1e7, 5)')
    type_into(card, "slider", "8Mq")
    assert card.state["n"] == 5 and offered(card) is None and "8Mq" in find(card, "slider").props["error"]
    send(card, find(card, "slider"), "change", "8M")
    assert offered(card) == {"n": 8000000}
    send(card, find(card, "slider"), "change", "")
    assert offered(card) == {"n": 5}


@both
@pytest.mark.parametrize("order", [1, -1])
def test_a_number_field_keeps_to_the_slider_whose_name_it_shares(make, order):
    card = make(", ".join(['Slider("n", "N", 1, 16, 4)', 'NumberInput("n", "Exactly", 4)'][::order]))
    for typed, nearest in [("99", "16"), ("2.5", "3")]:
        type_into(card, "input", typed)
        assert offered(card) is None and find(card, "input").props["error"].endswith(nearest)
    send(card, find(card, "slider"), "change", 12)
    assert offered(card) == {"n": 12} and find(card, "input").props["text"] == "12"


def test_a_refused_press_leads_to_the_field_and_other_buttons_still_work():
    card = card_of("""root = Surface([Tabs([Section("A", [NumberInput("n", "Count", 3)]), Section("B", [])]),
      Button("Go", reply("Use " + $n)), Button("Stop"), Button("Undo", reset($n))])""")
    send(card, find(card, "input"), "change", "")
    send(card, find(card, "tabs"), "select", "1")
    update = press(card, "Go")
    assert (
        not update.effects and update.focus == find(card, "input").id and "Count" in card.tree().props["note"]
    )
    assert replies(card.press("Stop")) == ["Stop"] and "note" not in card.tree().props
    card.press("Undo")
    assert replies(card.press("Go")) == ["Use 3"]


def test_a_script_posts_nothing_while_a_field_is_unfit():
    card = mount("""ui.mount({describe: () => [NumberInput("n", "N", 3), button("go", "Go")],
      onEvent(ev) { if (ev.key === "go") ui.post("Use " + state.n) }})""")
    type_into(card, "input", "12q")
    assert not press(card, "Go").confirm
    type_into(card, "input", "12")
    assert replies(card.press("Go")) == ["Use 12"]


@both
def test_an_option_keeps_its_type_and_may_be_an_object(make):
    options = '[2, "3", true, {label: "Many", value: 9}, {label: "Own"}, {label: "L", value: [1]}]'
    card = make(f'Choice("c", "C", {options}), Checklist("d", "D", {options}, [9, "Own"])')
    assert not card.problems and offered(card) == {"c": None, "d": [9, "Own"]}
    for label, value in [("2", 2), ("3", "3"), ("true", True), ("Many", 9), ("Own", "Own"), ("L", [1])]:
        send(card, find(card, "select"), "change", label)
        for one in (card, resumed(card)):
            assert (
                json.dumps(offered(one)["c"]) == json.dumps(value)
                and find(one, "select").props["value"] == label
            )


def test_a_chosen_number_adds_as_a_number():
    card = card_of(
        'root = Surface([Segmented("k", "Replicas", [1, 2], "1"), Button("Go", reply("To " + ($k + 1)))])'
    )
    assert card.state == {"k": 1}
    send(card, find(card, "select"), "change", "2")
    assert replies(card.press("Go")) == ["To 3"]


@both
def test_two_options_with_one_label_are_both_there(make):
    twins = '[{label: "index.ts", value: "a/index.ts"}, {label: "index.ts", value: "b/index.ts"}]'
    card = make(f'Select("c", "C", {twins}), Checklist("d", "D", ["index.ts", "index.ts", "app.ts"])')
    send(card, find(card, "select"), "change", find(card, "select").props["options"][1])
    rows = find(card, "table").props["rows"]
    send(card, find(card, "table"), "tick", rows[1]["id"])
    assert [row["tick"] for row in find(resumed(card), "table").props["rows"]] == ["off", "on", "off"]
    assert offered(card) == {"c": "b/index.ts", "d": ["index.ts"]}


def test_a_first_value_that_is_no_option_is_reported_and_not_held():
    card = program('Select("c", "C", ["a"], "b")')
    assert codes(card) == ["bad-choice"] and offered(card) == {"c": None}


def test_choices_that_limit_each_other_drop_what_is_no_longer_offered():
    text = """pairs = [{cloud: "aws", zone: "eu-1"}, {cloud: "aws", zone: "any"}, {cloud: "gcp", zone: "any"}]
    cloud = Select("cloud", "Cloud", unique(filter(pairs, p => !$zone || p.zone == $zone).cloud))
    zone = Select("zone", "Zone", unique(filter(pairs, p => !$cloud || p.cloud == $cloud).zone))
    root = Surface([cloud, zone])"""
    card = card_of(text)
    card.set("cloud", "aws"), card.set("zone", "eu-1")
    assert revised(card, text).state == {"cloud": "aws", "zone": "eu-1"}
    assert revised(card, text.replace("eu-1", "eu-2")).state == {"cloud": "aws", "zone": None}


def test_of_two_choices_with_one_name_the_one_on_show_decides():
    card = card_of(
        'root = Surface([Toggle("t", "T"), $t ? Choice("c", "C", ["a"]) : Choice("c", "C", [1, 2])])'
    )
    send(card, find(card, "select"), "change", "2")
    assert resumed(card).state["c"] == 2
    mirrored(card, lambda: card.set("t", True))
    assert card.state["c"] is None


@pytest.mark.parametrize("value", ["state.n ?? 10", "null"])
def test_a_scripts_own_slider_reads_typed_text(value):
    card = mount(f"""ui.mount({{describe: () => slider("s", {{value: {value}, min: 10, max: 1e7}}),
      onEvent(ev) {{ state.n = ev.value }}}})""")
    for text, number in [("42", 42), ("8M", 8000000), ("8q", 10)]:
        type_into(card, "slider", text)
        assert card.state["n"] == find(card, "slider").props["value"] == number


@pytest.mark.parametrize("props", ["{}", "{text: state.text}"])
def test_a_scripts_input_keeps_its_text_until_its_message_is_confirmed(props):
    card = mount(f"""state.text = "Dear"
    ui.mount({{describe: () => input("i", {props}), onEvent(ev) {{ ui.post(ev.text); state.text = "" }}}})""")
    assert send(card, find(card, "input"), "send", "Dear all").confirm
    send(card, ROOT, "cancel")
    assert find(card, "input").props["text"] == find(resumed(card), "input").props["text"] == "Dear all"
    send(card, find(card, "input"), "send", "Dear all")
    assert replies(send(card, ROOT, "confirm")) == ["Dear all"] and not find(card, "input").props["text"]


def test_a_scripts_new_version_keeps_its_fields_controls_and_state():
    text = """state.n = 0
    ui.mount({describe: () => [TextArea("notes", "N"), input("q"), select("s", ["a", "b"]), button("b", "B")],
      onEvent(ev) { if (ev.key === "b") { state.n++; state.values = ev.values } }})"""
    card = mount(text)
    notes, query = nodes(card, "input")
    send(card, notes, "change", "Twenty minutes"), send(card, query, "change", "half")
    send(card, find(card, "select"), "change", "b"), press(card, "B")
    card = revised(card, text.replace("[TextArea", '["New", TextArea'))
    press(card, "B")
    assert card.state == {"n": 2, "notes": "Twenty minutes", "values": {"q": "half", "s": "b"}}


def test_a_form_draws_its_fields_as_they_arrive():
    card = ProgrammedCard()
    card.feed('root = Surface([Form([Input("a", "First"), Choice("b", "Second", ["x", "y"]), Input("c", "Thi')
    assert [one.props["label"] for one in nodes(card, "input")] == ["First", "Thi"]
    card.handle(Event(find(card, "select").id, "change", "y"))
    card.feed('rd")], [Button("Go")])])')
    card.close()
    assert offered(card) == {"a": "", "b": "y", "c": ""}


def test_what_format_1_kept_of_typed_text_and_of_a_scripts_controls_comes_back():
    saved = {"title": "", "sent": {}, "kind": "genui", "appended": [], "parked": []}
    saved["statements"] = ['root = Surface([NumberInput("n", "N"), Select("a", "A", [1, 2])])']
    saved["values"] = {"n": 12.0, "a": "2"}
    saved["views"] = {"number_field:card/root/0": {"typed": "12,5", "held": 12.0}}
    card = ProgrammedCard.restore(saved)
    shown = find(card, "input").props
    assert (shown["text"], shown["display"], card.state) == ("12,5", "12", {"n": 12, "a": 2})

    saved = {"title": "", "values": {}, "views": {}, "sent": {}, "kind": "script", "unheard": []}
    saved |= {"resting": [], "confirmed": "", "disabled": None}
    saved["source"] = 'ui.mount({describe: () => [input("q", {text: "a"}), slider("n")]})'
    saved["program"] = {"memory": {"state": {}, "every": 0}, "drafts": {"q": ["abc", "a"], "n": [7, None]}}
    card = ScriptedCard.restore(saved, Kernel())
    assert (find(card, "input").props["text"], find(card, "slider").props["value"]) == ("abc", 7)
