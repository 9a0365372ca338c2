"""What Codex has beyond MCP: a queue that starts a turn, a record of each thread, and a limit on results."""

from __future__ import annotations

import json
import os
import shutil
import tomllib
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

_USUAL_TOKENS, _TOKEN_BYTES = 2_500, 4


def can_queue(thread: str) -> bool:
    return _request("thread/queue/list", threadId=thread, limit=1)


def queue(thread: str, text: str) -> bool:
    """Have `text` be the user's next message, now or when the running turn ends. True if Codex took it."""
    words = [{"type": "text", "text": text.encode(errors="replace").decode()}]
    return _request("thread/queue/add", threadId=thread, input=words, clientUserMessageId=str(uuid.uuid4()))


def result_bytes(tool: str) -> int:
    """How long a result of this tool may be. Codex cuts the middle out of a longer one."""
    tokens = _USUAL_TOKENS
    with suppress(OSError, ValueError, LookupError, TypeError):
        settings = tomllib.loads((_home() / "config.toml").read_text("utf-8"))
        tokens = min(tokens, int(settings.get("tool_output_token_limit", tokens)))
        tokens = int(settings["mcp_servers"]["cuecard"]["tools"][tool]["output_token_limit"])
    return tokens * _TOKEN_BYTES


def last_answer(thread: str) -> str | None:
    answer = None
    for file in _home().glob("sessions/*/*/*/rollout-*.jsonl"):
        if not file.stem.endswith(thread):
            continue
        with file.open(encoding="utf-8", errors="replace") as lines:
            # The last line may be half written.
            for line in (line for line in lines if '"assistant"' in line and line.endswith("\n")):
                item = json.loads(line).get("payload", {})
                if item.get("type") == "message" and item.get("role") == "assistant":
                    answer = "".join(part.get("text", "") for part in item["content"]).strip() or answer
    return answer and answer.replace("<proposed_plan>", "").replace("</proposed_plan>", "")


def _home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _request(method: str, **params: object) -> bool:
    from cuecard.hosts.mcp.app_server import request

    codex = program()
    return codex is not None and request(codex, method, params)


@cache
def program() -> str | None:
    """The Codex that started this process, or else the one on the path. A login shell may have dropped it."""
    pid = os.getppid()
    with suppress(OSError, ValueError):
        while pid > 1:
            if (path := os.readlink(f"/proc/{pid}/exe")).endswith("/codex"):
                return path
            pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    found = shutil.which("codex")
    # Windows looks in the working folder first, where a repository could put one.
    return found if found and os.path.isabs(found) else None
