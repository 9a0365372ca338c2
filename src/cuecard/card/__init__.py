"""One card's life: text and events in, patches and effects out."""

from cuecard.card.programmed import ProgrammedCard

Card = ProgrammedCard
"""The name by which the manual knows a card that reads no files."""

__all__ = ["Card", "ProgrammedCard"]
