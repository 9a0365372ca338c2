"""A card in a terminal, without I/O: patches and input in, framed lines and effects out."""

from cuecard.render.viewer.frame import Frame, card_rows
from cuecard.render.viewer.gallery import Gallery
from cuecard.render.viewer.viewer import Viewer

__all__ = ["Frame", "Gallery", "Viewer", "card_rows"]
