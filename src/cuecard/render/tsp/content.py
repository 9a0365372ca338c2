"""Layout, text and facts."""

from __future__ import annotations

import re
from functools import lru_cache

from cuecard.nodes import markdown as blocks
from cuecard.nodes.kinds import KINDS
from cuecard.nodes.phase import phase_of
from cuecard.nodes.sanitise.markup import element_attrs, element_class, element_tag
from cuecard.nodes.text import Span, clean
from cuecard.render.charts import number
from cuecard.render.readings import arguments_of, data_text, sent_text, value_text
from cuecard.render.symbols import TONE_MARKS
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import Job, el, heading, optional, part, safe, text, tone_of
from cuecard.render.tsp.pictures import diagram_part

# With these, Tern's own Markdown fetches pictures, opens files, or offers to run a shell command.
_REACHES_OUT = re.compile(
    r"!\[|\]\(|\]:|```|~~~|<\w[\w+.-]*:|\bfile:|\[\["
    # It makes links of bare paths and mail addresses too, which an entity could disguise.
    r"|[/\\@][^\s/\\@]*\.\w|\.\w+(?::\d|#L)|&#?\w+;",
    re.IGNORECASE,
)
_GITHUB_FORMS = re.compile(r"<br|\[!", re.IGNORECASE)
_TASK_MARKS = {None: "", True: "☑", False: "☐"}
_STEP_STATES = {"done": "done", "current": "active", "failed": "blocked", "dropped": "dropped"}
_LONGEST_ARGUMENT = 20_000
_MOST_ARRIVING = 3000


def same(job: Job) -> Wire:
    """A kind that Tern has under the same name, with the same props."""
    kind = job.branch.kind
    return part(kind, **{name: safe(job.props.get(name)) for name in KINDS[kind].props})


def ansi(job: Job) -> Wire:
    from cuecard.nodes.sanitise.ansi import safe_ansi

    return part("ansi", text=safe_ansi(job.props.get("text", "")))


def math(job: Job) -> Wire | None:
    """Tern sets a formula as Markdown between dollar signs, which one inside it would end."""
    return None if "$" in job.props.get("text", "") else same(job)


def stack(job: Job) -> Wire:
    props, kind = job.props, job.branch.kind
    gap = {"auto": "md"}.get(props.get("gap", ""), props.get("gap", "sm" if kind == "row" else None))
    layout = {name: props.get(name) for name in ("align", "justify", "wrap")}
    return part(kind, job.children(), gap=gap, **layout)


def grid(job: Job) -> Wire:
    least = {"w": f"{int(number(job.props.get('min')) or 20)}ch"}
    cells = [part("col", [child], part=child["id"], grow=1, basis=0, min=least) for child in job.children()]
    return part("row", cells, gap="lg", wrap=True, align="start")


def fold(job: Job) -> Wire:
    props, kind = job.props, job.branch.kind
    inside = [optional(props.get("description"), "muted", part="about"), *job.children()]
    names = (
        "collapsible",
        "collapsed",
        *(("status", "meta", "selected", "variant") if kind == "card" else ()),
    )
    body = part("col", inside, gap="xs" if props.get("dense") else "md")
    return part(kind, [body], head=heading(props.get("head")), **{n: safe(props.get(n)) for n in names})


def element(job: Job) -> Wire:
    props = job.props
    own = {
        "class": element_class(props.get("class", "")) or None,
        "text": clean(props.get("text", "")) or None,
    }
    tag = element_tag(props.get("tag"))
    attrs = safe(element_attrs(props.get("attrs", {}))) or None
    children = [] if tag == "hr" else [*job.children()]
    if (columns := props.get("layout", {}).get("columns")) and "styles" not in job.hello.features:
        # With no sheet to make it a grid, a board would be one tall column.
        cells = [part("el", [child], tag="td") for child in children]
        rows = [part("el", cells[at : at + columns], tag="tr") for at in range(0, len(cells), columns)]
        children = [part("el", rows, tag="table")]
    return part("el", children, tag=tag, attrs=attrs, **own)


def skeleton(job: Job) -> Wire:
    return part("skeleton", lines=1) if job.has("skeleton") else part("shimmer", text="…")


def box(job: Job) -> Wire:
    arguments = arguments_of(job.props)
    items = [{"k": clean(name), "v": clean(data_text(value, _LONGEST_ARGUMENT))} for name, value in arguments]
    inside = [part("kv", items=items) if items else None, *job.children()]
    return part("card", [part("col", inside, gap="sm")], head=heading(job.props.get("component")))


def paragraph(job: Job) -> Wire:
    props = job.props
    fit = {name: safe(props.get(name)) for name in ("wrap", "truncate", "lines")}
    return text(props.get("spans") or props.get("text"), **fit)


def markdown(job: Job) -> Wire:
    return markdown_of(job, job.props.get("text", ""))


def markdown_of(job: Job, written: str) -> Wire:
    source = blocks.prepared(written)
    if not _REACHES_OUT.search(source) and not _GITHUB_FORMS.search(source) and "mermaid" not in source:
        return part("md", text=source)
    end = len(source)
    if end > _MOST_ARRIVING and _arriving(job):
        # The rest shows as it is written, so that a frame costs the same however much has arrived.
        end = source.rfind("\n", 0, _MOST_ARRIVING) + 1
    return part("col", [*_blocks(job, _parsed(source[:end])), optional(source[end:], part="rest")], gap="md")


_parsed = lru_cache(maxsize=4)(blocks.parse_markdown)


def _arriving(job: Job) -> bool:
    return not phase_of(job.controller.tree.root.props).complete


def _blocks(job: Job, found: list[blocks.Part]) -> list[Wire]:
    return [node for block in found for node in _block(job, block)]


def _block(job: Job, block: blocks.Part) -> list[Wire]:
    # Nesting shows as a margin, and adds nothing to the depth of the tree.
    match block:
        case blocks.Paragraph(spans, level):
            node = text(spans, "title strong" if level else "")
        case blocks.Fence(source, "mermaid") if not _arriving(job):
            node = diagram_part(job, source) or part("code", text=source)
        case blocks.Fence(source, lang):
            node = part("code", text=source, lang=lang or None)
        case blocks.Quote(inside):
            return [_indented(node, "▎") for node in _blocks(job, inside)]
        case blocks.Items(items):
            return [
                _indented(node, "" if at else f"{item.label} {_TASK_MARKS[item.done]}".strip() or "•")
                for item in items
                for at, node in enumerate(_blocks(job, item.parts))
            ]
        case blocks.Grid(rows, aligns):
            node = el(
                "table", "table", [_cells("td" if y else "th", row, aligns) for y, row in enumerate(rows)]
            )
        case _:
            node = part("rule")
    return [node]


def _cells(tag: str, row: list[list[Span]], aligns: list[str]) -> Wire:
    return el("tr", "", [el(tag, align, [text(cell)]) for cell, align in zip(row, aligns, strict=False)])


def _indented(node: Wire, marker: str) -> Wire:
    rest = node["c"] if node["k"] == "row" else [node]
    return part("row", [text(marker, "muted", min={"w": "2ch"}), *rest], gap="sm", align="start")


def notice(job: Job) -> Wire:
    props = job.props
    mark = TONE_MARKS.get(props.get("tone", "info"), "")
    head = heading(f"{mark} {props['head']}".strip()) if props.get("head") else None
    return part("card", [optional(props.get("text"))], head=head, tone=tone_of(props) or "info")


def items(job: Job) -> Wire:
    children = job.children()
    ids = [child.id for child in job.branch.children if not child.props.get("hidden")]
    selected = dict(zip(ids, children, strict=False)).get(job.props.get("selected", ""))
    return part("list", children, selected=selected and selected["id"], empty=safe(job.props.get("empty")))


def item(job: Job) -> Wire:
    props, parent = job.props, job.branch.parent
    if parent is not None and parent.kind == "list":
        names = ("label", "detail", "value", "icon", "hint", "disabled")
        return part("item", **{name: safe(props.get(name)) for name in names})
    cells = [
        text("●", tone_of(props) or "muted") if props.get("dot") else None,
        part("icon", name=clean(props["icon"])) if props.get("icon") else None,
        text(props.get("label")),
        text(props.get("detail"), "muted", grow=1),
        optional(props.get("value")),
        part("kbd", keys=safe(props["hint"])) if props.get("hint") else None,
        text(sent_text(props) or "›", "muted") if props.get("pressable") else None,
    ]
    return part("row", cells, gap="sm", align="baseline")


def steps(job: Job) -> Wire:
    listed = [
        {
            "id": str(at),
            "text": step.get("title", ""),
            "status": _STEP_STATES.get(step.get("state"), "pending"),
        }
        | ({"note": step["detail"]} if step.get("detail") else {})
        for at, step in enumerate(job.props.get("items", []))
    ]
    return part(
        "checklist", phases=safe([{"id": "steps", "title": job.props.get("label", ""), "items": listed}])
    )


def stat(job: Job) -> Wire:
    props = job.props
    delta = number(props.get("delta"))
    tone = None if not delta else "success" if (delta > 0) != bool(props.get("inverse")) else "error"
    change = "" if delta is None else value_text(delta, "change")
    trend = [{"value": value} for value in map(number, props.get("trend", [])) if value is not None]
    spark = part("chart", kind="spark", size="sm", series=trend) if trend else None
    if job.has("stats"):
        sub = " ".join(filter(None, (change, props.get("detail"))))
        tile = {"label": props.get("label", ""), "value": props.get("value", ""), "sub": sub, "tone": tone}
        return part("col", [part("stats", items=[safe(tile)]), spark], gap="xs")
    below = [
        {"t": f"{change} " if change else "", "s": tone or "muted"},
        {"t": props.get("detail", ""), "s": "muted"},
    ]
    value = el("div", "figure", text=clean(props.get("value", "")))
    return part("col", [text(props.get("label"), "muted"), value, text(below), spark], gap="xs")
