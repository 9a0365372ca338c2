"""A client for the VMark editor's local bridge."""

from cuecard.vmark.client import VMark
from cuecard.vmark.discovery import installed
from cuecard.vmark.errors import VMarkError

__all__ = ["VMark", "VMarkError", "installed"]
