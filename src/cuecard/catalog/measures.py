"""What the text of a column measures: amounts, sizes, durations or dates.

A cell alone does not say. `5m` is five minutes among `30s` and `2h`, and five metres among `3km`; `3/1/2024`
is in January if another cell is `25/1/2024`. So each way to read is tried on a sample of the column, and
the one that reads most of it is the column's measure.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache, partial

from cuecard.catalog.typed import TIMES

Measure = Callable[[str], float | None]
"""A cell's text as a number to compare by, or `None` for one of another kind, such as `n/a`."""


def _named(*units: tuple[float, str]) -> dict[str, float]:
    return {name: size for size, names in units for name in names.split()}


_AMOUNTS = {"": 1.0} | _named((1, "% x × $ € £ ¥ ₹"), (1e3, "k"), (1e6, "m"), (1e9, "b bn"), (1e12, "t"))
# Steps of 1,024 also order what was written in steps of 1,000. The other way round, 1023K would pass 1.0M.
_SIZES = {"": 1.0, "b": 1.0, "byte": 1.0, "bytes": 1.0} | {
    prefix + ending: 1024.0**power
    for power, prefix in enumerate("kmgtpe", 1)
    for ending in ("", "b", "i", "ib")
}
_DURATIONS = {name: float(ms) for name, ms in TIMES.items()} | _named(
    (6048e5, "w wk week weeks"), (26298e5, "mo month months"), (315576e5, "y yr year years")
)
_PREFIXES = {"": 1.0, "m": 1e-3, "c": 1e-2, "k": 1e3, "g": 1e9}
_DIGITS = r"((?>\d{1,3}(?:,\d{3})+(?:\.\d*)?|\d+,\d\d?(?!\d)|\d+(?:\.\d*)?(?:e[-+]?\d+)?|\.\d+))"
_PART = re.compile(rf"{_DIGITS}\s*([^\d\s,./)]*+)[\s,]*")
_QUANTITY = re.compile(rf"[~≈]?([-+−(]?)\s*[$€£¥₹]?\s*(-?)((?:{_PART.pattern}){{1,4}}?)(?:\)|/[a-z]+|ago)?")
_CLOCK = re.compile(r"(?:(\d+)(?:-| days?, ))?(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)\s*([ap]m)?")

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTH, _WEEKDAY = (
    {name[:length]: at for at, name in enumerate(names.split(), 1) for length in (3, 4, 9)}
    for names in (_MONTHS, _WEEKDAYS)
)
_TIME = re.compile(
    r"(?<!\d)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?(?:\s*(\d{4})\b)?\s*(?:([-+]\d\d):?(\d\d)|z|utc|gmt)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
# With dots, a short year would make a date of the version 1.2.10.
_YEAR_LAST = re.compile(r"(\d\d?)(?:[-/](\d\d?)[-/](\d{4}|\d\d)|\. ?(\d\d?)\. ?(\d{4}))(?![\d.])")
_ZONED = re.compile(r"\d{4}-\d\d-\d\d[t ].*[-+]\d\d:?\d\d")
_LONGEST = 64


def measure_of(sample: Collection[str], column: Callable[[], Iterator[str]]) -> Measure | None:
    """For case-folded text. `column` gives all of it, since only one date in many may show its day."""
    best, most = None, 0
    for measure, share in _measures(sample, column):
        read = sum(measure(text) is not None for text in sample)
        if read > most and read >= share * len(sample):
            best, most = measure, read
        if most == len(sample):
            break
    return best


def is_quantity(measure: Measure | None) -> bool:
    """Whether a column of it is aligned as numbers are."""
    return isinstance(measure, partial) and measure.func is _quantity


def guess_in(measure: Measure | None) -> str | None:
    """How it reads a column that can be read in two ways."""
    return measure.guess if isinstance(measure, _ShortDates) else None


def _measures(
    sample: Collection[str], column: Callable[[], Iterator[str]]
) -> Iterator[tuple[Measure, float]]:
    """Each with the share of a column that it must read, the likelier first."""
    found = [found for text in sample if (found := _QUANTITY.fullmatch(text[:_LONGEST].strip()))]
    if found:
        units = {part[2] for whole in found for part in _PART.finditer(whole[3])}
        # Among K and M, a whole number of B is bytes. 1.2B and $5B are billions, and so is 7B beside 125M.
        has_bytes = any(re.fullmatch(r"\d+ ?b", text) for text in sample) and "k" in units
        if not has_bytes and not any(re.fullmatch(r"10\d\d[km]", text) for text in sample):
            yield partial(_quantity, _AMOUNTS), 0.5
        yield partial(_quantity, _SIZES), 0.5
        yield partial(_quantity, {"": 1.0} | _DURATIONS), 0.5
        base = min(units - {""}, key=lambda unit: (len(unit), unit), default="")
        yield partial(_quantity, {"": 1.0} | {name + base: size for name, size in _PREFIXES.items()}), 0.9
    yield _clock, 0.5
    if any(_YEAR_LAST.match(text) for text in sample):
        yield _ShortDates(column()), 0.5
    elif any(_ZONED.match(text) or not _YEAR_FIRST.match(text) for text in sample):
        # Other dates that start with their year are in order as text, which is quicker.
        yield partial(_date, False), 0.5
    yield _MONTH.get, 0.9
    yield _WEEKDAY.get, 0.9


def _quantity(units: Mapping[str, float], text: str) -> float | None:
    found = _QUANTITY.fullmatch(text.strip()) if len(text) < _LONGEST else None
    if found is None:
        return None
    total, parts = 0.0, _PART.findall(found[3])
    for digits, unit in parts:
        # Only a duration comes in parts, as in 1h 30m.
        if unit not in units or (len(parts) > 1 and unit not in _DURATIONS):
            return None
        is_decimal_comma = "," in digits[-3:] and "." not in digits
        total += float(digits.replace(",", "." if is_decimal_comma else "")) * units[unit]
    if not math.isfinite(total):
        return None
    return -total if found[1] in ("-", "−", "(") or found[2] else total


def _clock(text: str) -> float | None:
    """`59:10`, `1:02:03` or `9:15 pm`, in milliseconds."""
    found = _CLOCK.fullmatch(text) if len(text) < _LONGEST else None
    if found is None:
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[:4])
    if found[5]:
        hours, minutes, seconds = (hours, minutes, seconds) if found[2] else (minutes, seconds, 0)
        hours = hours % 12 + 12 * (found[5] == "pm")
    return 1000 * (((days * 24 + hours) * 60 + minutes) * 60 + seconds)


class _ShortDates:
    """The measure of dates such as `3/4/2026`.

    If no cell shows which number is the day, it is a `guess`: the reading that puts them closest together.
    """

    def __init__(self, column: Iterator[str]) -> None:
        self.guess: str | None = None
        dates: dict[str, re.Match[str]] = {}
        for found in filter(None, map(_YEAR_LAST.match, column)):
            self._day_first = bool(found[4]) or int(found[1]) > 12
            if self._day_first or int(found[2]) > 12:
                return
            dates.setdefault(found[0], found)

        def span(day_first: bool) -> float:
            days = [day for text in dates if (day := _midnight(text, day_first)) is not None]
            return max(days, default=0) - min(days, default=0)

        self._day_first = span(True) < span(False)
        if any(int(found[1]) != int(found[2]) for found in dates.values()):
            self.guess = "day/month" if self._day_first else "month/day"

    def __call__(self, text: str) -> float | None:
        return _date(self._day_first, text)


def _date(day_first: bool, text: str) -> float | None:
    """In seconds."""
    if len(text) >= _LONGEST:
        return None
    seconds = 0.0
    if time := _TIME.search(text):
        hours = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
        zone = int(time[6]) * 60 + int(time[6][0] + time[7]) if time[6] else 0
        seconds = (hours * 60 + int(time[2]) - zone) * 60 + float(time[3] or 0)
        text = f"{text[: time.start()].rstrip('t:, ')} {time[5] or ''} {text[time.end() :]}".strip()
    midnight = _midnight(text, day_first)
    return None if midnight is None else midnight + seconds


@lru_cache(4096)
def _midnight(text: str, day_first: bool) -> float | None:
    day = _day(text, day_first)
    try:
        return day and datetime(*day, tzinfo=UTC).timestamp()
    except ValueError:
        return None


def _day(text: str, day_first: bool) -> tuple[int, int, int] | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return int(found[1]), int(found[2] or 1), int(found[3] or 1)
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[2] or found[4])
        return _year(found[3] or found[5]), *((second, first) if day_first else (first, second))
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in ("st", "nd", "rd", "th", "at")]
    months = [_MONTH.get(word) for word in words if word not in _WEEKDAY]
    numbers = sorted(re.findall(r"\d+", text), key=lambda digits: len(digits) == 4)
    if len(months) != 1 or months[0] is None or not 1 <= len(numbers) <= 2 or max(map(len, numbers)) > 4:
        return None
    if len(numbers) == 2:
        return _year(numbers[1]), months[0], int(numbers[0])
    # A log's `Feb 29` has no year, so it gets a leap year.
    return (int(numbers[0]), months[0], 1) if len(numbers[0]) == 4 else (2000, months[0], int(numbers[0]))


def _year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 69 else 1900)
