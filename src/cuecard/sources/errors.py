LIMIT = 64 * 1024 * 1024
"""The bytes that all of a card's sources may hold together."""


class SourceError(Exception):
    """A source cannot be read. The model sees the message, so it holds nothing from inside a file."""


class Refused(SourceError):
    """The path rule keeps this file from cards."""


class PrivateError(SourceError):
    """Whether it happens depends on values, so only the person hears of it."""


class Missing(SourceError):
    def __init__(self) -> None:
        super().__init__("there is no such file; paths start at the working folder")


class TooLarge(SourceError):
    def __init__(self) -> None:
        super().__init__(f"it would take this card's sources past their limit of {LIMIT >> 20} MB")
