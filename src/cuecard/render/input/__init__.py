"""From keys and clicks to the events that a card takes: what each key means, and when a press counts."""

from cuecard.render.input.controller import Controller
from cuecard.render.input.decoder import Decoder, Input, Key, Message, Mouse, Paste, Report
from cuecard.render.input.editor import Editor
from cuecard.render.input.keys import key_name

__all__ = [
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
