"""The methods that the plugin's JavaScript calls."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuecard.agent.tools import Result, described, note
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.live.background import then
from cuecard.live.clock import earliest

if TYPE_CHECKING:
    from cuecard.hosts.opencode.session import Session

FENCES = (
    "A GenUI program in a ```genui fence in your answer draws in place as you write it, and you hear of its "
    "problems next turn. genui_render reports them at once, and can edit a card."
)


class Engine:
    """The sessions of one folder's plugin."""

    def __init__(self, peer: Peer, settings: Settings) -> None:
        self._peer = peer
        self._settings = settings
        self._sessions: dict[str, Session] = {}

    def methods(self) -> dict[str, Callable[..., Any]]:
        def in_session(name: str) -> Callable[..., Any]:
            return lambda session, **given: getattr(self._sessions[session], name)(**given)

        return {
            "offer": self.offer,
            "gui": self.gui,
            "open": self.open,
            "shut": self.shut,
            "run": self.run,
            "leave": self.leave,
            "launch": self.launch,
            "copy": self.copy,
            **{name: in_session(name) for name in ("text", "locate", "turn", "view", "abandon", "settle")},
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

        branch, before = Branch(**history), self._sessions.get(session)
        calls = branch.calls(self._settings.store, session)
        if not (before and before.holds(calls)):
            self._take_up(session, folder, calls, branch.parents)
        return sorted({record.call for record in self._settings.store.records(session)}.difference(calls))

    def _take_up(self, session: str, folder: str, calls: list[str], parents: list[str]) -> None:
        from cuecard.agent.conversation import Conversation
        from cuecard.hosts.opencode.session import Session

        before = session in self._sessions
        self.shut(session)
        conversation = Conversation(self._settings.store, session, folder, self._peer.soon)
        conversation.resume(calls, parents)
        self._sessions[session] = Session(conversation, self._peer, self._settings)
        if before:
            self._peer.notify("restart", session=session)
        else:
            conversation.replies.recover()

    def shut(self, session: str) -> None:
        if opened := self._sessions.pop(session, None):
            opened.conversation.close()

    def run(self, session: str, call: str, tool: str, arguments: dict[str, Any], seen: bool) -> Future[Any]:
        opened = self._sessions[session]

        def conclude(result: Result) -> dict[str, Any]:
            opened.show(call)
            return result.to_json(shown=call in opened.conversation.cards)

        return then(opened.conversation.call(call, tool, arguments, seen), conclude)

    def leave(self, viewer: str) -> None:
        for opened in self._sessions.values():
            opened.leave(viewer)

    def copy(self, text: str) -> None:
        """For a TUI, on its own machine. It asks its terminal itself."""
        from cuecard.hosts.common.clipboard import copy

        copy(text)

    def launch(self, target: str) -> dict[str, Any]:
        """Open a link or a file, for a TUI. An editor that needs the terminal is left to it, as `command`."""
        from cuecard.hosts.common.opening import open_target

        command: list[str] = []
        return {"trouble": open_target(target, None, command.extend), "command": command}

    def idle(self, now: float) -> float | None:
        return earliest(*(opened.idle(now) for opened in self._sessions.values()))

    def close(self) -> None:
        for opened in self._sessions.values():
            opened.conversation.close()
        self._settings.close()
