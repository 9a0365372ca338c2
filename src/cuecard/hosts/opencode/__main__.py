"""The process behind the plugin's server half. A TUI also runs one for a moment, to open a link."""

import os

from cuecard.contained import log_to
from cuecard.hosts.common import settings
from cuecard.hosts.common.jsonrpc import Peer
from cuecard.hosts.opencode.engine import Engine

# The TUI fits colours to its terminal, of which a server's environment says nothing.
os.environ.update(COLORTERM="truecolor", TERM="xterm-256color")

peer, chosen = Peer(), settings.load()
log_to(lambda: chosen.home / "errors.log")
engine = Engine(peer, chosen)
try:
    peer.serve(engine.methods(), engine.idle)
finally:
    engine.close()
