"""How the plain fields bind their state."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from cuecard.catalog.options import options_in
from cuecard.language.terms import blocks_in
from cuecard.language.values import is_number, read_number, to_text
from cuecard.language.vocabulary import Arguments, Binding

_MOST_PLACES = 6


def _text(value: Any, args: Arguments) -> Any:
    if isinstance(value, list | dict):
        raise ValueError("takes text")
    return value if is_number(value) else to_text(value)


def _title(value: Any, args: Arguments) -> str | None:
    return None if value is None else to_text(_text(value, args))


def _offered(value: Any, args: Arguments) -> Any:
    """An answer that is no longer among the options cannot be seen, so it must not be sent."""
    if value is None or "options" not in args:
        return value
    options = options_in(args)
    if (position := options.find(value)) is not None:
        return options.held(position)
    if args.get("other") or value == "":
        return _title(value, args)
    raise ValueError("takes one of its options")


def _first_choice(args: Arguments) -> Any:
    try:
        return _offered(args.get("value"), args)
    except ValueError:
        return None


def _chosen(held: Any, args: Arguments) -> Any:
    options = options_in(args)
    position = options.find(held)
    return held if position is None else options.values[position]


def _switch(value: Any, args: Arguments) -> bool:
    if value not in (None, True, False):
        raise ValueError("takes true or false")
    return bool(value)


def _number(value: Any, args: Arguments) -> float:
    number: Any = read_number(value) if type(value) is str else value
    if not is_number(number) or not abs(number) < math.inf:
        raise ValueError("takes a number")
    return float(number)


class Scale(NamedTuple):
    """Where a slider can stop: at both ends, at its `start`, and at whole steps from its `origin`."""

    low: float
    high: float
    step: float
    origin: float
    start: float

    @classmethod
    def of(cls, low: float, high: float, start: float | None = None, step: float | None = None) -> Scale:
        """Without a step, it is the last decimal place that the other numbers use."""
        low, high = sorted((low, high))
        start = low if start is None else min(max(start, low), high)
        if not step:
            places = (len(to_text(number).partition(".")[2]) for number in (low, high, start))
            step = 10.0 ** -max((count for count in places if count <= _MOST_PLACES), default=0)
        scale = cls(low, high, abs(step), low if math.isfinite(low) else 0.0, start)
        # From 1 to 100 by 5, starting at 50, means the multiples of 5.
        round_numbers = scale._replace(origin=0.0)
        return round_numbers if scale._stepped(start) != start == round_numbers._stepped(start) else scale

    def nearest(self, number: float) -> float:
        if number in (self.low, self.high, self.start):
            return float(number)
        return float(min(max(self._stepped(min(max(number, self.low), self.high)), self.low), self.high))

    def _stepped(self, number: float) -> float:
        steps = (number - self.origin) / self.step
        if not abs(steps) < 2**52:
            return number
        # Rounded at the step's own last digits, since 0.1 steps from -1 would miss 0 by a little.
        exact = self.origin + math.floor(steps + 0.5 + 1e-9) * self.step
        return round(exact, 14 - math.floor(math.log10(max(abs(exact), abs(self.origin), self.step)))) + 0.0


def _scale(args: Arguments) -> Scale:
    return Scale.of(
        args.get("min", -math.inf), args.get("max", math.inf), args.get("value"), args.get("step")
    )


def _on_scale(value: Any, args: Arguments) -> float:
    """A step that was only guessed binds the person, and not the program."""
    number, scale = _number(value, args), _scale(args)
    return scale.nearest(number) if args.get("step") else float(min(max(number, scale.low), scale.high))


def _titles(args: Arguments) -> list[str | None]:
    return [section.arg("title") for section in blocks_in(args.get("sections"))]


def _is_a_title(value: Any, args: Arguments) -> None:
    if _title(value, args) not in _titles(args):
        raise ValueError("takes the title of one of its tabs")


TEXT = Binding(("value",), lambda args: args.get("value", ""), _text, gives="text")
OPTION = Binding(
    ("value", "options", "other"), _first_choice, _offered, _chosen, spares=("options",), gives="text"
)
SWITCH = Binding(("value",), lambda args: args.get("value", False), _switch)
NUMBER = Binding(("value",), lambda args: args.get("value", 0.0), _number, gives="a number")
SLIDER = Binding(
    ("value", "min", "max", "step"),
    lambda args: _number(_scale(args).start if "value" in args else args.get("min", 0.0), args),
    _on_scale,
    spares=("max",),
    gives="a number",
)
CHOSEN_TAB = Binding(
    ("sections",), lambda args: next(iter(_titles(args)), None), _title, verify=_is_a_title, gives="text"
)


def entered(binding: Binding, value: Any, args: Arguments) -> Any:
    """What to hold for a value that is given as the person's. Raises `ValueError`, saying what is wanted."""
    if binding.verify:
        binding.verify(value, args)
    return _scale(args).nearest(_number(value, args)) if binding is SLIDER else binding.accept(value, args)
