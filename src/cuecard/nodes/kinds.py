"""The primitives that renderers draw: each kind's props, and the events that it takes.

Types are written as TypeScript. `T` is a string or a list of spans. Every prop is optional: a
renderer draws whatever has arrived, so a list may be empty or shorter than its neighbour. Where TSP
has a kind of the same name, the props mean what they mean there.
"""

from __future__ import annotations

from typing import NamedTuple

TONES = ("neutral", "accent", "info", "success", "warning", "error", "pending", "muted", "user")
SPAN_STYLES = (
    *("muted", "dim", "strong", "em", "accent", "success", "warning", "error", "info", "pending"),
    *("title", "code", "mono", "path", "key", "link", "num", "ins", "del", "mark"),
)
MEDIA_SUFFIXES = (".pdf", ".mp4", ".mov", ".webm", ".mp3", ".wav", ".m4a", ".ogg", ".glb", ".stl", ".usdz")
"""Files that a card cannot draw, and that Tern or the system's own viewer can."""


class Kind(NamedTuple):
    """One primitive: what it draws, the types of its props, and its events."""

    about: str
    props: dict[str, str]
    events: str = ""
    container: bool = False


COMMON_PROPS = {
    "tone": "Tone",
    "hidden": "boolean",
    "grow": "number",
    "title": "string",  # A tooltip.
    "aria": "string",
    "role": "string",
    "pressable": "boolean",  # The node takes focus and `press`, as a button does.
    "sent": "boolean",  # Its message went out, and a press does nothing until the message changes.
    "disabled": "boolean",
}

_GAP = '"none" | "xs" | "sm" | "md" | "lg"'
_ALIGN = '"start" | "center" | "end" | "baseline" | "stretch"'
_SIZE = '"sm" | "md" | "lg"'
_FOLD = {"head": "T", "collapsible": "boolean", "collapsed": "boolean"}
_FIELD = {"name": "string", "label": "string", "hint": "string"}
_NOTABLE = {"notable": "boolean"}  # The field takes `note`, which opens a note on its answer.

# A paged kind holds only the rows from `offset`, out of `total`. When `focusable`, it takes every key
# but Tab, Shift+Tab and Esc, and Esc too while `escapable`. `hints` are [key, what it does], the most
# useful first, and all that work now: `?` lists them, and a viewer may offer them as buttons.
# `Scrollable.rows` gives any other rows, with two more props: `share`, the part of a viewer's height that
# the rows should take, and `outline`: {id, at, text, depth?, detail?, done?, of?, comments?}[].
# A span of `status` that is `paged` is true of this page alone, and not where the rows scroll.
_PAGED = {
    "label": "string",
    "offset": "number",
    "total": "number",
    "cursor": "string",
    "focusable": "boolean",
    "escapable": "boolean",
    "hints": "[string, string][]",
    "status": "T",
    "empty": "string",
}
_PAGED_EVENTS = "key(name), select(row id), scroll(rows, negative is up)"

KINDS: dict[str, Kind] = {
    "root": Kind(
        "The card's frame. Nothing in a `preview` sends; nothing in a `superseded` or `disabled` card "
        "answers. `note` says why. `css` is sanitised and scoped. With `keys`, the card itself takes focus "
        "and the keys that no control wants. `following` means that it changes by itself.",
        {
            "head": "string",
            "phase": '"preview" | "live" | "superseded" | "disabled"',
            "note": "string",
            "css": "string",
            "keys": "boolean",
            "following": "boolean",
        },
        "resize(rows that one page should hold), key(name), confirm, cancel",
        True,
    ),
    "col": Kind(
        "Children, top to bottom. Without `gap` they touch; `auto` spaces them as their kinds suggest.",
        {"gap": _GAP + ' | "auto"', "align": _ALIGN},
        container=True,
    ),
    "row": Kind(
        "Children, side by side. The role `actions` marks a row of buttons.",
        {"gap": _GAP, "align": _ALIGN, "justify": '"between" | "end"', "wrap": "boolean"},
        container=True,
    ),
    "grid": Kind(
        "Children in equal columns, as many as fit at `min` cells each.", {"min": "number"}, container=True
    ),
    "card": Kind(
        "A box. With `dense`, its children touch; else they are spaced as by `auto`.",
        {
            **_FOLD,
            "status": '"pending" | "running" | "done" | "error" | "cancelled"',
            "meta": "T",
            "selected": "boolean",
            "variant": '"bare"',
            "dense": "boolean",
        },
        "toggle",
        True,
    ),
    "section": Kind("A heading over its children.", {**_FOLD, "description": "string"}, "toggle", True),
    "rule": Kind("A horizontal line.", {"label": "T"}),
    "spacer": Kind("Empty room.", {"size": _GAP}),
    "el": Kind(
        "A plain HTML element. `layout` is what the card's sheet says of it, for renderers without CSS.",
        {
            "tag": "string",
            "class": "string",
            "attrs": "Record<string, string | number | boolean>",
            "text": "string",
            "layout": '{display?: "block" | "inline" | "flex" | "grid" | "none", columns?: number, '
            "color?: string, background?: string, bold?: boolean, center?: boolean}",
        },
        container=True,
    ),
    "skeleton": Kind("Stands where something has yet to arrive.", {}),
    "box": Kind(
        "A component of a loaded catalog: `component` is its name, and each prop that starts with `.` is "
        "an argument, which may be any data.",
        {"component": "string"},
        container=True,
    ),
    "text": Kind(
        "A paragraph. `spans` wins over `text`.",
        {
            "text": "string",
            "spans": "Span[]",
            "wrap": '"word" | "char" | "none"',
            "truncate": '"end" | "start" | "middle"',
            "lines": "number",
        },
    ),
    "md": Kind(
        "GitHub Markdown. Raw HTML stays text, and images never load. A `mermaid` fence is a diagram.",
        {"text": "string"},
    ),
    "code": Kind(
        "Highlighted code; `lang` or else `path` picks the language.",
        {
            "text": "string",
            "lang": "string",
            "path": "string",
            "numbers": "boolean",
            "start": "number",
            "wrap": "boolean",
            "marks": "{line: number, tone?: Tone}[]",
        },
    ),
    "ansi": Kind("Terminal output. Only its colours and weights count.", {"text": "string"}),
    "math": Kind("A TeX formula.", {"text": "string", "display": "boolean"}),
    "image": Kind(
        "A picture: sanitised `svg`, or base64 `data` of the type `mime`; else `alt`.",
        {"svg": "string", "data": "string", "mime": "string", "alt": "string", "caption": "string"},
    ),
    "notice": Kind("A callout in its tone.", {"head": "string", "text": "string"}),
    "badge": Kind("A short tag.", {"text": "string"}),
    "kbd": Kind("Keys.", {"keys": "string[]"}),
    "icon": Kind("A symbol, by Tern's name for it.", {"name": "string"}),
    "kv": Kind("Names and values.", {"items": "{k: T, v: T}[]", "layout": '"grid" | "inline"'}),
    "list": Kind(
        "Items, of which one is `selected`, by node id.",
        {"selected": "string", "empty": "T", "focusable": "boolean"},
        "select(item's node id), activate(item's node id)",
        True,
    ),
    "item": Kind(
        "One line: a label, then `detail`, and `value` at the far end. `dot` leads it in its tone.",
        {"label": "T", "detail": "T", "value": "T", "icon": "string", "hint": "string[]", "dot": "boolean"},
    ),
    "steps": Kind(
        "Steps of a plan, in order.",
        {
            "label": "string",
            "items": '{title: string, detail?: string, state?: "done" | "current" | "pending" | "failed" '
            '| "dropped"}[]',
        },
    ),
    "stat": Kind(
        "A headline number. `delta` is a change in percent, good when up unless `inverse`.",
        {
            "label": "string",
            "value": "string",
            "detail": "string",
            "delta": "number",
            "trend": "(number | null)[]",
            "inverse": "boolean",
        },
    ),
    "progress": Kind(
        "A bar from 0 to 1, without `value` of unknown length. `detail` replaces the percentage.",
        {"label": "T", "value": "number", "detail": "string"},
    ),
    "meter": Kind(
        "A level from 0 to 1, or `parts` of one. `gauge` marks a place on a scale; `blocks` has `steps`.",
        {
            "label": "T",
            "value": "number",
            "detail": "string",
            "style": '"bar" | "ring" | "blocks" | "gauge"',
            "steps": "number",
            "parts": "{value: number, label?: string, tone?: Tone}[]",
            "marks": "{at: number, tone?: Tone, title?: string}[]",
            "size": _SIZE,
        },
    ),
    "chart": Kind(
        "bar, line, area, spark and radar: `labels` and `series` children. combo: the first series as bars, "
        "the second as a line on a scale of its own in `format2`. projection: the first series solid, the "
        "second dashed. donut, share and ranking (horizontal bars, in the order given): `items` with label "
        "and value. strip: `items` with label and tone, between `start` and `end`. scatter: `items` with x "
        "(`format`) and y (`format2`). heatmap: `cells`, a list for each of `rows`, a value for each of "
        "`labels`. histogram: the first series' values, counted in at most `bins`. `marks` are reference "
        "lines.",
        {
            "kind": '"bar" | "line" | "area" | "spark" | "radar" | "combo" | "projection" | "donut" '
            '| "share" | "ranking" | "strip" | "scatter" | "heatmap" | "histogram"',
            "labels": "string[]",
            "items": "{label: string, value?: number | null, display?: string, tone?: Tone, "
            "x?: number | null, y?: number | null}[]",
            "rows": "string[]",
            "cells": "(number | null)[][]",
            "format": "string",
            "format2": "string",
            "stacked": "boolean",
            "bins": "number",
            "min": "number",
            "max": "number",
            "marks": "{value: number, tone?: Tone, title?: string}[]",
            "center": "string",
            "start": "string",
            "end": "string",
            "xLabel": "string",
            "yLabel": "string",
            "summary": "string",
            "size": _SIZE,
        },
        container=True,
    ),
    "series": Kind(
        "One series, drawn by its chart, which ignores children of other kinds. `tones` go by value.",
        {"name": "string", "values": "(number | null)[]", "tones": "(Tone | null)[]"},
    ),
    "flow": Kind("Boxes and arrows; each edge is [from, to, label?].", {"edges": "string[][]"}),
    "mermaid": Kind("A diagram in Mermaid's language.", {"source": "string"}),
    "table": Kind(
        "A page of rows. Without `head` there is no heading row. A row with one cell spans the columns. "
        "`column` is the current one, by index. The roles `tree` and `checklist` say what it stands for. "
        "Of a wider table, `beside` counts the columns left out on each side, and events name a column by "
        "its `at`. One that `keeps` its end loses its start if it must. A `terse` row takes one line. "
        "A `detailed` table has its current row's detail below it. With `previewed`, the card is told which "
        "row the mouse is on.",
        {
            **_PAGED,
            "head": "boolean",
            "cols": '{head: string, align?: "start" | "center" | "end", grow?: number, keeps?: "end", '
            "at?: number}[]",
            "rows": '{id: string, cells: T[], tick?: "on" | "off" | "some", fold?: "open" | "closed", '
            "depth?: number, tone?: Tone}[]",
            "column": "number",
            "sort": '{column: number, order: "asc" | "desc"}',
            "sortable": "boolean",
            "beside": "[number, number]",
            "terse": "boolean",
            "detailed": "boolean",
            "previewed": "boolean",
        },
        _PAGED_EVENTS + ", tick(row id), fold(row id), sort(column), column(column), point(row id)",
    ),
    "listing": Kind(
        "A page of lines of code, a diff or a log. `old` and `new` are line numbers, `words` the changed "
        "ranges of `text`, and `lang` a language or a path. A `hunk` row carries its `verdict`; rows of the "
        "hunk or range in hand are `current` or `selected`. A row's `keys` are [key, label] buttons, which "
        "send `select` and then `key`. `shown` counts the rows that are no comment or `pinned` heading, and "
        "`at` is the position that a row has or hangs from. A `prose` row is a block of Markdown, at a "
        "list's `depth`, after a `gap`, and `added` since the last round. A table's row or `head` has "
        "`cells` in `cols`, whose widths are in characters. An outdated comment has the lines "
        "that it was about as its `quote`. One that `fits` its rows to a terminal wants its `width`, and "
        "then takes `height` lines, whichever rows it has. `ansi` is a row's `text` with its own colours. "
        "With `wrap` false, a line takes one row. In the role `detail`, `label` names what it is of.",
        {
            **_PAGED,
            "rows": '{id: string, type: "line" | "add" | "del" | "file" | "hunk" | "comment" | "note" '
            '| "prose", text: string, old?: number, new?: number, words?: [number, number][], lang?: string, '
            'verdict?: "accepted" | "rejected" | "undecided", current?: boolean, selected?: boolean, '
            "detail?: string, tone?: Tone, keys?: [string, string][], at?: number, pinned?: boolean, "
            "quote?: string, depth?: number, gap?: boolean, added?: boolean, ansi?: string, cells?: T[], "
            "cols?: {width: number, align: string}[], head?: boolean}[]",
            "mode": '"unified" | "split" | "auto"',
            "shown": "number",
            "height": "number",
            "fits": "boolean",
            "wrap": "boolean",
            "commentable": "boolean",
        },
        _PAGED_EVENTS + ", range([first row id, last row id]), width(cells)",
    ),
    "tabs": Kind(
        "A strip of tabs. The panel is a sibling.",
        {"items": "{id: string, label: string}[]", "active": "string"},
        "select(tab id)",
    ),
    "button": Kind(
        "A button; `pressable` unless it can never act. One with the role `next` is pressed by finishing the "
        "field before it. `media` is the absolute path of a file that it opens, and that Tern can show. "
        "`href` is the address that it opens, for drawings that take no press.",
        {
            "text": "string",
            "media": "string",
            "href": "string",
            "variant": '"default" | "primary" | "quiet" | "danger" | "link"',
        },
        "press",
    ),
    "input": Kind(
        "A text field. In one line, Enter moves on, or with `submits` gives `send`; with `escapable`, Esc "
        "gives `cancel`. `error` says what is wrong with the text, and `display` is its formatted value. "
        "With the role `other` it follows a choice's options, among which `digit` leads to it. "
        "If it `discards`, Esc keeps the text, and only `discard` gives it up.",
        {
            **_FIELD,
            **_NOTABLE,
            "text": "string",
            "placeholder": "string",
            "multiline": "boolean",
            "numeric": "boolean",
            "submits": "boolean",
            "escapable": "boolean",
            "discards": "boolean",
            "error": "string",
            "display": "string",
            "digit": "string",
        },
        "change(text), send(text), cancel, discard",
    ),
    "checkbox": Kind(
        "On or off.",
        {**_FIELD, **_NOTABLE, "checked": "boolean", "variant": '"box" | "switch"'},
        "change(boolean)",
    ),
    "select": Kind(
        "One of `options`, or none. `descriptions` and `digits`, the keys that pick, go by option. With "
        "`previewed`, the card is told which option the cursor or the mouse is on. `answered` means that "
        "other text is the answer.",
        {
            **_FIELD,
            **_NOTABLE,
            "options": "string[]",
            "descriptions": "string[]",
            "digits": "string[]",
            "value": "string",
            "variant": '"menu" | "radio" | "segmented"',
            "previewed": "boolean",
            "answered": "boolean",
        },
        "change(option), point(option)",
    ),
    "slider": Kind(
        "A number in a range; `display` is its formatted value. The card reads text, and finds the stop.",
        {
            **_FIELD,
            **_NOTABLE,
            "error": "string",
            "value": "number",
            "min": "number",
            "max": "number",
            "step": "number",
            "display": "string",
        },
        "change(number or typed text)",
    ),
    "spinner": Kind(
        "Work in progress.", {"label": "T", "style": '"braille" | "dots" | "starburst" | "orbit"'}
    ),
    "shimmer": Kind("Text that is still being made.", {"text": "string", "spans": "Span[]"}),
    "elapsed": Kind(
        "A running time, from `age` milliseconds when first drawn; a negative one counts down.",
        {"age": "number", "stopped": "number", "format": '"short" | "clock"'},
    ),
    "rate": Kind("A speed.", {"value": "number", "unit": "string"}),
    "effort": Kind(
        "A level of effort.", {"level": '"off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max"'}
    ),
}
"""Key names, for `key` events: a character as typed, or `up`, `down`, `left`, `right`, `home`, `end`,
`pageup`, `pagedown`, `enter`, `space`, `tab`, `escape`, `backspace` or `delete`, after any of `ctrl+`,
`alt+` and `shift+` in that order."""
