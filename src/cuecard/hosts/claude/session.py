"""The methods that the mod calls."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuecard.agent import commands
from cuecard.agent.tools import offered, with_note
from cuecard.hosts.claude import keys, plans, plugin
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.common.settings import Settings
from cuecard.hosts.tui.session import Session

if TYPE_CHECKING:
    from cuecard.agent.conversation import Conversation
    from cuecard.hosts.claude.placement import ClaudePlacement
    from cuecard.store import Posted, Record


class ClaudeSession(Session):
    """One run of Claude Code. `folder` holds the mod, which was loaded in that `edition`."""

    def __init__(self, peer: Peer, settings: Settings, folder: Path, edition: str) -> None:
        super().__init__(peer, settings)
        self._folder, self._edition = folder, edition
        self._placement: ClaudePlacement
        self._plan: tuple[str, str] | None = None
        """The call of the plan's card, and the text that it shows."""

    def methods(self) -> dict[str, Callable[..., Any]]:
        return super().methods() | {
            "begin": self.take_up,
            "input": self.input,
            "command": self.command,
            "plan": self.plan,
            "closePlan": self.close_plan,
        }

    def offer(self) -> dict[str, Any]:
        """The tools, as Claude Code lists them. A mod of any edition understands `outdated`."""
        if self._edition != plugin.edition():
            plugin.renew(self._folder)
            return {"outdated": True}
        tools = [
            {
                "name": tool.name,
                "description": with_note(tool).description,
                "inputSchema": tool.parameters,
                "mcp": False,
                **({"isReadOnly": True} if tool.tier == "read" else {}),
                **({"isDestructive": True} if tool.destructive else {}),
            }
            for tool in offered(cards=self._settings.cards, skills=False, vmark=self._settings.vmark)
        ]
        return {"tools": tools, "problem": self._settings.problem}

    def take_up(self, conversation: str, calls: list[str], **rest: Any) -> None:
        """`begin`. Claude Code does not say which session a branch came from, but its calls do."""
        store, parents = self._settings.store, []
        if missing := set(calls) - {record.call for record in store.records(conversation)}:
            parents = [record.conversation for record in reversed(store.records()) if record.call in missing]
        self._plan = None
        self.begin(conversation, calls=calls, parents=list(dict.fromkeys(parents)), **rest)

    def input(self, kind: str, number: int, **given: Any) -> None:
        if kind == "key":
            kind, given = "keys", {"data": keys.sequence(**given)}
        self.terminal.input(number, kind, **given)

    def command(self, number: int, line: str, answer: str | None = None) -> bool:
        """`/card`, which goes to a waiting plan first. Says whether there is a card for the pane."""
        if line.strip():
            self.placement.leave()
        elif self._plan:
            self._placement.open(self._plan[0])
        self.terminal.input(number, "command", line=line, answer=answer)
        return bool(self.placement.gallery)

    def plan(self, text: str) -> dict[str, str] | None:
        """Show a plan that waits for approval."""
        self.close_plan()
        if not self._settings.plans:
            return None
        ours = plans.Plans(self._settings.home, self.conversation.id)
        live = self.conversation.open(ours.card(text, Path(self.conversation.folder)))
        self._plan = live.call, text
        self.placement.show(live.call)
        return {"card": live.call, "turnstile": str(ours.turnstile)}

    def close_plan(self) -> None:
        if self._plan:
            self._placement.remove(self._plan[0])
        self._plan = None

    def _place(self, conversation: Conversation) -> ClaudePlacement:
        from cuecard.hosts.claude.placement import ClaudePlacement

        # The calls that these plans waited in have ended.
        for call in [call for call, live in conversation.cards.items() if _is_plan(live.record)]:
            del conversation.cards[call]
        self._placement = ClaudePlacement(conversation, self._peer.notify)
        return self._placement

    def _deliver(self) -> None:
        self.conversation.replies.deliver(self._send)

    def _send(self, posted: Posted, text: str) -> None:
        record = self._settings.store.record(posted.card)
        live = self.conversation.cards.get(self._plan[0]) if self._plan else None
        if self._plan and live and live.id == posted.card:
            self._peer.notify("verdict", letter=posted.id, decision=plans.decision(self._plan[1], text))
        elif record and _is_plan(record):
            self.conversation.replies.settle(posted.id, sent=False)
        else:
            self._peer.send_reply(posted, text)

    def _copy(self, text: str) -> None:
        self._peer.notify("copy", text=text)

    def _open(self, target: str, folder: str) -> None:
        from cuecard.hosts.common.opening import open_target

        def edit(command: list[str]) -> None:
            self.placement.say("Claude Code cannot lend its terminal. Set VISUAL to an editor with a window.")

        if trouble := open_target(target, folder, edit):
            self.placement.say(trouble)


def _is_plan(record: Record) -> bool:
    return (record.tool, record.title) == (commands.NAME, plans.TITLE)
