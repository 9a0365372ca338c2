"""Finding out whether the terminal is Tern. Some terminals print the question, so only Tern is asked."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cuecard.hosts.tty.console import Console
from cuecard.hosts.tty.screen import ASK_ATTRIBUTES, PASTE_ON
from cuecard.render.input import Input, Message, Report

_HELLO = {"q": "hello", "v": [1], "app": "cuecard", "features": ["edit", "undo", "send"]}
_HELLO_SECONDS = 1.0
_TMUX_SECONDS = 2.0
_RECORD = "TERN_TSP_RECORD"


class Link:
    """TSP messages over a console. With `record`, each is also appended there as a line of JSON."""

    def __init__(self, console: Console, record: str | None) -> None:
        self.console = console
        self.limit = 65536
        self.through_tmux = False
        self._record = record

    def send(self, verb: str, body: Any, params: Mapping[str, str] | None = None) -> None:
        """`body` is JSON data, or the text of a blob."""
        from cuecard.render.tsp.wire import encode

        self._log("out", verb, dict(params or {}), body)
        self.console.write(encode(verb, body, params, self.limit))

    def greet(self) -> None:
        self.send("q", _HELLO)

    def receive(self, item: Input) -> dict[str, Any] | None:
        """The body of a TSP message, if `item` is a sound one."""
        if not isinstance(item, Message):
            return None
        try:
            body = json.loads(item.body)
        except (ValueError, RecursionError):
            return None
        self._log("in", item.verb, {}, body)
        return body if isinstance(body, dict) else None

    def _log(self, direction: str, verb: str, params: dict[str, str], body: Any) -> None:
        if self._record:
            line = {
                "t": round(time.time() * 1000),
                "dir": direction,
                "verb": verb,
                "params": params,
                "body": body,
            }
            with suppress(OSError), open(self._record, "a", encoding="utf-8") as file:
                file.write(json.dumps(line) + "\n")


class Probe:
    """The question whether a terminal is Tern, and what must be put back after asking it."""

    def __init__(self, console: Console, environ: Mapping[str, str]) -> None:
        self.link = Link(console, environ.get(_RECORD))
        self._environ = environ
        self._pane: str | None = None

    def __enter__(self) -> Probe:
        return self

    def __exit__(self, *_: object) -> None:
        self._allow_titles()

    def _allow_titles(self) -> None:
        if self._pane:
            _tmux("set-option", "-pu", "-t", self._pane, "allow-set-title")
            self._pane = None

    def ask(self) -> dict[str, Any] | None:
        """Tern's hello, if this is Tern."""
        environ, console = self._environ, self.link.console
        if environ.get("TERN_TSP") == "0" or environ.keys() & {"STY", "ZELLIJ"}:
            return None
        if "TMUX" in environ:
            if "TMUX_PANE" not in environ or not _tmux("show-options", "-qv", "@tern-tsp"):
                return None
            # tmux would take each message for the pane's title.
            self._pane, self.link.through_tmux = environ["TMUX_PANE"], True
            _tmux("set-option", "-p", "-t", self._pane, "allow-set-title", "off")
        elif environ.get("TERM_PROGRAM") != "tern" and environ.get("TERN_TSP") != "1":
            return None
        console.write(PASTE_ON)  # Pasted text must never pass for Tern's.
        self.link.greet()
        # Every terminal answers this, and Tern after its hello. tmux would answer before Tern could.
        console.write("" if self._pane else ASK_ATTRIBUTES)
        hello = None

        def is_last(item: Input) -> bool:
            nonlocal hello
            if (body := self.link.receive(item)) and body.get("r") == "hello" and body.get("v") == 1:
                hello = body
            return hello is not None if self._pane else item == Report("attributes")

        console.read_until(is_last, _HELLO_SECONDS)
        if hello is None:
            self._allow_titles()
        return hello


def _tmux(*words: str) -> str:
    import subprocess

    try:
        done = subprocess.run(
            ["tmux", *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TMUX_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()
