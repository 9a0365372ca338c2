"""Cards that people write in Python, shown by one call."""

from __future__ import annotations

from pathlib import Path

from cuecard.card.scripted import ScriptedCard
from cuecard.hosts.tty import Outcome, show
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


def show_card(
    describe: Describe,
    on_event: OnEvent | None = None,
    *,
    state: Props | None = None,
    title: str = "",
    keys: bool = False,
    timeout: float | None = None,
) -> Outcome:
    """Show a card on the terminal until it is answered or dismissed. Raises `ValueError` if it fails."""
    card = python_card(describe, on_event, state=state, title=title, keys=keys)
    if not card.mounted:
        raise ValueError(f"The card could not be drawn: {card.problems[0]}")
    return show(card, timeout=timeout)
