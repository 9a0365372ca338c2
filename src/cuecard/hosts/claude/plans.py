"""A plan's card, and what its reply means to Claude Code.

Claude Code's own dialog covers the screen, and takes a yes from a settings hook but not from a mod. So
three hooks on `ExitPlanMode` (`cli/plan.py`) and the mod share one small file a session, the *turnstile*:

1. The mod shows the card, and writes `{"call": ID, "held": true}`.
2. `PreToolUse` waits while that stands, which keeps the dialog back.
3. The mod writes the person's decision, or none if they want the dialog. `PermissionRequest` prints it.

Without a mod, `PreToolUse` writes `{"call": ID, "beside": true}`, and `PermissionRequest` shows the card
itself, beside the dialog.
"""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cuecard.sources.built_in import BuiltIn

TITLE = "Claude's plan"

_NAME = "the plan"
_APPROVED = f"I approve {_NAME}."
_CHANGES = "The user has not approved the plan, and asks for changes. Their message is"
_COMMENTS = "## The user's comments on approving this plan"
# Left to itself, Claude Code would go back to the mode before the plan, which may accept edits.
_ASK_BEFORE_EDITS = {"type": "setMode", "mode": "default", "destination": "session"}


class Plans:
    """The plans of one session of Claude Code."""

    def __init__(self, home: Path, session: str) -> None:
        self._home, self._session = home, session
        name = hashlib.sha256(ascii(session).encode()).hexdigest()[:16]
        self.turnstile = home / "plans" / f"{name}.json"
        self._approved = self.turnstile.with_suffix(".approved")

    def card(self, plan: str, folder: Path) -> BuiltIn:
        """It shows a copy, which nothing rewrites. Plans are rounds of one card until one is approved."""
        from cuecard.sources.built_in import annotate_card, kept

        self._make_folder()
        card = annotate_card(folder, kept(plan.encode(errors="replace"), self._home), _NAME)
        since = self._approved.read_text() if self._approved.exists() else ""
        return card._replace(title=TITLE, subject=json.dumps(["plan", self._session, since]))

    def note_approval(self, call: str) -> None:
        self._make_folder()
        self._approved.write_text(json.dumps(call))

    def note_no_mod(self, call: str) -> None:
        self._make_folder()
        self.turnstile.write_text(json.dumps({"call": call, "beside": True}))

    def state(self) -> dict[str, Any]:
        """What the turnstile holds. Half a file is one that the mod is still writing."""
        try:
            return dict(json.loads(self.turnstile.read_bytes()))
        except FileNotFoundError:
            return {}
        except ValueError:
            return {"held": True}

    def _make_folder(self) -> None:
        self.turnstile.parent.mkdir(mode=0o700, parents=True, exist_ok=True)


def decision(plan: str, reply: str) -> dict[str, Any]:
    """For a `PermissionRequest` hook. An approval names the text that was shown."""
    if not reply.startswith(_APPROVED):
        return {"behavior": "deny", "message": f"{_CHANGES}\n\n{reply}"}
    if comments := reply.removeprefix(_APPROVED).strip():
        plan = f"{plan.rstrip()}\n\n{_COMMENTS}\n\n{comments}\n"
    return {"behavior": "allow", "updatedInput": {"plan": plan}, "updatedPermissions": [_ASK_BEFORE_EDITS]}
