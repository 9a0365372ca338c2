"""Pages of cards in your own ASGI app."""

from cuecard.hosts.pages.app import CardApp

__all__ = ["CardApp"]
