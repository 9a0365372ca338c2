import pytest
from rigs.scripts import EXAMPLES, find, key, mount, press, send, tick, words

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import Reply
from cuecard.render.terminal import Theme, ansi_text
from cuecard.render.text import plain_text
from cuecard.script import Kernel


def example(name):
    return mount((EXAMPLES / f"{name}.ts").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.ts")))
def test_an_example_mounts_clean(name):
    card = example(name)
    assert card.has_content and not card.problems


def test_savings():
    card = example("savings")
    assert "$77,641.14" in words(card)
    send(card, find(card, "slider", name="rate"), "change", 0)
    assert "$60,000.00" in words(card)
    send(card, find(card, "input"), "change", "100")
    assert "$12,000.00" in words(card)


def test_bike():
    card = example("bike")
    assert ">Chainring<" in find(card, "image").props["svg"]
    for _ in range(4):
        press(card, "Harder")
    frame = find(card, "image").props["svg"]
    send(card, find(card, "tabs"), "select", "Drive")
    assert "Gear 7: 6.6 m" in words(card) and "44-tooth" in words(card)
    assert find(card, "image").props["svg"] != frame


def test_day_trip():
    card = example("day-trip")
    assert ["12:30", "Lake Ashi cruise", "¥1,700"] in [
        row["cells"] for row in find(card, "table").props["rows"]
    ]
    for label in ("Open-Air Museum", "Owakudani ropeway", "Onsen in Yumoto"):
        send(card, find(card, "checkbox", label=label), "change", False)
    assert [row["cells"] for row in find(card, "table").props["rows"]] == [
        ["09:00", "Lake Ashi cruise", "¥1,700"]
    ]
    assert card.press("Find trains for this").effects == [
        Reply("Find trains for a day in Hakone: Lake Ashi cruise.")
    ]


def test_quiz():
    card = example("quiz")
    for answer, verdict in (
        ("git revert", "Right"),
        ("git blame", "Not quite: git reflog"),
        ("git bisect", "Right"),
    ):
        press(card, answer)
        assert verdict in words(card)
        press(card, "Next")
    assert press(card, "Send my score").confirm == (Reply("I scored 2 of 3 on the Git quiz."),)


@pytest.mark.parametrize(
    "program",
    [
        (EXAMPLES / "regex-tester.ts").read_text(encoding="utf-8"),
        'ui.mount({describe: () => Surface([Input("re", "Pattern"), '
        'Text(String("v1.2".match(state.re ?? "")))])})',
    ],
    ids=["example", "one line"],
)
def test_a_regex_tester_outlasts_a_half_typed_pattern(program):
    card, pattern = mount(program), r"(\d+\.\d+)"
    for end in range(1, len(pattern)):
        send(card, find(card, "input", name="re"), "change", pattern[:end])
        assert "SyntaxError" in words(card) and find(card, "input", name="re").props["text"] == pattern[:end]
    card = ScriptedCard.restore(card.save(), Kernel())
    assert "SyntaxError" in words(card) and find(card, "input", name="re").props["text"] == pattern[:-1]
    send(card, find(card, "input", name="re"), "change", pattern)
    assert card.phase == "live" and "SyntaxError" not in words(card) and words(card).count("1.2") >= 2


def test_the_regex_tester_outlasts_a_runaway_pattern():
    card = example("regex-tester")
    card.set("sample", "a" * 50 + "b")
    card.set("re", "(a+)+$")
    assert "limit of 1 s" in words(card) and find(card, "input", name="re").props["text"] == "(a+)+$"
    card.set("re", "(a+)b")
    assert [len(row["cells"][2]) for row in find(card, "table").props["rows"]] == [50]


def test_tic_tac_toe_is_won_by_a_fork():
    card = example("tic-tac-toe")
    assert find(card, "el").props["layout"] == {"display": "grid", "columns": 3}
    for cell in (0, 8, 6, 7):
        assert "Your move" in words(card)
        send(card, find(card, "el").children[cell], "press")
    assert "".join(card.state["board"]) == "X·OOO·XXX" and "You win" in words(card)
    press(card, "New game")
    assert set(card.state["board"]) == {"·"}


def test_snake_eats_grows_and_bites_itself():
    card = example("snake")
    assert card.interval is None
    key(card, "right")
    for _ in range(4):
        assert len(tick(card).patches) == 2
    tick(card)
    assert "Score 1" in words(card)
    cells = find(card, "el", **{"class": "field"}).children
    assert [n for n, cell in enumerate(cells) if cell.props["layout"]["background"] == "success"] == [
        *range(107, 111)
    ]
    key(card, "space")
    assert card.interval is None and "Paused" in words(card)
    while len(card.state["body"]) < 5:
        head, food = card.state["body"][0], card.state["food"]
        key(card, "down" if head % 20 == food % 20 else "right"), tick(card)
    for turn in ("right", "down", "left", "up"):
        key(card, turn), tick(card)
    assert "Game over" in words(card) and card.interval is None


def test_snake_can_be_played_without_colour():
    tree = example("snake").tree()
    assert "· ██████· · · · ╳╳· " in ansi_text(tree, 60, Theme(colors=0))
    assert ". # # # . . . . o ." in " ".join(plain_text(tree, 80).split())
