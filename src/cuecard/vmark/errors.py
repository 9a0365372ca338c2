"""One shape for every refusal and failure, ours and VMark's."""

from __future__ import annotations

import json
import re
from typing import Any

Json = dict[str, Any]

BUSY = ("BUSY", "WRITE_BUSY", "JOURNAL_BUSY")
"""VMark did nothing, since an input method or another write was at work."""

_UNKNOWN_ADVICE = "It may or may not have run, and was not sent again. Read the state before you repeat it."

_CODED = re.compile(r"([A-Z][A-Z0-9_]{2,})(?::\s*(.*))?", re.DOTALL)
# VMark's words when it gives up on a window that already has the request, and may yet run it.
_ABANDONED = re.compile(
    r"(window '[^']*': )?(Request timeout after|Bridge stopped|Response channel closed|Client disconnected"
    r"|Failed to re-emit|Target window '[^']*' was closed during retry)"
)
_ADVICE = {
    "STALE": "Read it again and redo the change on the new text, or use edit.",
    "INVALID_TAB": "The session's get_state lists the open tabs.",
    "UNSUPPORTED_PLATFORM": "VMark has its browser on macOS only. Do not retry.",
    "BROWSER_DISABLED": "The user must turn on the embedded browser in VMark's settings.",
    **dict.fromkeys(BUSY, "Nothing was changed. Try again shortly."),
    **dict.fromkeys(("STALE_PARENT", "ABORTED"), "Nothing was changed. Read it again first."),
    "REVIEW_BACKLOG_FULL": "Nothing was changed. The user must first review the earlier changes in VMark.",
    **dict.fromkeys(("STALE_COMMENT", "INVALID_ADDRESSES"), "Nothing was changed. List the comments again."),
    "EVAL_TIMEOUT": _UNKNOWN_ADVICE,
}


class VMarkError(Exception):
    """A refusal or failure.

    `code` is for programs, `message` says what happened and what to do, and `details` holds the rest.
    """

    def __init__(self, code: str, message: str, /, **details: Any) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.details = details

    def as_json(self) -> Json:
        rest = {name: value for name, value in self.details.items() if name not in ("error", "message")}
        return {"error": self.code, "message": self.message, **rest}


def refusal(message: str) -> VMarkError:
    return VMarkError("INVALID_ARGUMENTS", message)


def stale(current: str) -> VMarkError:
    return VMarkError("STALE", f"The document has changed. {_ADVICE['STALE']}", current_revision=current)


def unanswered(cause: str, harmless: bool) -> VMarkError:
    if harmless:
        return VMarkError("NO_ANSWER", f"{cause}. Nothing was changed; it is safe to try again.")
    return VMarkError("OUTCOME_UNKNOWN", f"{cause}. {_UNKNOWN_ADVICE}")


def from_failure(request: str, error: str, data: Any, harmless: bool) -> VMarkError:
    """The error for a failed response to a request of that type."""
    if _ABANDONED.match(error):
        return unanswered(error, harmless)
    code, message, details = _parse(error)
    extra: Json = data if isinstance(data, dict) else {}
    advice = _ADVICE.get(code, "")
    if extra.get("needsApproval") or code in ("APPROVAL_REQUIRED", "ATTACHMENT_REQUIRED"):
        code = code or "APPROVAL_REQUIRED"
        advice = _approval_advice(request, code, extra)
    elif code == "TIMEOUT" and "navigationId" in extra:
        advice = "The page may still load: wait on data.navigationId instead of navigating again."
    elif request.startswith("vmark.comments.") and error.startswith("Unknown request type"):
        code, message, advice = "UNSUPPORTED", "This version of VMark has no comments", "Do not retry."
    elif request == "vmark.coherence.resolve" and not advice:
        advice = "Resolving needs VMARK_MCP_TOKEN in the environment, and the user's delegation in VMark."
    if data is not None:
        details["data"] = data
    code = code or str(extra.get("token") or "FAILED")
    said = f"{message.rstrip('. ')}. {advice}" if message and advice else message or advice
    return VMarkError(code, said or code.replace("_", " ").capitalize() + ".", **details)


def _parse(error: str) -> tuple[str, str, Json]:
    """VMark reports an error as JSON in a string, as `CODE: text`, as a bare code or as prose."""
    try:
        record = json.loads(error)
    except ValueError:
        record = None
    if isinstance(record, dict) and isinstance(record.get("error"), str):
        return record.pop("error"), str(record.pop("message", "")), record
    if coded := _CODED.fullmatch(error):
        return coded[1], coded[2] or "", {}
    return "", error, {}


def _approval_advice(request: str, code: str, data: Json) -> str:
    if request == "vmark.workspace.save_as":
        return (
            "VMark shows no prompt for this. The user must save the file there themselves or, for a new "
            'file, turn on "Auto-approve edits" in VMark\'s settings.'
        )
    if code == "ATTACHMENT_REQUIRED":
        wanted = "access to their own browser tab"
    elif "folderPath" in data:
        wanted = f"opening {data['folderPath']}"
    else:
        wanted = "this request"
    then = "repeat the same call"
    if isinstance(data.get("retry"), dict):
        then = "make the call in data.retry with the same url, since a new tab would not be covered"
    return f"The user must approve {wanted} in VMark's window. Ask them, wait for their word, then {then}."
