"""Renderers: nodes in, something to look at out. They do no I/O and read no clock."""
