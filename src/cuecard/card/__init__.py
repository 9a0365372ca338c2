"""One card's life: text and events in, patches and effects out."""

from cuecard.card.programmed import Card

__all__ = ["Card"]
