"""Claude Code's hooks on `ExitPlanMode`. `hosts/claude/plans.py` tells how they and the mod work together.

Printing nothing leaves the plan to Claude Code's own dialog. So does any failure here.
"""

from __future__ import annotations

import json
import os
import sys
import time
from contextlib import aclosing, closing, suppress
from pathlib import Path
from typing import Any

from cuecard.hosts.claude.plans import Plans, decision
from cuecard.hosts.common import settings

_LOOK_EVERY = 0.1


def main() -> None:
    event, chosen = json.load(sys.stdin.buffer), settings.load()
    if not chosen.plans or event.get("agent_id") or os.environ.get("CLAUDE_CODE_ENTRYPOINT") != "cli":
        return
    plans, name = Plans(chosen.home, event["session_id"]), event["hook_event_name"]
    if name == "PreToolUse":
        _hold(plans, event["tool_use_id"])
    elif name == "PostToolUse":
        plans.note_approval(event["tool_use_id"])
    elif (state := plans.state()).get("beside"):
        import asyncio

        plans.turnstile.unlink()
        if event["tool_input"].get("plan", "").strip():
            asyncio.run(_ask_beside(plans, state["call"], event, chosen))
    elif state.get("decision") and state["plan"] == event["tool_input"].get("plan"):
        plans.turnstile.unlink()
        _answer(state["decision"])


def _hold(plans: Plans, call: str) -> None:
    if plans.state().get("call") != call:
        plans.note_no_mod(call)
    claude = os.getppid()
    while plans.state().get("held") and os.getppid() == claude:
        time.sleep(_LOOK_EVERY)


async def _ended(call: str, transcript: Path) -> None:
    """Wait for the call's result, or Claude Code's end. A hook is not told that the dialog was answered."""
    import asyncio

    claude, mark, text = os.getppid(), f'"tool_use_id":{json.dumps(call)}'.encode(), b""
    place = transcript.stat().st_size if transcript.exists() else 0
    while mark not in text and os.getppid() == claude:
        await asyncio.sleep(_LOOK_EVERY)
        with suppress(FileNotFoundError), transcript.open("rb") as file:
            file.seek(place)
            text, place = text[-len(mark) :] + file.read(), file.tell()


async def _ask_beside(plans: Plans, call: str, event: dict[str, Any], chosen: settings.Settings) -> None:
    """In a pane or a tab, until either that or the dialog is answered."""
    import asyncio

    from cuecard.agent.conversation import Conversation
    from cuecard.hosts.common.signals import on_ending_signals
    from cuecard.hosts.mcp.outside import Outside
    from cuecard.hosts.mcp.panes import Panes
    from cuecard.hosts.mcp.tab import Browser
    from cuecard.hosts.mcp.tmux import inherited_pane

    plan, folder = event["tool_input"]["plan"], Path(event["cwd"])

    def answer(reply: str) -> bool:
        _answer(decision(plan, reply))
        return True

    soon = asyncio.get_running_loop().call_soon_threadsafe
    # A conversation of its own, so that no answer to an earlier plan can count for this one.
    id = f"plan-{os.urandom(8).hex()}"
    with closing(chosen), closing(Conversation(chosen.store, id, folder, soon)) as chat:
        async with aclosing(Browser(0)) as browser:
            panes = (
                Panes(chat, chosen.home, inherited_pane, takes_focus=True) if "TMUX" in os.environ else None
            )
            with closing(Outside(chat, browser, panes, answer)) as outside:
                live = chat.open(plans.card(plan, folder))
                await outside.place(live)
                waiting = asyncio.ensure_future(outside.concluded(live))
                on_ending_signals(lambda _: waiting.cancel())
                ended = asyncio.ensure_future(_ended(call, Path(event["transcript_path"])))
                await asyncio.wait([waiting, ended], return_when=asyncio.FIRST_COMPLETED)


def _answer(decision: dict[str, Any]) -> None:
    output = {"hookEventName": "PermissionRequest", "decision": decision}
    print(json.dumps({"hookSpecificOutput": output}), flush=True)


if __name__ == "__main__":
    main()
