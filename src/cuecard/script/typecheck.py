"""Checks of plain data against TypeScript types, so that one text both declares a prop and checks it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from cuecard.nodes.kinds import SPAN_STYLES, TONES
from cuecard.nodes.text import safe_href

Check = Callable[[Any, list[str]], Any]
"""Gives the value as it is drawn, or raises `MismatchError`. The list gains what was left out of it."""

_TOKEN = re.compile(r'"[^"]*"|\[\]|\w+|\S')
_COUNT_LIMIT = 1_000_000


class NoEffect(str):
    """A note on a prop that is right in Tern's protocol, and does nothing on a card."""

    @classmethod
    def of(cls, name: str) -> NoEffect:
        return cls(f"{name} has no effect on a card. Leave it out.")


class MismatchError(Exception):
    """A value is not of its type. `path` leads to it from the prop."""

    def __init__(self, wanted: str, found: Any) -> None:
        self.wanted, self.found, self.path = wanted, found, ""

    def explain(self, name: str) -> str:
        hint = suggestion(self.found, re.findall(r'"(\w+)"', self.wanted)) if type(self.found) is str else ""
        return f"{name}{self.path} must be {self.wanted}, not {described(self.found)}.{hint}"


def described(value: Any) -> str:
    if is_call(value):
        if value["$"] != "?":
            return f"{value['$']}(…)"
        return "a promise (await it)" if value.get("a") == ["Promise"] else "a function"
    if isinstance(value, str):
        return f'"{value[:30]}"'
    return "an array" if type(value) is list else "an object" if type(value) is dict else as_text(value)


def is_call(value: Any) -> bool:
    """Whether the value is what a builder returned: `{"$": its name, "a": its arguments}`."""
    return type(value) is dict and type(value.get("$")) is str and type(value.get("a")) is list


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, if any. Case counts here: `button` is not `Button`."""
    from difflib import get_close_matches

    known = list(known)
    near = [one for one in known if one.lower() == name.lower()] or get_close_matches(name[:40], known, 1)
    return f" Did you mean {near[0]}?" if near else ""


def as_text(value: Any) -> str:
    """A scalar as JavaScript writes it."""
    if type(value) is float and value.is_integer() and abs(value) < 1e21:
        value = int(value)
    return "null" if value is None else str(value).lower() if type(value) is bool else str(value)


def _string(value: Any, notes: list[str]) -> str:
    if type(value) is str:
        return value
    if type(value) in (int, float, bool):
        return as_text(value)
    raise MismatchError("text", value)


def _exactly(wanted: str, *types: type) -> Check:
    def check(value: Any, notes: list[str]) -> Any:
        if type(value) not in types:
            raise MismatchError(wanted, value)
        return value

    return check


def _flag(value: Any, notes: list[str]) -> bool:
    # `disabled: state.answer && true` gives whatever was on the left.
    return bool(value)


def _whole(most: int) -> Check:
    def check(value: Any, notes: list[str]) -> int:
        if type(value) not in (int, float) or not 0 <= value <= most:
            raise MismatchError(f"a whole number from 0 to {most:,}", value)
        return int(value)

    return check


def _share(value: Any, notes: list[str]) -> float:
    if type(value) not in (int, float):
        raise MismatchError("a number from 0 to 1", value)
    if value > 2:
        notes.append(f"{as_text(value)} is drawn as full: the scale is 0 to 1, so divide by the total.")
    return float(min(1, max(0, value)))


def _tone(value: Any, notes: list[str]) -> str:
    if value not in TONES and value != "danger":
        raise MismatchError(" | ".join(f'"{tone}"' for tone in TONES), value)
    return "error" if value == "danger" else str(value)


def _token(value: Any, notes: list[str]) -> str | None:
    """One of Tern's colours, of which we have those that are tones."""
    with suppress(MismatchError):
        return _tone(_string(value, notes), notes)
    notes.append(NoEffect(f"the token {described(value)} is no colour here. Use one of {' '.join(TONES)}."))
    return None


def _rich(value: Any, notes: list[str]) -> str | list[dict[str, str]]:
    if type(value) is str:
        return value
    if type(value) is dict:
        return [_span(value, notes)]
    if type(value) is not list:
        return _string(value, notes)
    parts = [part for item in value for part in (item if type(item) is list else (item,))]
    return [_span(part, notes) for part in parts if part is not None and part is not False]


def _span(value: Any, notes: list[str]) -> dict[str, str]:
    if type(value) is not dict:
        return {"t": _string(value, notes)}
    if is_call(value) and value["$"] == "span":
        text, *rest = value["a"] or [""]
        value = {"t": text}
        for extra in rest:
            value.update(extra if type(extra) is dict else {"s": extra})
    elif "t" not in value:
        raise MismatchError("text or span(…)", value)
    span = shape("{t?: string, s?: string, href?: string, fx?: Unused, cite?: Unused}")(value, notes)
    styles = span.get("s", "").replace("danger", "error").split()
    for style in styles:
        if style not in SPAN_STYLES:
            hint = " Did you mean strong?" if style == "bold" else suggestion(style, SPAN_STYLES)
            notes.append(f'"{style[:30]}" is no span style; they are {" ".join(SPAN_STYLES)}.{hint}')
    href = safe_href(span.get("href"))
    if "href" in span and not href:
        notes.append("a span's href must be an http(s) address.")
    extras = {"s": " ".join(style for style in styles if style in SPAN_STYLES), "href": href}
    return {"t": span.get("t", ""), **{name: extra for name, extra in extras.items() if extra}}


def _spans(value: Any, notes: list[str]) -> Any:
    return _rich(value if type(value) is list else [value], notes)


ALIASES = {
    "TreeNode": "{id?: string, label: T, icon?: Unused, open?: boolean, children?: TreeNode[]}",
    "MenuRow": '"-" | {header: string} | {id: string, label?: string, icon?: string, keys?: string[], '
    "detail?: string, checked?: boolean, radio?: string, disabled?: boolean, danger?: boolean, "
    "items?: MenuRow[]}",
}


def _unused(value: Any, notes: list[str]) -> None:
    """Marks a field of a record that is accepted, and reported as doing nothing."""


def _alias(name: str) -> Check:
    return lambda value, notes: shape(ALIASES[name])(value, notes)


def _day(value: Any, notes: list[str]) -> str:
    from datetime import date

    with suppress(ValueError):
        if type(value) is str and date.fromisoformat(value).isoformat() == value and "1" < value < "9":
            return value
    raise MismatchError("a day as YYYY-MM-DD", value)


def _month(value: Any, notes: list[str]) -> str:
    with suppress(MismatchError):
        return _day(f"{value}-01", notes)[:7]
    raise MismatchError("a month as YYYY-MM", value)


def _address(value: Any, notes: list[str]) -> str:
    if type(value) is not str or not safe_href(value):
        raise MismatchError("an http(s) address", value)
    return value


_NAMED: dict[str, Check] = {
    "string": _string,
    "number": _exactly("a number", int, float),
    "null": _exactly("null", type(None)),
    "boolean": _flag,
    "unknown": lambda value, notes: value,
    "Unused": _unused,
    "Count": _whole(_COUNT_LIMIT),
    "Amount": _whole(10**15),
    "Day": _day,
    "Month": _month,
    "Address": _address,
    "Share": _share,
    "Scalar": _exactly("text, a number or a boolean", str, int, float, bool),
    "Tone": _tone,
    "Token": _token,
    "T": _rich,
    "Spans": _spans,
    **{name: _alias(name) for name in ALIASES},
}


@cache
def shape(text: str) -> Check:
    """The check for a type: unions, arrays, tuples, records and literals over the names in `_NAMED`."""
    return _union(_TOKEN.findall(text)[::-1])


def _union(tokens: list[str]) -> Check:
    before = tokens[:]
    options = [_option(tokens)]
    while tokens[-1:] == ["|"]:
        tokens.pop()
        options.append(_option(tokens))
    if len(options) == 1:
        return options[0]
    wanted = re.sub(r"([|,:])", r"\1 ", "".join(reversed(before[len(tokens) :]))).replace("|", " |")
    wanted = wanted.replace("Day", "YYYY-MM-DD")

    words = frozenset(re.findall(r'"(\w+)"', wanted) if re.fullmatch(r'["\w |]+', wanted) else ())

    def check(value: Any, notes: list[str]) -> Any:
        if type(value) is str and value in words:
            return value
        deepest = MismatchError(wanted, value)
        for option in options:
            own: list[str] = []
            try:
                checked = option(value, own)
            except MismatchError as error:
                deepest = error if len(error.path) > len(deepest.path) else deepest
            else:
                notes += own
                return checked
        raise deepest

    return check


def _option(tokens: list[str]) -> Check:
    token = tokens.pop()
    if token == "(":
        check = _union(tokens)
        tokens.pop()
    elif token == "{":
        check = _record(tokens)
    elif token == "[":
        check = _tuple(tokens)
    elif token == "Record":
        del tokens[-3:]
        check = _mapping(_union(tokens))
        tokens.pop()
    else:
        check = _literal(token) if token[0] == '"' else _NAMED[token]
    while tokens[-1:] == ["[]"]:
        tokens.pop()
        check = _array(check)
    return check


def _literal(token: str) -> Check:
    def check(value: Any, notes: list[str]) -> Any:
        if value != token[1:-1]:
            raise MismatchError(token, value)
        return value

    return check


def _inside(check: Check, value: Any, notes: list[str], step: str | int) -> Any:
    try:
        return check(value, notes)
    except MismatchError as error:
        error.path = (f"[{step}]" if type(step) is int else f".{step}") + error.path
        raise


def _array(item: Check) -> Check:
    def check(value: Any, notes: list[str]) -> list[Any]:
        if type(value) is not list:
            raise MismatchError("an array", value)
        return [_inside(item, one, notes, index) for index, one in enumerate(value)]

    return check


def _tuple(tokens: list[str]) -> Check:
    items = [_union(tokens)]
    while tokens.pop() == ",":
        items.append(_union(tokens))

    def check(value: Any, notes: list[str]) -> list[Any]:
        if type(value) is not list or len(value) != len(items):
            raise MismatchError(f"an array of {len(items)}", value)
        return [_inside(item, value[index], notes, index) for index, item in enumerate(items)]

    return check


def _mapping(item: Check) -> Check:
    def check(value: Any, notes: list[str]) -> dict[str, Any]:
        if type(value) is not dict or is_call(value):
            raise MismatchError("an object", value)
        return {name: _inside(item, one, notes, name) for name, one in value.items() if one is not None}

    return check


def _record(tokens: list[str]) -> Check:
    fields, required = {}, []
    while True:
        name = tokens.pop()
        if tokens.pop() == "?":
            tokens.pop()
        else:
            required.append(name)
        fields[name] = _union(tokens)
        if tokens.pop() == "}":
            break
    wanted = "{" + ", ".join(name if name in required else name + "?" for name in fields) + "}"

    def check(value: Any, notes: list[str]) -> dict[str, Any]:
        if type(value) is not dict or is_call(value) or any(value.get(name) is None for name in required):
            raise MismatchError(wanted, value)
        record = {}
        for name, one in value.items():
            if name not in fields:
                notes.append(f"{wanted} has no {name[:40]}.{suggestion(name, fields)}")
            elif one is not None and fields[name] is _unused:
                notes.append(NoEffect.of(name))
            elif one is not None:
                record[name] = _inside(fields[name], one, notes, name)
        return record

    return check
