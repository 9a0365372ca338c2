"""`NamedTuple` for the modules that every start loads.

Before Python 3.14, that of `typing` compiles the annotation of each field, which nothing here reads. This one
leaves them as text, and so makes a class in half the time.
"""

from __future__ import annotations

import sys
from collections import namedtuple
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

if TYPE_CHECKING or sys.version_info >= (3, 14):
    from typing import NamedTuple
else:

    class _Maker(type):
        def __new__(cls, name, bases, body):
            fields = body["__annotations__"]
            defaults = {field: body.pop(field) for field in fields if field in body}
            made = namedtuple(name, fields, defaults=defaults.values(), module=body["__module__"])
            if made._field_defaults.keys() != defaults.keys():
                raise TypeError(f"In {name}, a field without a default follows one that has one.")
            for key, value in body.items():
                setattr(made, key, value)
            return made

    NamedTuple = type.__new__(_Maker, "NamedTuple", (), {})
