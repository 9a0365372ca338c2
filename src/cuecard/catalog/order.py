"""The one order of cells, for tables and for `sort`.

Numbers, and text that its column measures (see `measures`), come first. Other text follows, and empty cells
come last, in either direction. Equal cells keep their order. Text is compared without case or accents, and
the digits in it as numbers: `node2`, `node10`, `Århus`; `1.0-rc1`, `1.0`, `1.10`.

Keys are made for a batch of distinct texts at once, joined into one string, so that a million cells cost a
few passes in C and little memory.
"""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, repeat
from operator import add, is_not
from typing import TYPE_CHECKING, Any

from cuecard.language.values import to_text
from cuecard.lines import plain
from cuecard.spelled import Spelled

if TYPE_CHECKING:
    from cuecard.catalog.measures import Measure

_SAMPLE, _BATCH, _REMEMBERED = 200, 20_000, 65_536
# Compiled on first use, since every table loads this module, and few are sorted.
_NUMBER = r"([0-9][0-9]*)"  # `re` skips ahead to a first digit, but not to a repeat.
_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
_ACCENT = "(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+"
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_VERSION = r"v?\d+(?:\.\d+)+(?:[-+.]?[a-z].*)?"
_PRERELEASE = r"(?<=\d)[-.]?(?:(dev)|(?=(?:a|alpha|b|beta|rc|pre|snapshot|canary|next)(?![a-z])))"
_HASH = r"[0-9a-f-]{7,}"
# Between the texts of a batch. In a key, a version's end stands above its prereleases and below its parts.
_BETWEEN, _PRE, _END = "\0", "\1", "\2"


class Cells:
    """One column's values, and what they mean together."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values
        self.kinds = kinds = set(map(type, values))
        self._numbers = {kind for kind in kinds if kind is int or issubclass(kind, float)}
        self.has_numbers = bool(self._numbers)
        self._is_text = kinds == {str}
        self.is_numeric = kinds <= self._numbers | {type(None)}

    def folded(self, values: Sequence[Any]) -> list[str]:
        """As text without case or colours."""
        return self.joined(values).split(_BETWEEN) if values else []

    def joined(self, values: Sequence[Any]) -> str:
        """Folded, as one text with a zero character between them."""
        texts = values if self._is_text else list(map(to_text, values))
        whole = _BETWEEN.join(texts)
        if whole.count(_BETWEEN) >= len(texts) or "\x1b" in whole:
            whole = _BETWEEN.join(plain(text).replace(_BETWEEN, " ") for text in texts)
        return whole.casefold()

    def _batches(self) -> Iterator[Sequence[Any]]:
        return (self.values[start : start + _BATCH] for start in range(0, len(self.values), _BATCH))

    @cached_property
    def _sample(self) -> set[str]:
        """Of the cells that are filled, from all over the column."""
        spread = self.values[:: len(self.values) // _SAMPLE + 1]
        filled = list(filter(None, spread)) or list(filter(None, self.values))[:_SAMPLE]
        return set(self.folded(filled))

    @cached_property
    def _is_versions(self) -> bool:
        """`1.5` and `1.25` are numbers, unless `1.2.3`, `v1.2` or `1.10` beside `1.9` says otherwise."""
        found = [text for text in self._sample if re.fullmatch(_VERSION, text)]
        if self._numbers or 2 * len(found) <= len(self._sample):
            return False
        tens = {text.partition(".")[0] for text in found if re.fullmatch(r"\d+\.[1-9]0", text)}
        return any(
            (
                re.match(r"v|\d{1,3}\.\d+\.\d|[\d.]+-?(?:rc|alpha|beta)", text)
                and not re.fullmatch(r"\d\d?\.\d\d?\.\d{4}\b.*", text)
            )
            or (text[-2] == "." and text[:-2] in tens)
            for text in found
        )

    @cached_property
    def measure(self) -> Measure | None:
        """How its text counts as numbers, if it does."""
        if self.is_numeric or self._is_versions:
            return None
        from cuecard.catalog.measures import measure_of

        return measure_of(self._sample, lambda: (text for b in self._batches() for text in self.folded(b)))

    @property
    def guess(self) -> str | None:
        """`day/month` or `month/day`, for dates in which no cell shows which it is."""
        if self.measure is None:
            return None
        from cuecard.catalog.measures import guess_in

        return guess_in(self.measure)

    @cached_property
    def numbers(self) -> Sequence[float | None]:
        """What each cell counts as."""
        if self.is_numeric:
            return self.values
        measure = self.measure and lru_cache(_REMEMBERED)(self.measure)
        read = self.each(lambda texts: list(map(measure, texts))) if measure else [None] * len(self.values)
        if not self._numbers:
            return read
        return [v if type(v) in self._numbers else n for v, n in zip(self.values, read, strict=True)]

    def keys(self, texts: list[str], even: bool = False) -> list[str]:
        """Folded texts as strings that compare as those should. An empty one stays empty."""
        whole = _BETWEEN.join(texts)
        if not whole.isascii():
            whole = re.sub(_ACCENT, "", unicodedata.normalize("NFKD", whole)).translate(_LETTERS)
            whole = unicodedata.normalize("NFC", whole)
        if self._is_versions:
            whole = _BETWEEN.join(text and text.removeprefix("v") + _END for text in whole.split(_BETWEEN))
            whole = re.sub(_PRERELEASE, lambda found: _PRE * (1 + bool(found[1])), whole)
        if not even:
            # A number goes after its length, and that after a digit, which keeps it before the letters.
            parts = re.split(_NUMBER, whole)
            numbers = list(map(str.lstrip, parts[1::2], repeat("0")))
            marks = {length: "0" + chr(min(length + 1, 255)) for length in set(map(len, numbers))}
            parts[1::2] = map(add, map(marks.__getitem__, map(len, numbers)), numbers)
            whole = "".join(parts)
        return whole.split(_BETWEEN)

    @cached_property
    def _is_even(self) -> bool:
        """Whether its digits are in order as they stand: in hashes, timestamps and other fixed forms."""
        if len({*map(len, self._sample)}) != 1:
            return False
        if all(re.fullmatch(_HASH, t) for t in self._sample) and any(
            re.search("[a-f]", t) for t in self._sample
        ):
            return True
        forms = {""}
        for batch in self._batches():
            forms.update(self.joined(batch).translate(_DIGITS_AS_ZERO).split(_BETWEEN))
            if len(forms) > 2:
                return False
        return True

    def each(self, make: Callable[[list[str]], list[Any]]) -> list[Any]:
        """What `make` gives for each cell's folded text. Texts that repeat are looked at once in a batch."""
        made: list[Any] = []
        for batch in self._batches():
            texts = batch if self._is_text else list(map(to_text, batch))
            distinct = list(set(texts))
            if 2 * len(distinct) > len(texts):
                made += make(self.folded(texts))
            else:
                made += map(dict(zip(distinct, make(self.folded(distinct)), strict=True)).__getitem__, texts)
        return made

    def ordered(self, descending: bool = False) -> Sequence[int]:
        """The cells' positions."""
        everything, order = range(len(self.values)), array("I")
        rest: Sequence[int] = everything
        if self._numbers or self.measure:
            numbers: Any = self.numbers
            counted, rest = everything, ()
            if not self.is_numeric or type(None) in self.kinds:
                counted = array("I", compress(everything, map(is_not, numbers, repeat(None))))  # type: ignore[assignment]
                rest = [at for at in everything if numbers[at] is None] if len(counted) < len(numbers) else ()
            elif Spelled in self.kinds:
                # Python compares keys that are all plain floats by a shortcut.
                numbers = list(map(float, numbers))
            order.fromlist(sorted(counted, key=numbers.__getitem__, reverse=descending))
        if self.is_numeric or not rest:
            order.extend(rest)
            return order
        keys = self.each(lambda texts: self.keys(texts, self._is_even))
        empty = [at for at in rest if not keys[at]] if "" in keys else []
        filled = filter(keys.__getitem__, rest) if empty else rest
        order.fromlist(sorted(filled, key=keys.__getitem__, reverse=descending))
        order.extend(empty)
        return order

    @property
    def are_quantities(self) -> bool:
        """Whether every cell counts as a number, as dates do not."""
        if self.is_numeric:
            return bool(self.values)
        if any(type(cell) is str and cell[:1].isalpha() for cell in self.values):
            return False
        from cuecard.catalog.measures import is_quantity

        return is_quantity(self.measure) and None not in self.numbers
