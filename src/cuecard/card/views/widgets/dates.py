"""Tern's `calendar` and `date`: a day or a range, picked on a board of days."""

from __future__ import annotations

from datetime import date, timedelta
from functools import partial
from typing import Any

from cuecard.card.views.widgets.widget import Widget, muted, strip
from cuecard.nodes import Node, Props, node

_MONTH_NAMES = "January February March April May June July August September October November December"
_WEEKDAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_LOOKS: dict[str, Props] = {
    "picked": {"background": "accent", "bold": True},
    "between": {"background": "neutral"},
    "today": {"color": "accent", "bold": True},
}


class CalendarView(Widget):
    """A month, or a week with presets. Days are ISO text, which sorts as they do."""

    @property
    def ends(self) -> list[str]:
        value = self.current("value", [])
        return sorted(filter(None, value if isinstance(value, list) else [value]))

    def parts(self, source: Node) -> list[Any]:
        return [*self.board(), muted("picked", self.reading()), muted("note", self.props.get("note"))]

    def reading(self) -> str:
        days = [f"{_month_name(day)[:3]} {int(day[8:])}, {day[:4]}" for day in self.ends]
        return " – ".join([*days, "…"] if self._awaits_end else days)

    @property
    def _awaits_end(self) -> bool:
        return bool(self.props.get("range")) and len(self.ends) == 1

    def board(self) -> list[Node | None]:
        head, days = self._week() if self.props.get("variant") == "week" else self._month()
        first = next(at - day.weekday() for at, day in enumerate(days) if day)
        # Wider than a day, so that there is room for the marks of focus.
        names = [node("text", text=f" {_WEEKDAYS[(at - first) % 7]} ", tone="muted") for at in range(7)]
        tones = {mark["date"]: mark.get("tone", "accent") for mark in self.props.get("marks", ())}
        cells = [self._day(day.isoformat(), tones) if day else node("el", text=" ") for day in days]
        layout = {"display": "grid", "columns": 7}
        return [head, node("el", [*names, *cells], key="days", role="days", layout=layout)]

    def _month(self) -> tuple[Node | None, list[date | None]]:
        month = self.current("month") or (self.ends or [self._nearest(self.props["today"])])[0][:7]
        first = date.fromisoformat(f"{month}-01")
        after = (first + timedelta(31)).replace(day=1)
        blanks = (first.weekday() + (self.props.get("weekStart") == "sun")) % 7
        steps = [("earlier", "‹", first - timedelta(1)), ("later", "›", after)]
        head = strip(
            "head",
            *(self._step(key, sign, day.isoformat(), month) for key, sign, day in steps),
            node("text", key="title", spans=[{"t": f"{_month_name(month)} {month[:4]}", "s": "strong"}]),
        )
        return head, [*[None] * blanks, *(first + timedelta(n) for n in range((after - first).days))]

    def _step(self, key: str, sign: str, day: str, month: str) -> Node:
        allowed = self._nearest(day)
        can_go = allowed <= day if day < month else allowed >= day
        turn = partial(self._turn, day[:7]) if can_go else None
        return self.button(key, sign, turn, aria=f"{_month_name(day)} {day[:4]}")

    def _turn(self, month: str) -> None:
        self.choose("month", month)
        self.emit("action", act="month", value=month)

    def _week(self) -> tuple[Node | None, list[date | None]]:
        # The strip stays where it is while the person picks in it.
        given = self.props.get("value") or self.props["today"]
        last = date.fromisoformat(max(filter(None, given)) if isinstance(given, list) else given)
        presets = [
            self.button(
                f"preset:{at}",
                preset.get("label", preset["id"]),
                partial(self._preset, preset["id"]),
                variant="primary" if preset["id"] == self.current("preset") else None,
            )
            for at, preset in enumerate(self.props.get("presets", ()))
        ]
        return strip("head", *presets) if presets else None, [last - timedelta(6 - n) for n in range(7)]

    def _preset(self, id: str) -> None:
        self.choose("preset", id)
        self.emit("select", item=id)

    def _nearest(self, day: str) -> str:
        """The nearest day that may be picked."""
        nearest: str = min(max(day, self.props.get("min", "1000-01-01")), self.props.get("max", "8999-12-31"))
        return nearest

    def _day(self, day: str, tones: dict[str, str]) -> Node:
        ends, is_allowed = self.ends, self._nearest(day) == day
        look = "picked" if day in ends else "between" if ends and ends[0] < day < ends[-1] else None
        look = look or ("today" if day == self.props["today"] else None)
        return node(
            "el",
            text=f"{int(day[8:]):2}" + "•" * (day in tones),
            aria=f"{_month_name(day)} {int(day[8:])}, {day[:4]}",
            attrs=look and {"data-day": look},
            layout=_LOOKS.get(look or ""),
            tone=None if look == "picked" else tones.get(day) if is_allowed else "muted",
            **self.pressed(day, partial(self._pick, day) if is_allowed else None),
        )

    def _pick(self, day: str) -> None:
        if self.props.get("range") and not self._awaits_end:
            self.choose("value", [day, None])
            return
        value = sorted([*self.ends, day]) if self.props.get("range") else day
        self.choose("value", value)
        self.choose("preset", "")
        self.picked()
        self.emit("change", value=value)

    def picked(self) -> None:
        """A day, or both ends, have been picked."""


class DateView(CalendarView):
    """A field that opens a calendar below itself."""

    def parts(self, source: Node) -> list[Any]:
        is_open = self.current("open")
        prompt = self.props.get("placeholder") or ("Pick dates" if self.props.get("range") else "Pick a date")
        text = f"{self.reading() or prompt} {'▴' if is_open else '▾'}"
        field = strip("field", self.button("date", text, partial(self._open, not is_open)))
        return [field, *self.board(), muted("note", self.props.get("note"))] if is_open else [field]

    def _open(self, is_open: bool) -> None:
        self.choose("open", is_open)
        self.place.focus("field")
        self.emit("toggle", collapsed=not is_open, open=is_open)

    def picked(self) -> None:
        self._open(False)


def _month_name(day: str) -> str:
    return _MONTH_NAMES.split()[int(day[5:7]) - 1]
