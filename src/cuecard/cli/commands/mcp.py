"""`cuecard mcp`"""

from __future__ import annotations

import argparse
from pathlib import Path

from cuecard.cli.errors import UsageError

# Clients commonly give up on a call after 60 seconds.
DEFAULT_WAIT = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--show",
        choices=("auto", "tmux", "web"),
        default="auto",
        help="where cards go; auto is inline with MCP Apps, else a tmux pane, else the browser",
    )
    parser.add_argument(
        "--wait",
        type=float,
        default=DEFAULT_WAIT,
        metavar="SECONDS",
        help="how long one genui_wait lasts; keep it under the client's timeout (default: %(default)s)",
    )
    parser.add_argument(
        "--folder", type=Path, help="where cards may read files (default: the working folder)"
    )
    parser.add_argument("--port", type=int, default=0, help="the browser tab's port (default: any free one)")


def run(args: argparse.Namespace) -> int:
    if not args.wait > 0:
        raise UsageError("--wait takes a number of seconds above 0")
    if not 0 <= args.port < 2**16:
        raise UsageError("--port takes a number up to 65535")
    if args.folder and not args.folder.expanduser().is_dir():
        raise UsageError(f"{args.folder} is not a folder")

    import asyncio

    from cuecard.hosts.mcp.server import Options, serve

    folder = args.folder and args.folder.expanduser().resolve()
    asyncio.run(serve(Options(args.show, args.wait, folder, args.port)))
    return 0
