"""The methods that the plugin's JavaScript calls."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuecard.agent.tools import Result, find_tool, note
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.hosts.extension.session import described

if TYPE_CHECKING:
    from cuecard.hosts.opencode.room import Room
    from cuecard.store import Store

FENCES = (
    "A GenUI program in a ```genui fence in your answer draws in place as you write it, and you hear of its "
    "problems next turn. genui_render reports them at once, and can edit a card."
)


class Engine:
    def __init__(self, peer: Peer, settings: Settings) -> None:
        self._peer = peer
        self._settings = settings
        self._rooms: dict[str, Room] = {}

    def methods(self) -> dict[str, Callable[..., Any]]:
        def in_room(name: str) -> Callable[..., Any]:
            return lambda session, **given: getattr(self._rooms[session], name)(**given)

        return {
            "offer": self.offer,
            "gui": self.gui,
            "open": self.open,
            "shut": self.shut,
            "run": self.run,
            "leave": self.leave,
            "launch": self.launch,
            **{name: in_room(name) for name in ("text", "locate", "turn", "view", "abandon", "settle")},
        }

    def offer(self) -> dict[str, Any]:
        tools = described(cards=self._settings.cards, skills=True, vmark=self._settings.vmark)
        return {"tools": tools, "note": f"{note(skills=True)} {FENCES}"}

    def gui(self) -> dict[str, str]:
        """The body of the function that the desktop app's loader runs."""
        import json

        from cuecard.hosts.pages.assets import page_script
        from cuecard.render.html import stylesheet

        here = Path(__file__).parent
        link = (here / "link.mjs").read_text("utf-8").replace("\nexport ", "\n")
        parts = [f"const STYLESHEET = {json.dumps(stylesheet())};", page_script(), link]
        return {"code": "\n".join([*parts, (here / "gui.js").read_text("utf-8")])}

    def open(self, session: str, folder: str, **history: Any) -> list[str]:
        """Take up a session's cards, anew if an undo or a redo has changed them. Gives the undone calls."""
        from cuecard.hosts.opencode.branch import Branch

        branch, before = Branch(**history), self._rooms.get(session)
        calls = branch.calls(self._store, session)
        if not (before and before.holds(calls)):
            self._furnish(session, folder, calls, branch.parents)
        return sorted({record.call for record in self._store.records(session)}.difference(calls))

    def _furnish(self, session: str, folder: str, calls: list[str], parents: list[str]) -> None:
        from cuecard.agent.conversation import Conversation
        from cuecard.hosts.opencode.room import Room

        before = session in self._rooms
        self.shut(session)
        conversation = Conversation(self._store, session, folder)
        conversation.resume(calls, parents)
        self._rooms[session] = Room(conversation, self._peer, self._settings)
        if before:
            self._peer.notify("restart", session=session)
        else:
            conversation.recover()

    def shut(self, session: str) -> None:
        if room := self._rooms.pop(session, None):
            room.conversation.close()

    def run(self, session: str, call: str, tool: str, arguments: dict[str, Any], seen: bool) -> Any:
        room, run = self._rooms[session], find_tool(tool).run

        def conclude(result: Result) -> dict[str, Any]:
            result = room.conversation.present(call, tool, result)
            room.show(call)
            images = [image._asdict() for image in result.images]
            shown = call in room.conversation.entries
            return {"text": result.text, "isError": result.is_error, "images": images, "shown": shown}

        if run is None:
            return conclude(room.conversation.run(call, tool, arguments))
        outcome: Future[Any] = self._peer.background(partial(run, arguments, session, seen), conclude)
        return outcome

    def leave(self, viewer: str) -> None:
        for room in self._rooms.values():
            room.leave(viewer)

    def launch(self, target: str) -> dict[str, Any]:
        """Open a link or a file, for a TUI. An editor that needs the terminal is left to it, as `command`."""
        from cuecard.hosts.common.opening import open_target

        command: list[str] = []
        return {"trouble": open_target(target, None, command.extend), "command": command}

    def idle(self) -> float | None:
        waits = [wait for room in self._rooms.values() for wait in room.idle()]
        return min((wait for wait in waits if wait is not None), default=None)

    def close(self) -> None:
        for room in self._rooms.values():
            room.conversation.close()
        if "_store" in vars(self):
            self._store.close()

    @cached_property
    def _store(self) -> Store:
        from cuecard.store import Store

        return Store(self._settings.home)
