"""Errors that the command line reports in one line."""


class UsageError(Exception):
    """The call was wrong: a missing file, a bad option, an unknown name."""
