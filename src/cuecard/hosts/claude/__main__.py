"""The process behind the mod. Its arguments are the mod's folder, and the edition that Claude Code loaded."""

import sys
from pathlib import Path

from cuecard.contained import log_to
from cuecard.hosts.claude.session import ClaudeSession
from cuecard.hosts.common import settings
from cuecard.hosts.common.jsonrpc import Peer

peer, chosen = Peer(), settings.load()
log_to(lambda: chosen.home / "errors.log")
session = ClaudeSession(peer, chosen, Path(sys.argv[1]), sys.argv[2])
try:
    peer.serve(session.methods(), session.idle)
finally:
    session.close()
