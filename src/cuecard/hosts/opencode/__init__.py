"""The OpenCode plugin.

Its server half runs one Python process, which holds the cards. The TUI and the desktop app are viewers:
they reach that process through OpenCode's plugin RPC, so they may run on another machine.
"""
