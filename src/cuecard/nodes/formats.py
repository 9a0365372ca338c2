"""Numbers as people read them. One set of formats serves `format()`, tables, sliders and chart axes."""

from __future__ import annotations

import math

FORMATS = ("compact", "number", "currency", "percent", "duration", "bytes", "change", "clock")

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "CNY": "CN¥", "BRL": "R$"}
_WITHOUT_CENTS = frozenset({"JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX", "XAF", "XOF"})


def is_format(kind: str) -> bool:
    """Whether `kind` is one of `FORMATS` or has the form of a currency code."""
    return kind in FORMATS or (len(kind) == 3 and kind.isascii() and kind.isalpha() and kind.isupper())


def format_number(value: float, kind: str | None = None) -> str:
    """`value` in the format `kind`, which is `number` by default."""
    if not math.isfinite(value):
        return "–"
    if kind == "clock":
        hours, minutes = divmod(int(rounded(value, 0)) % 1440, 60)
        return f"{hours:02}:{minutes:02}"
    text = _unsigned(abs(value), kind or "number")
    if not any(digit in text for digit in "123456789"):
        return text
    return ("-" if value < 0 else "+" if kind == "change" else "") + text


def _unsigned(size: float, kind: str) -> str:
    match kind:
        case "number":
            # Two decimals, but small numbers keep three digits so that they never read as 0.
            return _digits(size, 2 if size >= 1 or not size else min(12, 2 - math.floor(math.log10(size))))
        case "percent" | "change":
            return _digits(size, 1 if size >= 0.1 else 3) + "%"
        case "compact":
            return _scaled(size, 1000, ("", "k", "M", "B", "T"))
        case "bytes":
            return _scaled(size, 1024, (" B", " KB", " MB", " GB", " TB", " PB"))
        case "duration":
            return _duration(size)
    code = "USD" if kind == "currency" else kind
    places = 0 if code in _WITHOUT_CENTS else 2
    return f"{_SYMBOLS.get(code, code + ' ')}{rounded(size, places):,.{places}f}"


def rounded(value: float, places: int) -> float:
    """Halves go away from zero. The nudge does that, where `round` alone would pick the even side."""
    return round(value * (1 + 2**-51) if abs(value) * 10.0**places < 1e14 else value, places)


def _digits(size: float, places: int) -> str:
    if size >= 1e21:
        return f"{size:.3g}"
    text = f"{rounded(size, places):,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def _scaled(size: float, step: int, units: tuple[str, ...]) -> str:
    if size < 10:
        return _unsigned(size, "number") + units[0]
    index = 0
    while rounded(size, 1) >= step and index < len(units) - 1:
        size /= step
        index += 1
    return _digits(size, 1) + units[index]


def _duration(ms: float) -> str:
    if ms < 10:
        return _unsigned(ms, "number") + " ms"
    if ms < 999.5:
        return _digits(ms, 1 if ms < 100 else 0) + " ms"
    if ms < 59_950:
        return _digits(ms / 1000, 1) + " s"
    count, units = int(rounded(ms / 1000, 0)), ("min", "s", 60)
    if count >= 3600:
        count, units = int(rounded(ms / 60_000, 0)), ("h", "min", 60)
        if count >= 1440:
            count, units = int(rounded(ms / 3_600_000, 0)), ("d", "h", 24)
    large, small = divmod(count, units[2])
    return f"{large:,} {units[0]}" + (f" {small} {units[1]}" if small else "")
