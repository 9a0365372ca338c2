LIMIT = 64 * 1024 * 1024
"""The bytes that all of a card's sources may hold together."""


class SourceError(Exception):
    """A source cannot be read. The model sees the message, so it holds nothing from inside a file."""


class Refused(SourceError):
    """The path rule keeps this file from cards."""


class PrivateError(SourceError):
    """A failure that depends on values, so that only the person hears of it."""


class Missing(SourceError):
    """A source's file does not exist."""

    def __init__(self) -> None:
        super().__init__("there is no such file; paths start at the working folder")


class TooLarge(SourceError):
    """A source is past the limit on a card's bytes."""

    def __init__(self) -> None:
        super().__init__(f"it would take this card's sources past their limit of {LIMIT >> 20} MB")
