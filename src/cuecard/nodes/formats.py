"""Numbers as people read them. One set of formats serves `format()`, tables, sliders and chart axes.

A format rounds, but never to 0 and never a percentage to 100. Where several values stand together,
`format_apart` adds as many digits as it takes to tell them apart.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from cuecard.digits import number_text, without_noise
from cuecard.spelled import Spelled

FORMATS = ("compact", "number", "currency", "percent", "duration", "bytes", "change", "clock")

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "CNY": "CN¥", "BRL": "R$"}
_WITHOUT_CENTS = frozenset({"JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX", "XAF", "XOF"})
_MOST_EXTRA = 12
_SMALLEST_DECIMAL = 1e-6


def is_format(kind: str) -> bool:
    """Whether `kind` is one of `FORMATS` or has the form of a currency code."""
    return kind in FORMATS or (len(kind) == 3 and kind.isascii() and kind.isalpha() and kind.isupper())


def format_number(value: float, kind: str | None = None, extra: int = 0) -> str:
    """`value` in the format `kind`, with `extra` digits more than usual.

    Without a format it keeps its digits, unless they run on as a quotient's do.
    """
    if not math.isfinite(value):
        return "–"
    if not kind and type(value) is Spelled:
        return value.text
    if kind == "clock":
        return _clock(value, extra)
    sign = "-" if value < 0 else "+" if value and kind == "change" else ""
    return sign + _unsigned(abs(value), kind, extra)


def format_apart(values: Sequence[float], kind: str | None = None) -> list[str]:
    """Each value in the format, so that no two that differ read alike."""
    extra = digits_apart(values, kind)
    return [format_number(value, kind, extra) for value in values]


def digits_apart(values: Iterable[float], kind: str | None = None) -> int:
    """The least `extra` with which `format_number` tells these values apart."""
    distinct = {without_noise(float(value)) for value in values if math.isfinite(value)}
    if kind == "clock":
        distinct = {value % 1440 for value in distinct}
    for extra in range(_MOST_EXTRA):
        if len({format_number(value, kind, extra) for value in distinct}) == len(distinct):
            return extra
    return _MOST_EXTRA


def with_decimals(text: str, places: int) -> str:
    """A number of the format `number`, filled with zeros to so many decimals, as in a column."""
    whole, _, decimals = text.partition(".")
    return f"{whole}.{decimals:0<{places}}" if places and text[-1].isdigit() and "e" not in text else text


def rounded(value: float, places: int) -> float:
    """Halves go away from zero. The nudge does that, where `round` alone would pick the even side."""
    return round(value * (1 + 2**-51) if abs(value) * 10.0**places < 1e14 else value, places)


def _unsigned(size: float, kind: str | None, extra: int) -> str:
    match kind:
        case None | "":
            decimals = _decimals_in(size, 12)
            return _number(size, extra) if decimals is None else _digits(size, decimals)
        case "number":
            return _number(size, extra)
        case "percent" | "change":
            return _percent(size, extra) + "%"
        case "compact":
            return _scaled(size, 1000, ("", "k", "M", "B", "T"), extra)
        case "bytes":
            return _scaled(size, 1024, (" B", " KiB", " MiB", " GiB", " TiB", " PiB"), extra)
        case "duration":
            return _duration(size, extra)
    code = "USD" if kind == "currency" else kind
    return _SYMBOLS.get(code, code + " ") + _money(size, 0 if code in _WITHOUT_CENTS else 2, extra)


def _decimals_in(size: float, most_digits: int) -> int | None:
    """How many decimals write it exactly, if that takes no more than so many digits."""
    short = float(f"{size:.{most_digits}g}")
    if short != without_noise(float(size)) or 0 < size < _SMALLEST_DECIMAL:
        return None
    return len(number_text(short).partition(".")[2])


def _places_for(size: float, digits: int) -> int:
    """The decimals that show so many digits of a number above 0."""
    return digits - 1 - math.floor(math.log10(size))


def _digits(size: float, places: int) -> str:
    if size >= 1e21 or 0 < size < _SMALLEST_DECIMAL:
        digits = max(places - _places_for(size, 0), 3) if size < 1 else 3 + max(places - 2, 0)
        return number_text(float(f"{size:.{digits}g}"))
    places = min(places, max(_places_for(size or 1, 16), 0))
    text = f"{rounded(size, places):,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def _number(size: float, extra: int) -> str:
    """Two decimals, or three digits of a small number."""
    return _digits(size, extra + (_places_for(size, 3) if 0 < size < 1 else 2))


def _percent(size: float, extra: int) -> str:
    """One decimal, or the two that it was written with. Near 0 and 100, two digits of what it lacks."""
    gap = min(size, abs(100 - without_noise(float(size))))
    places = _places_for(gap, 2) if 0 < gap < 0.1 or 99 < size < 100 else 1
    return _digits(size, extra + max(places, 2 if _decimals_in(size, 12) == 2 else 1))


def _money(size: float, cents: int, extra: int) -> str:
    if 0 < size < 10**-cents:
        return _digits(size, extra + _places_for(size, 2))
    text = f"{rounded(size, cents + extra):,.{cents + extra}f}"
    usual = len(text) - extra
    return (text[:usual] + text[usual:].rstrip("0")).removesuffix(".")


def _scaled(size: float, step: int, units: tuple[str, ...], extra: int) -> str:
    if size < 10:
        return _number(size, extra) + units[0]
    index = 0
    while rounded(size, 1 + extra) >= step and index < len(units) - 1:
        size /= step
        index += 1
    return _digits(size, 1 + extra) + units[index]


def _clock(minutes: float, extra: int) -> str:
    if not extra:
        return "{:02}:{:02}".format(*divmod(int(rounded(minutes, 0)) % 1440, 60))
    whole, seconds = divmod(rounded(minutes % 1440 * 60, extra - 1), 60)
    return f"{_clock(whole, 0)}:{'0' * (seconds < 10)}{_digits(seconds, extra - 1)}"


def _duration(ms: float, extra: int) -> str:
    if ms < 10:
        return _number(ms, extra) + " ms"
    if rounded(ms, extra) < 1000:
        return _digits(ms, extra + (ms < 100)) + " ms"
    if rounded(ms / 1000, 1 + extra) < 60:
        return _digits(ms / 1000, 1 + extra) + " s"
    # Two units as a rule. Each extra digit adds a unit, and after seconds a decimal.
    units = [("d", 86_400), ("h", 3600), ("min", 60), ("s", 1)]
    last = next((at + 1 for at in (0, 1) if ms / 1000 >= units[at][1] - units[at + 2][1] / 2), 3) + extra
    places, step = max(last - 3, 0), units[min(last, 3)][1]
    left, parts = rounded(ms / 1000 / step, places) * step, []
    for unit, seconds in units:
        count, left = divmod(left, seconds) if seconds > 1 else (rounded(left, places), 0)
        if count:
            parts.append(f"{_digits(count, places)} {unit}")
    return " ".join(parts)
