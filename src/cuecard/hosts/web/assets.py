"""The script that paints cards, for a page with a transport of its own."""

from cuecard.hosts.pages.assets import page_script

__all__ = ["page_script"]
