"""From the bytes that a terminal sends to the events that a card takes. Every terminal viewer shares it."""

from cuecard.render.input.controller import Asking, Controller
from cuecard.render.input.decoder import Decoder, Input, Key, Message, Mouse, Paste, Report
from cuecard.render.input.editor import Editor
from cuecard.render.input.keys import key_name

__all__ = [
    "Asking",
    "Controller",
    "Decoder",
    "Editor",
    "Input",
    "Key",
    "Message",
    "Mouse",
    "Paste",
    "Report",
    "key_name",
]
