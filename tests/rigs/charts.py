"""Charts of every kind on awkward data, and a reader of tick labels that shares no code with their writer."""

import re

from cuecard.nodes import node

KINDS = (
    *("bar", "line", "area", "combo", "projection", "histogram", "scatter"),
    *("radar", "donut", "share", "ranking", "strip", "heatmap", "spark"),
)
FORMATS = (None, "number", "compact", "percent", "change", "duration", "bytes", "clock", "USD", "JPY", "CHF")
_MONTHS = "January February March April May June July August September October November December"
_WORDS = "auth billing gateway WWW Maintainability search index worker I p99 authentication_service_v2 queue"
_NAMES = {
    "short": lambda rng, at: rng.choice("ABMWxyz") + rng.choice("aeiou") * (at % 3) + chr(97 + at % 26),
    "words": lambda rng, at: " ".join(rng.choices(_WORDS.split(), k=rng.randint(1, 4))),
    "long": lambda rng, at: " ".join(rng.choices(_WORDS.split(), k=rng.randint(1, 30))),
    "paths": lambda rng, at: "/".join(rng.choices(_WORDS.split(), k=rng.randint(1, 9))) + f"/f{at}.py",
    "cjk": lambda rng, at: "".join(rng.choices("数据库服务認証ゲートウェイ검색", k=rng.randint(1, 24))),
    "months": lambda rng, at: _MONTHS.split()[at % 12],
    "dates": lambda rng, at: f"2025-{at // 28 + 1:02}-{at % 28 + 1:02}",
    "numbers": lambda rng, at: str(at),
}
IN_SEQUENCE = ("months", "dates", "numbers")
_VALUES = {
    "counts": lambda rng: rng.randint(0, 2400),
    "few": lambda rng: rng.randint(0, 3),
    "mixed": lambda rng: round(rng.uniform(-900, 400), 2),
    "negative": lambda rng: -rng.randint(1, 90_000),
    "equal": lambda rng: 1234.5,
    "zero": lambda rng: 0,
    "close": lambda rng: round(rng.uniform(99.9, 99.999), 3),
    "narrow": lambda rng: rng.randint(1_000_010, 1_000_240),
    "years": lambda rng: rng.randint(2019, 2024),
    "tiny": lambda rng: rng.uniform(0, 3e-9),
    "large": lambda rng: rng.uniform(0, 7e12),
    "huge": lambda rng: rng.uniform(-1e30, 9e30),
}


def awkward_chart(rng, kind):
    """A chart, and the sort of names that it has."""
    sort = rng.choice(list(_NAMES))
    count = rng.choice([1, 2, 3, 5, 6, 8, 12, 14, 30, rng.randint(1, 200)])
    names = [_NAMES[sort](rng, at) for at in range(count)]

    def name():
        return _NAMES[rng.choice(["short", "words", "long", "paths", "cjk"])](rng, 0)

    def values(sort=None):
        draw = _VALUES[sort or rng.choice(list(_VALUES))]
        return [None if at and rng.random() < 0.05 else draw(rng) for at in range(count)]

    props = {"kind": kind, "format": rng.choice(FORMATS), "size": rng.choice([None, None, "sm", "lg"])}
    own, lines = rng.choice(list(_VALUES)), []
    if kind in ("donut", "share", "ranking"):
        props["items"] = [{"label": a, "value": b} for a, b in zip(names, values(), strict=True)]
        props["center"] = rng.choice([None, "42", "$1,234,567.89", name()]) if kind == "donut" else None
    elif kind == "strip":
        tones = rng.choices(["success", "warning", "error"], [9, 1, 1], k=count)
        props["items"] = [{"label": a, "tone": b} for a, b in zip(names, tones, strict=True)]
        props |= {"start": name(), "end": name()}
    elif kind == "scatter":
        props["items"] = [
            {"label": a, "x": x, "y": y} for a, x, y in zip(names, values(), values(), strict=True)
        ]
        props |= {"xLabel": name(), "yLabel": name(), "format2": rng.choice(FORMATS)}
    elif kind == "heatmap":
        rows = [name() for _ in range(rng.randint(1, 4))]
        props |= {"labels": names, "rows": rows, "cells": [values(own) for _ in rows]}
    else:
        many = {"combo": 2, "projection": 2, "histogram": 1}.get(kind) or rng.choice([1, 1, 2, 3, 10])
        lines = [
            node("series", name=name(), values=values(None if kind == "combo" else own)) for _ in range(many)
        ]
        props |= {"labels": names, "format2": rng.choice(FORMATS) if kind == "combo" else None}
        props["stacked"] = (kind in ("bar", "area") and rng.random() < 0.3) or None
        if kind in ("bar", "line", "projection") and rng.random() < 0.3:
            props["marks"] = [{"value": _VALUES[own](rng), "title": name()}]
    return node("chart", lines, **props), sort


_NUMBER = r"[\d,]+(?:\.\d+)?(?:e[-+]?\d+)?"
_SCALED = {"": 1, "k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
_UNITS = {
    "percent": {"%": 1},
    "change": {"%": 1},
    "duration": {" ms": 1, " s": 1e3, " min": 6e4, " h": 3.6e6, " d": 8.64e7},
    "bytes": {f" {unit}B": 1024**power for power, unit in enumerate(["", "Ki", "Mi", "Gi", "Ti", "Pi"])},
}
_SYMBOLS = {"USD": "$", "JPY": "¥", "CHF": "CHF "}


def read_tick(label, format):
    """The value that a label says. One without its format's unit is an error."""
    if format == "clock":
        hours, minutes, days = re.fullmatch(rf"(\d\d):(\d\d)(?: ([-+]{_NUMBER}) d)?", label).groups()
        return int(hours) * 60 + int(minutes) + 1440 * float((days or "0").replace(",", ""))
    sign, rest = -1 if label.startswith("-") else 1, label.lstrip("+-")
    assert rest.startswith(_SYMBOLS.get(format, "")), label
    rest, units = rest.removeprefix(_SYMBOLS.get(format, "")), _UNITS.get(format, _SCALED)
    terms = [re.fullmatch(f"({_NUMBER})(.*)", term).groups() for term in re.split(r" (?=\d)", rest)]
    return sign * sum(float(number.replace(",", "")) * units[unit] for number, unit in terms)
