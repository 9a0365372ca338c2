"""A live card on the person's own terminal."""

from cuecard.hosts.common.outcome import Outcome
from cuecard.hosts.tty.session import show

__all__ = ["Outcome", "show"]
