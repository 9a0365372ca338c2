"""A card in use: its viewers, its clock, its saved copy and its replies. Every host holds cards this way."""

from cuecard.live.card import Attachment, LiveCard, Viewer, perform

__all__ = ["Attachment", "LiveCard", "Viewer", "perform"]
