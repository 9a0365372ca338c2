"""One card's life: text and events in, patches and effects out."""

from cuecard.card.programmed import ProgrammedCard

Card = ProgrammedCard

__all__ = ["Card", "ProgrammedCard"]
