"""A test's person takes the time to see what a press has brought up, as a real one must."""

import itertools
import time

from cuecard.render.input.consent import DWELL

CLICK = "click"
_PRESSES = {"enter", "Enter", "\r", CLICK}
_ANSWERS = {*_PRESSES, "y"}


def unhurried():
    """A clock for a viewer in this process, by which every two moments lie a second apart."""
    return itertools.count().__next__


class Pace:
    """Waits between two presses, for a viewer in another process."""

    def __init__(self):
        self._last = None

    def before(self, name):
        if name == CLICK or (name in _ANSWERS and self._last in _PRESSES):
            time.sleep(DWELL + 0.2)
        self._last = name
