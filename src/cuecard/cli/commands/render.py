"""`cuecard render`: draw a card without a terminal, after operating it."""

from __future__ import annotations

import argparse
import json
import os
import sys
from itertools import count
from typing import TYPE_CHECKING, Any

from cuecard.card.base import BaseCard
from cuecard.cli.errors import UsageError
from cuecard.cli.loading import load_card, load_catalog
from cuecard.language.values import to_data
from cuecard.nodes import Effect, Open, Reply, Update
from cuecard.nodes.text import clean

if TYPE_CHECKING:
    from cuecard.render.input import Controller


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a program, a script, a data file, or -")
    parser.add_argument("--to", choices=("text", "ansi", "html", "tsp", "json"), default="text")
    parser.add_argument("--width", type=int, default=80, metavar="N", help="in cells (default: 80)")
    parser.add_argument("--catalog", metavar="JSON", help="use this table of signatures")
    steps = parser.add_argument_group("steps", "Each may be repeated. They are taken in the order given.")
    for option, metavar, summary in (
        ("set", "NAME=JSON", "give a field or state a value"),
        ("press", "LABEL", "press the first button with this label"),
        ("key", "KEY", "press a key, such as tab, enter or y; focus starts at the first control"),
    ):
        steps.add_argument(
            f"--{option}", dest="steps", action=_Step, default=[], metavar=metavar, help=summary
        )


class _Step(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        namespace.steps = [*namespace.steps, (self.option_strings[0], values)]


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.width <= 10_000:
        raise UsageError("--width takes a number from 1 to 10000.")
    card = load_card(args.file, load_catalog(args.catalog))
    try:
        effects = _Operator(card).take(args.steps)
        print(_draw(card, args, effects).rstrip("\n"))
        problems = card.problems
    finally:
        card.release()
    if args.to != "json":
        for problem in problems:
            print(clean(f"{args.file}: {problem}"), file=sys.stderr)
    return 0


class _Operator:
    def __init__(self, card: BaseCard) -> None:
        self.card = card
        self.controller: Controller | None = None

    def take(self, steps: list[tuple[str, str]]) -> list[Effect]:
        effects: list[Effect] = []
        for option, text in steps:
            try:
                effects += self._key(text) if option == "--key" else self._change(option, text)
            except (KeyError, ValueError) as error:
                raise UsageError(clean(f"{option} {text}: {error.args[0]}")) from None
        return effects

    def _change(self, option: str, text: str) -> list[Effect]:
        update: Update
        if option == "--press":
            update = self.card.press(text)
        else:
            name, _, value = text.partition("=")
            try:
                update = self.card.set(name, json.loads(value))
            except json.JSONDecodeError:
                raise ValueError(
                    f"The value must be JSON, so text needs its quotes: {name}='\"text\"'."
                ) from None
        if self.controller:
            self.controller.apply(update.patches)
        return update.effects

    def _key(self, key: str) -> list[Effect]:
        from cuecard.render.input import Controller, key_name

        if self.controller is None:
            self.controller = Controller(self.card, clock=count().__next__)
        if not self.controller.focused:
            self.controller.enter()
        # Whoever writes the keys down has had all the time to read what they send.
        focus, consent = self.controller.focus or "", self.controller.consent
        consent.show({focus: self.controller.preview(focus)})
        consent.painted()
        return self.controller.key(key_name(key))


def _draw(card: BaseCard, args: argparse.Namespace, effects: list[Effect]) -> str:
    if args.to == "json":
        told = [
            {"kind": "open", "url": effect.url}
            if isinstance(effect, Open)
            else {"kind": "reply" if isinstance(effect, Reply) else "copy", "text": effect.text}
            for effect in effects
        ]
        problems = [problem._asdict() for problem in card.problems]
        tree = to_data(card.tree().to_json())
        return json.dumps({"tree": tree, "state": card.state, "effects": told, "problems": problems})
    if args.to == "tsp":
        from cuecard.render.tsp import document

        return json.dumps(document(card))
    root = card.tree(static=True)
    if args.to == "html":
        from cuecard.render.html import export_html

        # The rest of a shape names columns, which the card may leave out.
        return export_html(root, [f"{shape.partition('): ')[0]})" for shape in card.shapes])
    if args.to == "ansi":
        from cuecard.render.terminal import Theme, ansi_text

        return ansi_text(root, args.width, Theme(colors=0) if os.environ.get("NO_COLOR") else None)
    from cuecard.render.text import plain_text

    return plain_text(root, args.width)
