"""The `cuecard` command. Only the module of the command that is called gets imported."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cuecard.cli.errors import UsageError
from cuecard.contained import log_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

COMMANDS = {
    "demo": "stream example cards into this terminal, ready to operate",
    "show": "show a live card and print its outcome as JSON",
    "review": "review a branch, uncommitted work or a patch, and print the outcome as JSON",
    "annotate": "comment on a plan or another document, and print the outcome as JSON",
    "undo": "put back what the last revert in this repository took out",
    "check": "report the problems in programs",
    "render": "draw a card without a terminal",
    "guide": "print the guide that models write cards from",
    "tools": "print the tools as a model is offered them",
    "install": "add Cuecard to an agent",
    "uninstall": "remove Cuecard from an agent",
    "doctor": "find each agent and say what to fix",
    "list": "list saved cards",
    "forget": "delete saved cards",
    "mcp": "serve cards to an MCP client on standard input and output",
    "rpc": "serve the agents' extensions on standard input and output",
    "vmark": "run one VMark action",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not words or words[0] not in COMMANDS:
        return _overview(words)
    log_to(_log_file)
    # Modules make no garbage. Sparing the collector from them, now and at exit, is a tenth of a short run.
    gc.disable()
    command = import_module(f"cuecard.cli.commands.{words[0]}")
    gc.freeze()
    gc.enable()
    parser = argparse.ArgumentParser(
        prog=f"cuecard {words[0]}",
        description=COMMANDS[words[0]],
        # Left to find the width, argparse imports `shutil` and every compressor at each start.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=79),
    )
    command.configure(parser)
    if parser.get_default("paths") is not None and "--" in words:
        # As for git: argparse would take the first path for the revision.
        parser.set_defaults(paths=words[words.index("--") + 1 :])
        del words[words.index("--") :]
    try:
        status: int = command.run(parser.parse_args(words[1:]))
        sys.stdout.flush()
    except UsageError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain of the same closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _log_file() -> Path:
    from cuecard.hosts.common import settings

    return settings.load().home / "errors.log"


def _overview(words: list[str]) -> int:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(prog="cuecard", description="Cards that you operate.")
    parser.add_argument("--version", action="version", version=f"cuecard {version('cuecard')}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words)
    parser.print_help()
    return 0
