"""Hand-built nodes of every kind, with any text in their text props."""

from cuecard.nodes import ROOT, Node, Update, node


def with_ids(tree, id=ROOT):
    children = [with_ids(child, f"{id}/{child.key or index}") for index, child in enumerate(tree.children)]
    return Node(tree.kind, tree.props, children, id=id)


def card_of(*children, **props):
    return with_ids(node("root", [node("col", children, gap="auto")], **{"phase": "live", **props}))


def specimens(t=str):
    """Groups of nodes by name. `t` is given each text, and may put another in its place."""
    return {"layout": _layout(t), "content": _content(t), "meters": _meters(t), "charts": _charts(t)} | {
        "controls": _controls(t),
        "paged": _paged(t),
    }


def _layout(t):
    def text(words):
        return node("text", text=t(words))

    cells = [node("el", tag="button", text=t(mark), pressable=True, **{"class": t("cell")}) for mark in "XOX"]
    rows = [
        node("item", label=t("api"), value=t("3 replicas"), pressable=True),
        node(
            "item", label=t("worker"), detail=t("eu-west"), value=t("8 replicas"), pressable=True, sent=True
        ),
        node("item", label=t("cron"), icon=t("clock"), hint=[t("⌘K")]),
    ]
    return [
        node("section", [text("Under a heading.")], head=t("Section"), description=t("With a description")),
        node("section", head=t("Folded section"), collapsible=True, collapsed=True),
        node(
            "grid",
            [
                node("card", [text("A box.")], head=t("Build"), status="running", meta=t("2 min")),
                node("card", [text("A chosen one.")], head=t("Deploy"), status="done", selected=True),
                node(
                    "card",
                    [text("It folds.")],
                    head=t("Test"),
                    status="error",
                    tone="error",
                    collapsible=True,
                ),
            ],
            min=24,
        ),
        node("card", rows, dense=True),
        node("rule", label=t("or")),
        node("item", label=t("Database"), dot=True, tone="success", value=t("Healthy")),
        node("item", label=t("Queue"), dot=True, tone="warning", value=t("Backing up")),
        node(
            "row", [text("Left"), node("spacer", size="lg"), text("Right")], justify="between", title=t("Tip")
        ),
        node("el", cells, tag="div", attrs={"data-x": t("y")}, aria=t("Board"), role=t("board")),
        node("skeleton"),
        node("box", [text("Child")], component=t("Widget"), **{"." + t("size"): [1, t("two")]}),
    ]


def _content(t):
    markdown = (
        "## Release notes\n\nShips **today**, with `--fast` and a [guide](https://example.com/guide).\n\n"
        "- [x] Parser\n- [ ] Docs\n\n> Measure first.\n\n"
        "| Part | ms |\n|---|--:|\n| lex | 4 |\n| parse | 11 |\n\n"
        '```python\nprint("hello")\n```'
    )
    program = 'def greet(name: str) -> str:\n    # Say hello.\n    return f"Hello, {name}!" * 2\n'
    spans = [
        {"t": t("Plain, ")},
        *(
            {"t": t(f"{style} "), "s": style}
            for style in ("strong", "muted", "success", "error", "code", "mark")
        ),
        {"t": t("a link"), "href": t("https://example.com/")},
    ]
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 60" width="200">'
        '<circle cx="30" cy="30" r="24" fill="#3d6fff"/><text x="70" y="35">A drawing</text></svg>'
    )
    steps = [
        {"title": t(state.title()), "detail": t("What it takes"), "state": state}
        for state in ("done", "current", "failed", "pending", "dropped")
    ]
    return [
        node("text", spans=spans),
        node("text", text=t("src/a/very/long/path/" * 8 + "end.py"), truncate="start"),
        node("md", text=t(markdown)),
        node("code", text=t(program), path=t("greet.py"), numbers=True, start=9, marks=[{"line": 11}]),
        node("ansi", text=t("\x1b[32mPASS\x1b[0m 12 tests, \x1b[1;31m1 failed\x1b[0m")),
        node("math", text=t(r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}"), display=True),
        node("image", svg=t(picture), alt=t("A circle"), caption=t("A figure")),
        node("image", data=t("?"), mime=t("image/png"), alt=t("A picture that is missing")),
        *(
            node("notice", head=t(tone.title()), text=t("Something to know."), tone=tone)
            for tone in ("info", "success", "warning", "error")
        ),
        node(
            "row",
            [
                node("badge", text=t("beta"), tone="accent"),
                node("badge", text=t("plain")),
                node("kbd", keys=[t("Ctrl"), t("K")]),
                node("icon", name=t("check"), tone="success"),
            ],
        ),
        node("kv", items=[{"k": t("Region"), "v": t("eu-west-1")}, {"k": t("Image"), "v": t("api:4.2")}]),
        node("steps", label=t("Plan"), items=steps),
    ]


def _meters(t):
    parts = [{"value": 0.4, "label": t("Code")}, {"value": 0.25, "label": t("Tests")}]
    return [
        node(
            "grid",
            [
                node("stat", label=t("Requests"), value=t("1.2M"), delta=4.2, trend=[3, 4, 3, 6, 5, 8]),
                node("stat", label=t("Latency"), value=t("212 ms"), delta=9, inverse=True, detail=t("p99")),
                node("stat", label=t("Errors"), value=t("3")),
            ],
            min=18,
        ),
        node("progress", label=t("Build"), value=0.62),
        node("progress", label=t("Waiting"), detail=t("for a runner")),
        node("meter", label=t("Disk"), value=0.9, tone="error", marks=[{"at": 0.8, "title": t("Limit")}]),
        node("meter", label=t("Context"), parts=parts),
        node("meter", label=t("Risk"), value=0.3, style="gauge", detail=t("Low")),
        node("meter", label=t("Coverage"), value=0.7, style="blocks", steps=10, tone="success"),
        node("meter", label=t("Quota"), value=0.45, style="ring"),
        node(
            "row",
            [
                node("spinner", label=t("Indexing")),
                node("shimmer", text=t("Thinking")),
                node("elapsed", age=0, stopped=83_000),
                node("rate", value=1234, unit=t("tok/s")),
                node("effort", level="high"),
            ],
            gap="lg",
            wrap=True,
        ),
    ]


def _charts(t):
    months = [t(month) for month in ("Jan", "Feb", "Mar", "Apr", "May", "Jun")]
    shares = [("TypeScript", 48), ("Python", 31), ("Rust", 14), ("Shell", 7)]
    items = [{"label": t(label), "value": value} for label, value in shares]

    def chart(kind, *values, **props):
        names = ("Web", "Mobile")
        series = [
            node("series", name=t(name), values=each) for name, each in zip(names, values, strict=False)
        ]
        return node("chart", series, kind=kind, **props)

    web, mobile = [12, 19, 14, 25, 22, 30], [8, 11, None, 14, 18, 21]
    points = [{"label": t(f"job {n}"), "x": n * 7 % 23, "y": n * n * 10} for n in range(1, 12)]
    days = [
        {"label": t(f"Day {n}"), "tone": {9: "error", 20: "warning"}.get(n, "success")} for n in range(30)
    ]
    edges = [["lex", "parse"], ["parse", "check", "tree"], ["parse", "lex", "more"], ["check", "draw"]]
    edges += [["parse", "draw", "preview"], ["draw", "draw", "patch"]]
    return [
        chart("bar", web, mobile, labels=months, summary=t("Visits by month")),
        chart("bar", web, mobile, labels=months, stacked=True, size="sm"),
        chart(
            "line", web, mobile, labels=months, format="duration", marks=[{"value": 20, "title": t("Budget")}]
        ),
        chart("area", web, [8, 11, 9, 14, 18, 21], labels=months, stacked=True),
        chart("combo", web, [2.1, 2.4, 2.2, 3.1, 3.4, 3.9], labels=months, format2="percent"),
        chart("projection", web[:4], [None, None, None, None, 29, 36], labels=months, format="currency"),
        chart("spark", web),
        chart("histogram", [*web, *mobile], format="duration"),
        chart("radar", web, [20, 11, 24, 14, 18, 11], labels=months),
        chart("donut", items=items, center=t("100 files")),
        chart("share", items=items),
        chart("ranking", items=[*items, {"label": t("Other"), "value": 2, "display": t("a few")}]),
        chart("strip", items=days, start=t("30 days ago"), end=t("Today")),
        chart("scatter", items=points, xLabel=t("Files"), yLabel=t("Time"), format2="duration"),
        chart("heatmap", rows=[t("Web"), t("Mobile")], labels=months, cells=[web, mobile]),
        node("mermaid", source=f'flowchart LR\n  a["{t("Parse")}"] --> b'),
        node("flow", edges=[[t(word) for word in edge] for edge in edges]),
    ]


def _controls(t):
    options = [t("SQLite"), t("Redis") + " ", t("Postgres") + "  "]
    buttons = [
        *(
            node("button", text=t(variant.title()), variant=variant, pressable=True)
            for variant in ("primary", "default", "quiet", "danger", "link")
        ),
        node("button", text=t("Disabled"), disabled=True, pressable=True),
        node("button", text=t("Apply"), variant="primary", sent=True, pressable=True),
    ]
    tabs = [{"id": t(name) + str(index), "label": t(name)} for index, name in enumerate(("Parts", "Gears"))]
    return [
        node("tabs", items=tabs, active=tabs[0]["id"]),
        node("input", name="a", label=t("Name"), placeholder=t("A short name"), hint=t("Shown to everyone")),
        node("input", name="b", label=t("Monthly"), numeric=True, text=t("5x"), error=t("Not a number")),
        node("input", name="c", label=t("Notes"), multiline=True, text=t("One\nTwo"), display=t("2 lines")),
        node("checkbox", name="d", label=t("Run tests"), checked=True),
        node("checkbox", name="e", label=t("Notify"), variant="switch", checked=True, hint=t("By mail")),
        *(
            node("select", name=variant, label=t("Store"), options=options, value=options[1], variant=variant)
            for variant in ("menu", "radio", "segmented")
        ),
        node("slider", name="f", label=t("Factor"), min=1, max=4, step=0.5, value=2, display=t("2×")),
        node(
            "list",
            [node("item", key=name, label=t(name), detail=t("branch")) for name in ("main", "next")],
            key="list",
            selected="card/0/list/main",
            focusable=True,
        ),
        node("list", empty=t("Nothing here")),
        node("row", buttons, role="actions", wrap=True),
    ]


def _paged(t):
    paged = {"focusable": True, "hints": [["/", t("filter")], ["space", t("tick")], [t("↑↓"), t("move")]]}
    columns = [{"head": t("Test")}, {"head": t("Message")}, {"head": t("Time"), "align": "end"}]
    rows = [
        {"id": t("g"), "cells": [t("parser (2)")], "fold": "open", "tick": "some"},
        {"id": "a", "cells": [t("test_lex"), t("assert 1 == 2"), t("12 ms")], "tick": "on", "depth": 1},
        {"id": "b", "cells": [t("test_call"), t("KeyError: name"), t("1.2 s")], "tick": "off", "depth": 1},
    ]
    verdicts = [["y", t("Accept")], ["n", t("Reject")]]
    lines = [
        {"type": "file", "text": t("retry.py"), "detail": t("+2 −1")},
        {
            "type": "hunk",
            "text": t("@@ -8,3 +8,4 @@"),
            "verdict": "accepted",
            "keys": verdicts,
            "current": True,
        },
        {"type": "line", "text": t("def wait(attempt):"), "old": 8, "new": 8},
        {"type": "del", "text": t("    delay = 100 * attempt"), "old": 9, "words": [[16, 17]]},
        {"type": "add", "text": t("    delay = 100 * 2 ** attempt"), "new": 9, "words": [[16, 22]]},
        {"type": "add", "text": t("    delay = min(delay, LIMIT)  # Never past it."), "new": 10},
        {"type": "comment", "text": t("Add jitter here.")},
        {"type": "line", "text": t("    sleep(delay)"), "old": 10, "new": 11},
        {"type": "note", "text": t("No newline at end of file")},
    ]
    lines = [{"id": t(str(index)) + str(index), "lang": t("py"), **line} for index, line in enumerate(lines)]
    order = {"column": 2, "order": "asc"}
    table = {"head": True, "cols": columns, "rows": rows, "sort": order, "sortable": True, "cursor": "a"}
    return [
        node("table", label=t("Failures"), offset=0, total=40, column=0, **table, **paged),
        node("table", head=True, cols=columns, rows=[], empty=t("No rows"), status=t("0 of 40")),
        node("listing", rows=lines, total=len(lines), cursor=lines[2]["id"], mode="auto", **paged),
    ]


class Still:
    """A card that shows a tree and answers nothing."""

    interval = None

    def __init__(self, root):
        self.root = root
        self.events = []

    def tree(self):
        return self.root

    def handle(self, event):
        self.events.append(event)
        return Update([], [])

    def rows(self, id, start, count):
        return None

    def preview(self, id):
        return []
