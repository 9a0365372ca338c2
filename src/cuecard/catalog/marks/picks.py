"""Ticks on a Checklist's options. An option is known by its key.

One that is no longer listed is hidden if the list that the options are taken from still has it, as after a
filter. If a formula has turned to another list, the option is not on offer, and its tick is outdated:

    filter(all, one => contains(one, $q))     hidden: counted and sent
    $lang == "py" ? python : node             outdated: named, not sent, and back with its option
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

from cuecard.catalog.marks import Marks
from cuecard.catalog.options import Options, options_in
from cuecard.catalog.selections import records_in, verify_known
from cuecard.language.origins import Origins
from cuecard.language.values import to_text
from cuecard.spelled import respelled, spellings_in
from cuecard.table import column_of, fields_of

Keys = dict[str, int]
"""The keys that some list could give options, each with its position."""


class Pick(NamedTuple):
    """A ticked option, with all that it takes to name it and send it while it is not listed."""

    key: str
    label: str
    value: Any

    @classmethod
    def at(cls, options: Options, row: int) -> Pick:
        return cls(options.keys[row], options.labels[row], options.values[row])


class Stock:
    """The lists and columns that a formula could take options from."""

    def __init__(self, origins: Origins | None) -> None:
        self.origins = origins

    @cached_property
    def all(self) -> list[Keys]:
        lists = self.origins.lists() if self.origins else ()
        return [dict(zip(map(to_text, items), count())) for each in lists for items in _flat(each)]

    def behind(self, options: Options) -> list[Keys]:
        """Those that have most of these options."""
        shared = [sum(map(keys.__contains__, options.keys)) for keys in self.all]
        most = max([*shared, bool(options)])
        return [keys for keys, own in zip(self.all, shared, strict=True) if own == most]


def _flat(items: list[Any]) -> Iterator[Sequence[Any]]:
    records = records_in(items)
    columns = [items] if records is None else [column_of(records, field) for field in fields_of(records)]
    for column in columns:
        inner = [cell for cell in column if isinstance(cell, list)]
        if records is None:
            column = [one.get("value", one.get("label")) if isinstance(one, dict) else one for one in column]
        yield from (each for cell in inner for each in _flat(cell)) if inner else [column]


class Picks(Marks):
    """The ticks of one Checklist, and the `text` of its "Other". `rows` are those that are listed."""

    kind = "picks"
    options = Options()
    rows: frozenset[int] = frozenset()
    hidden: Sequence[Pick] = ()
    outdated: Sequence[Pick] = ()
    lost = 0
    text = ""
    _has_other = False
    _stock = Stock(None)
    _sought: Sequence[Pick] = ()
    """Those that were restored, until there are options to find them in."""

    @classmethod
    def of(cls, value: Any, data: Any, origins: Origins | None, other: bool = False) -> Picks:
        """From picks, `true`, or answers. With `other`, one that is no option is that text."""
        if not isinstance(value, Picks):
            value = cls._given(value, options_in({"options": data or ()}), other)
        picks: Picks = value.follow(data, origins)
        if picks._has_other == bool(other) and (other or not picks.text):
            return picks
        return picks.replace(_has_other=bool(other), text=picks.text if other else "")

    @classmethod
    def _given(cls, value: Any, options: Options, other: bool) -> Picks:
        if value is True:
            return cls().replace(options=options, rows=frozenset(range(len(options))))
        texts, sought, repeats = [], {}, Counter[str]()
        if isinstance(value, dict) and value.keys() == {"ticked", "other"}:
            value, texts, other = value["ticked"], [to_text(value["other"])], False
        for answer in value if isinstance(value, list | tuple) else [value or None]:
            if answer is None:
                continue
            if isinstance(answer, Marks):
                raise ValueError("takes true, or a list of what to tick")
            text = to_text(answer)
            repeats[text] += 1
            row = options.find(f"{text}#{repeats[text]}") if repeats[text] > 1 else None
            row = options.find(answer) if row is None else row
            if row is not None:
                sought[options.keys[row]] = Pick.at(options, row)
            elif isinstance(answer, list | dict):
                raise ValueError("takes true, or a list of what to tick")
            elif other:
                texts.append(text)
            else:
                sought[text] = Pick(text, text, answer)
        return cls().replace(_sought=[*sought.values()], text=", ".join(texts))

    def verify(self, value: Any) -> None:
        given = Picks.of(value, self.data, self.origins, self._has_other)
        verify_known((one.key for one in given.outdated), self.options.keys, "option")

    def toggled(self, rows: Sequence[int]) -> Picks:
        ticked = self.rows
        return self.replace(rows=ticked.difference(rows) if ticked.issuperset(rows) else ticked.union(rows))

    def value(self) -> list[Any]:
        """In the order of the list that they are taken from."""
        rows = sorted(self.rows)
        values = [*map(self.options.values.__getitem__, rows)]
        if self.hidden:
            picks = [*(Pick.at(self.options, row) for row in rows), *self.hidden]
            with suppress(LookupError):
                order = self._stock.behind(self.options)[0]
                picks = sorted(picks, key=lambda one: order[one.key])
            values = [one.value for one in picks]
        return [*values, self.text.strip()] if self.text.strip() else values

    def hidden_ticks(self) -> Iterator[str]:
        return (one.label for one in self.hidden)

    def outdated_ticks(self) -> Iterator[str]:
        return (one.label for one in self.outdated)

    def sent_in(self, message: str) -> Self:
        return self.replace(outdated=()) if self.outdated else self

    def _arrive(self, before: Self) -> None:
        options = self.options = options_in({"options": self.data})
        origins, earlier = self.origins, before.origins
        is_same_data = origins is not None and origins.are(earlier)
        if origins and not origins.are(self._stock.origins):
            self._stock = Stock(origins)
        is_same_list = options.keys == before.options.keys and not before._sought
        if is_same_list and (is_same_data or not (self.hidden or self.outdated)):
            return
        ticked = [*(Pick.at(before.options, row) for row in sorted(before.rows)), *before._sought]
        picks = {one.key: one for one in (*ticked, *before.hidden, *before.outdated)}
        self.rows, self._sought = frozenset(options.positions([*picks])), ()
        for row in self.rows:
            del picks[options.keys[row]]
        # These are hidden if no list can tell, as when a formula words the options.
        unsure: Sequence[Pick] = ()
        if picks and origins and origins.values:
            is_unchanged = before.data is None or bool(earlier and earlier.values == origins.values)
            unsure = [*ticked, *before.hidden] if is_same_data else before.hidden if is_unchanged else ()
        unsure_keys = {one.key for one in unsure}
        behind = self._stock.behind(options) if picks else []

        def is_hidden(key: str) -> bool:
            if any(key in keys for keys in self._stock.all):
                return any(key in keys for keys in behind)
            return key in unsure_keys

        self.hidden, self.outdated = [], []
        for key, one in picks.items():
            (self.hidden if is_hidden(key) else self.outdated).append(one)

    def _save(self) -> dict[str, Any]:
        """A key is enough for an option that a restored card will list."""
        keys = [*map(self.options.keys.__getitem__, sorted(self.rows)), *(one.key for one in self._sought)]
        return {
            "ticked": keys,
            "hidden": [*map(_packed, self.hidden)],
            "outdated": [*map(_packed, self.outdated)],
            "text": self.text,
        }

    @classmethod
    def _recall(cls, saved: dict[str, Any]) -> Self:
        return cls().replace(
            _sought=[Pick(key, key, key) for key in saved["ticked"]],
            hidden=[*map(_unpacked, saved["hidden"])],
            outdated=[*map(_unpacked, saved["outdated"])],
            text=saved["text"],
        )


def _packed(pick: Pick) -> list[Any]:
    return [*pick, [*spellings_in(pick.value)]]


def _unpacked(packed: list[Any]) -> Pick:
    key, label, value, spellings = packed
    return Pick(key, label, respelled(value, spellings))
