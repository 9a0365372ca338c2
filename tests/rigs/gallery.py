"""Hand-built trees with every kind of node, for the renderers' tests."""

import math

from cuecard.nodes import ROOT, Node, Tree, node
from cuecard.render.terminal import Painter, Theme, ViewState

BIKE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">'
    '<g fill="none" stroke="#3b82f6" stroke-width="3"><circle cx="45" cy="62" r="28"/>'
    '<circle cx="155" cy="62" r="28"/><path stroke="#e0505f" '
    'd="M45 62L80 25H140L95 62ZM80 25L95 62M140 25L155 62"/></g>'
    '<text x="80" y="15" text-anchor="middle" font-size="8">Saddle</text>'
    '<g transform="translate(100 0)">'
    '<text x="0" y="85" text-anchor="middle" font-size="8">Crank</text></g></svg>'
)
MARKDOWN = """# Plan
Some **bold**, *slanted*, ~~gone~~ and `code` with a [link](https://example.com/a) and <b>tags</b>.

- one
- [x] two, which is long enough that it has to wrap when the card is narrow
  1. nested

> quoted 日本語

```python
def f(x):
    return "y"  # why
```

| name | ms |
|---|--:|
| lex | 12 |
"""
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
PARTS = [{"label": "Code", "value": 62}, {"label": "Tests", "value": 28}, {"label": "文档", "value": 10}]


def identified(tree, id=ROOT):
    """The tree with an id on each node: its key, or else its position."""
    children = [identified(child, child.key or f"{id}.{at}") for at, child in enumerate(tree.children)]
    return Node(tree.kind, tree.props, children, id=id)


def card(*children, **props):
    return identified(node("root", children, **{"phase": "live", **props}))


def series(name, values):
    return node("series", name=name, values=values)


def chart(kind, *children, **props):
    return node("chart", children, kind=kind, **props)


def button(text, key=None, **props):
    return node("button", key=key, text=text, pressable=True, **props)


def tile(text="", **layout):
    return node("el", tag="div", text=text, pressable=True, layout=layout)


def rows(*cells):
    return [{"id": f"r{at}", "cells": list(row)} for at, row in enumerate(cells)]


TWO = (series("Was", [120, 180, 90, 240, 200, 150]), series("Now", [80, 140, None, 160, 110, 60]))
SAMPLES = {
    "text": node(
        "text", text="A paragraph with 日本語のテキスト and 👩‍👩‍👧 emoji ❤️ that wraps when it is narrow."
    ),
    "spans": node(
        "text", spans=[{"t": "bold ", "s": "strong"}, {"t": "site", "href": "https://example.com"}]
    ),
    "md": node("md", text=MARKDOWN),
    "code": node(
        "code", text="import os\n\nprint(os.name, 42)\n", path="a.py", numbers=True, marks=[{"line": 3}]
    ),
    "ansi": node("ansi", text="\x1b[31mred\x1b[0m plain \x1b[1;42mfilled"),
    "math": node("math", text=r"x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}", display=True),
    "image": node("image", svg=BIKE, alt="Side view", caption="A bicycle"),
    "notice": node(
        "notice", head="Disk nearly full", text="Free some room before the build.", tone="warning"
    ),
    "row": node(
        "row",
        [
            node("badge", text="passed", tone="success"),
            node("kbd", keys=["ctrl", "c"]),
            node("icon", name="check"),
            node("spinner", label="Working"),
            node("elapsed", age=65_000),
            node("rate", value=42.5, unit="tok/s"),
            node("effort", level="high"),
            node("shimmer", text="Thinking"),
        ],
    ),
    "rule": node("col", [node("rule", label="More"), node("spacer", size="md"), node("skeleton")]),
    "grid": node(
        "grid",
        [
            node("stat", label="Requests", value="12,400", delta=4.2, trend=[1, 3, 2, 5, 4, 7, 9]),
            node("stat", label="Errors", value="31", delta=12, inverse=True, detail="last hour"),
            node("stat", label="p99", value="840 ms"),
        ],
        min=16,
    ),
    "card": node(
        "card",
        [
            node("item", label="api", value="healthy", dot=True, tone="success"),
            node("item", label="worker", detail="eu-west", value="down", dot=True, tone="error"),
            node("item", key="item", label="Open the logs", pressable=True),
        ],
        head="Services",
        meta="3",
        status="done",
        dense=True,
    ),
    "section": node(
        "section",
        [node("kv", items=[{"k": "Branch", "v": "main"}, {"k": "Commit", "v": "76a9e3c"}])],
        key="section",
        head="Build",
        description="What was built",
        collapsible=True,
    ),
    "list": node(
        "list",
        [node("item", key="one", label="One"), node("item", label="Two")],
        key="list",
        selected="one",
        focusable=True,
    ),
    "steps": node(
        "steps",
        items=[
            {"title": "Read", "state": "done"},
            {"title": "Patch", "detail": "two files", "state": "current"},
            {"title": "Test"},
        ],
    ),
    "meters": node(
        "col",
        [
            node("progress", label="Build", value=0.375),
            node("meter", label="Memory", value=0.9, tone="error", marks=[{"at": 0.8, "title": "limit"}]),
            node("meter", label="Risk", value=0.3, style="gauge"),
            node("meter", label="Trust", value=0.6, style="blocks"),
            node("meter", label="Ring", value=0.5, style="ring"),
            node(
                "meter",
                label="Disk",
                parts=[{"value": 0.4, "label": "apps"}, {"value": 0.2, "label": "logs"}],
            ),
        ],
    ),
    "form": node(
        "col",
        [
            node(
                "tabs",
                key="tabs",
                items=[{"id": "a", "label": "Parts"}, {"id": "b", "label": "Gears"}],
                active="a",
            ),
            node("input", key="input", label="Name", placeholder="Your name"),
            node("input", label="Monthly", text="500", numeric=True, display="$500.00"),
            node("slider", key="slider", label="Interest", min=0, max=12, step=0.5, value=5, display="5%"),
            node("select", key="menu", label="Region", options=["eu", "us"], value="eu"),
            node(
                "select",
                key="segmented",
                label="Size",
                options=["S", "M", "L"],
                value="M",
                variant="segmented",
            ),
            node(
                "checkbox", key="checkbox", label="Notify me", checked=True, variant="switch", hint="By mail"
            ),
            node(
                "select",
                key="radio",
                label="Store?",
                options=["SQLite", "Redis"],
                value="Redis",
                variant="radio",
            ),
            node("input", key="area", label="Notes", text="one\ntwo", multiline=True),
            node(
                "row",
                [
                    button("Apply", "button", variant="primary"),
                    button("Reset"),
                    button("Skip", variant="quiet"),
                    button("Delete", variant="danger"),
                    button("Later", disabled=True),
                    button("Docs", variant="link"),
                ],
                role="actions",
                wrap=True,
            ),
        ],
        gap="auto",
    ),
    "table": node(
        "table",
        key="table",
        head=True,
        cols=[{"head": "Test"}, {"head": "Message"}, {"head": "Time", "align": "end"}],
        rows=[
            {"id": "g", "cells": ["parser"], "fold": "open", "tick": "some"},
            {
                "id": "a",
                "cells": ["test_lex", "expected a name but found the end of the text", "1.2 s"],
                "tick": "on",
                "depth": 1,
            },
            {
                "id": "b",
                "cells": ["test_日本語", "timed out", "900 ms"],
                "tick": "off",
                "depth": 1,
                "tone": "error",
            },
        ],
        cursor="a",
        column=1,
        sort={"column": 2, "order": "desc"},
        sortable=True,
        focusable=True,
        status="1 ticked",
    ),
    "listing": node(
        "listing",
        key="listing",
        rows=[
            {"id": "f", "type": "file", "text": "src/a.py", "detail": "+1 −1"},
            {
                "id": "h",
                "type": "hunk",
                "text": "@@ -1,2 +1,2 @@",
                "verdict": "accepted",
                "current": True,
                "keys": [["y", "accept"], ["n", "reject"]],
            },
            {
                "id": "1",
                "type": "line",
                "text": "def wait(n):",
                "old": 1,
                "new": 1,
                "lang": "python",
                "current": True,
            },
            {
                "id": "2",
                "type": "del",
                "text": "\treturn 100 * n",
                "old": 2,
                "words": [[8, 11]],
                "lang": "python",
                "current": True,
            },
            {
                "id": "3",
                "type": "add",
                "text": "\treturn 250 * n",
                "new": 2,
                "words": [[8, 11]],
                "lang": "python",
                "current": True,
            },
            {"id": "c", "type": "comment", "text": "Why so long?"},
            {"id": "n", "type": "note", "text": "No newline at the end"},
        ],
        cursor="h",
        focusable=True,
    ),
    "board": node(
        "el",
        [tile(mark) for mark in ("X", "", "O", "", "X", "", "", "O", "")],
        tag="div",
        layout={"display": "grid", "columns": 3},
    ),
    "pixels": node(
        "el",
        [
            node("el", tag="div", layout={"background": "#22aa55" if at % 7 == 0 else "#222831"})
            for at in range(48)
        ],
        tag="div",
        layout={"display": "grid", "columns": 12},
    ),
    "html": node(
        "el",
        [
            node("el", tag="h2", text="Score"),
            node(
                "el",
                [node("el", tag="span", text="You have "), node("el", tag="b", text="3 points")],
                tag="p",
            ),
            node("el", [node("el", tag="li", text="first"), node("el", tag="li", text="second")], tag="ol"),
        ],
        tag="div",
    ),
    "box": node(
        "box",
        [node("text", text="inside")],
        component="Panel",
        **{".title": "Sales", ".rows": [{"q": "Q1", "n": 3.0}, None]},
    ),
    "mermaid": node("mermaid", source="flowchart LR\n  lex --> parse"),
    "flow": node(
        "flow",
        edges=[
            ["lex", "parse"],
            ["parse", "lex", "more"],
            ["parse", "check", "ok"],
            ["parse", "report"],
            ["check", "draw"],
            ["lex", "draw"],
            ["draw", "draw", "again"],
        ],
    ),
    "bar": chart("bar", *TWO, labels=MONTHS, format="duration"),
    "negative": chart(
        "bar", series("Change", [4, -2, 7, -5, 1, 3]), labels=MONTHS, marks=[{"value": 5, "title": "goal"}]
    ),
    "stacked": chart("bar", *TWO, labels=MONTHS, stacked=True),
    "line": chart("line", *TWO, labels=MONTHS),
    "dense": chart(
        "line",
        series("Load", [math.sin(at / 200) * at for at in range(3000)]),
        labels=[str(at) for at in range(3000)],
    ),
    "area": chart("area", *TWO, labels=MONTHS, stacked=True),
    "spark": chart("spark", series("Load", [1, 3, 2, None, 5, 8, 4])),
    "radar": chart(
        "radar",
        series("A", [4, 5, 3, 4, 2]),
        series("B", [2, 3, 5, 2, 5]),
        labels=["Speed", "Cost", "Safety", "Ease", "Reach"],
    ),
    "combo": chart(
        "combo",
        series("Sales", [12e3, 18e3, 15e3, 24e3]),
        series("Margin", [12, 15, 11, 22]),
        labels=MONTHS[:4],
        format="USD",
        format2="percent",
    ),
    "projection": chart(
        "projection",
        series("Actual", [1, 2, 4]),
        series("Projected", [None, None, 4, 5, 7, 9]),
        labels=MONTHS,
        marks=[{"value": 8, "title": "Target"}],
    ),
    "donut": chart("donut", items=PARTS, center="100"),
    "share": chart("share", items=PARTS),
    "ranking": chart("ranking", items=[*PARTS, {"label": "Lost", "value": -8}]),
    "strip": chart(
        "strip",
        items=[{"label": f"day {at}", "tone": "error" if at == 9 else "success"} for at in range(30)],
        start="30 days ago",
        end="today",
    ),
    "scatter": chart(
        "scatter",
        items=[{"label": name, "x": at * 3, "y": at * at} for at, name in enumerate(MONTHS)],
        xLabel="Size",
        yLabel="Time",
    ),
    "heatmap": chart(
        "heatmap", rows=["Mon", "Tue"], labels=MONTHS, cells=[[1, 5, 9, 3, None, 2], [8, 2, 4, 12, 6, 0]]
    ),
}


def lines_of(tree, width, theme=None):
    painter = Painter(Tree(tree), theme)
    return painter.draw(painter.tree.root, width).rows()


def drawn(*children, width=60, theme=None, phase="live", **state):
    """The block of a card with these children. Without a theme it has no colour."""
    painter = Painter(Tree(card(*children, phase=phase)), theme or Theme(colors=0))
    return painter.draw(painter.tree.root, width, ViewState(**state))


def texts(*children, **options):
    return [line.text.rstrip() for line in drawn(*children, **options).rows()]
