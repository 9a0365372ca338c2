"""VMark's tools, as a model is offered them."""

from __future__ import annotations

import json
import secrets
import threading
from functools import cache, lru_cache, partial
from typing import Any

from cuecard.agent import vmark_review
from cuecard.agent.tools import DIRECT, Channel, Image, Result, Tool
from cuecard.vmark import VMark, VMarkError, actions

# Hosts cut a result at about 50 KB. Were they to cut a read, we would count it as whole.
_RESULT_BYTES = 48_000
_BESIDE_TEXT = 2_000

_creating = threading.Lock()
_created = cache(VMark)
_twin = lru_cache(maxsize=1000)(lambda first, _reader: first.twin())
_paging: dict[str, str] = {}
"""For each shared conversation, the mark of the reader who read last."""


def client(reader: str) -> VMark:
    """Each remembers its own reads. They share one connection, since VMark ties an approval to it."""
    with _creating:
        twin: VMark = _twin(_created(), reader)
        return twin


def _run(
    tool: str, arguments: dict[str, Any], conversation: str, can_show: bool, channel: Channel = DIRECT
) -> Result:
    given = dict(arguments)
    action = given.pop("action", None)
    room = max(min(channel.room or _RESULT_BYTES, _RESULT_BYTES), 2 * _BESIDE_TEXT)
    mark = _take_mark(conversation, (tool, action), given) if channel.shared else ""
    vmark = client(conversation + mark).limited(room - _BESIDE_TEXT)
    try:
        if can_show and (tool, action) == ("document", "propose"):
            card, summary = vmark_review.card(vmark.propose(**given))
            return Result(_text(summary, room), card=card)
        result = vmark.call(tool, action, **given)
    except VMarkError as error:
        return Result(_text(_marked(error.as_json(), mark), room), is_error=True)
    pictures = (Image(result.pop("image"), "image/jpeg"),) if action == "screenshot" else ()
    return Result(_text(_marked(result, mark), room), images=pictures)


def _take_mark(conversation: str, action: tuple[str, Any], given: dict[str, Any]) -> str:
    """Where chats share a conversation, each read is a new reader's, whose mark ends the revision.

    So only the chat that was given a text can show that it has read it.
    """
    if action == ("selection", "get"):
        return f"+{secrets.token_hex(3)}"
    if action == ("document", "read"):
        is_later_page = str(given.get("lines") or "1").partition("-")[0] != "1"
        if not (is_later_page and conversation in _paging):
            _paging[conversation] = f"+{secrets.token_hex(3)}"
        return _paging[conversation]
    if not isinstance(given.get("expected_revision"), str):
        return ""
    given["expected_revision"], plus, mark = given["expected_revision"].partition("+")
    return f"{plus}{mark.strip()}"


def _marked(result: Any, mark: str) -> Any:
    for name in ("revision", "expected_revision") if mark and isinstance(result, dict) else ():
        if isinstance(result.get(name), str):
            result[name] += mark
    return result


def _answer(memo: Any, state: dict[str, Any], conversation: str) -> str:
    return vmark_review.message(vmark_review.conclude(client(conversation), memo, state))


def _text(result: Any, room: int) -> str:
    """A result as JSON. One that is too long keeps its short fields, and the start of the rest."""
    from cuecard.vmark.excerpts import fitting, json_size

    text = _compact(result)
    if (size := len(text.encode("utf-8", "replace"))) <= room:
        return text
    fields = result.items() if isinstance(result, dict) else ()
    short = {name: value for name, value in fields if json_size(value) < 1000}
    preview = text[: fitting(text, max(0, room - _BESIDE_TEXT - json_size(short)))]
    return _compact({**short, "truncated": True, "bytes_total": size, "preview": preview})


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


TOOLS = tuple(
    Tool(
        f"vmark_{tool.name}",
        tool.description,
        tool.schema,
        tool.tier,
        destructive=tool.tier != "read",
        open_world=tool.open_world,
        run=partial(_run, tool.name),
        answer=_answer if "propose" in tool.actions else None,
    )
    for tool in actions.TOOLS.values()
)
