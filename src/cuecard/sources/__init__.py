"""Files as values, under the path rule."""

from cuecard.sources.files import Files, Snapshots
from cuecard.sources.obvious import obvious_program

__all__ = ["Files", "Snapshots", "obvious_program"]
