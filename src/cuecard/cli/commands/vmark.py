"""`cuecard vmark TOOL ACTION`: one action, and its result or its failure as JSON."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

import platformdirs

from cuecard.agent import vmark_review
from cuecard.cli.errors import UsageError
from cuecard.vmark import VMark, VMarkError
from cuecard.vmark.actions import TOOLS
from cuecard.vmark.errors import Json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL")
    parser.add_argument("action", metavar="ACTION")
    parser.add_argument(
        "--args", default="{}", metavar="JSON", help="the arguments as an object, or - for standard input"
    )
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    listing = "\n".join(f"  {name:<19}{' '.join(tool.actions)}" for name, tool in TOOLS.items())
    parser.epilog = f"tools and their actions:\n{listing}\n\n`cuecard guide vmark` gives the arguments."


def run(args: argparse.Namespace) -> int:
    arguments = _arguments(args.args)
    if arguments.get("action") == args.action:
        del arguments["action"]  # A model's tool call can be pasted as it is.
    with VMark(memory=_memory()) as vmark:
        try:
            if (args.tool.removeprefix("vmark_"), args.action) == ("document", "propose"):
                result = _review(vmark, arguments)
                failed = "error" in result
            else:
                result, failed = _call(vmark, args.tool, args.action, arguments), False
        except VMarkError as error:
            result, failed = error.as_json(), True
    print(json.dumps(result, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))
    return int(failed)


def _call(vmark: VMark, tool: str, action: str, arguments: Json) -> Any:
    """VMark may grant a workspace to the connection that asked, so that is kept while the person approves.

    Nothing announces their answer, and asking again after a refusal would raise the prompt anew.
    """
    while True:
        try:
            return vmark.call(tool, action, **arguments)
        except VMarkError as error:
            if (action, error.code) != ("open_workspace", "APPROVAL_REQUIRED"):
                raise
            if not sys.stdin.isatty():
                advice = "Newer versions of VMark approve only a command that waits: run it in a terminal."
                raise VMarkError(error.code, f"{error.message} {advice}", **error.details) from None
            print("Approve it in VMark's window, then press Enter. Ctrl+D gives up.", file=sys.stderr)
            if not sys.stdin.readline():
                raise


def _memory() -> Path:
    """Where reads are remembered, since a read and the write that follows it are two processes."""
    folder = os.environ.get("CUECARD_HOME") or platformdirs.user_cache_path("cuecard", appauthor=False)
    return Path(folder).expanduser() / "vmark-reads.jsonl"


def _arguments(text: str) -> Json:
    try:
        arguments: Any = json.loads(sys.stdin.buffer.read() if text == "-" else text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--args is not JSON: {error}") from None
    if not isinstance(arguments, dict):
        raise UsageError("--args must be a JSON object")
    return arguments


def _review(vmark: VMark, arguments: Json) -> Json:
    from cuecard.card import ProgrammedCard
    from cuecard.hosts.tty import show

    proposal = vmark.propose(**arguments)
    own, _ = vmark_review.card(proposal)
    card = ProgrammedCard(title=own.title)
    card.feed(own.code)
    card.close()
    outcome = show(card)
    if outcome.status == "not_shown":
        raise proposal.unshown()
    if outcome.status != "answered":
        raise VMarkError("DISMISSED", "The user closed the card without sending it. Nothing was written.")
    return vmark_review.conclude(vmark, own.memo, outcome.state)
