"""A number as text with all of its digits, less what binary fractions add to them.

Noise arises in two ways. A result may be off in its last place, as 0.1 + 0.2 is 0.30000000000000004; that is
plain from the number alone, and goes when it is written. And taking away a near number brings that last place
to the front, as 100.1 - 100 is 0.09999999999999432; only the operands show this, so it goes in the sum.
"""

from __future__ import annotations

import math

_SURE_DIGITS = 15
"""Any decimal of this many digits comes back unchanged from a double."""


def number_text(value: float) -> str:
    """As JavaScript writes it: with an exponent only below 0.000001 and from 1e21."""
    if isinstance(value, int) or (value.is_integer() and abs(value) < 1e16):
        return str(int(value))
    text = repr(without_noise(value))
    digits, _, exponent = text.partition("e")
    if not exponent:
        return text.removesuffix(".0")
    if not -7 < int(exponent) < 21:
        return f"{digits}e{int(exponent):+}"
    from decimal import Decimal

    return f"{Decimal(text):f}"


def without_noise(value: float) -> float:
    """The short decimal from which `value` differs only in its last place, or else `value`."""
    near = float(f"{value:.{_SURE_DIGITS}g}")
    if near == value or near != float(f"{value:.12g}"):
        return value
    # A time such as 1700000000.000001 fills a double, and means its last digit.
    return value if abs(value) >= 1e9 and value == float(f"{value:.16g}") else near


def cancelled(total: float, largest: float) -> float:
    """A sum without the digits that lie beyond those of its `largest` term."""
    if not 0 < abs(total) < abs(largest) / 4 or total.is_integer():
        return total
    return round(total, -math.ceil(math.log10(4 * math.ulp(largest))))


def added(left: float, right: float) -> float:
    total = left + right
    return total if (left < 0) == (right < 0) else cancelled(total, left)


def subtracted(left: float, right: float) -> float:
    return cancelled(left - right, left)
