"""VMark's tools, as a model is offered them."""

from __future__ import annotations

import json
import threading
from functools import cache, lru_cache, partial
from typing import Any

from cuecard.agent import vmark_review
from cuecard.agent.tools import Image, Result, Tool
from cuecard.vmark import VMark, VMarkError, actions

# Hosts cut a result at about 50 KB. Were they to cut a read, we would count it as whole.
_RESULT_BYTES = 48_000
_READ_BYTES = 46_000

_creating = threading.Lock()
_created = cache(partial(VMark, read_limit=_READ_BYTES))
_twin = lru_cache(maxsize=100)(lambda first, _conversation: first.twin())


def client(conversation: str) -> VMark:
    """Each remembers its own reads. They share one connection, since VMark ties an approval to it."""
    with _creating:
        twin: VMark = _twin(_created(), conversation)
        return twin


def _run(tool: str, arguments: dict[str, Any], conversation: str, can_show: bool) -> Result:
    given = dict(arguments)
    action = given.pop("action", None)
    try:
        if can_show and (tool, action) == ("document", "propose"):
            card, summary = vmark_review.card(client(conversation).propose(**given))
            return Result(_text(summary), card=card)
        result = client(conversation).call(tool, action, **given)
    except VMarkError as error:
        return Result(_text(error.as_json()), is_error=True)
    if action == "screenshot":
        picture = Image(result.pop("image"), "image/jpeg")
        return Result(_text(result), images=(picture,))
    return Result(_text(result))


def _answer(memo: Any, state: dict[str, Any], conversation: str) -> str:
    return vmark_review.message(vmark_review.conclude(client(conversation), memo, state))


def _text(result: Any) -> str:
    """A result as JSON. One that is too long keeps its short fields, and the start of the rest."""
    from cuecard.vmark.excerpts import fitting, json_size

    text = _compact(result)
    if (size := len(text.encode("utf-8", "replace"))) <= _RESULT_BYTES:
        return text
    fields = result.items() if isinstance(result, dict) else ()
    short = {name: value for name, value in fields if json_size(value) < 1000}
    preview = text[: fitting(text, max(0, _READ_BYTES - json_size(short)))]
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
