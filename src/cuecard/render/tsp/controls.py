"""Buttons and fields. Tern gives focus only to text, so keys for the rest are the controller's."""

from __future__ import annotations

from cuecard.nodes.text import clean
from cuecard.render.readings import level, option_description, option_digit, sent_text, slider_text
from cuecard.render.tsp import parts
from cuecard.render.tsp.hello import Wire
from cuecard.render.tsp.parts import Job, el, on_click, optional, part, safe, text
from cuecard.render.tsp.wire import units


def button(job: Job) -> Wire:
    props = job.props
    label = f"{props.get('text', '')} {sent_text(props)}".rstrip()
    control = parts.button(job.hello, label, props.get("variant"), disabled=not props.get("pressable"))
    if props.get("media") and job.has("media"):
        return part("col", [part("media", path=safe(props["media"])), control], gap="xs")
    return control


def tabs(job: Job) -> Wire:
    return part("tabs", items=safe(job.props.get("items", [])), active=safe(job.props.get("active")))


def _field(job: Job, control: Wire, labelled: bool = True) -> Wire:
    props = job.props
    label = optional(props.get("label"), "strong", part="label") if labelled else None
    below = optional(props.get("error"), "error", part="below") or optional(
        props.get("hint"), "muted", part="below"
    )
    return part("col", [label, control, below], gap="xs")


def text_field(job: Job) -> Wire:
    props = job.props
    content, cursor = props.get("text", ""), None
    if job.focused:
        editor = job.controller.editor(job.branch)
        content, cursor = editor.text, units(editor.text[: editor.caret])
    field = part(
        "editor" if props.get("multiline") else "input",
        part="field",
        text=clean(content),
        cursor=cursor,
        placeholder=safe(props.get("placeholder")),
        sendable=props.get("submits"),
        readonly=props.get("disabled"),
        suffix=safe(props["display"]) if props.get("display", content) != content else None,
    )
    return _field(job, field)


def checkbox(job: Job) -> Wire:
    props = job.props
    label, on, off = clean(props.get("label", "")), bool(props.get("checked")), props.get("disabled")
    if props.get("variant") == "switch" and job.has("switch"):
        return _field(job, part("switch", on=on, label=label, disabled=off), labelled=False)
    box = part("el", tag="input", type="checkbox", checked=on, disabled=off)
    return _field(job, el("label", "option", [box, el("span", "", text=label)]), labelled=False)


def select(job: Job) -> Wire:
    """Options travel as their indexes, since cleaning may have made two of them alike."""
    props, controller = job.props, job.controller
    options, variant = props.get("options", []), props.get("variant", "menu")
    chosen = str(options.index(props["value"])) if props.get("value") in options else None
    if variant == "segmented":
        items = [
            {"id": str(at), "label": clean(option_digit(props, at) + option)}
            for at, option in enumerate(options)
        ]
        return _field(job, part("tabs", items=items, active=chosen, variant="segmented"))
    if variant == "menu" and job.has("select") and not controller.is_open(job.branch):
        listed = [{"value": str(at), "label": clean(option)} for at, option in enumerate(options)]
        return _field(job, part("select", options=listed, value=chosen, disabled=props.get("disabled")))
    highlight = controller.highlight(job.branch) if job.focused else None
    rows = []
    for at, option in enumerate(options):
        own = {"name": job.branch.id, "value": str(at), "checked": str(at) == chosen}
        radio = part("el", tag="input", type="radio", disabled=props.get("disabled"), **own)
        label = el("span", "", text=clean(option_digit(props, at) + option))
        about = optional(option_description(props, at), "muted")
        rows.append(
            el("label", "option" + " current" * (at == highlight), [radio, label, *filter(None, [about])])
        )
    return _field(job, part("col", rows))


def slider(job: Job) -> Wire:
    props = job.props
    low, high = props.get("min", 0), props.get("max", 100)
    value = props.get("value", low)
    reading = text(job.controller.digits(job.branch) or slider_text(props), "num", part="reading")
    if job.has("slider"):
        scale = safe({"value": value, "min": low, "max": high, "step": props.get("step", 1)})
        cells = [part("slider", grow=1, disabled=props.get("disabled"), **scale)]
    else:
        track = part("meter", value=level((value - low) / (high - low) if high > low else 0), size="md")
        less, more = (
            parts.button(job.hello, sign, None, small=True, actions=on_click(("step", key)))
            for sign, key in (("−", "left"), ("+", "right"))
        )
        cells = [less, part("col", [track], grow=1), more]
    return _field(job, part("row", [*cells, reading], gap="sm", part="track"))
