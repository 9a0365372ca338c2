"""Buttons, fields, tabs and lists, as the browser's own controls."""

from __future__ import annotations

from cuecard.nodes import Branch, Props
from cuecard.nodes.formats import format_number
from cuecard.render.html.content import icon_markup, keys_markup
from cuecard.render.html.markup import (
    SLOT,
    Drawing,
    Pen,
    attr,
    click,
    data,
    escape,
    flag,
    link,
    opening,
    option,
    part,
    percent,
    rich,
)
from cuecard.render.input.keys import NOTE_KEYS
from cuecard.render.readings import option_description, option_digit, sent_text

# Tab passes it by, since a key does the same.
_ADD_NOTE = (
    f'<button class="cc-add-note" type="button" tabindex="-1"{click(("note", None))}>Add a note</button>'
)
_ARROWS = "up down left right home end enter"


def _sent(node: Branch) -> str:
    words = sent_text(node.props).removeprefix("✓ ").capitalize()
    return part("sent-mark", words)


def button(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    if pen.card.inert and "href" in props:
        address = link(props["href"], escape(props.get("text", "")))
        return Drawing(f'<span class="cc-link" data-cc-id="{pen.handle}">{address}</span>')
    label = part("label", escape(props.get("text", ""))) + _sent(node)
    return Drawing(
        opening(node, pen, "button", option("variant", props.get("variant"))) + label + "</button>"
    )


def _field(node: Branch, pen: Pen, label: str, control: str, classes: str = "", more: str = "") -> Drawing:
    props = node.props
    error = props.get("error")
    hint = escape(error or props.get("hint", ""))
    below = f'<p class="cc-hint{flag("error", error)}" id="h-{pen.handle}">{hint}</p>' if hint else ""
    return Drawing(
        opening(node, pen, "div", " cc-field" + classes, more) + label + control + below + "</div>"
    )


def _add_note(node: Branch) -> str:
    return _ADD_NOTE if node.props.get("notable") else ""


def _label(node: Branch, pen: Pen, value: str = "") -> str:
    text = escape(node.props.get("label", ""))
    label = f'<label class="cc-label" for="f-{pen.handle}">{text}</label>' if text else ""
    return part("caption", label + _add_note(node) + part("value", escape(value)), "div")


def _name(node: Branch) -> str:
    props = node.props
    return str(
        props.get("label") or props.get("aria") or props.get("placeholder") or props.get("name") or "Field"
    )


def _described(node: Branch, pen: Pen) -> str:
    return f' aria-describedby="h-{pen.handle}"' if node.props.get("hint") or node.props.get("error") else ""


def _control(node: Branch, pen: Pen) -> str:
    """The attributes that tie a control to its label and hint."""
    props = node.props
    name = "" if props.get("label") else attr("aria-label", _name(node))
    return f' id="f-{pen.handle}"{name}{_described(node, pen)}{attr("disabled", bool(props.get("disabled")))}'


def text_field(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    text = escape(props.get("text", ""))
    is_long = props.get("multiline")  # There the second key goes down a line.
    shared = (
        _control(node, pen)
        + attr("placeholder", props.get("placeholder"))
        + attr("data-cc-submits", bool(props.get("submits")))
        + attr("data-cc-chords", props.get("notable") and " ".join(NOTE_KEYS[: 1 if is_long else None]))
        + (' aria-invalid="true"' if props.get("error") else "")
    )
    if is_long:
        # The parser drops a first newline, so one is put there for it.
        control = f'<textarea class="cc-box" rows="3"{shared}>\n{text}</textarea>'
    else:
        mode = ' inputmode="decimal"' if props.get("numeric") else ""
        control = f'<input class="cc-box" type="text" autocomplete="off" value="{text}"{mode}{shared}>'
    if props.get("digit"):
        control += _digit(props["digit"])
    if props.get("submits") and props.get("escapable"):
        control += _answers(props)
    display = props.get("display", "")
    label = _label(node, pen, "" if display == props.get("text") else display)
    return _field(node, pen, label, control, flag("numeric", props.get("numeric")))


def _answers(prompt: Props) -> str:
    """What Enter and Esc do in a prompt, for the mouse."""
    keep, drop = ("Save", "discard") if prompt.get("discards") else ("Done", "cancel")
    buttons = (
        f'<button class="sf-button{variant}" type="button"{click((type, None))}>{label}</button>'
        for label, type, variant in ((keep, "send", " cc-variant-primary"), ("Cancel", drop, ""))
    )
    return part("answers", "".join(buttons), "div")


def checkbox(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    look = 'class="cc-switch" role="switch"' if props.get("variant") == "switch" else 'class="cc-tick"'
    checked = attr("checked", bool(props.get("checked")))
    control = f'<input {look} type="checkbox" data-cc-keys="enter"{checked}{_control(node, pen)}>'
    label = part("label", escape(props.get("label", "")))
    choice = f'<label class="cc-choice">{control}{label}</label>{_add_note(node)}'
    return _field(node, pen, "", choice, option("variant", props.get("variant")))


def select(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    options, value = props.get("options", []), props.get("value")
    variant = props.get("variant", "menu")
    # Where the options have no room for descriptions, the chosen one's stands below them.
    is_listed = variant == "radio" or value not in options
    about = "" if is_listed else part("hint", escape(option_description(props, options.index(value))), "p")
    if variant == "menu":
        blank = "" if value in options else '<option value="null" selected disabled>Choose…</option>'
        items = "".join(
            f"<option{data('value', each)}{attr('selected', each == value)}>{escape(each)}</option>"
            for each in options
        )
        menu = f'<select class="cc-box"{_control(node, pen)}>{blank}{items}</select>'
        return _field(node, pen, _label(node, pen), part("menu", menu, "div") + about)
    shared = f' type="radio" name="r-{pen.handle}"{attr("disabled", bool(props.get("disabled")))}'
    choices = "".join(
        f'<label class="cc-choice"{data("data-cc-hover", each) if props.get("previewed") else ""}>'
        f'<input class="cc-radio"{shared}{data("value", each)}'
        f"{attr('checked', each == value)}>{_option(props, at)}</label>"
        for at, each in enumerate(options)
    )
    return _field(
        node,
        pen,
        part("caption", part("label", escape(props.get("label", ""))) + _add_note(node), "div"),
        part("segments" if variant == "segmented" else "choices", choices, "div") + about,
        more=f' role="radiogroup" data-cc-keys="{_ARROWS}"'
        f"{attr('aria-label', _name(node))}{_described(node, pen)}",
    )


def _option(props: Props, at: int) -> str:
    about = option_description(props, at) if props.get("variant") == "radio" else ""
    words = f"<span>{escape(props['options'][at])}{part('about', escape(about), 'small')}</span>"
    return words + _digit(option_digit(props, at).rstrip(". "))


def _digit(key: str) -> str:
    return f'<kbd class="cc-digit" aria-hidden="true">{escape(key)}</kbd>' if key else ""


def slider(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    low, high = float(props.get("min", 0)), float(props.get("max", 100))
    value = float(props.get("value", low))
    display = props.get("display") or format_number(value)
    filled = percent((value - low) / (high - low) if high > low else 0)
    control = (
        f'<input class="cc-range" type="range" min="{low}" max="{high}" step="{float(props.get("step", 1))}"'
        f' value="{value}"{attr("aria-valuetext", display)} style="--cc-at:{filled}"'
        f' data-cc-keys="{_ARROWS} shift+left shift+right backspace"{_control(node, pen)}>'
    )
    return _field(node, pen, _label(node, pen, display), control)


def active_tab(node: Branch) -> str | None:
    ids: list[str] = [each["id"] for each in node.props.get("items", ())]
    active: str | None = node.props.get("active")
    return active if active in ids else next(iter(ids), None)


def tabs(node: Branch, pen: Pen) -> Drawing:
    active = active_tab(node)
    strip = [
        '<button class="cc-tab" type="button" role="tab" '
        + (
            'aria-selected="true" tabindex="0"'
            if each["id"] == active
            else 'aria-selected="false" tabindex="-1"'
        )
        + f"{click(('select', each['id']))}>{escape(each.get('label', ''))}</button>"
        for each in node.props.get("items", ())
    ]
    more = f' role="tablist" data-cc-keys="left right home end enter"{SLOT}'
    return Drawing(opening(node, pen, more=more), strip, "</div>")


def item_list(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    more = ""
    if props.get("focusable") and node.children:
        more = ' role="listbox" tabindex="0" data-cc-keys="up down home end enter space"'
        more += attr("aria-label", props.get("aria") or "List")
        if "selected" in props:
            more += f' aria-activedescendant="i-{pen.card.handle(props["selected"])}"'
    empty = "" if node.children else part("empty", rich(props.get("empty")), "p")
    return Drawing(
        f'{opening(node, pen, more=more)}<div class="cc-items"{SLOT}>', None, f"</div>{empty}</div>"
    )


def item(node: Branch, pen: Pen) -> Drawing:
    props = node.props
    classes = more = ""
    if node.parent is not None and node.parent.kind == "list":
        selected = node.parent.props.get("selected") == node.id
        classes = flag("selected", selected)
        if node.parent.props.get("focusable"):
            more = f' role="option" id="i-{pen.handle}" aria-selected="{str(selected).lower()}"'
            more += "" if props.get("disabled") else click(("activate" if selected else "select", node.id))
    return Drawing(
        opening(node, pen, "div", classes, more)
        + ('<span class="cc-dot"></span>' if props.get("dot") else "")
        + (icon_markup(props["icon"]) if "icon" in props else "")
        + part("label", rich(props.get("label")))
        + part("detail", rich(props.get("detail")))
        + part("value", rich(props.get("value")))
        + part("keys", keys_markup(props.get("hint", ())))
        + _sent(node)
        + "</div>"
    )
