"""For any patches, in any frames, the page ends as a fresh drawing would be."""

import random

import pytest
from rigs.specimens import Still, card_of, specimens, with_ids

from cuecard.hosts.web.assets import page_script
from cuecard.nodes import ROOT, Append, Insert, Move, Node, Remove, Replace, SetProps, Tree, node
from cuecard.nodes.kinds import KINDS
from cuecard.render.html import HtmlViewer, mirror
from cuecard.render.html.dispatch import draw

COMPARE = """(rounds) => {
  const outline = (element) => {
    if (element.nodeType !== 1) return JSON.stringify(element.data);
    element.normalize();
    const attributes = [...element.attributes].map(({ name, value }) => `${name}=${value}`).sort();
    const held = element.matches("input,select,textarea") ? [element.value, element.checked] : "";
    return `<${element.localName} ${attributes} ${held}>\\n${[...element.childNodes].map(outline)}</>`;
  };
  const mount = () => {
    const root = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
    return [root, mountCards(root, () => {})];
  };
  const [patched, view] = mount();
  const [fresh, freshView] = mount();
  for (const [frame, whole] of rounds) {
    if (frame) view.receive(frame);
    freshView.receive(whole);
    const pair = [outline(patched.firstChild), outline(fresh.firstChild)];
    if (pair[0] !== pair[1]) return pair;
  }
  return ["", ""];
}"""
POOL = [each for group in specimens().values() for each in group]
POOL += [
    node("el", [node("el", tag=inner, text="x")], tag=outer) for outer, inner in [("p", "div"), ("tr", "td")]
]
POOL += [
    node("el", [node("el", [node("el", tag="td", text="x")], tag="tr")], tag="table"),
    node("el", tag="hr"),
]
ALIKE = [each for top in POOL for each in top.walk()]


def random_patch(tree, chance):
    target = chance.choice(list(tree.by_id.values()))
    fresh = with_ids(chance.choice(POOL), f"n{chance.random()}")
    action = chance.randrange(8)
    if target.parent is None or action == 0:
        if KINDS[target.kind].container and target.kind != "chart":
            return Insert(target.id, chance.choice([None, *(child.id for child in target.children)]), fresh)
    elif action == 1:
        return Remove(target.id)
    elif action == 5:
        copy = target.to_node()
        children = chance.sample(copy.children, chance.randint(0, len(copy.children)))
        return Replace(target.id, Node(copy.kind, copy.props, children, id=copy.id))
    elif action == 2:
        return Replace(target.id, with_ids(fresh, target.id) if not target.children else fresh)
    elif action == 3:
        return Move(
            target.id, chance.choice([None, *(s.id for s in target.parent.children if s is not target)])
        )
    elif action == 4 and (
        grown := [name for name in ("text", "items", "rows", "values") if name in target.props]
    ):
        held = target.props[grown[0]]
        return Append(target.id, grown[0], held[: chance.randint(1, len(held) or 1)])
    other = chance.choice([each for each in ALIKE if each.kind == target.kind] or [target])
    dropped = {name: None for name in target.props if name != "phase" and chance.random() < 0.2}
    return SetProps(target.id, other.props | dropped)


def whole_frame(root):
    return HtmlViewer(Still(root)).frame()


@pytest.fixture
def compare(context):
    page = context.new_page()
    page.add_script_tag(content=page_script())

    def check(rounds):
        patched, fresh = page.evaluate(COMPARE, rounds)
        assert patched.split("\n") == fresh.split("\n")

    yield check
    page.close()


@pytest.mark.parametrize("seed", range(6))
def test_random_patches(compare, seed):
    chance = random.Random(seed)
    root = card_of(*chance.sample(POOL, 8))
    tree, session = Tree(root), HtmlViewer(Still(root))
    rounds = [(session.frame(), whole_frame(root))]
    for _ in range(30):
        for _ in range(chance.randint(1, 6)):
            patch = random_patch(tree, chance)
            tree.apply([patch])
            session.apply([patch])
        rounds.append((session.frame(), whole_frame(tree.root.to_node())))
    compare(rounds)


def test_a_node_that_changes_parent_and_a_list_that_changes_selection(compare):
    def tree(first, selected):
        moving, items = Node("text", {"text": "x"}, id="x"), [Node("item", {"label": n}, id=n) for n in "ab"]
        columns = [
            Node("col", {}, [moving] * (first == is_first), id=f"{is_first}") for is_first in (True, False)
        ]
        return Node("root", {}, [*columns, Node("list", {"selected": selected}, items, id="list")], id=ROOT)

    session = HtmlViewer(Still(tree(False, "a")))
    rounds = [(session.frame(), whole_frame(tree(False, "a")))]
    session.apply([Remove("x"), Insert("True", None, Node("text", {"text": "x"}, id="x"))])
    session.apply([SetProps("list", {"selected": "b"})])
    compare([*rounds, (session.frame(), whole_frame(tree(True, "b")))])


@pytest.mark.parametrize("kind", ["md", "code", "text"])
def test_text_that_arrives_in_pieces(compare, kind):
    text = (
        "# Title\n\nOne & <two>\r\nthree\n===\n\n- a\n\n- b\n  c\n\n1. x\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        '```py\nx = """\n\n"""\n```\n\n    code\n\n    more\n\n'
        "[late] link\n\nEnd.\n\nMore.\n\n[late]: https://example.com\n"
    )
    root = card_of(node(kind, text="", lang="py"), phase="preview")
    session = HtmlViewer(Still(root))
    rounds = [(session.frame(), whole_frame(root))]
    frames = []
    for end in range(3, len(text) + 3, 3):
        session.apply([Append("card/0/0", "text", text[end - 3 : end])])
        frames.append(session.frame())
        if kind != "code":
            rounds.append((frames.pop(), whole_frame(card_of(node(kind, text=text[:end]), phase="preview"))))
    session.apply([SetProps(ROOT, {"phase": "live"})])
    steps = [step for frame in (*frames, session.frame()) if frame for step in frame["steps"]]
    final = card_of(node(kind, text=text, lang="py"))
    compare([*rounds, ({"card": "", "n": 0, "steps": steps}, whole_frame(final))])


@pytest.mark.parametrize(
    ("kind", "piece"), [("text", "word "), ("md", "A paragraph.\n\n"), ("code", "x = 1\n")]
)
def test_a_frame_of_growing_text_does_not_grow(kind, piece):
    session = HtmlViewer(Still(card_of(node(kind, text=piece, lang="py"), phase="preview")))
    session.frame()
    sizes = []
    for _ in range(250):
        session.apply([Append("card/0/0", "text", piece)])
        sizes.append(len(str(session.frame())))
    assert max(sizes) <= sizes[0] + 8


def test_a_frame_draws_only_the_changed_node_and_those_above_it(monkeypatch):
    session = HtmlViewer(Still(card_of(*(node("skeleton") for _ in range(500)))))
    session.frame()
    drawn = []
    monkeypatch.setattr(mirror, "draw", lambda branch, pen: drawn.append(branch.id) or draw(branch, pen))
    session.apply([Replace("card/0/7", Node("text", {"text": "x"}, id="new")), Remove("card/0/9")])
    assert [step[0] for step in session.frame()["steps"]] == ["remove", "vacate", "occupy"]
    assert drawn == [ROOT, "card/0", "new"]


def test_a_block_that_must_be_sent_whole_is_sent_less_often_as_it_grows():
    session = HtmlViewer(Still(card_of(node("md", text=""), phase="preview")))
    session.frame()
    sent = 0
    for _ in range(250):
        session.apply([Append("card/0/0", "text", f"- {'word ' * 30}\n")])
        sent += len(str(session.frame()))
    assert sent < 250 * 4500
    session.apply([Append("card/0/0", "text", "- The end"), SetProps(ROOT, {"phase": "live"})])
    assert "The end" in str(session.frame())
