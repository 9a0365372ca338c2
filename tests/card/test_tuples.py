import pickle
import typing

import pytest

from cuecard import tuples
from cuecard.nodes import Event


def told(base):
    class Place(base):
        """Where it is."""

        line: int
        file: str = "a"
        MOST = 9

        @property
        def text(self):
            return f"{self.file}:{self.line}"

        @classmethod
        def first(cls):
            return cls(1)

    place = Place.first()._replace(file="b")
    about = (Place.__doc__, Place.__module__, Place.__match_args__, Place._field_defaults, Place.MOST)
    return (*about, Place.__bases__, place, repr(place), place.text, hasattr(place, "__dict__"))


def test_it_makes_what_typing_makes():
    assert told(tuples.NamedTuple) == told(typing.NamedTuple)
    assert pickle.loads(pickle.dumps(Event("a", "press"))) == Event("a", "press")


def test_a_default_never_slips_to_another_field():
    with pytest.raises(TypeError, match="default"):

        class Place(tuples.NamedTuple):
            line: int = 1
            file: str
