"""`cuecard rpc`: the Python side of the pi and omp extension."""

from __future__ import annotations

import argparse
import signal

from cuecard.hosts.common import settings
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.tui.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The extension starts this by itself, and the protocol may change with any release."


def run(args: argparse.Namespace) -> int:
    # Ctrl+C in an editor that shares the terminal is not for us. This process ends when its input does.
    signal.signal(signal.SIGINT, lambda *_: None)
    peer = Peer()
    session = Session(peer, settings.load())
    try:
        peer.serve(session.methods(), session.idle)
    finally:
        session.close()
    return 0
