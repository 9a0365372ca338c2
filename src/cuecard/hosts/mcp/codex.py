"""What Codex offers beyond MCP: a queue that starts a turn, and a record of each thread."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

_LONGEST = 100_000 if os.name == "posix" else 7_000
"""Bytes in a queued message, which travels as one argument."""

_PATIENCE = 60


def can_queue() -> bool:
    return _run("queue", "--help")


def queue(thread: str, home: Path, text: str) -> bool:
    """Have `text` be the user's next message, now or when the running turn ends. True if Codex took it."""
    if len(data := text.encode(errors="replace")) > _LONGEST:
        from cuecard.sources.built_in import kept

        text = f"My answer is too long for a message. Read all of it in {kept(data, home)}"
    return _run("queue", f"--thread={thread}", f"--message={text}")


def last_answer(thread: str) -> str | None:
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    answer = None
    for file in home.glob("sessions/*/*/*/rollout-*.jsonl"):
        if not file.stem.endswith(thread):
            continue
        with file.open(encoding="utf-8", errors="replace") as lines:
            # The last line may be half written.
            for line in (line for line in lines if '"assistant"' in line and line.endswith("\n")):
                item = json.loads(line).get("payload", {})
                if item.get("type") == "message" and item.get("role") == "assistant":
                    answer = "".join(part.get("text", "") for part in item["content"]).strip() or answer
    return answer and answer.replace("<proposed_plan>", "").replace("</proposed_plan>", "")


def _run(*words: str) -> bool:
    codex, nowhere = program(), subprocess.DEVNULL
    if codex is None:
        return False
    try:
        done = subprocess.run(
            [codex, *words], stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=_PATIENCE
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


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
    # A batch file would hand the message to a shell.
    return found if found and os.path.isabs(found) and not found.lower().endswith((".cmd", ".bat")) else None
