"""Cards in Tern's Surface Protocol: trees of its kinds, the ops between two of them, and its events."""

from cuecard.render.tsp.hello import FEATURES, NEWEST, WANTED, Hello, check
from cuecard.render.tsp.viewer import TspViewer, document

__all__ = ["FEATURES", "NEWEST", "WANTED", "Hello", "TspViewer", "check", "document"]
