"""Cards that people write in Python, for a host or a test."""

from __future__ import annotations

from pathlib import Path

from cuecard.card.scripted import ScriptedCard
from cuecard.nodes import Props
from cuecard.script.python import Describe, OnEvent, PythonProgram, Ui
from cuecard.sources import Files

ui = Ui()


def python_card(
    describe: Describe,
    on_event: OnEvent | None = None,
    *,
    state: Props | None = None,
    title: str = "",
    keys: bool = False,
) -> ScriptedCard:
    """A live card, for a host or a test. `state` is changed in place; `keys` asks for key events."""
    program = PythonProgram(describe, on_event, {} if state is None else state, keys)
    card = ScriptedCard(program, title=title, reader=Files(Path.cwd()))
    card.close()
    return card
